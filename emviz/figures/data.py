"""The data panel for two columns: inked points, ellipses, density and badges."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..scene import narration
from ..scene.density import Region
from ..scene.layout import GUTTER, Box
from ..scene.numbers import label_width
from ..scene.plane import Plane, View, view_for
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from . import fonts
from .ground import ELLIPSE, GHOST, LINE, THIN, THRESHOLD, Ground, Trim
from .panel import DASHES, marker

PLUS = marker("P")
NOTHING = Path(np.empty((0, 2)))


class DataPanel(Ground):
    """Two columns of the data, with the mixture over them."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        """Where in its cell the axes go, leaving room for their labels."""
        has_notes = bool(narration.notes(scene, view_for(scene, cell.width, cell.height).is_cut))
        box = cell.inset(GUTTER, 12, 30, 12 + LINE * (2 + has_notes))
        lines = len(fonts.wrapped(scene.axis_name(scene.dims[1]), SMALL, box.height))
        for room in range(26, 300, 13):
            placed = box.inset(left=LINE * lines + 12 + room)
            y = view_for(scene, placed.width, placed.height).axes[1]
            if all(label_width(label) <= room for _, label in y.ticks(placed.height, upright=True)):
                break
        return placed

    def __init__(
        self, scene: Scene, ax: Axes, unit: float = 1.0, view: View | None = None, trim: Trim | None = None
    ) -> None:
        super().__init__(scene, ax, unit)
        self.trim = trim or Trim()
        self.plane = Plane(scene, self.width, self.height, view)
        self._draw_axes()
        theme, at, self.weight = self.theme, ax.transData, self.plane.fineness * unit
        self.bands = [
            self.add(PathPatch(NOTHING, facecolor=c, linewidth=0, snap=False)) for c in theme.densities
        ]
        self.inside = self.add(PathPatch(NOTHING, facecolor=theme.densities[1], linewidth=0, snap=False))
        self.ghosts = self.add(
            LineCollection([], linewidths=GHOST * self.weight, linestyles=[DASHES], alpha=0.55, gid="ghosts")
        )
        self.add_points(self.plane.points, self.plane.point_size)
        self.ellipses = self.add(LineCollection([], joinstyle="round", capstyle="round", gid="ellipses"))
        self.threshold = self.add(PathPatch(NOTHING, fill=False, edgecolor=theme.text, joinstyle="round"))
        self.threshold.set(gid="threshold", snap=False, linewidth=THRESHOLD * self.weight)
        across = 18 * self.plane.fineness
        self.means = self.marks(
            PLUS, across, at, across / 12, facecolors=theme.text, edgecolors=theme.paper, gid="means"
        )
        for upright, axis in enumerate(self.plane.axes):
            self.mark_cuts(axis, upright=bool(upright))
        if self.trim.badges:
            self.add_badges()

    def show(self, state: Moment) -> None:
        self.show_points(state)
        shapes = self.plane.shapes(state)
        inks = list(self.theme.inks)  # matplotlib reads a pair as colour and alpha
        for n, band in enumerate(self.bands):
            band.set_path(_path(shapes.bands[n] if shapes.bands else None))
        self.inside.set_path(_path(shapes.threshold))
        self.threshold.set_path(self.inside.get_path())
        self.ghosts.set_segments(shapes.ghosts)
        self.ghosts.set_color(inks)
        self.ellipses.set_segments(shapes.ellipses)
        self.ellipses.set_color(inks)
        self.ellipses.set_linewidth(
            (THIN if shapes.thin or len(shapes.ellipses) > 10 else ELLIPSE) * self.weight
        )
        self.means.set_offsets(shapes.means)
        if self.trim.badges:
            self.show_badges(self.plane.badges(state, shapes.ellipses))

    def _draw_axes(self) -> None:
        (x, y), trim, view = self.plane.axes, self.trim, self.plane.view
        self.follow(x, upright=False)
        self.follow(y, upright=True)
        x_ticks = [
            (value, label * trim.x) for value, label in x.ticks(self.width, upright=False, tight=view.tight)
        ]
        y_ticks = [
            (value, label * trim.y) for value, label in y.ticks(self.height, upright=True, tight=view.tight)
        ]
        self.rule_axes(x_ticks, y_ticks)
        if view.equal:  # stays true if a user's layout resizes the axes
            self.ax.set_box_aspect(self.height / self.width)

        x_name, y_name = (self.scene.axis_name(j, unit=not view.tight) for j in view.dims)
        room = max([trim.y_room, *(label_width(label) for _, label in y_ticks)])
        self.name_axis(x_name * trim.x, upright=False, beyond=32)
        self.name_axis(y_name * trim.y, upright=True, beyond=12 + room, wrap=not view.tight)
        if trim.notes:
            self.write_notes(view.is_cut, self.width + 60)


def _path(region: Region | None) -> Path:
    return NOTHING if region is None or not len(region[0]) else Path(*region)
