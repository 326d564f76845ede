"""The weights, as one bar: each component's share, in its colour and in its order."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....engine.arrays import Array
from ....engine.snapshot import CLIMBING
from ....graphics.area import Area
from ....graphics.marks import Group, Mark, Path
from ....graphics.numbers import short
from ...geometry.ellipses import between
from ...layout import GUTTER
from ...moment import Moment
from ...narration.notes import troubles
from ..panel import Header, Panel, PanelType, Slot
from ..subject import Subject

STEADY = ("start", *CLIMBING)  # the phases in which no component comes or goes


class WeightsPanel(Panel):
    """A bar that is shared out among the components, with a number on each part."""

    name = "weights"

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        box = slot.inset(GUTTER, 44, GUTTER, 10)
        self._scene = scene
        self._box = box
        self.areas = [Area(self.name, box, ruled=False)]
        self._header = Header(scene, scene.words.say(self.name), box.left, box.right, box.top - 12)

    def shares(self, moment: Moment) -> Array:
        """The parts of the bar."""
        return between(self._scene.run[moment.step], moment.t).all_weights

    def reading(self, moment: Moment) -> str:
        """The words beside the heading: any trouble, or that the weights are fixed, or that of the noise."""
        scene = self._scene
        now = scene.run[moment.step]
        if trouble := troubles(scene, now):
            return trouble
        if "weights" in now.assumptions.fixed:
            return scene.words.say("weights.fixed")
        if now.mixture.noise:
            return f"{scene.words.say('key.noise')} {now.mixture.noise.weight:.2f}"
        return ""

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        box = self._box
        now = self._scene.run[moment.step]
        weights = self.shares(moment)
        paper = scene.theme.paper
        widths = box.width * weights / max(1, weights.sum())  # a student's may sum to more than 1
        spans = list(pairwise((box.left + np.append(0, np.cumsum(widths))).tolist()))
        colours = list(scene.theme.colours)
        if now.mixture.noise:  # which has the last part
            colours.insert(len(spans) - 1, scene.theme.noise)
        parts = []
        for j, (left, right) in enumerate(spans):
            corners = box._replace(left=left, right=right).corners
            parts.append(Path(f"weight {j + 1}", [corners], paper, 1.5, colours[j], closed=True, crisp=True))
        # While a component comes or goes, the parts are not yet those that the numbers are of.
        settled = moment.t == 1 or now.phase in STEADY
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
        fit_only_without_zero = (width(".00", bold=True) <= rooms) & (rooms < width("0.00", bold=True))
        if fit_only_without_zero.any():
            labels = [label.removeprefix("0") for label in labels]
        parts = zip(labels, widths, strict=True)
        return [label if width(label, bold=True) <= part - 4 else "" for label, part in parts]


PANEL = PanelType("table", WeightsPanel, height=lambda scene: 90)
