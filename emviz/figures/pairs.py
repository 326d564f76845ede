"""The data panel as a grid: every pair of some columns."""

from collections.abc import Callable
from itertools import combinations

from matplotlib.axes import Axes

from ..scene import narration
from ..scene.columns import telling_pair
from ..scene.layout import GUTTER, Box
from ..scene.numbers import label_width
from ..scene.plane import View, column_axes
from ..scene.scene import Scene
from .data import DataPanel
from .ground import LINE, Trim
from .panel import Group

BETWEEN = 14
MOST_BADGES = 5


def pairs_grid(scene: Scene, cell: Box, new_axes: Callable[[str, Box], Axes]) -> Group:
    """The lower triangle of the grid. Its columns share an x axis, and its rows a y axis."""
    n, axes = len(scene.dims) - 1, column_axes(scene)
    is_cut = any(axis.is_cut for axis in axes)
    box = cell.inset(GUTTER, 12, 30, 12 + LINE * (2 + bool(narration.notes(scene, is_cut))))
    height = (box.height + BETWEEN) / n - BETWEEN
    labels = (label for axis in axes[1:] for _, label in axis.ticks(height, upright=True, tight=True))
    room = max(map(label_width, labels), default=0)
    box = box.inset(left=LINE + 12 + room)
    width = (box.width + BETWEEN) / n - BETWEEN

    telling = set(telling_pair(scene.run, scene.dims))  # there the badges have the most room
    panels = []
    for a, b in combinations(range(n + 1), 2):
        left, top = box.left + a * (width + BETWEEN), box.top + (b - 1) * (height + BETWEEN)
        dims = (scene.dims[a], scene.dims[b])
        numbered = set(dims) == telling and scene.most_k <= MOST_BADGES and height > 100
        ax = new_axes(f"data {a} {b}", Box(left, top, left + width, top + height))
        view = View(dims, (axes[a], axes[b]), tight=True)
        panels.append(DataPanel(scene, ax, 1.0, view, Trim(b == n, a == 0, numbered, False, room)))
    panels[-1].write_notes(is_cut, box.width + 60)
    return Group(panels)
