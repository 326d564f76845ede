"""The rectangle in which a panel plots: from values to pixels and back, and the axes along its sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .axis import Axis, LogAxis, Tick
from .marks import ASCENT, DESCENT, Array, Box, Group, Mark, Path
from .theme import LINE, SMALL, Theme
from .typesetter import Typesetter

TICK = 4  # the length of a tick
PAD = 4  # from a tick to its label
UNIT = Axis(0, 1)
AXES = "axes"  # the name of the marks that a user's matplotlib Axes draws by itself


@dataclass(frozen=True, eq=False)
class Side:
    """The x or the y side of an area."""

    axis: Axis | LogAxis = UNIT
    ticks: Sequence[Tick] = ()
    name: Sequence[str] = ()  # the lines of the axis's name
    room: float = 0  # for the ticks' labels, between the axis and its name
    pad: float = PAD


@dataclass(frozen=True, eq=False)
class Area:
    """A box with values along its sides."""

    name: str
    box: Box
    x: Side = Side()
    y: Side = Side()
    ruled: bool = True  # whether its axes are drawn
    equal: bool = False  # whether x and y share a scale

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Where values lie on the frame, as (n, 2)."""
        across = np.atleast_1d(self.x.axis.place(x))
        up = np.atleast_1d(self.y.axis.place(y))
        count = len(up) if len(across) == 1 else len(across)  # a single x goes with every y, and vice versa
        places = np.empty((count, 2))
        places[:, 0] = self.box.left + across * self.box.width
        places[:, 1] = self.box.bottom - up * self.box.height
        return places

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Where one pair of values lies."""
        across, down = self.pixels(x, y)[0].tolist()
        return across, down

    def values(self, pixels: Array) -> Array:
        """The inverse of `pixels`."""
        across, up = (self.from_corner(pixels) / (self.box.width, self.box.height)).T
        return np.column_stack([self.x.axis.value(across), self.y.axis.value(up)])

    def from_corner(self, pixels: Array) -> Array:
        """From pixels of the frame to pixels right and up from the lower left corner."""
        return (pixels - (self.box.left, self.box.bottom)) * (1, -1)

    def on_frame(self, from_corner: Array) -> Array:
        """The inverse of `from_corner`."""
        return from_corner * (1, -1) + (self.box.left, self.box.bottom)

    def level(self, y: float) -> Array:
        """A line across the area."""
        down = self.at(self.x.axis.limits[0], y)[1]
        return np.array([(self.box.left, down), (self.box.right, down)])

    def plotted(self, marks: Sequence[Mark], overhang: float = 0) -> Group:
        """Marks that stand for values. They are clipped, and in a user's axes they follow the limits."""
        return Group("plotted", marks, self.box.padded(overhang))


def axes_marks(area: Area, typesetter: Typesetter, theme: Theme) -> Group:
    """Two pale axes, with their ticks and names."""
    left, top, right, bottom = area.box
    x = area.x
    y = area.y
    across = area.pixels([value for value, _ in x.ticks], y.axis.limits[0])[:, 0].tolist()
    down = area.pixels(x.axis.limits[0], [value for value, _ in y.ticks])[:, 1].tolist()
    lines = [[(left, top), (left, bottom), (right, bottom)]]
    lines += [[(at, bottom), (at, bottom + TICK)] for at in across]
    lines += [[(left - TICK, at), (left, at)] for at in down]
    marks: list[Mark] = [Path("rules", [np.array(line) for line in lines], theme.rule, crisp=True)]

    text = typesetter.text
    colour = theme.muted
    baseline = bottom + TICK + x.pad + ASCENT * SMALL
    for at, (_, label) in zip(across, x.ticks, strict=True):
        marks.append(text("x tick", label, at, baseline, colour, align="center"))
    for at, (_, label) in zip(down, y.ticks, strict=True):
        marks.append(text("y tick", label, left - TICK - y.pad, at, colour, align="right", middle=True))
    for n, line in enumerate(x.name):
        baseline = bottom + x.room + ASCENT * SMALL + n * LINE
        marks.append(text("x name", line, (left + right) / 2, baseline, colour, align="center"))
    for n, line in enumerate(y.name):
        lines_after = len(y.name) - 1 - n  # the last line is the nearest to the axis
        baseline = left - y.room - DESCENT * SMALL - lines_after * LINE
        marks.append(text("y name", line, baseline, (top + bottom) / 2, colour, align="center", upright=True))
    return Group(AXES, marks)


def lines_through(places: Array) -> list[Array]:
    """A curve as lines, parted at each place that is NaN."""
    gaps = [-1, *np.flatnonzero(np.isnan(places).any(axis=1)).tolist(), len(places)]
    lines = [places[before + 1 : after] for before, after in pairwise(gaps)]
    return [line for line in lines if len(line) > 1]


def widest(ticks: Sequence[Tick], typesetter: Typesetter) -> float:
    """The width of the longest label."""
    return max((typesetter.width(label) for _, label in ticks), default=0)


def unlabelled(ticks: Sequence[Tick]) -> list[Tick]:
    """The same ticks without their labels."""
    return [(value, "") for value, _ in ticks]
