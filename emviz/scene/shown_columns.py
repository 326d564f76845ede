"""Which columns and which points a picture shows."""

from itertools import combinations
from math import isqrt
from typing import Any

import numpy as np

from .. import options
from ..engine.arrays import Array, Indices
from ..engine.covariances import MOST_TILTED
from ..results import Run

MOST_POINTS = 2000
SMALL_DATA = 30  # points; with so few, each one matters
MOST_IN_GRID = 6
MOST_PAIRED = 24  # columns of wide data, among which a pair is sought
LEAST_SIDE = 5  # pixels of an image


def chosen_dims(dims: Any, columns: tuple[str, ...]) -> tuple[int, ...]:
    """The indices of the columns that a user has named: one, a pair, or more for a grid of pairs."""
    keys = options.several(dims)
    if keys == ["all"] and "all" not in columns:
        keys = list(range(len(columns)))
    chosen = tuple(options.column(key, columns) for key in keys)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"dims must name different columns of {', '.join(map(repr, columns))}")
    if len(chosen) > MOST_IN_GRID:
        raise ValueError(
            f"a grid of pairs can show {MOST_IN_GRID} columns, not {len(chosen)}; name some in dims"
        )
    return chosen


def telling_pair(run: Run, among: tuple[int, ...]) -> tuple[int, ...]:
    """The two columns in which the final components overlap least, by their Bhattacharyya coefficients."""
    if len(among) <= 2:
        return among
    if len(among) > MOST_TILTED:
        best_first = np.argsort(-_separations(run), kind="stable")
        among = tuple(sorted(best_first[:MOST_PAIRED].tolist()))
    mixture = run.mixture.marginal(among)
    spread = np.sqrt(mixture.variances).max(axis=0)
    means = mixture.means / spread
    covariances = mixture.covariances / np.outer(spread, spread)
    a, b = np.triu_indices(mixture.k, 1)  # every pair of components
    is_constant = run[-1].floor.grain.deviations[list(among)] == 0

    def overlap(pair: tuple[int, int]) -> tuple[int, float]:
        """How many of two columns are constant, which is worse than any overlap; and then the overlap."""
        mu = means[:, pair]
        sigma = covariances[:, pair][:, :, pair]
        pooled = (sigma[a] + sigma[b]) / 2
        gap = mu[a] - mu[b]
        own = np.linalg.slogdet(sigma)[1]
        distance = np.einsum("ni,ni->n", gap, np.linalg.solve(pooled, gap[..., None])[..., 0]) / 8
        distance += np.linalg.slogdet(pooled)[1] / 2 - (own[a] + own[b]) / 4
        constant = np.count_nonzero(is_constant[list(pair)])
        return int(constant), np.sqrt(mixture.weights[a] * mixture.weights[b]) @ np.exp(-distance)

    first, second = min(combinations(range(len(among)), 2), key=overlap)
    return among[first], among[second]


def telling_column(run: Run) -> int:
    """The column in which the final means lie farthest apart, for its spread."""
    return int(np.argmax(_separations(run)))


def _separations(run: Run) -> Array:
    """For each column, how far apart the final means lie, as a share of its spread."""
    spreads = run[-1].floor.grain.deviations
    return run.mixture.means.std(axis=0) / (spreads + 1e-12)


def image_side(rows: Array, *, are_means: bool = False) -> int:
    """The side of the square image in each row; or 0 if a pixel is no more like the one below it than any."""
    d = rows.shape[1]
    side = isqrt(d)
    if side * side < d or side < LEAST_SIDE:
        return 0
    if are_means:  # the pixels that a component makes are independent, so its mean must tell
        offsets = rows - rows.mean(axis=1, keepdims=True)
        with_next_row = (offsets[:, side:] * offsets[:, :-side]).mean()
        return side if with_next_row > 0.4 * (offsets**2).mean() else 0
    offsets = rows - rows.mean(axis=0)
    with_next_row = np.einsum("ma,ma->", offsets[:, side:], offsets[:, :-side]) / (d - side)
    some = offsets[:, np.random.RandomState(0).permutation(d)[:MOST_TILTED]]
    with_any = np.abs((some.T @ some)[np.triu_indices(some.shape[1], 1)]).mean()
    return side if with_next_row > 1.5 * with_any else 0


def sizes_of_repeats(points: Array) -> Array | None:
    """Sizes that show how many points each stands for: if most lie on others, or among few if any does."""
    _, which, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    if len(counts) < len(points) <= SMALL_DATA:
        return np.sqrt(counts[which.ravel()]).clip(max=3.4)
    if 3 * len(counts) >= len(points):
        return None
    return 0.8 + 2.6 * np.sqrt(counts[which.ravel()] / counts.max())


def subsample(points: Array) -> Indices:
    """All the points, or a fixed sample of them that includes each column's extremes."""
    if len(points) <= MOST_POINTS:
        return np.arange(len(points))
    drawn = np.random.default_rng(0).choice(len(points), MOST_POINTS, replace=False)
    preferred = dict.fromkeys([*points.argmin(axis=0), *points.argmax(axis=0), *drawn])
    return np.array(list(preferred)[:MOST_POINTS])
