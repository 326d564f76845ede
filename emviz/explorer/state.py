"""What an explorer shows, and all that can be done to it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ..graphics.axis import Axis
from ..graphics.typesetter import Typesetter
from ..language import CATALOGUES
from ..language.notation import notation_of
from ..language.words import listed, one_line
from ..results import Dataset, Run
from ..scene.frames.drawing import Drawing
from ..scene.frames.rehearsal import check_step, rehearse
from ..scene.frames.story_frames import Story
from ..scene.frames.subjects import Runs, subject_of
from ..scene.geometry.ranges import column_axes
from ..scene.look import Look
from ..scene.narration.verdicts import band_of_step
from ..scene.panels import panel_names, usual_panels, view_in
from ..scene.truth import knows_truth
from . import choices
from .calls import Call, Source
from .controls import OF_THE_PICTURE, Values, words_for
from .opening import Opening
from .place import result, step_after
from .screen import drawing_for

REMEMBERED = 16  # runs
LIVE_UP_TO = 3000  # points; with more, a slider refits when it is released


@dataclass(frozen=True)
class Notice:
    """The line of text under the picture."""

    text: str = ""
    problem: bool = False


class State:
    """`subject` at `step` is on screen. A front end calls the methods, and then shows what has changed."""

    subject: Runs
    drawing: Drawing
    _fitted_values: Values

    def __init__(self, opening: Opening, typesetter: Typesetter) -> None:
        self.opening = opening
        self._typesetter = typesetter
        self.look = opening.look
        self.finished = opening.finished
        self.values = opening.values
        self.room: tuple[int, int] | None = None  # that the browser has
        self.notice = Notice()
        self.searching = False  # whether the run is a quick one, whose wider search is still to come
        self.unfitted: Dataset | None = None  # drawn points that cannot be fitted yet, and are shown alone
        self.shows_points_alone = False  # in place of the start
        self.revision = 0  # counts changes to the pictures
        self.jumps = 0  # counts changes of run or step that the browser did not make
        self._fixed_axes: tuple[Axis, ...] = ()
        self._history: list[Values] = []
        self._runs = lru_cache(REMEMBERED)(Call.run)
        self.call = Call.of(self.values)
        self._cause = ""  # the setting whose change brought this run
        if not self.finished:
            self._rehearse()
        self._show(self.finished or self._runs(self.call, quick=False), self.values)
        step = self._usual_step if opening.step is None else opening.step
        self.step = self.subject.lead.moment(step).step
        self.rewound = opening.step is None  # whether playing begins at the start

    @property
    def run(self) -> Run:
        return self.subject.lead.run

    @property
    def data(self) -> Dataset:
        """The points on screen, with all that is to be reported of them."""
        return self.run.data if self.unfitted is None else self.unfitted

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    @property
    def is_live(self) -> bool:
        """Whether the data are few enough to refit while a slider is dragged."""
        return len(self.values["data"].dataset) <= LIVE_UP_TO

    @property
    def _usual_step(self) -> int:
        return -1 if self.look.future and not isinstance(self.subject, Story) else 0

    def on_screen(self) -> Opening:
        """The Opening that would give this picture. A setting that has not worked is no part of it."""
        step = None if self.rewound and self.step == self._usual_step % len(self.run) else self.step
        shown = self.subject.lead.look
        look = replace(
            self.look,
            panels=None if self.look.panels is None else list(self.subject.panels),
            truth=shown.truth,
        )
        return replace(self.opening, values=self._fitted_values, look=look, step=step)

    def say(self, key: str, **values: object) -> str:
        return self.lettered(CATALOGUES[self.look.lang][key]).format(**values)

    def lettered(self, words: str) -> str:
        """Some words of emviz's own, in the notation's letters."""
        return notation_of(self.look.notation).text(words)

    def label(self, key: str) -> str:
        """The words for a control, its hint, or a line of its menu."""
        return self.lettered(words_for(self.look.lang, key))

    def controls(self) -> dict[str, choices.Shown]:
        """Every control, by name, as a front end is to show it."""
        has_view = (
            self.subject.lead.draws_gaussians
            and isinstance(self.runs(), Run)
            and self.subject.lead.view.name in self.subject.panels
        )
        of_look = {
            "view": has_view or self.values["view"] != view_in(self.look),  # there is always a way back
            "truth": knows_truth(self.run.data) and not isinstance(self.subject, Story),
        }
        offered = {name for name, applies in of_look.items() if applies}
        return choices.shown(self.values, self.label, offered, fits=not self.finished)

    def status(self) -> Notice:
        """The notice to show: a message if there is one, or else how the run ends."""
        is_mute = self.look.bare or len(self.subject.scenes) > 1 or isinstance(self.subject, Story)
        if self.notice.text or is_mute:
            return self.notice
        if self.searching:
            return Notice(self.say("notice.searching"))
        if not self.look.future and self.step < len(self.run) - 1:
            return Notice(self.say("notice.secret"))
        scene = self.subject.lead
        if self.run.error:
            verdict = one_line(self.run.error)
        else:
            verdict = band_of_step(scene, scene.moment(-1)).verdict
        ends = self.say("notice.ends", k=self.run.mixture.k)
        return Notice(listed(ends, verdict))

    def set(self, name: str, value: Any) -> None:
        """Move one control."""
        values = choices.with_value(self.values, name, value)
        if name in ("data", "density", "missing", *OF_THE_PICTURE):
            self._fixed_axes = ()
        if name in ("data", "algorithm", "k", "start"):
            self._history.clear()
        if name == "data" and value is values["sources"][0]:
            values["dims"] = self.look.dims
        # If the chosen data could not be fitted, the run on screen is of other data, with other columns.
        shows_chosen_data = values["data"] is self._fitted_values["data"] or self.unfitted is not None
        if name in OF_THE_PICTURE and shows_chosen_data:
            self._show(self.runs(), values)
        else:
            self._refit(name, values)

    def restore(
        self, values: Values, step: int | str | None, look: Values, *, is_exact: bool = False
    ) -> None:
        """Take all the settings and some drawing options at once, and go to a step of their whole run.

        An error changes nothing. If it `is_exact`, panels that do not suit the run are one.
        """
        call = Call.of(values)
        try:
            runs = self.finished or self._runs(call, quick=False)
        except ValueError:
            if not self._can_show_alone(values["data"]):
                raise
            self._refit("points", values)
            return
        new_look = replace(self.look, **look)
        subject = self._subject_of(runs, values, (), new_look, is_exact=is_exact)
        subject.lead.moment(step or 0)  # refuses a step that the run lacks
        self.look = new_look
        self._fixed_axes = ()
        self._show(runs, values)
        self._history.clear()
        self.call = call
        self.searching = False
        self.unfitted = None
        self.notice = Notice()
        self.go(self._usual_step if step is None else step)

    def go(self, step: int | str) -> None:
        """Show a step, counted from the end if negative; or with "data", the points alone as step 0."""
        moment = self.subject.lead.moment(step)
        self.step = moment.step
        self.shows_points_alone = moment.opening
        self.rewound = False
        self.jumps += 1

    def restyle(self, **look: Any) -> None:
        """Change some drawing options."""
        changed = replace(self.look, **look)
        if changed != self.look:
            self.look = changed
            self._show(self.runs())

    def resize(self, room: tuple[int, int]) -> None:
        """Lay the picture out for the width and height that the browser has."""
        if room != self.room:
            self.room = room
            self._show(self.runs())

    def edit(self, cause: str, values: Values, *, begins: bool) -> None:
        """Take settings from the pointer. What `begins` a stroke can be undone, with all that follows it."""
        if begins:
            self._history.append(
                {name: self.values[name] for name in ("data", "sources", "algorithm", "k", "start")}
            )
        self._fixed_axes = tuple(column_axes(self.subject.lead))  # so that nothing moves under the pointer
        self._refit(cause, values)

    def undo(self) -> None:
        """Take back the last stroke or drag."""
        if self._history:
            before = self._history.pop()
            cause = "means" if before["data"] is self.values["data"] else "points"
            self._refit(cause, self.values | before)

    def finish_search(self) -> None:
        """Put the whole run in place of the quick one."""
        if not self.searching:
            return
        quick = self.run
        whole = self._runs(self.call, quick=False)
        self.searching = False
        self._show(whole)
        was_at_result = self.rewound or self.step == len(quick) - 1
        if was_at_result:
            self.step = step_after(self._cause, quick, self.step, whole, future=self.look.future)
            self.jumps += 1

    def runs(self) -> Any:
        """What is on screen, as `plot` takes it."""
        return self.finished or self.run

    def _rehearse(self) -> None:
        """Refuse, before the opening fit, a picture or a step that it could not give."""
        plan = self.call.plan()
        rehearse(self._subject_of(plan.stand_in(), self.values, ()))
        if self.opening.step is not None:
            check_step(self.opening.step, plan.most_steps)

    def _refit(self, cause: str, values: Values) -> None:
        """Fit with new settings, and show the run. If that is refused, a notice says why."""
        old = self.run
        call = Call.of(values)
        try:
            self._show(self._runs(call, quick=call.searches), values)
        except ValueError as error:
            self._take_unfitted(values, error)
            return
        self.call = call
        self._cause = cause
        self.shows_points_alone = False
        self.searching = call.searches
        self.unfitted = None
        self.notice = Notice()
        self.rewound = self.step >= result(old)
        self.step = step_after(cause, old, self.step, self.run, future=self.look.future)
        self.jumps += 1

    def _take_unfitted(self, values: Values, error: ValueError) -> None:
        """Keep settings that gave no fit. A drawing is shown by itself; or else the last picture stays."""
        source = values["data"]
        first_columns = (0, 1) if len(source.dataset.columns) > 1 else (0,)
        self.values = values | {"dims": values["dims"] or first_columns}
        if not self._can_show_alone(source):
            self.notice = Notice(self.say("notice.kept", error=error), problem=True)
            return
        self.unfitted = source.dataset
        self.notice = Notice(self.say("notice.too_few" if len(source.dataset) else "notice.empty"))
        self.searching = False
        self.revision += 1
        self.jumps += 1

    def _can_show_alone(self, source: Source) -> bool:
        """Whether points that cannot be fitted are a drawing, which can be shown on the axes on screen."""
        data = self.run.data
        return source.drawn and source.dataset.columns == data.columns and source.dataset is not data

    def _show(self, runs: Any, values: Values | None = None) -> None:
        """Lay out some runs, and with `values` take those settings. After an error, all is as it was."""
        subject = self._subject_of(runs, values or self._fitted_values, self._fixed_axes)
        self.drawing = drawing_for(subject, self.room) if self.room else subject.drawing()
        self.subject = subject
        self.revision += 1
        if values:
            self.values = values | {"dims": subject.lead.dims}  # which then stay, whatever the fit
            self._fitted_values = self.values

    def _subject_of(
        self,
        runs: Any,
        values: Values,
        axes: tuple[Axis, ...],
        look: Look | None = None,
        *,
        is_exact: bool = False,
    ) -> Runs:
        """The panels that were asked for must suit the opening run. A later one may get the usual ones."""
        is_opening = self.revision == 0 or is_exact
        truth = values["truth"] and (is_opening or knows_truth(values["data"].dataset))
        look = replace(look or self.look, dims=values["dims"], truth=truth)
        if values["view"] != view_in(look) and isinstance(runs, Run):
            panels = usual_panels(runs) if look.panels is None else panel_names(look.panels, runs.settings)
            look = replace(look, panels=[values["view"], *(n for n in panels if n != view_in(look))])
        try:
            return subject_of(runs, look, self._typesetter, axes)
        except ValueError:
            if is_opening:
                raise
            return subject_of(runs, replace(look, panels=None), self._typesetter, axes)
