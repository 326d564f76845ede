"""Small changes to a mixture, from which EM may climb higher: a removal, a merger, a split or an addition.

What they give has no noise. Its weights leave room for that of the mixture's own.
"""

from collections.abc import Iterator

import numpy as np

from ..engine import Mixture, e_step, log_density, m_step
from ..engine.arrays import Array, Mask
from ..engine.covariances import is_diagonal, roots, times, whiteners
from ..engine.criteria import has_few_points

TURNS = 3  # times that the direction of a cut is improved
PEAK, CENTRES = 25, 60  # a peak has one in so many points, and is sought round so many
FOLDS = 10
SHAKES = (0.1, 0.5, 0.8)  # shares of the way to the mean of all the points


def larger(points: Array, mixture: Mixture) -> list[Mixture]:
    """Starts with one component more."""
    additions = (_with_one_on(members, mixture, len(points)) for members in _ill_fitted(points, mixture))
    return [_inside(points, one) for one in (*splits(points, mixture), *additions)]


def smaller(points: Array, mixture: Mixture) -> list[Mixture]:
    """Starts with fewer components."""
    return [_inside(points, one) for one in (*_removals(mixture), *_mergers(points, mixture))]


def shaken(points: Array, mixture: Mixture) -> list[Mixture]:
    """Starts with the same components, which are less sure of their points. Gaussians get none.

    A probability or a rate of 0 can never rise again, and so keeps out points that would fit in all else.
    """
    if not mixture.density.sticks_at_limits or mixture.k == 1:
        return []
    return [
        *(_towards_middle(points, mixture, share) for share in SHAKES),
        _judged_by_others(points, mixture),
    ]


def splits(points: Array, mixture: Mixture) -> Iterator[Mixture]:
    """The mixture with each component in turn cut in two, where its points come nearest to two groups."""
    density, labels = mixture.density, e_step(points, mixture).argmax(axis=1)
    if density.has_covariances:
        whitening = whiteners(roots(mixture.sigma))
    else:
        whitening = np.ones(mixture.sigma.shape)
    for j, whiten in enumerate(whitening):
        members = points[labels == j]
        if len(members) < 4:
            continue
        side = _best_cut(density.evened(members) - density.evened(mixture.means[j]), whiten)
        if side.any():
            halves = m_step(
                members, np.column_stack([side, ~side]), density, diagonal=is_diagonal(mixture.sigma)
            )
            yield _joined(_without(mixture, j), 1, halves, mixture.weights[j])


def _ill_fitted(points: Array, mixture: Mixture) -> Iterator[Array]:
    """Points that may deserve a component: one, a few or many of the lowest density; and a peak."""
    m, d = points.shape
    log_p = log_density(points, mixture)
    lowest = points[np.argsort(log_p)]
    for size in sorted({1, max(d + 1, m // 50), max(d + 1, m // 8)}):
        yield lowest[:size]
    if mixture.density.has_covariances and m // PEAK >= 2 * (d + 1):
        yield _peak(points, log_p, mixture)


def _peak(points: Array, log_p: Array, mixture: Mixture) -> Array:
    """The neighbours that are most crowded, beside what the mixture's density there would have them be."""
    m, d = points.shape
    pooled = np.average(mixture.sigma, axis=0, weights=mixture.weights + 1e-9)
    z = times(whiteners(roots(pooled)), points - points[0])
    centres = np.linspace(0, m - 1, CENTRES).astype(np.intp)
    distances = np.zeros((CENTRES, m))  # squared
    for column in z.T:
        distances += (column - column[centres, None]) ** 2
    radii = np.partition(distances, m // PEAK, axis=1)[:, m // PEAK]
    expected = log_p[centres] + d / 2 * np.log(np.where(radii > 0, radii, np.inf))  # ties are no peak
    best = np.argmin(expected.round(6))
    return points[distances[best] <= radii[best] * (1 + 1e-9)]


def _with_one_on(members: Array, mixture: Mixture, m: int) -> Mixture:
    """The mixture with a new component on some of the m points."""
    share = len(members) / m
    new = m_step(members, np.ones((len(members), 1)), mixture.density, diagonal=is_diagonal(mixture.sigma))
    return _joined(mixture, 1 - share, new, share * mixture.weights.sum())


def _removals(mixture: Mixture) -> Iterator[Mixture]:
    """The mixture without each component in turn."""
    for j in range(mixture.k):
        rest = _without(mixture, j)
        if rest.weights.any():
            yield rest.changed(weights=rest.weights / rest.weights.sum() * mixture.weights.sum())


def _mergers(points: Array, mixture: Mixture) -> Iterator[Mixture]:
    """The mixture with the components of stray points as one, and the next lightest one or two too."""
    few = int(has_few_points(mixture, len(points)).sum())
    if not few:
        return
    g, order = e_step(points, mixture), np.argsort(-mixture.weights.round(9), kind="stable")
    for count in sorted({few, few + 1, few + 2} & set(range(2, mixture.k + 1))):
        merged = np.column_stack([g[:, order[:-count]], g[:, order[-count:]].sum(axis=1)])
        yield m_step(points, merged, mixture.density, diagonal=is_diagonal(mixture.sigma))


def _judged_by_others(points: Array, mixture: Mixture) -> Mixture:
    """The M-step after each point has been shared out by a fit to other points, which it has not shaped."""
    g, folds = e_step(points, mixture)[:, : mixture.k], np.arange(len(points)) % FOLDS
    new_g = np.empty_like(g)
    for fold in np.unique(folds):
        own = folds == fold
        others = _inside(points, m_step(points[~own], g[~own] + 1e-9, mixture.density))
        new_g[own] = e_step(points[own], others) * g[own].sum(axis=1, keepdims=True)
    return _inside(points, m_step(points, new_g, mixture.density))


def _without(mixture: Mixture, j: int) -> Mixture:
    weights, means, covariances = (
        np.delete(part, j, axis=0) for part in (mixture.weights, mixture.means, mixture.sigma)
    )
    return Mixture(weights, means, covariances, mixture.density)


def _joined(old: Mixture, old_factor: float, new: Mixture, new_factor: float) -> Mixture:
    """The components of two mixtures, with the weights of each times a factor."""
    return Mixture(
        np.concatenate([old_factor * old.weights, new_factor * new.weights]),
        np.concatenate([old.means, new.means]),
        np.concatenate([old.sigma, new.sigma]),
        old.density,
    )


def _inside(points: Array, mixture: Mixture) -> Mixture:
    """A start in which no probability or rate is 0, as if each component had seen one average point more."""
    if not mixture.density.sticks_at_limits:
        return mixture
    return _towards_middle(points, mixture, 1 / (len(points) * mixture.weights[:, None] + 1))


def _towards_middle(points: Array, mixture: Mixture, share: float | Array) -> Mixture:
    means = mixture.means + share * (points.mean(axis=0) - mixture.means)
    return Mixture(mixture.weights, means, None, mixture.density)


def _best_cut(offsets: Array, whiten: Array) -> Mask:
    """Which points lie beyond the cut that explains the greatest share of their variance across it.

    The long axis says nothing of where a gap is. Two equal groups show as low kurtosis and unequal ones as
    skew, so the cut begins across the axes of those, and across each column. Each then turns to the line
    between the means of its two sides, as in 2-means.
    """
    z, sizes = times(whiten, offsets), np.arange(1, len(offsets))[:, None]  # z is sphered
    z /= np.abs(z).max() or 1  # its powers must not overflow
    far = (z**2).sum(axis=1)
    along = np.column_stack([offsets, z @ np.linalg.eigh((z.T * far) @ z)[1], z @ (far @ z)])
    for _ in range(TURNS):
        along -= along.mean(axis=0)
        along /= np.maximum(np.abs(along).max(axis=0), 1e-300)
        ordered = np.sort(along, axis=0)
        # The variance that each cut explains.
        between = ordered.cumsum(axis=0)[:-1] ** 2 / (sizes * sizes[::-1])
        shares = between.max(axis=0) / np.maximum(along.var(axis=0), 1e-300)
        sides = along > ordered[between.argmax(axis=0), np.arange(along.shape[1])]
        along = z @ (z.T @ (sides - sides.mean(axis=0)))
    side = sides[:, np.argmax(shares >= shares.max() * (1 - 1e-6))]  # rounding must not settle a tie
    return side != side[0]
