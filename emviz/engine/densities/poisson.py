"""The Poisson density: how many events happen, at a mean rate λ.

φ(x; λ) = λˣ e^(−λ) / x!,    ln φ = x ln λ − λ − ln x!
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, log_factorials
from .by_mean import Counts

LEAST = 1e-12  # of a rate, so that no count is impossible


@dataclass(frozen=True)
class Poisson(Counts):
    name = "poisson"

    def a_and_b(self, means: Array) -> tuple[Array, Array]:
        rates = np.maximum(means, LEAST)
        return np.log(rates), -rates

    def log_h(self, points: Array) -> Array:
        return -log_factorials(points).sum(axis=1)

    def variances(self, means: Array) -> Array:
        return means

    def evened(self, values: Array) -> Array:
        """2 √x has a variance of about 1 at any rate."""
        return 2 * np.sqrt(values)

    def unevened(self, values: Array) -> Array:
        return (values / 2) ** 2

    def sample(self, mean: Array, sigma: Array, m: int, random: np.random.RandomState) -> Array:
        return random.poisson(mean, (m, len(mean))).astype(np.float64)

    @property
    def limits(self) -> tuple[float, float]:
        return 0, 1e9  # beyond that, the terms of ln φ cancel to noise
