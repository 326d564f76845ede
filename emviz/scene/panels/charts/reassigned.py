"""The chart of the share of points that change hands in each iteration."""

from dataclasses import replace

import numpy as np

from ....engine import METHODS
from ....graphics.numbers import short
from ....results import Settings
from ...scene import Scene
from .chart import line_chart
from .traces import Trace, series


def trace(scene: Scene) -> Trace:
    x, y, steps = series(scene, lambda s: s.reassigned if s.phase == "E" else None)
    top = float(np.max(y[y > 0], initial=0.01))
    limits = (-0.06 * top, 1.1 * top)
    ticks = [(0.0, "0"), (top, _percent(top))]
    return Trace(
        "reassigned", "", x, y, steps, limits, ticks, lambda step: _percent(scene.run[step].reassigned)
    )


def _percent(share: float | None) -> str:
    return "" if share is None else f"{short(100 * share)}%"


def _check(settings: Settings) -> None:
    if not METHODS[settings.method].hard:
        raise ValueError("the panel 'reassigned' is for k-means and stochastic EM; use 'delta_g'")


PANEL = replace(line_chart(trace), check_settings=_check)
