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

TICK, PAD = 4, 4  # the length of a tick, and from there to its label
UNIT = Axis.between(0, 1)
AXES = "axes"  # the name of the marks that a user's matplotlib Axes draws by itself


@dataclass(frozen=True, eq=False)
class Side:
    """The x or the y side of an area."""

    axis: Axis | LogAxis = UNIT
    ticks: Sequence[Tick] = ()
    name: Sequence[str] = ()  # its lines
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
        places = np.empty((len(up) if len(across) == 1 else len(across), 2))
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
    (left, top, right, bottom) = area.box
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
    for at, (_, label) in zip(across, x.ticks, strict=True):
        marks.append(
            text("x tick", label, at, bottom + TICK + x.pad + ASCENT * SMALL, colour, align="center")
        )
    for at, (_, label) in zip(down, y.ticks, strict=True):
        marks.append(text("y tick", label, left - TICK - y.pad, at, colour, align="right", middle=True))
    for n, line in enumerate(x.name):
        baseline = bottom + x.room + ASCENT * SMALL + n * LINE
        marks.append(text("x name", line, (left + right) / 2, baseline, colour, align="center"))
    for n, line in enumerate(y.name, 1 - len(y.name)):
        baseline = left - y.room - DESCENT * SMALL + n * LINE
        marks.append(text("y name", line, baseline, (top + bottom) / 2, colour, align="center", upright=True))
    return Group(AXES, marks)


def lines_through(places: Array) -> list[Array]:
    """A curve as lines, parted at each place that is NaN."""
    gaps = [-1, *np.flatnonzero(np.isnan(places).any(axis=1)).tolist(), len(places)]
    return [places[start + 1 : stop] for start, stop in pairwise(gaps) if stop - start > 2]


def widest(ticks: Sequence[Tick], typesetter: Typesetter) -> float:
    """The width of the longest label."""
    return max((typesetter.width(label) for _, label in ticks), default=0)


def unlabelled(ticks: Sequence[Tick]) -> list[Tick]:
    return [(value, "") for value, _ in ticks]
