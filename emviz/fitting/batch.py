"""The two steps for many mixtures together, of any k and family.

This is the engine's EM but for one thing: an M-step that has no closed form gets only a round or a few in
each iteration, and settles along with the rest.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

import numpy as np

from ..engine import Family, Floor
from ..engine.arrays import Array, Indices, Mask
from ..engine.constraints import Rule
from ..engine.e_pass import EPass
from ..engine.families import EQUAL, IDENTITY, Shaper, shaper
from ..engine.steps import Steps


class Batch(Steps):
    """The steps for a Stack whose mixtures have these families. It is quickest if they are in `family_order`.

    `held` (n, k) says which components are held at the floor.
    """

    def __init__(
        self, e_pass: EPass, families: Sequence[Family], floor: Floor, held: Mask, rounds: int
    ) -> None:
        super().__init__(e_pass, _shaper_for(families, floor, held, rounds))
        self._families = families
        self._floor = floor
        self._held = held
        self._rounds = rounds

    def only(self, rows: Indices) -> "Batch":
        families = [self._families[n] for n in rows]
        return Batch(self.e_pass, families, self._floor, self._held[rows], self._rounds)

    def with_rounds(self, rounds: int) -> "Batch":
        """The same steps, with more or fewer rounds of an M-step that has no closed form."""
        if rounds == self._rounds:
            return self
        return Batch(self.e_pass, self._families, self._floor, self._held, rounds)


def _shaper_for(families: Sequence[Family], floor: Floor, held: Mask, rounds: int) -> Shaper:
    """Families that meet the floor in the same way do so all at once."""
    groups = []
    for rows in _stretches(map(_kind, families)):
        alike = families[rows]
        own_floor = floor if held[rows].all() else floor.holding(held[rows])
        one_volume = np.array([[family.volume is EQUAL] for family in alike])
        groups.append((rows, shaper(alike[0], _rule_for(alike), own_floor, one_volume, rounds)))
    if len(groups) == 1:
        return groups[0][1]

    def shape(S: Array, N: Array, old: Array | None) -> Array:
        parts = [one(S[rows], N[rows], None if old is None else old[rows]) for rows, one in groups]
        return np.concatenate(parts)

    return shape


def family_order(family: Family) -> tuple[tuple[bool, ...], str]:
    """A key that brings together the families that meet the floor in the same way."""
    return _kind(family), family.name


@cache
def _kind(family: Family) -> tuple[bool, ...]:
    return family.spherical, family.orientation is IDENTITY, family.survives_clipping


def _rule_for(families: Sequence[Family]) -> Rule:
    """One rule that gives each mixture its own family's."""
    rules = [(rows, families[rows.start].rule) for rows in _stretches(families)]
    if len(rules) == 1:
        return families[0].rule

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        return np.concatenate([one(S[rows], w[rows], old[rows], rounds) for rows, one in rules])

    return rule


def _stretches(keys: Iterable[object]) -> list[slice]:
    """Where each stretch of equal keys lies."""
    ends = accumulate(len(list(stretch)) for _, stretch in groupby(keys))
    return [slice(*pair) for pair in pairwise([0, *ends])]
