"""Where to cut a group of points in two.

The long axis says nothing of where a gap is. Two equal groups show as low kurtosis and unequal ones as skew,
so cuts begin across the axes of those, and across each column. Each then turns to the line between the means
of its two sides, as in 2-means. The best is the one that explains the greatest share of the variance across
it. Groups of like size are cut together, as one padded array.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array, Mask
from ...engine.covariances import MOST_TILTED, is_diagonal

TURNS = 3  # times that the direction of a cut is improved
MOST_NUMBERS = 20_000  # in the points that are cut together
MAIN_AXES = 6  # along which wide data are cut
POWER_STEPS = 4  # by which those axes are found


class Group(NamedTuple):
    """The points of one component."""

    offsets: Array  # (n, d): from its mean
    whiten: Array  # the matrix that makes it round, whole or diagonal


class Cut(NamedTuple):
    """The best cut of a group."""

    side: Mask  # (n,): the points that lie on the other side from the first
    explained: float  # the share of the variance across it that lies between the two sides


def best_cuts(groups: Sequence[Group]) -> list[Cut]:
    """The best cut of each group."""
    groups = [_narrowed(group) for group in groups]
    cuts: dict[int, Cut] = {}
    for places in _alike(groups):
        cuts.update(zip(places, _cut_together([groups[n] for n in places]), strict=True))
    return [cuts[n] for n in range(len(groups))]


def _alike(groups: Sequence[Group]) -> Iterator[list[int]]:
    """The places of the groups, in sets that need little padding."""
    left = sorted(range(len(groups)), key=lambda n: -len(groups[n].offsets))
    while left:
        count = max(1, MOST_NUMBERS // groups[left[0]].offsets.size)
        yield left[:count]
        left = left[count:]


def _cut_together(groups: Sequence[Group]) -> list[Cut]:
    sizes = np.array([len(group.offsets) for group in groups])
    own = np.arange(sizes[0]) < sizes[:, None]  # (c, n)
    padded = np.zeros((*own.shape, groups[0].offsets.shape[1]))
    padded[own] = np.concatenate([group.offsets for group in groups])
    offsets = np.ascontiguousarray(padded.swapaxes(1, 2))  # (c, d, n)

    whiten = np.array([group.whiten for group in groups])
    z = whiten.swapaxes(1, 2) * offsets if is_diagonal(whiten) else whiten @ offsets
    z /= np.maximum(np.abs(z).max(axis=(1, 2), keepdims=True), 1e-300)  # its powers must not overflow
    along = _first_directions(offsets, z)
    for turn in range(TURNS):
        sides, explained = _best_thresholds(along, own[:, None])
        if turn < TURNS - 1:
            along = (_centred(sides, own[:, None]) @ z.swapaxes(1, 2)) @ z
    # Rounding must not settle a tie.
    best = np.argmax(explained >= explained.max(axis=1, keepdims=True) * (1 - 1e-6), axis=1)
    each = np.arange(len(groups))
    side = sides[each, best]
    side = side != side[:, :1]
    shares = explained[each, best].tolist()
    return [Cut(side[n, :size], shares[n]) for n, size in enumerate(sizes.tolist())]


def _first_directions(offsets: Array, z: Array) -> Array:
    """Where the points lie along each column, each axis of kurtosis, and the axis of skew."""
    far = (z**2).sum(axis=1, keepdims=True)  # (c, 1, n)
    _, axes = np.linalg.eigh((z * far) @ z.swapaxes(1, 2))
    skew = far @ z.swapaxes(1, 2)
    return np.concatenate([offsets, axes.swapaxes(1, 2) @ z, skew @ z], axis=1)


def _best_thresholds(along: Array, own: Mask) -> tuple[Mask, Array]:
    """For each direction, the points beyond its best threshold, and the share of variance explained."""
    along = _centred(along, own)
    along /= np.sqrt(np.maximum(np.einsum("can,can->ca", along, along), 1e-300))[..., None]
    ordered = np.sort(np.where(own, along, 2), axis=2)  # the padding comes last
    sizes = own.sum(axis=2, keepdims=True)
    below = np.arange(1, own.shape[2] + 1)
    pairs = np.where(below < sizes, below * (sizes - below), np.inf)
    between = ordered.cumsum(axis=2) ** 2 * (sizes / pairs)
    thresholds = np.take_along_axis(ordered, between.argmax(axis=2)[..., None], axis=2)
    return (along > thresholds) & own, between.max(axis=2)


def _centred(values: Array | Mask, own: Mask) -> Array:
    """Values less their mean over a group's own points. The padding is 0 before and after."""
    return values - own * (values.sum(axis=2, keepdims=True) / own.sum(axis=2, keepdims=True))


def _narrowed(group: Group) -> Group:
    """A group as it is; or if it is too wide for (d, d) arrays, along its few main axes."""
    if group.offsets.shape[1] <= MOST_TILTED:
        return group
    z = group.offsets * group.whiten
    axes = np.random.default_rng(0).normal(size=(z.shape[1], MAIN_AXES))
    for _ in range(POWER_STEPS):
        axes, _ = np.linalg.qr(z.T @ (z @ axes))
    return Group(z @ axes, np.ones((1, MAIN_AXES)))
