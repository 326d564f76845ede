"""One axis of a panel: what range it shows, where it is cut, and its ticks.

A far outlier, or clusters a million widths apart, would squash everything else into a dot. So a stretch of
an axis that is empty, and far longer than all that holds points, is cut out. The parts share one scale.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .marks import Array
from .numbers import nice_steps, short, tick_labels
from .theme import SMALL
from .typesetter import Typesetter

MOST_CUTS = 5
CUT_AT = 4  # a gap this many times as long as all that is left is cut
CUT_SHARE = 0.03  # of the axis, for each cut
MARGIN = 0.04  # the least that is shown beyond the points, as a share of their span
REACH = 0.7  # the most, for the sake of a shape that reaches past them
CUT_REACH = 0.25  # the most on a cut axis, where such a shape may be a million times too long
LONE_SPAN = 6.0  # the span that is shown round a single value

Tick = tuple[float, str]


@dataclass(frozen=True, eq=False)
class Axis:
    """Stretches of one column's values, laid side by side."""

    held: Array  # (n, 2): the first and last value in each stretch
    margins: Array  # (n, 2): what is shown before and after them

    @classmethod
    def between(cls, low: float, high: float) -> Self:
        """An axis from one value to another."""
        return cls(np.array([[low, high]], dtype=np.float64), np.zeros((1, 2)))

    @classmethod
    def around(cls, values: Array, reach: tuple[float, float]) -> Self:
        """An axis that shows every value, and as much of `reach` as costs little."""
        held = _stretches(np.unique(values))
        lengths = held[:, 1] - held[:, 0]
        span = float(lengths.sum()) or LONE_SPAN
        if len(held) == 1:
            usual = span * MARGIN
            round_one_value = span / 2
            most = span * REACH
        else:
            usual = span * (CUT_REACH / len(held))
            round_one_value = span / 8
            most = span * CUT_REACH
        margins = np.full(held.shape, usual)
        margins[lengths == 0] = round_one_value

        wanted_before = held[0, 0] - reach[0] + span * MARGIN / 2
        wanted_after = reach[1] - held[-1, 1] + span * MARGIN / 2
        margins[0, 0] = np.maximum(margins[0, 0], np.minimum(wanted_before, most))
        margins[-1, 1] = np.maximum(margins[-1, 1], np.minimum(wanted_after, most))
        return cls(held, margins)

    @property
    def is_cut(self) -> bool:
        return len(self.held) > 1

    @cached_property
    def length(self) -> float:
        """How many of the data's units the whole axis is worth."""
        return float(self._widths.sum()) / (1 - CUT_SHARE * (len(self.held) - 1))

    @cached_property
    def ends(self) -> Array:
        """(n, 2): the values at which each stretch begins and ends."""
        margins = np.maximum(self.margins, 1e-14 * np.abs(self.held))  # a smaller one would be rounded away
        return self.held + margins * [-1, 1]

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.ends[0, 0]), float(self.ends[-1, 1])

    @cached_property
    def places(self) -> Array:
        """(n, 2): where each stretch begins and ends, from 0 to 1."""
        shares = self._widths / self.length
        stops = np.cumsum(shares + CUT_SHARE) - CUT_SHARE
        return np.column_stack([stops - shares, stops])

    def widened(self, length: float) -> Self:
        """The same axis with wider margins, worth `length` units."""
        extra = (length / self.length - 1) * self._widths.sum()
        return replace(self, margins=self.margins + extra / self.margins.size)

    def place(self, values: ArrayLike) -> Array:
        """Where values lie along the axis, from 0 to 1."""
        if not self.is_cut:
            return (np.asarray(values) - self.ends[0, 0]) / (self.ends[0, 1] - self.ends[0, 0])
        return _follow(values, self.ends.ravel(), self.places.ravel(), 1 / self.length)

    def value(self, places: ArrayLike) -> Array:
        """The inverse of `place`."""
        return _follow(places, self.places.ravel(), self.ends.ravel(), self.length)

    def ticks(
        self, pixels: float, typesetter: Typesetter, *, upright: bool, tight: bool = False
    ) -> list[Tick]:
        """Round values whose labels stay clear of each other, and if `tight`, of the panels next door."""

        def room(label: str) -> float:
            return SMALL if upright else typesetter.width(label)

        spacing = (60 if upright else 80) / (1.5 if tight else 1)  # between ticks, in pixels, at least
        gap = 16 if tight else 30  # between their labels
        finest = 1e-15 * float(np.abs(self.ends).max(axis=1).min())  # the step that floats can still take
        least = max(self.length * spacing / pixels, finest)
        for step in nice_steps(min(least, self.length / 4)):
            stretches = [self._ticks_in(n, step) for n in range(len(self.held))]
            every_tick = [tick for stretch in stretches for tick in stretch]
            if max(room(label) for _, label in every_tick) + gap <= step / self.length * pixels:
                break

        before, after = _overhang(upright, tight)
        kept: list[Tick] = []
        taken: list[tuple[float, float]] = []  # the centre and half the size of each label that is kept
        # One tick from the middle of each stretch comes first, so that none goes unnamed.
        middles = [stretch[len(stretch) // 2] for stretch in stretches]
        for value, label in middles + every_tick:
            centre = float(self.place(value)) * pixels
            half = room(label) / 2
            inside = centre - half >= -before and centre + half <= pixels + after
            if inside and all(abs(centre - other) >= half + other_half + 8 for other, other_half in taken):
                kept.append((value, label))
                taken.append((centre, half))
        return sorted(kept)

    def _ticks_in(self, n: int, step: float) -> list[Tick]:
        """The multiples of `step` in stretch n; or one tick in its middle, if they do not suit it."""
        low, high = self.ends[n]
        first, last = self.held[n]
        is_one_value = first == last and self.is_cut
        is_too_fine = max(-low, high) > 1e15 * step
        if is_one_value or high - low < step or is_too_fine:
            return [_middle_tick(first, last)]
        multiples = np.arange(np.ceil(low / step), np.floor(high / step) + 1)
        values = (multiples * step + 0.0).tolist()  # adding 0 turns -0 into 0
        return list(zip(values, tick_labels(values, step), strict=True))

    @property
    def _widths(self) -> Array:
        return np.diff(self.held)[:, 0] + self.margins.sum(axis=1)


@dataclass(frozen=True)
class LogAxis:
    """An axis on which equal ratios are equally long."""

    limits: tuple[float, float]

    def place(self, values: ArrayLike) -> Array:
        low, high = np.log(self.limits)
        return (np.log(values) - low) / (high - low)

    def value(self, places: ArrayLike) -> Array:
        low, high = np.log(self.limits)
        return np.exp(low + (high - low) * np.asarray(places))


def _overhang(upright: bool, tight: bool) -> tuple[float, float]:
    """How many pixels a label may reach past the beginning of its axis, and past the end."""
    if tight:
        return 6, 6
    if upright:
        return 7, 12  # the lowest number along y keeps clear of the first along x
    return 28, 28


def _middle_tick(first: float, last: float) -> Tick:
    """A tick half-way between two values, with enough digits to lie between them."""
    middle = float(first + last) / 2
    if first == last:
        return middle, short(middle, 7)
    digits = int(np.clip(np.log10(abs(middle) / (last - first) + 1) + 1.9, 1, 15))
    return float(f"{middle:.{digits}g}"), short(middle, digits)


def _stretches(values: Array) -> Array:
    """Sorted, distinct values as (n, 2) ranges, parted at the gaps that deserve a cut."""
    gaps = np.diff(values)
    longest_first = np.argsort(-gaps, kind="stable")
    count = 0
    for n in range(1, min(MOST_CUTS + 1, len(gaps))):
        shortest_cut = gaps[longest_first[n - 1]]
        left_over = gaps[longest_first[n:]].sum()
        if shortest_cut > CUT_AT * left_over:
            count = n
    cuts = np.sort(longest_first[:count])
    firsts = values[np.append(0, cuts + 1)]
    lasts = values[np.append(cuts, -1)]
    return np.column_stack([firsts, lasts])


def _follow(x: ArrayLike, knots: Array, images: Array, slope: float) -> Array:
    """A broken line through (knots, images), continued with `slope` at both ends."""
    x = np.asarray(x, dtype=np.float64)
    within = np.minimum(np.maximum(x, knots[0]), knots[-1])
    return np.interp(x, knots, images) + slope * (x - within)
