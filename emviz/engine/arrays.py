"""The array work behind the formulas: a few sums over the points, laid out for speed.

numpy is quick along long, contiguous axes, and d and k are short. So these functions put the points along
the last axis, and take them in blocks that fit the processor's cache. Their (m, k) results are stored
column by column, which keeps the formulas that use them quick too.
"""

import math
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]  # always float64, which numpy's own annotations lose track of
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

T = TypeVar("T")

ROWS = 8192  # points in a block
BLOCK = 40_000  # numbers in a block of deviations
FEW_COLUMNS = 16  # with more, distances are worked out by a matrix product
TIE = 1e-10  # distances that differ by this share are equal, as those from 0.2 to 0.1 and to 0.3 are
_LOG_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(512)])


def as_points(points: ArrayLike) -> Array:
    """The points as an (m, d) array of float64. A flat list is m points in one dimension."""
    array = np.asarray(points, dtype=np.float64, order="F")
    return array[:, None] if array.ndim == 1 else array


def frozen(values: ArrayLike, dtype: Any = np.float64) -> NDArray[Any]:
    """A copy that cannot be written to."""
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def in_blocks(
    formula: Callable[[Array, T], tuple[Array, Array]],
) -> Callable[[Array, T], tuple[Array, Array]]:
    """The same formula, with an (m, k) and an (m,) result, worked out for a block of points at a time."""

    @wraps(formula)
    def blockwise(points: Array, given: T) -> tuple[Array, Array]:
        if len(points) <= 2 * ROWS:
            return formula(points, given)
        for first in range(0, len(points), ROWS):
            wide, narrow = formula(points[first : first + ROWS], given)
            if not first:
                table = np.empty((len(points), wide.shape[1]), order="F")
                column = np.empty(len(points))
            table[first : first + ROWS] = wide
            column[first : first + ROWS] = narrow
        return table, column

    return blockwise


def weighted_means(points: Array, shares: Array) -> Array:
    """Σᵢ sᵢⱼ xᵢ as (k, d), for shares s (m, k) whose columns sum to 1."""
    # Measuring from the data's edge keeps the digits that a large offset would swallow.
    origin = np.minimum(np.maximum(0.0, points.min(axis=0)), points.max(axis=0))
    return origin + sum(
        shares[n : n + ROWS].T @ (points[n : n + ROWS] - origin) for n in range(0, len(points), ROWS)
    )


def nearest(points: Array, means: Array) -> Indices:
    """For each point, the index of the mean at the least |xᵢ − μⱼ|; of several, the first."""
    if points.shape[1] > FEW_COLUMNS:  # |x|² is the same for every mean, and the rest is a matrix product
        offsets = means - means[0]
        return np.argmin(((offsets / 2 + means[0]) * offsets).sum(axis=1) - points @ offsets.T, axis=1)
    blocks = []
    for _, offsets in deviations(points, means):
        distances = (offsets**2).sum(axis=1)
        blocks.append((distances <= (1 + TIE) * distances.min(axis=0)).argmax(axis=0))
    return np.concatenate(blocks)


def log_factorials(counts: Array) -> Array:
    """ln x! for whole numbers: from a table, and beyond it by Stirling's series."""
    x = np.maximum(counts, len(_LOG_FACTORIALS), dtype=np.float64)  # as an integer, x³ would overflow
    small = _LOG_FACTORIALS[np.minimum(counts, len(_LOG_FACTORIALS) - 1).astype(np.intp)]
    if (counts < len(_LOG_FACTORIALS)).all():
        return small
    stirling = (x + 0.5) * np.log(x) - x + np.log(2 * np.pi) / 2 + 1 / (12 * x) - 1 / (360 * x**3)
    return np.where(counts < len(_LOG_FACTORIALS), small, stirling)


def deviations(points: Array, means: Array) -> Iterator[tuple[slice, Array]]:
    """xᵢ − μⱼ as (k, d, b), for one block of b points after another."""
    size = max(64, BLOCK // means.size)
    for first in range(0, len(points), size):
        block = slice(first, first + size)
        yield block, points.T[None, :, block] - means[:, :, None]
