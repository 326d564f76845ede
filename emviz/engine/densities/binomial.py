"""The binomial density: how many of t trials succeed, each with probability θ. Its mean is t θ.

φ(x; θ) = C(t, x) θˣ (1 − θ)ᵗ⁻ˣ,    ln φ = x ln (θ / (1 − θ)) + t ln (1 − θ) + ln C(t, x)

With one trial it is the Bernoulli density.
"""

from dataclasses import dataclass
from math import lgamma

import numpy as np

from ..arrays import Array, Indices, log_factorials
from ..covariances import MOST_TILTED
from .by_mean import Counts

LEAST = 1e-12  # of θ and of 1 − θ, so that no outcome is impossible


@dataclass(frozen=True)
class Binomial(Counts):
    name = "binomial"
    trials: int

    def a_and_b(self, means: Array) -> tuple[Array, Array]:
        theta = _probabilities(means, self.trials)
        log_failure = np.log1p(-theta)
        return np.log(theta) - log_failure, self.trials * log_failure

    def log_h(self, points: Array) -> Array:
        if self.trials == 1:
            return np.zeros(len(points))
        ways = log_factorials(np.array(self.trials)) - log_factorials(points)
        return (ways - log_factorials(self.trials - points)).sum(axis=1)

    def variances(self, means: Array) -> Array:
        return means * (1 - means / self.trials)

    def evened(self, values: Array) -> Array:
        """2 √t arcsin √(x / t) has a variance of about 1 at any θ."""
        return 2 * np.sqrt(self.trials) * np.arcsin(np.sqrt(values / self.trials))

    def unevened(self, values: Array) -> Array:
        return self.trials * np.sin(values / (2 * np.sqrt(self.trials))) ** 2

    def sample(self, mean: Array, sigma: Array, m: int, random: np.random.RandomState) -> Array:
        return random.binomial(self.trials, mean / self.trials, (m, len(mean))).astype(np.float64)

    @property
    def limits(self) -> tuple[float, float]:
        return 0, self.trials

    def prior(self, points: Array) -> "Beta":
        return Beta(self.trials)

    def other_parameters(self, mean: Array) -> dict[str, Array]:
        return {"probability": mean / self.trials} if self.trials > 1 else {}


@dataclass(frozen=True)
class Bernoulli(Binomial):
    name = "bernoulli"
    trials: int = 1

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        """A row of 0 and 1 is too sure a mean. As in Bishop's figure 9.10, the start is noise."""
        means = random.uniform(0.25, 0.75, seeds.shape)
        if points.shape[1] > MOST_TILTED:  # to doubt so many constant columns would lose every point to noise
            return np.where(np.ptp(points, axis=0) == 0, points[0], means)
        return means


@dataclass(frozen=True)
class Beta:
    """The prior Beta(a, b) on each θ: as if a − 1 more successes and b − 1 more failures had been seen."""

    trials: int
    a: float = 2
    b: float = 2

    @property
    def is_usual(self) -> bool:
        return self.a == self.b == 2

    def means(self, N: Array, means: Array) -> Array:
        """θⱼ = (Σᵢ gᵢⱼ xᵢ + a − 1) / (t Nⱼ + a + b − 2)"""
        if self.a == self.b == 1:  # which is flat; an empty component would get 0 / 0
            return means
        successes = N[..., None] * means + (self.a - 1)
        return self.trials * successes / (self.trials * N[..., None] + (self.a + self.b - 2))

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        return S, N

    def log_density(self, means: Array, sigma: Array, ks: Indices) -> Array:
        theta = _probabilities(means, self.trials)
        constant = lgamma(self.a + self.b) - lgamma(self.a) - lgamma(self.b)
        return (constant + (self.a - 1) * np.log(theta) + (self.b - 1) * np.log1p(-theta)).sum(axis=-1)


def _probabilities(means: Array, trials: int) -> Array:
    return (means / trials).clip(LEAST, 1 - LEAST)
