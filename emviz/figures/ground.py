"""What the data panels for one column and for two share: points, badges, cuts in an axis, and the note."""

from typing import NamedTuple

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from ..engine.arrays import Array
from ..scene import badges, narration
from ..scene.axis import Axis
from ..scene.scene import Moment
from ..scene.theme import SMALL, rgb
from . import fonts
from .panel import CIRCLE, AxesPanel, marker, write

# Scaled to look equally large.
MARKERS = [CIRCLE, *map(marker, "s^DvXp<>", (0.88, 1.25, 0.9, 1.25, 1.25, 1.15, 1.25, 1.25))]
ELLIPSE, THIN, GHOST, THRESHOLD, RING, MIXTURE = 3.6, 2.2, 2.2, 3.0, 2.4, 10  # line widths
SWAP = Affine2D.from_values(0, 1, 1, 0, 0, 0)
LINE = 26  # the height of a row of small text


class Trim(NamedTuple):
    """What a panel has besides its picture. One of a grid has only some of it."""

    x: bool = True  # the x axis's numbers and name
    y: bool = True
    badges: bool = True
    notes: bool = True
    y_room: float = 0  # for the y axis's numbers, where several names must line up


class Ground(AxesPanel):
    """Axes on which the points lie."""

    def state(self, moment: Moment) -> Moment:
        return moment

    def add_points(self, places: Array, size: float) -> None:
        at, self._places, self._size = self.ax.transData, places, size
        self.points = self.marks(CIRCLE, size, at, size / 12, offsets=places, gid="points")
        self.rings = self.marks(
            CIRCLE, size + 11, at, RING, facecolors="none", edgecolors=self.theme.text, gid="misclassified"
        )

    def show_points(self, moment: Moment) -> None:
        theme, marks = self.theme, self.scene.marks(moment)
        self.points.set_paths([MARKERS[n % len(MARKERS)] for n in marks.markers.tolist()])
        self.points.set_facecolor(marks.colours)  # type: ignore[arg-type]
        self.points.set_edgecolor(np.where(marks.flagged[:, None], rgb(theme.flag_rim), rgb(theme.paper)))  # type: ignore[arg-type]
        if marks.sizes is not None:
            self.points.set_sizes((marks.sizes * self._size * self.unit) ** 2)
        self.rings.set_offsets(self._places[marks.misclassified])

    def add_badges(self) -> None:
        at, paper = self.ax.transData, self.theme.paper
        self.badges = self.marks(CIRCLE, 2 * badges.SIZE, at, 2, edgecolors=paper, gid="badges")
        self.numbers = [self.lettering(at, str(n + 1)) for n in self.scene.numbers[: self.scene.most_k]]

    def show_badges(self, places: Array) -> None:
        k = len(places)
        radii = np.where(np.array(self.scene.numbers[:k]) < 9, badges.SIZE, badges.WIDE)
        self.badges.set(offsets=places, facecolor=list(self.theme.inks), sizes=(2 * self.unit * radii) ** 2)
        for j, number in enumerate(self.numbers):
            number.set_visible(j < k)
            if j < k:
                number.set_position(places[j])

    def follow(self, axis: Axis, *, upright: bool) -> None:
        """Make x or y run as an Axis does. Call it before ruling the axes."""
        if axis.is_cut:
            (self.ax.set_yscale if upright else self.ax.set_xscale)(
                "function", functions=(axis.place, axis.value)
            )
        (self.ax.set_ylim if upright else self.ax.set_xlim)(axis.limits)

    def mark_cuts(self, axis: Axis, *, upright: bool) -> None:
        """For each cut a blank strip over every shape, with a slash and a dotted line on each side."""
        theme = self.theme
        along = (
            SWAP + self.ax.transAxes if upright else self.ax.transAxes
        )  # x along the cut axis, y across it
        for start, stop in axis.places.ravel()[1:-1].reshape(-1, 2).tolist():
            gap = Rectangle(
                (start, -0.006), stop - start, 1.012, transform=along, facecolor=theme.paper, linewidth=0
            )
            self.add(gap).set_clip_on(False)
            for place in (start, stop):
                across = self.line(theme.future, 1.2, linestyle=(0, (1, 4)), transform=along)
                across.set_data([place, place], [0, 1])
                slash = self.line(theme.muted, 1.6, transform=self.pixels_from(place, 0, along))
                slash.set(data=([-7, 7], [-3, 3]) if upright else ([-3, 3], [-7, 7]), clip_on=False)

    def write_notes(self, is_cut: bool, room: float) -> None:
        """Say under the axes what they leave out."""
        if notes := narration.notes(self.scene, is_cut):
            corner = self.pixels_from(1, 0, self.ax.transAxes)
            note = self.text(
                corner, SMALL, self.theme.muted, moves=False, ha="right", y=-3 * LINE, gid="notes"
            )
            write(note, fonts.shortened(notes, SMALL, room))
