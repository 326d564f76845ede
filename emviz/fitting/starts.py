"""Where basic EM begins."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .. import limits, options
from ..engine import Family, Floor, Mixture, Settings, hard_em, log_density, m_step
from ..engine.arrays import Array
from ..engine.sequential import one_gaussian
from .checks import count_distinct
from .race import Runner, enter, race

STARTS = ("best", "article", "random")
TRIES = 10
SUBSAMPLE = 5000  # points on which the tries are compared
AS_GOOD = 0.01  # in log L


def best_start(
    points: Array, k: int, family: Family, floor: Floor, settings: Settings, random: np.random.Generator
) -> Mixture:
    """Of several k-means++ starts, the first that leads as high as any."""
    sample, starts = tries(points, k, random)
    runners = enter(starts, family, floor)
    if settings.method == "kmeans":
        for runner in runners:
            *_, end = hard_em(sample, runner.start, "kmeans", max_iter=settings.max_iter, floor=floor)
            # What k-means maximises, on the scale of log L.
            runner.mixture, runner.log_likelihood = (
                end.mixture,
                -sample.size / 2 * np.log(end.mixture.covariances[0, 0, 0]),
            )
    else:
        race(sample, runners, floor, settings)
    (winner,) = leaders(runners, lambda mixture: is_sliver(mixture, floor), 1)
    return in_order(winner, sample)


def tries(points: Array, k: int, random: np.random.Generator) -> tuple[Array, list[Mixture]]:
    """The points on which starts are compared, and the starts."""
    sample = _subsample(points, k, random)
    return sample, [around(sample, seeds) for seeds in _seedings(sample, k, random)]


def leaders(runners: Sequence[Runner], unsound: Callable[[Mixture], bool], count: int) -> list[Runner]:
    """The best few, passing over the unsound unless all are so. Of those as good as each other, the first."""
    left, chosen = list(runners), list[Runner]()
    while left and len(chosen) < count:
        best = max(runner.log_likelihood for runner in left)
        leader = next(runner for runner in left if runner.log_likelihood >= best - AS_GOOD)
        if unsound(leader.mixture):
            left.remove(leader)
        else:
            chosen.append(leader)
            left = [runner for runner in left if runner.log_likelihood < best - AS_GOOD]
    return chosen or (leaders(runners, lambda _: False, count) if runners else [])


def in_order(runner: Runner, points: Array) -> Mixture:
    """A runner's start, numbered by where its means end, along the first column that is not constant."""
    start, column = runner.start, np.argmax(np.ptp(points, axis=0) > 0)
    order = np.argsort(runner.mixture.means[:, column], kind="stable")
    return Mixture(start.weights[order], start.means[order], start.covariances[order])


def is_sliver(mixture: Mixture, floor: Floor) -> bool:
    """Whether a component has collapsed in some directions but not all, on points that happen to line up."""
    collapsed = floor.collapsed_directions(mixture)
    return bool(((collapsed > 0) & (collapsed < floor.directions)).any())


def named_start(name: str, points: Array, k: int, random: np.random.Generator) -> Mixture:
    """Means at k random points. In the article's start, μ₁ is mean(X) instead, and every Σ is cov(X)."""
    _, firsts = np.unique(points, axis=0, return_index=True)
    means = points[random.choice(np.sort(firsts), k, replace=False)]
    if name == "random":
        return around(points, means)
    whole = one_gaussian(points)
    return Mixture(np.full(k, 1 / k), [whole.means[0], *means[1:]], whole.covariances.repeat(k, axis=0))


def given_start(start: Any, points: Array, k: int | None) -> Mixture:
    """The start that a Mixture, k means or m labels describe."""
    m, d = points.shape
    if isinstance(start, Mixture):
        mixture = _checked(start, points)
    else:
        values = _numbers(start)
        is_labels = values.shape == (m,) and values.dtype.kind in "iub" and not (d == 1 and k == m)
        options.whole(
            "the number of components in start",
            len(np.unique(values) if is_labels else np.atleast_1d(values)),
            1,
            limits.K,
        )
        mixture = _from_labels(values, points) if is_labels else around(points, _means(values, m, d))
    if k not in (None, mixture.k):
        raise ValueError(f"k is {k} but the start has {mixture.k} components; make them agree")
    return mixture


def around(points: Array, means: Array) -> Mixture:
    """Equal weights and one diagonal Σ: in each column, the mean squared distance to the nearest mean."""
    scale = _spread(points)
    nearest = np.argmin([_squared_distances(points, mean, scale) for mean in means], axis=0)
    covariance = np.diag(((points - means[nearest]) ** 2).mean(axis=0))
    return Mixture(np.full(len(means), 1 / len(means)), means, [covariance] * len(means))


def _seedings(points: Array, k: int, random: np.random.Generator) -> Iterator[Array]:
    """k-means++: each next seed is drawn in proportion to its squared distance from those so far."""
    scale = _spread(points)
    for _ in range(TRIES if k > 1 else 1):
        seeds = [random.integers(len(points))]
        nearest = _squared_distances(points, points[seeds[0]], scale)
        while len(seeds) < k:
            # The greedy variant: of a few such draws, keep the one that brings the points nearest.
            draws = random.choice(len(points), 2 + int(np.log(k)), p=nearest / nearest.sum())
            outcomes = [np.minimum(nearest, _squared_distances(points, points[i], scale)) for i in draws]
            totals = np.sum(outcomes, axis=1)
            pick = int(np.argmax(totals <= totals.min() * (1 + 1e-6)))  # rounding must not settle a tie
            seeds.append(draws[pick])
            nearest = outcomes[pick]
        yield points[seeds]


def _subsample(points: Array, k: int, random: np.random.Generator) -> Array:
    if len(points) <= SUBSAMPLE:
        return points
    drawn = random.choice(len(points), SUBSAMPLE, replace=False)
    # A far outlier will claim a component in the full run, so the tries must meet it too.
    sample = points[np.unique([*drawn, *points.argmin(axis=0), *points.argmax(axis=0)])]
    return sample if count_distinct(sample, k) == k else points


def _spread(points: Array) -> Array:
    spread = (points - points[0]).std(axis=0)
    return np.where(spread > 0, spread, 1.0)


def _squared_distances(points: Array, centre: Array, scale: Array) -> Array:
    return (((points - centre) / scale) ** 2).sum(axis=1)


def _numbers(start: Any) -> Any:
    values = np.asarray(start)
    if values.dtype.kind not in "iufb" or not values.size or not (np.abs(values) <= 1e50).all():
        raise ValueError(
            f"start must be one of {', '.join(STARTS)}, a Mixture, finite means or integer labels"
        )
    return values


def _means(values: Any, m: int, d: int) -> Array:
    means = values[:, None] if values.ndim == 1 and d == 1 else values
    if means.ndim != 2 or means.shape[1] != d:
        raise ValueError(
            f"start has shape {values.shape}; give means of shape (k, {d}) or integer labels of shape ({m},)"
        )
    return means.astype(np.float64)


def _from_labels(labels: Any, points: Array) -> Mixture:
    return m_step(points, labels[:, None] == np.unique(labels))


def _checked(start: Mixture, points: Array) -> Mixture:
    """A user's Mixture, with its weights scaled to sum to 1."""
    weights, sigma = start.weights, start.covariances
    if start.d != points.shape[1]:
        raise ValueError(
            f"the start has {start.d} dimensions but the data have {points.shape[1]}; match them"
        )
    if not all(np.isfinite(values).all() for values in (weights, start.means, sigma)):
        raise ValueError("the start holds NaN or infinity; give finite weights, means and covariances")
    if (weights < 0).any() or not weights.any():
        raise ValueError("the start's weights must not be negative, nor all 0")
    mixture = Mixture(weights / weights.sum(), start.means, sigma)
    advice = "the start's covariances must be symmetric and positive definite"
    if not np.allclose(sigma, sigma.swapaxes(1, 2), rtol=1e-6, atol=0):
        raise ValueError(advice)
    try:
        with np.errstate(all="ignore"):
            reachable = np.isfinite(log_density(points, mixture)).all()
    except np.linalg.LinAlgError:
        raise ValueError(advice) from None
    if not reachable:
        raise ValueError("the start is too far from the data to give them any density; move it closer")
    return mixture
