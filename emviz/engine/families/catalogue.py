"""The 14 covariance families of mclust, and its two for one dimension.

    Σⱼ = λⱼ Dⱼ Aⱼ Dⱼᵀ      volume λ, shape A, orientation D

Each of the three is equal for all components, variable, or the identity: round, or along the data's axes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property

import numpy as np

from ..arrays import Array, Mask
from ..basic import shares_of
from ..covariances import MOST_TILTED, diagonals
from ..densities import DENSITIES
from ..mixture import Mixture
from .constraints import (
    MOST_ROUNDS,
    Rule,
    any_axes,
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


class Part(Enum):
    """What the components have of a volume, a shape or an orientation."""

    EQUAL = "equal"
    VARIABLE = "variable"
    IDENTITY = "identity"

    def copies(self, k: int) -> int:
        """How many of this part are fitted for k components."""
        return {Part.VARIABLE: k, Part.EQUAL: 1, Part.IDENTITY: 0}[self]


EQUAL, VARIABLE, IDENTITY = Part
# From the unconstrained covariances, how many points stand behind each, and any old Σ, to the best Σ of a
# family above the floor. The arrays may have further axes in front.
Shaper = Callable[[Array, Array, Array | None], Array]


@dataclass(frozen=True, eq=False, repr=False)
class Family:
    """A constraint on the covariances, and the M-step that keeps to it."""

    name: str
    volume: Part
    shape: Part
    orientation: Part
    axes: Callable[[Rule], Rule]  # finds the axes of each Σ,
    sizes: Rule  # and this its size along them
    one_dimensional: bool = False

    @cached_property
    def rule(self) -> Rule:
        """The M-step for Σ, without the floor."""
        return self.axes(self.sizes)

    def parameters(self, k: int, d: int) -> int:
        """The free parameters of a whole mixture: weights, means and covariances."""
        return (k - 1) + k * d + self.covariance_parameters(k, d)

    def covariance_parameters(self, k: int, d: int) -> int:
        """The free parameters of the k covariances: volumes, shapes and angles."""
        shapes = self.shape.copies(k) * (d - 1)
        angles = self.orientation.copies(k) * d * (d - 1) // 2
        return self.volume.copies(k) + shapes + angles

    @cached_property
    def is_diagonal(self) -> bool:
        """Whether no Σ of the family has any correlations."""
        return self.orientation is IDENTITY or self.one_dimensional or self.name in DENSITIES

    @property
    def iterative(self) -> bool:
        """Whether its rule has no closed form."""
        return self.axes is shared_axes or self.sizes in (same_shape, proportional)

    @property
    def unconstrained(self) -> bool:
        """Whether every component has a Σ wholly its own."""
        return self.volume is self.shape is self.orientation is VARIABLE

    @property
    def shares_nothing(self) -> bool:
        """Whether one component's Σ has no say in another's."""
        return EQUAL not in (self.volume, self.shape, self.orientation)

    @property
    def spherical(self) -> bool:
        """Whether the components are round."""
        return self.shape is IDENTITY

    @cached_property
    def survives_clipping(self) -> bool:
        """Whether a Σ of the family is still in it once its eigenvalues are clipped."""
        return {self.shape, self.orientation} <= {self.volume, IDENTITY}

    def floor(self, floor: Floor) -> Floor:
        """The floor in a form that the family's Σ can take."""
        if self.spherical:
            return floor.round
        return floor.upright if self.is_diagonal else floor

    def shaper(self, floor: Floor, rounds: int = MOST_ROUNDS) -> Shaper:
        """The family's M-step for Σ, above a floor."""
        return shaper(self, self.rule, floor, self.volume is EQUAL, rounds)

    def collapsing(self, mixture: Mixture, floor: Floor, scatters: Callable[[], Array]) -> Mask:
        """Which components only the floor keeps from a collapse. `scatters` gives their unconstrained Σ.

        Where the floor is met by swelling, Σ itself may stay above it. The unconstrained one then tells.
        """
        collapsed = floor.collapsed(mixture)
        if self.survives_clipping:
            return collapsed
        flat = floor.directions_on(scatters())
        if self.shape is VARIABLE:
            collapsed = collapsed | (flat > 0)
        if self.volume is VARIABLE:
            collapsed = collapsed | (flat >= max(1, floor.wide_directions))
        return collapsed

    def __repr__(self) -> str:
        return f"Family({self.name!r})"


def shaper(kind: Family, rule: Rule, floor: Floor, one_volume: bool | Mask, rounds: int) -> Shaper:
    """The M-step for Σ by a rule that meets the floor as this kind of family does."""
    floor = kind.floor(floor)

    def shape(S: Array, N: Array, old: Array | None) -> Array:
        if rule is free:
            return floor.clip(S)
        w = shares_of(N)
        if kind.survives_clipping:
            return floor.clip(rule(S, w, S, rounds))
        return _swollen(rule, S, w, floor, old, one_volume, rounds)

    return shape


def _swollen(
    rule: Rule, S: Array, w: Array, floor: Floor, old: Array | None, one_volume: bool | Mask, rounds: int
) -> Array:
    """A rule's Σ above the floor, where clipping would take it out of its family.

    The rule gets an S that is already above the floor, and what it makes is swollen if need be. That is no
    longer the very best Σ, so the old one stays if it fits better.
    """
    lifted = floor.clip(S)
    sigma = rule(lifted, w, same(lifted, w, S, 1) if old is None else old, rounds)
    swell = floor.shortfall(sigma)
    touched = ((swell > 1) | (diagonals(lifted) > diagonals(S)).any(axis=-1)).any(axis=-1)
    if not touched.any():
        return sigma
    sigma = sigma * np.where(one_volume, swell.max(axis=-1, keepdims=True), swell)[..., None, None]
    if old is not None:
        both = np.array([sigma[touched], old[touched]])
        new_misfit, old_misfit = misfit(both, S[touched], w[touched])
        sigma[touched] = np.where((new_misfit <= old_misfit)[:, None, None, None], *both)
    return sigma


FAMILIES = {
    family.name: family
    for family in (
        Family("EII", EQUAL, IDENTITY, IDENTITY, upright, same_spheres),
        Family("VII", VARIABLE, IDENTITY, IDENTITY, upright, spheres),
        Family("EEI", EQUAL, EQUAL, IDENTITY, upright, same),
        Family("VEI", VARIABLE, EQUAL, IDENTITY, upright, same_shape),
        Family("EVI", EQUAL, VARIABLE, IDENTITY, upright, same_volume),
        Family("VVI", VARIABLE, VARIABLE, IDENTITY, upright, free),
        Family("EEE", EQUAL, EQUAL, EQUAL, any_axes, same),
        Family("VEE", VARIABLE, EQUAL, EQUAL, any_axes, proportional),
        Family("EVE", EQUAL, VARIABLE, EQUAL, shared_axes, same_volume),
        Family("VVE", VARIABLE, VARIABLE, EQUAL, shared_axes, free),
        Family("EEV", EQUAL, EQUAL, VARIABLE, own_axes, same),
        Family("VEV", VARIABLE, EQUAL, VARIABLE, own_axes, same_shape),
        Family("EVV", EQUAL, VARIABLE, VARIABLE, any_axes, same_determinant),
        Family("VVV", VARIABLE, VARIABLE, VARIABLE, any_axes, free),
        Family("E", EQUAL, EQUAL, EQUAL, any_axes, same, one_dimensional=True),
        Family("V", VARIABLE, VARIABLE, VARIABLE, any_axes, free, one_dimensional=True),
    )
}


@cache
def family_called(name: str) -> Family:
    """One of FAMILIES. A density with no covariances to fit has a free family of its own name."""
    return replace(FAMILIES["VVV"], name=name) if name in DENSITIES else FAMILIES[name]


def families_for(d: int) -> list[Family]:
    """The families that can be fitted in d dimensions."""
    families = [family for family in FAMILIES.values() if family.one_dimensional == (d == 1)]
    return [family for family in families if family.is_diagonal or d <= MOST_TILTED]


def family_for(name: str, d: int) -> Family:
    """The family of this name, or what it comes to in d dimensions. In one, only the volume is left."""
    family = family_called(name)
    if family.one_dimensional == (d == 1) or name not in FAMILIES:
        return family
    return next(f for f in families_for(min(d, 2)) if f.volume is f.shape is f.orientation is family.volume)
