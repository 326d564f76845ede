"""The table of the means: a row for each of the first components."""

import numpy as np

from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Mark
from ....graphics.numbers import SUBSCRIPTS, mean_and_sigma
from ....graphics.theme import HEADING
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ...subject import Subject
from ..panel import Header, Panel, PanelType, Slot, badge

MOST_ROWS = 8
ROW = 38


class MeansPanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        self._scene, self._box = scene, box = subject.lead, slot.inset(GUTTER, 44, GUTTER, 4)
        self.areas = [Area("means", box, ruled=False)]
        self._header = Header(scene, scene.words.say("means"), box.left, box.right, box.top - 12)

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        box = self._box
        typesetter = self._scene.typesetter
        flat = scene.run[moment.step].mixture
        more = scene.words.say("means.first", n=MOST_ROWS, k=flat.k) if flat.k > MOST_ROWS else ""
        marks: list[Mark] = [self._header.heading, self._header.reading(more, colour=scene.theme.muted)]
        for j in range(min(flat.k, MOST_ROWS)):
            pairs = zip(
                flat.means[j],
                np.maximum(flat.variances[j], 0 if scene.is_gaussian else 0.1) ** 0.5,
                strict=True,
            )
            cells = [mean_and_sigma(*pair)[0] for pair in pairs]
            while len(cells) > 2 and typesetter.width(", ".join(cells), HEADING) > box.width - 140:
                cells[-2:] = ["…"]
            values = ", ".join(cells)
            number = str(scene.numbers[j] + 1)
            y = box.top + ROW * (j + 0.5)
            words = f"μ{number.translate(SUBSCRIPTS)} = {f'({values})' if flat.d > 1 else values}"
            words = typesetter.shortened(words, HEADING, box.width - 44)
            marks += badge(scene, number, box.left + 16, y, scene.theme.colours[j], 2 * badges.SIZE)
            marks.append(
                typesetter.text("mean", words, box.left + 44, y, scene.theme.text, HEADING, middle=True)
            )
        return marks


def _height(scene: Scene) -> float:
    return 50 + ROW * min(scene.most_k, MOST_ROWS)


PANEL = PanelType("table", MeansPanel, height=_height)
