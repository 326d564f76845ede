"""The table of known classes against components. A component's commonest class is in bold.

Where the components are too many for their counts to fit, it gives percentages of each class.
"""

from typing import NamedTuple

import numpy as np

from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Mark
from ....graphics.theme import SMALL
from ....language.words import one_line
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, badge
from ..subject import Subject

MOST_CLASSES = 10
ROW = 32
LEAST_NAMES = 30  # the width of the classes' names, at least
LEAST_COLUMN = 33  # holds a badge, or two digits
GAP = 6  # after a name, and between the numbers of a tight table


class Columns(NamedTuple):
    """How the table's width is shared out."""

    names: float  # the width for the classes' names
    each: float  # the width for a component
    tight: bool = False  # whether that is less than usual


class ClassesPanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        box = slot.inset(GUTTER, 44, GUTTER, 6)
        typesetter = scene.typesetter
        self._scene = scene
        self._box = box
        self.areas = [Area("classes", box, ruled=False)]

        classes, counts, _ = scene.class_counts(-1)
        names = [one_line(str(name)) for name in classes]
        count = scene.most_k + 1 if scene.run.mixture.noise else scene.most_k
        columns = _columns(scene, names, count, box.width)
        self._columns = columns
        self._xs = [box.left + columns.names + columns.each * (j + 0.5) for j in range(count)]
        self._ys = [box.top + ROW * (row + 2) - 4 for row in range(len(names))]

        self._class_sizes = counts.sum(axis=1).tolist()
        widest_count = typesetter.width(str(max(self._class_sizes)), bold=True)
        self._in_percent = columns.tight and widest_count + GAP > columns.each
        heading = scene.words.say("classes") + (" (%)" if self._in_percent else "")
        self._still: list[Mark] = [Header(scene, heading, box.left, box.right, box.top - 12).heading]
        for name, y in zip(_shortened(scene, names, columns.names), self._ys, strict=True):
            self._still.append(typesetter.text("class", name, box.left, y, scene.theme.text))

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        marks = list(self._still)
        _, table, _ = scene.class_counts(moment.step)
        for j, (x, counts) in enumerate(zip(self._xs, table.T, strict=False)):
            marks += self._badge(j, scene.run[moment.step].k, x)
            for row, (y, count) in enumerate(zip(self._ys, counts.tolist(), strict=True)):
                words = _percent(count, self._class_sizes[row]) if self._in_percent else str(count)
                colour = scene.theme.text if count else scene.theme.earlier
                bold = bool(count and counts.argmax() == row)
                marks.append(scene.typesetter.text("count", words, x, y, colour, bold=bold, align="center"))
        return marks

    def _badge(self, j: int, k: int, x: float) -> list[Mark]:
        """The badge over column j. The column after the k components is the noise's."""
        scene = self._scene
        y = self._box.top + 17
        size: float = 2 * badges.SIZE
        if j >= k:
            return badge(scene, "×", x, y, scene.theme.noise, size)
        label = str(j + 1)
        if self._columns.tight and len(label) > 1:
            size = min(2 * badges.WIDE, self._columns.each)
        return badge(scene, label, x, y, scene.theme.colours[j], size)


def _columns(scene: Scene, names: list[str], count: int, width: float) -> Columns:
    """Roomy columns for `count` components if they fit, or else tight ones, or else an error."""
    typesetter = scene.typesetter
    narrowest = max(2 * badges.WIDE + 2, typesetter.width(str(len(scene.run.data))) + 10)
    each = float(np.clip((width - 170) / count, narrowest, 90))
    for_names = min(width - each * count, 260)
    if for_names >= LEAST_NAMES:
        return Columns(for_names, each)

    wanted = max(LEAST_NAMES, max(map(typesetter.width, names)) + GAP + 1)
    for_names = min(wanted, width - LEAST_COLUMN * count)
    if for_names < LEAST_NAMES or len(set(_shortened(scene, names, for_names))) < len(names):
        raise ValueError("the panel 'classes' has no room for so many components; show it alone")
    return Columns(for_names, (width - for_names) / count, tight=True)


def _shortened(scene: Scene, names: list[str], room: float) -> list[str]:
    return [scene.typesetter.shortened(name, SMALL, room - GAP) for name in names]


def _percent(count: int, total: int) -> str:
    """A whole percentage, which is 0 only for none and 100 only for all."""
    if count == total:
        return "100"
    percent = min(round(100 * count / total), 99)
    return "<1" if count and not percent else str(percent)


def _check(subject: Subject) -> None:
    scene = subject.lead
    if scene.run.data.classes is None or _class_count(scene) > MOST_CLASSES:
        raise ValueError(
            f"the panel 'classes' needs data with up to {MOST_CLASSES} known classes; "
            "give them with the option classes, or leave the panel out"
        )


def _class_count(scene: Scene) -> int:
    classes, _, _ = scene.class_counts(-1)
    return len(classes)


PANEL = PanelType(
    "table", ClassesPanel, check=_check, height=lambda scene: 56 + ROW * (1 + _class_count(scene))
)
