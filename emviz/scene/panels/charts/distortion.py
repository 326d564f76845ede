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
    x, y, steps = series(scene, lambda s: s.distortion if s.phase in ("E", "M") else None)
    x = x - [0.5 if scene.run[int(step)].phase == "E" else 0 for step in steps]
    values = dict(zip(steps[:-1].tolist(), y.tolist(), strict=False))

    def reading(step: int) -> str:
        return significant(values[max(1, step)])  # the first E-step goes by the start's means

    return Trace("distortion", "J", x, y, steps, *_span(y[:-1].min(), y[:-1].max(), scene), reading)


def _together(scenes: list[Scene], traces: list[Trace]) -> list[Trace]:
    values = np.concatenate([one.y for one in traces])
    limits, ticks = _span(values.min(), values.max(), scenes[0])
    return [replace(one, limits=limits, ticks=ticks) for one in traces]


def _span(low: float, high: float, scene: Scene) -> tuple[tuple[float, float], list[Tick]]:
    margin = 0.1 * (high - low if high - low > 1e-6 * high else high or 1)
    ticks = [(value, short(value, 3)) for value in (high, low)]
    shown = ticks if scene.look.future and ticks[0][1] != ticks[1][1] else ticks[:1]
    return (low - margin, high + margin), shown


def _check(settings: Settings) -> None:
    if not METHODS[settings.method].equal_spheres:
        raise ValueError("the panel 'distortion' is for k-means; use 'log_likelihood'")


PANEL = replace(line_chart(trace, _together), check_settings=_check)
