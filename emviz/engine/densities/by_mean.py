"""Densities whose columns are independent, and whose one parameter in each column is its mean.

    ln φ(x; μ) = a(μ) x + b(μ) + ln h(x),   summed over the columns

Such a density gives a, b, ln h and its variance. All that EM needs follows from those.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Mask, weighted_means
from .density import Density


class ByMean(Density):
    """A density that is settled by its mean."""

    @abstractmethod
    def a_and_b(self, means: Array) -> tuple[Array, Array]:
        """a(μ) and b(μ), in the shape of the means."""

    @abstractmethod
    def variances(self, means: Array) -> Array:
        """The variance that goes with each mean."""

    def log_h(self, points: Array) -> Array:
        """ln h(xᵢ), summed over the columns, as (m,). It is the part of ln φ that has no μ in it."""
        return np.zeros(len(points))

    def log_phi(self, points: Array, means: Array, sigma: Array) -> Array:
        a, b = self.a_and_b(means)  # (k, d) each
        return points @ a.T + b.sum(axis=1) + self.log_h(points)[:, None]

    def fit(self, points: Array, shares: Array, *, diagonal: bool = False) -> tuple[Array, Array]:
        """μⱼ = Σᵢ gᵢⱼ xᵢ / Nⱼ"""
        means = weighted_means(points, shares).clip(*self.limits)
        return means, self.sigma_at(means)

    def statistics(self, points: Array, *, diagonal: bool) -> "Sums":
        return Sums(self)

    def sigma_at(self, means: Array) -> Array:
        return self.variances(means)[..., None, :]


class Counts(ByMean):
    """A density of whole numbers. A component with a rate or a chance of 0 never gets any other count."""

    whole_numbers = True
    sticks_at_limits = True

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        """Each seed moves a little towards the data's mean: by half the way at most, so that no two meet."""
        return seeds + ((points.mean(axis=0) - seeds) / 2).clip(-0.5, 0.5)


@dataclass(frozen=True)
class Sums:
    """T(x) = (1, x, ln h(x)). These are the density's own formulas, so nothing is lost by them."""

    density: ByMean

    def of(self, points: Array) -> Array:
        return np.vstack([np.ones(len(points)), points.T, self.density.log_h(points)])

    def coefficients(self, means: Array, sigma: Array, most_loss: float) -> tuple[Array, Mask]:
        a, b = self.density.a_and_b(means)
        constant = b.sum(axis=-1, keepdims=True)
        return np.concatenate([constant, a, np.ones_like(constant)], axis=-1), np.zeros(means.shape, bool)

    def parameters(self, averages: Array, most_loss: float) -> tuple[Array, Array, Mask]:
        means = averages[..., 1:-1].clip(*self.density.limits)
        return means, self.density.sigma_at(means), np.zeros(means.shape, bool)
