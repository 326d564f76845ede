"""The M-step as runs and searches make it: from the moments of each component's share. No points are needed.

The share of component j has Nⱼ points, with the mean x̄ⱼ and the covariance Sⱼ. Without assumptions those are
the answer, as in `basic.py`. Each assumption stands here beside the formula that it changes.
"""

import numpy as np

from .arrays import Array
from .assumptions import Assumptions
from .covariances import outer
from .densities import Density
from .families.catalogue import Shaper
from .stack import Stack


def refit(moments: Stack, old: Stack, m: int, assumptions: Assumptions, shape: Shaper) -> Stack:
    """The best mixtures for the shares of m points. `shape` keeps Σ in its family and above the floor."""
    N = m * moments.weights[:, : old.k]  # (n, k)
    moments = _empty_stay(moments, old, N)
    weights = _weights(moments, old, assumptions)
    means = _means(N, moments, old, assumptions)
    if not assumptions.density.has_covariances:
        return _following_means(Stack(weights, means, old.sigma, old.ks), assumptions.density, shape)
    return Stack(weights, means, _covariances(N, means, moments, old, assumptions, shape), old.ks)


def _weights(moments: Stack, old: Stack, assumptions: Assumptions) -> Array:
    """wⱼ = Nⱼ / m, for the noise too."""
    if "weights" in assumptions.fixed:
        return old.weights
    return moments.weights


def _means(N: Array, moments: Stack, old: Stack, assumptions: Assumptions) -> Array:
    """μⱼ = x̄ⱼ. A prior counts as a few more points, at its own mean."""
    if "means" in assumptions.fixed:
        return old.means
    if assumptions.prior:
        return assumptions.prior.means(N, moments.means)
    return moments.means


def _covariances(
    N: Array, means: Array, moments: Stack, old: Stack, assumptions: Assumptions, shape: Shaper
) -> Array:
    """Σⱼ = Sⱼ + (x̄ⱼ − μⱼ)(x̄ⱼ − μⱼ)ᵀ, as far as the family and the floor allow."""
    if "covariances" in assumptions.fixed:
        return old.sigma
    S = moments.sigma
    if means is not moments.means:  # or else the second term is 0
        S = S + outer(moments.means - means, diagonal=assumptions.diagonal)
    worth = N  # how many points stand behind each S, for a family that pools them
    if assumptions.prior:
        S, worth = assumptions.prior.covariances(N, means, S, old.ks)
        worth = worth * old.own
    return shape(S, worth, old.sigma)


def _empty_stay(moments: Stack, old: Stack, N: Array) -> Stack:
    """A component that has lost all its points has no moments, and stays where it was."""
    if np.count_nonzero(N) == N.size:
        return moments
    has_points = (N > 0)[..., None]
    means = np.where(has_points, moments.means, old.means)
    sigma = np.where(has_points[..., None], moments.sigma, old.sigma)
    return Stack(moments.weights, old.padded(means), old.padded(sigma), old.ks)


def _following_means(stack: Stack, density: Density, shape: Shaper) -> Stack:
    """Where Σ follows from the mean, the floor can only raise it by way of the mean."""
    sigma = density.sigma_at(stack.means)
    if not density.can_collapse:
        return stack._replace(sigma=sigma)
    sigma = shape(sigma, stack.weights[:, : stack.k], None)
    return stack._replace(means=density.means_at(sigma), sigma=sigma)


def constrained(stack: Stack, density: Density, shape: Shaper) -> Stack:
    """The nearest mixtures that are in their family and above the floor."""
    if not density.has_covariances:
        return _following_means(stack, density, shape)
    return stack._replace(sigma=shape(stack.sigma, stack.weights[:, : stack.k], None))
