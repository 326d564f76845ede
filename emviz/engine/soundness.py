"""Whether a fit may win a comparison. It may not with a spike, an empty component, or two that are the same.

A spike is a component that owes its place to a few points, which happen to coincide or line up. A search
judges thousands of fits, so everything here works on a Stack. Masks are (n, k), and those of pairs are
(n, k, k), with a component j along the middle axis and the component s that it is measured by along the last.
"""

import numpy as np

from .arrays import Array, Mask
from .assumptions import Assumptions
from .basic import shares_of
from .covariances import diagonals, eigenvalues, is_diagonal, roots, times, whitened, whiteners
from .criteria import has_few_points, points_to_span
from .families.floor import Floor
from .stack import Stack

NEAR = 5  # standard deviations: a component farther than this from the others describes outliers
NARROW = 5  # times
LIGHT = 0.1  # of the points: a thin component with less is a sliver
MINOR = 0.24  # of the points: a narrow component with more is a group of its own
APART = 8  # standard deviations, along some column
ROUNDED = 1.9  # times what rounding would put on a value: a heap with more is a group of its own
INSIDE = 3  # standard deviations
ALIKE = 0.1  # standard deviations, and shares of a variance
SMALL = 20  # a sample is small below this many times the points that span a Σ


def are_sound(stack: Stack, floor: Floor, m: int, assumptions: Assumptions) -> Mask:
    """Which fits to m points may win a comparison, as (n,)."""
    empty = (stack.weights[:, : stack.k] * m < 0.5) & stack.own  # of one point
    unsound = empty.any(axis=1) | have_spikes(stack, floor, m, assumptions)
    # The prior lets every component be narrower as k grows, so even a copy of one would raise log L.
    if assumptions.prior and assumptions.density.has_covariances:
        unsound |= _have_twins(stack)
    return ~unsound


def have_spikes(stack: Stack, floor: Floor, m: int, assumptions: Assumptions) -> Mask:
    """Which fits to m points have a spike, as (n,)."""
    spiked = np.zeros(len(stack.ks), dtype=bool)
    if not assumptions.density.can_collapse:
        return spiked
    weights = stack.weights[:, : stack.k]
    in_use = weights > 0
    collapsed = (floor.collapsed_directions(stack.sigma) > 0) & stack.own
    # A thin component is no wider than the floor's full height, whether or not it has collapsed.
    thin = collapsed
    if floor.held is not True:
        thin = (floor.holding(True).collapsed_directions(stack.sigma) > 0) & stack.own
    few = has_few_points(weights, m, stack.means.shape[2])
    sliver = thin & (weights < LIGHT)
    suspect = (few | sliver) & in_use
    sound = in_use & ~suspect

    heaps = collapsed | (thin & (weights < MINOR))  # on a round value, if they lie inside a proper component
    if not assumptions.density.has_covariances:
        heaps &= weights < ROUNDED * _share_of_one_step(stack, sound & ~thin, floor)
    spiked |= _lie_inside(stack, heaps, ~few & ~thin)
    has_sound = sound.any(axis=1)
    spiked |= ~has_sound & collapsed.any(axis=1)
    doubtful = has_sound & suspect.any(axis=1) & ~spiked
    if assumptions.noise:  # which is there to describe outliers
        return spiked | doubtful
    if doubtful.any():
        near, narrow = _beside_the_sound(stack.only(doubtful), suspect[doubtful], sound[doubtful], m)
        spiked[doubtful] = (near & ((collapsed | sliver)[doubtful] | narrow)).any(axis=1)
    return spiked


def are_plain_to_see(stack: Stack, m: int, assumptions: Assumptions) -> Mask:
    """In which fits every component has more than d of the m points, and lies far from every other."""
    n, k, d = stack.means.shape
    if not assumptions.density.has_covariances:
        return np.zeros(n, dtype=bool)
    weights = stack.weights[:, :k]
    plain = ((weights * m >= d + 0.5) | ~stack.own).all(axis=1)
    means = stack.means[plain]
    weights = weights[plain]
    variances = np.einsum("nj,nja->na", shares_of(weights), diagonals(stack.sigma[plain]))
    gaps = np.abs(means[:, :, None] - means[:, None]) / np.sqrt(variances)[:, None, None]
    pairs = stack.own[plain, :, None] & np.tri(k, k=-1, dtype=bool)
    plain[plain] = ((gaps.max(axis=3) > APART) | ~pairs).all(axis=(1, 2))
    return plain


def _beside_the_sound(stack: Stack, suspect: Mask, sound: Mask, m: int) -> tuple[Mask, Mask]:
    """Which suspect components lie near a sound one, and which of those are far narrower than it.

    One with a large share of the points may be a small group, and is narrow only beside its own length too.
    """
    _, k, d = stack.means.shape
    weights = stack.weights[:, :k]
    sigma = stack.sigma
    neighbours = sound
    if m < SMALL * points_to_span(d):  # no one Σ is to be trusted, so all are measured by the average
        shares = shares_of(weights * sound)
        sigma = np.einsum("nj,njab->nab", shares, sigma)[:, None].repeat(k, axis=1)
        neighbours = weights > 0
    n, j, s = np.nonzero(suspect[:, :, None] & neighbours[:, None, :] & ~np.eye(k, dtype=bool))
    whiten = whiteners(roots(sigma))
    close = _squared_lengths(whiten[n, s], stack.means[n, j] - stack.means[n, s]) < NEAR**2 + 2 * d
    n = n[close]
    j = j[close]
    s = s[close]

    variances = eigenvalues(whitened(stack.sigma[n, j], whiten[n, s]))
    measure = np.where(weights[n, j] < MINOR, 1, np.minimum(1, variances[:, -1]))
    is_narrow = variances[:, 0] < measure / NARROW**2
    near = np.zeros_like(suspect)
    narrow = np.zeros_like(suspect)
    near[n, j] = True
    narrow[n[is_narrow], j[is_narrow]] = True
    return near, narrow


def _share_of_one_step(stack: Stack, wide: Mask, floor: Floor) -> Array:
    """About how much of a wide component lies within one step h of its peak, at most, as (n, 1).

    A density that peaks at its limit, as the exponential does, heaps that much there when it is rounded.
    """
    step = 2 * floor.units
    within = (step / np.sqrt(diagonals(stack.sigma))).max(axis=2)
    return (within * wide).max(axis=1, keepdims=True)


def _lie_inside(stack: Stack, inner: Mask, outer: Mask) -> Mask:
    """In which mixtures the mean of an inner component lies inside an outer one."""
    found = np.zeros(len(stack.ks), dtype=bool)
    if inner.any():
        n, j, s = np.nonzero(inner[:, :, None] & outer[:, None, :])
        whiten = whiteners(roots(stack.sigma[n, s]))
        found[n[_squared_lengths(whiten, stack.means[n, j] - stack.means[n, s]) < INSIDE**2]] = True
    return found


def _have_twins(stack: Stack) -> Mask:
    """Which mixtures have two components that are all but the same."""
    n, j, s = np.nonzero(stack.own[:, :, None] & np.tri(stack.k, k=-1, dtype=bool))
    whiten = whiteners(roots(stack.sigma))[n, s]
    close = np.abs(times(whiten, stack.means[n, j] - stack.means[n, s])).max(axis=1) < ALIKE
    unchanged = 1 if is_diagonal(whiten) else np.eye(whiten.shape[-1])
    stretches = whitened(stack.sigma[n[close], j[close]], whiten[close]) - unchanged
    found = np.zeros(len(stack.ks), dtype=bool)
    found[n[close][np.abs(stretches).max(axis=(1, 2)) < ALIKE]] = True
    return found


def _squared_lengths(whiten: Array, offsets: Array) -> Array:
    return (times(whiten, offsets) ** 2).sum(axis=1)
