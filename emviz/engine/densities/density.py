"""What EM asks of the density φ of a component."""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

import numpy as np

from ..arrays import Array, Indices, Mask


class Statistics(Protocol):
    """The q sufficient statistics T(x) of a density, in which both of EM's steps are linear.

    E   ln φ(x; θ) = c(θ) · T(x)
    M   θ follows from the weighted average of T(x)

    Both may take differences of large numbers. So each also says where those numbers are over `most_loss`
    times their difference, for each component and each column: at 1e6, six of sixteen digits are gone.
    """

    def of(self, points: Array) -> Array:
        """T(xᵢ) as (q, m). The first row is all 1."""

    def coefficients(self, means: Array, sigma: Array, most_loss: float) -> tuple[Array, Mask]:
        """c(θ) as (…, q), and where it loses too much."""

    def parameters(self, averages: Array, most_loss: float) -> tuple[Array, Array, Mask]:
        """The means and Σ that go with averages (…, q) of T(x), and where those lose too much."""


class Prior(Protocol):
    """What is believed of each component's parameters before any point is seen.

    Its arrays hold n mixtures, as in a Stack. `ks` (n,) says how many components each has.
    """

    def log_density(self, means: Array, sigma: Array, ks: Indices) -> Array:
        """ln p(θⱼ) for each component, as (n, k)."""

    def means(self, N: Array, means: Array) -> Array:
        """The likeliest means, given N points with these means."""

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        """The likeliest Σ, given N points with covariances S about the means; and its worth in points."""


class Density(ABC):
    """A component is given by its mean (d,) and its Σ, whatever its density."""

    name: ClassVar[str]
    has_covariances: ClassVar[bool] = False  # Σ is fitted; if not, it follows from the mean
    whole_numbers: ClassVar[bool] = False  # its values are counts, and φ is a probability
    can_collapse: ClassVar[bool] = False  # φ grows without bound as it shrinks, so it needs the floor
    sticks_at_limits: ClassVar[bool] = False  # EM never moves a mean away from the end of its range
    trials: int | None = None

    @abstractmethod
    def log_phi(self, points: Array, means: Array, sigma: Array) -> Array:
        """ln φ(xᵢ; θⱼ) as (m, k)."""

    @abstractmethod
    def fit(self, points: Array, shares: Array, *, diagonal: bool = False) -> tuple[Array, Array]:
        """The likeliest means (k, d) and their Σ, with the points weighted by shares (m, k)."""

    @abstractmethod
    def statistics(self, points: Array, *, diagonal: bool) -> Statistics:
        """The quick way to `log_phi` and `fit`, for these points."""

    @abstractmethod
    def sample(self, mean: Array, sigma: Array, m: int, random: np.random.RandomState) -> Array:
        """m points from one component."""

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that a point or a mean can have."""
        return -np.inf, np.inf

    def allows(self, values: Array) -> Mask:
        """Which values a point can have. It can always have a gap."""
        low, high = self.limits
        outside = (values < low) | (values > high)
        return ~(outside | (values > np.floor(values))) if self.whole_numbers else ~outside

    def sigma_at(self, means: Array) -> Array:
        """The Σ that follows from some means, unless Σ is fitted."""
        raise NotImplementedError

    def means_at(self, sigma: Array) -> Array:
        """The inverse of `sigma_at`, by which the floor raises the mean of a density that can collapse."""
        raise NotImplementedError

    def prior(self, points: Array) -> Prior | None:
        """The prior for these data, if the density has one."""
        return None

    def other_parameters(self, mean: Array) -> dict[str, Array]:
        """What books give in place of a component's mean, by name."""
        return {}

    def evened(self, values: Array) -> Array:
        """Points or means, on a scale on which a component's width does not depend on where it is."""
        return values

    def unevened(self, values: Array) -> Array:
        """The inverse of `evened`."""
        return values

    def guess(self, seeds: Array, points: Array, random: np.random.Generator) -> Array:
        """Means to start from, given some of the points as seeds."""
        return seeds
