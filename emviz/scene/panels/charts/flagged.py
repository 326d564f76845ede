"""The chart of |U| against m₀: a yellow bar for each flag so far, and a pale outline for those to come."""

from dataclasses import replace

import numpy as np

from ....engine.snapshot import CLIMBING
from ....graphics.area import Side
from ....graphics.marks import Mark, Path
from ....graphics.theme import LINE, SMALL
from ....language.formulas import SYMBOLS
from ....results import Settings
from ...scene import Scene
from ..panel import PanelType, Slot
from ..subject import Subject
from . import traces
from .chart import Chart, indent_of
from .shared_chart import SharedChart, overlaid
from .traces import Limit, Trace


def trace(scene: Scene) -> Trace:
    run = scene.run
    m0 = scene.run.settings.m0 or 0
    m = len(scene.run.data)
    middles = traces.slot_middles(scene)
    flags = [(middles[s.stage], s.flagged, step) for step, s in enumerate(run) if s.flagged is not None]
    x, y, steps = np.array(flags, dtype=np.float64).T

    def reading(step: int) -> str:
        current = step >= steps[0] and run[step].phase not in CLIMBING  # EM makes the last count stale
        return f"{y[steps <= step][-1]:.0f}" if current else ""

    top = max(*y, m0, 1) if scene.look.future else m
    limit = Limit(m0, SYMBOLS["m0"]) if m0 else None
    return Trace("flagged", "|U|", x, y, steps, (0, top), [(m0, str(m0)), (m, str(m))], reading, limit=limit)


class FlaggedChart(Chart):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        super().__init__(subject.lead, slot, trace(subject.lead))
        area = self.area
        counts = list(zip(self.trace.x, self.trace.y, strict=True))
        half = min(0.32, 28 * traces.x_extent(self.scene) / area.box.width)
        self._bars = [area.pixels((x - half, x + half, x + half, x - half), (0, 0, y, y)) for x, y in counts]
        numbered = self._is_numbered(area.box.width, area.box.height)
        self._numbers = [self._number(x, y) for x, y in counts] if numbered else []

    def y_side(self, width: float, height: float) -> Side:
        numbered = self._is_numbered(width, height)
        _, highest = self.trace.limits
        top = highest / (1 - LINE / height) if numbered else 1.06 * len(self.scene.run.data)
        scaled = replace(self.trace, limits=(0, top))
        ticks = traces.y_ticks(scaled, height)
        return Side(scaled.axis, ticks[:1] if numbered else ticks)  # numbered bars need only the tick of m₀

    def plotted(self, step: int) -> tuple[list[Mark], list[Mark]]:
        theme = self.scene.theme
        known = self.trace.known_at(step)
        to_come = self._bars[known:] if self.scene.look.future else []
        future = Path("future", to_come, theme.future, closed=True, crisp=True)
        bars = Path("bars", self._bars[:known], theme.flag_rim, fill=theme.flag, closed=True, crisp=True)
        return [future, bars], self._numbers[:known]

    def _is_numbered(self, width: float, height: float) -> bool:
        """Whether a chart of this size has room for a number over each bar."""
        longest = self.scene.typesetter.width(f"{self.trace.limits[1]:.0f}")
        return width / traces.x_extent(self.scene) >= longest + 3 and height > 70

    def _number(self, x: float, count: float) -> Mark:
        """The number over a bar."""
        across, top = self.area.at(x, count)
        _, line_of_m0 = self.area.at(x, self.scene.run.settings.m0 or 0)
        if 0 < top - line_of_m0 < SMALL + 6:  # the line would strike the number through
            top = line_of_m0
        return self.scene.typesetter.text(
            "count", f"{count:.0f}", across, top, self.scene.theme.text, align="center", drop=-5
        )


def _compared(subject: Subject, slot: Slot) -> SharedChart:
    shared = overlaid(subject.scenes, trace, "k")
    m = max(len(scene.run.data) for scene in subject.scenes)
    ticks = [*reversed(shared[0].ticks), (0.0, "0")]
    shared = [replace(one, limits=(0, 1.06 * m), ticks=ticks) for one in shared]
    return SharedChart(subject, slot, shared, "k")


def _check(settings: Settings) -> None:
    if settings.rule is None:
        raise ValueError("the panel 'flagged' shows U, which only a sequential run has; leave it out")


PANEL = PanelType(
    "chart",
    FlaggedChart,
    compared=_compared,
    check_settings=_check,
    indent=lambda scene: indent_of(trace(scene), scene),
)
