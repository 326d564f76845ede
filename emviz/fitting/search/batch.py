"""The two steps for many mixtures together, of any k and family.

This is the engine's EM but for one thing: an M-step that has no closed form gets only a round or a few in
each iteration, and settles along with the rest.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from ...engine import Family, Floor
from ...engine.arrays import Array, Indices, Mask
from ...engine.families.catalogue import EQUAL, Shaper, shaper
from ...engine.families.constraints import Rule
from ...engine.soundness import are_plain_to_see, are_sound
from ...engine.stack import Stack
from ...engine.steps import AnyPass, Steps
from ..data_checks import BLACKBOARD, has_enough_points


class Course(NamedTuple):
    """What all the batches on one set of points have in common."""

    e_pass: AnyPass
    floor: Floor
    chooses_k: bool

    def has_enough_points(self, k: int, family: Family) -> bool:
        """Whether the points are enough for a model's parameters."""
        m, d = self.e_pass.points.shape
        return has_enough_points(m, d, k, family, self.e_pass.assumptions)


class Stretch(NamedTuple):
    """Neighbouring rows of a Stack that have one family."""

    family: Family
    first: int
    stop: int


class Batch(Steps):
    """The steps for a Stack whose mixtures have some families. It is quickest in `family_order`.

    `held` (n, k) says which components are held at the floor; None if all are.
    """

    def __init__(self, course: Course, stretches: Sequence[Stretch], held: Mask | None, rounds: int) -> None:
        self._course = course
        self._stretches = stretches
        self._held = held
        self._rounds = rounds
        # Families that meet the floor in one way do so all at once.
        self._shapers = [(_rows(alike), self._shaper_for(alike)) for alike in _grouped(stretches, _kind)]
        super().__init__(course.e_pass, self._shape_by_kind)

    @classmethod
    def of(cls, course: Course, families: Sequence[Family], held: Mask | None, rounds: int) -> Self:
        """The Batch for a Stack that has these families, row by row."""
        counts = [(family, len(list(rows))) for family, rows in groupby(families)]
        stops = np.cumsum([count for _, count in counts]).tolist()
        stretches = [Stretch(family, stop - n, stop) for (family, n), stop in zip(counts, stops, strict=True)]
        return cls(course, stretches, held, rounds)

    def only(self, rows: Indices) -> "Batch":
        ends = np.searchsorted(rows, [(one.first, one.stop) for one in self._stretches]).tolist()
        moved = [Stretch(one.family, *pair) for one, pair in zip(self._stretches, ends, strict=True)]
        held = None if self._held is None else self._held[rows]
        return Batch(self._course, [one for one in moved if one.first < one.stop], held, self._rounds)

    def with_rounds(self, rounds: int) -> "Batch":
        """The same steps, with more or fewer rounds of an M-step that has no closed form."""
        return self if rounds == self._rounds else Batch(self._course, self._stretches, self._held, rounds)

    def are_sound(self, stack: Stack, *, at_top: bool) -> Mask:
        """Which of the mixtures may win: they have grounds, and neither an empty component nor a spike."""
        sound = np.empty(len(stack.ks), dtype=bool)
        for alike in _grouped(self._stretches, lambda family: (family.spherical, family.is_diagonal)):
            floor = alike[0].family.floor(self._floor_under(alike))
            sound[_rows(alike)] = are_sound(stack.only(_rows(alike)), floor, self.m, self.assumptions)
        if self._course.chooses_k and not (enough := self._have_enough_points(stack)).all():
            sound &= enough | are_plain_to_see(stack, self.m, self.assumptions)
        if self.m <= BLACKBOARD and not at_top:  # until the floor is let down, a pair looks like a collapse
            sound |= are_plain_to_see(stack, self.m, self.assumptions)
        return sound

    def _have_enough_points(self, stack: Stack) -> Mask:
        enough = np.ones(len(stack.ks), dtype=bool)
        for family, first, stop in self._stretches:
            if not self._course.has_enough_points(stack.k, family):
                ks = stack.ks[first:stop].tolist()
                enough[first:stop] = [self._course.has_enough_points(k, family) for k in ks]
        return enough

    def _floor_under(self, stretches: Sequence[Stretch]) -> Floor:
        floor = self._course.floor
        return floor if self._held is None else floor.holding(self._held[_rows(stretches)])

    def _shaper_for(self, alike: Sequence[Stretch]) -> Shaper:
        is_equal = [one.family.volume is EQUAL for one in alike]
        one_volume = np.repeat(is_equal, [one.stop - one.first for one in alike])[:, None]
        return shaper(alike[0].family, _rule_for(alike), self._floor_under(alike), one_volume, self._rounds)

    def _shape_by_kind(self, S: Array, N: Array, old: Array | None) -> Array:
        sigma = np.empty(S.shape)
        for rows, shape in self._shapers:
            sigma[rows] = shape(S[rows], N[rows], None if old is None else old[rows])
        return sigma


@cache
def family_order(family: Family) -> tuple[tuple[bool, ...], str, str]:
    """A key that brings together the families that meet the floor, and find their axes, in the same way."""
    return _kind(family), family.axes.__name__, family.name


def _kind(family: Family) -> tuple[bool, ...]:
    return family.spherical, family.is_diagonal, family.survives_clipping


def _rule_for(stretches: Sequence[Stretch]) -> Rule:
    """One rule that gives each row its own family's. Families that find their axes alike do so at once."""
    by_axes = []
    for alike in _grouped(stretches, lambda family: family.axes):
        sizes = _side_by_side([(_rows([one]), one.family.sizes) for one in alike])
        by_axes.append((_rows(alike), alike[0].family.axes(sizes)))
    return _side_by_side(by_axes)


def _side_by_side(rules: Sequence[tuple[slice, Rule]]) -> Rule:
    """One rule for the rows of several neighbouring ones."""
    if len(rules) == 1:
        return rules[0][1]
    first = rules[0][0].start
    rules = [(slice(rows.start - first, rows.stop - first), one) for rows, one in rules]

    def rule(S: Array, w: Array, old: Array, rounds: int) -> Array:
        return np.concatenate([one(S[rows], w[rows], old[rows], rounds) for rows, one in rules])

    return rule


def _grouped(stretches: Sequence[Stretch], key: Callable[[Family], object]) -> list[list[Stretch]]:
    """Neighbouring stretches whose families have one key."""
    return [list(alike) for _, alike in groupby(stretches, lambda one: key(one.family))]


def _rows(stretches: Sequence[Stretch]) -> slice:
    return slice(stretches[0].first, stretches[-1].stop)
