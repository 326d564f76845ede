"""One point's E-step, worked out in numbers."""

from html import escape

import numpy as np

from ..engine.basic import bayes_rule, log_gaussians, log_terms
from ..scene.numbers import short
from ..scene.scene import Scene

MOST_ROWS = 8


def worked_e_step(scene: Scene, step: int, row: int) -> str:
    """As HTML: w, φ and w·φ for each component, their sum p, and g."""
    now, data = scene.run[step], scene.run.data
    mixture, point = now.g_source or now.mixture, data.points[row : row + 1]
    (g,), (log_p,) = bayes_rule(point, mixture)
    (log_phi,), (logs,) = log_gaussians(point, mixture), log_terms(point, mixture)
    rows = [
        (
            f"<b style='color: {scene.theme.colours[j]}'>●</b> {j + 1}",
            f"{mixture.weights[j]:.3f}",
            _exp(log_phi[j]),
            _exp(logs[j]),
            f"{g[j]:.3f}",
        )
        for j in sorted(np.argsort(-g)[:MOST_ROWS])
    ]
    cells = [("j", "w", "φ", "w·φ", "g"), *rows, ("sum", "1", "", f"<b>{_exp(log_p)}</b>", "1")]
    table = "".join(
        "<tr>" + "".join(f"<td style='padding: 0 4px'>{cell}</td>" for cell in line) + "</tr>"
        for line in cells
    )
    where = ", ".join(f"{data.columns[j]} = {data.points[row, j]:.6g}" for j in scene.dims)
    notes = ["g = w·φ / sum, from the parameters before this M-step" if now.phase == "M" else "g = w·φ / sum"]
    if mixture.k > MOST_ROWS:
        notes.append(f"The {MOST_ROWS} likeliest components are shown")
    if not scene.method.plain:
        notes.append("This is plain EM's E-step, and not this run's own")
    style = (
        f"position: relative; line-height: 1.5; font-size: 12px; padding: 6px; overflow: auto; "
        f"background: {scene.theme.paper}; color: {scene.theme.text}; border: 1px solid {scene.theme.rule}"
    )
    return (
        f"<div style='{style}'><b>Point {row}</b>: {escape(where)}"
        f"<table style='text-align: right; white-space: nowrap; color: inherit'>"
        f"{table}</table>{'. '.join(notes)}.</div>"
    )


def _exp(log: float) -> str:
    """e to a power, even where that is too small for a float."""
    if not -600 < log < 600 and np.isfinite(log):
        power, rest = divmod(log / np.log(10), 1)
        return f"{10**rest:.2f}e{power:.0f}".replace("-", "−")
    return short(float(np.exp(log)), 3)
