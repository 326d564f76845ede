"""The table of the means: a row for each of the first components.

The first columns of wide data may say nothing, like the blank corner of an image. So for wide data the table
has the few columns that best tell the components apart, under their names.
"""

import numpy as np

from ....engine import Mixture
from ....engine.arrays import Array
from ....engine.covariances import MOST_TILTED
from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Mark
from ....graphics.numbers import SUBSCRIPTS, mean_and_sigma
from ....graphics.theme import HEADING, LINE, SMALL
from ....language.words import listed
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, badge
from ..subject import Subject

MOST_ROWS = 8
ROW = 38
INDENT = 44  # the room for a row's badge
MOST_COLUMNS = 8  # that are shown of wide data
LONGEST_NAME = 160  # the width of a column's name, at most
GAP = 16  # between those columns
APART = 0.35  # a gap of this share of a column's range begins to tell two means apart


class MeansPanel(Panel):
    """Each mean as a vector, cut short if it does not fit."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        box = slot.inset(GUTTER, 44, GUTTER, 4)
        self._scene = scene
        self._box = box
        self._rows_top = box.top
        self._header = Header(scene, scene.words.say("means"), box.left, box.right, box.top - 12)
        self.areas = [Area("means", box, ruled=False)]

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        mixture = scene.run[moment.step].mixture
        note = self._header.reading(self._note(mixture.k), colour=scene.theme.muted)
        marks: list[Mark] = [self._header.heading, note]
        for j in range(min(mixture.k, MOST_ROWS)):
            number = str(scene.numbers[j] + 1)
            y = self._rows_top + ROW * (j + 0.5)
            marks += badge(scene, number, self._box.left + 16, y, scene.theme.colours[j], 2 * badges.SIZE)
            marks += self._row(mixture, j, y)
        return marks

    def _note(self, k: int) -> str:
        """The words beside the heading, which say how much is left out."""
        return self._scene.words.say("means.first", n=MOST_ROWS, k=k) if k > MOST_ROWS else ""

    def _row(self, mixture: Mixture, j: int, y: float) -> list[Mark]:
        """The mean of component j, written at the height y."""
        scene = self._scene
        box = self._box
        typesetter = scene.typesetter
        # σ sets the number of decimals, and that of a count may be 0.
        sigmas = np.maximum(mixture.variances[j], 0 if scene.is_gaussian else 0.1) ** 0.5
        cells = [mean_and_sigma(mean, sigma)[0] for mean, sigma in zip(mixture.means[j], sigmas, strict=True)]
        while len(cells) > 2 and typesetter.width(", ".join(cells), HEADING) > box.width - 140:
            cells[-2:] = ["…"]
        values = f"({', '.join(cells)})" if mixture.d > 1 else cells[0]
        subscript = str(scene.numbers[j] + 1).translate(SUBSCRIPTS)
        words = typesetter.shortened(f"μ{subscript} = {values}", HEADING, box.width - INDENT)
        return [typesetter.text("mean", words, box.left + INDENT, y, scene.theme.text, HEADING, middle=True)]


class WideMeansPanel(MeansPanel):
    """Each mean in a few named columns, which stay the same for the whole run."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        super().__init__(subject, slot)
        scene = self._scene
        box = self._box
        typesetter = scene.typesetter
        self._rows_top = box.top + LINE

        telling = telling_columns(scene.run.mixture.means[:MOST_ROWS], scene.points)
        self._sigmas = {c: float(scene.points[:, c].std()) or 1.0 for c in telling}  # they set the decimals
        room = box.width - INDENT
        widths = [self._width_of(c) for c in telling]
        count = len(telling)
        while count > 1 and count * max(widths[:count]) > room:
            count -= 1
        self._width = room / count
        self._right_edges = {
            c: box.left + INDENT + self._width * (n + 1) for n, c in enumerate(sorted(telling[:count]))
        }
        self._names: list[Mark] = []
        for c, x in self._right_edges.items():
            name = typesetter.shortened(scene.words.column_name(c), SMALL, self._width - GAP / 2)
            self._names.append(
                typesetter.text("column name", name, x, box.top + SMALL, scene.theme.muted, align="right")
            )

    def marks(self, moment: Moment) -> list[Mark]:
        return [*super().marks(moment), *self._names]

    def _note(self, k: int) -> str:
        scene = self._scene
        rows = super()._note(k)
        columns = scene.words.say("note.marginal", n=len(self._names), d=scene.run.mixture.d)
        both = listed(rows, columns)
        return both if scene.typesetter.width(both) <= self._header.room else rows

    def _row(self, mixture: Mixture, j: int, y: float) -> list[Mark]:
        typesetter = self._scene.typesetter
        colour = self._scene.theme.text
        marks: list[Mark] = []
        for c, x in self._right_edges.items():
            words = typesetter.shortened(self._written(mixture.means[j, c], c), HEADING, self._width - 4)
            marks.append(typesetter.text("mean", words, x, y, colour, HEADING, align="right", middle=True))
        return marks

    def _written(self, value: float, column: int) -> str:
        return mean_and_sigma(value, self._sigmas[column])[0]

    def _width_of(self, column: int) -> float:
        """The room that a column needs for its name, and for any value within the range of the points."""
        width = self._scene.typesetter.width
        values = self._scene.points[:, column]
        name = min(width(self._scene.words.column_name(column)), LONGEST_NAME)
        extremes = [width(self._written(value, column), HEADING) for value in (values.min(), values.max())]
        return GAP + max(name, *extremes)


def telling_columns(means: Array, points: Array) -> list[int]:
    """The columns that best tell some means apart, best first. For one mean, those that vary most.

    Each is the one that leaves the pairs of means least alike. So a pixel that only repeats its neighbour
    loses to one that parts two means which no column has parted yet.
    """
    columns = np.argsort(-points.std(axis=0), kind="stable")  # this order settles ties
    ranges = np.ptp(points, axis=0)[columns]
    scaled = means[:, columns] / np.where(ranges > 0, ranges, np.inf)
    first, second = np.triu_indices(len(means), 1)
    squared_gaps = (scaled[first] - scaled[second]) ** 2  # (pairs of means, columns)
    chosen: list[int] = []
    for _ in range(MOST_COLUMNS):
        so_far = squared_gaps[:, chosen].sum(axis=1, keepdims=True)
        likeness = np.exp(-(so_far + squared_gaps) / APART**2).sum(axis=0)
        likeness[chosen] = np.inf
        chosen.append(int(likeness.argmin()))
    return [int(columns[n]) for n in chosen]


def _is_wide(scene: Scene) -> bool:
    return scene.run.mixture.d > MOST_TILTED


def _make(subject: Subject, slot: Slot) -> Panel:
    return WideMeansPanel(subject, slot) if _is_wide(subject.lead) else MeansPanel(subject, slot)


def _height(scene: Scene) -> float:
    names = LINE if _is_wide(scene) else 0
    return 50 + names + ROW * min(scene.most_k, MOST_ROWS)


PANEL = PanelType("table", _make, height=_height)
