"""The weights, as one bar: each component's share, in its colour and in its order."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....engine.arrays import Array
from ....graphics.area import Area
from ....graphics.marks import Group, Mark, Path
from ....graphics.numbers import short
from ...geometry.ellipses import between
from ...layout import GUTTER
from ...moment import Moment
from ...narration.notes import troubles
from ...subject import Subject
from ..panel import Header, Panel, PanelType, Slot

CHANGING_K = ("add", "split", "undo", "search")  # the phases in which a component may come or go


class WeightsPanel(Panel):
    name = "weights"

    def __init__(self, subject: Subject, slot: Slot) -> None:
        self._scene, self._box = scene, box = subject.lead, slot.inset(GUTTER, 44, GUTTER, 10)
        self.areas = [Area(self.name, box, ruled=False)]
        self._header = Header(scene, scene.words.say(self.name), box.left, box.right, box.top - 12)

    def shares(self, moment: Moment) -> Array:
        """The parts of the bar."""
        return between(self._scene.run[moment.step], moment.t).all_weights

    def reading(self, moment: Moment) -> str:
        scene = self._scene
        now = self._scene.run[moment.step]
        noise = f"{scene.words.say('key.noise')} {now.mixture.noise.weight:.2f}" if now.mixture.noise else ""
        return troubles(scene, now) or (
            scene.words.say("weights.fixed") if "weights" in now.assumptions.fixed else noise
        )

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        box = self._box
        now = self._scene.run[moment.step]
        weights = self.shares(moment)
        paper = scene.theme.paper
        widths = box.width * weights / max(1, weights.sum())  # a student's may sum to more than 1
        spans = list(pairwise((box.left + np.append(0, np.cumsum(widths))).tolist()))
        parts = [
            Path(
                f"weight {j + 1}",
                [box._replace(left=left, right=right).corners],
                paper,
                1.5,
                scene.theme.noise if now.mixture.noise and j == len(spans) - 1 else scene.theme.colours[j],
                closed=True,
                crisp=True,
            )
            for j, (left, right) in enumerate(spans)
        ]
        # While a component comes or goes, the parts are not yet those that the numbers are of.
        settled = moment.t == 1 or now.phase not in CHANGING_K
        numbers = self._labels(self.shares(replace(moment, t=1)), widths) if settled else []
        middle = (box.top + box.bottom) / 2
        labels = [
            scene.typesetter.text(
                f"label {j}", label, sum(span) / 2, middle, paper, bold=True, align="center", middle=True
            )
            for j, (span, label) in enumerate(zip(spans, numbers, strict=False), 1)
        ]
        bar = self.areas[0].plotted([Group("parts", parts), *labels], 1)
        return [self._header.heading, self._header.reading(self.reading(moment)), bar]

    def _labels(self, weights: Array, widths: Array) -> list[str]:
        """Each weight, or nothing where it does not fit its part."""
        labels = [f"{w:.2f}" if w < 9 else short(w, 3) for w in weights]
        width = self._scene.typesetter.width
        rooms = weights * self._box.width - 4
        if ((width(".00", bold=True) <= rooms) & (rooms < width("0.00", bold=True))).any():
            labels = [label.removeprefix("0") for label in labels]  # without their zeros, more of them fit
        parts = zip(labels, widths, strict=True)
        return [label if width(label, bold=True) <= part - 4 else "" for label, part in parts]


PANEL = PanelType("table", WeightsPanel, height=lambda scene: 90)
