"""The floor under every Σ.

A Gaussian that shrinks onto one point has unbounded likelihood. The floor stops it, at a width set by the
step h between a column's values, but never wider than the data as a whole. Eigenvalues are clipped, never
added to: the clipped Σ is the best one that the floor allows, so the M-step is still a maximum and log L
still never falls.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Array, Indices, Mask, diagonals, invert, is_positive
from .basic import one_gaussian
from .mixture import Mixture

THINNEST = 1e-13  # of the largest eigenvalue; any thinner and float64 cannot factorise Σ
FLAT = 10 * THINNEST  # data this thin show no width at all
UNDER_THIN_DATA = 0.01  # the floor's share of their variance, where no values are tied
EPSILON = float(np.finfo(np.float64).eps)


def column_step(column: Array) -> float:
    """h: the median gap between distinct values, or 1 for a constant column."""
    return _step_and_ties(column)[0]


@dataclass(frozen=True, eq=False, repr=False)
class Floor:
    """The least Σ that a component may have.

    It has variance 1 in every direction, measured in `units`. Under data that are thin along a slant it is
    lower: it then has the variances `heights` along `axes`.
    """

    points: Array  # (m, d)
    units: Array  # (d,)
    heights: Array | None = None  # (d,), each at most 1
    axes: Array | None = None  # (d, d)

    @classmethod
    def coarse(cls, points: Array, h: float | None = None) -> Self:
        """No narrower than h/2. For comparing fits, where a spike on tied values would always win."""
        return cls._of(points, 1 / 2, h)

    @classmethod
    def fine(cls, points: Array, h: float | None = None) -> Self:
        """A variance a million times lower: plain EM, in which a collapse can be watched."""
        return cls._of(points, 1 / 2000, h)

    @classmethod
    def _of(cls, points: Array, share_of_step: float, h: float | None) -> Self:
        steps, ties = np.array([_step_and_ties(column) for column in points.T]).T
        whole = one_gaussian(points).covariances[0]
        spreads = np.where(ties < 1, np.sqrt(whole.diagonal()), np.inf)  # a constant column shows none
        units = np.minimum(share_of_step * (h or steps), spreads)
        variances, axes = np.linalg.eigh(whole / np.outer(units, units))
        # Tied values line up by rounding alone, so under them the floor is lowered only to the data's width.
        shares = np.maximum(np.maximum(ties, (units / spreads) ** 2), UNDER_THIN_DATA) @ axes**2
        flat = FLAT * variances[-1]
        heights = np.where(variances > flat, np.minimum(np.maximum(shares * variances, flat), 1), 1)
        return cls(points, units, heights, axes) if heights.min() < 1 - 1e-9 else cls(points, units)

    @cached_property
    def upright(self) -> "Floor":
        """The floor for components that lie along the data's axes."""
        return UprightFloor(self.points, self.units)

    @cached_property
    def round(self) -> "Floor":
        """The floor for spheres."""
        spread = float(np.sqrt(one_gaussian(self.points).covariances[0].diagonal().mean())) or np.inf
        return UprightFloor(self.points, np.full_like(self.units, min(self.units.max(), spread)))

    def clip(self, covariances: Array) -> Array:
        """Covariances (…, d, d) with every eigenvalue at the floor or above; the same array if they were."""
        low = self._may_reach(covariances)
        if not low.any():
            return covariances
        variances, axes = np.linalg.eigh(self._measured(covariances[low]))
        axes = self._root @ axes
        raised = (axes * np.maximum(self._lowest(covariances[low]) - variances, 0)[:, None]) @ axes.swapaxes(
            1, 2
        )
        clipped = covariances.copy()
        clipped[low] += (raised + raised.swapaxes(1, 2)) / 2
        return clipped

    def shortfall(self, covariances: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        low, factors = self._may_reach(covariances), np.ones(covariances.shape[:-2])
        if low.any():  # the largest eigenvalue of the inverse keeps its digits, where the least of Σ may not
            inverses = self._root.T @ invert(covariances[low])[0] @ self._root
            factors[low] = np.maximum(1.0, np.linalg.eigvalsh(inverses)[:, -1])
        return factors

    def collapsed_directions(self, mixture: Mixture) -> Indices:
        """For each component, in how many directions it lies on the floor although the data do not."""
        if not mixture.density.has_covariances:
            return np.zeros(mixture.k, dtype=np.intp)
        variances = np.linalg.eigvalsh(self._measured(mixture.covariances))
        rounding = 1e-9 + 4 * mixture.d * EPSILON * self._size(mixture.covariances)
        on_floor = (variances <= self._lowest(mixture.covariances) + rounding).sum(axis=1)
        return np.maximum(on_floor - (mixture.d - self.directions), 0)

    @property
    def directions(self) -> int:
        """In how many directions the data themselves stand clear of the floor."""
        return int((self._data_variances > 2).sum())

    @property
    def flat_directions(self) -> int:
        """In how many directions the data have no width, so that Σ is only its floor."""
        return int((self._data_variances < 0.5).sum())

    @property
    def flat_columns(self) -> Mask:
        """Which columns are constant, or follow from others among these."""
        axes = np.linalg.svd(np.linalg.qr(self._offsets(), mode="r"))[2]
        combinations = axes[len(axes) - self.flat_directions :] @ self._whitener
        shares = np.abs(combinations) * np.where(
            np.ptp(self.points, axis=0), self.points.std(axis=0), self.units
        )
        return (shares > 1e-3 * shares.max(axis=1, keepdims=True)).any(axis=0)

    @cached_property
    def thinness(self) -> float:
        """The data's squared range over the floor's variance, where that is greatest."""
        return float(self._size(np.diag(np.ptp(self.points, axis=0) ** 2)).item())

    @cached_property
    def _data_variances(self) -> Array:
        spreads = np.linalg.svd(self._offsets(), compute_uv=False)
        return np.pad(spreads**2 / len(self.points), (0, len(self.units) - len(spreads)))

    def _offsets(self) -> Array:
        """The points less their mean, in coordinates in which the floor is I."""
        offsets = (self.points - self.points[0]) @ self._whitener.T
        return offsets - offsets.mean(axis=0)

    def _may_reach(self, covariances: Array) -> Mask:
        """Which Σ are not plainly above the floor: without it, what is left is not positive definite."""
        left = covariances - self._matrix * self._lowest(covariances)[..., None]
        return ~is_positive(left)

    def _lowest(self, covariances: Array) -> Array:
        """The least eigenvalue (…, 1) allowed to each Σ, with the floor as 1."""
        return np.maximum(1.0, THINNEST * self._size(covariances))

    def _size(self, covariances: Array) -> Array:
        """The trace (…, 1) of each Σ, with the floor's least height as 1."""
        return diagonals(covariances) @ self._per_variance

    def _measured(self, covariances: Array) -> Array:
        """Covariances in coordinates in which the floor is I."""
        return self._whitener @ covariances @ self._whitener.T

    @cached_property
    def _per_variance(self) -> Array:
        return 1 / self.units[:, None] ** 2 / (1 if self.heights is None else self.heights.min())

    @cached_property
    def _root(self) -> Array:
        if self.heights is None or self.axes is None:
            return np.diag(self.units)
        return self.units[:, None] * self.axes * np.sqrt(self.heights)

    @cached_property
    def _whitener(self) -> Array:
        return self._root.T / self.units**2 / (1 if self.heights is None else self.heights[:, None])

    @cached_property
    def _matrix(self) -> Array:
        return self._root @ self._root.T


class UprightFloor(Floor):
    """A floor for diagonal Σ, whose eigenvalues are its variances."""

    def clip(self, covariances: Array) -> Array:
        """The diagonals of covariances (…, d, d), raised to the floor."""
        return np.maximum(diagonals(covariances), self.units**2)[..., None] * np.eye(len(self.units))

    def shortfall(self, covariances: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        return (self.units**2 / diagonals(covariances)).max(axis=-1, initial=1.0)

    def _lowest(self, covariances: Array) -> Array:
        return np.ones((*covariances.shape[:-2], 1))


def _step_and_ties(column: Array) -> tuple[float, float]:
    """h, and the share of neighbouring values that are equal."""
    values = np.sort(column)
    gaps = np.diff(values)
    gaps = gaps[gaps > 8 * EPSILON * np.abs(values[1:])]  # 0.1 + 0.2 and 0.3 are one value
    return (float(np.median(gaps)), 1 - len(gaps) / (len(values) - 1)) if len(gaps) else (1.0, 1.0)
