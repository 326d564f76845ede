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
from .basic import bayes_rule, hold_empty, log_terms, m_step
from .densities import GAUSSIAN, Density, Prior
from .families import Family
from .floor import Floor
from .mixture import Mixture
from .noise import Noise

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
        free = hold_empty(m_step(points, g[:, : old.k], self.density), old)
        if self.plain:
            return family.constrain(free, floor, old)
        N: Array = len(points) * free.weights
        means = self.prior.means(N, free.means) if self.prior else free.means
        means = old.means if "means" in self.fixed else means
        sigma = old.covariances
        if self.density.has_covariances and "covariances" not in self.fixed:
            offsets = free.means - means
            S: Array = free.covariances + offsets[:, :, None] * offsets[:, None]  # about those means
            S, worth = self.prior.covariances(N, means, S) if self.prior else (S, N)
            sigma = family.covariances(S, worth / worth.sum(), floor, sigma) if worth.any() else sigma
        new = replace(old, means=means, covariances=sigma)
        weights = np.append(free.weights, g[:, old.k :].mean(axis=0))  # the noise's is last
        return new if "weights" in self.fixed else new.reweighted(weights)

    def log_prior(self, mixture: Mixture) -> float:
        """ln p(θ), or 0 without a prior."""
        return self.prior.log_density(mixture.means, mixture.covariances) if self.prior else 0.0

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
        """A mixture with this density and this noise, which takes the weight that the others leave."""
        if self.plain and mixture.density == GAUSSIAN and not mixture.noise:
            return mixture
        start = Mixture(
            mixture.weights, mixture.means.clip(*self.density.limits), mixture.covariances, self.density
        )
        total = float(start.weights.sum())
        left = 0 if not self.noise else 1 - total if total < 1 - 1e-9 else self.noise.weight
        weights = np.append(start.weights * ((1 - left) / total if total else 0), left)
        return replace(start, noise=self.noise).reweighted(weights)

    def on(self, rows: Indices) -> Self:
        """For some of the points."""
        return self if self.known is None else replace(self, known=self.known[rows])


PLAIN = Assumptions()
