"""`plot`: one step as a figure, or several as a storyboard."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import options
from .engine import Mixture
from .formats.files import check_not_an_input
from .formats.film import typesetter_for
from .look_options import look_from, takes_look
from .painters.axes import add_legend, paint_into, room_in
from .painters.figure import figure_of
from .results import Dataset, Run, Selection
from .results.public_mixture import is_mixture
from .results.selection import CRITERIA
from .scene.frames.comparison import Comparison
from .scene.frames.drawing import Drawing
from .scene.frames.selection_frames import FRAMES
from .scene.frames.storyboard import MOST_STEPS, storyboard
from .scene.frames.subjects import subject_of
from .scene.look import Look
from .scene.moment import Moment
from .scene.panels.charts.criterion import SelectionPanel
from .scene.panels.panel import Slot
from .scene.scene import Scene


@dataclass(frozen=True)
class When:
    """What is to be drawn: one step or iteration, or a list of them."""

    given: Any
    are_iterations: bool = False

    @property
    def are_several(self) -> bool:
        return isinstance(self.given, Iterable) and not isinstance(self.given, str)

    def moments(self, scene: Scene) -> list[Moment]:
        each = options.several(self.given, MOST_STEPS) if self.are_several else [self.given]
        return [scene.moment(scene.step_after(one) if self.are_iterations else one) for one in each]


@takes_look
def plot(
    run: Run | Selection | Mixture | Dataset | Sequence[Run] | Mapping[str, Run],
    step: Any = None,
    *,
    iteration: Any = None,
    ax: Axes | None = None,
    transparent: bool = False,
    **look: Any,
) -> Figure:
    """Draw one step of a run, by default the last.

    A list of runs, or a dict of them by their labels, is drawn side by side. A Mixture is drawn without data.
    Of a Selection, `panels` may be "bic", "aic", "held_out" or "families"; by default it is its criterion.

    step         An index into the run, such as `run.find` gives; "data" for the points alone;
                 or a list of these for a storyboard, which ends with any chart that `panels` names.
    iteration    In place of `step`: the state after so many iterations, from 0 for the start, or a list.
    ax           Draw one panel ("data" unless `panels` names another) into these axes.
    transparent  Leave out the background.
    """
    chosen = look_from(look, "plot")
    if step is not None and iteration is not None:
        raise ValueError("step and iteration both say what to draw; give one of them")
    if step is None:
        step = 0 if is_mixture(run) else -1
    when = When(step) if iteration is None else When(iteration, are_iterations=True)
    several = when.are_several
    if ax is not None and (not isinstance(ax, Axes) or several):
        raise ValueError("ax takes one matplotlib Axes and one step; call plot once for each")
    if isinstance(run, Selection):
        figure = _plot_selection(run, chosen, ax)
    else:
        if (ax or several) and chosen.panels is None:
            chosen = replace(chosen, panels="data")
        figure = _plot_runs(run, when, chosen, ax)
    if transparent:
        figure.set_facecolor("none")
    return figure


def _plot_runs(runs: Any, when: When, look: Look, ax: Axes | None) -> Figure:
    """One step of a run, of several or of a story; or several steps as a storyboard."""
    subject = subject_of(runs, look, typesetter_for(look.lang))
    scene = subject.lead
    several = when.are_several
    if isinstance(subject, Comparison) and (several or (ax and subject.panels != ["landscape"])):
        raise ValueError(
            "several runs make a frame of their own, at one step; "
            + ("plot each step apart" if several else "only their landscape goes into an ax")
        )
    moments = when.moments(scene)
    if several:
        return _figure(storyboard(subject, moments), scene.moment(-1), scene)
    (moment,) = moments
    if ax is None:
        return _figure(subject.drawing(), moment, scene)
    if len(subject.panels) > 1 or len(scene.dims) > 2:
        raise ValueError("ax takes one panel and at most two dims; call plot once for each")
    panel = subject.panel(subject.panels[0], Slot(room_in(ax), exact=True))
    paint_into(ax, panel.areas[0], panel.marks(moment), scene.theme)
    return ax.figure.figure  # the whole figure, also from within a subfigure


def _plot_selection(selection: Selection, look: Look, ax: Axes | None) -> Figure:
    """One of the frames of a Selection. By default it is the chart of its criterion."""
    names = options.several(selection.criterion if look.panels in (None, "data") else look.panels)
    name, *others = (options.choice("panel of a Selection", one, FRAMES) for one in names)
    scene = Scene(selection.best, look, typesetter_for(look.lang))
    if others or len(scene.dims) > 2 or (ax and name not in CRITERIA):
        raise ValueError(
            "plot one panel of a Selection at a time, in at most two dims; 'families' cannot go into an ax"
        )
    if ax is None:
        return _figure(FRAMES[name](scene, selection), scene.moment(-1), scene)
    panel = SelectionPanel(scene, Slot(room_in(ax), exact=True), selection, name)
    paint_into(ax, panel.areas[0], panel.marks(scene.moment(-1)), scene.theme)
    add_legend(ax, panel.areas[0], panel.legend())
    return ax.figure.figure


def _figure(drawing: Drawing, moment: Moment, scene: Scene) -> Figure:
    figure = figure_of(drawing.picture(moment), drawing.areas)
    figure.check_output = partial(check_not_an_input, inputs=scene.run.data.origin.files)
    return figure
