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

from .arrays import Array, Indices, as_points, nearest
from .assumptions import PLAIN, Assumptions
from .covariances import squared_distances
from .families.floor import Floor
from .mixture import Mixture

# From the points, the mixture, Bayes' g and a seed, to the g that the M-step is to use.
Share = Callable[[Array, Mixture, Array, Sequence[int]], Array]
# From the points, g, the old mixture, the one that the engine's M-step gives and its floor, to the next one.
Refit = Callable[[Array, Array, Mixture, Mixture, Floor], Mixture]


def to_nearest(points: Array, mixture: Mixture, g: Array, seed: Sequence[int]) -> Array:
    """gᵢⱼ = 1 for the j that makes |xᵢ − μⱼ| least."""
    return _wholly_to(nearest(points, mixture.means), mixture.k)


def equally_weighted(points: Array, g: Array, old: Mixture, mixture: Mixture, floor: Floor) -> Mixture:
    """The mixture with one weight for all the components that have any points."""
    in_use = mixture.weights > 0
    return mixture.reweighted(in_use / in_use.sum())


def plain_distances(points: Array, mixture: Mixture) -> Array:
    """|xᵢ − μⱼ|² as (m, k)."""
    return squared_distances(points, mixture.means, np.ones((mixture.k, 1, mixture.d)))


def at_random(points: Array, mixture: Mixture, g: Array, seed: Sequence[int]) -> Array:
    """gᵢⱼ = 1 for one j, drawn with the probabilities g. The same seed gives the same draw."""
    luck = np.random.default_rng(seed).random(len(points))
    labels = np.zeros(len(points), dtype=np.intp)
    below = np.zeros(len(points))
    for column in g.T[:-1]:
        below += column
        labels += below <= luck
    return _wholly_to(labels, g.shape[1])


def _wholly_to(labels: Indices, k: int) -> Array:
    """The g (m, k) that gives each point to its label."""
    return (labels == np.arange(k)[:, None]).astype(np.float64).T


@dataclass(frozen=True)
class Method:
    """An E-step and an M-step, and what is true of a run that uses them."""

    name: str
    share: Share | None = None  # in place of Bayes' rule
    refit: Refit | None = None  # after the engine's M-step
    hard: bool = False  # every g is 0 or 1, so progress is the share of points that are reassigned
    random: bool = False  # it draws, and so never settles
    equal_spheres: bool = False  # its components all have one weight and one round Σ
    leaps: bool = False  # it extrapolates between its iterations
    trusted: bool = True  # if not, its steps may be wrong, and each g is kept as it came

    @property
    def plain(self) -> bool:
        """Whether its two steps are as the formulas have them, so that it climbs log L."""
        return self.trusted and not self.hard


METHODS = {
    method.name: method
    for method in (
        Method("em"),
        Method("accelerated", leaps=True),
        Method("kmeans", to_nearest, equally_weighted, hard=True, equal_spheres=True),
        Method("stochastic", at_random, hard=True, random=True),
        Method("student", trusted=False),
    )
}
EM = METHODS["em"]
K_MEANS_FAMILY = "EII"  # equal spheres


def assign(
    points: Array, mixture: Mixture, method: str, seed: Sequence[int], assumptions: Assumptions = PLAIN
) -> Array:
    """g as (m, k), by the method of this name."""
    points = as_points(points)
    mixture = Mixture.of(mixture)
    g, _ = assumptions.e_step(points, mixture)
    share = METHODS[method].share
    return share(points, mixture, g, seed) if share else g
