"""The chart of the mean log density: on the points that are fitted, and on those held out."""

from dataclasses import replace
from functools import partial

import numpy as np

from ....graphics.area import lines_through
from ....graphics.marks import Mark, Path
from ....graphics.numbers import fixed
from ....graphics.theme import LINE, SMALL
from ...moment import Moment
from ...scene import Scene
from ..panel import Slot
from ..subject import Subject
from . import climb
from .chart import SYMBOL, LineChart, indent_of, line_chart
from .traces import Trace, series


def held_out_trace(scene: Scene) -> Trace:
    return replace(climb.trace("held_out", "", scene, decimals=3), alone=scene.words.say("held_out.alone"))


def _both(scene: Scene) -> tuple[Trace, Trace]:
    """The training and the held-out values, on one scale."""
    unseen = held_out_trace(scene)
    m = len(scene.run.data)
    _, log_likelihoods, steps = series(scene, climb.valued("log_likelihood"))
    y = log_likelihoods / m
    values = np.append(climb.in_range(scene, y, steps, 3), climb.in_range(scene, unseen.y, steps, 3))
    limits, ticks = climb.span(values, scene.look.future, 3)
    return replace(unseen, y=y, limits=limits, ticks=ticks, reading=lambda step: ""), unseen


class HeldOutChart(LineChart):
    """A chart of the training values with the held-out ones added. Both are named under its heading."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        training, unseen = _both(subject.lead)
        super().__init__(subject.lead, slot, training, under_heading=LINE + 4)
        self._unseen = self.area.pixels(unseen.x, unseen.y)
        self._left = self.area.box.left - slot.indent

    def plotted(self, step: int) -> tuple[list[Mark], list[Mark]]:
        lines, marks = super().plotted(step)
        theme = self.scene.theme
        past = self._unseen[: self.trace.known_at(step)]
        future = lines_through(self._unseen) if self.scene.look.future else []
        lines = [Path("future held out", future, theme.future, 2.4), *lines]
        lines.append(Path("held out", lines_through(past), theme.bound, 3.4))
        present = self.present(step)
        if present is not None:
            marks.append(self.now("now held out", self._unseen[present], theme.bound))
        return lines, marks

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self.scene
        now = self.scene.run[moment.step]
        box = self.area.box
        text = scene.typesetter.text
        right = box.right + SYMBOL
        room = (right - self._left) / 2 - 4
        training_name = scene.words.say("key.training")
        unseen_name = scene.words.say("key.held_out")
        training = f"{training_name} {fixed(now.log_likelihood / len(now.points), 3)}"
        unseen = f"{unseen_name} {fixed(now.held_out or 0, 3)}"
        if max(scene.typesetter.width(training), scene.typesetter.width(unseen)) > room:
            training = scene.typesetter.shortened(training_name, SMALL, room)
            unseen = scene.typesetter.shortened(unseen_name, SMALL, room)
        return [
            *super().marks(moment),
            text("training", training, self._left, box.top - 12, scene.theme.text),
            text("held out value", unseen, right, box.top - 12, scene.theme.bound, align="right"),
        ]


def _check(subject: Subject) -> None:
    if any(scene.run[0].held_out_points is None for scene in subject.scenes):
        raise ValueError("the panel 'held_out' needs held-out points; give held_out when you fit")


PANEL = replace(
    line_chart(held_out_trace, partial(climb.together, decimals=3)),
    make=HeldOutChart,
    check=_check,
    indent=lambda scene: indent_of(_both(scene)[0], scene),
)
