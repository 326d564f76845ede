"""The one chart of several runs: a line for each, by iteration, with the run's letter at its present."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .. import badges, traces
from ..area import Area, Side, axes_marks, widest
from ..axis import Axis
from ..layout import GUTTER
from ..marks import Mark, Path
from ..moment import Moment
from ..scene import Scene
from ..subject import Subject
from ..theme import DASHES
from ..traces import Trace
from .base import Header, Panel, Slot, badge, letter

PATTERNS = ((), (3, 1.6), (0.2, 1.8), (5, 1.6, 0.4, 1.6), (7, 2), (1.5, 3))  # of dashes, one for each run


def overlaid(scenes: Sequence[Scene], trace_of: Callable[[Scene], Trace]) -> list[Trace]:
    """One quantity for several runs, by iteration, all with the same limits and ticks."""
    each = [trace_of(scene) for scene in scenes]
    limits = min(trace.limits[0] for trace in each), max(trace.limits[1] for trace in each)
    ticks = sorted({tick for trace in each for tick in trace.ticks}, reverse=True)
    result = []
    for scene, trace in zip(scenes, each, strict=True):
        steps, y = trace.steps[~np.isnan(trace.y)], trace.y[~np.isnan(trace.y)]
        x = np.array([scene.run[int(step)].iteration for step in steps], dtype=np.float64)
        result.append(replace(trace, x=x, y=y, steps=steps, limits=limits, ticks=ticks))
    return result


class SharedChart(Panel):
    def __init__(self, subject: Subject, slot: Slot, shared: list[Trace]) -> None:
        self._subject, self._traces = subject, shared
        scene, first, theme = subject.lead, shared[0], subject.lead.theme
        last = replace(first, ticks=first.last_ticks or first.ticks)
        indent = 10 + widest(last.ticks, scene)
        extent = max(1, *(one.run[-1].iteration for one in subject.scenes))
        box = slot.inset(GUTTER + indent, 44, GUTTER + 14, 38)
        x = Side(
            Axis.between(-0.03 * extent, 1.03 * extent),
            traces.iteration_ticks(scene, extent, box.width),
            pad=10,
        )
        self._area = area = Area(first.name, box, x, Side(first.axis, traces.y_ticks(first, box.height)))
        self.areas, self._lines = [area], [area.pixels(trace.x, trace.y) for trace in shared]

        header = Header(scene, scene.words.say(first.name), box.left - indent, box.right + 14, box.top - 12)
        along = scene.words.say("comparison.along")
        reading = header.reading(
            along if scene.typesetter.width(along) < header.room else "", colour=theme.muted
        )
        levels = [area.level(level) for level in sorted({trace.limit[0] for trace in shared if trace.limit})]
        limits = Path("limit", levels, theme.muted, 1.6, dashes=DASHES, cap="butt", crisp=True)
        future = Path("future", self._lines if scene.look.future else [], theme.future, 2.2)
        self._axes = axes_marks(area, scene)
        self._last_axes = axes_marks(
            replace(area, y=Side(last.axis, traces.y_ticks(last, box.height))), scene
        )
        self._still: list[Mark] = [header.heading, reading, area.plotted([limits, future])]

    def marks(self, moment: Moment) -> list[Mark]:
        scene, area = self._subject.lead, self._area
        runs = zip(self._lines, self._traces, self._subject.moments(moment), strict=True)
        pasts = [line[: np.searchsorted(trace.steps, at.step, side="right")] for line, trace, at in runs]
        lines = [
            Path(f"past {n}", [past], scene.theme.text, 3, dashes=PATTERNS[n]) for n, past in enumerate(pasts)
        ]
        begun = [n for n, past in enumerate(pasts) if len(past)]
        ends = area.from_corner(np.reshape([pasts[n][-1] for n in begun], (-1, 2)))
        places = badges.in_a_row(np.clip(ends, 6, (area.box.width - 6, area.box.height - 12)), area.box.width)
        marks = [self._last_axes if moment.closing else self._axes, *self._still, area.plotted(lines)]
        for n, (x, y) in zip(begun, area.on_frame(places).tolist(), strict=True):
            marks += badge(scene, letter(n), x, y, scene.theme.text, 28, 1.5)
        return marks
