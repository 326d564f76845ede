"""What the charts beside the data share: a quantity over the whole run, and the x axis that it lies along.

Along x, a basic run has its iterations. A sequential run has one slot for each stage, however long, and a
narrow one for a trial that was undone.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ....engine import Snapshot
from ....engine.arrays import Array
from ....graphics.axis import Axis, LogAxis, Tick
from ....graphics.numbers import nice_steps, short
from ....graphics.theme import SMALL
from ...scene import Scene

UNDONE = 0.5  # the width of an undone trial's slot


class Limit(NamedTuple):
    """A value that a trace is compared with."""

    value: float
    formula: str  # its symbol


@dataclass(frozen=True, eq=False)
class Trace:
    """One quantity over a run."""

    name: str  # of its panel, and the key of its heading
    symbol: str  # the heading of a narrow chart
    x: Array
    y: Array  # NaN parts one stage from the next
    steps: Array  # the step at which each value becomes known
    limits: tuple[float, float]
    ticks: list[Tick]  # the one that matters most comes first
    reading: Callable[[int], str]  # its value at a step
    logarithmic: bool = False
    judges: bool = False  # whether it decides which trials are undone
    falls: tuple[int, ...] = ()  # the indices of the values that are lower than they should be
    limit: Limit | None = None
    heading: str = ""  # if it is not the one of its name
    alone: str = ""  # the heading of a chart that several runs share, if it differs
    last_ticks: list[Tick] | None = None  # for the last step, if until then some would give the answer away

    @property
    def axis(self) -> Axis | LogAxis:
        return LogAxis(self.limits) if self.logarithmic else Axis(*self.limits)

    def known_at(self, step: int) -> int:
        """How many of its values are known at a step."""
        return int(np.searchsorted(self.steps, step, side="right"))


def y_ticks(trace: Trace, pixels: float) -> list[Tick]:
    """The trace's own ticks and, on a tall chart, powers of ten between them: as many as have room."""
    scale: Callable[[float], float] = math.log if trace.logarithmic else float
    low, high = trace.limits
    per_unit = pixels / (scale(high) - scale(low))
    wanted = list(trace.ticks)
    if trace.logarithmic and pixels > 250:
        wanted += [(power, short(power)) for power in (0.1, 0.01) if power > low]
    kept: list[Tick] = []
    for value, label in wanted:
        if all(abs(scale(value) - scale(other)) * per_unit > SMALL + 4 for other, _ in kept):
            kept.append((value, label))
    return kept


def slots(scene: Scene) -> list[float]:
    """The edges of the stages' slots. With the future hidden, a width may not give a trial's fate away."""
    widths = [UNDONE if stage.undone and scene.look.future else 1 for stage in scene.stages]
    return [0, *accumulate(widths)]


def slot_middles(scene: Scene) -> list[float]:
    """The x in the middle of each stage's slot."""
    return [(left + right) / 2 for left, right in pairwise(slots(scene))]


def stages_named(scene: Scene, step: int) -> float:
    """How far along x the stages are named, if the future is hidden. A trial waits for its verdict."""
    n = scene.run[step].stage
    waits = scene.run.settings.rule == "bic" and n > 0 and step < scene.stages[n].steps[-1]
    return slots(scene)[n if waits else n + 1]


def x_extent(scene: Scene) -> float:
    """How many slots or iterations the charts have room for. With the future hidden, a round number."""
    count = slots(scene)[-1] if scene.sequential else max(1, scene.run[-1].iteration)
    if scene.look.future:
        return count
    return 6 * math.ceil(count / 6) if scene.sequential else round_extent(count)


def round_extent(count: float) -> int:
    """Room for so many iterations, which does not give their number away."""
    return int(nice_steps(max(10, count))[0])


def x_limits(scene: Scene) -> tuple[float, float]:
    """The range along x that all the charts share."""
    extent = x_extent(scene)
    return (0, extent) if scene.sequential else (-0.03 * extent, 1.03 * extent)


def x_ticks(scene: Scene, pixels: float) -> list[Tick]:
    """The ticks along x: iterations; or the k of each stage that has room, and × for an undone trial."""
    extent = x_extent(scene)
    if not scene.sequential:
        return iteration_ticks(scene, int(extent), pixels)
    slot = pixels / extent
    width = scene.typesetter.width
    form = scene.words.lettered("k={}") if slot >= width(f"K={scene.most_k}") + 10 else "{}"
    ticks: list[Tick] = []
    placed = list(zip(scene.stages, slot_middles(scene), strict=True))
    placed.reverse()  # later stages have the first claim to the room
    kept = [(stage, x) for stage, x in placed if not stage.undone]
    undone = [(stage, x) for stage, x in placed if stage.undone]
    for stage, x in kept + undone:
        label = "×" if stage.undone else form.format(stage.k)
        gap = 2 if stage.undone else 10
        if all(abs(x - at) * slot >= (width(label) + width(other)) / 2 + gap for at, other in ticks):
            ticks.append((x, label))
    return sorted(ticks)


def iteration_ticks(scene: Scene, extent: int, pixels: float) -> list[Tick]:
    """Ticks at round numbers of iterations, whose labels stay apart."""
    spacing = max(scene.typesetter.width(str(extent)) + 24, pixels / 14)  # in pixels, at least
    step = int(nice_steps(max(1, extent * spacing / pixels))[0])
    return [(n, str(n)) for n in range(0, extent + 1, step)]


def series(scene: Scene, value: Callable[[Snapshot], float | None]) -> tuple[Array, Array, Array]:
    """The x, the value and the step of every snapshot that has a value, with NaN after each stage."""
    rows = []
    for stage, (left, right) in zip(scene.stages, pairwise(slots(scene)), strict=True):
        first = scene.run[stage.steps[0]].iteration
        last = scene.run[stage.fitted].iteration
        for step in stage.steps:
            snapshot = scene.run[step]
            y = value(snapshot)
            if y is None:
                continue
            if scene.sequential:  # its iterations are spread over the slot, but for a margin
                along = (snapshot.iteration - first) / (last - first) if last > first else 0.5
                x = left + 0.06 + (right - left - 0.16) * along
            else:
                x = snapshot.iteration
            rows.append((x, y, step))
        rows.append((np.nan, np.nan, stage.steps[-1]))
    along_x, values, steps = np.array(rows, dtype=np.float64).T
    return along_x, values, steps
