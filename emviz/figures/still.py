"""`plot`: one step as a figure."""

from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import options
from ..engine import Run, Selection
from ..scene.layout import SIZE, arrange
from ..scene.scene import Scene
from ..scene.theme import SMALL
from ..scene.traces import CHARTS
from .charts import chart
from .panel import Panel
from .selection import VIEWS, BicPanel, SelectionSheet
from .sheet import TABLES, Sheet, data_panel


def plot(
    run: Run | Selection,
    step: int = -1,
    *,
    panels: Any = None,
    dims: Any = None,
    ax: Axes | None = None,
    size: Any = SIZE,
    future: bool = True,
) -> Figure:
    """Draw one step of a run, by default the last. Of a Selection, draw "bic" or "families".

    step    an index into the run; `run.find` gives one
    panels  some of "data" (or "classification", or "uncertainty"), "weights", "classes", "delta_g",
            "log_likelihood", "flagged" and "bic"
    dims    the columns to show, by name or index: one, a pair, or more (or "all") for a grid of pairs;
            by default the pair that parts the components best
    ax      draw one panel ("data" unless `panels` names another) into these axes, and return their figure
    size    width and height in pixels
    future  False hides the part of the charts that is still to come
    """
    if isinstance(run, Selection):
        return _plot_selection(run, panels, ax, size, Scene(run.best, dims=dims, panels="data"))
    scene = Scene(run, dims=dims, panels="data" if ax and panels is None else panels, future=future)
    moment = scene.moment(step)
    if ax is None:
        return Sheet(scene, arrange(scene, size)).show(moment)

    name, *others = scene.panels
    if others or not isinstance(ax, Axes) or len(scene.dims) > 2:
        raise ValueError(
            "ax takes one matplotlib Axes, one panel and at most two dims; call plot once for each"
        )
    panel = _panel_in(ax, scene, name)
    panel.show(panel.state(moment))
    return ax.figure.figure  # the whole figure, also from within a subfigure


def _plot_selection(selection: Selection, panels: Any, ax: Axes | None, size: Any, scene: Scene) -> Figure:
    view, *others = (
        options.choice("panel of a Selection", name, VIEWS) for name in options.several(panels or "bic")
    )
    if others or len(scene.dims) > 2 or (ax and view != "bic"):
        raise ValueError(
            "plot one panel of a Selection at a time, in at most two dims; only 'bic' goes into an ax"
        )
    if ax is None:
        return SelectionSheet(scene, arrange(scene, size), selection, view).finished()
    BicPanel(scene, ax, selection, _unit())
    ax.legend(ncols=2, fontsize="small", reverse=True)
    return ax.figure.figure


def _unit() -> float:
    return matplotlib.rcParams["font.size"] / SMALL  # labels come out as large as the user's own


def _panel_in(ax: Axes, scene: Scene, name: str) -> Panel:
    unit = _unit()
    if name in CHARTS:
        return chart(scene, ax, unit, name, CHARTS[name](scene), indent=0, labelled=True)
    return TABLES.get(name, data_panel(scene))(scene, ax, unit)
