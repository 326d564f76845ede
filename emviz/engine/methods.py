"""The ways to share out the points and refit the mixture. `loop.py` runs any of them.

"em"           a point goes to every component, by Bayes' rule
"accelerated"  the same, with a leap after each iteration
"kmeans"       wholly to the one with the nearest mean
"stochastic"   wholly to one drawn at random, with the probabilities of Bayes' rule
"student"      EM, to be given a student's steps
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Array, as_points, squared_distances
from .assumptions import PLAIN, Assumptions
from .families import Family
from .floor import Floor
from .mixture import Mixture


def by_bayes(points: Array, mixture: Mixture, g: Array, seed: Sequence[int]) -> Array:
    """g as Bayes' rule gives it."""
    return g


def to_nearest(points: Array, mixture: Mixture, g: Array, seed: Sequence[int]) -> Array:
    """gᵢⱼ = 1 for the j that makes |xᵢ − μⱼ| least."""
    return np.eye(mixture.k)[plain_distances(points, mixture).argmin(axis=1)]


def plain_distances(points: Array, mixture: Mixture) -> Array:
    """|xᵢ − μⱼ|² as (m, k)."""
    unscaled = np.broadcast_to(np.eye(mixture.d), mixture.covariances.shape)
    return squared_distances(points, mixture.means, unscaled)


def at_random(points: Array, mixture: Mixture, g: Array, seed: Sequence[int]) -> Array:
    """gᵢⱼ = 1 for one j, drawn with the probabilities g. The same seed gives the same draw."""
    luck = np.random.default_rng(seed).random((len(points), 1))
    return np.eye(g.shape[1])[(g.cumsum(axis=1)[:, :-1] <= luck).sum(axis=1)]


@dataclass(frozen=True)
class Method:
    """An E-step and an M-step, and what is true of a run that uses them."""

    name: str
    share: Callable[[Array, Mixture, Array, Sequence[int]], Array] = by_bayes  # is given Bayes' g and a seed
    refit: Callable[[Assumptions, Array, Array, Mixture, Family, Floor], Mixture] = Assumptions.m_step
    hard: bool = False  # every g is 0 or 1, so progress is the share of points that are reassigned
    random: bool = False  # it draws, and so never settles
    equal_spheres: bool = False  # its components all have one weight and one round Σ
    leaps: bool = False  # it extrapolates between its iterations
    trusted: bool = True  # if not, its steps may be wrong, and each g is kept as it came

    @property
    def plain(self) -> bool:
        """Whether its two steps are as the formulas have them."""
        return self.trusted and not self.hard


METHODS = {
    method.name: method
    for method in (
        Method("em"),
        Method("accelerated", leaps=True),
        Method("kmeans", to_nearest, hard=True, equal_spheres=True),
        Method("stochastic", at_random, hard=True, random=True),
        Method("student", trusted=False),
    )
}


def assign(
    points: Array, mixture: Mixture, method: str, seed: Sequence[int], assumptions: Assumptions = PLAIN
) -> Array:
    """g as (m, k), by the method of this name."""
    points, mixture = as_points(points), Mixture.of(mixture)
    return METHODS[method].share(points, mixture, assumptions.e_step(points, mixture)[0], seed)
