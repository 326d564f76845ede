"""The chart of a Selection: BIC against k for each family, and the key to its lines."""

from dataclasses import dataclass

import numpy as np

from ...engine import Model, Selection
from ...engine.arrays import Array
from ...engine.selection import ranked
from ..area import Area, Side, axes_marks, lines_through, widest
from ..axis import Axis
from ..markers import CIRCLE, MARKERS
from ..marks import Box, Mark, Path, Points, Symbol
from ..moment import Moment
from ..numbers import fixed
from ..scene import Scene
from ..theme import HEADING, LINE, Theme
from .base import Panel, Slot

LEADERS = 4  # families in bold colours
SHOWN = 0.8  # of the models, at least; the worst would flatten the rest


@dataclass(frozen=True, eq=False)
class Series:
    """One family's BIC."""

    best: Model
    x: Array
    y: Array  # NaN where it is blank


def bic_series(selection: Selection) -> list[Series]:
    """A series for each family that is not all blank, best first. With one k, they stand side by side."""
    bests: dict[str, Model] = {}
    for model in ranked(selection.models):
        bests.setdefault(model.family, model)
    series = []
    for family, best in bests.items():
        models = [model for model in selection.models if model.family == family]
        x = [model.k for model in models] if len(models) > 1 else [selection.families.index(family)]
        series.append(Series(best, np.array(x, float), np.array([model.bic for model in models], float)))
    return series


def bic_axis(series: list[Series]) -> Axis:
    """A range of BIC that holds most models, and the best of every family."""
    values = np.concatenate([one.y for one in series])
    values = values[~np.isnan(values)]
    low = min(np.quantile(values, 1 - SHOWN) if len(values) > 20 else values.min(), np.nanmax(series[-1].y))
    margin = max(0.06 * (values.max() - low), 0.5)
    return Axis(np.array([[low, values.max()]]), np.full((1, 2), margin))


class BicPanel(Panel):
    """A line for each family, with the best model ringed."""

    def __init__(self, scene: Scene, slot: Slot, selection: Selection) -> None:
        self._scene, self._series, self._one_k = scene, bic_series(selection), len(selection.ks) == 1
        axis, say, typesetter = bic_axis(self._series), scene.words.say, scene.typesetter
        y_ticks = axis.ticks(slot.inset(0, 16, 0, 12 + 2 * LINE).height, typesetter, upright=True)
        y = Side(axis, y_ticks, [say("bic")], 12 + widest(y_ticks, scene))
        box = slot.inset(LINE + y.room, 16, 40, 12 + 2 * LINE)

        places = list(enumerate(selection.families)) if self._one_k else [(k, str(k)) for k in selection.ks]
        first, last = places[0][0], places[-1][0]
        every = int(np.ceil((widest(places, scene) + 4) * (last - first + 1) / box.width))
        x_ticks = [tick for tick in places if (tick[0] - first) % every == 0]
        name = f"k = {selection.ks[0]}" if self._one_k else say("selection.k")
        self.areas = [Area("bic", box, Side(Axis.between(first - 0.5, last + 0.5), x_ticks, [name], 32), y)]

    def marks(self, moment: Moment) -> list[Mark]:
        (area,), theme, best, lines = self.areas, self._scene.theme, self._series[0], list[Mark]()
        for rank, (one, models) in reversed(list(enumerate(zip(self._series, self.legend(), strict=True)))):
            curve = lines_through(area.pixels(one.x, one.y))
            lines += [Path(f"line {models.name}", curve, models.fill, 3.4 if rank < LEADERS else 1.5), models]
        top = np.nanargmax(best.y)
        ring = Symbol("best", CIRCLE, *area.at(best.x[top], best.y[top]), 30, stroke=theme.text, width=2.6)
        return [axes_marks(area, self._scene), area.plotted(lines), area.plotted([ring], 16)]

    def ranking(self, box: Box) -> list[Mark]:
        """Each family's best k and BIC, best first."""
        scene = self._scene
        series = self._series
        text = self._scene.typesetter.text
        colour = self._scene.theme.text
        heading = scene.words.say("selection.ranking")
        marks: list[Mark] = [text("heading", heading, box.left, box.top + 32, colour, HEADING, bold=True)]
        for rank, (one, models) in enumerate(zip(series, self.legend(), strict=True)):
            y, bold = box.top + 68 + rank * min(40, (box.height - 78) / max(1, len(series) - 1)), rank == 0
            marks += [
                Symbol("marker", models.outline, box.left + 8, y - 7, 14, models.fill),
                text("family", one.best.family, box.left + 30, y, colour, HEADING, bold=bold),
                text("k", f"k = {one.best.k}", box.left + 104, y, colour, HEADING, bold=bold),
                text(
                    "BIC", fixed(one.best.bic or 0), box.right, y, colour, HEADING, bold=bold, align="right"
                ),
            ]
        return marks

    def legend(self) -> list[Points]:
        """Each family's models under its name, best first."""
        marks = []
        for rank, one in enumerate(self._series):
            marker, size = MARKERS[rank % len(MARKERS)], 14 if rank < LEADERS or self._one_k else 10
            places, theme = self.areas[0].pixels(one.x, one.y)[~np.isnan(one.y)], self._scene.theme
            marks.append(Points(one.best.family, marker, places, size, _colour(theme, rank), theme.paper))
        return marks


def _colour(theme: Theme, rank: int) -> str:
    return theme.colours[rank] if rank < LEADERS else theme.tints(0.6)[rank]
