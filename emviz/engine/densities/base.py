"""What EM asks of the density φ of a component."""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Indices, Mask, weighted_means


class Prior(Protocol):
    """What is believed of each component's parameters before any point is seen.

    Its arrays hold n mixtures, as in a Stack. `ks` (n,) says how many components each has.
    """

    def log_density(self, means: Array, covariances: Array, ks: Indices) -> Array:
        """ln p(θⱼ) for each component, as (n, k)."""

    def means(self, N: Array, means: Array) -> Array:
        """The likeliest means, given N points with these means."""

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        """The likeliest Σ, given N points with covariances S about the means; and its worth in points."""


class Density(ABC):
    """A component is given by its mean (d,) and covariance (d, d), whatever its density."""

    name: ClassVar[str]
    discrete: ClassVar[bool] = False  # whether its values are whole numbers
    has_covariances: ClassVar[bool] = True  # whether they are fitted; if not, they follow from the means
    trials: int | None = None

    @abstractmethod
    def log_phi(self, points: Array, means: Array, covariances: Array) -> Array:
        """ln φ(xᵢ; θⱼ) as (m, k)."""

    @abstractmethod
    def fit(self, points: Array, shares: Array) -> tuple[Array, Array]:
        """The likeliest means (k, d) and covariances (k, d, d), with points weighted by shares (m, k)."""

    @abstractmethod
    def parameters(self, d: int) -> int:
        """How many free numbers one component has."""

    @abstractmethod
    def sample(self, mean: Array, covariance: Array, m: int, random: np.random.RandomState) -> Array:
        """m points from one component."""

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that a point or a mean can have."""
        return -np.inf, np.inf

    def allows(self, values: Array) -> Mask:
        """Which values a point can have."""
        inside = (values >= self.limits[0]) & (values <= self.limits[1])
        return inside & (values % 1 == 0) if self.discrete else inside

    def covariances(self, means: Array, given: ArrayLike | None) -> ArrayLike | None:
        """Those of components with these means."""
        return given

    def prior(self, points: Array) -> Prior | None:
        """The prior for these data, if there is one."""
        return None

    def evened(self, points: Array) -> Array:
        """Points or means on a scale on which a component's width does not depend on where it is."""
        return points

    def unevened(self, values: Array) -> Array:
        """The inverse of `evened`."""
        return values

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        """Means to start from, given some of the points as seeds."""
        return seeds


class Counts(Density):
    """A density of whole numbers with independent columns, whose one parameter in each is its mean."""

    discrete, has_covariances = True, False

    @abstractmethod
    def variances(self, means: Array) -> Array:
        """That follow from the means."""

    def fit(self, points: Array, shares: Array) -> tuple[Array, Array]:
        """μⱼ = Σᵢ gᵢⱼ xᵢ / Nⱼ"""
        means = weighted_means(points, shares).clip(*self.limits)
        return means, self.covariances(means, None)

    def parameters(self, d: int) -> int:
        return d

    def covariances(self, means: Array, given: ArrayLike | None) -> Array:
        return self.variances(means)[..., None] * np.eye(means.shape[1])

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        """A mean at the end of its range could never leave it, so each is a little nearer the data's."""
        return seeds + ((points.mean(axis=0) - seeds) / 2).clip(-0.5, 0.5)  # by half, so that no two meet
