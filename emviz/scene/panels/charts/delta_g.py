"""The chart of Δg against δ."""

import numpy as np

from ....graphics.numbers import against, short
from ....language.formulas import SYMBOLS
from ...scene import Scene
from .chart import line_chart
from .traces import Limit, Trace, series


def trace(scene: Scene) -> Trace:
    run = scene.run
    delta = 0 if run.settings.tolerance.is_on_gain else run.settings.delta
    x, y, steps = series(scene, lambda s: s.delta_g if s.phase == "E" else None)
    least = float(np.min(y[y > 0], initial=delta or 0.1))
    low = max(least, delta / 30 if delta else 1e-16) / 3
    high = 1.8 * float(np.max(y[y > 0], initial=1))

    def reading(step: int) -> str:
        now = run[step - 1] if run[step].phase == "flag" else run[step]  # a flag shows how its stage ended
        if now.stop == "max_iter":
            return scene.words.say("delta_g.cut_short")
        return "" if now.delta_g is None else against(now.delta_g, delta)

    mark = delta or float(f"1e{np.ceil(np.log10(low)):.0f}")  # with no δ, the lowest power of ten in view
    ticks = [(mark, short(mark, 3)), (1.0, "1")]
    limit = Limit(delta, SYMBOLS["delta"]) if delta else None
    y = np.maximum(y, low / 2)  # 0 has no logarithm; like any value below the chart, it is marked at the foot
    return Trace("delta_g", "Δg", x, y, steps, (low, high), ticks, reading, logarithmic=True, limit=limit)


PANEL = line_chart(trace)
