"""A picture as a matplotlib Figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ..graphics.area import Area
from ..graphics.axis import LogAxis
from ..graphics.marks import Array, Box, Group, Mark, Picture, bounds
from .painter import Painter, Placing
from .style import EDITABLE


class ScaledPlacing(Protocol):
    """A Placing that knows the length of a design pixel in points. Unlike a closure, it can be pickled."""

    @property
    def unit(self) -> float: ...

    def __call__(self, places: Array) -> Array: ...


class Marks(Artist):
    """An artist that paints marks."""

    def __init__(
        self, marks: Sequence[Mark], place: ScaledPlacing, place_clipped: Placing | None = None
    ) -> None:
        super().__init__()
        self.marks = marks
        self._place = place
        self._place_clipped = place_clipped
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

    check_output: Callable[[Path], None] | None = None  # refuses a file that it must not replace

    def savefig(self, fname: Any, **options: Any) -> None:
        if self.check_output and isinstance(fname, str | PathLike):
            path = Path(fname)
            suffix = "" if path.suffix or "format" in options else f".{self.canvas.get_default_filetype()}"
            self.check_output(Path(f"{path}{suffix}"))  # under the name that matplotlib will give it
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
        follow(ax, area)
        ax.set_axis_off()
    return figure


@dataclass
class _InFigure:
    """The frame is as large as fits the figure, also once that is resized."""

    figure: Figure
    frame: Box

    @property
    def unit(self) -> float:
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


def follow(ax: Axes, area: Area) -> None:
    """Give axes the scales and limits of an area."""
    for axis, set_scale in ((area.x.axis, ax.set_xscale), (area.y.axis, ax.set_yscale)):
        if isinstance(axis, LogAxis):
            set_scale("log")
        elif axis.is_cut:
            set_scale("function", functions=(axis.place, axis.value))
    ax.set(xlim=area.x.axis.limits, ylim=area.y.axis.limits)
