"""The charts of what EM climbs: log L, or BIC, after every M-step."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...engine.arrays import Array
from ..axis import Tick
from ..numbers import apart, fixed
from ..scene import Scene
from ..steps import log_likelihood_falls
from ..traces import Trace, series
from .chart import line_chart

FLATTENS = 3  # a first gain this many times all the later ones is left out


def trace(name: str, symbol: str, scene: Scene) -> Trace:
    """The trace of the snapshots' field with this name."""
    run, future = scene.run, scene.look.future
    x, y, steps = series(scene, lambda s: getattr(s, name) if s.phase in ("start", "search", "M") else None)
    known = y[~np.isnan(y)]
    may_skip = future and not scene.sequential and len(known) > 2
    if may_skip and known[1] - known[0] > FLATTENS * np.ptp(known[1:]) > 0.1:
        y[0], known = np.nan, known[1:]
    falls = [
        n for n, step in enumerate(steps) if not np.isnan(y[n]) and log_likelihood_falls(scene, int(step))
    ]
    limits, ticks = _span(known, future)
    judges = name == run.settings.rule
    return Trace(
        name,
        symbol,
        x,
        y,
        steps,
        limits,
        ticks,
        lambda step: fixed(getattr(run[step], name)),
        judges=judges,
        falls=tuple(falls),
    )


def _together(scenes: list[Scene], traces: list[Trace]) -> list[Trace]:
    traces = [_ending_on_result(scene, one) for scene, one in zip(scenes, traces, strict=True)]
    values = np.concatenate([one.y for one in traces])
    # The first gains would flatten all that tells the runs apart, so they may lie below the chart.
    late = np.concatenate([one.y[len(one.y) // 8 :] for one in traces])
    floor = max(values.min(), late.min() - 0.6 * np.ptp(late)) if np.ptp(late) > 1 else values.min()
    ends = np.array([floor, values.max()])
    limits, ticks = _span(ends, scenes[0].look.future)
    return [replace(one, limits=limits, ticks=ticks, last_ticks=_span(ends, True)[1]) for one in traces]


def _ending_on_result(scene: Scene, trace: Trace) -> Trace:
    """After a last undo, the line goes back to the fit that was kept."""
    run = scene.run
    if run[-1].phase != "undo":
        return trace
    x, y = np.append(trace.x, run[-1].iteration), np.append(trace.y, getattr(run, trace.name))
    return replace(trace, x=x, y=y, steps=np.append(trace.steps, len(run) - 1))


def _span(values: Array, future: bool) -> tuple[tuple[float, float], list[Tick]]:
    low, high = float(values.min()), float(values.max())
    ticks = list(zip((high, low), apart(high, low, 0 if high - low >= 10 else 1), strict=True))
    margin = 0.1 * (high - low) if high - low > 1e-3 else max(1.0, 1e-9 * abs(high))
    return (low - margin, high + margin), ticks if future else ticks[1:]  # the top one gives the answer away


LOG_LIKELIHOOD = line_chart(partial(trace, "log_likelihood", "log L"), _together)
BIC = line_chart(partial(trace, "bic", "BIC"), _together)
