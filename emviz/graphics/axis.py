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
MARGIN, REACH = 0.04, 0.7  # beyond the points: at least, and at most for the sake of an ellipse
CUT_REACH = 0.25  # the same on a cut axis, where an ellipse may be a million times too long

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
        span = float(np.diff(held).sum()) or 6.0
        margins = np.full(held.shape, span * (MARGIN if len(held) == 1 else CUT_REACH / len(held)))
        margins[np.diff(held)[:, 0] == 0] = span / 2 if len(held) == 1 else span / 8
        most = span * (REACH if len(held) == 1 else CUT_REACH)
        wanted = np.array([held[0, 0] - reach[0], reach[1] - held[-1, 1]]) + span * MARGIN / 2
        margins.flat[[0, -1]] = np.maximum(margins.flat[[0, -1]], np.minimum(wanted, most))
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
        return self.held + np.maximum(self.margins, 1e-14 * np.abs(self.held)) * [-1, 1]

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

        least = max(
            self.length * (60 if upright else 80) / (1.5 if tight else 1) / pixels,
            1e-15 * float(np.abs(self.ends).max(axis=1).min()),
        )
        for step in nice_steps(min(least, self.length / 4)):
            parts = [self._ticks_in(n, step) for n in range(len(self.held))]
            if (
                max(room(label) for part in parts for _, label in part) + (16 if tight else 30)
                <= step / self.length * pixels
            ):
                break

        kept: list[Tick] = []
        taken: list[tuple[float, float]] = []
        # One tick from the middle of each stretch comes first, so that none goes unnamed.
        for value, label in [part[len(part) // 2] for part in parts] + [t for part in parts for t in part]:
            centre = float(self.place(value)) * pixels
            half = room(label) / 2
            # The lowest number along y keeps clear of the first along x.
            before, after = (6, 6) if tight else (7, 12) if upright else (28, 28)
            inside = centre - half >= -before and centre + half <= pixels + after
            if inside and all(abs(centre - other) >= half + reach + 8 for other, reach in taken):
                kept.append((value, label))
                taken.append((centre, half))
        return sorted(kept)

    def _ticks_in(self, n: int, step: float) -> list[Tick]:
        (low, high) = self.ends[n]
        (first, last) = self.held[n]
        if (first == last and self.is_cut) or high - low < step or max(-low, high) > 1e15 * step:
            middle = float(first + last) / 2
            digits = (
                7 if first == last else int(np.clip(np.log10(abs(middle) / (last - first) + 1) + 1.9, 1, 15))
            )
            return [(float(f"{middle:.{digits}g}") if first < last else middle, short(middle, digits))]
        values = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0).tolist()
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


def _stretches(values: Array) -> Array:
    """Sorted, distinct values as (n, 2) ranges, parted at the gaps that deserve a cut."""
    gaps = np.diff(values)
    order = np.argsort(-gaps, kind="stable")
    worthy = [
        n
        for n in range(1, min(MOST_CUTS + 1, len(gaps)))
        if gaps[order[n - 1]] > CUT_AT * gaps[order[n:]].sum()
    ]
    cuts = np.sort(order[: max(worthy, default=0)])
    return np.column_stack([values[np.append(0, cuts + 1)], values[np.append(cuts, -1)]])


def _follow(x: ArrayLike, knots: Array, images: Array, slope: float) -> Array:
    """A broken line through (knots, images), continued with `slope` at both ends."""
    x = np.asarray(x, dtype=np.float64)
    return np.interp(x, knots, images) + slope * (x - np.minimum(np.maximum(x, knots[0]), knots[-1]))
