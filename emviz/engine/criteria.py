"""What a mixture is judged by: its points of low density, its BIC, and whether it has points enough."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask, as_points
from .assumptions import Assumptions
from .basic import imputed, log_density
from .covariances import MOST_TILTED
from .families.catalogue import family_called
from .mixture import Mixture


def low_density(points: ArrayLike, mixture: Mixture, R: float) -> Mask:
    """Which points are in U, as (m,).

    p_max = maxᵢ p(xᵢ)
    U = {x : p(x) < R · p_max}
    """
    log_p = comparable_log_density(as_points(points), Mixture.of(mixture))
    with np.errstate(divide="ignore"):  # squared often enough, R becomes 0 and U is empty
        return log_p < np.log(R) + log_p.max()


def comparable_log_density(points: Array, mixture: Mixture) -> Array:
    """ln p(xᵢ), in the same units for all: a point with gaps is judged where the mixture expects it."""
    return log_density(imputed(points, mixture), mixture)


def bic(log_likelihood: float, mixture: Mixture, m: int, family: str = "VVV") -> float:
    """BIC = 2 log L − ν ln m, with ν the number of free parameters. Higher is better."""
    mixture = Mixture.of(mixture)
    nu = Assumptions(mixture.density, mixture.noise).parameters(mixture.k, mixture.d, family_called(family))
    return 2 * log_likelihood - nu * float(np.log(m))


def points_to_span(d: int) -> int:
    """How many points it takes to span a Σ: d + 1, as far as a Σ can be tilted."""
    return min(d, MOST_TILTED) + 1


def has_few_points(weights: Array, m: int, d: int) -> Mask:
    """Which components of these weights have, of m points, under twice as many as span a Σ."""
    return weights * m < 2 * points_to_span(d)
