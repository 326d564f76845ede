"""Small changes to a mixture, from which EM may climb higher: a removal, a merger, a split or an addition."""

from collections.abc import Iterator

import numpy as np

from ..engine import Mixture, e_step, log_density, m_step
from ..engine.arrays import Array, Mask, whiteners
from ..engine.criteria import has_few_points
from ..engine.sequential import add_component

TURNS = 3  # times that the direction of a cut is improved


def removals(mixture: Mixture) -> Iterator[Mixture]:
    """The mixture without each component in turn."""
    for j in range(mixture.k):
        rest = _without(mixture, j)
        if rest.weights.any():
            yield Mixture(rest.weights / rest.weights.sum(), rest.means, rest.covariances)


def splits(points: Array, mixture: Mixture) -> Iterator[Mixture]:
    """The mixture with each component in turn cut in two, where its points come nearest to two groups."""
    labels = e_step(points, mixture).argmax(axis=1)
    for j, whiten in enumerate(whiteners(np.linalg.cholesky(mixture.covariances))):
        members = points[labels == j]
        if len(members) >= 4 and (side := _best_cut(members - mixture.means[j], whiten)).any():
            rest, halves = _without(mixture, j), m_step(members, np.column_stack([side, ~side]))
            yield Mixture(
                np.concatenate([rest.weights, mixture.weights[j] * halves.weights]),
                np.concatenate([rest.means, halves.means]),
                np.concatenate([rest.covariances, halves.covariances]),
            )


def additions(points: Array, mixture: Mixture) -> Iterator[Mixture]:
    """The mixture with a new component on its points of lowest density: one of them, a few, or many."""
    m, d = points.shape
    ranks = np.argsort(np.argsort(log_density(points, mixture)))
    for size in sorted({1, max(d + 1, m // 50), max(d + 1, m // 8)}):
        yield add_component(points, mixture, ranks < size)


def mergers(points: Array, mixture: Mixture) -> Iterator[Mixture]:
    """The mixture with the components of stray points as one, and the next lightest one or two too."""
    g, order = e_step(points, mixture), np.argsort(-mixture.weights.round(9), kind="stable")
    few = int(has_few_points(mixture, len(points)).sum())
    for count in sorted({few, few + 1, few + 2} & set(range(2, mixture.k + 1))) if few else ():
        yield m_step(points, np.column_stack([g[:, order[:-count]], g[:, order[-count:]].sum(axis=1)]))


def _without(mixture: Mixture, j: int) -> Mixture:
    return mixture.reordered(np.delete(np.arange(mixture.k), j))


def _best_cut(offsets: Array, whiten: Array) -> Mask:
    """Which points lie beyond the cut that explains the greatest share of their variance across it.

    The long axis says nothing of where a gap is. Two equal groups show as low kurtosis and unequal ones as
    skew, so the cut begins across the axes of those, and across each column. Each then turns to the line
    between the means of its two sides, as in 2-means.
    """
    z, sizes = offsets @ whiten.T, np.arange(1, len(offsets))[:, None]  # z is sphered
    far = (z**2).sum(axis=1)
    along = np.column_stack([offsets, z @ np.linalg.eigh((z.T * far) @ z)[1], z @ (far @ z)])
    for _ in range(TURNS):
        along -= along.mean(axis=0)
        ordered = np.sort(along, axis=0)
        # The variance that each cut explains.
        between = ordered.cumsum(axis=0)[:-1] ** 2 / (sizes * sizes[::-1])
        shares = between.max(axis=0) / np.maximum(along.var(axis=0), 1e-300)
        sides = along > ordered[between.argmax(axis=0), np.arange(along.shape[1])]
        along = z @ (z.T @ (sides - sides.mean(axis=0)))
    side = sides[:, np.argmax(shares >= shares.max() * (1 - 1e-6))]  # rounding must not settle a tie
    return side != side[0]
