"""The charts beside the data: Δg, log L, BIC and |U| over the whole run.

Along x, a basic run has its iterations. A sequential run has one slot for each stage, however long, and a
narrow one for a trial that was undone.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from ..engine import Snapshot
from ..engine.arrays import Array
from .axis import Tick
from .numbers import against, apart, fixed, label_width, nice_steps, short
from .scene import Scene
from .theme import SMALL

SYMBOLS = {"delta_g": "Δg", "log_likelihood": "log L", "flagged": "|U|"}  # headings for a narrow chart
UNDONE = 0.5  # the width of an undone trial's slot
FLATTENS = 3  # a first gain this many times all the later ones is left out


@dataclass(frozen=True, eq=False)
class Trace:
    """One quantity over a run."""

    x: Array
    y: Array  # NaN parts one stage from the next
    steps: Array  # the step at which each value becomes known
    limits: tuple[float, float]
    ticks: list[Tick]  # the one that matters most comes first
    reading: Callable[[int], str]  # its value at a step
    logarithmic: bool = False
    judges: bool = False  # whether it decides which trials are undone
    falls: tuple[int, ...] = ()  # the values that are lower than they should be
    bar: tuple[float, str] | None = None  # a limit that it is compared with, and its symbol in mathtext


def delta_g(scene: Scene) -> Trace:
    """Δg against δ."""
    run, delta = scene.run, scene.run.settings.delta
    x, y, steps = _series(scene, lambda s: s.delta_g if s.phase == "E" else None)
    least = float(np.min(y[y > 0], initial=delta or 0.1))
    low = max(least, delta / 30 if delta else 1e-16) / 3

    def reading(step: int) -> str:
        now = run[step - (run[step].phase == "flag")]  # a flag goes on showing how its stage ended
        if now.stop == "max_iter":
            return scene.say("delta_g.cut_short")
        return "" if now.delta_g is None else against(now.delta_g, delta)

    mark = delta or float(f"1e{np.ceil(np.log10(low)):.0f}")
    ticks = [(mark, short(mark, 3)), (1.0, "1")]
    bar = (delta, r"\delta") if delta else None
    return Trace(
        x,
        np.maximum(y, low * 1.5),
        steps,
        (low, 1.8 * float(np.max(y[y > 0], initial=1))),
        ticks,
        reading,
        logarithmic=True,
        bar=bar,
    )


def reassigned(scene: Scene) -> Trace:
    """The share of points that change hands in each iteration."""
    x, y, steps = _series(scene, lambda s: s.reassigned if s.phase == "E" else None)
    top = float(np.max(y[y > 0], initial=0.01))

    def percent(share: float | None) -> str:
        return "" if share is None else f"{short(100 * share)}%"

    ticks = [(0.0, "0"), (top, percent(top))]
    return Trace(
        x, y, steps, (-0.06 * top, 1.1 * top), ticks, lambda step: percent(scene.run[step].reassigned)
    )


def log_likelihood(scene: Scene) -> Trace:
    """log L after every M."""
    return _climb(scene, lambda s: s.log_likelihood)


def bic(scene: Scene) -> Trace:
    """BIC after every M."""
    return replace(_climb(scene, lambda s: s.bic), judges=scene.run.settings.rule == "bic")


def flagged(scene: Scene) -> Trace:
    """|U| at every flag, against m₀."""
    run, m0 = scene.run, scene.run.settings.m0 or 0
    middles = [(left + right) / 2 for left, right in pairwise(slots(scene))]
    flags = [(middles[s.stage], s.flagged, step) for step, s in enumerate(run) if s.flagged is not None]
    x, y, steps = np.array(flags, dtype=np.float64).T
    m = len(run.data)

    def reading(step: int) -> str:
        current = step >= steps[0] and (run[step].phase not in ("E", "M"))  # EM makes the last count stale
        return f"{y[steps <= step][-1]:.0f}" if current else ""

    top = max(*y, m0, 1) if scene.future else m
    return Trace(
        x, y, steps, (0, top), [(m0, str(m0)), (m, str(m))], reading, bar=(m0, "m_0") if m0 else None
    )


def y_ticks(trace: Trace, limits: tuple[float, float], pixels: float) -> list[Tick]:
    """The trace's own ticks and, on a tall chart, powers of ten between them: as many as have room."""
    scale: Callable[[float], float] = math.log if trace.logarithmic else float
    per_unit = pixels / (scale(limits[1]) - scale(limits[0]))
    powers = (
        [power for power in (0.1, 0.01) if power > limits[0]] if trace.logarithmic and pixels > 250 else []
    )
    kept: list[Tick] = []
    for value, label in [*trace.ticks, *((power, short(power)) for power in powers)]:
        if all(abs(scale(value) - scale(other)) * per_unit > SMALL + 4 for other, _ in kept):
            kept.append((value, label))
    return kept


def slots(scene: Scene) -> list[float]:
    """The edges of the stages' slots. With the future hidden, a width may not give a trial's fate away."""
    return [0, *accumulate(UNDONE if stage.undone and scene.future else 1 for stage in scene.stages)]


def stages_named(scene: Scene, step: int) -> float:
    """How far along x the stages are named, if the future is hidden. A trial waits for its verdict."""
    n = scene.run[step].stage
    waits = scene.run.settings.rule == "bic" and n > 0 and step < scene.stages[n].steps[-1]
    return slots(scene)[n if waits else n + 1]


def x_extent(scene: Scene) -> float:
    """How many slots or iterations the charts have room for. With the future hidden, a round number."""
    count = slots(scene)[-1] if scene.sequential else max(1, scene.run[-1].iteration)
    if scene.future:
        return count
    return 6 * -(-count // 6) if scene.sequential else int(nice_steps(max(10, count))[0])


def x_limits(scene: Scene) -> tuple[float, float]:
    """The range along x that all the charts share."""
    extent = x_extent(scene)
    return (0, extent) if scene.sequential else (-0.03 * extent, 1.03 * extent)


def x_ticks(scene: Scene, pixels: float) -> list[Tick]:
    """Iterations; or the k of each stage, and × for an undone trial: as many as have room, last first."""
    extent = x_extent(scene)
    if not scene.sequential:
        return iteration_ticks(int(extent), pixels)
    slot = pixels / extent
    form = "k={}" if slot >= label_width(f"k={scene.most_k}") + 12 else "{}"
    ticks: list[Tick] = []
    placed = list(zip(scene.stages, pairwise(slots(scene)), strict=True))
    for stage, (left, right) in sorted(placed, key=lambda pair: (pair[0].undone, -pair[1][0])):
        x, label = (left + right) / 2, "×" if stage.undone else form.format(stage.k)
        gap = 2 if stage.undone else 10
        if all(
            abs(x - at) * slot >= (label_width(label) + label_width(other)) / 2 + gap for at, other in ticks
        ):
            ticks.append((x, label))
    return sorted(ticks)


def iteration_ticks(extent: int, pixels: float) -> list[Tick]:
    """Round numbers of iterations."""
    step = int(nice_steps(max(1, extent * max(label_width(str(extent)) + 24, pixels / 14) / pixels))[0])
    return [(n, str(n)) for n in range(0, extent + 1, step)]


def shared(scenes: Sequence[Scene], name: str) -> list[Trace]:
    """One quantity for several runs, by iteration, all with the same limits and ticks."""
    traces = []
    for scene in scenes:
        trace = CHARTS[name](scene)
        steps = trace.steps[~np.isnan(trace.y)].astype(int)
        y = trace.y[~np.isnan(trace.y)]
        if scene.run[-1].phase == "undo" and name in (
            "log_likelihood",
            "bic",
        ):  # it ends on the fit that it kept
            steps, y = np.append(steps, len(scene.run) - 1), np.append(y, getattr(scene.run, name))
        traces.append(
            replace(trace, x=np.array([scene.run[step].iteration for step in steps], float), y=y, steps=steps)
        )
    limits = min(trace.limits[0] for trace in traces), max(trace.limits[1] for trace in traces)
    ticks = sorted({tick for trace in traces for tick in trace.ticks}, reverse=True)
    if name in ("log_likelihood", "bic"):
        values = np.concatenate([trace.y for trace in traces])
        # The first gains would flatten all that tells the runs apart, so they may lie below the chart.
        late = np.concatenate([trace.y[len(trace.y) // 8 :] for trace in traces])
        floor = max(values.min(), late.min() - 0.6 * np.ptp(late)) if np.ptp(late) > 1 else values.min()
        limits, ticks = _span(np.array([floor, values.max()]), scenes[0].future)
    return [replace(trace, limits=limits, ticks=ticks) for trace in traces]


def _span(values: Array, future: bool) -> tuple[tuple[float, float], list[Tick]]:
    low, high = float(values.min()), float(values.max())
    ticks = list(zip((high, low), apart(high, low, 0 if high - low >= 10 else 1), strict=True))
    margin = 0.1 * (high - low) if high - low > 1e-3 else max(1.0, 1e-9 * abs(high))
    return (low - margin, high + margin), ticks if future else ticks[1:]  # the top one gives the answer away


def _climb(scene: Scene, value: Callable[[Snapshot], float]) -> Trace:
    run = scene.run
    x, y, steps = _series(scene, lambda s: value(s) if s.phase in ("start", "search", "M") else None)
    known = y[~np.isnan(y)]
    may_skip = scene.future and not scene.sequential and len(known) > 2
    if may_skip and known[1] - known[0] > FLATTENS * np.ptp(known[1:]) > 0.1:
        y[0], known = np.nan, known[1:]
    falls = tuple(n for n, step in enumerate(steps) if not np.isnan(y[n]) and scene.falls(int(step)))
    return Trace(x, y, steps, *_span(known, scene.future), lambda step: fixed(value(run[step])), falls=falls)


def _series(scene: Scene, value: Callable[[Snapshot], float | None]) -> tuple[Array, Array, Array]:
    """x, y and step of every snapshot that has a value."""
    rows = []
    for stage, (left, right) in zip(scene.stages, pairwise(slots(scene)), strict=True):
        first, last = scene.run[stage.steps[0]].iteration, scene.run[stage.fitted].iteration
        for step in stage.steps:
            snapshot = scene.run[step]
            if (y := value(snapshot)) is not None:
                along = (snapshot.iteration - first) / (last - first) if last > first else 0.5
                x = left + 0.06 + (right - left - 0.16) * along if scene.sequential else snapshot.iteration
                rows.append((x, y, step))
        rows.append((np.nan, np.nan, stage.steps[-1]))
    along_x, values, steps = np.array(rows, dtype=np.float64).T
    return along_x, values, steps


CHARTS: dict[str, Callable[[Scene], Trace]] = {
    "flagged": flagged,
    "delta_g": delta_g,
    "log_likelihood": log_likelihood,
    "bic": bic,
    "reassigned": reassigned,
}
