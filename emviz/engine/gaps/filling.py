"""Filling the gaps: with what a mixture expects; or roughly, for code that only needs somewhere to begin."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask
from ..covariances import is_diagonal
from ..mixture import Mixture
from .observed import ObservedTilted, has_gaps

DONORS = 300  # points, among which the nearest are sought
NEAREST = 12  # of them, that are asked in turn
BLOCK = 2000  # points at a time
FAR = 1e4  # the distance of a point that is of no use as a neighbour


class Filled(NamedTuple):
    """Points with their gaps filled."""

    points: Array  # (m, d)
    doubts: Array  # (m, d): the standard deviation of each value, which is 0 where it is observed


def expected(points: Array, mixture: Mixture, g: Array) -> Filled:
    """What a mixture expects of each gap, given the point's other columns and its responsibilities g.

    x̂ᵢ = Σⱼ gᵢⱼ x̂ᵢⱼ
    """
    is_gap = np.isnan(points)
    if not is_gap.any():
        return Filled(points, np.zeros(points.shape))
    origin = mixture.means[mixture.weights.argmax()]  # far from it, squares would lose their digits
    shares = g[:, : mixture.k]
    means = mixture.means - origin
    if is_diagonal(mixture.sigma):
        firsts = shares @ means
        seconds = shares @ (means**2 + mixture.variances)
    else:
        formulas = ObservedTilted(points - origin, mixture.density)
        firsts, seconds = formulas.expected(shares.T, means, mixture.sigma)
    if mixture.noise:  # which is uniform
        middle = (mixture.noise.low + mixture.noise.high) / 2 - origin
        firsts += g[:, -1:] * middle
        seconds += g[:, -1:] * (middle**2 + (mixture.noise.high - mixture.noise.low) ** 2 / 12)
    values = (firsts + origin).clip(*mixture.density.limits)
    return Filled(np.where(is_gap, values, points), is_gap * np.sqrt(np.maximum(seconds - firsts**2, 0)))


def stand_in(points: Array) -> Array:
    """The points with each gap filled from a point near by; the same array if they have none.

    Unlike a column's mean, that keeps the clusters and their widths. It is for starts, and is never fitted.
    """
    if not has_gaps(points):
        return points
    seen = ~np.isnan(points)
    counts = np.maximum(seen.sum(axis=0), 1)
    z = np.where(seen, points - np.nansum(points, axis=0) / counts, 0)
    z /= np.sqrt((z**2).sum(axis=0) / counts) + 1e-300
    random = np.random.default_rng(0)
    donors = random.permutation(len(points))[:DONORS]
    filled = points.copy()
    for first in range(0, len(points), BLOCK):
        block = slice(first, first + BLOCK)
        distances = _mean_squares(z[block], seen[block], z[donors], seen[donors])
        distances += 1e-6 * random.random(distances.shape)  # or one donor would win every tie
        for nearest in np.argsort(distances, axis=1, kind="stable").T[:NEAREST]:
            np.copyto(filled[block], points[donors[nearest]], where=np.isnan(filled[block]))
    for column, has in zip(filled.T, seen.T, strict=True):  # where no neighbour has a value, any will do
        left = np.isnan(column)
        column[left] = random.choice(column[has], left.sum())
    return filled


def _mean_squares(z: Array, seen: Mask, others: Array, others_seen: Mask) -> Array:
    """The mean squared difference of each point from each other, over the columns that both have.

    It is FAR where they have none in common, or where the other has nothing to fill a gap with.
    """
    has = seen.astype(np.float64)
    others_have = others_seen.T.astype(np.float64)
    shared = has @ others_have
    squares = z**2 @ others_have + has @ others.T**2 - 2 * z @ others.T
    is_of_use = (shared > 0) & (shared < others_have.sum(axis=0))
    return np.where(is_of_use, squares.round(9) / np.maximum(shared, 1), FAR)
