"""A picture as a matplotlib Figure, or one panel in a user's Axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from ..engine.arrays import Array
from ..scene.area import AXES, PAD, TICK, Area
from ..scene.axis import LogAxis
from ..scene.marks import Box, Group, Mark, Picture, Points, bounds
from ..scene.numbers import short
from ..scene.theme import SMALL, Theme
from . import fonts
from .painter import Painter, Placing, outline_path
from .style import EDITABLE


class Marks(Artist):
    """An artist that paints marks."""

    def __init__(
        self, marks: Sequence[Mark], place: "_InFigure | _RoundAxes", place_clipped: Placing | None = None
    ) -> None:
        super().__init__()
        self.marks, self._place, self._place_clipped = marks, place, place_clipped
        self.set(zorder=-1, clip_on=False)  # what a user adds lies over it

    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible() and self.figure:
            Painter(renderer, self.figure.figure, self._place.unit, self._place, self._place_clipped).paint(
                self.marks
            )

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        box = bounds(Group("", self.marks))
        return Bbox(self._place(box.corners[[3, 1]])) if box else Bbox.null()


class FrameFigure(Figure):
    """A Figure that keeps its text editable, and shows once as a notebook cell's last value."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages embeds its fonts when it is closed, by the setting that holds then.
        with matplotlib.rc_context({} if isinstance(fname, PdfPages) else EDITABLE):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        png = BytesIO()
        self.savefig(png, format="png", dpi="figure")
        return png.getvalue()


def figure_of(picture: Picture, areas: Sequence[Area] = ()) -> FrameFigure:
    """One point of it is one design pixel. Each area gets unseen axes, on which a user can plot more."""
    dpi = 72 * picture.scale
    width, height = ((side + 1e-6) / dpi for side in picture.size)  # so that rounding down loses no pixel
    figure = FrameFigure((width, height), dpi, facecolor=picture.paper, frameon=True)
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    place = _InFigure(figure, Box(0, 0, *np.divide(picture.size, picture.scale)))
    figure.add_artist(Marks(picture.marks, place))
    for area in areas:
        over = _OverBox(place, area.box)
        ax = figure.add_axes(over().bounds, label=area.name, axes_locator=over)
        _follow(ax, area)
        ax.set_axis_off()
    return figure


def room_in(ax: Axes) -> Box:
    """A user's axes, in design pixels so large that the labels come out in the user's font size."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    per_pixel = 72 / ax.figure.dpi / _unit()
    return Box(0, 0, float(box.width * per_pixel), float(box.height * per_pixel))


def paint_into(ax: Axes, area: Area, marks: Sequence[Mark], theme: Theme) -> None:
    """Put a panel in a user's axes, which get real limits, ticks and labels that can be changed."""
    _follow(ax, area)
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


# These placings are classes, and not closures, so that a figure can be pickled and copied.


@dataclass
class _InFigure:
    """The frame is as large as fits the figure, also once that is resized."""

    figure: Figure
    frame: Box

    @property
    def unit(self) -> float:
        """The length of a design pixel in points."""
        return round(self._fitted()[1] * 72 / self.figure.dpi, 6)

    def __call__(self, places: Array) -> Array:
        middle, scale = self._fitted()
        return middle + (places - (self.frame.width / 2, self.frame.height / 2)) * (scale, -scale)

    def _fitted(self) -> tuple[Array, float]:
        corners = self.figure.transFigure.transform([(0, 0), (1, 1)])
        return corners.mean(axis=0), float(
            min(np.ptp(corners, axis=0) / (self.frame.width, self.frame.height))
        )


@dataclass
class _OverBox:
    """Where axes lie, in shares of their figure."""

    place: _InFigure
    box: Box

    def __call__(self, *_: Any) -> Bbox:
        return Bbox(self.place(self.box.corners[[3, 1]])).transformed(
            self.place.figure.transFigure.inverted()
        )


@dataclass
class _RoundAxes:
    """What lies inside the box stretches with the axes. What lies outside keeps its distance."""

    ax: Axes
    box: Box
    unit: float

    def __call__(self, places: Array) -> Array:
        inside, pixels = np.clip(places, self.box[:2], self.box[2:]), self.unit * self.ax.figure.dpi / 72
        return self.ax.transAxes.transform(_shares(self.box, inside)) + (places - inside) * (pixels, -pixels)


@dataclass
class _InData:
    ax: Axes
    area: Area

    def __call__(self, places: Array) -> Array:
        return self.ax.transData.transform(self.area.values(places))


class _ChosenUntilMoved(MaxNLocator):
    """The scene's ticks; and once a user has changed the limits, round numbers within the new ones."""

    def __init__(self, labels: dict[float, str], limits: tuple[float, float]) -> None:
        super().__init__(nbins=5, steps=[1, 2, 5, 10])
        self._labels, self._limits = labels, limits

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return list(self._labels) if (vmin, vmax) == self._limits else super().tick_values(vmin, vmax)

    def label(self, value: float, _position: int) -> str:
        chosen = self.axis is not None and tuple(self.axis.get_view_interval()) == self._limits
        return self._labels.get(value, "") if chosen else short(value, 12)


def _shares(box: Box, places: Array) -> Array:
    """From 0 to 1, right and up."""
    return (places - (box.left, box.bottom)) / (box.width, -box.height)


def _unit() -> float:
    return matplotlib.rcParams["font.size"] / SMALL


def _follow(ax: Axes, area: Area) -> None:
    for axis, set_scale in ((area.x.axis, ax.set_xscale), (area.y.axis, ax.set_yscale)):
        if isinstance(axis, LogAxis):
            set_scale("log")
        elif axis.is_cut:
            set_scale("function", functions=(axis.place, axis.value))
    ax.set(xlim=area.x.axis.limits, ylim=area.y.axis.limits)


def _rule(ax: Axes, area: Area, theme: Theme) -> None:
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
        if side.name and all(label[-1:].isdigit() for _, label in side.ticks):
            ticks = _ChosenUntilMoved(dict(side.ticks), side.axis.limits)
            axis.set(major_locator=ticks, major_formatter=FuncFormatter(ticks.label))
        font = fonts.properties(SMALL * unit, families=fonts.writable("".join(side.name))[1])
        axis.label.set(fontproperties=font, color=theme.muted, parse_math=False)
        axis.set_label_text("\n".join(fonts.writable(line)[0] for line in side.name))
        axis.labelpad = PAD * unit


def _without_axes(marks: Sequence[Mark]) -> list[Mark]:
    kept = (mark for mark in marks if mark.name != AXES)
    return [
        replace(mark, marks=_without_axes(mark.marks)) if isinstance(mark, Group) else mark for mark in kept
    ]
