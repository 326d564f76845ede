"""The exponential density: how long one waits for an event, if the mean wait is μ. Its rate is 1 / μ.

φ(x; μ) = e^(−x/μ) / μ,    ln φ = −x / μ − ln μ
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .by_mean import ByMean

LEAST = 1e-100  # of a mean, so that its rate is finite


@dataclass(frozen=True)
class Exponential(ByMean):
    name = "exponential"
    can_collapse = True  # on waits of 0

    def a_and_b(self, means: Array) -> tuple[Array, Array]:
        rates = 1 / np.maximum(means, LEAST)
        return -rates, np.log(rates)

    def variances(self, means: Array) -> Array:
        return means**2

    def means_at(self, sigma: Array) -> Array:
        return np.sqrt(sigma[..., 0, :])

    def sample(self, mean: Array, sigma: Array, m: int, random: np.random.RandomState) -> Array:
        return random.exponential(mean, (m, len(mean)))

    @property
    def limits(self) -> tuple[float, float]:
        return 0, np.inf

    def other_parameters(self, mean: Array) -> dict[str, Array]:
        return {"rate": 1 / np.maximum(mean, LEAST)}

    def evened(self, values: Array) -> Array:
        """ln x is as wide at any μ. A wait of 0 counts as half the shortest other one."""
        return np.log(np.maximum(values, _half_the_shortest(values)))

    def unevened(self, values: Array) -> Array:
        return np.exp(values)

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        return np.maximum(seeds, _half_the_shortest(points))


def _half_the_shortest(values: Array) -> float:
    waits = values[values > 0]
    return float(waits.min()) / 2 if waits.size else LEAST
