"""The floor under every Σ.

A Gaussian that shrinks onto one point has unbounded likelihood. The floor stops it, at a width set by the
step h between a column's values. Eigenvalues are clipped, never added to: the clipped Σ is the best one
that the floor allows, so the M-step is still a maximum and log L still never falls.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Array, Indices, whiteners
from .mixture import Mixture

THINNEST = 1e-13  # of the largest eigenvalue; any thinner and float64 cannot factorise Σ
EPSILON = float(np.finfo(np.float64).eps)


def column_step(column: Array) -> float:
    """h: the median gap between distinct values, or 1 for a constant column."""
    values = np.sort(column)
    gaps = np.diff(values)
    gaps = gaps[gaps > 8 * EPSILON * np.abs(values[1:])]  # 0.1 + 0.2 and 0.3 are one value
    return float(np.median(gaps)) if len(gaps) else 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Floor:
    """The least spread that a component may have: variance 1 in every direction, measured in `units`."""

    points: Array  # (m, d)
    units: Array  # (d,)

    @classmethod
    def coarse(cls, points: Array) -> Self:
        """No narrower than h/2. For comparing fits, where a spike on tied values would always win."""
        return cls(points, np.array([column_step(column) / 2 for column in points.T]))

    @classmethod
    def fine(cls, points: Array) -> Self:
        """A variance a million times lower: plain EM, in which a collapse can be watched."""
        return cls(points, cls.coarse(points).units / 1000)

    def clip(self, covariances: Array) -> Array:
        """Covariances (…, d, d) with every eigenvalue at the floor or above; the same array if they were."""
        if self._clears(covariances):
            return covariances
        variances, axes = np.linalg.eigh(covariances / self._scale)
        lowest = _lowest(variances)
        low = variances[..., :1] < lowest
        if not low.any():
            return covariances
        lifted = (axes * np.maximum(variances, lowest)[..., None, :]) @ axes.swapaxes(-1, -2)
        lifted = (lifted + lifted.swapaxes(-1, -2)) / 2 * self._scale
        return np.where(low[..., None], lifted, covariances)

    def shortfall(self, covariances: Array) -> Array:
        """The factor, at least 1, by which each Σ must grow to reach the floor."""
        if self._clears(covariances):
            return np.ones(covariances.shape[:-2])
        inverses = whiteners(np.linalg.cholesky(covariances)) * self.units
        return np.maximum(1.0, np.linalg.eigvalsh(inverses.swapaxes(-1, -2) @ inverses)[..., -1])

    def collapsed_directions(self, mixture: Mixture) -> Indices:
        """For each component, in how many directions it lies on the floor although the data do not."""
        variances = np.linalg.eigvalsh(mixture.covariances / self._scale)
        rounding = 1e-9 + 4 * mixture.d * EPSILON * variances[:, -1:]
        on_floor = (variances <= _lowest(variances) + rounding).sum(axis=1)
        return np.maximum(on_floor - (mixture.d - self.directions), 0)

    @cached_property
    def directions(self) -> int:
        """In how many directions the data themselves are wider than the floor."""
        offsets = (self.points - self.points[0]) / self.units
        spreads = np.linalg.svd(offsets - offsets.mean(axis=0), compute_uv=False) / np.sqrt(len(offsets))
        return int((spreads > 1 + 1e-9).sum())

    def _clears(self, covariances: Array) -> bool:
        """A quick test that every Σ is well above the floor: what is left without it can be factorised."""
        scaled = covariances / self._scale
        try:
            np.linalg.cholesky(scaled - self._eye * (1 + len(self.units) * THINNEST * scaled.max()))
        except np.linalg.LinAlgError:
            return False
        return True

    @cached_property
    def _eye(self) -> Array:
        return np.eye(len(self.units))

    @cached_property
    def _scale(self) -> Array:
        return np.outer(self.units, self.units)


def _lowest(variances: Array) -> Array:
    return np.maximum(1.0, THINNEST * variances[..., -1:])
