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
from ..engine.coordinates import Coordinates
from ..engine.families import EQUAL, IDENTITY, Shaper, shaper
from ..engine.stack import Stack
from .e_pass import EPass

LEAP_ROUNDS = 2


class Batch:
    """For a Stack whose mixtures have these families. It is quickest if they are in `family_order`.

    `held` (n, k) says which components are held at the floor.
    """

    def __init__(self, e_pass: EPass, families: Sequence[Family], floor: Floor, held: Mask) -> None:
        self._e_pass, self._families, self._floor, self._held = e_pass, families, floor, held
        self._assumptions, self._m = e_pass.assumptions, len(e_pass.points)
        self.coordinates = Coordinates(self._assumptions.density, self._m)
        self._shapers: dict[int, Shaper] = {}

    def m_step(self, free: Stack, old: Stack, rounds: int) -> Stack:
        """From what the E-step has summed."""
        return self._assumptions.refit(free, old, self._m, self._shaper(rounds))

    def iterate(self, stack: Stack) -> tuple[Array, Stack]:
        """The objective of each mixture, and the mixtures after an E-step and an M-step."""
        passed = self._e_pass(stack)
        objectives = passed.log_likelihoods + self._assumptions.log_priors(stack)
        return objectives, self.m_step(passed.free, stack, LEAP_ROUNDS)

    def allowed(self, stack: Stack, old: Stack) -> Stack:
        """The nearest mixtures that are in their families, above the floor, and have the old fixed parts."""
        return self._assumptions.allowed(stack, old, self._m, self._shaper(LEAP_ROUNDS))

    def only(self, rows: Indices) -> "Batch":
        """The same for some of the mixtures."""
        return Batch(self._e_pass, [self._families[n] for n in rows], self._floor, self._held[rows])

    def _shaper(self, rounds: int) -> Shaper:
        if rounds not in self._shapers:
            self._shapers[rounds] = self._new_shaper(rounds)
        return self._shapers[rounds]

    def _new_shaper(self, rounds: int) -> Shaper:
        """Families that meet the floor in the same way do so all at once."""
        groups = []
        for rows in _stretches(map(_kind, self._families)):
            families, held = self._families[rows], self._held[rows]
            floor = self._floor if held.all() else self._floor.holding(held)
            one_volume = np.array([[family.volume is EQUAL] for family in families])
            groups.append((rows, shaper(families[0], _rule_for(families), floor, one_volume, rounds)))

        def shape(S: Array, w: Array, old: Array | None) -> Array:
            assert old is not None
            return np.concatenate([one(S[rows], w[rows], old[rows]) for rows, one in groups])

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

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        return np.concatenate([one(S[rows], w[rows], old[rows], rounds) for rows, one in rules])

    return rule


def _stretches(keys: Iterable[object]) -> list[slice]:
    """Where each stretch of equal keys lies."""
    ends = accumulate(len(list(stretch)) for _, stretch in groupby(keys))
    return [slice(*pair) for pair in pairwise([0, *ends])]
