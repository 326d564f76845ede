"""Where each component wins: a pale tint, and the boundaries. Under k-means these are the means' cells."""

import numpy as np

from ....engine import Mixture
from ....engine.basic import log_terms
from ....graphics.area import Area
from ....graphics.axis import Axis
from ....graphics.marks import Group, Mark, Path
from ...geometry.contours import grid_lines, regions
from ...scene import Scene

BOUNDARY = 2.6
LOWEST = -1e100  # in place of ln 0


def plane_regions(scene: Scene, area: Area, axes: tuple[Axis, Axis], flat: Mixture) -> list[Mark]:
    """The regions of a mixture in the two columns of an area."""
    x = grid_lines(flat, 0, axes[0], 1.5 * area.box.width)
    y = grid_lines(flat, 1, axes[1], 1.5 * area.box.height)
    grid = np.array([np.tile(x, len(y)), np.repeat(y, len(x))]).T
    logs = np.maximum(log_terms(grid, flat).T, LOWEST).reshape(-1, len(y), len(x))
    best = np.full(logs.shape[1:], 2 * LOWEST)
    tints = list[Mark]()
    # Each is painted where it beats those before it, so that no gap is left where three meet.
    for j, colour in enumerate(_tints(scene, flat)):
        (lines,) = regions(x, y, logs[j] - best, [0])
        lines = [area.pixels(*line.T) for line in lines]
        best = np.maximum(best, logs[j])
        tints.append(Path(f"region {j + 1}", lines, scene.theme.text, BOUNDARY, colour, closed=True))
    return [Group("regions", tints)]


def line_regions(scene: Scene, area: Area, axis: Axis, flat: Mixture, top: float) -> tuple[Mark, Mark]:
    """The tints and the boundaries of a mixture in one column, from its axis up to a height."""
    x = grid_lines(flat, 0, axis, 6 * area.box.width)
    logs = np.maximum(log_terms(x[:, None], flat), LOWEST)
    winners = logs.argmax(axis=1)
    turns = np.flatnonzero(np.diff(winners))
    # Between two grid lines, a boundary lies where the winner's lead falls to 0.
    before, after = (logs[at, winners[turns]] - logs[at, winners[turns + 1]] for at in (turns, turns + 1))
    edges = np.array([x[0], *(x[turns] + before / (before - after) * np.diff(x)[turns]), x[-1]])
    colours = _tints(scene, flat)
    owners = winners[np.append(0, turns + 1)].tolist()
    tints = [
        Path(
            f"region {j + 1}",
            [area.pixels(edges[[n, n + 1, n + 1, n]], (0, 0, top, top))],
            fill=colours[j],
            closed=True,
            crisp=True,
        )
        for n, j in enumerate(owners)
    ]
    lines = [area.pixels(edge, (0, top)) for edge in edges[1:-1]]
    return Group("regions", tints), Path("boundaries", lines, scene.theme.text, BOUNDARY, cap="butt")


def _tints(scene: Scene, mixture: Mixture) -> list[str]:
    """A tint for each component, and last for any noise."""
    theme = scene.theme
    tints = list(theme.tints(theme.region_tint)[: mixture.k])
    return [*tints, theme.densities[0]] if mixture.noise else tints
