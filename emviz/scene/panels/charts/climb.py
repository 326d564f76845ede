"""The charts of what EM climbs: log L, the log posterior or BIC, after every M-step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ....engine import Snapshot
from ....engine.arrays import Array
from ....engine.snapshot import BEGINNINGS
from ....graphics.axis import Tick
from ....graphics.numbers import apart, fixed
from ...at_a_step import log_likelihood_falls
from ...scene import Scene
from ..subject import Subject
from .chart import line_chart
from .traces import Trace, series

FLATTENS = 3  # a first gain this many times all the later ones would flatten them
FEW_ITERATIONS = 20  # in a run of so few, the first gain is the lesson, and is shown even so


def valued(name: str) -> Callable[[Snapshot], float | None]:
    """A function that reads a snapshot's field, but only at the steps that bring a new mixture."""
    return lambda now: getattr(now, name) if now.phase in (*BEGINNINGS, "M", "leap") else None


def trace(name: str, symbol: str, scene: Scene, decimals: int = 1) -> Trace:
    """The trace of the snapshots' field with this name."""
    run = scene.run
    future = scene.look.future
    x, y, steps = series(scene, valued(name))
    known = in_range(scene, y, steps, decimals)
    falls = [
        n for n, step in enumerate(steps) if not np.isnan(y[n]) and log_likelihood_falls(scene, int(step))
    ]
    limits, ticks = span(known, future, decimals)
    judges = name == run.settings.rule

    def reading(step: int) -> str:
        return fixed(getattr(run[step], name), decimals)

    return Trace(name, symbol, x, y, steps, limits, ticks, reading, judges=judges, falls=tuple(falls))


def in_range(scene: Scene, y: Array, steps: Array, decimals: int) -> Array:
    """Those of a trace's values that its chart has room for. The others are marked at its edge."""
    run = scene.run
    is_trial = np.array([run[int(step)].phase in ("add", "split") for step in steps])
    values = y[~np.isnan(y) & ~is_trial]
    is_long = not scene.sequential and run[-1].iteration > FEW_ITERATIONS
    if scene.look.future and is_long and _first_gain_flattens(values, decimals):
        return values[1:]
    return values


def _first_gain_flattens(values: Array, decimals: int) -> bool:
    """Whether the first gain would flatten the later ones, and those are large enough to be read."""
    first_gain = values[1] - values[0]
    later_gains = np.ptp(values[1:])
    return bool(first_gain > FLATTENS * later_gains > 0.1**decimals)


def together(scenes: list[Scene], traces: list[Trace], decimals: int = 1) -> list[Trace]:
    """The traces of several runs, on one scale that tells their results apart."""
    future = scenes[0].look.future
    traces = [_ending_on_result(scene, one) for scene, one in zip(scenes, traces, strict=True)]
    values = np.concatenate([one.y for one in traces])
    # The first gains of long runs would flatten all that tells them apart, so they may lie below the chart.
    # With the future hidden they may not, or at first it would show nothing.
    late = np.concatenate([one.y[len(one.y) // 8 :] for one in traces])
    floor = values.min()
    is_long = max(scene.run[-1].iteration for scene in scenes) > FEW_ITERATIONS
    if future and is_long and np.ptp(late) > 10 * 0.1**decimals:
        floor = max(floor, late.min() - 0.6 * np.ptp(late))
    ends = np.array([floor, values.max()])
    limits, ticks = span(ends, future, decimals)
    _, last_ticks = span(ends, True, decimals)
    return [replace(one, limits=limits, ticks=ticks, last_ticks=last_ticks) for one in traces]


def _ending_on_result(scene: Scene, trace: Trace) -> Trace:
    """After a last undo, the line goes back to the fit that was kept."""
    run = scene.run
    if run[-1].phase != "undo":
        return trace
    x = np.append(trace.x, run[-1].iteration)
    y = np.append(trace.y, getattr(run, trace.name))
    return replace(trace, x=x, y=y, steps=np.append(trace.steps, len(run) - 1))


def span(values: Array, future: bool, decimals: int) -> tuple[tuple[float, float], list[Tick]]:
    """The limits of a chart of some values, and ticks at the highest and the lowest."""
    low = float(np.nanmin(values))
    high = float(np.nanmax(values))
    if high - low >= 100 * 0.1**decimals:  # so far apart, they need one decimal fewer
        decimals -= 1
    high_label, low_label = apart(high, low, decimals)
    ticks = [(low, low_label)]
    if future:  # or else the top one would give the answer away
        ticks.insert(0, (high, high_label))
    margin = 0.1 * (high - low) if high - low > 1e-3 else max(1.0, 1e-9 * abs(high))
    return (low - margin, high + margin), ticks


def _check_prior(subject: Subject) -> None:
    if not all(scene.run.assumptions.prior for scene in subject.scenes):
        raise ValueError(
            "the panel 'log_posterior' needs a prior; fit with prior=True, or use 'log_likelihood'"
        )


LOG_LIKELIHOOD = line_chart(partial(trace, "log_likelihood", "log L"), together)
LOG_POSTERIOR = replace(
    line_chart(partial(trace, "log_posterior", "log L + ln p"), together), check=_check_prior
)
BIC = line_chart(partial(trace, "bic", "BIC"), together)
