"""What the pointer does to the picture: inspect a point, spray or erase points, or drag a starting mean."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..engine import Mixture
from ..engine.arrays import Array
from ..engine.basic import imputed
from ..graphics.marks import Cell, Group, Mark, Picture
from ..results import Dataset
from ..scene.geometry.hit_testing import REACH, HitTest
from ..scene.moment import Moment
from . import overlays
from .calls import Given, data_of
from .choices import with_drawing, without_given_start
from .controls import Values
from .state import Notice, State

RADII = {"inspect": 0, "spray": 30, "erase": 34, "means": 0}  # of each tool's brush, in design pixels
DROPS = 3  # points for each puff of the spray
STRIDE = 12  # pixels that the pointer moves between puffs

Event = tuple[str, float, float]  # "down", "move" or "up", and where, in design pixels


class PointerTools:
    """Turns the pointer's events into changes of a state, and adds to its pictures what the tools show."""

    def __init__(self, state: State) -> None:
        self.tool = "inspect"
        self._state = state
        self._random = np.random.default_rng(0)
        self._inspected: tuple[Dataset, int] | None = None  # the index is among the points shown
        self._grabbed: int | None = None  # the component whose mean is being dragged
        self._last: Array = np.zeros(2)  # where the pointer last had an effect
        self._begins = True  # whether the next change is the first of its stroke

    def pick(self, tool: str) -> None:
        """Take up a tool. The one for the means goes to the start of basic EM, from the means on screen."""
        state = self._state
        self.take_up(tool)
        if not state.drawing.hit_test:
            state.notice = Notice(state.say("notice.one_panel"))
        elif tool == "means" and not state.finished and state.unfitted is None:
            if state.run.settings.rule:
                self._start_from(_rounded(state.run[state.step].mixture))
            state.go(0)

    def take_up(self, tool: str) -> None:
        """Take up a tool, and change nothing else."""
        self.tool = tool
        self._inspected = None
        self._begins = True
        self._state.revision += 1

    def usable(self) -> list[str]:
        """The tools that can work on the picture."""
        state = self._state
        if not state.drawing.hit_test:
            return []
        shows_every_column = len(state.subject.lead.dims) == len(state.run.data.columns)
        return [tool for tool, radius in RADII.items() if shows_every_column or not radius]

    def begin_drawing(self) -> None:
        """Go to an empty canvas on the same axes, with the spray in hand."""
        state = self._state
        data = state.values["data"].dataset
        if self._can_draw():
            self.tool = "spray"
            self._begins = True
            empty = replace(data, points=data.points[:0], classes=None)
            values = with_drawing(state.values, empty, state.look.lang, anew=len(data) > 0)
            self._edit("points", without_given_start(values))

    def handle(self, events: Sequence[Event]) -> None:
        """Act on some events. Those of one stroke are taken together, so that they cost one fit."""
        strokes: list[list[Event]] = []
        for event in events:
            if event[0] == "down" or not strokes:
                strokes.append([])
            strokes[-1].append(event)
        for stroke in strokes:
            first_kind, _, _ = stroke[0]
            places = np.array([(x, y) for _, x, y in stroke], dtype=np.float64)
            self._stroke(first_kind == "down", places)

    def picture(self, moment: Moment) -> Picture:
        """What is on screen at a moment."""
        state = self._state
        hits = state.drawing.hit_test
        if state.unfitted is not None and hits:
            return overlays.points_alone(state.drawing, hits, state.unfitted)
        picture = state.drawing.picture(moment)
        over = self._overlay(hits, moment) if hits else []
        if not over:
            return picture
        marks = overlays.without_badges(picture.marks) if self._has_handles else picture.marks
        whole = Cell(state.drawing.page.frame, Group("frame", [*marks, Group("overlay", over)]))
        return replace(picture, cells=[whole])

    def _overlay(self, hits: HitTest, moment: Moment) -> list[Mark]:
        """What the tool in hand adds to the frame."""
        state = self._state
        if self._inspected:
            data, index = self._inspected
            if data is state.run.data:
                return overlays.worked_e_step(hits, state.drawing.page.body, moment.step, index)
        return overlays.numbered_means(hits, moment) if self._has_handles else []

    @property
    def _has_handles(self) -> bool:
        return self.tool == "means" and not self._state.finished

    def _stroke(self, pressed: bool, places: Array) -> None:
        """Use the tool along some places. If the button was `pressed` at the first, a new stroke begins."""
        state = self._state
        hits = state.drawing.hit_test
        if pressed:
            self._begins = True
        if hits is None:
            state.notice = Notice(state.say("notice.one_panel"))
        elif self.tool in ("spray", "erase") and not state.finished:
            if self._can_draw():
                self._paint(hits, pressed, places)
        elif state.unfitted is not None:
            return
        elif self.tool == "means" and not state.finished:
            self._drag(hits, pressed, places)
        elif pressed:
            nearest = hits.nearest(places[0], state.step)
            self._inspected = None if nearest is None else (state.run.data, nearest)
            state.revision += 1

    def _drag(self, hits: HitTest, pressed: bool, places: Array) -> None:
        run = self._state.run
        step = self._state.step
        if pressed:  # the mean that is grabbed is the one on screen, wherever it started
            distances = np.linalg.norm(overlays.mean_places(hits, run[step].mixture) - places[0], axis=1)
            self._grabbed = int(distances.argmin()) if distances.min() < REACH else None
            self._last = places[0]
        if self._grabbed is not None and np.abs(places[-1] - self._last).max() > 1:
            start: Mixture = run[step if run.settings.rule else 0].mixture
            means = start.means.copy()
            self._last = places[-1]
            means[self._grabbed, hits.scene.dims] = hits.values(places[-1])[0]
            self._start_from(means)

    def _start_from(self, means: Array) -> None:
        start: Values = {"weights": None, "variances": None}  # which are set afresh
        start |= {"algorithm": "basic", "k": len(means), "start": Given(means.tolist(), literal=True)}
        self._edit("means", self._state.values | start)

    def _paint(self, hits: HitTest, pressed: bool, places: Array) -> None:
        state = self._state
        data = data_of(state.values)
        radius = RADII[self.tool]
        puffs = [puff for puff in self._puffs(pressed, places) if hits.contains(puff)]
        if not puffs:
            return
        if self.tool == "spray":
            drops = self._random.normal(np.repeat(puffs, DROPS, axis=0), radius / 2)
            on_axes = hits.values(drops[hits.contains(drops)])
            edited = _with_more(
                data, on_axes[:, np.argsort(hits.scene.dims)]
            )  # in the data's order of columns
        else:
            as_shown = imputed(data.points, state.run.mixture)
            out_of_reach = [hits.distances(as_shown, puff) > radius for puff in puffs]
            edited = data.only(np.all(out_of_reach, axis=0))
        if len(edited) != len(data):
            self._edit("points", with_drawing(state.values, edited, state.look.lang))

    def _puffs(self, pressed: bool, places: Array) -> list[Array]:
        """Places at even strides along the pointer's way."""
        puffs = []
        if pressed:
            puffs.append(places[0])
            self._last = places[0]
        for place in places:
            count = int(np.hypot(*(place - self._last)) / STRIDE)
            if count > 0:
                puffs += list(np.linspace(place, self._last, count, endpoint=False))
                self._last = place
        return puffs

    def _can_draw(self) -> bool:
        """Whether the pointer can add points to the picture. A notice says what stands in the way."""
        state = self._state
        columns = state.values["data"].dataset.columns
        if not state.drawing.hit_test:
            state.notice = Notice(state.say("notice.one_panel"))
            return False
        if len(state.subject.lead.dims) != len(columns):
            state.notice = Notice(state.say("notice.two_columns"))
            return False
        return columns == state.run.data.columns

    def _edit(self, cause: str, values: Values) -> None:
        self._state.edit(cause, values, begins=self._begins)
        self._begins = False


def _rounded(mixture: Mixture) -> Array:
    """The means, to a thousandth of the narrowest component, so that the code for them is short."""
    decimals = np.ceil(3 - np.log10(mixture.variances.min(axis=0)) / 2).astype(int).tolist()  # by column
    return np.array([list(map(round, mean, decimals)) for mean in mixture.means.tolist()])


def _with_more(data: Dataset, points: Array) -> Dataset:
    """The data with more points, which have no class."""
    classes = None if data.classes is None else np.append(data.classes.astype(str), [""] * len(points))
    return replace(data, points=np.vstack([data.points, points]), classes=classes)
