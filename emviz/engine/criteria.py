"""What a mixture is judged by: its points of low density, its BIC, and whether it is sound."""

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from .arrays import Mask
from .assumptions import Assumptions
from .basic import log_density
from .covariances import eigenvalues, is_diagonal, roots, squared_distances, times, whitened, whiteners
from .families import family_called
from .floor import Floor
from .mixture import Mixture

NEAR = 5  # standard deviations: a component farther than this from the others describes outliers
NARROW = 5  # times
LIGHT, MINOR = 0.1, 0.24  # shares of the points: a narrow component with more is a group of its own
APART = 8  # standard deviations, along some column
INSIDE = 3  # standard deviations
ALIKE = 0.1  # standard deviations, and shares of a variance
SMALL = 20  # a sample is small below this many times d + 1 points


def low_density(points: ArrayLike, mixture: Mixture, R: float) -> Mask:
    """Which points are in U, as (m,).

    p_max = maxᵢ p(xᵢ)
    U = {x : p(x) < R · p_max}
    """
    log_p = log_density(points, mixture)
    with np.errstate(divide="ignore"):  # squared often enough, R becomes 0 and U is empty
        return log_p < np.log(R) + log_p.max()


def bic(log_likelihood: float, mixture: Mixture, m: int, family: str = "VVV") -> float:
    """BIC = 2 log L − ν ln m, with ν the number of free parameters. Higher is better."""
    mixture = Mixture.of(mixture)
    nu = Assumptions(mixture.density, mixture.noise).parameters(mixture.k, mixture.d, family_called(family))
    return 2 * log_likelihood - nu * float(np.log(m))


def points_to_span(d: int) -> int:
    """How many points it takes to span a Σ: d + 1, as far as a Σ can be tilted."""
    return min(d, limits.TILTED_COLUMNS) + 1


def has_few_points(mixture: Mixture, m: int) -> Mask:
    """Which components have under twice the points that span a Σ, of m in all."""
    return mixture.weights * m < 2 * points_to_span(mixture.d)


def is_sound(mixture: Mixture, floor: Floor, m: int, assumptions: Assumptions) -> bool:
    """Whether a fit to m points may win a comparison: every component counts, and none is a spike."""
    if (mixture.weights * m < 0.5).any():  # of one point
        return False
    # The prior lets every component be narrower as k grows, so even a copy of one would raise log L.
    if assumptions.prior and mixture.density.has_covariances and _has_twins(mixture):
        return False
    return not has_spike(mixture, floor, m)


def has_spike(mixture: Mixture, floor: Floor, m: int) -> bool:
    """Whether a component owes its place to a few of the m points, which happen to coincide or line up.

    A thin component is one that is no wider than the floor's full height, whether or not it has collapsed.
    """
    if not mixture.density.can_collapse:
        return False
    collapsed = floor.collapsed_directions(mixture) > 0
    thin = collapsed if floor.held is True else floor.holding(True).collapsed_directions(mixture) > 0
    few, minor = has_few_points(mixture, m), mixture.weights < MINOR
    if _lie_inside(mixture, collapsed | (thin & minor), ~few & ~thin):  # a heap on a round value
        return True

    sliver = thin & (mixture.weights < LIGHT)
    suspect = (few | sliver) & (mixture.weights > 0)
    if not suspect.any():
        return False
    if suspect[mixture.weights > 0].all():
        return bool(collapsed.any())
    if mixture.noise:  # which is there to describe outliers
        return True
    near, narrow = _beside_the_sound(mixture, suspect, m)
    return bool((suspect & near & (collapsed | sliver | narrow)).any())


def _beside_the_sound(mixture: Mixture, suspect: Mask, m: int) -> tuple[Mask, Mask]:
    """Which suspect components lie near a sound one, and which of those are far narrower than it.

    One with a large share of the points may be a small group, and is narrow only beside its own length too.
    """
    sound = np.flatnonzero(~suspect & (mixture.weights > 0))
    neighbours, sigma = sound, mixture.sigma[sound]
    if m < SMALL * points_to_span(mixture.d):  # no one Σ is to be trusted, so all are measured by the average
        neighbours = np.flatnonzero(mixture.weights)
        sigma = np.average(sigma, axis=0, weights=mixture.weights[sound])[None]
    whiten = whiteners(roots(sigma))
    near, narrow = np.zeros((2, mixture.k), dtype=bool)
    for j in np.flatnonzero(suspect):
        offsets = times(whiten, mixture.means[j] - mixture.means[neighbours])
        close = ((offsets**2).sum(axis=1) < NEAR**2 + 2 * mixture.d) & (neighbours != j)
        variances = eigenvalues(whitened(mixture.sigma[j], whiten))
        measure = 1 if mixture.weights[j] < MINOR else np.minimum(1, variances[:, -1])
        near[j], narrow[j] = close.any(), (close & (variances[:, 0] < measure / NARROW**2)).any()
    return near, narrow


def _lie_inside(mixture: Mixture, inner: Mask, outer: Mask) -> bool:
    """Whether the mean of one of some components lies inside one of some others."""
    if not (inner.any() and outer.any()):
        return False
    factors = roots(mixture.sigma[outer])
    return bool((squared_distances(mixture.means[inner], mixture.means[outer], factors) < INSIDE**2).any())


def is_plain_to_see(mixture: Mixture, m: int) -> bool:
    """Whether every component has more than d of the m points, and lies far from every other."""
    if not mixture.density.has_covariances or (mixture.weights * m < mixture.d + 0.5).any():
        return False
    variances = np.average(mixture.variances, axis=0, weights=mixture.weights)
    first, second = np.triu_indices(mixture.k, 1)
    gaps = np.abs(mixture.means[first] - mixture.means[second]) / np.sqrt(variances)
    return bool((gaps.max(axis=1) > APART).all())


def _has_twins(mixture: Mixture) -> bool:
    """Whether two components are all but the same."""
    first, second = np.triu_indices(mixture.k, 1)
    whiten = whiteners(roots(mixture.sigma[first]))
    offsets = times(whiten, mixture.means[second] - mixture.means[first])
    unchanged = 1 if is_diagonal(whiten) else np.eye(mixture.d)
    stretches = whitened(mixture.sigma[second], whiten) - unchanged
    differences = np.maximum(np.abs(offsets).max(axis=1), np.abs(stretches).max(axis=(1, 2)))
    return bool((differences < ALIKE).any())
