"""Fresh starts for EM, by k-means++, and the sample of the points on which they are compared."""

from collections.abc import Sequence
from functools import reduce
from typing import Self

import numpy as np

from ...engine import Assumptions, Mixture
from ...engine.arrays import FEW_COLUMNS, Array, Indices, Mask
from ...engine.basic import one_gaussian
from ...engine.covariances import MOST_TILTED, is_diagonal, roots, whiteners
from ...engine.densities import GAUSSIAN, Density
from ...engine.sequential import tame, typical_spreads
from ..data_checks import count_distinct

SAMPLE = 5000  # points
LEAST_SAMPLE = 1000  # points, of wide data
PER_COMPONENT = 20  # points in a sample, at least
FARTHEST = 20  # points that a sample of wide data always has
MOST_CELLS = 1_000_000  # in a sample
CROWDED = 0.7  # the share of the points that count as crowded
NEIGHBOURS_AMONG = 400  # points, against which that is measured


def sample_rows(points: Array, k: int, random: np.random.Generator, size: int = SAMPLE) -> Indices:
    """About `size` of the points, or all of them if there are no more, or if fewer would not seed k means.

    Wide data get a smaller sample.
    """
    m, d = points.shape
    size = min(size, max(MOST_CELLS // d, LEAST_SAMPLE, PER_COMPONENT * k))
    if m > size:
        # A far outlier will claim a component in the full run, so the starts must meet it too.
        rows = np.union1d(random.choice(m, size, replace=False), _extremes(points))
        if count_distinct(points[rows], k) == k:
            return rows
    return np.arange(m)


def _extremes(points: Array) -> Indices:
    """The rows with each column's least and greatest value. Of wide data, only the few farthest."""
    rows = np.union1d(np.nanargmin(points, axis=0), np.nanargmax(points, axis=0))
    if points.shape[1] <= MOST_TILTED:
        return rows
    distances = np.nansum((points[rows] - np.nanmedian(points[rows], axis=0)) ** 2, axis=1)
    return rows[np.argsort(-distances, kind="stable")[:FARTHEST]]


def sample_of(points: Array, k: int, random: np.random.Generator, size: int = SAMPLE) -> Array:
    """The points of `sample_rows`; the same array if they are all of them."""
    rows = sample_rows(points, k, random, size)
    return points if len(rows) == len(points) else points[rows]


class Seeder:
    """Draws starts. What they find depends on how distance is measured, so a search uses several."""

    def __init__(self, points: Array, z: Array, *, tilted: bool, density: Density = GAUSSIAN) -> None:
        self.points = points
        self._tilted = tilted
        self._density = density
        self._z = np.ascontiguousarray(z.T)  # (d, m): the points, where distance is Euclidean

    @classmethod
    def standardised(cls, points: Array, density: Density = GAUSSIAN) -> Self:
        """A seeder for standardised columns. It misses clusters that differ only across the long axis."""
        z = standardised(points, points) if density.has_covariances else density.evened(points)
        return cls(points, z, tilted=False, density=density)

    @classmethod
    def sphered(cls, points: Array) -> Self:
        """A seeder for sphered data. It finds clusters that differ across the long axis, but not all."""
        z = standardised(points, points)
        usual = tame(points).all(axis=1)
        variances, axes = np.linalg.eigh(one_gaussian(z[usual] if usual.any() else z).covariances[0])
        return cls(
            points, z @ axes / np.sqrt(np.maximum(variances, 1e-12 * max(1.0, variances[-1]))), tilted=True
        )

    @classmethod
    def shaped_like(cls, points: Array, sigma: Array) -> Self:
        """A seeder for the Mahalanobis distance of one Σ. It finds clusters of that shape."""
        offsets = points - points[0]
        whiten = whiteners(roots(sigma))
        if is_diagonal(sigma):
            return cls(points, offsets * whiten, tilted=False)
        return cls(points, offsets @ whiten.T, tilted=True)

    def starts(self, k: int, count: int, random: np.random.Generator) -> list[Mixture]:
        """So many starts with k components."""
        return self.nested_starts([k], count if k > 1 else 1, random)

    def nested_starts(self, ks: Sequence[int], count: int, random: np.random.Generator) -> list[Mixture]:
        """So many starts for each k. A larger one has the means of a smaller one, and more.

        Each next mean is drawn in proportion to its squared distance from those so far. Of a few such
        draws, the one that brings the points nearest is kept.
        """
        m = len(self.points)
        most = max(ks)
        draws_per_mean = 2 + int(np.log(most))
        firsts = []
        lucks = []
        for _ in range(count):
            firsts.append(random.integers(m))
            lucks.append(random.random((most - 1, draws_per_mean)))

        each = np.arange(count)
        seeds = np.array(firsts)[:, None]  # (count, k): the rows of the means so far
        nearest = self._squared_distances(seeds)[:, 0]  # (count, m): from each point to its nearest seed
        owners = seeds.repeat(m, axis=1)  # (count, m): the row of that seed
        starts = self._around(seeds, owners) if 1 in ks else []
        for k, luck in enumerate(np.swapaxes(lucks, 0, 1), 2):
            below = nearest.cumsum(axis=1)
            draws = (below[:, None, :-1] <= (luck * below[:, -1:])[..., None]).sum(axis=2)
            outcomes = np.minimum(nearest[:, None], self._squared_distances(draws))
            totals = outcomes.sum(axis=2)
            # Rounding must not settle a tie.
            picks = np.argmax(totals <= totals.min(axis=1, keepdims=True) * (1 + 1e-6), axis=1)
            seeds = np.column_stack([seeds, draws[each, picks]])
            owners = np.where(outcomes[each, picks] < nearest * (1 - 1e-9), seeds[:, -1:], owners)
            nearest = outcomes[each, picks]
            if k in ks:
                starts += self._around(seeds, owners)
        if self._density.has_covariances:
            return starts
        return [one.changed(means=self._density.guess(one.means, self.points, random)) for one in starts]

    def _squared_distances(self, rows: Indices) -> Array:
        """The squared distances from some of the points to all of them."""
        return squared_gaps(self._z[:, rows.ravel()], self._z).reshape(*rows.shape, -1)

    def _around(self, seeds: Indices, owners: Indices) -> list[Mixture]:
        return [
            with_one_covariance(self.points[rows], self.points - self.points[nearest], tilted=self._tilted)
            for rows, nearest in zip(seeds, owners, strict=True)
        ]


def seeders_for(points: Array, assumptions: Assumptions) -> list[Seeder]:
    """Two seeders that need nothing but the points. With noise, the first avoids outliers."""
    density = assumptions.density
    first = Seeder.standardised(points[_crowded(points)] if assumptions.noise else points, density)
    if density.has_covariances and points.shape[1] <= MOST_TILTED:
        return [first, Seeder.sphered(points)]
    return [first, Seeder.standardised(points, density)]


def _crowded(points: Array) -> Mask:
    """The points that have others near by. k-means++ goes for the far ones, which are likely to be noise."""
    low, high = np.percentile(points, [25, 75], axis=0)
    z = (points - np.median(points, axis=0)) / np.where(high > low, high - low, 1)
    others = z[:: 1 + len(z) // NEIGHBOURS_AMONG]
    rank = min(5, len(others) - 1)
    fifth = np.partition(squared_gaps(z.T, others.T), rank, axis=1)[:, rank]
    return fifth <= np.quantile(fifth, CROWDED)


def squared_gaps(some: Array, others: Array) -> Array:
    """The squared distances from each of some points (d, a) to each of others (d, b), as (a, b)."""
    if len(some) <= FEW_COLUMNS:
        return reduce(
            np.add, ((ours[:, None] - theirs) ** 2 for ours, theirs in zip(some, others, strict=True))
        )
    squares = np.einsum("da,da->a", some, some)[:, None] + np.einsum("db,db->b", others, others)
    return np.maximum(squares - 2 * some.T @ others, 0)


def standardised(values: Array, points: Array) -> Array:
    """Some values, measured from the first of the points in their columns' typical spreads."""
    spreads = typical_spreads(points)
    return (values - points[0]) / np.where(spreads > 0, spreads, 1.0)


def with_one_covariance(means: Array, offsets: Array, *, tilted: bool = False) -> Mixture:
    """Equal weights and one Σ: the mean square of the points' offsets from their nearest means."""
    squares = offsets.T @ offsets if tilted else np.einsum("md,md->d", offsets, offsets)[None]
    k = len(means)
    return Mixture.unchecked(
        np.full(k, 1 / k), means, squares[None].repeat(k, axis=0) / len(offsets), GAUSSIAN
    )
