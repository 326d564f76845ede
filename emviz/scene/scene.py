"""A run, made ready to be shown: what holds for all its frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, groupby
from typing import Any

import numpy as np

from .. import limits, options
from ..engine import FAMILIES, METHODS, Mixture, Run, Snapshot, e_step
from ..engine.arrays import Array, Indices, Mask
from ..engine.classes import cross_counts
from .axis import Axis
from .captions import CATALOGUES, NAMES
from .columns import chosen_dims, sizes_of_repeats, subsample, telling_pair
from .inks import FLAGGED, Inking, Marks
from .landscape import Landscape, parameters
from .look import Look, one_line
from .panels import PLOTS, VIEWS, panel_names
from .theme import INKS, THEMES, rgb

MOST_COMPONENTS = len(INKS)
MOST_CLASSES = 10


@dataclass(frozen=True)
class Moment:
    """What one frame shows."""

    step: int
    t: float = 1.0  # how far the picture has moved from the step before to this one
    hurried: bool = False  # part of a fast-forward through many iterations
    closing: bool = False  # the frame that says why the run stopped
    result: bool = False  # at a flag, shows the fit itself instead of U
    opening: bool = False  # the points alone


OPENING = Moment(0, opening=True)


@dataclass(frozen=True)
class Stage:
    """The steps from one add, split or search up to the next."""

    steps: range
    fitted: int  # the step at which its EM ends
    k: int
    undone: bool


class Scene:
    """The columns, points, inks and words with which a run is shown."""

    def __init__(self, run: Run, look: Look | None = None, *, shows_components: bool = True) -> None:
        if not isinstance(run, Run):
            raise ValueError(
                f"expected a Run, not {type(run).__name__}; make one with emviz.fit or emviz.grow, "
                "or pass a Selection's best"
            )
        self.run = run
        self.look = look = look or Look()
        self.future, self.theme, dims = look.future, THEMES[look.theme], look.dims
        self.method, self.family = METHODS[run.settings.method], FAMILIES[run.family]
        self.sequential = run.settings.rule is not None
        self.stages = _stages(run)
        self.most_k = max(stage.k for stage in self.stages)
        if shows_components:
            check_drawable(self.most_k)
        self.panels = panel_names(look.panels, run.settings)
        self.view = next((name for name in self.panels if name in VIEWS), "data")
        columns = run.data.columns
        self.dims = (
            telling_pair(run, tuple(range(len(columns)))) if dims is None else chosen_dims(dims, columns)
        )
        # More steps from unsure to sure than the eye tells apart, yet all fit in a GIF's palette.
        self.shades = 12 if self.most_k <= 8 else 6
        self.shown = subsample(run.data.points)
        self.points = run.data.points[self.shown]
        self.repeats = sizes_of_repeats(self.points[:, self.dims]) if len(self.dims) == 2 else None
        self._inking = lru_cache(maxsize=8)(self._inking_at)
        self.against_classes = lru_cache(maxsize=2)(self._against_classes)
        self.numbers = list(range(MOST_COMPONENTS))  # under which each component is shown, from 0
        self.shaped = self.most_k >= self.theme.shapes_from
        self.has_strip = self.method.trusted  # of g(x), which a student's E-step is not asked for
        self.axes: list[Axis] | None = None  # set to hold them still from one run to the next
        self.check_panels([run])

    def check_panels(self, runs: Sequence[Run]) -> None:
        """Refuse a panel that these runs cannot fill."""
        data, d = self.run.data, self.run.mixture.d
        if "classes" in self.panels and (
            data.classes is None or len(self.against_classes(-1)[0]) > MOST_CLASSES
        ):
            raise ValueError(
                f"the panel 'classes' needs data with up to {MOST_CLASSES} known classes; "
                "give them with the option classes, or leave the panel out"
            )
        if self.view == "surface" and len(self.dims) != 2:
            raise ValueError("the panel 'surface' stands over two columns; name two in dims")
        if self.view == "uncertainty" and len(self.dims) == 1 < d:
            raise ValueError(
                "uncertainty comes from all the columns, and one cannot show it; name two in dims"
            )
        if set(self.panels) & set(PLOTS) and len(data) > limits.PLOT_POINTS:
            raise ValueError(
                f"the bound and the landscape take up to {limits.PLOT_POINTS:,} points; fit a sample"
            )
        if "landscape" in self.panels:
            self._landscape = partial(Landscape, runs, parameters(self.look.over, runs, self.dims[0]))

    @cached_property
    def landscape(self) -> Landscape:
        return self._landscape()

    def players(self, moment: Moment) -> list[tuple["Scene", Moment]]:
        """Each run on show, and where it is at a moment."""
        return [(self, moment)]

    def renumber(self, numbers: list[int], *, shaped: bool) -> None:
        """Show the components under other numbers, with those numbers' inks and markers."""
        self.numbers, self.shaped = numbers, shaped
        self.theme = replace(self.theme, inks=tuple(self.theme.inks[n] for n in numbers))

    def responsibilities(self, step: int, rows: Indices) -> Array | None:
        """The g that inks some of the points at a step."""
        now, source = self.run[step], self.ink_source(step)
        if self.view == "data" and not self.method.plain:
            g = now.responsibilities
            return None if g is None else np.clip(g[rows], 0, 1)  # a student's may be anything
        return None if source is None else e_step(now.points[rows], source)

    def of(self, run: Run) -> "Scene":
        """Another run on the same data, shown in the same way."""
        return Scene(run, replace(self.look, dims=self.dims))

    def say(self, key: str, **values: object) -> str:
        """A caption from the catalogue."""
        return CATALOGUES[self.look.lang][key].format(**values)

    @property
    def algorithm(self) -> str:
        """What made the run, in words."""
        return self.say("name.sequential" if self.sequential else f"name.{self.method.name}")

    def named(self, name: str) -> str:
        """A name from the data. Those of a built-in set are translated."""
        return NAMES[self.look.lang].get(name, name) if self.run.data.source else one_line(name)

    def axis_name(self, column: int, *, unit: bool = True) -> str:
        """A column's name, with its unit if known."""
        name, measure = self.named(self.run.data.columns[column]), self.named(self.run.data.unit)
        return f"{name} ({measure})" if measure and unit else name

    def moment(self, step: int | str) -> Moment:
        """The still picture of a step, counted from the end if negative; or of "data", the points alone."""
        if step == "data":
            return OPENING
        steps = len(self.run)
        step = options.whole("step", step, -steps, steps - 1) % steps
        return Moment(step, closing=step == steps - 1)

    def inking(self, moment: Moment) -> Inking:
        """The ink of every point shown."""
        if moment.opening:
            return Inking.blank(len(self.points))
        now = self._inking(moment.step, moment.result)
        return now if moment.t >= 1 else self._inking(moment.step - 1, False).towards(now, moment.t)

    def marks(self, moment: Moment) -> Marks:
        """How every point shown is drawn."""
        inking, sizes, wrong = self.inking(moment), self.repeats, np.zeros(len(self.points), dtype=bool)
        if self.view == "uncertainty" and not moment.opening:
            doubt = 1 - e_step(self.points, self.run[moment.step].mixture).max(axis=1)
            sizes = np.sqrt(0.25 + 10 * doubt)  # the area grows with it
        elif self.view == "classification" and not moment.opening and self.run.data.classes is not None:
            wrong = self.against_classes(moment.step)[2][self.shown]
        shaped = (
            (inking.owners >= 0)
            & self.shaped
            & (self.ink_source(moment.step) is not None and not moment.opening)
        )
        flagged = (inking.owners == FLAGGED) & (inking.strengths > 0.5)
        return Marks(
            inking.colours(self.theme, self.shades),
            np.where(shaped, np.take(self.numbers, inking.owners), 0),
            flagged,
            sizes,
            wrong,
        )

    def colours(self) -> Array:
        """Every flat colour that a frame can have, as (n, 3) from 0 to 1."""
        owners = [*range(self.most_k), *[FLAGGED] * self.sequential]
        strengths = np.linspace(0, 1, self.shades + 1)
        inking = Inking(np.repeat(owners, len(strengths)), np.tile(strengths, len(owners)))
        tints = (
            self.theme.tints(share)[: self.most_k]
            for share in (self.theme.bar_tint, self.theme.strip_tint)
            if len(self.dims) == 1
        )
        flat = chain(self.theme.furniture(), *tints)
        return np.vstack([[rgb(c) for c in flat], inking.colours(self.theme, self.shades)])

    def ghost(self, moment: Moment) -> Mixture | None:
        """The mixture drawn dashed: the one before the last change of shape."""
        now = self.run[moment.step]
        if now.phase == "E":
            now = self.run[moment.step - 1]
        moved = now.phase in ("M", "split", "undo", "search") and not (moment.hurried or moment.closing)
        moved &= self.view == "data"
        return now.previous if moved else None

    def kept_before(self, snapshot: Snapshot) -> Snapshot:
        """The last fit that was kept before this snapshot's stage: the one that it has to beat."""
        kept = [stage for stage in self.stages[: snapshot.stage] if not stage.undone]
        return self.run[kept[-1].fitted if kept else 0]

    def stage_shown(self, step: int) -> int:
        """The stage whose mixture a step shows: its own, or after an undo the one that was kept."""
        now = self.run[step]
        return self.kept_before(now).stage if now.phase == "undo" else now.stage

    def falls(self, step: int) -> bool:
        """Whether a student's own steps have lowered log L here, which right ones never do."""
        now, before = self.run[step], self.run[step - 1].log_likelihood
        return (
            not self.method.trusted
            and now.phase == "M"
            and now.log_likelihood < before - 1e-9 * (1 + abs(before))
        )

    def flagging(self, moment: Moment) -> bool:
        """Whether a moment is about U."""
        return self.view == "data" and self.run[moment.step].phase == "flag" and not moment.result

    def ink_source(self, step: int) -> Mixture | None:
        """The mixture whose responsibilities ink the points."""
        now = self.run[step]
        if self.view != "data":
            return now.mixture
        return now.previous if now.phase in ("add", "split") else now.g_source

    def yellow(self, step: int, result: bool) -> Mask | None:
        """U, for all the points, at a step that shows it."""
        now = self.run[step]
        return (
            now.low_density if now.phase in ("flag", "add") and self.view == "data" and not result else None
        )

    def _inking_at(self, step: int, result: bool) -> Inking:
        g, U = self.responsibilities(step, self.shown), self.yellow(step, result)
        inking = Inking.blank(len(self.points)) if g is None else Inking.of(g)
        if self.view != "data":
            return Inking(inking.owners, np.ones(len(self.points)))
        return inking if U is None else inking.flagging(U[self.shown])

    def _against_classes(self, step: int) -> tuple[list[Any], Indices, Mask]:
        data, mixture = self.run.data, self.run[step].mixture
        assert data.classes is not None
        return cross_counts(data.classes, e_step(data.points, mixture).argmax(axis=1), mixture.k)


def check_drawable(k: int) -> None:
    """Refuse what no frame can show."""
    if k > MOST_COMPONENTS:
        raise ValueError(f"a picture can show {MOST_COMPONENTS} components, not {k}; lower k or max_k")


def _stages(run: Run) -> list[Stage]:
    stages = []
    for _, group in groupby(range(len(run)), key=lambda step: run[step].stage):
        steps = list(group)
        ending = run[steps[-1]].phase
        fitted = steps[-2] if ending in ("flag", "undo") else steps[-1]
        stages.append(Stage(range(steps[0], steps[-1] + 1), fitted, run[fitted].k, ending == "undo"))
    return stages
