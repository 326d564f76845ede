"""The table of known classes against components. A component's commonest class is in bold."""

import numpy as np

from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Mark
from ....graphics.theme import SMALL
from ....language.words import one_line
from ...layout import GUTTER
from ...moment import Moment
from ...subject import Subject
from ..panel import Header, Panel, PanelType, Slot, badge

MOST_CLASSES = 10
ROW = 32


class ClassesPanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        self._scene, self._box = scene, box = subject.lead, slot.inset(GUTTER, 44, GUTTER, 6)
        self.areas = [Area("classes", box, ruled=False)]
        typesetter = scene.typesetter
        narrowest = max(2 * badges.WIDE + 2, typesetter.width(str(len(scene.run.data))) + 10)
        count = scene.most_k + bool(scene.run.mixture.noise)
        column = float(np.clip((box.width - 170) / count, narrowest, 90))
        room = min(box.width - column * count, 260)
        if room < 30:
            raise ValueError("the panel 'classes' has no room for so many components; show it alone")
        names = [
            typesetter.shortened(one_line(str(name)), SMALL, room - 6) for name in scene.class_counts(-1)[0]
        ]
        self._columns = [box.left + room + column * (j + 0.5) for j in range(count)]
        self._rows = [box.top + ROW * (row + 2) - 4 for row in range(len(names))]
        self._still: list[Mark] = [
            Header(scene, scene.words.say("classes"), box.left, box.right, box.top - 12).heading,
            *(
                typesetter.text("class", name, box.left, y, scene.theme.text)
                for name, y in zip(names, self._rows, strict=True)
            ),
        ]

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        theme = self._scene.theme
        marks = list(self._still)
        for j, (x, counts) in enumerate(
            zip(self._columns, scene.class_counts(moment.step)[1].T, strict=False)
        ):
            label, fill = (
                (str(j + 1), theme.colours[j]) if j < scene.run[moment.step].k else ("×", theme.noise)
            )
            marks += badge(scene, label, x, self._box.top + 17, fill, 2 * badges.SIZE)
            for row, (y, count) in enumerate(zip(self._rows, counts.tolist(), strict=True)):
                colour = theme.text if count else theme.earlier
                bold = bool(count and counts.argmax() == row)
                marks.append(
                    scene.typesetter.text("count", str(count), x, y, colour, bold=bold, align="center")
                )
        return marks


def _check(subject: Subject) -> None:
    if subject.lead.run.data.classes is None or len(subject.lead.class_counts(-1)[0]) > MOST_CLASSES:
        raise ValueError(
            f"the panel 'classes' needs data with up to {MOST_CLASSES} known classes; "
            "give them with the option classes, or leave the panel out"
        )


PANEL = PanelType(
    "table", ClassesPanel, check=_check, height=lambda scene: 56 + ROW * (1 + len(scene.class_counts(-1)[0]))
)
