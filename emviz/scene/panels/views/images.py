"""Rows of 0 and 1, or wide images: each mean as an image, over some of the points in their colours.

Where the columns are no image, each mean is a strip, and so is each point.
"""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from ....engine.arrays import Array
from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Bitmap, Box, Image, Mark, Path
from ....graphics.theme import LINE, SMALL, blend, rgb
from ...at_a_step import known_components, points_made
from ...geometry.colouring import Colouring
from ...geometry.ellipses import between
from ...layout import grid
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel, badge

SHADES = 24  # from 0 to 1
BADGE = 2 * badges.WIDE + 4  # the room for one


class ImagesPanel(Panel):
    def __init__(self, scene: Scene, name: str, box: Box) -> None:
        self._scene = scene
        self._colouring = Colouring(scene)
        self._side = scene.image_side
        self.areas = [Area(name, box, ruled=False)]
        self._still = list[Mark]()
        are_chances = scene.run.mixture.density.limits == (0, 1)
        self.key = ("probability" if are_chances else "images", "examples")
        self._low = 0.0 if are_chances else float(scene.points.min())
        self._high = 1.0 if are_chances else float(scene.points.max())
        self._cells, below = self._images(box) if self._side else self._strips(box)
        self._lay_out_points(below)
        theme = scene.theme
        ramps = [
            [blend(theme.paper, colour, n / SHADES) for n in range(SHADES + 1)] for colour in theme.colours
        ]
        self._ramps = _bytes(np.array([[rgb(shade) for shade in ramp] for ramp in ramps[: scene.most_k]]))

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        theme = self._scene.theme
        colours = self._colouring.rgb(self._colouring.ownership(moment))[self._rows]
        colours[scene.shown[self._rows] >= points_made(scene, moment)] = rgb(theme.paper)
        palette = _bytes(np.vstack([rgb(theme.paper), colours]))
        points: list[Mark] = (
            [Image("points", self._sheet, self._bitmap, palette), self._frames] if len(colours) else []
        )
        marks: list[Mark] = [*self._still, *points]
        if moment.opening:
            return marks
        now = scene.run[moment.step]
        for j, (mean, cell) in enumerate(zip(between(now, moment.t).means, self._cells, strict=False)):
            shades = np.round(SHADES * self._darkness(mean)).astype(np.uint8).reshape(self._side or 1, -1)
            marks.append(Image(f"mean {j + 1}", cell, Bitmap(shades.shape[1], shades), self._ramps[j]))
            marks.append(Path("edge", [cell.corners], theme.rule, closed=True, crisp=True))
            x, y = (
                (cell.left + 6, cell.top + 6)
                if self._side
                else (cell.left - BADGE / 2, (cell.top + cell.bottom) / 2)
            )
            if min(cell.width, cell.height) > (60 if self._side else 26):
                marks += badge(scene, str(scene.numbers[j] + 1), x, y, theme.colours[j], 2 * badges.SIZE, 2)
            if not self._side and j < now.k:
                marks += self._values(now.mixture.means[j], cell)
        return marks

    def _darkness(self, values: Array) -> Array:
        """From 0 to 1."""
        return ((values - self._low) / (self._high - self._low)).clip(0, 1)

    def _images(self, box: Box) -> tuple[list[Box], Box]:
        """Each mean's square, and the room that is left for the points."""
        room = box.inset(12, 12, 0, 0.36 * box.height if box.height > 260 else 0)
        cells = grid(room, self._scene.most_k, 1)
        side = min(cells[0].width, cells[0].height) - (16 if cells[0].width > 80 else 6)
        squares = [cell._replace(right=cell.left + side, bottom=cell.top + side) for cell in cells]
        return squares, box._replace(left=room.left, top=squares[-1].bottom + 18)

    def _strips(self, box: Box) -> tuple[list[Box], Box]:
        """Each mean's strip, and the room that is left. The columns' names stand above, where they fit."""
        scene = self._scene
        typesetter = self._scene.typesetter
        room = box.inset(BADGE, LINE + 4)
        d = scene.run.mixture.d
        width = room.width / d
        names = [scene.words.column_name(a, unit=False) for a in range(d)]
        if width < 46 and max(map(typesetter.width, names)) > width - 6:
            names = [str(a + 1) if a % ceil(36 / width) == 0 else "" for a in range(d)]
        for a, name in enumerate(names):
            words = typesetter.shortened(name, SMALL, max(30, width - 6))
            x = room.left + width * (a + 0.5)
            self._still.append(
                typesetter.text("column", words, x, room.top - 9, scene.theme.muted, align="center")
            )
        height = min(58.0, (0.62 if box.height > 260 else 1) * room.height / scene.most_k)
        strips = [
            Box(room.left, room.top + height * j, room.right, room.top + height * (j + 0.88))
            for j in range(scene.most_k)
        ]
        return strips, room._replace(top=strips[-1].bottom + 18)

    def _lay_out_points(self, room: Box) -> None:
        """As many as there is room for. A dark pixel has its point's place in the palette."""
        scene = self._scene
        side = self._side
        d = self._scene.run.mixture.d
        shape = (side + 2, side + 2) if side else (4, d)  # of a point, with its margin
        across = max(1, int(room.width / 50)) if side else 1
        size = (room.width / across, room.width / across if side else 22.0)
        down = max(0, min(int(room.height / size[1]), 250 // across, ceil(len(scene.points) / across)))
        order = (
            np.arange(len(scene.points))
            if scene.tells_story
            else np.random.RandomState(0).permutation(len(scene.points))
        )
        known = known_components(scene, scene.shown)
        first = order[known[order] >= 0][: across * down // 4]  # so that some of the known ones show
        self._rows = np.concatenate([first, order[~np.isin(order, first)]])[: across * down].astype(np.intp)
        sheet = np.zeros((down * across, *shape), dtype=np.uint8)
        ink = self._darkness(scene.points[self._rows]).round() * (1 + np.arange(len(self._rows)))[:, None]
        inner = np.s_[: len(ink), 1:-1, 1:-1] if side else np.s_[: len(ink), 1:3, :]
        sheet[inner] = ink.reshape(len(ink), side or 1, side or d)
        pixels = (
            sheet.reshape(down, across, *shape).swapaxes(1, 2).reshape(down * shape[0], across * shape[1])
        )
        self._bitmap = Bitmap(across * shape[1], pixels)
        self._sheet = room._replace(bottom=room.top + down * size[1])
        corners = [
            np.divmod(n, across)[::-1] * np.array(size) + room[:2]
            for n in np.flatnonzero(known[self._rows] >= 0)
        ]
        frames = [Box(*corner, *(corner + size)).padded(-1.5).corners for corner in corners]
        self._frames = Path("known", frames, scene.theme.text, 2, closed=True)

    def _values(self, mean: Array, cell: Box) -> list[Mark]:
        scene = self._scene
        width = cell.width / len(mean)
        if width < 50 or cell.height < 22:
            return []
        return [
            scene.typesetter.text(
                "value",
                f"{value:.2f}",
                cell.left + width * (a + 0.5),
                (cell.top + cell.bottom) / 2,
                scene.theme.paper if value > 0.6 else scene.theme.text,
                align="center",
                middle=True,
            )
            for a, value in enumerate(mean.tolist())
        ]


def _bytes(colours: Array) -> NDArray[np.uint8]:
    return np.round(255 * colours).astype(np.uint8)
