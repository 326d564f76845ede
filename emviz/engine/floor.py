"""The floor under every Σ.

A Gaussian that shrinks onto one point has unbounded likelihood. The floor stops it, at a width set by the
step h between a column's values, but never wider than the data as a whole. Eigenvalues are clipped, never
added to: the clipped Σ is the best one that the floor allows, so the M-step is still a maximum and log L
still never falls.

Only a component that would collapse needs to be held at that height. Under the others the floor is let down.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Array, Indices, Mask, diagonals, invert, is_positive
from .mixture import Mixture

LET_DOWN = 1e-6  # of the floor's variance
THINNEST = 1e-13  # of the largest eigenvalue; any thinner and float64 cannot factorise Σ
BLURRED = 1e-7  # any thinner, and the rounding of Σ can show in log L
FLAT = 10 * THINNEST  # data this thin show no width at all
UNDER_THIN_DATA = 0.01  # the floor's share of their variance, where no values are tied
CROWD = 5  # distinct values: so many close together may be a cluster, which the floor must not hide
EPSILON = float(np.finfo(np.float64).eps)


def column_step(column: Array) -> float:
    """The median gap between distinct values, or 1 for a constant column."""
    gaps = _gaps(column)
    return float(np.median(gaps)) if len(gaps) else 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Floor:
    """The least Σ that a component may have: measured in `units`, the variances `heights` along `axes`.

    The heights are 1, except under data that are thin along a slant.
    """

    spread: Array  # (d, d): spreadᵀ spread is the data's covariance
    units: Array  # (d,)
    heights: Array  # (d,)
    axes: Array  # (d, d)
    held: Mask | bool = True  # (…, k): the components under which it is not let down

    @classmethod
    def coarse(cls, points: Array, h: float | None = None) -> Self:
        """No narrower than h/2. For comparing fits, where a spike on tied values would always win."""
        return cls._of(points, 1 / 2, h)

    @classmethod
    def fine(cls, points: Array, h: float | None = None) -> Self:
        """A variance a million times lower: plain EM, in which a collapse can be watched."""
        return cls._of(points, np.sqrt(LET_DOWN) / 2, h)

    @classmethod
    def _of(cls, points: Array, share_of_step: float, h: float | None) -> Self:
        d = points.shape[1]
        steps, ties = np.array([_step_and_ties(column) for column in points.T]).T
        spread = _spread(points)
        deviations = np.where(ties < 1, np.linalg.norm(spread, axis=0), np.inf)  # a constant column has none
        units = np.minimum(share_of_step * (h or steps), deviations)
        _, roots, turn = np.linalg.svd(spread / units)
        variances, axes = roots**2, turn.T
        # Tied values line up by rounding alone, so under them the floor is lowered only to the data's width.
        shares = np.maximum(np.maximum(ties, (units / deviations) ** 2), UNDER_THIN_DATA) @ axes**2
        flat = FLAT * variances[0]
        heights = np.where(variances > flat, np.minimum(np.maximum(shares * variances, flat), 1), 1)
        if min(heights.min(), variances.min()) < 1 - 1e-9:
            return cls(spread, units, heights, axes)
        return cls(spread, units, np.ones(d), np.eye(d))

    def holding(self, held: Mask | bool) -> Self:
        """The same floor under some components, and let down under the others."""
        return replace(self, held=held)

    @cached_property
    def upright(self) -> "Floor":
        """The floor for components that lie along the data's axes."""
        d = len(self.units)
        return UprightFloor(self.spread, self.units, np.ones(d), np.eye(d), self.held)

    @cached_property
    def round(self) -> "Floor":
        """The floor for spheres."""
        d = len(self.units)
        deviation = float(np.linalg.norm(self.spread) / np.sqrt(d)) or np.inf
        units = np.full(d, min(self.units.max(), deviation))
        return RoundFloor(self.spread, units, np.ones(d), np.eye(d), self.held)

    def clip(self, covariances: Array) -> Array:
        """Covariances (…, d, d) with every eigenvalue at the floor or above; the same array if they were."""
        low = self._may_reach(covariances)
        if not low.any():
            return covariances
        roots, whiteners = self._roots(self._heights_under(covariances)[low])
        variances, axes = np.linalg.eigh(whiteners @ covariances[low] @ whiteners.swapaxes(1, 2))
        axes = roots @ axes
        raised = (axes * np.maximum(1 - variances, 0)[:, None]) @ axes.swapaxes(1, 2)
        clipped = covariances.copy()
        clipped[low] += (raised + raised.swapaxes(1, 2)) / 2
        return clipped

    def shortfall(self, covariances: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        low = self._may_reach(covariances)
        factors = np.ones(low.shape)
        if low.any():  # the largest eigenvalue of the inverse keeps its digits, where the least of Σ may not
            roots, _ = self._roots(self._heights_under(covariances)[low])
            inverses = roots.swapaxes(1, 2) @ invert(covariances[low])[0] @ roots
            factors[low] = np.maximum(1.0, np.linalg.eigvalsh(inverses)[:, -1])
        return factors

    def directions_on(self, covariances: Array) -> Indices:
        """For each Σ (…, d, d), in how many directions it is not above the floor. Flat ones do not count."""
        return self._directions_on(covariances) - self._flat_axes.sum()

    def collapsed(self, mixture: Mixture) -> Mask:
        """Which components lie on the floor, in a direction in which the data have a width."""
        if not mixture.density.has_covariances:
            return np.zeros(mixture.k, dtype=bool)
        return self.directions_on(mixture.covariances) > 0

    def collapsed_directions(self, mixture: Mixture) -> Indices:
        """For each component, in how many directions it is on the floor while the data are well above it."""
        if not mixture.density.has_covariances:
            return np.zeros(mixture.k, dtype=np.intp)
        shared = np.where(self.held, mixture.d - self.directions, self._flat_axes.sum())
        return np.maximum(self._directions_on(mixture.covariances) - shared, 0)

    def loses_digits(self, mixture: Mixture) -> bool:
        """Whether some Σ is so much longer than wide that rounding blurs its width."""
        if not mixture.density.has_covariances:
            return False
        variances = np.linalg.eigvalsh(mixture.covariances / np.outer(self.units, self.units))
        return bool((variances[:, 0] < BLURRED * variances[:, -1]).any())

    @property
    def wide_directions(self) -> int:
        """In how many directions the data have any width."""
        return int((~self._flat_axes).sum())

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
        axes = np.linalg.svd(self.spread @ self._whitener.T)[2]
        combinations = axes[len(axes) - self.flat_directions :] @ self._whitener
        deviations = np.linalg.norm(self.spread, axis=0)
        shares = np.abs(combinations) * np.where(deviations > 0, deviations, self.units)
        return (shares > 1e-3 * shares.max(axis=1, keepdims=True)).any(axis=0)

    @cached_property
    def _data_variances(self) -> Array:
        """The eigenvalues of the data's covariance, with the floor as 1."""
        return np.linalg.svd(self.spread @ self._whitener.T, compute_uv=False) ** 2

    @cached_property
    def _flat_axes(self) -> Mask:
        """The axes along which the data have no width. All components have the same floor there."""
        return ((self.spread @ self._whitener.T) ** 2).sum(axis=0) < 0.5

    @cached_property
    def _whitener(self) -> Array:
        """To coordinates in which the floor is I, at its full height."""
        return self._roots(self.heights)[1]

    @cached_property
    def _own_heights(self) -> Array:
        """The heights under each component, as (…, k, d)."""
        stays = np.asarray(self.held)[..., None] | self._flat_axes
        return np.where(stays, self.heights, LET_DOWN * self.heights)

    @cached_property
    def _matrices(self) -> Array:
        """The floor under each component, as (…, k, d, d)."""
        roots, _ = self._roots(self._own_heights)
        return roots @ roots.swapaxes(-1, -2)

    @cached_property
    def _unit_matrix(self) -> Array:
        return np.diag(self.units**2)

    @cached_property
    def _per_variance(self) -> Array:
        return self.units[:, None] ** -2

    def _traces(self, covariances: Array) -> Array:
        """Of each Σ, in the floor's units, as (…, 1)."""
        return diagonals(covariances) @ self._per_variance

    def _heights_under(self, covariances: Array) -> Array:
        """The heights (…, d), raised under a Σ so long that they would be lost in its rounding."""
        return np.maximum(self._own_heights, THINNEST * self._traces(covariances))

    def _roots(self, heights: Array) -> tuple[Array, Array]:
        """Square roots (…, d, d) of the floors with these heights, and their inverses."""
        widths = np.sqrt(heights)[..., None]
        return self.units[:, None] * self.axes * widths.swapaxes(-1, -2), self.axes.T / self.units / widths

    def _may_reach(self, covariances: Array) -> Mask:
        """Which Σ are not plainly above the floor: without it, what is left is not positive definite."""
        lost = THINNEST * self._traces(covariances)[..., None] * self._unit_matrix
        return ~is_positive(covariances - self._matrices - lost)

    def _directions_on(self, covariances: Array) -> Indices:
        heights = self._heights_under(covariances)  # (…, d)
        _, whiteners = self._roots(heights)
        variances = np.linalg.eigvalsh(whiteners @ covariances @ whiteners.swapaxes(-1, -2))
        sizes = self._traces(covariances) / heights.min(axis=-1, keepdims=True)
        return (variances <= 1 + 1e-9 + 4 * len(self.units) * EPSILON * sizes).sum(axis=-1)


class UprightFloor(Floor):
    """A floor for diagonal Σ, whose eigenvalues are its variances."""

    def clip(self, covariances: Array) -> Array:
        """The diagonals of covariances (…, d, d), raised to the floor."""
        return np.maximum(diagonals(covariances), self._variances)[..., None] * self.axes

    def shortfall(self, covariances: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        return (self._variances / diagonals(covariances)).max(axis=-1, initial=1.0)

    @cached_property
    def _variances(self) -> Array:
        return self.units**2 * self._own_heights

    def _directions_on(self, covariances: Array) -> Indices:
        return (diagonals(covariances) <= self._variances * (1 + 1e-9)).sum(axis=-1)


class RoundFloor(UprightFloor):
    """A floor for spheres, which is as high in one direction as in another."""

    @cached_property
    def _flat_axes(self) -> Mask:
        return np.full(len(self.units), not self.spread.any())


def _spread(points: Array) -> Array:
    """A square root of the points' covariance. It keeps the width of thin data, which their squares lose."""
    m, d = points.shape
    offsets = points - points[0]
    root = np.linalg.qr(offsets - offsets.mean(axis=0), mode="r") / np.sqrt(m)
    return np.vstack([root, np.zeros((d - len(root), d))])


def _gaps(column: Array) -> Array:
    """The gaps between a column's distinct values, from the least value up."""
    values = np.sort(column)
    gaps = np.diff(values)
    return gaps[gaps > 8 * EPSILON * np.abs(values[1:])]  # 0.1 + 0.2 and 0.3 are one value


def _step_and_ties(column: Array) -> tuple[float, float]:
    """h, and the share of neighbouring values that are equal.

    h is the median gap, or if that is less, the width of the narrowest crowd of values.
    """
    gaps = _gaps(column)
    if not len(gaps):
        return 1.0, 1.0
    crowds = np.convolve(gaps, np.ones(CROWD - 1), "valid")
    return float(min(np.median(gaps), crowds.min())), 1 - len(gaps) / (len(column) - 1)
