"""The frames of several runs on the same columns, played in step."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...engine import METHODS
from ...engine.basic import bayes_rule
from ...engine.stopping import Tolerance
from ...graphics.axis import Axis
from ...graphics.typesetter import Typesetter
from ...language.formulas import Variant, formulas
from ...results import Dataset, Run
from ...results.column_names import are_stand_ins, places_of
from ...results.matching import matched
from ...results.run import have_same_held_out, have_same_points
from ..layout import Contents, Page, is_narrow, page_of
from ..look import Look
from ..moment import Moment
from ..narration import headings, speech
from ..narration.headings import Heading
from ..narration.verdicts import Band, band_of_no_step
from ..panels import PANELS, panel_names, stopping_chart, view_among, with_role
from ..panels.charts.shared_chart import ROW
from ..panels.panel import Panel, Slot
from ..scene import MOST_COMPONENTS, Scene, check_drawable
from .drawing import Drawing, compose, contents_of

MOST_RUNS = 6
MOST_PATHS = 50
OPTIONS = ("prior", "noise", "known", "fixed", "gaps")  # of a Variant
COLUMN = 330  # for the chart


@dataclass(frozen=True, eq=False)
class Comparison:
    """A Subject with a scene for each run. The longest run leads."""

    lead: Scene
    scenes: Sequence[Scene]
    panels: Sequence[str]

    @classmethod
    def of(
        cls,
        runs: Sequence[Run],
        labels: Sequence[str],
        look: Look,
        typesetter: Typesetter,
        fixed_axes: tuple[Axis, ...] = (),
    ) -> Self:
        """Some runs side by side, or else an error. Without labels, each is named by what sets it apart."""
        panels = _checked_panels(look.panels, runs)
        first = Scene(runs[0], look, typesetter, view_among(panels), fixed_axes)
        if len({run.assumptions.density.name for run in runs}) > 1:
            raise ValueError("side by side needs runs with one density; plot the others apart")
        if len(first.dims) > 2:
            raise ValueError("side by side shows one column or a pair; name at most two in dims")
        plain = [
            replace(first, run=run, look=replace(look, dims=first.dims), beside=tuple(runs)) for run in runs
        ]
        for scene in plain:
            scene.check_letters()
        check_drawable(max(scene.most_k for scene in plain))
        scenes = [
            replace(scene, numbers=_matched(scene, first), label=_lettered(scene, label))
            for scene, label in zip(plain, labels or _labels(plain), strict=True)
        ]
        longest = max(scenes, key=lambda scene: (scene.run[-1].stage, scene.run[-1].iteration))
        subject = cls(longest, scenes, panels)
        for name in panels:
            PANELS[name].check(subject)
        return subject

    def moments(self, moment: Moment) -> list[Moment]:
        return [self._follow(scene, moment) for scene in self.scenes]

    def heading(self, moment: Moment) -> Heading:
        lead = self.lead
        heading = headings.heading(lead, moment, self._title(moment), name=lead.words.data_name, family="")
        if len({scene.words.data_name for scene in self.scenes}) > 1:
            heading = replace(heading, name="")
        # The runs differ in k, and in where they end. Each says so for itself.
        return replace(heading, where="") if lead.sequential or moment.closing else heading

    def band(self, moment: Moment) -> Band:
        lead = self.lead
        beat = self._beat(moment)
        squares = beat == "flag" and all(scene.run.settings.rule != "article" for scene in self.scenes)
        each = [Variant.of(scene.run) for scene in self.scenes]
        # The formulas with noise or known labels also hold for a run that has none.
        widest = replace(each[0], noise=any(one.noise for one in each), known=any(one.known for one in each))
        verdict = lead.words.say("verdict.squared") if squares else ""
        return band_of_no_step(lead, moment) or Band(formulas(beat, lead.family, widest), verdict)

    def speech(self, moment: Moment) -> list[str]:
        said = [self._title(moment), speech.explanation(self.lead, moment, self._wording)]
        for scene, at in zip(self.scenes, self.moments(moment), strict=True):
            if not scene.hides_values and (standing := speech.standing(scene, at, with_k=True)):
                said.append(f"{scene.label}: {', '.join(standing)}.")
        return said

    def panel(self, name: str, slot: Slot) -> Panel:
        make = PANELS[name].compared
        assert make
        return make(self, slot)

    def frame(self, size: tuple[int, int] | None = None, scale: float | None = None) -> tuple[Page, Contents]:
        """Its page, at the size that was asked for or at another, and what that has to hold."""
        contents = contents_of(self.lead, self.panels)
        page = page_of(self.lead.look, size or self.lead.look.size, scale)
        # Two planes are larger beside their chart than over it.
        counts_in_a_row = (3,) if len(self.lead.dims) > 1 else (2, 3)
        in_a_row = len(self.scenes) in counts_in_a_row and not contents.plots
        legend = ROW * len(self.scenes) if is_narrow(page.frame) else 0
        return page, replace(contents, column=None if in_a_row else COLUMN, legend=legend)

    def drawing(self, size: tuple[int, int] | None = None, scale: float | None = None) -> Drawing:
        """Its frame, laid out."""
        page, contents = self.frame(size, scale)
        return compose(self, contents, self.panel, page)

    @property
    def _shows_U(self) -> bool:
        """Whether a sequential run that has ended shows its last U, and not its fit alone."""
        return "flagged" in self.panels and self.lead.view.follows_steps

    @property
    def _wording(self) -> str:
        """The key of the captions' wording: that of the runs' method, if they have the same one."""
        names = {scene.method.name for scene in self.scenes}
        return names.pop() if len(names) == 1 else "mixed"

    def _beat(self, moment: Moment) -> str:
        """The key of a moment's formulas. They are the step's only if all the runs take the same steps."""
        if all(scene.method.equal_spheres for scene in self.scenes):
            return "comparison.kmeans"
        kinds = {(one.formulas("M"), one.formulas("E"), one.method, one.sequential) for one in self.scenes}
        if len(kinds) == 1 and not (self.lead.method.hard or moment.closing or moment.hurried):
            return headings.beat_of(self.lead, moment)
        return "flag" if self._shows_U else "comparison"

    def _title(self, moment: Moment) -> str:
        if not have_same_points(self.lead.beside) and (moment.opening or self.lead.view.classifies):
            # The usual titles count the lead's points.
            return self.lead.words.say("title.opening.several" if moment.opening else "title.classification")
        if moment.skipped and self.lead.sequential:  # each run is at an iteration of its own
            return self.lead.words.say("title.skipped.several")
        counts_errors = self.lead.view.classifies and self.lead.run.data.classes is not None
        if moment.closing and not counts_errors:
            return self.lead.words.say("title.comparison.flagged" if self._shows_U else "title.comparison")
        return headings.step_title(self.lead, moment, self._wording)

    def _follow(self, scene: Scene, moment: Moment) -> Moment:
        """Where one run is at a moment. Sequential runs keep step by stage, and one that has ended waits."""
        if moment.opening:
            return moment
        if self.lead.sequential and scene.sequential:
            step = _step_in_stage(scene, self.lead, moment.step)
        else:
            step = _step_in_iteration(scene, self.lead, moment.step)
        if moment.closing or step >= len(scene.run):
            if self._shows_U:
                last_flag = max(n for n, now in enumerate(scene.run) if now.phase == "flag")
                return Moment(last_flag, closing=True)
            return replace(scene.moment(-1), result=scene.sequential)
        phase = self.lead.run[moment.step].phase
        if phase == "M" and _leaps_after(scene, step) and not _leaps_after(self.lead, moment.step):
            # The lead has no beat for this run's leap, which therefore shares the M-step's.
            if moment.t <= 0.5:
                return replace(moment, step=step, t=2 * moment.t)
            return replace(moment, step=step + 1, t=2 * moment.t - 1)
        glides = step > 0 and scene.run[step].phase == phase
        return replace(moment, step=step, t=moment.t if glides else 1.0)


def _leaps_after(scene: Scene, step: int) -> bool:
    return step + 1 < len(scene.run) and scene.run[step + 1].phase == "leap"


def _step_in_iteration(scene: Scene, lead: Scene, step: int) -> int:
    """The step of a scene that answers to one of the lead's, when leaps are left out of the count."""
    count = bisect_right(lead.steps_without_leaps, step) - 1
    if count >= len(scene.steps_without_leaps):
        return len(scene.run)
    own = scene.steps_without_leaps[count]
    return own + 1 if lead.run[step].phase == "leap" and _leaps_after(scene, own) else own


def _step_in_stage(scene: Scene, lead: Scene, step: int) -> int:
    """The step of a scene that answers to one of the lead's. It is past the end if the stage is missing."""
    number = lead.run[step].stage
    if number >= len(scene.stages):
        return len(scene.run)
    stage = scene.stages[number]
    leading = lead.stages[number]
    if step == leading.fitted:
        return stage.fitted
    if step > leading.fitted:
        return stage.steps[-1]
    return min(stage.steps[0] + step - leading.steps[0], stage.fitted)


def _checked_panels(panels: Any, runs: Sequence[Run]) -> list[str]:
    """The names of the panels, if these runs can stand side by side in them; or else an error."""
    if not all(isinstance(run, Run) and _have_same_columns(run.data, runs[0].data) for run in runs):
        raise ValueError("side by side needs Runs on the same columns, in one order; plot others apart")
    names = _panels(panels, runs)
    if "landscape" in names and not have_same_points(runs):
        raise ValueError("a landscape is that of one data set; leave it out, or fit the same points")
    if len(runs) > (MOST_PATHS if names == ["landscape"] else MOST_RUNS):
        raise ValueError(
            f"{MOST_RUNS} runs can stand side by side, and {MOST_PATHS} on a landscape; not {len(runs)}"
        )
    return names


def _have_same_columns(one: Dataset, other: Dataset) -> bool:
    """Whether two data sets can share axes. Columns without names go with any."""
    d = len(one.columns)
    if d != len(other.columns):
        return False
    is_unnamed = are_stand_ins(one.columns) or are_stand_ins(other.columns)
    is_named_alike = places_of(one.columns, other.columns) == list(range(d))
    return is_unnamed or is_named_alike or np.array_equal(one.points, other.points, equal_nan=True)


def _panels(panels: Any, runs: Sequence[Run]) -> list[str]:
    """The data of each run, and one more panel that they share."""
    usual = ["data", _usual_chart(runs)] if any(run.data.pixels is None for run in runs) else "picture"
    for run in runs:  # the names are the same each time, but must suit each run's settings
        names = panel_names(usual if panels is None else panels, run.settings)
    allowed = [name for name, panel in PANELS.items() if panel.compared]
    views = with_role("view", allowed)
    if set(names) - set(allowed) or len(set(names) - set(views)) > 1:
        shared = ", ".join(name for name in allowed if name not in views)
        raise ValueError(f"side by side, panels may have {' or '.join(views)}, and one of {shared}")
    return sorted(names, key=allowed.index)


def _usual_chart(runs: Sequence[Run]) -> str:
    """The chart that tells best how these runs differ."""
    settings = [run.settings for run in runs]
    if have_same_held_out(runs):
        return "held_out"
    all_have_m0 = all(one.m0 for one in settings)
    differ_in_R = len({one.R for one in settings}) > 1
    if all(one.rule for one in settings) and (all_have_m0 or differ_in_R):
        return "flagged"
    if not have_same_points(runs):  # a sum over one set of points says nothing of a sum over another
        charts = {stopping_chart(run) for run in runs}
        return charts.pop() if len(charts) == 1 else "gain"
    # The prior depends on k, so only runs with one k climb the same posterior.
    if all(run.assumptions.prior for run in runs) and len({now.k for run in runs for now in run}) == 1:
        return "log_posterior"
    return "distortion" if all(METHODS[one.method].equal_spheres for one in settings) else "log_likelihood"


def _matched(scene: Scene, first: Scene) -> tuple[int, ...]:
    """For each component, the number of the first run's that it shares most with; else one left over."""
    own, own_log_p = bayes_rule(first.points, scene.run.mixture)
    others, log_p = bayes_rule(first.points, first.run.mixture)
    if not have_same_points([scene.run, first.run]):  # only where both have points can they share a cluster
        own = own * np.exp(np.minimum(own_log_p - log_p, 0))[:, None]
    own = own[:, : scene.run.mixture.k]
    others = others[:, : first.run.mixture.k]
    numbers = matched(own.T @ others)
    return (*numbers, *(n for n in range(MOST_COMPONENTS) if n not in numbers))


def _lettered(scene: Scene, label: str) -> str:
    """A label such as "k = 3", or a list of traits, in the notation's letters. Other words are the user's."""
    return ", ".join(
        scene.words.lettered(part) if re.fullmatch(r"[km] = \d+", part) else part
        for part in label.split(", ")
    )


def _traits(scene: Scene) -> list[str]:
    """All that may set a run apart, the most telling first. A trait that does not apply is empty."""
    run = scene.run
    settings = run.settings
    variant = Variant.of(run)
    sequential = scene.sequential
    return [
        scene.words.data_name if all(other.data.name for other in scene.beside) else "",
        f"m = {len(run.data)}",
        headings.algorithm(scene),
        ""
        if scene.method.equal_spheres or not scene.is_gaussian
        else headings.family_as_asked(scene, run.family),
        "" if sequential else f"k = {run.mixture.k}",
        settings.rule or "",
        f"R = {settings.R}" if sequential else "",
        f"m₀ = {settings.m0}" if sequential else "",
        _tolerance_in_words(settings.tolerance),
        *(scene.words.say(f"option.{name}") if getattr(variant, name) else "" for name in OPTIONS),
    ]


def _tolerance_in_words(tolerance: Tolerance) -> str:
    if not tolerance.is_on_gain:
        return f"δ = {tolerance.delta:g}"
    named = {"tol": tolerance.tol, "rtol": tolerance.rtol}
    return ", ".join(f"{name} = {value:g}" for name, value in named.items() if value is not None)


def _labels(scenes: Sequence[Scene]) -> list[str]:
    """What sets each run apart. A trait is told only if it parts runs that those before it do not."""
    told: list[tuple[str, ...]] = [()] * len(scenes)
    for trait in zip(*map(_traits, scenes), strict=True):
        longer = [(*words, value) for words, value in zip(told, trait, strict=True)]
        if len(set(longer)) > len(set(told)):
            told = longer
    say = scenes[0].words.say
    labels = [", ".join(filter(None, words)) for words in told]
    unnamed = "comparison.start" if have_same_points(scenes[0].beside) else "comparison.data"
    if any(labels):
        unnamed = "option.none"
    return [label or say(unnamed, n=n) for n, label in enumerate(labels, 1)]
