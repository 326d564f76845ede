"""Where basic EM begins."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import limits, options
from ..engine import Assumptions, Density, Mixture, log_density, m_step
from ..engine.arrays import Array, Indices, nearest
from ..engine.basic import one_gaussian
from ..engine.covariances import MOST_TILTED
from ..engine.gaps.filling import stand_in
from ..results import Dataset
from ..results.column_names import matching_columns, names_in
from ..results.matching import matched
from ..results.new_points import checked, in_columns
from ..results.public_mixture import is_mixture
from ..results.table import show
from .search.seeding import seeders_for, standardised, with_one_covariance

STARTS = ("best", "article", "random")
TRIES = 10  # from each seeder


def seeded_starts(
    points: Array, k: int, assumptions: Assumptions, random: np.random.Generator
) -> list[Mixture]:
    """The k-means++ starts of which the best is sought. With known labels, one more begins on those."""
    starts = [
        start for seeder in seeders_for(points, assumptions) for start in seeder.starts(k, TRIES, random)
    ]
    if assumptions.known is None:
        return starts
    starts = [_agreeing(start, points, assumptions.known) for start in starts]
    return [_on_known(starts[0], points, assumptions.known, assumptions.density), *starts]


def _agreeing(start: Mixture, points: Array, known: Indices) -> Mixture:
    """A start, with each component numbered as the label whose points lie nearest to it."""
    owners = _nearest(points, start.means)[known >= 0]
    shared = np.eye(start.k)[known[known >= 0]].T @ np.eye(start.k)[owners]
    return start.reordered(matched(shared))


def _on_known(start: Mixture, points: Array, known: Indices, density: Density) -> Mixture:
    """A start, with each labelled component moved to its labelled points."""
    labelled = m_step(points[known >= 0], np.eye(start.k)[known[known >= 0]], diagonal=True)
    means = np.where(labelled.weights[:, None] > 0, labelled.means, start.means)
    if density.sticks_at_limits:
        means = means + (points.mean(axis=0) - means).clip(-0.05, 0.05)
    return around(points, means)


def named_start(
    name: str, points: Array, k: int, assumptions: Assumptions, random: np.random.Generator
) -> Mixture:
    """Means at k random points. In the article's start, μ₁ is mean(X) instead, and every Σ is cov(X).

    That is for Gaussians alone. Among counts, such a μ₁ often equals another mean, or takes every point.
    """
    points = stand_in(points)
    _, firsts = np.unique(points, axis=0, return_index=True)
    seeds = points[random.choice(np.sort(firsts), k, replace=len(firsts) < k)]
    means = assumptions.density.guess(seeds, points, random)
    if name == "random" or not assumptions.density.has_covariances:
        start = around(points, means)
    else:
        whole = one_gaussian(points, diagonal=_is_wide(points))
        start = Mixture(np.full(k, 1 / k), [whole.means[0], *means[1:]], whole.sigma.repeat(k, axis=0))
    return start if assumptions.known is None else _agreeing(start, points, assumptions.known)


def given_start(start: Any, data: Dataset, k: int | None, density: Density) -> tuple[Mixture, Dataset]:
    """The start that a Mixture, k means or m labels describe; and the data, with any note on it."""
    if is_mixture(start):
        mixture = _checked(Mixture.of(start), data, density)
    else:
        mixture, data = _from_numbers(start, data, k, density)
    if k not in (None, mixture.k):
        raise ValueError(f"k is {k} but the start has {mixture.k} components; make them agree")
    return mixture, data


def check_parts(chosen: Mapping[str, Any], k: int, d: int) -> None:
    """Refuse the options `weights` and `variances`, unless they suit k components in d columns."""
    weights = chosen["weights"]
    variances = chosen["variances"]
    if weights is not None and len(weights) != k:
        raise ValueError(f"weights must be {k} numbers, one for each component, not {len(weights)}")
    if variances is None:
        return
    if k == 1 and not any(isinstance(one, tuple) for one in variances):
        variances = (variances,)  # one row needs no brackets of its own
    lengths = {len(row) if isinstance(row, tuple) else 1 for row in variances}
    if len(variances) not in (1, k) or lengths not in ({1}, {d}):
        raise ValueError(f"variances must be one number, {k} numbers, or {k} rows of {d}")


def with_parts(start: Mixture, chosen: Mapping[str, Any]) -> Mixture:
    """A start, with the options `weights` and `variances` in place of its own."""
    if chosen["weights"] is not None:
        weights = np.array(chosen["weights"])
        start = start.changed(weights=weights / weights.sum() * start.weights.sum())  # noise keeps its share
    if chosen["variances"] is not None:
        variances = np.reshape(chosen["variances"], (min(start.k, len(chosen["variances"])), 1, -1))
        start = start.changed(sigma=np.broadcast_to(variances, (start.k, 1, start.d)))
    return start


def _from_numbers(start: Any, data: Dataset, k: int | None, density: Density) -> tuple[Mixture, Dataset]:
    """The start that labels or means describe; and the data, with any note on it."""
    points = stand_in(data.points)
    m, d = points.shape
    if names_in(start) is not None:  # a table of means
        start = in_columns(data.columns, start, ("the data have", "the start has"))
    values = _numbers(start)
    if k == 1 and values.shape == (d,):  # one mean needs no brackets of its own
        values = values[None]
    are_labels = values.shape == (m,) and values.dtype.kind in "iub" and not (d == 1 and k == m)
    count = len(np.unique(values) if are_labels else np.atleast_1d(values))
    options.whole("the number of components in start", count, 1, limits.K)
    if are_labels:
        return _from_labels(values, points), data

    means = _means(values, m, d)
    if _are_chances(means, points, density):
        means = means * density.limits[1]  # the trials
        data = data.noting(f"the start is read as chances, and so as the means {show(means.squeeze())}")
    mixture = around(points, means)
    if not density.has_covariances:
        checked(mixture.changed(density=density), "the start")
    return mixture, data


def _are_chances(means: Array, points: Array, density: Density) -> bool:
    """Whether the means of a binomial start are written as books write them: as chances of a success."""
    if (density.trials or 1) == 1 or not (means % 1).any():
        return False
    return bool(((means >= 0) & (means <= 1)).all() and points.mean() > 1)


def around(points: Array, means: Array) -> Mixture:
    """Equal weights and one diagonal Σ: in each column, the mean squared distance to the nearest mean."""
    return with_one_covariance(means, points - means[_nearest(points, means)])


def _nearest(points: Array, means: Array) -> Indices:
    """For each point, the index of the nearest mean in standardised columns."""
    z = standardised(np.concatenate([means, points]), points)
    return nearest(z[len(means) :], z[: len(means)])


def _is_wide(points: Array) -> bool:
    """Whether there are too many columns for any Σ but a diagonal one."""
    return points.shape[1] > MOST_TILTED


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
    if (labels < 0).any():
        raise ValueError(
            f"start has the label {labels.min()}, which would become a component of its own; "
            "give every point a label from 0"
        )
    return m_step(points, labels[:, None] == np.unique(labels), diagonal=_is_wide(points))


def _checked(start: Mixture, data: Dataset, density: Density) -> Mixture:
    """A user's Mixture, with the data's order of columns, and with its weights scaled to sum to 1."""
    points = data.points
    if start.d != points.shape[1]:
        raise ValueError(
            f"the start has {start.d} dimensions but the data have {points.shape[1]}; match them"
        )
    if places := matching_columns(data.columns, start.columns, ("the data have", "the start has")):
        start = start.marginal(places)
    mixture = checked(start.changed(density=density, columns=()), "the start")
    with np.errstate(all="ignore"):
        reachable = not density.has_covariances or np.isfinite(log_density(points, mixture)).all()
    if not reachable:
        raise ValueError("the start is too far from the data to give them any density; move it closer")
    return mixture
