"""The 14 covariance families of mclust, and its two for one dimension.

A name's letters stand for volume, shape and orientation. Each is Equal for all components, Variable, or the
Identity: round, or along the data's axes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Array
from .constraints import (
    Rule,
    free,
    misfit,
    own_axes,
    proportional,
    same,
    same_determinant,
    same_shape,
    same_spheres,
    same_volume,
    shared_axes,
    spheres,
    upright,
)
from .floor import Floor
from .mixture import Mixture


@dataclass(frozen=True, repr=False)
class Family:
    """A constraint on the covariances: its M-step rule, and how many free numbers it leaves them."""

    name: str
    rule: Rule
    count: Callable[[int, int], int]  # from k and d

    def parameters(self, k: int, d: int) -> int:
        """The free parameters of a whole mixture: weights, means and covariances."""
        return (k - 1) + k * d + self.count(k, d)

    def constrain(self, mixture: Mixture, floor: Floor, old: Mixture | None = None) -> Mixture:
        """The nearest mixture that is in the family and above the floor, and fits no worse than `old`."""
        sigma = self.covariances(
            mixture.covariances, mixture.weights, floor, old.covariances if old else None
        )
        return mixture if sigma is mixture.covariances else replace(mixture, covariances=sigma)

    def covariances(self, S: Array, w: Array, floor: Floor, old: Array | None = None) -> Array:
        """The same, on arrays, which may have further axes in front."""
        if self.name in CLIPPED:
            return floor.clip(self.rule(S, w, S))
        # Clipping would leave the family. So the rule gets an S that is already above the floor, and what
        # it makes is swollen if need be. That is no longer the very best Σ, so the old one may stay.
        spherical = self.name.endswith("II")
        lifted = S if spherical else floor.clip(S)
        sigma = self.rule(lifted, w, same(lifted, w, S) if old is None else old)
        if spherical:  # here swelling is the very best
            return np.maximum(sigma, np.eye(S.shape[-1]) * floor.units.max() ** 2)
        swell = floor.shortfall(sigma)
        if lifted is S and (swell == 1).all():
            return sigma
        sigma = sigma * (swell.max(axis=-1, keepdims=True) if self.name[0] == "E" else swell)[..., None, None]
        if old is None:
            return sigma
        return np.where((misfit(sigma, S, w) <= misfit(old, S, w))[..., None, None, None], sigma, old)

    def __repr__(self) -> str:
        return f"Family({self.name!r})"


def _angles(d: int) -> int:
    return d * (d - 1) // 2


FAMILIES = {
    family.name: family
    for family in (
        Family("EII", upright(same_spheres), lambda k, d: 1),
        Family("VII", upright(spheres), lambda k, d: k),
        Family("EEI", upright(same), lambda k, d: d),
        Family("VEI", upright(same_shape), lambda k, d: k + (d - 1)),
        Family("EVI", upright(same_volume), lambda k, d: 1 + k * (d - 1)),
        Family("VVI", upright(free), lambda k, d: k * d),
        Family("EEE", same, lambda k, d: d + _angles(d)),
        Family("VEE", proportional, lambda k, d: k + (d - 1) + _angles(d)),
        Family("EVE", shared_axes(same_volume), lambda k, d: 1 + k * (d - 1) + _angles(d)),
        Family("VVE", shared_axes(free), lambda k, d: k * d + _angles(d)),
        Family("EEV", own_axes(same), lambda k, d: d + k * _angles(d)),
        Family("VEV", own_axes(same_shape), lambda k, d: k + (d - 1) + k * _angles(d)),
        Family("EVV", same_determinant, lambda k, d: 1 + k * (d - 1) + k * _angles(d)),
        Family("VVV", free, lambda k, d: k * (d + _angles(d))),
        Family("E", same, lambda k, d: 1),
        Family("V", free, lambda k, d: k),
    )
}
UNCONSTRAINED = ("VVV", "V")
CLIPPED = {
    "EEI",
    "VVI",
    "EEE",
    "VVV",
    "E",
    "V",
}  # these stay in the family when their eigenvalues are clipped
