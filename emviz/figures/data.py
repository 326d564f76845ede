"""The data panel: inked points, ellipses, density and badges."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from ..scene import badges, narration
from ..scene.density import Region
from ..scene.layout import GUTTER, Box
from ..scene.numbers import label_width
from ..scene.plane import Plane, axes_for
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL, rgb
from . import fonts
from .panel import CIRCLE, DASHES, AxesPanel, marker, write

# Scaled to look equally large.
MARKERS = [CIRCLE, *map(marker, "s^DvXp<>", (0.88, 1.25, 0.9, 1.25, 1.25, 1.15, 1.25, 1.25))]
PLUS = marker("P")
ELLIPSE, THIN, GHOST, THRESHOLD = 3.6, 2.2, 2.2, 3.0  # line widths
SWAP = Affine2D.from_values(0, 1, 1, 0, 0, 0)
NOTHING = Path(np.empty((0, 2)))
LINE = 26  # the height of a row of small text


class DataPanel(AxesPanel):
    """Two columns of the data, with the mixture over them."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        """Where in its cell the axes go, leaving room for their labels."""
        axes, _ = axes_for(scene, cell.width, cell.height)
        has_notes = bool(narration.notes(scene, any(axis.is_cut for axis in axes)))
        box = cell.inset(GUTTER, 12, 30, 12 + LINE * (2 + has_notes))
        for room in range(26, 300, 13):
            placed = box.inset(left=LINE + 12 + room)
            (_, y), _ = axes_for(scene, placed.width, placed.height)
            if all(label_width(label) <= room for _, label in y.ticks(placed.height, upright=True)):
                break
        return placed

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        self.plane = Plane(scene, self.width, self.height)
        self._draw_axes()
        theme, at = self.theme, ax.transData
        self.bands = [
            self.add(PathPatch(NOTHING, facecolor=c, linewidth=0, snap=False)) for c in theme.densities
        ]
        self.inside = self.add(PathPatch(NOTHING, facecolor=theme.densities[1], linewidth=0, snap=False))
        self.ghosts = self.add(
            LineCollection([], linewidths=GHOST * unit, linestyles=[DASHES], alpha=0.55, gid="ghosts")
        )
        size = self.plane.point_size
        self.points = self.marks(CIRCLE, size, at, size / 12, offsets=self.plane.points, gid="points")
        self.ellipses = self.add(LineCollection([], joinstyle="round", capstyle="round", gid="ellipses"))
        self.threshold = self.add(
            PathPatch(
                NOTHING, fill=False, edgecolor=theme.text, linewidth=THRESHOLD * unit, joinstyle="round"
            )
        )
        self.threshold.set(gid="threshold", snap=False)
        self.means = self.marks(PLUS, 18, at, 1.5, facecolors=theme.text, edgecolors=theme.paper, gid="means")
        for upright, axis in enumerate(self.plane.axes):
            for start, stop in axis.places.ravel()[1:-1].reshape(-1, 2):
                self._mark_cut(start, stop, bool(upright))
        self.badges = self.marks(CIRCLE, 2 * badges.SIZE, at, 2, edgecolors=theme.paper, gid="badges")
        self.numbers = [
            self.text(at, SMALL, theme.paper, bold=True, ha="center", va="center_baseline", text=str(j + 1))
            for j in range(scene.most_k)
        ]

    def state(self, moment: Moment) -> Moment:
        return moment

    def show(self, state: Moment) -> None:
        theme = self.theme
        colours, markers, flagged = self.plane.marks(state)
        self.points.set_paths([MARKERS[n % len(MARKERS)] for n in markers.tolist()])
        self.points.set_facecolor(colours)  # type: ignore[arg-type]
        self.points.set_edgecolor(np.where(flagged[:, None], rgb(theme.flag_rim), rgb(theme.paper)))  # type: ignore[arg-type]

        shapes = self.plane.shapes(state)
        inks = list(theme.inks[: len(shapes.ellipses)])  # matplotlib reads a pair as colour and alpha
        for n, band in enumerate(self.bands):
            band.set_path(_path(shapes.bands[n] if shapes.bands else None))
        self.inside.set_path(_path(shapes.threshold))
        self.threshold.set_path(self.inside.get_path())
        self.ghosts.set_segments(shapes.ghosts)
        self.ghosts.set_color(list(theme.inks))
        self.ellipses.set_segments(shapes.ellipses)
        self.ellipses.set_color(inks)
        self.ellipses.set_linewidth((THIN if shapes.thin or len(inks) > 10 else ELLIPSE) * self.unit)
        self.means.set_offsets(shapes.means)
        radii = np.where(np.arange(len(inks)) < 9, badges.SIZE, badges.WIDE)
        self.badges.set(offsets=shapes.badges, facecolor=inks, sizes=(2 * self.unit * radii) ** 2)
        for j, number in enumerate(self.numbers):
            number.set_visible(j < len(inks))
            if j < len(inks):
                number.set_position(shapes.badges[j])

    def _draw_axes(self) -> None:
        ax, (x, y) = self.ax, self.plane.axes
        if x.is_cut:
            ax.set_xscale("function", functions=(x.place, x.value))
        if y.is_cut:
            ax.set_yscale("function", functions=(y.place, y.value))
        y_ticks = y.ticks(self.height, upright=True)
        self.rule_axes(x.ticks(self.width, upright=False), y_ticks)
        ax.set(xlim=x.limits, ylim=y.limits)
        if self.plane.equal:  # stays true if a user's layout resizes the axes
            ax.set_box_aspect(self.height / self.width)

        x_name, y_name = (self.scene.axis_name(j) for j in self.scene.dims)
        self.name_axis(x_name, upright=False, beyond=32)
        self.name_axis(y_name, upright=True, beyond=12 + max(label_width(label) for _, label in y_ticks))
        if notes := narration.notes(self.scene, x.is_cut or y.is_cut):
            corner = self.pixels_from(1, 0, ax.transAxes)
            note = self.text(corner, SMALL, self.theme.muted, moves=False, ha="right", y=-3 * LINE)
            write(note, fonts.shortened(notes, SMALL, self.width + 60))

    def _mark_cut(self, start: float, stop: float, upright: bool) -> None:
        """A blank strip across the panel, over every shape, with a slash and a dotted line on each side."""
        ax, theme = self.ax, self.theme
        along = ax.transAxes if not upright else SWAP + ax.transAxes  # x along the cut axis, y across it
        gap = Rectangle(
            (start, -0.006), stop - start, 1.012, transform=along, facecolor=theme.paper, linewidth=0
        )
        self.add(gap).set_clip_on(False)
        for place in (start, stop):
            across = self.line(theme.future, 1.2, linestyle=(0, (1, 4)), transform=along)
            across.set_data([place, place], [0, 1])
            slash = self.line(theme.muted, 1.6, transform=self.pixels_from(place, 0, along))
            slash.set(data=([-7, 7], [-3, 3]) if upright else ([-3, 3], [-7, 7]), clip_on=False)


def _path(region: Region | None) -> Path:
    return NOTHING if region is None or not len(region[0]) else Path(*region)
