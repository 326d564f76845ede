"""EM's formulas for points with gaps. Of a point x, the columns o are observed and the columns u are not.

    E   φ(x; θ) is the density of xₒ alone, and g follows by Bayes' rule as ever.
        Each component also says what it expects of the rest, and with what doubt:

            x̂ᵤ = μᵤ + Σᵤₒ Σₒₒ⁻¹ (xₒ − μₒ)        Cᵤᵤ = Σᵤᵤ − Σᵤₒ Σₒₒ⁻¹ Σₒᵤ

    M   The sufficient statistics give way to their expectations: x to x̂, and x xᵀ to x̂ x̂ᵀ + C.

Without C, every Σ would come out too narrow. Where the columns are independent, x̂ᵤ = μᵤ and Cᵤᵤ = Σᵤᵤ.
The statistics are measured from each component's mean. Arrays have the components first: c of them, which
may belong to several mixtures.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask
from ..covariances import diagonals, invert, is_diagonal, outer
from ..densities import Density
from ..densities.by_mean import ByMean
from ..densities.products import MIDDLE_OF
from .conditionals import Conditionals
from .patterns import Patterns, by_pattern, in_parts

LOG_2_PI = np.log(2 * np.pi)
MOST_LOSS = 1e4  # (μ / σ)², beyond which differences of squares would lose too many digits

Sums = tuple[Array, Array]  # Σᵢ gᵢ (x̂ᵢ − μ), and Σᵢ gᵢ ((x̂ᵢ − μ)(x̂ᵢ − μ)ᵀ + Cᵢ)


class Part(NamedTuple):
    """What the components make of b of the points."""

    rows: Indices | slice
    log_phis: Array  # ln φ(xᵢₒ; θⱼ) as (c, b)
    sums: Callable[[Array], Sums]  # given their g (c, b)


class Observed(ABC):
    """What is observed of some points."""

    def __init__(self, points: Array, density: Density) -> None:
        self.m = len(points)
        self.density = density

    @abstractmethod
    def parts(self, means: Array, sigma: Array) -> Iterator[Part]:
        """All the points, some at a time, under components with these means and Σ."""

    def log_phis(self, means: Array, sigma: Array) -> Array:
        """ln φ(xᵢₒ; θⱼ) as (c, m)."""
        logs = np.empty((len(means), self.m))
        for part in self.parts(means, sigma):
            logs[:, part.rows] = part.log_phis
        return logs

    def sums(self, g: Array, means: Array, sigma: Array) -> Sums:
        """The expected statistics, summed over all the points with the weights g (c, m)."""
        firsts, seconds = zip(*(part.sums(g[:, part.rows]) for part in self.parts(means, sigma)), strict=True)
        return np.sum(firsts, axis=0), np.sum(seconds, axis=0)

    def parameters(self, sums: Sums, N: Array, means: Array) -> tuple[Array, Array]:
        """The new means and Σ, from the sums over N points about the old means."""
        shift = sums[0] / N[:, None]
        new = (means + shift).clip(*self.density.limits)
        if not self.density.has_covariances:
            return new, self.density.sigma_at(new)
        return new, sums[1] / N[:, None, None] - outer(shift, diagonal=is_diagonal(sums[1]))


class ObservedTilted(Observed):
    """Gaussians with correlations. All the points with one pattern of gaps have the same Σₒₒ.

    With y = (1, xₒ), both L⁻¹ (xₒ − μₒ) and x̂ − μ are a matrix times y. So of a pattern's points, the E-step
    needs only the quadratic forms yᵀ M y, and the M-step only Σᵢ gᵢ yᵢ yᵢᵀ.
    """

    def __init__(self, points: Array, density: Density) -> None:
        super().__init__(points, density)
        self._origin = _middle(points)
        self._batches = by_pattern(points - self._origin)

    def parts(self, means: Array, sigma: Array) -> Iterator[Part]:
        mu = means - self._origin
        is_thin = (diagonals(invert(sigma)[0]) * (mu**2 + diagonals(sigma)) > MOST_LOSS).any()
        for some, given in in_parts(self._batches, mu, sigma, exactly=bool(is_thin)):
            distances = some.squared_lengths(given.whiten)  # (xₒ − μₒ)ᵀ Σₒₒ⁻¹ (xₒ − μₒ), as (c, p, n)
            distances += (given.log_det + some.seen.sum(axis=1) * LOG_2_PI)[..., None]
            yield Part(some.rows, -0.5 * some.unpadded(distances), partial(self._sums, some, given))

    def expected(self, g: Array, means: Array, sigma: Array) -> tuple[Array, Array]:
        """Σⱼ gᵢⱼ x̂ᵢⱼ and Σⱼ gᵢⱼ (x̂ᵢⱼ² + Cᵢⱼ), each as (m, d)."""
        firsts = np.empty((means.shape[1], self.m))
        seconds = np.empty((means.shape[1], self.m))
        for some, given in in_parts(self._batches, means - self._origin, sigma, exactly=True):
            shares = some.padded(g[:, some.rows])
            x_hat = means[:, None, :, None] + given.fill @ some.y
            squares = x_hat**2 + given.C.diagonal(0, 2, 3)[..., None]
            firsts[:, some.rows] = some.unpadded(np.einsum("cpn,cpdn->dpn", shares, x_hat))
            seconds[:, some.rows] = some.unpadded(np.einsum("cpn,cpdn->dpn", shares, squares))
        return firsts.T, seconds.T

    @staticmethod
    def _sums(some: Patterns, given: Conditionals, g: Array) -> Sums:
        shares = some.padded(g)  # (c, p, n)
        first, scatter = some.summed(given.fill, shares)  # of x̂ − μ, and of its outer product
        second = scatter + np.einsum("cp,cpab->cab", shares.sum(axis=2), given.C)
        return first, (second + second.swapaxes(1, 2)) / 2


class ObservedUpright(Observed):
    """Gaussians with no correlations. A gap just leaves out its column's term, so no patterns are needed."""

    def __init__(self, points: Array, density: Density) -> None:
        super().__init__(points, density)
        is_seen = ~np.isnan(points)
        self._seen = is_seen.astype(np.float64)  # (m, d)
        self._origin = _middle(points)
        self._x = np.where(is_seen, points - self._origin, 0)
        self._squares = self._x**2

    def parts(self, means: Array, sigma: Array) -> Iterator[Part]:
        mu = means - self._origin  # (c, d)
        variances = diagonals(sigma)
        is_thin = mu**2 > MOST_LOSS * variances
        a = np.where(is_thin, 0, 1 / variances)  # (x − μ)² / σ² = a x² − 2 a μ x + a μ²
        constants = a * mu**2 + np.log(variances) + LOG_2_PI
        logs = a @ self._squares.T - (2 * a * mu) @ self._x.T + constants @ self._seen.T
        for j, columns, squares in self._exactly(mu, is_thin):
            logs[j] += squares @ (1 / variances[j, columns])

        def sums(g: Array) -> Sums:
            seen = g @ self._seen  # how many of each component's points have each column
            first = g @ self._x - mu * seen
            second = g @ self._squares - mu * (2 * first + mu * seen)
            for j, columns, squares in self._exactly(mu, is_thin):
                second[j, columns] = g[j] @ squares
            unseen = np.maximum(g.sum(axis=1, keepdims=True) - seen, 0)
            return first, (second + unseen * variances)[:, None]

        yield Part(slice(None), -0.5 * logs, sums)

    def _exactly(self, mu: Array, is_thin: Mask) -> Iterator[tuple[int, Mask, Array]]:
        """Each component that is thin along some columns; those; and (x − μ)² there, with 0 in the gaps."""
        for j in np.flatnonzero(is_thin.any(axis=1)).tolist():
            columns = is_thin[j]
            yield j, columns, ((self._x[:, columns] - mu[j, columns]) * self._seen[:, columns]) ** 2


class ObservedByMean(Observed):
    """Counts and waits, whose ln φ is a(μ) x + b(μ) + ln h(x), summed over the observed columns."""

    def __init__(self, points: Array, density: ByMean) -> None:
        super().__init__(points, density)
        self._a_and_b = density.a_and_b
        self._seen = (~np.isnan(points)).astype(np.float64)
        self._x = np.nan_to_num(points)
        self._log_h = density.log_h(self._x)  # to which a 0 adds nothing

    def parts(self, means: Array, sigma: Array) -> Iterator[Part]:
        def sums(g: Array) -> Sums:
            return g @ self._x - means * (g @ self._seen), np.zeros(sigma.shape)  # Σ follows from the mean

        a, b = self._a_and_b(means)
        yield Part(slice(None), a @ self._x.T + b @ self._seen.T + self._log_h, sums)


def _middle(points: Array) -> Array:
    """About the median of each column. Measured from there, x loses the fewest digits."""
    some = np.sort(points[:: 1 + len(points) // MIDDLE_OF], axis=0)  # NaN comes last
    middle = some[(~np.isnan(some)).sum(axis=0) // 2, range(some.shape[1])]
    return np.nan_to_num(np.where(np.isnan(middle), np.fmax.reduce(points), middle))


def has_gaps(points: Array) -> bool:
    """Whether any value is missing."""
    return bool(np.isnan(points).any())


def observed(points: Array, density: Density, *, diagonal: bool) -> Observed:
    """The formulas for one density, and one form of Σ."""
    if isinstance(density, ByMean):
        return ObservedByMean(points, density)
    return ObservedUpright(points, density) if diagonal else ObservedTilted(points, density)
