"""What a mixture is for: drawing points from it, and judging points by it.

Users call these through a Mixture's methods, so unlike the rest of the engine they check their input.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import limits, options
from .arrays import Array, as_points
from .basic import bayes_rule
from .dataset import Dataset
from .mixture import Mixture


def sample(mixture: Mixture, m: int, seed: int, columns: Sequence[str]) -> Dataset:
    """For each point: pick a component j with probability wⱼ, and draw x from φ(x; θⱼ)."""
    limits.check_table(m := options.whole("m", m, 1), mixture.d)
    random = np.random.RandomState(options.whole("seed", seed, 0, 2**32 - 1))  # the same in every numpy
    mixture = checked(mixture, "the mixture")
    picks = random.choice(mixture.k, m, p=mixture.weights)
    points = random.standard_normal((m, mixture.d))
    for j, L in enumerate(np.linalg.cholesky(mixture.covariances)):
        points[picks == j] = mixture.means[j] + points[picks == j] @ L.T
    return Dataset(points, tuple(options.several(columns)), picks + 1, truth=mixture)


def judged(mixture: Mixture, given: Any) -> tuple[Array, Array]:
    """g and ln p for a Dataset, an array or a DataFrame."""
    points = given.points if isinstance(given, Dataset) else as_points(given)
    if points.ndim != 2 or points.shape[1] != mixture.d or not len(points):
        raise ValueError(
            f"the points have shape {np.shape(getattr(given, 'points', given))}; "
            f"give (m, {mixture.d}), one row a point"
        )
    if not np.isfinite(points).all():
        raise ValueError("the points hold NaN or infinity; leave those rows out")
    return bayes_rule(points, checked(mixture, "the mixture"))


def checked(mixture: Mixture, name: str) -> Mixture:
    """A user's Mixture, with its weights scaled to sum to 1; or an error that calls it by this name."""
    weights, sigma = mixture.weights, mixture.covariances
    if not all(np.isfinite(values).all() for values in (weights, mixture.means, sigma)):
        raise ValueError(f"{name} holds NaN or infinity; give finite weights, means and covariances")
    if (weights < 0).any() or not weights.any():
        raise ValueError(f"{name}'s weights must not be negative, nor all 0")
    advice = f"{name}'s covariances must be symmetric and positive definite"
    if not np.allclose(sigma, sigma.swapaxes(1, 2), rtol=1e-6, atol=0):
        raise ValueError(advice)
    try:
        np.linalg.cholesky(sigma)
    except np.linalg.LinAlgError:
        raise ValueError(advice) from None
    return mixture if weights.sum() == 1 else Mixture(weights / weights.sum(), mixture.means, sigma)
