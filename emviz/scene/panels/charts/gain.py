"""The chart of what each iteration gains in log L, against the tolerance ε that stops the run."""

import numpy as np

from ....graphics.numbers import against, short
from ....language.formulas import SYMBOLS
from ...scene import Scene
from .chart import line_chart
from .traces import Limit, Trace, series


def trace(scene: Scene) -> Trace:
    run = scene.run
    tolerance = run.settings.tolerance
    _, limit = tolerance.weighed(0, run.objective)
    x, y, steps = series(scene, lambda now: now.objective if now.phase == "M" else None)
    for n in np.flatnonzero(~np.isnan(y)):
        y[n], _ = tolerance.weighed(run.gain(int(steps[n])), y[n])
    gains = {int(step): float(gain) for step, gain in zip(steps, y, strict=True) if not np.isnan(gain)}

    def reading(step: int) -> str:
        """The gain of the last M-step, unless the run has done more since than an E-step or a flag."""
        last = step - 1 if run[step].phase in ("E", "flag") else step
        return against(gains[last], limit) if last in gains else ""

    high = max(float(np.max(y[y > 0], initial=0)), limit) or 1.0
    least = float(np.min(y[y > 0], initial=limit or high))
    low = max(least, limit / 30 if limit else 1e-16 * high) / 3
    ticks = [(value, short(value)) for value in (limit or least, high) if value > low]
    return Trace(
        "gain",
        "Δ log L",
        x,
        np.maximum(y, low / 2),  # a loss, like any value below the chart, is marked at the foot
        steps,
        (low, 1.8 * high),
        ticks,
        reading,
        logarithmic=True,
        heading=scene.words.say(_heading(scene)),
        limit=Limit(limit, SYMBOLS["epsilon"]) if limit else None,
    )


def _heading(scene: Scene) -> str:
    if scene.run.settings.tolerance.is_relative:
        return "gain.share"
    return "gain.prior" if scene.run.assumptions.prior else "gain"


PANEL = line_chart(trace)
