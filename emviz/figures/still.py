"""`plot`: one step as a figure, or several as a storyboard."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import options
from ..engine import Run, Selection
from ..scene.contest import Contest, scene_of
from ..scene.layout import arrange
from ..scene.look import SIZE, Look
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from ..scene.traces import CHARTS
from . import fonts
from .charts import chart
from .panel import Panel
from .selection import VIEWS, BicPanel, SelectionSheet
from .sheet import OTHERS, Sheet, data_panel
from .storyboard import MOST_STEPS, Storyboard


def plot(
    run: Run | Selection | Sequence[Run] | Mapping[str, Run],
    step: Any = -1,
    *,
    ax: Axes | None = None,
    transparent: bool = False,
    size: Any = SIZE,
    panels: Any = None,
    dims: Any = None,
    future: bool = True,
    theme: str = "light",
    lang: str = "en",
    title: str | None = None,
    bare: bool = False,
    over: Any = None,
) -> Figure:
    """Draw one step of a run, by default the last. Of a Selection, draw "bic" or "families".

    A list of runs, or a dict of them by their labels, is drawn side by side.

    step         an index into the run, such as `run.find` gives; "data" for the points alone;
                 or a list of these for a storyboard
    ax           draw one panel ("data" unless `panels` names another) into these axes
    transparent  leave out the background
    size         width and height in pixels
    panels       some of "data" (or "classification", "uncertainty" or "surface"), "weights", "classes",
                 "bound", "landscape", "delta_g", "log_likelihood", "flagged", "bic" and "reassigned"
    dims         the columns to show, by name or index: one, a pair, or more (or "all") for a grid of pairs;
                 by default the pair that parts the components best
    future       False hides the part of the charts that is still to come
    theme        "light", "dark" or "print"
    lang         "en", "ru" or "zh-Hant"
    title        your own, in place of the step's
    bare         leave out the title, key and formula, and by default all panels but the data
    over         the landscape's two parameters, such as ("mean 1", "sigma 2"); by default two means
    """
    look = Look(size, panels, dims, future, theme, lang, title, bare, over)
    fonts.require(look.lang)
    several = isinstance(step, Iterable) and not isinstance(step, str)
    if ax is not None and (not isinstance(ax, Axes) or several):
        raise ValueError("ax takes one matplotlib Axes and one step; call plot once for each")
    figure: Figure
    if isinstance(run, Selection):
        figure = _plot_selection(run, look, ax)
    else:
        scene = scene_of(run, replace(look, panels="data") if (ax or several) and panels is None else look)
        if isinstance(scene, Contest) and (several or (ax and scene.panels != ["landscape"])):
            raise ValueError(
                "several runs make a frame of their own at one step; only their landscape goes into an ax"
            )
        if several:
            moments = [scene.moment(one) for one in options.several(step, MOST_STEPS)]
            figure = Storyboard(scene, arrange(scene), moments).finished()
        elif ax:
            figure = _plot_into(ax, scene, scene.moment(step))
        else:
            moment = scene.moment(step)
            figure = Sheet(scene, arrange(scene)).show(moment)
    if transparent:
        figure.set_facecolor("none")
    return figure


def _plot_selection(selection: Selection, look: Look, ax: Axes | None) -> Figure:
    names = options.several(look.panels if look.panels not in (None, "data") else "bic")
    view, *others = (options.choice("panel of a Selection", name, VIEWS) for name in names)
    scene = Scene(selection.best, replace(look, panels="data"), shows_components=view != "bic")
    if others or len(scene.dims) > 2 or (ax and view != "bic"):
        raise ValueError(
            "plot one panel of a Selection at a time, in at most two dims; only 'bic' goes into an ax"
        )
    if ax is None:
        return SelectionSheet(scene, arrange(scene), selection, view).finished()
    BicPanel(scene, ax, selection, _unit())
    ax.legend(ncols=2, fontsize="small", reverse=True)
    return ax.figure.figure


def _plot_into(ax: Axes, scene: Scene, moment: Moment) -> Figure:
    name, *others = scene.panels
    if others or len(scene.dims) > 2:
        raise ValueError("ax takes one panel and at most two dims; call plot once for each")
    panel = _panel_in(ax, scene, name)
    panel.show(panel.state(moment))
    return ax.figure.figure  # the whole figure, also from within a subfigure


def _panel_in(ax: Axes, scene: Scene, name: str) -> Panel:
    if name in CHARTS:
        return chart(scene, ax, _unit(), name, CHARTS[name](scene), indent=0, labelled=True)
    return OTHERS.get(name, data_panel(scene))(scene, ax, _unit())


def _unit() -> float:
    return matplotlib.rcParams["font.size"] / SMALL  # labels come out as large as the user's own
