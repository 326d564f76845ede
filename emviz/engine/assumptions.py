"""What a run may assume beyond a plain Gaussian mixture, and how that changes the two steps.

density   the φ of every component
noise     one more component, uniform over a box
prior     a belief about the parameters; EM then raises ln L + ln p(θ), the log posterior
known     some points' components; their g is 0 or 1, and their term in log L is ln wⱼ φ(xᵢ; θⱼ)
fixed     parameters that stay as they start
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import Array, Indices
from .basic import bayes_rule, log_terms, m_step, shares_of
from .densities import GAUSSIAN, Density, Prior
from .families import Family, Shaper
from .floor import Floor
from .mixture import Mixture
from .noise import Noise
from .stack import Stack, stacked

PARTS = ("weights", "means", "covariances")


@dataclass(frozen=True, eq=False)
class Assumptions:
    """By default, none."""

    density: Density = GAUSSIAN
    noise: Noise | None = None  # with the weight that it starts from
    prior: Prior | None = None
    known: Indices | None = None  # (m,): each point's component, or -1
    fixed: frozenset[str] = frozenset()  # of the PARTS

    @property
    def plain(self) -> bool:
        """Whether this is a Gaussian mixture and no more."""
        return (
            self.density == GAUSSIAN and self.known is None and not (self.noise or self.prior or self.fixed)
        )

    def e_step(self, points: Array, mixture: Mixture) -> tuple[Array, Array]:
        """g, and each point's term in log L."""
        g, log_p = bayes_rule(points, mixture)
        if self.known is not None:
            rows = np.flatnonzero(self.known >= 0)
            g[rows] = np.eye(g.shape[1])[self.known[rows]]
            log_p[rows] = log_terms(points[rows], mixture)[np.arange(len(rows)), self.known[rows]]
        return g, log_p

    def m_step(self, points: Array, g: Array, old: Mixture, family: Family, floor: Floor) -> Mixture:
        """The best parameters that are not fixed, within a family and above the floor."""
        free = stacked([m_step(points, g, self.density)])
        return self.unstacked(self.refit(free, stacked([old]), len(points), family.shaper(floor)))

    def refit(self, free: Stack, old: Stack, m: int, shape: Shaper) -> Stack:
        """The M-step for some mixtures, from what it would be without assumptions.

        `free` has the weight, the mean and the covariance of each column of g.
        """
        N = m * free.weights[:, : old.k]  # (n, k)
        centres, S = free.means[:, : old.k], free.covariances[:, : old.k]
        all_have_points = N.all()
        if not all_have_points:  # a component that has lost all its points stays where it was
            centres = np.where(N[..., None] > 0, centres, old.means)
            S = np.where(N[..., None, None] > 0, S, old.covariances)

        weights = old.weights if "weights" in self.fixed else free.weights
        means = self.prior.means(N, centres) if self.prior else centres
        if "means" in self.fixed:
            means = old.means
        if "covariances" in self.fixed or not self.density.has_covariances:
            return Stack(weights, means, old.covariances, old.ks)

        worth = N  # of each S, in points
        if means is not centres:  # S has to be about the means that are taken
            offsets = centres - means
            S = S + offsets[..., :, None] * offsets[..., None, :]
        if self.prior:
            S, worth = self.prior.covariances(N, means, S, old.ks)
            worth = worth * old.own
        shares = shares_of(worth)
        return Stack(
            weights, means, shape(S if all_have_points else old.padded(S), shares, old.covariances), old.ks
        )

    def allowed(self, stack: Stack, old: Stack, m: int, shape: Shaper) -> Stack:
        """The nearest mixtures that have the family's shape and the old fixed parts."""
        return replace(self, prior=None).refit(stack, old, m, shape)

    def log_priors(self, stack: Stack) -> Array:
        """ln p(θ) of each mixture, or 0 without a prior."""
        if not self.prior:
            return np.zeros(len(stack.ks))
        return self.prior.log_density(stack.means, stack.covariances, stack.ks).sum(axis=1, where=stack.own)

    def log_prior(self, mixture: Mixture) -> float:
        """ln p(θ), or 0 without a prior."""
        return self.log_priors(stacked([mixture])).item() if self.prior else 0.0

    def unstacked(self, stack: Stack, n: int = 0) -> Mixture:
        """One mixture of a Stack, with this density and this noise."""
        k = stack.ks[n]
        noise = self.noise and replace(self.noise, weight=float(stack.weights[n, -1]))
        return Mixture(
            stack.weights[n, :k], stack.means[n, :k], stack.covariances[n, :k], self.density, noise
        )

    def objective(self, points: Array, mixture: Mixture) -> float:
        """What EM raises."""
        return float(self.e_step(points, mixture)[1].sum()) + self.log_prior(mixture)

    def parameters(self, k: int, d: int, family: Family) -> int:
        """ν: how many numbers are fitted. As in mclust, noise counts for its weight and its volume."""
        own = (
            family.parameters(k, d) - (k - 1)
            if self.density.has_covariances
            else k * self.density.parameters(d)
        )
        counts = {"weights": k - 1 + bool(self.noise), "means": k * d, "covariances": own - k * d}
        return sum(count for part, count in counts.items() if part not in self.fixed) + bool(self.noise)

    def start_from(self, mixture: Mixture) -> Mixture:
        """A mixture with this density and this noise, and with weights that sum to 1."""
        if self.plain and mixture.density == GAUSSIAN and not mixture.noise:
            return mixture
        means = mixture.means.clip(*self.density.limits)
        start = Mixture(mixture.weights, means, mixture.covariances, self.density, self.noise)
        total, left = float(start.weights.sum()), self._share_of_noise(mixture)
        return start.reweighted(np.append(start.weights * ((1 - left) / total if total else 0), left))

    def _share_of_noise(self, mixture: Mixture) -> float:
        """The weight with which the noise starts: its own, or what the components leave, or the usual one."""
        if not self.noise:
            return 0
        if mixture.noise:
            return mixture.noise.weight
        left = 1 - float(mixture.weights.sum())
        return left if left > 1e-9 else self.noise.weight

    def on(self, rows: Indices) -> Self:
        """For some of the points."""
        return self if self.known is None else replace(self, known=self.known[rows])


PLAIN = Assumptions()
