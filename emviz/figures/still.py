"""`plot`: one step as a figure."""

from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..engine import Run
from ..scene.layout import SIZE, arrange, panel_names
from ..scene.scene import Scene
from ..scene.theme import SMALL
from ..scene.traces import CHARTS
from .charts import chart
from .data import DataPanel
from .panel import Panel
from .sheet import Sheet
from .weights import WeightsPanel


def plot(
    run: Run,
    step: int = -1,
    *,
    panels: Any = None,
    dims: Any = None,
    ax: Axes | None = None,
    size: Any = SIZE,
    future: bool = True,
) -> Figure:
    """Draw one step of a run, by default the last.

    step    an index into the run; `run.find` gives one
    panels  some of "data", "weights", "delta_g", "log_likelihood", "flagged" and "bic"
    dims    the two columns to show, by name or index; by default those that part the components best
    ax      draw one panel ("data" unless `panels` names another) into these axes, and return their figure
    size    width and height in pixels
    future  False hides the part of the charts that is still to come
    """
    scene = Scene(run, dims, future=future)
    moment = scene.moment(step)
    if ax is None:
        return Sheet(scene, arrange(scene, size, panels)).show(moment)

    name, *others = panel_names("data" if panels is None else panels, run.settings.rule)
    if others or not isinstance(ax, Axes):
        raise ValueError("ax takes one matplotlib Axes and one panel; call plot once for each")
    panel = _panel_in(ax, scene, name)
    panel.show(panel.state(moment))
    return ax.figure.figure  # the whole figure, also from within a subfigure


def _panel_in(ax: Axes, scene: Scene, name: str) -> Panel:
    unit = matplotlib.rcParams["font.size"] / SMALL  # labels come out as large as the user's own
    if name in CHARTS:
        return chart(scene, ax, unit, name, CHARTS[name](scene), indent=0, labelled=True)
    return (DataPanel if name == "data" else WeightsPanel)(scene, ax, unit)
