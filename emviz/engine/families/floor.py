"""The floor under every Σ.

A Gaussian that shrinks onto one point has unbounded likelihood. The floor stops it, at a width set by the
step h between a column's values, but never wider than the data as a whole. Eigenvalues are clipped, never
added to: the clipped Σ is the best one that the floor allows, so the M-step is still a maximum and log L
still never falls.

Only a component that would collapse needs to be held at that height. Under the others the floor is let down.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array, Indices, Mask
from ..covariances import diagonals, from_variances, in_form, invert, is_diagonal, is_positive
from ..mixture import Mixture
from .grain import EPSILON, THINNEST, Grain

LET_DOWN = 1e-6  # of the floor's variance
BLURRED = 1e-7  # of the largest eigenvalue; any thinner, and the rounding of Σ can show in log L


@dataclass(frozen=True, eq=False, repr=False)
class Floor:
    """The least Σ that a component may have. This class is for tilted ones; see `upright` and `round`."""

    grain: Grain
    held: Mask | bool = True  # (…, k): the components under which it is not let down

    @classmethod
    def coarse(cls, points: Array, h: float | None = None) -> Self:
        """No narrower than h/2. For comparing fits, where a spike on tied values would always win."""
        return cls(Grain(points, 1 / 2, h))

    @classmethod
    def fine(cls, points: Array, h: float | None = None) -> Self:
        """A variance a million times lower: plain EM, in which a collapse can be watched."""
        return cls(Grain(points, np.sqrt(LET_DOWN) / 2, h))

    def holding(self, held: Mask | bool) -> Self:
        """The same floor under some components, and let down under the others."""
        return self if held is self.held else type(self)(self.grain, held)

    @cached_property
    def upright(self) -> "Floor":
        """The floor for components that lie along the data's axes."""
        return UprightFloor(self.grain, self.held)

    @cached_property
    def round(self) -> "Floor":
        """The floor for spheres."""
        return RoundFloor(self.grain, self.held)

    @cached_property
    def units(self) -> Array:
        """The floor's standard deviation in each column, at its full height."""
        return self.grain.units

    @property
    def deviations_where_flat(self) -> Array:
        """For each column, about how wide a component is along it if the data are constant there."""
        return self.units

    def clip(self, sigma: Array) -> Array:
        """Each Σ with every eigenvalue at the floor or above; the same array if they were."""
        low = self._may_reach(sigma)
        if not np.count_nonzero(low):
            return sigma
        roots, whiteners = self._roots(self._heights_under(sigma)[low])
        variances, axes = np.linalg.eigh(whiteners @ sigma[low] @ whiteners.swapaxes(1, 2))
        axes = roots @ axes
        raised = (axes * np.maximum(1 - variances, 0)[:, None]) @ axes.swapaxes(1, 2)
        clipped = sigma.copy()
        clipped[low] += (raised + raised.swapaxes(1, 2)) / 2
        return clipped

    def shortfall(self, sigma: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        low = self._may_reach(sigma)
        factors = np.ones(low.shape)
        if low.any():  # the largest eigenvalue of the inverse keeps its digits, where the least of Σ may not
            roots, _ = self._roots(self._heights_under(sigma)[low])
            inverses = roots.swapaxes(1, 2) @ invert(sigma[low])[0] @ roots
            factors[low] = np.maximum(1.0, np.linalg.eigvalsh(inverses)[:, -1])
        return factors

    def directions_on(self, sigma: Array) -> Indices:
        """For each Σ, in how many directions it is not above the floor. Flat ones do not count."""
        return self._directions_on(sigma) - self._flat_axes.sum()

    def collapsed(self, mixture: Mixture) -> Mask:
        """Which components lie on the floor, in a direction in which the data have a width."""
        if not mixture.density.can_collapse:
            return np.zeros(mixture.k, dtype=bool)
        return self.directions_on(mixture.sigma) > 0

    def collapsed_directions(self, sigma: Array) -> Indices:
        """For each Σ, in how many directions it is on the floor while the data are well above it."""
        shared = np.where(self.held, len(self.units) - self.directions, self._flat_axes.sum())
        return np.maximum(self._directions_on(sigma) - shared, 0)

    def loses_digits(self, mixture: Mixture) -> bool:
        """Whether some Σ is so much longer than wide that rounding blurs its width."""
        if is_diagonal(mixture.sigma):
            return False
        variances = np.linalg.eigvalsh(mixture.sigma / np.outer(self.units, self.units))
        return bool((variances[:, 0] < BLURRED * variances[:, -1]).any())

    @property
    def wide_directions(self) -> int:
        """In how many directions the data have any width."""
        return int((~self._flat_axes).sum())

    @cached_property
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
        slant = self.grain.slant
        deviations = self.grain.deviations
        axes = np.linalg.svd(slant.spread)[2]
        combinations = axes[len(axes) - self.flat_directions :] @ slant.whitener
        shares = np.abs(combinations) * np.where(deviations > 0, deviations, self.units)
        return (shares > 1e-3 * shares.max(axis=1, keepdims=True)).any(axis=0)

    @property
    def _data_variances(self) -> Array:
        """The eigenvalues of the data's covariance, with the floor as 1."""
        return self.grain.slant.variances

    @property
    def _flat_axes(self) -> Mask:
        """The axes along which the data have no width. All components have the same floor there."""
        return self.grain.slant.flat_axes

    @cached_property
    def _lowering(self) -> Array:
        """The share of its full height that the floor has under each component, as (…, k, d)."""
        stays = np.asarray(self.held)[..., None] | self._flat_axes
        return np.where(stays, 1.0, LET_DOWN)

    @cached_property
    def _matrices(self) -> Array:
        """The floor under each component, as (…, k, d, d)."""
        roots, _ = self._roots(self.grain.slant.heights * self._lowering)
        return roots @ roots.swapaxes(-1, -2)

    @cached_property
    def _rounding(self) -> Array:
        """The least Σ that is not lost beside a trace of 1."""
        return THINNEST * np.diag(self.units**2)

    @cached_property
    def _per_variance(self) -> Array:
        return self.units[:, None] ** -2

    def _traces(self, sigma: Array) -> Array:
        """The trace of each Σ in the floor's units, as (…, 1)."""
        return diagonals(sigma) @ self._per_variance

    def _heights_under(self, sigma: Array) -> Array:
        """The heights (…, d), raised under a Σ so long that they would be lost in its rounding."""
        return np.maximum(self.grain.slant.heights * self._lowering, THINNEST * self._traces(sigma))

    def _roots(self, heights: Array) -> tuple[Array, Array]:
        """Square roots (…, d, d) of the floors with these heights, and their inverses."""
        axes = self.grain.slant.axes
        widths = np.sqrt(heights)[..., None]
        return self.units[:, None] * axes * widths.swapaxes(-1, -2), axes.T / self.units / widths

    def _may_reach(self, sigma: Array) -> Mask:
        """Which Σ are not plainly above the floor: without it, what is left is not positive definite."""
        return ~is_positive(sigma - self._matrices - self._traces(sigma)[..., None] * self._rounding)

    def _directions_on(self, sigma: Array) -> Indices:
        sigma = in_form(sigma, diagonal=False)
        counts = np.zeros(sigma.shape[:-2], dtype=np.intp)
        low = self._may_reach(sigma * (1 - 1e-6))
        if np.count_nonzero(low):
            heights = self._heights_under(sigma)[low]
            _, whiteners = self._roots(heights)
            variances = np.linalg.eigvalsh(whiteners @ sigma[low] @ whiteners.swapaxes(1, 2))
            sizes = self._traces(sigma[low]) / heights.min(axis=1, keepdims=True)
            counts[low] = (variances <= 1 + 1e-9 + 4 * len(self.units) * EPSILON * sizes).sum(axis=1)
        return counts


class UprightFloor(Floor):
    """A floor for diagonal Σ, whose eigenvalues are its variances. It needs no (d, d) array."""

    def clip(self, sigma: Array) -> Array:
        """The diagonal of each Σ, raised to the floor."""
        return from_variances(np.maximum(diagonals(sigma), self._variances), diagonal=is_diagonal(sigma))

    def shortfall(self, sigma: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        return (self._variances / diagonals(sigma)).max(axis=-1, initial=1.0)

    @property
    def flat_columns(self) -> Mask:
        """Which columns are constant."""
        return self._flat_axes

    @cached_property
    def _data_variances(self) -> Array:
        return (self.grain.deviations / self.units) ** 2

    @cached_property
    def _flat_axes(self) -> Mask:
        return self._data_variances < 0.5

    @cached_property
    def _variances(self) -> Array:
        return self.units**2 * self._lowering

    def _directions_on(self, sigma: Array) -> Indices:
        return (diagonals(sigma) <= self._variances * (1 + 1e-9)).sum(axis=-1)


class RoundFloor(UprightFloor):
    """A floor for spheres, which is as high in one direction as in another."""

    @cached_property
    def units(self) -> Array:
        """The largest of the columns' units, unless the data are narrower than that."""
        grain = self.grain
        width = float(np.sqrt(np.mean(grain.deviations**2))) or np.inf
        return np.full(len(grain.units), min(grain.units.max(), width))

    @cached_property
    def _flat_axes(self) -> Mask:
        return np.full(len(self.units), not self.grain.deviations.any())

    @property
    def deviations_where_flat(self) -> Array:
        """A sphere is as wide along a constant column as along the others."""
        return np.maximum(self.units, np.sqrt(np.mean(self.grain.deviations**2)))
