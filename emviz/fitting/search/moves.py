"""Small changes to a fit, from which EM may climb higher: a removal, a merger, a split or an addition.

The weights of what they give leave room for the fit's noise.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ...engine import Mixture, e_step, m_step
from ...engine.arrays import Array, Indices
from ...engine.basic import bayes_rule
from ...engine.covariances import is_diagonal, roots, whiteners
from ...engine.criteria import has_few_points, points_to_span
from ...engine.gaps.filling import expected
from ...engine.gaps.observed import has_gaps
from .cuts import Group, best_cuts
from .seeding import squared_gaps

PEAK = 25  # a peak has one in so many of the points
CENTRES = 60  # points, round which a peak is sought
LEAST_TO_CUT = 4  # points
MOST_TO_CUT = 1000  # points; of a component with more, a cut sees a sample
FOLDS = 10
SHAKES = (0.1, 0.5, 0.8)  # shares of the way to the mean of all the points


class Fit(NamedTuple):
    """A mixture, and how it shares out the points."""

    points: Array
    mixture: Mixture
    g: Array  # (m, k)
    log_p: Array  # (m,)

    @classmethod
    def of(cls, points: Array, mixture: Mixture) -> Self:
        """Work out g and ln p. A gap is filled with what the point's likeliest component expects there."""
        g, log_p = bayes_rule(points, mixture)
        if has_gaps(points):
            points = expected(points, mixture, np.eye(g.shape[1])[g.argmax(axis=1)]).points
            _, log_p = bayes_rule(points, mixture)
        return cls(points, mixture, g, log_p)


class Split(NamedTuple):
    """The two halves of a component, as rows of the points."""

    j: int
    halves: tuple[Indices, Indices]


def larger(fits: Sequence[Fit]) -> list[list[Mixture]]:
    """For each fit, starts with one component more: first those with one cut in two, and then additions."""
    return [
        _with_one_more(fit, splits, list(_ill_fitted(fit)))
        for fit, splits in zip(fits, _splits(fits), strict=True)
    ]


def smaller(fit: Fit) -> list[Mixture]:
    """Starts with fewer components."""
    return [_inside(fit.points, one) for one in (*_removals(fit.mixture), *_mergers(fit))]


def shaken(fit: Fit) -> list[Mixture]:
    """Starts with the same components, which are less sure of their points.

    They are for counts, whose probability or rate of 0 can never rise again, and so keeps out points that
    would fit in all else.
    """
    if not fit.mixture.density.sticks_at_limits or fit.mixture.k == 1:
        return []
    return [*(_towards_middle(fit.points, fit.mixture, share) for share in SHAKES), _judged_by_others(fit)]


def _splits(fits: Sequence[Fit]) -> list[list[Split]]:
    """For each fit, its components cut where they come nearest to two groups."""
    places = []
    groups = []
    for n, fit in enumerate(fits):
        for j, rows, group in _groups(fit):
            places.append((n, j, rows))
            groups.append(group)
    splits: list[list[Split]] = [[] for _ in fits]
    for (n, j, rows), cut in zip(places, best_cuts(groups), strict=True):
        if cut.explained > 0:
            splits[n].append(Split(j, (rows[cut.side], rows[~cut.side])))
    return splits


def _groups(fit: Fit) -> Iterator[tuple[int, Indices, Group]]:
    """Each component that has points enough to cut, with their rows."""
    mixture = fit.mixture
    density = fit.mixture.density
    whiten = whiteners(roots(mixture.sigma)) if density.has_covariances else np.ones(mixture.sigma.shape)
    points = density.evened(fit.points)
    means = density.evened(mixture.means)
    labels = fit.g.argmax(axis=1)
    for j in range(mixture.k):
        (rows,) = (labels == j).nonzero()
        if len(rows) > MOST_TO_CUT:
            rows = np.random.default_rng(0).choice(rows, MOST_TO_CUT, replace=False)
        if len(rows) >= LEAST_TO_CUT:
            yield j, rows, Group(points[rows] - means[j], whiten[j])


def _ill_fitted(fit: Fit) -> Iterator[Indices]:
    """Rows that may deserve a component: one, a few or many of the lowest density; and a peak."""
    m, d = fit.points.shape
    span = points_to_span(d)
    lowest = np.argsort(fit.log_p)
    for size in sorted({1, max(span, m // 50), max(span, m // 8)}):
        yield lowest[:size]
    if fit.mixture.density.has_covariances and m // PEAK >= 2 * span:
        yield _peak(fit)


def _peak(fit: Fit) -> Indices:
    """The neighbours that are most crowded, beside what the mixture's density there would have them be."""
    (m, d) = fit.points.shape
    mixture = fit.mixture
    pooled = np.tensordot(mixture.weights + 1e-9, mixture.sigma, 1)
    whiten = whiteners(roots(pooled))
    offsets = (fit.points - fit.points[0]).T
    z = whiten.T * offsets if is_diagonal(whiten) else whiten @ offsets
    centres = np.arange(CENTRES) * (m - 1) // (CENTRES - 1)
    distances = squared_gaps(z[:, centres], z)
    radii = np.partition(distances, m // PEAK, axis=1)[:, m // PEAK]  # squared too
    due = fit.log_p[centres] + d / 2 * np.log(np.where(radii > 0, radii, np.inf))  # ties are no peak
    best = np.argmin(due.round(6))
    return np.flatnonzero(distances[best] <= radii[best] * (1 + 1e-9))


def _with_one_more(fit: Fit, splits: Sequence[Split], additions: Sequence[Indices]) -> list[Mixture]:
    """A start for each split, and for each set of rows that gets a component of its own."""
    old = fit.mixture
    m = len(fit.points)
    members = [*(half for split in splits for half in split.halves), *additions]
    shares = np.zeros((len(members), m))
    for row, rows in zip(shares, members, strict=True):
        row[rows] = 1 / len(rows)
    new_means, new_sigma = old.density.fit(fit.points, shares.T, diagonal=is_diagonal(old.sigma))
    means = np.concatenate([old.means, new_means])
    sigma = np.concatenate([old.sigma, new_sigma])

    def start(components: list[int], weights: list[float]) -> Mixture:
        return Mixture.unchecked(
            np.array(weights), means[components], sigma[components], old.density, old.noise
        )

    starts = []
    w = old.weights.tolist()
    new = old.k  # the next of the new components
    for j, (one, other) in splits:
        rest = [s for s in range(old.k) if s != j]
        share = len(one) / (len(one) + len(other))
        starts.append(start([*rest, new, new + 1], [*(w[s] for s in rest), share * w[j], (1 - share) * w[j]]))
        new += 2
    for rows in additions:
        share = len(rows) / m
        starts.append(start([*range(old.k), new], [*((1 - share) * one for one in w), share * sum(w)]))
        new += 1
    return [_inside(fit.points, one) for one in starts]


def _removals(mixture: Mixture) -> Iterator[Mixture]:
    """The mixture without each component in turn, whose weight the others share."""
    k = mixture.k
    rest = np.nonzero(~np.eye(k, dtype=bool))[1].reshape(k, k - 1)  # for each removal, those that stay
    weights = mixture.weights[rest]
    means = mixture.means[rest]
    sigma = mixture.sigma[rest]
    total = mixture.weights.sum()
    for j, left in enumerate(weights.sum(axis=1).tolist()):
        if left:
            yield Mixture.unchecked(
                weights[j] * (total / left), means[j], sigma[j], mixture.density, mixture.noise
            )


def _mergers(fit: Fit) -> Iterator[Mixture]:
    """The mixture with the components of stray points as one, and the next lightest one or two too."""
    mixture = fit.mixture
    g = fit.g
    few = np.count_nonzero(has_few_points(mixture.weights, len(g), mixture.d))
    if not few:
        return
    order = np.argsort(-mixture.weights.round(9), kind="stable")
    for count in sorted({few, few + 1, few + 2} & set(range(2, mixture.k + 1))):
        merged = np.column_stack([g[:, order[:-count]], g[:, order[-count:]].sum(axis=1)])
        yield m_step(fit.points, merged, mixture.density, diagonal=is_diagonal(mixture.sigma))


def _judged_by_others(fit: Fit) -> Mixture:
    """The M-step after each point has been shared out by a fit to other points, which it has not shaped."""
    points = fit.points
    density = fit.mixture.density
    g = fit.g[:, : fit.mixture.k]
    folds = np.arange(len(points)) % FOLDS
    new_g = np.empty_like(g)
    for fold in np.unique(folds):
        own = folds == fold
        others = _inside(points, m_step(points, (g + 1e-9) * ~own[:, None], density))
        new_g[own] = e_step(points[own], others) * g[own].sum(axis=1, keepdims=True)
    return _inside(points, m_step(points, new_g, density))


def _inside(points: Array, mixture: Mixture) -> Mixture:
    """A start in which no probability or rate is 0, as if each component had seen one average point more."""
    if not mixture.density.sticks_at_limits:
        return mixture
    return _towards_middle(points, mixture, 1 / (len(points) * mixture.weights[:, None] + 1))


def _towards_middle(points: Array, mixture: Mixture, share: float | Array) -> Mixture:
    means = mixture.means + share * (points.mean(axis=0) - mixture.means)
    return Mixture(mixture.weights, means, None, mixture.density)
