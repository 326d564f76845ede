"""The chart of the distortion J, which both steps of k-means lower."""

from dataclasses import replace

import numpy as np

from ....engine import METHODS
from ....graphics.axis import Tick
from ....graphics.numbers import short, significant
from ....results import Settings
from ...scene import Scene
from .chart import line_chart
from .traces import Trace, series


def trace(scene: Scene) -> Trace:
    x, y, steps = series(scene, lambda s: s.distortion)
    is_e_step = np.array([scene.run[int(step)].phase == "E" for step in steps])
    x[is_e_step] -= 0.5  # half an iteration before its M-step
    known = y[:-1]  # without the NaN that ends the series
    values = dict(zip(steps[:-1].tolist(), known.tolist(), strict=True))

    def reading(step: int) -> str:
        return significant(values[step])

    limits, ticks = _span(known.min(), known.max(), scene)
    return Trace("distortion", "J", x, y, steps, limits, ticks, reading)


def _together(scenes: list[Scene], traces: list[Trace]) -> list[Trace]:
    values = np.concatenate([one.y for one in traces])
    limits, ticks = _span(values.min(), values.max(), scenes[0])
    return [replace(one, limits=limits, ticks=ticks) for one in traces]


def _span(low: float, high: float, scene: Scene) -> tuple[tuple[float, float], list[Tick]]:
    """The limits of the chart, and ticks at the highest and the lowest value."""
    is_flat = high - low <= 1e-6 * high
    margin = 0.1 * (high or 1) if is_flat else 0.1 * (high - low)
    ticks = [(high, short(high, 3))]
    if scene.look.future and short(low, 3) != short(high, 3):  # the lowest gives the answer away
        ticks.append((low, short(low, 3)))
    return (low - margin, high + margin), ticks


def _check(settings: Settings) -> None:
    if not METHODS[settings.method].equal_spheres:
        raise ValueError("the panel 'distortion' is for k-means; use 'log_likelihood'")


PANEL = replace(line_chart(trace, _together), check_settings=_check)
