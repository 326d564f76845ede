"""A picture as a matplotlib Figure."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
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

STYLED = ("agg.", "font.", "path.", "savefig.", "svg.", "text.")  # the settings that could change a frame
PLAIN: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k.startswith(STYLED)}
EDITABLE: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42}  # text stays text, in TrueType fonts


def plain_style() -> AbstractContextManager[None]:
    """Set a user's style aside for a moment, so that a frame is the same everywhere."""
    return matplotlib.rc_context(PLAIN | EDITABLE)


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
            painter = Painter(
                renderer, self.figure.figure, self._place.unit, self._place, self._place_clipped
            )
            painter.paint(self.marks)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        box = bounds(Group("", self.marks))
        return Bbox(self._place(box.diagonal)) if box else Bbox.null()


class FrameFigure(Figure):
    """A Figure that keeps its text editable, and shows once as a notebook cell's last value."""

    check_output: Callable[[Path], None] | None = None  # refuses a file that it must not replace

    def savefig(self, fname: Any, **options: Any) -> None:
        if self.check_output and isinstance(fname, str | PathLike):
            path = Path(fname)
            if not path.suffix and "format" not in options:  # matplotlib will add a suffix
                path = Path(f"{path}.{self.canvas.get_default_filetype()}")
            self.check_output(path)
        # PdfPages embeds its fonts when it is closed, by the setting that holds then.
        with matplotlib.rc_context({} if isinstance(fname, PdfPages) else EDITABLE):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        png = BytesIO()
        self.savefig(png, format="png", dpi="figure")
        return png.getvalue()


def figure_of(picture: Picture, areas: Sequence[Area] = ()) -> FrameFigure:
    """A picture as a Figure, with a point for each design pixel.

    Each area gets unseen axes, on which a user can plot more.
    """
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
    """Places a frame in the middle of a figure, as large as fits, also once the figure is resized."""

    figure: Figure
    frame: Box

    @property
    def unit(self) -> float:
        _, scale = self._fitted()
        return round(scale * 72 / self.figure.dpi, 6)

    def __call__(self, places: Array) -> Array:
        middle, scale = self._fitted()
        return middle + (places - (self.frame.width / 2, self.frame.height / 2)) * (scale, -scale)

    def _fitted(self) -> tuple[Array, float]:
        """The figure's middle, and how many of its pixels a design pixel takes."""
        corners = self.figure.transFigure.transform([(0, 0), (1, 1)])
        scales = np.ptp(corners, axis=0) / (self.frame.width, self.frame.height)
        return corners.mean(axis=0), float(min(scales))


@dataclass
class _OverBox:
    """Where axes lie, in shares of their figure."""

    place: _InFigure
    box: Box

    def __call__(self, *_: Any) -> Bbox:
        in_pixels = Bbox(self.place(self.box.diagonal))
        return in_pixels.transformed(self.place.figure.transFigure.inverted())


def follow(ax: Axes, area: Area) -> None:
    """Give axes the scales and limits of an area."""
    for axis, set_scale in ((area.x.axis, ax.set_xscale), (area.y.axis, ax.set_yscale)):
        if isinstance(axis, LogAxis):
            set_scale("log")
    ax.set(xlim=area.x.axis.limits, ylim=area.y.axis.limits)
