"""The array work behind the formulas: a few sums over the points, laid out for speed.

numpy is quick along long, contiguous axes, and d and k are short. So these functions put the points along
the last axis, and take them in blocks that fit the processor's cache. Their (m, k) results are stored
column by column, which keeps the formulas that use them quick too.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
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
FEW = 200  # numbers in a small stack of matrices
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
                table, column = np.empty((len(points), wide.shape[1]), order="F"), np.empty(len(points))
            table[first : first + ROWS], column[first : first + ROWS] = wide, narrow
        return table, column

    return blockwise


def largest_change(new: Array, old: Array) -> float:
    """max |new − old|."""
    return max(float(np.abs(new[n : n + ROWS] - old[n : n + ROWS]).max()) for n in range(0, len(new), ROWS))


def whiteners(factors: Array) -> Array:
    """L⁻¹ for Cholesky factors L (…, d, d)."""
    # Inverting the upper triangle never swaps rows, so columns in very different units lose no digits.
    return np.linalg.inv(factors.swapaxes(-1, -2)).swapaxes(-1, -2)


def invert(matrices: Array) -> tuple[Array, Array]:
    """The inverses of positive definite matrices (…, d, d), and their pivots (…, d).

    The pivots multiply to the determinant. This is Gauss-Jordan elimination on all the matrices at once: on
    many small ones it is far quicker than LAPACK, and it does not depend on the columns' units.
    """
    d = matrices.shape[-1]
    A = matrices.reshape(-1, d, d).transpose(1, 2, 0).copy()  # (d, d, n)
    pivots = np.empty(A.shape[1:])
    for p in range(d):
        pivots[p] = A[p, p]
        row = A[p] / pivots[p]
        A -= A[p, :, None] * row
        A[p] = A[:, p] = row
        A[p, p] = -1 / pivots[p]
    return -A.transpose(2, 0, 1).reshape(matrices.shape), pivots.T.reshape(matrices.shape[:-1])


def is_positive(matrices: Array) -> Mask:
    """Which symmetric matrices (…, d, d) are positive definite."""
    if matrices.size <= FEW:  # LAPACK is quicker, but only tells whether all are
        with suppress(np.linalg.LinAlgError):
            return np.linalg.cholesky(matrices)[..., 0, 0] > 0
    return _have_positive_pivots(matrices)


@np.errstate(all="ignore")  # a pivot may be 0
def _have_positive_pivots(matrices: Array) -> Mask:
    d = matrices.shape[-1]
    A = matrices.reshape(-1, d, d).transpose(1, 2, 0).copy()  # (d, d, n)
    for p in range(1, d):
        A[p:, p:] -= A[p:, p - 1, None] * (A[p - 1, p:] / A[p - 1, p - 1])
    return np.reshape((A.reshape(d * d, -1)[:: d + 1] > 0).all(axis=0), matrices.shape[:-2])


def diagonals(matrices: Array) -> Array:
    """The diagonals (…, d) of matrices (…, d, d)."""
    return matrices.diagonal(0, -2, -1)


def squared_distances(points: Array, means: Array, factors: Array) -> Array:
    """(xᵢ − μⱼ)ᵀ Σⱼ⁻¹ (xᵢ − μⱼ) as (m, k), given the Cholesky factors Lⱼ of Σⱼ = Lⱼ Lⱼᵀ."""
    inverses = whiteners(factors)
    distances = np.empty((len(means), len(points)))
    for block, deviations in _deviations(points, means):
        whitened = inverses @ deviations
        np.einsum("kdb,kdb->kb", whitened, whitened, out=distances[:, block])
    return distances.T


def weighted_means(points: Array, shares: Array) -> Array:
    """Σᵢ sᵢⱼ xᵢ as (k, d), for shares s (m, k) whose columns sum to 1."""
    # Measuring from the data's edge keeps the digits that a large offset would swallow.
    origin = np.minimum(np.maximum(0.0, points.min(axis=0)), points.max(axis=0))
    return origin + sum(
        shares[n : n + ROWS].T @ (points[n : n + ROWS] - origin) for n in range(0, len(points), ROWS)
    )


def weighted_scatters(points: Array, shares: Array, means: Array) -> Array:
    """Σᵢ sᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ as (k, d, d)."""
    k, d = means.shape
    total = np.zeros((k, d, d))
    for block, deviations in _deviations(points, means):
        total += (deviations * shares.T[:, None, block]) @ deviations.swapaxes(1, 2)
    return (total + total.swapaxes(1, 2)) / 2


def log_factorials(counts: Array) -> Array:
    """ln x! for whole numbers: from a table, and beyond it by Stirling's series."""
    x = np.maximum(counts, len(_LOG_FACTORIALS), dtype=np.float64)  # as an integer, x³ would overflow
    small = _LOG_FACTORIALS[np.minimum(counts, len(_LOG_FACTORIALS) - 1).astype(np.intp)]
    if (counts < len(_LOG_FACTORIALS)).all():
        return small
    stirling = (x + 0.5) * np.log(x) - x + np.log(2 * np.pi) / 2 + 1 / (12 * x) - 1 / (360 * x**3)
    return np.where(counts < len(_LOG_FACTORIALS), small, stirling)


def _deviations(points: Array, means: Array) -> Iterator[tuple[slice, Array]]:
    """xᵢ − μⱼ as (k, d, b), for one block of b points after another."""
    size = max(256, BLOCK // means.size)
    for first in range(0, len(points), size):
        block = slice(first, first + size)
        yield block, points.T[None, :, block] - means[:, :, None]
