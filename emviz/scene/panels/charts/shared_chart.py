"""The one chart of several runs: a line for each, with the run's letter at its present, and a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ....graphics import badges
from ....graphics.area import Area, Side, axes_marks, widest
from ....graphics.arrows import arrows
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Array, Group, Mark, Path, Points
from ....graphics.theme import DASHES, HEADING, SMALL
from ....language.formula_outlines import formula
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, Slot, badge, letter
from ..subject import Subject
from . import traces
from .traces import Trace

PATTERNS = ((), (3, 1.6), (0.2, 1.8), (5, 1.6, 0.4, 1.6), (7, 2), (1.5, 3))  # of dashes, one for each run
TABLE = 310  # the table's width beside the chart
ROW = 28  # the height of its rows


def overlaid(
    scenes: Sequence[Scene], trace_of: Callable[[Scene], Trace], along: str = "iteration"
) -> list[Trace]:
    """One quantity for several runs, along a field of their snapshots, all with the same limits and ticks."""
    each = [trace_of(scene) for scene in scenes]
    limits = min(trace.limits[0] for trace in each), max(trace.limits[1] for trace in each)
    ticks = sorted({tick for trace in each for tick in trace.ticks}, reverse=True)
    result = []
    for scene, trace in zip(scenes, each, strict=True):
        steps = trace.steps[~np.isnan(trace.y)]
        y = trace.y[~np.isnan(trace.y)]
        x = np.array([getattr(scene.run[int(step)], along) for step in steps], dtype=np.float64)
        result.append(replace(trace, x=x, y=y, steps=steps, limits=limits, ticks=ticks))
    return result


class SharedChart(Panel):
    """A chart under a table of the runs, or in a wide cell beside it. `along` is "iteration" or "k"."""

    def __init__(self, subject: Subject, slot: Slot, shared: list[Trace], along: str = "iteration") -> None:
        self._subject = subject
        self._traces = shared
        self._dotted = along == "k"
        scene = subject.lead
        first = shared[0]
        theme = subject.lead.theme
        last = replace(first, ticks=first.last_ticks or first.ticks)
        indent = 10 + widest(last.ticks, scene.typesetter)
        cell = slot.inset(GUTTER, 0, GUTTER, 0)
        if cell.width > 1.9 * TABLE:
            self._table = cell._replace(right=cell.left + TABLE, top=cell.top + 44)
            box = cell.inset(TABLE + 30 + indent, 16, 14, 38)
        else:
            self._table = cell._replace(top=cell.top + 44, bottom=cell.top + 44 + ROW * len(shared))
            box = cell.inset(indent, self._table.height + 62, 14, 38)
        y_side = Side(first.axis, traces.y_ticks(first, box.height))
        area = Area(first.name, box, _x_side(subject, along, box.width), y_side)
        self._area = area
        self.areas = [area]
        self._lines = [area.pixels(trace.x, trace.y) for trace in shared]

        heading = first.alone or first.heading or scene.words.say(first.name)
        header = Header(scene, heading, cell.left, self._table.right, cell.top + 32)
        by = scene.words.say(f"comparison.by_{along}")
        reading = header.reading(by if scene.typesetter.width(by) < header.room else "", colour=theme.muted)
        limit_values = sorted({trace.limit.value for trace in shared if trace.limit})
        levels = [area.level(value) for value in limit_values]
        limits = Path("limit", levels, theme.muted, 1.6, dashes=DASHES, cap="butt", crisp=True)
        future = Path("future", self._lines if scene.look.future else [], theme.future, 2.2)
        self._axes = axes_marks(area, scene.typesetter, scene.theme)
        last_area = replace(area, y=Side(last.axis, traces.y_ticks(last, box.height)))
        self._last_axes = axes_marks(last_area, scene.typesetter, scene.theme)
        self._still: list[Mark] = [header.heading, reading, area.plotted([limits, future])]
        if first.limit and len(levels) == 1:
            x, y = levels[0][-1]  # the line's right end
            self._still.append(formula("symbol", first.limit.formula, x + 3, y + 5, theme.muted, HEADING))

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._subject.lead
        area = self._area
        moments = self._subject.moments(moment)
        runs = zip(self._lines, self._traces, moments, strict=True)
        pasts = [line[: trace.known_at(at.step)] for line, trace, at in runs]
        lines: list[Mark] = [
            Path(f"past {n}", [past], scene.theme.text, 3, dashes=PATTERNS[n]) for n, past in enumerate(pasts)
        ]
        if self._dotted:
            lines.append(Points("values", CIRCLE, np.concatenate(pasts), 9, scene.theme.text))
        axes = self._last_axes if moment.closing else self._axes
        rows = [Group(f"run {n}", self._row(n, at.step)) for n, at in enumerate(moments)]
        return [axes, *self._still, area.plotted(lines), *self._letters(pasts), *rows]

    def _letters(self, pasts: list[Array]) -> list[Mark]:
        """A badge with each run's letter, at the end of its line so far."""
        scene = self._subject.lead
        area = self._area
        begun = [n for n, past in enumerate(pasts) if len(past)]
        ends = area.from_corner(np.reshape([pasts[n][-1] for n in begun], (-1, 2)))
        is_below = ends[:, 1] < 0
        inside = np.clip(ends, (12, 6), (area.box.width - 6, area.box.height - 12))
        inside[is_below, 1] = 34  # over an arrow
        places = area.on_frame(badges.in_a_row(inside, area.box.width))
        below = np.column_stack([places[is_below, 0], area.on_frame(ends)[is_below, 1]])
        marks: list[Mark] = [arrows("below", area.box, below, [scene.theme.text] * len(below), "")]
        for n, (x, y) in zip(begun, places.tolist(), strict=True):
            marks += badge(scene, letter(n), x, y, scene.theme.text, 28, 1.5)
        return marks

    def _row(self, n: int, step: int) -> list[Mark]:
        """A run's letter and line, its k, and its value."""
        scene = self._subject.scenes[n]
        table = self._table
        colour = self._subject.lead.theme.text
        text = scene.typesetter.text
        y = table.top + min(ROW, table.height / len(self._traces)) * (n + 0.5)
        k_words = scene.words.say("where.k", k=scene.run[step].k)
        k = text("k", k_words, table.left + 88, y, colour, middle=True)
        value = scene.typesetter.shortened(self._traces[n].reading(step), SMALL, table.width - 94 - k.length)
        sample = np.array([(table.left + 26, y), (table.left + 74, y)])
        values = [k, text("value", value, table.right, y, colour, align="right", middle=True)]
        return [
            text("letter", letter(n), table.left, y, colour, bold=True, middle=True),
            Path("sample", [sample], colour, 3, dashes=PATTERNS[n]),
            *([] if scene.hides_values else values),
        ]


def _x_side(subject: Subject, along: str, pixels: float) -> Side:
    """An x axis that holds the longest run."""
    if along == "k":
        least = 1
        extent = max(2, *(scene.most_k for scene in subject.scenes))
    else:
        least = 0
        extent = max(1, *(scene.run[-1].iteration for scene in subject.scenes))
        if not subject.lead.look.future:
            extent = traces.round_extent(extent)
    ticks = [(x, label) for x, label in traces.iteration_ticks(subject.lead, extent, pixels) if x >= least]
    return Side(Axis(least - 0.03 * extent, 1.03 * extent), ticks, pad=10)
