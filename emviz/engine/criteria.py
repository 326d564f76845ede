"""What a mixture is judged by: its points of low density, its BIC, and whether it is sound."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Mask, squared_distances, whiteners
from .assumptions import Assumptions
from .basic import log_density
from .families import family_called
from .floor import Floor
from .mixture import Mixture

NEAR = 5  # standard deviations: a component farther than this from the others describes outliers
NARROW = 5  # times
HEAP = 0.2  # of the points: a thin component with more is a group of its own, wherever it lies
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


def has_few_points(mixture: Mixture, m: int) -> Mask:
    """Which components have under 2 (d + 1) of the m points."""
    return mixture.weights * m < 2 * (mixture.d + 1)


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

    That is one as thin as the floor's full height with under a tenth of the points, or a narrow one with
    under 2 (d + 1) of them, unless it lies far from the sound components and there is no noise. A heap is one
    too.
    """
    d = mixture.d
    few, light = has_few_points(mixture, m), mixture.weights < 0.1
    if not (mixture.density.has_covariances and (few | (mixture.weights < HEAP)).any()):
        return False
    collapsed = floor.collapsed_directions(mixture) > 0
    thin = collapsed if floor.held is True else floor.holding(True).collapsed_directions(mixture) > 0
    if _has_heap(mixture, thin, ~few & ~thin):
        return True
    suspect = (few | (thin & light)) & (mixture.weights > 0)
    if not suspect.any():
        return False
    if suspect[mixture.weights > 0].all():
        return bool(collapsed.any())
    if mixture.noise:  # which is there to describe outliers
        return True
    sound = np.flatnonzero(~suspect & (mixture.weights > 0))
    neighbours, sigma = sound, mixture.covariances[sound]
    if m < SMALL * (d + 1):  # no one Σ is to be trusted, so all the components are measured by the average
        neighbours = np.flatnonzero(mixture.weights)
        sigma = np.average(sigma, axis=0, weights=mixture.weights[sound])[None]
    whiten = whiteners(np.linalg.cholesky(sigma))
    for j in np.flatnonzero(suspect):
        offsets = whiten @ (mixture.means[j] - mixture.means[neighbours])[..., None]
        near = ((offsets**2).sum(axis=(1, 2)) < NEAR**2 + 2 * d) & (neighbours != j)
        thinnest = np.linalg.eigvalsh(whiten @ mixture.covariances[j] @ whiten.swapaxes(1, 2))[:, 0]
        if (near & (collapsed[j] | (thin[j] & light[j]) | (thinnest < NARROW**-2))).any():
            return True
    return False


def _has_heap(mixture: Mixture, thin: Mask, wide: Mask) -> bool:
    """Whether a thin component lies inside a wide one, as where people round to a favourite value."""
    heaps = mixture.means[thin & (mixture.weights < HEAP)]
    if not (len(heaps) and wide.any()):
        return False
    factors = np.linalg.cholesky(mixture.covariances[wide])
    return bool((squared_distances(heaps, mixture.means[wide], factors) < INSIDE**2).any())


def _has_twins(mixture: Mixture) -> bool:
    """Whether two components are all but the same."""
    first, second = np.triu_indices(mixture.k, 1)
    whiten = whiteners(np.linalg.cholesky(mixture.covariances[first]))
    offsets = whiten @ (mixture.means[second] - mixture.means[first])[..., None]
    stretches = whiten @ mixture.covariances[second] @ whiten.swapaxes(1, 2) - np.eye(mixture.d)
    return bool((np.abs(np.concatenate([offsets, stretches], axis=2)).max(axis=(1, 2)) < ALIKE).any())
