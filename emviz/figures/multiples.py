"""Small data panels in a grid, on shared axes, each under a caption."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes

from ..scene import line, narration
from ..scene.layout import GUTTER, Box, grid
from ..scene.numbers import label_width
from ..scene.plane import column_axes, fitted_view, is_round
from ..scene.scene import Scene
from .data import DataPanel
from .ground import LINE, Ground, Trim
from .line import LinePanel

ROOM_FOR_BADGES = 9000  # square pixels for each
BETWEEN = 22


def small_panels(
    scenes: Sequence[Scene], cell: Box, caption: float, new_axes: Callable[[str, Box], Axes]
) -> list[Ground]:
    """A panel for each scene, with `caption` pixels free above it. The outer ones name the axes."""
    dims, count = scenes[0].dims, len(scenes)
    axes = [line.axis_for(*scenes)] if len(dims) == 1 else column_axes(*scenes)
    top = line.tallest(*scenes, axis=axes[0]) if len(dims) == 1 else 0
    is_cut = any(axis.is_cut for axis in axes)
    has_notes = bool(narration.notes(scenes[0], is_cut))
    for room in range(13, 300, 13):  # for the numbers along y
        inner = cell.inset(GUTTER + LINE + 12 + room, 0, GUTTER - BETWEEN, LINE * (2 + has_notes))
        boxes = [
            box.inset(0, caption, BETWEEN, 12) for box in grid(inner, count, 1.2 if len(dims) > 1 else 1.5)
        ]
        view = (
            fitted_view(dims, axes, boxes[0].width, boxes[0].height, tight=True, insist=is_round(*scenes))
            if len(dims) > 1
            else None
        )
        if not view or all(
            label_width(s) <= room for _, s in view.axes[1].ticks(boxes[0].height, upright=True, tight=True)
        ):
            break

    panels: list[Ground] = []
    for n, (scene, box) in enumerate(zip(scenes, boxes, strict=True)):
        numbered = box.width * box.height > ROOM_FOR_BADGES * scene.most_k
        trim = Trim(box.top == boxes[-1].top, box.left == boxes[0].left, numbered, False, room)
        ax = new_axes(f"data {n}", box)
        panels.append(
            DataPanel(scene, ax, 1.0, view, trim) if view else LinePanel(scene, ax, 1.0, axes[0], trim, top)
        )
    panels[-1].write_notes(is_cut, boxes[-1].right - cell.left)
    return panels
