"""One axis of a panel: the range that it shows, and its ticks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .marks import Array, Mask
from .numbers import nice_steps, short, tick_labels
from .theme import SMALL
from .typesetter import Typesetter

Tick = tuple[float, str]


@dataclass(frozen=True)
class Axis:
    """An unbroken range of values."""

    low: float
    high: float

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.low), float(self.high)

    @property
    def length(self) -> float:
        return float(self.high - self.low)

    def widened(self, length: float) -> Self:
        """The axis of this length that has the same middle."""
        extra = (length - self.length) / 2
        return type(self)(self.low - extra, self.high + extra)

    def holds(self, values: Array) -> Mask:
        """Which of some values are in view."""
        return (values >= self.low) & (values <= self.high)

    def place(self, values: ArrayLike) -> Array:
        """Where values lie along the axis, from 0 to 1."""
        return (np.asarray(values) - self.low) / self.length

    def value(self, places: ArrayLike) -> Array:
        """The inverse of `place`."""
        return self.low + np.asarray(places) * self.length

    def ticks(
        self, pixels: float, typesetter: Typesetter, *, upright: bool, tight: bool = False
    ) -> list[Tick]:
        """Round values whose labels stay clear of each other, and if `tight`, of the panels next door."""

        def room(label: str) -> float:
            return SMALL if upright else typesetter.width(label)

        spacing = (60 if upright else 68) / (1.5 if tight else 1)  # between ticks, in pixels, at least
        gap = 16 if tight else 30  # between their labels
        finest = 1e-15 * max(abs(self.low), abs(self.high))  # the step that floats can still take
        least = min(self.length * spacing / pixels, self.length / 4)
        for step in nice_steps(max(least, finest)):
            ticks = self.multiples(step) or [self._middle_tick()]
            if max(room(label) for _, label in ticks) + gap <= step / self.length * pixels:
                break

        before, after = _overhang(upright, tight)

        def fits(tick: Tick) -> bool:
            value, label = tick
            centre = float(self.place(value)) * pixels
            return centre - room(label) / 2 >= -before and centre + room(label) / 2 <= pixels + after

        return list(filter(fits, ticks)) or list(filter(fits, [self._middle_tick()]))

    def multiples(self, step: float) -> list[Tick]:
        """A tick at each multiple of `step` that is in view."""
        counts = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1)
        values = (counts * step + 0.0).tolist()  # adding 0 turns -0 into 0
        return list(zip(values, tick_labels(values, step), strict=True))

    def _middle_tick(self) -> Tick:
        """A tick near the middle, with enough digits to be in view."""
        middle = float(self.value(0.5))
        digits = int(np.clip(np.log10(abs(middle) / self.length + 1) + 1.9, 1, 15))
        return float(f"{middle:.{digits}g}"), short(middle, digits)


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
