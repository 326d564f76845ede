"""One panel in a user's matplotlib Axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from ..graphics.area import AXES, PAD, TICK, Area
from ..graphics.marks import Array, Box, Group, Mark, Points
from ..graphics.numbers import short
from ..graphics.theme import SMALL, Theme
from . import fonts
from .figure import Marks, follow
from .painter import outline_path


def room_in(ax: Axes) -> Box:
    """A user's axes, in design pixels so large that the labels come out in the user's font size."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    per_pixel = 72 / ax.figure.dpi / _unit()
    return Box(0, 0, float(box.width * per_pixel), float(box.height * per_pixel))


def paint_into(ax: Axes, area: Area, marks: Sequence[Mark], theme: Theme) -> None:
    """Put a panel in a user's axes, which get real limits, ticks and labels that can be changed."""
    follow(ax, area)
    _rule(ax, area, theme)
    if area.equal:  # stays true if a user's layout resizes the axes
        ax.set_box_aspect(area.box.height / area.box.width)
    ax.add_artist(Marks(_without_axes(marks), _RoundAxes(ax, area.box, _unit()), _InData(ax, area)))


def add_legend(ax: Axes, area: Area, entries: Sequence[Points]) -> None:
    """A legend of some marks by their names, in the place that covers fewest of them."""
    handles = []
    for mark in entries:
        ax.add_line(Line2D(*area.values(mark.places).T, linestyle="", marker=""))
        handles.append(Line2D([], [], color=mark.fill, marker=outline_path(mark.outline), label=mark.name))
    ax.legend(handles=handles, ncols=2, fontsize="small")


@dataclass
class _RoundAxes:
    """Places marks round a user's axes: inside the box they stretch, and outside they keep their distance."""

    ax: Axes
    box: Box
    unit: float

    def __call__(self, places: Array) -> Array:
        inside = self.box.nearest(places)
        pixels = self.unit * self.ax.figure.dpi / 72
        return self.ax.transAxes.transform(_shares(self.box, inside)) + (places - inside) * (pixels, -pixels)


@dataclass
class _InData:
    """Places marks at the values that they stand for, whatever limits a user gives the axes."""

    ax: Axes
    area: Area

    def __call__(self, places: Array) -> Array:
        return self.ax.transData.transform(self.area.values(places))


class _ChosenUntilMoved(MaxNLocator):
    """The area's ticks; and once a user has changed the limits, round numbers within the new ones."""

    def __init__(self, labels: dict[float, str], limits: tuple[float, float]) -> None:
        super().__init__(nbins=5, steps=[1, 2, 5, 10])
        self._labels = labels
        self._limits = limits

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return list(self._labels) if (vmin, vmax) == self._limits else super().tick_values(vmin, vmax)

    def label(self, value: float, _position: int) -> str:
        chosen = self.axis is not None and tuple(self.axis.get_view_interval()) == self._limits
        return self._labels.get(value, "") if chosen else short(value, 12)


def _shares(box: Box, places: Array) -> Array:
    """Places as shares of a box, from 0 to 1, right and up."""
    return (places - (box.left, box.bottom)) / (box.width, -box.height)


def _unit() -> float:
    """The length of a design pixel in points, at which small text has the user's font size."""
    return matplotlib.rcParams["font.size"] / SMALL


def _rule(ax: Axes, area: Area, theme: Theme) -> None:
    """Give a user's axes the rules, ticks and names of an area."""
    if not area.ruled:
        ax.set_axis_off()
        return
    unit = _unit()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set(color=theme.rule, linewidth=unit)
    ax.tick_params(
        color=theme.rule, labelcolor=theme.muted, labelsize=SMALL * unit, labelfontfamily=fonts.MAIN
    )
    ax.tick_params(length=TICK * unit, width=unit, pad=PAD * unit)
    for axis, side in ((ax.xaxis, area.x), (ax.yaxis, area.y)):
        axis.set_minor_locator(NullLocator())
        axis.set_ticks([value for value, _ in side.ticks], [label for _, label in side.ticks])
        are_numbers = all(label[-1:].isdigit() for _, label in side.ticks)
        if side.name and are_numbers:
            ticks = _ChosenUntilMoved(dict(side.ticks), side.axis.limits)
            axis.set(major_locator=ticks, major_formatter=FuncFormatter(ticks.label))
        font = fonts.properties(SMALL * unit, families=fonts.writable("".join(side.name)).families)
        axis.label.set(fontproperties=font, color=theme.muted, parse_math=False)
        axis.set_label_text("\n".join(fonts.writable(line).text for line in side.name))
        axis.labelpad = PAD * unit


def _without_axes(marks: Sequence[Mark]) -> list[Mark]:
    """The marks, less those that matplotlib's axes draw by themselves."""
    kept: list[Mark] = []
    for mark in marks:
        if mark.name != AXES:
            kept.append(replace(mark, marks=_without_axes(mark.marks)) if isinstance(mark, Group) else mark)
    return kept
