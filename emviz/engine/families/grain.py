"""How finely some data are measured, and how wide they are. The floor is built on that."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask
from ..gaps.filling import stand_in
from ..gaps.observed import has_gaps

THINNEST = 1e-13  # of the largest eigenvalue; any thinner and float64 cannot factorise Σ
FLAT = 10 * THINNEST  # data this thin show no width at all
UNDER_THIN_DATA = 0.01  # the floor's share of their variance, where no values are tied
CROWD = 5  # distinct values: so many close together may be a cluster, which the floor must not hide
ENOUGH = 10  # complete points for each column
EPSILON = float(np.finfo(np.float64).eps)


class Slant(NamedTuple):
    """The floor under tilted components: measured in the units, the variances `heights` along `axes`.

    The heights are 1, except under data that are thin along a slant.
    """

    heights: Array  # (d,)
    axes: Array  # (d, d)
    whitener: Array  # (d, d): to coordinates in which the floor is I
    spread: Array  # (d, d): a square root of the data's covariance, in those coordinates
    variances: Array  # (d,): the eigenvalues of that covariance
    flat_axes: Mask  # (d,): those along which the data have no width


class Grain:
    """Gives each column a unit: a share of the step h between its values, but no more than its deviation."""

    def __init__(self, points: Array, share_of_step: float, h: float | None) -> None:
        self._points = points
        columns = [column[~np.isnan(column)] for column in points.T] if has_gaps(points) else points.T
        steps, self._ties = np.array([_step_and_ties(column) for column in columns]).T
        self.deviations = np.array([(column - column[0]).std() for column in columns])
        self._widths = np.where(self._ties < 1, self.deviations, np.inf)  # a constant column sets no bound
        self.units: Array = np.minimum(share_of_step * (h or steps), self._widths)

    @cached_property
    def slant(self) -> Slant:
        """It takes (d, d) arrays, so only tilted components ask for it."""
        spread = _spread(_without_gaps(self._points))
        heights, axes = self._heights_and_axes(spread)
        whitener = axes.T / self.units / np.sqrt(heights)[:, None]
        spread = spread @ whitener.T
        variances = np.linalg.svd(spread, compute_uv=False) ** 2
        return Slant(heights, axes, whitener, spread, variances, (spread**2).sum(axis=0) < 0.5)

    def _heights_and_axes(self, spread: Array) -> tuple[Array, Array]:
        _, roots, turn = np.linalg.svd(spread / self.units)
        variances = roots**2
        # Tied values line up by rounding alone, so under them the floor is lowered only to the data's width.
        by_column = np.maximum(self._ties, (self.units / self._widths) ** 2)
        shares = np.maximum(by_column, UNDER_THIN_DATA) @ turn.T**2
        flat = FLAT * variances[0]
        heights = np.where(variances > flat, np.clip(shares * variances, flat, 1), 1)
        if min(heights.min(), variances.min()) < 1 - 1e-9:
            return heights, turn.T
        return np.ones(len(spread)), np.eye(len(spread))


def column_step(column: Array) -> float:
    """The median gap between distinct values, or 1 for a constant column."""
    gaps = _gaps(column)
    return float(np.median(gaps)) if len(gaps) else 1.0


def _without_gaps(points: Array) -> Array:
    """The complete points, if they are enough to show a column that follows from others; or else a guess."""
    if not has_gaps(points):
        return points
    complete = points[~np.isnan(points).any(axis=1)]
    return complete if len(complete) >= ENOUGH * points.shape[1] else stand_in(points)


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
