"""What a run may assume beyond a plain Gaussian mixture. `e_pass.py` and `refit.py` show what that changes.

density   the φ of every component
noise     one more component, uniform over a box
prior     a belief about the parameters; EM then raises ln L + ln p(θ), the log posterior
known     some points' components; their g is 0 or 1, and their term in log L is ln wⱼ φ(xᵢ; θⱼ)
fixed     parameters that stay as they start
diagonal  that within a component the columns are independent, so that Σ is kept as its diagonal
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import Array, Indices
from .basic import bayes_rule, log_terms, shares_of
from .covariances import in_form, is_diagonal
from .densities import GAUSSIAN, Density, Prior
from .families.catalogue import Family
from .mixture import Mixture
from .noise import Noise
from .stack import Stack, stacked

PARTS = ("weights", "means", "covariances")


@dataclass(frozen=True, eq=False)
class Assumptions:
    """What is assumed of a mixture. By default it is Gaussian, and nothing more is assumed."""

    density: Density = GAUSSIAN
    noise: Noise | None = None  # with the weight that it starts from
    prior: Prior | None = None
    known: Indices | None = None  # (m,): each point's component, or -1
    fixed: frozenset[str] = frozenset()  # of the PARTS
    diagonal: bool = False

    def e_step(self, points: Array, mixture: Mixture) -> tuple[Array, Array]:
        """g by the exact formulas, and each point's term in log L."""
        g, log_p = bayes_rule(points, mixture)
        if self.known is not None:
            rows = np.flatnonzero(self.known >= 0)
            g[rows] = np.eye(g.shape[1])[self.known[rows]]
            log_p[rows] = log_terms(points[rows], mixture)[np.arange(len(rows)), self.known[rows]]
        return g, log_p

    def log_priors(self, stack: Stack) -> Array:
        """ln p(θ) of each mixture, or 0 without a prior."""
        if not self.prior:
            return np.zeros(len(stack.ks))
        return self.prior.log_density(stack.means, stack.sigma, stack.ks).sum(axis=1, where=stack.own)

    def log_prior(self, mixture: Mixture) -> float:
        """ln p(θ), or 0 without a prior."""
        return self.log_priors(stacked([mixture])).item() if self.prior else 0.0

    def unstacked(self, stack: Stack, n: int = 0) -> Mixture:
        """One mixture of a Stack, with this density and this noise."""
        k = stack.ks[n]
        noise = self.noise.weighing(float(stack.weights[n, -1])) if self.noise else None
        return Mixture.unchecked(
            stack.weights[n, :k], stack.means[n, :k], stack.sigma[n, :k], self.density, noise
        )

    def objective(self, points: Array, mixture: Mixture) -> float:
        """What EM raises: log L, and with a prior the log posterior."""
        _, log_p = self.e_step(points, mixture)
        return float(log_p.sum()) + self.log_prior(mixture)

    def parameters(self, k: int, d: int, family: Family) -> int:
        """ν: how many numbers are fitted. As in mclust, noise counts for its weight and its volume."""
        counts = {
            "weights": k if self.noise else k - 1,
            "means": k * d,
            "covariances": family.covariance_parameters(k, d) if self.density.has_covariances else 0,
        }
        volume = 1 if self.noise else 0
        return volume + sum(count for part, count in counts.items() if part not in self.fixed)

    def start_from(self, mixture: Mixture) -> Mixture:
        """A mixture with this density, this noise and this form of Σ."""
        is_alike = mixture.density is self.density and is_diagonal(mixture.sigma) == self.diagonal
        if is_alike and _box_of(mixture.noise) is _box_of(self.noise):
            return mixture
        weights = mixture.weights
        means = mixture.means.clip(*self.density.limits)
        noise = None
        if self.noise or mixture.noise:
            left = self._share_of_noise(mixture)
            weights = (1 - left) * shares_of(weights)
            noise = self.noise.weighing(left) if self.noise else None
        if self.density.has_covariances:
            sigma = in_form(mixture.sigma, diagonal=self.diagonal)
        else:
            sigma = self.density.sigma_at(means)
        return Mixture.unchecked(weights, means, sigma, self.density, noise)

    def _share_of_noise(self, mixture: Mixture) -> float:
        """The weight with which the noise starts: its own, or what the components leave, or the usual one."""
        if not self.noise:
            return 0
        if mixture.noise:
            return mixture.noise.weight
        left = 1 - float(mixture.weights.sum())
        return left if left > 1e-9 else self.noise.weight

    def within(self, *families: Family) -> Self:
        """The same assumptions for fits in some families. If none of those is tilted, Σ is diagonal."""
        return replace(self, diagonal=all(family.is_diagonal for family in families))

    def on(self, rows: Indices) -> Self:
        """The same assumptions for some of the points."""
        return self if self.known is None else replace(self, known=self.known[rows])


def _box_of(noise: Noise | None) -> Array | None:
    """An array that all the noises of one run share, whatever their weights."""
    return noise.low if noise else None


PLAIN = Assumptions()
