"""Rows of 0 and 1, or wide images: each mean as an image, over some of the points in their colours.

Where the columns are no image, each mean is a strip, and so is each point.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....engine.arrays import Array, Indices, Mask
from ....engine.gaps.filling import expected
from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Bitmap, Box, Image, Mark, Path
from ....graphics.theme import LINE, SMALL, Theme, blend, rgb
from ...at_a_step import g_source, known_components, points_made, responsibilities
from ...geometry.colouring import Colouring
from ...geometry.ellipses import between
from ...layout import grid
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel, badge

SHADES = 24  # from 0 to 1
HIDDEN_SHADES = 8
DARKEST_HIDDEN = 0.75  # of an observed pixel, so that the two are never alike
BADGE = 2 * badges.WIDE + 4  # the room for one
MOST_EXAMPLES = 250  # points; each takes a place in a palette of 256
MOST_ALONE = 96  # points in a picture that has no means
EXAMPLE = 50  # pixels: the side of a point's image under the means
TALL = 260  # pixels; a lower panel has only the means


@dataclass(frozen=True, eq=False)
class Sheet:
    """Some of the points, in rows and columns."""

    rows: Indices  # of the points shown
    box: Box
    grid: tuple[int, int]  # how many stand across, and down
    bitmap: Bitmap  # a dark pixel has its point's place in the palette
    frames: Path  # round the points whose components are known


class ImagesPanel(Panel):
    """The means as images or strips, over some points. Until there are means, images fill the panel."""

    def __init__(self, scene: Scene, name: str, box: Box) -> None:
        self._scene = scene
        self._colouring = Colouring(scene)
        self._side = scene.image_side
        self.areas = [Area(name, box, ruled=False)]
        self._still = list[Mark]()
        self._expected = lru_cache(maxsize=4)(self._expected_at)
        are_chances = scene.run.mixture.density.limits == (0, 1)
        self.key = ("probability" if are_chances else "images", "examples")
        if scene.run.data.has_gaps:
            self.key = ("hidden", *self.key)
        self._low = 0.0 if are_chances else float(scene.points.min())
        self._high = 1.0 if are_chances else float(scene.points.max())
        self._cells, below = self._images(box) if self._side else self._strips(box)
        self._under_means = self._sheet_under_means(below)
        self._alone = self._sheet_alone(box.inset(12, 12)) if self._side else self._under_means
        theme = scene.theme
        ramps = [
            [blend(theme.paper, colour, n / SHADES) for n in range(SHADES + 1)] for colour in theme.colours
        ]
        self._ramps = _bytes(np.array([[rgb(shade) for shade in ramp] for ramp in ramps[: scene.most_k]]))

    def marks(self, moment: Moment) -> list[Mark]:
        if moment.opening:
            return [*self._still, *self._points(self._alone, moment)]
        marks = [*self._still, *self._points(self._under_means, moment)]
        now = self._scene.run[moment.step]
        for j, (mean, cell) in enumerate(zip(between(now, moment.t).means, self._cells, strict=False)):
            marks += self._mean(j, mean, cell)
            if not self._side and j < now.k:
                marks += self._values(now.mixture.means[j], cell)
        return marks

    def _points(self, sheet: Sheet, moment: Moment) -> list[Mark]:
        """A sheet's points in their colours. One that has not been made yet has that of the paper."""
        if not len(sheet.rows):
            return []
        scene = self._scene
        paper = rgb(scene.theme.paper)
        colours = self._colouring.rgb(self._colouring.ownership(moment))[sheet.rows]
        colours[scene.shown[sheet.rows] >= points_made(scene, moment)] = paper
        palette = np.vstack([paper, colours])
        if not scene.run.data.has_gaps:
            return [Image("points", sheet.box, sheet.bitmap, _bytes(palette)), sheet.frames]
        return [Image("points", sheet.box, self._with_gaps(sheet, palette, moment)), sheet.frames]

    def _with_gaps(self, sheet: Sheet, palette: Array, moment: Moment) -> Bitmap:
        """A sheet whose hidden pixels lie on a tinted ground, each as dark as it is expected to be."""
        scene = self._scene
        darkness = self._expected(sheet, None if moment.opening else moment.step)
        if moment.t < 1:
            darkness = (1 - moment.t) * self._expected(sheet, moment.step - 1) + moment.t * darkness
        numbers = scene.gaps[sheet.rows] * np.arange(1, len(sheet.rows) + 1)[:, None]
        owners = self._tiled(numbers, *sheet.grid)
        shades = np.round(HIDDEN_SHADES * self._tiled(darkness, *sheet.grid))[..., None] / HIDDEN_SHADES
        if self._side:
            shades *= DARKEST_HIDDEN
        ground = rgb(hidden_ground(scene.theme))
        filled_in = (1 - shades) * ground + shades * palette[owners]
        pixels = np.where(owners[..., None] > 0, filled_in, palette[sheet.bitmap.values])
        if not self._side:
            pixels = _as_threads(pixels, owners > 0, ground)
        return Bitmap(sheet.bitmap.width, _bytes(pixels))

    def _expected_at(self, sheet: Sheet, step: int | None) -> Array:
        """How dark a step expects the pixels of a sheet's points to be. Before any E-step they are blank."""
        scene = self._scene
        points = scene.as_observed[sheet.rows]
        mixture = None if step is None else g_source(scene, step)
        g = None if step is None else responsibilities(scene, step, scene.shown[sheet.rows])
        if mixture is None or g is None:
            return np.zeros(points.shape)
        return self._darkness(expected(points, mixture, g).points)

    def _mean(self, j: int, mean: Array, cell: Box) -> list[Mark]:
        """A component's mean in its cell, with its badge if there is room."""
        scene = self._scene
        shades = np.round(SHADES * self._darkness(mean)).astype(np.uint8).reshape(self._side or 1, -1)
        marks: list[Mark] = [
            Image(f"mean {j + 1}", cell, Bitmap(shades.shape[1], shades), self._ramps[j]),
            Path("edge", [cell.corners], scene.theme.rule, closed=True, crisp=True),
        ]
        if self._side:
            x, y = cell.left + 6, cell.top + 6
        else:
            x, y = cell.left - BADGE / 2, (cell.top + cell.bottom) / 2
        if min(cell.width, cell.height) > (60 if self._side else 26):
            marks += badge(scene, str(scene.numbers[j] + 1), x, y, scene.theme.colours[j], 2 * badges.SIZE, 2)
        return marks

    def _darkness(self, values: Array) -> Array:
        """How dark each value is drawn, from 0 to 1."""
        return ((values - self._low) / (self._high - self._low)).clip(0, 1)

    def _images(self, box: Box) -> tuple[list[Box], Box]:
        """Each mean's square, and the room that is left for the points."""
        room = box.inset(12, 12, 0, 0.36 * box.height if box.height > TALL else 0)
        cells = grid(room, self._scene.most_k, 1)
        side = min(cells[0].width, cells[0].height) - (16 if cells[0].width > 80 else 6)
        squares = [cell._replace(right=cell.left + side, bottom=cell.top + side) for cell in cells]
        return squares, box._replace(left=room.left, top=squares[-1].bottom + 18)

    def _strips(self, box: Box) -> tuple[list[Box], Box]:
        """Each mean's strip, and the room that is left. The columns' names stand above, where they fit."""
        scene = self._scene
        typesetter = scene.typesetter
        room = box.inset(BADGE, LINE + 4)
        d = scene.run.mixture.d
        width = room.width / d
        names = [scene.column_name(a, unit=False) for a in range(d)]
        if width < 46 and max(map(typesetter.width, names)) > width - 6:
            names = [str(a + 1) if a % ceil(36 / width) == 0 else "" for a in range(d)]
        for a, name in enumerate(names):
            words = typesetter.shortened(name, SMALL, max(30, width - 6))
            x = room.left + width * (a + 0.5)
            self._still.append(
                typesetter.text("column", words, x, room.top - 9, scene.theme.muted, align="center")
            )
        height = min(58.0, (0.62 if box.height > TALL else 1) * room.height / scene.most_k)
        strips = [
            Box(room.left, room.top + height * j, room.right, room.top + height * (j + 0.88))
            for j in range(scene.most_k)
        ]
        return strips, room._replace(top=strips[-1].bottom + 18)

    def _sheet_under_means(self, room: Box) -> Sheet:
        """As many small images, or strips, as there is room for."""
        across = max(1, int(room.width / EXAMPLE)) if self._side else 1
        width = room.width / across
        height = width if self._side else 22.0
        needed = ceil(len(self._scene.points) / across)
        down = max(0, min(int(room.height / height), MOST_EXAMPLES // across, needed))
        return self._sheet(room._replace(bottom=room.top + down * height), across, down, height)

    def _sheet_alone(self, room: Box) -> Sheet:
        """Images that fill some room: the fewer the points, the larger each is."""
        m = len(self._scene.points)
        cell = grid(room, min(m, MOST_ALONE), 1)[0]
        side = max(min(cell.width, cell.height), min(EXAMPLE, room.width, room.height))
        across = max(1, int(room.width / side + 1e-9))
        down = min(int(room.height / side + 1e-9), MOST_EXAMPLES // across, ceil(m / across))
        box = room._replace(right=room.left + across * side, bottom=room.top + down * side)
        return self._sheet(box, across, down, side)

    def _sheet(self, box: Box, across: int, down: int, height: float) -> Sheet:
        """So many rows and columns of points in a box. Each row has this height."""
        scene = self._scene
        known = known_components(scene, scene.shown) >= 0
        rows = self._examples(known, across * down)
        size = np.array([box.width / across, height])
        frames = []
        for n in np.flatnonzero(known[rows]):
            row, column = divmod(n, across)
            corner = box[:2] + size * (column, row)
            frames.append(Box(*corner, *(corner + size)).padded(-1.5).corners)
        bitmap = self._bitmap(rows, across, down)
        return Sheet(
            rows, box, (across, down), bitmap, Path("known", frames, scene.theme.text, 2, closed=True)
        )

    def _examples(self, known: Mask, count: int) -> Indices:
        """Which of the points shown go on a sheet. A quarter is kept for known ones, and half for gaps."""
        m = len(self._scene.points)
        order = np.arange(m) if self._scene.comes_in_turn else np.random.RandomState(0).permutation(m)
        first = order[known[order]][: count // 4]
        with_gaps = order[self._scene.gaps[order].any(axis=1) & ~np.isin(order, first)]
        first = np.concatenate([first, with_gaps[: count // 2]])
        others = order[~np.isin(order, first)]
        return np.concatenate([first, others])[:count].astype(np.intp)

    def _bitmap(self, rows: Indices, across: int, down: int) -> Bitmap:
        """Some points as one picture, each with a margin. The dark pixels of the nth have the value n."""
        ink = self._darkness(self._scene.points[rows]).round() * np.arange(1, len(rows) + 1)[:, None]
        pixels = self._tiled(ink.astype(np.uint8), across, down)
        return Bitmap(pixels.shape[1], pixels)

    def _tiled(self, values: NDArray[Any], across: int, down: int) -> NDArray[Any]:
        """Rows of values as the pixels of one picture. Each is an image or a strip, with a margin of 0."""
        side = self._side
        count, d = values.shape
        height, width = (side + 2, side + 2) if side else (4, d)
        tiles = np.zeros((down * across, height, width), dtype=values.dtype)
        if side:
            tiles[:count, 1:-1, 1:-1] = values.reshape(count, side, side)
        else:
            tiles[:count, 1:-1, :] = values.reshape(count, 1, d)
        return (
            tiles.reshape(down, across, height, width).swapaxes(1, 2).reshape(down * height, across * width)
        )

    def _values(self, mean: Array, cell: Box) -> list[Mark]:
        """The numbers on a mean's strip, if they fit."""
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


def _as_threads(pixels: Array, is_hidden: Mask, ground: Any) -> Array:
    """Strips, in which a hidden cell is only a thread of its colour, on a taller ground."""
    rows = pixels.reshape(-1, 4, *pixels.shape[1:]).repeat(3, axis=1)  # each strip has 12, with ink in 3 to 8
    for row in (2, 3, 4, 7, 8, 9):
        rows[:, row][is_hidden[1::4]] = ground
    return rows.reshape(-1, *pixels.shape[1:])


def hidden_ground(theme: Theme) -> str:
    """The colour on which an image's missing pixels lie."""
    return theme.densities[-1]


def _bytes(colours: Array) -> NDArray[np.uint8]:
    return np.round(255 * colours).astype(np.uint8)
