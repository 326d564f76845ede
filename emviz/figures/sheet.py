"""A whole frame: one figure, with its panels in their cells."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..scene.contest import Contest
from ..scene.layout import Box, Layout
from ..scene.scene import Moment, Scene
from ..scene.traces import CHARTS
from .bound import BoundPanel
from .charts import Chart, chart
from .classes import ClassesPanel
from .contest import contestants, shared_chart
from .data import DataPanel
from .landscape import LandscapePanel
from .line import LinePanel
from .pairs import pairs_grid
from .panel import OWN, Panel
from .strips import BandStrip, KeyStrip, TitleStrip
from .surface import SurfacePanel
from .weights import WeightsPanel

STRIPS = {"key": KeyStrip, "title": TitleStrip, "band": BandStrip}
OTHERS: dict[str, type[WeightsPanel | ClassesPanel | BoundPanel | LandscapePanel]] = {
    "weights": WeightsPanel,
    "classes": ClassesPanel,
    "bound": BoundPanel,
    "landscape": LandscapePanel,
}

_STYLED = (
    "agg.",
    "axes.",
    "figure.",
    "font.",
    "lines.",
    "mathtext.",
    "patch.",
    "pdf.",
    "savefig.",
    "path.",
    "text.",
    "xtick.",
    "ytick.",
)
_DEFAULTS: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k.startswith(_STYLED)}


@contextmanager
def plain_style() -> Iterator[None]:
    """Set a user's matplotlib style aside for a moment, so that a frame is the same everywhere."""
    current = dict(dict.items(matplotlib.rcParams))  # its own look-up is slow, and this runs for every frame
    changed = {key: value for key, value in _DEFAULTS.items() if current[key] != value}
    with matplotlib.rc_context(changed) if changed else nullcontext():
        yield


def shows(panel: str, moment: Moment) -> bool:
    """Whether a panel is on show. The opening has only the points."""
    return not moment.opening or panel == "data" or panel in STRIPS


def data_panel(scene: Scene) -> type[LinePanel | DataPanel | SurfacePanel]:
    """The kind of panel for one column, or for two."""
    return SurfacePanel if scene.view == "surface" else LinePanel if len(scene.dims) == 1 else DataPanel


class FrameFigure(Figure):
    """A Figure that shows once as a notebook cell's last value, with or without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with plain_style():
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        png = BytesIO()
        self.savefig(png, format="png", dpi="figure")
        return png.getvalue()


class Sheet:
    """The figure of a scene. One point of it is one design pixel.

    It takes over the figure and axes of an `old` sheet of the same size, since they are slow to make.
    """

    figure: FrameFigure
    canvas: FigureCanvasAgg
    panels: dict[str, Panel]

    def __init__(self, scene: Scene, layout: Layout, old: "Sheet | None" = None) -> None:
        self.scene, self.layout = scene, layout
        dpi = 72 * layout.scale
        width, height = ((side + 1e-6) / dpi for side in layout.size)  # so that rounding down loses no pixel
        with plain_style():
            if old and (old.layout.size, old.layout.scale) == (layout.size, layout.scale):
                self.figure, self.canvas = old.figure, old.canvas
                for panel in old.panels.values():
                    for artist in panel.artists:
                        artist.remove()
            else:
                self.figure = FrameFigure((width, height), dpi)
                self.canvas = FigureCanvasAgg(self.figure)
            self.figure.set_facecolor(scene.theme.paper)
            self._spare = {ax.get_label(): ax for ax in self.figure.axes}
            self.panels = self._panels()
            for ax in self._spare.values():
                ax.remove()

    def show(self, moment: Moment) -> FrameFigure:
        """The figure at a moment."""
        with plain_style():
            for name, panel in self.panels.items():
                panel.show(panel.state(moment))
                if panel.host is not self.figure:
                    panel.host.set_visible(shows(name, moment))
        return self.figure

    def _panels(self) -> dict[str, Panel]:
        scene, layout, cells = self.scene, self.layout, self.layout.cells
        panels: dict[str, Panel] = {}
        if "data" in cells:
            if isinstance(scene, Contest):
                panels["data"] = contestants(scene, cells["data"], self._axes)
            elif len(scene.dims) > 2:
                panels["data"] = pairs_grid(scene, cells["data"], self._axes)
            else:
                kind = data_panel(scene)
                panels["data"] = kind(scene, self._axes("data", kind.place(scene, cells["data"])))
        for name, other in OTHERS.items():
            if name in cells:
                panels[name] = other(scene, self._axes(name, other.place(scene, cells[name])))
        strips = {name: strip for name, strip in STRIPS.items() if name in cells}
        panels |= self._charts([name for name in cells if name in CHARTS])
        return panels | {name: strip(scene, self.figure, layout) for name, strip in strips.items()}

    def _charts(self, names: list[str]) -> dict[str, Panel]:
        scene, cells = self.scene, self.layout.cells
        if isinstance(scene, Contest):
            return {name: shared_chart(scene, cells[name], name, self._axes) for name in names}
        traces = {name: CHARTS[name](scene) for name in names}
        indent = max([50, *map(Chart.indent, traces.values())])  # the same for all, so that they line up
        charts: dict[str, Panel] = {}
        for name, trace in traces.items():
            labelled = name in self.layout.labelled
            ax = self._axes(name, Chart.place(scene, cells[name], indent, labelled))
            charts[name] = chart(scene, ax, 1.0, name, trace, indent, labelled)
        return charts

    def _axes(self, name: str, box: Box) -> Axes:
        width, height = self.layout.frame.width, self.layout.frame.height
        place = (box.left / width, 1 - box.bottom / height, box.width / width, box.height / height)
        if name not in self._spare:
            return self.figure.add_axes(place, label=name, gid=OWN, facecolor="none")
        ax = self._spare.pop(name)
        ax.set(box_aspect=None, xscale="linear", yscale="linear")
        ax.set_position(place)
        ax.xaxis.label.set_text("")
        ax.yaxis.label.set_text("")
        ax.set_visible(True)
        return ax
