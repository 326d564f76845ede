"""The Poisson density: how many events happen, at a mean rate λ.

φ(x; λ) = λˣ e^(−λ) / x!
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, log_factorials
from .base import Counts

LEAST = 1e-12  # of a rate, so that no count is impossible


@dataclass(frozen=True)
class Poisson(Counts):
    name = "poisson"

    def log_phi(self, points: Array, means: Array, covariances: Array) -> Array:
        rates = np.maximum(means, LEAST)  # (k, d)
        return points @ np.log(rates).T - rates.sum(axis=1) - log_factorials(points).sum(axis=1)[:, None]

    def variances(self, means: Array) -> Array:
        return means

    def evened(self, points: Array) -> Array:
        """2 √x has a variance of about 1 at any rate."""
        return 2 * np.sqrt(points)

    def unevened(self, values: Array) -> Array:
        return (values / 2) ** 2

    def sample(self, mean: Array, covariance: Array, m: int, random: np.random.RandomState) -> Array:
        return random.poisson(mean, (m, len(mean))).astype(np.float64)

    @property
    def limits(self) -> tuple[float, float]:
        return 0, 1e9  # beyond that, the terms of ln φ cancel to noise
