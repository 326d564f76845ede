"""The chart of a Selection: a criterion against k for each family, its blanks, and the key to its lines."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ....engine.arrays import Array
from ....graphics.area import Area, Side, axes_marks, lines_through, widest
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE, MARKERS
from ....graphics.marks import Box, Group, Mark, Path, Points, Symbol
from ....graphics.numbers import fixed
from ....graphics.theme import DASHES, HEADING, LINE, SMALL, Theme
from ....language.words import listed
from ....results import Model, Selection
from ....results.selection import CRITERIA, Blank, ranked
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel, Slot

LEADERS = 4  # families in bold colours
BLANKS: dict[Blank, str] = {"too many parameters": "×", "spike": "▲", "too few distinct points": "∅"}
SHOWN = 0.8  # of the models, at least; the worst would flatten the rest


@dataclass(frozen=True, eq=False)
class Series:
    """One family's scores."""

    best: Model
    x: Array
    y: Array  # NaN where it is blank


def series_of(selection: Selection, criterion: str) -> list[Series]:
    """A series for each family that is not all blank, best first. With one k, they stand side by side."""
    bests: dict[str, Model] = {}
    for model in ranked(selection.models, criterion):
        bests.setdefault(model.family, model)
    series = []
    for family, best in bests.items():
        models = [model for model in selection.models if model.family == family]
        x = [model.k for model in models] if len(models) > 1 else [selection.families.index(family)]
        y = [getattr(model, criterion) for model in models]
        series.append(Series(best, np.array(x, float), np.array(y, float)))
    return series


def axis_of(series: list[Series], more: Array, least_margin: float) -> Axis:
    """A range that holds most models, the best of every family, and some `more` values."""
    values = np.concatenate([one.y for one in series])
    values = values[~np.isnan(values)]
    lowest_shown = np.quantile(values, 1 - SHOWN) if len(values) > 20 else values.min()
    best_of_worst_family = np.nanmax(series[-1].y)
    low = min(lowest_shown, best_of_worst_family)
    high = np.nanmax([*values, *more])
    margin = max(0.06 * (high - low), least_margin)
    return Axis(float(low) - margin, high + margin)


class SelectionPanel(Panel):
    """A line for each family, with the best model ringed."""

    def __init__(self, scene: Scene, slot: Slot, selection: Selection, criterion: str) -> None:
        if criterion == "held_out" and selection.best.held_out is None:
            raise ValueError("the panel 'held_out' needs held-out points; give held_out to select")
        self._scene = scene
        self._selection = selection
        self._criterion = criterion
        self._series = series_of(selection, criterion)
        self._one_k = len(selection.ks) == 1
        self.best = self._series[0].best
        self._decimals = CRITERIA[criterion].decimals
        self._training = np.empty(0)  # the best family's mean log density on the points that are fitted
        if criterion == "held_out" and not self._one_k:
            fits = [model.log_likelihood for model in selection.models if model.family == self.best.family]
            self._training = np.array(fits, float) / len(scene.run.data)
        self._blanks = [why for why in BLANKS if any(model.blank == why for model in selection.models)]

        lines_below = 3 if self._blanks else 2  # the ticks, the axis's name, and the key to the blanks
        foot = 12 + LINE * lines_below
        y = self._y_side(slot.inset(0, 16, 0, foot).height)
        box = slot.inset(LINE + y.room, 16, 40, foot)
        self.areas = [Area(criterion, box, self._x_side(box.width), y)]

    def _y_side(self, height: float) -> Side:
        """The axis of the criterion, with room at its foot for a row of each kind of blank."""
        typesetter = self._scene.typesetter
        axis = axis_of(self._series, self._training, 5 * 0.1**self._decimals)
        ticks = axis.ticks(height, typesetter, upright=True)
        share = min(0.4, len(self._blanks) * LINE / height)  # of the height, that the blanks get
        axis = replace(axis, low=axis.low - axis.length * share / (1 - share))
        name = typesetter.shortened(self._scene.words.say(self._criterion), SMALL, height)
        return Side(axis, ticks, [name], 12 + widest(ticks, typesetter))

    def _x_side(self, width: float) -> Side:
        """The axis of k; or of the families, if there is only one k."""
        selection = self._selection
        say = self._scene.words.say
        if self._one_k:
            places = list(enumerate(selection.families))
            name = say("where.k", k=selection.ks[0])
        else:
            places = [(k, str(k)) for k in selection.ks]
            name = say("selection.k")
        first, _ = places[0]
        last, _ = places[-1]
        every = int(np.ceil((widest(places, self._scene.typesetter) + 4) * (last - first + 1) / width))
        ticks = [(x, label) for x, label in places if (x - first) % every == 0]
        return Side(Axis(first - 0.5, last + 0.5), ticks, [name], 32)

    def marks(self, moment: Moment) -> list[Mark]:
        (area,) = self.areas
        theme = self._scene.theme
        best = self._series[0]
        legend = self.legend()
        lines: list[Mark] = []
        for rank in reversed(range(len(legend))):  # the best family lies on top
            one = self._series[rank]
            models = legend[rank]
            curve = lines_through(area.pixels(one.x, one.y))
            lines += [Path(f"line {models.name}", curve, models.fill, 3.4 if rank < LEADERS else 1.5), models]
        top = np.nanargmax(best.y)
        ring = Symbol("best", CIRCLE, *area.at(best.x[top], best.y[top]), 30, stroke=theme.text, width=2.6)
        clear = area.box.inset(bottom=len(self._blanks) * LINE)
        return [
            axes_marks(area, self._scene.typesetter, self._scene.theme),
            Group("plotted", [*self._training_marks(), *lines], clear),
            area.plotted([ring], 16),
            *self._blank_marks(),
        ]

    def _training_marks(self) -> list[Mark]:
        """Beside held-out scores, the best family's dashed line on the training points, and a key to both."""
        if not len(self._training):
            return []
        scene = self._scene
        colour = self._scene.theme.text
        places = self.areas[0].pixels(self._series[0].x, self._training)
        known = places[~np.isnan(self._training)]
        words = f"{scene.words.say('key.training')}, {scene.words.family_name(self.best.family)}"
        unseen = scene.words.say("key.held_out")
        left = self.areas[0].box.left + 16
        top = self.areas[0].box.top + 16
        sample = np.array([(left, top), (left + 36, top)])
        return [
            Path("training", [*lines_through(places), sample], colour, 2.6, dashes=DASHES, cap="butt"),
            Points("training models", CIRCLE, known, 10, scene.theme.paper, colour, 2),
            scene.typesetter.text("training name", words, left + 46, top, colour, middle=True),
            Path("sample", [sample + np.array([0, LINE])], scene.theme.colours[0], 3.4),
            scene.typesetter.text("held out name", unseen, left + 46, top + LINE, colour, middle=True),
        ]

    def _blank_marks(self) -> list[Mark]:
        """Along the foot, a sign for each reason and how many families it blanks; and a key to the signs."""
        (area,) = self.areas
        scene = self._scene
        selection = self._selection
        text = scene.typesetter.text
        colour = scene.theme.muted
        marks: list[Mark] = []
        room = area.box.width / np.ptp(area.x.axis.limits)
        for row, why in enumerate(self._blanks):
            places = Counter(
                selection.families.index(model.family) if self._one_k else model.k
                for model in selection.models
                if model.blank == why
            )
            for x, count in places.items():
                sign = self._sign(why, count, room)
                y = area.box.bottom - 7 - LINE * row
                marks.append(text("blank", sign, area.at(x, 0)[0], y, colour, align="center"))
        reasons = listed(*(f"{BLANKS[why]} {scene.words.say(f'blank.{why}')}" for why in self._blanks))
        words = scene.words.say("selection.blanks", reasons=reasons) if reasons else ""
        words = scene.typesetter.shortened(words, SMALL, area.box.width + area.y.room)
        return [
            *marks,
            text("notes", words, area.box.right, area.box.bottom + 3 * LINE, colour, align="right"),
        ]

    def _sign(self, why: Blank, count: int, room: float) -> str:
        """The fullest sign that fits: with its count, without it, a dot, or nothing."""
        plain = BLANKS[why]
        counted = f"{plain}{count}" if count > 1 else plain
        for sign in (counted, plain, "·"):
            if self._scene.typesetter.width(sign) < room:
                return sign
        return ""

    def ranking(self, box: Box) -> list[Mark]:
        """Each family's best k and its score, best first."""
        scene = self._scene
        series = self._series
        text = self._scene.typesetter.text
        colour = self._scene.theme.text
        heading = scene.words.say("selection.ranking" if scene.is_gaussian else "selection.best")
        marks: list[Mark] = [text("heading", heading, box.left, box.top + 32, colour, HEADING, bold=True)]
        spacing = min(40, (box.height - 78) / max(1, len(series) - 1))
        for rank, (one, models) in enumerate(zip(series, self.legend(), strict=True)):
            y = box.top + 68 + rank * spacing
            bold = rank == 0
            family = one.best.family if scene.is_gaussian else ""
            k = scene.words.say("where.k", k=one.best.k)
            score = fixed(getattr(one.best, self._criterion), self._decimals)
            marks += [
                Symbol("marker", models.outline, box.left + 8, y - 7, 14, models.fill),
                text("family", family, box.left + 30, y, colour, HEADING, bold=bold),
                text("k", k, box.left + 104, y, colour, HEADING, bold=bold),
                text("score", score, box.right, y, colour, HEADING, bold=bold, align="right"),
            ]
        return marks

    def legend(self) -> list[Points]:
        """Each family's models under its name, best first."""
        marks = []
        for rank, one in enumerate(self._series):
            marker = MARKERS[rank % len(MARKERS)]
            size = 14 if rank < LEADERS or self._one_k else 10
            places = self.areas[0].pixels(one.x, one.y)[~np.isnan(one.y)]
            theme = self._scene.theme
            marks.append(Points(one.best.family, marker, places, size, _colour(theme, rank), theme.paper))
        return marks


def _colour(theme: Theme, rank: int) -> str:
    return theme.colours[rank] if rank < LEADERS else theme.tints(0.6)[rank]
