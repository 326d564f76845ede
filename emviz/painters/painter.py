"""Paints marks with any of matplotlib's renderers: pixels, SVG or PDF."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import floor
from typing import Any

import numpy as np
from matplotlib import path, text
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import NDArray

from ..graphics.marks import Array, Box, Group, Image, Mark, Outline, Path, Points, Symbol, Text, Tiles
from . import fonts, truetype
from .stamps import stamp

Placing = Callable[[Array], Array]  # from design pixels to the renderer's, as (n, 2)
CODES = {"M": [1], "L": [2], "Q": [3, 3], "C": [4, 4, 4], "Z": [79]}  # matplotlib's, for each vertex
LINE_CODES = str.maketrans({command: CODES[command][0] for command in "MLZ"})
IDENTITY = IdentityTransform()


@dataclass(frozen=True)
class Painter:
    """Where and how large marks go. `unit` is the length of a design pixel in points."""

    renderer: RendererBase
    figure: Figure
    unit: float
    place: Placing
    place_clipped: Placing | None = None  # for the marks of a clipped group, if it differs
    clip: Bbox | None = None

    def paint(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            match mark:
                case Points() if len(mark.places):
                    self._points(mark)
                case Text() if mark.text and isinstance(self.renderer, RendererAgg):
                    self._stamp(mark)
                case Text() if mark.text:
                    self._text(mark)
                case Path() if len(mark.lines):
                    self._path(mark)
                case Symbol():
                    self._symbol(mark)
                case Tiles():
                    self._tiles(mark)
                case Image():
                    self._image(mark)
                case Group() if mark.marks:
                    self._group(mark)

    def within(self, box: Box) -> "Painter":
        """The painter for the marks of a group that is clipped to a box."""
        clip = Bbox(self._placed(box.diagonal))
        if self.clip:
            clip = Bbox.intersection(clip, self.clip) or clip
        return replace(self, place=self.place_clipped or self.place, clip=clip)

    def _group(self, mark: Group) -> None:
        painter = self.within(mark.clip) if mark.clip else self
        self.renderer.open_group(mark.name.replace(" ", "_"))
        painter.paint(mark.marks)
        self.renderer.close_group(mark.name.replace(" ", "_"))

    def _path(self, mark: Path) -> None:
        lines = [line for line in mark.lines if len(line) > 1]
        if not lines:
            return
        if mark.closed:
            lines = [np.concatenate([line, line[:1]]) for line in lines]
        codes = _codes(tuple(map(len, lines)), mark.closed)
        pen = self._pen(mark.stroke, mark.width, mark.opacity, mark.crisp)
        pen.set_capstyle(mark.cap)
        if mark.dashes:
            pen.set_dashes(0, [length * mark.width * self.unit for length in mark.dashes])
        vertices = self._placed(np.concatenate(lines))
        self.renderer.draw_path(pen, _exact(vertices, codes), IDENTITY, _rgba(mark.fill))

    def _symbol(self, mark: Symbol) -> None:
        pen = self._pen(mark.stroke, mark.width)
        transform = _sized(self._pixels(mark.size), *self._at(mark.x, mark.y))
        self.renderer.draw_path(pen, outline_path(mark.outline), transform, _rgba(mark.fill))

    def _points(self, mark: Points) -> None:
        # Agg puts a marker in the middle of the pixel to the lower right of the nearest corner.
        shift = (-0.5, 0.5) if isinstance(self.renderer, RendererAgg) else (0, 0)
        pen = self._pen(mark.stroke, mark.width)
        places = _exact(self._placed(mark.places) + shift)
        marker = outline_path(mark.outline)
        transform = _sized(self._pixels(mark.size))
        self.renderer.draw_markers(pen, marker, transform, places, IDENTITY, _rgba(mark.fill))

    def _tiles(self, mark: Tiles) -> None:
        corners: Any = self.place(mark.corners.reshape(-1, 2)).reshape(mark.corners.shape)
        tiles = PolyCollection(corners, facecolors=mark.fills / 255, edgecolors=mark.strokes / 255)
        tiles.set(
            figure=self.figure, transform=IDENTITY, clip_box=self.clip, linewidth=mark.width * self.unit
        )
        tiles.set(antialiased=True, snap=False, path_effects=[], sketch_params=None)
        tiles.draw(self.renderer)

    def _image(self, mark: Image) -> None:
        image = BboxImage(
            Bbox(self._placed(mark.box.diagonal).round()),
            interpolation="bilinear" if mark.smooth else "nearest",
            origin="upper",
            resample=False,
        )
        image.set_data(mark.bitmap.values if mark.palette is None else mark.palette[mark.bitmap.values])
        image.set(figure=self.figure, clip_box=self.clip)
        image.draw(self.renderer)

    def _stamp(self, mark: Text) -> None:
        """Paint text as pixels that are remembered."""
        x, y = self._anchor(mark)
        pixels, before, below = stamp(mark.text, self._pixels(mark.size), mark.fill, mark.bold)
        start = self._pixels(mark.start) - before
        if mark.upright:
            x = x + below - len(pixels)
            y = y + start
            pixels = np.rot90(pixels, -1).copy()
        else:
            x = x + start
            y = y - below
        self.renderer.draw_image(self._pen(), floor(x + 0.5), floor(y + 0.5), pixels)

    def _text(self, mark: Text) -> None:
        """Write text that stays text, in an SVG or a PDF."""
        x, y = self._anchor(mark)
        words, families = fonts.writable(mark.text)
        if self.figure.canvas.get_default_filetype() == "pdf":
            families = truetype.families(mark.text, mark.bold)
        font = fonts.properties(mark.size * self.unit, bold=mark.bold, families=(*families, "sans-serif"))
        artist = text.Text(x, y, words, color=mark.fill, fontproperties=font, usetex=False, parse_math=False)
        artist.set(figure=self.figure, transform=IDENTITY, clip_box=self.clip, path_effects=[])
        artist.set(ha=mark.align, va="baseline", rotation=90 if mark.upright else 0, rotation_mode="anchor")
        artist.draw(self.renderer)

    @cached_property
    def _context(self) -> GraphicsContextBase:
        """The one context that all the marks share, since a new one costs as much as a small shape."""
        context = self.renderer.new_gc()
        context.set_clip_rectangle(self.clip)
        return context

    def _pen(
        self, stroke: str = "", width: float = 0, opacity: float = 1, crisp: bool = False
    ) -> GraphicsContextBase:
        pen = self._context
        if opacity < 1 or pen.get_forced_alpha():
            pen.set_alpha(opacity if opacity < 1 else None)  # type: ignore[arg-type]
        if stroke:
            pen.set_foreground(_rgba(stroke))  # type: ignore[arg-type]
        pen.set_linewidth(width * self.unit if stroke else 0)
        pen.set_dashes(0, None)
        pen.set_snap(crisp)
        return pen

    def _placed(self, places: Array) -> Array:
        """Places in the renderer's pixels, rounded so that a tie goes the same way with every Placing."""
        return self.place(places).round(3)

    def _at(self, x: float, y: float) -> list[float]:
        return self._placed(np.array([(x, y)]))[0].tolist()

    def _anchor(self, mark: Text) -> tuple[float, float]:
        x, y = self._at(mark.x, mark.y)
        return x, y - self._pixels(mark.drop)

    def _pixels(self, length: float) -> float:
        return float(self.renderer.points_to_pixels(length * self.unit))  # type: ignore[arg-type]


@lru_cache(maxsize=256)
def _codes(lengths: tuple[int, ...], closed: bool) -> NDArray[np.uint8]:
    """matplotlib's code for each vertex of some lines of these lengths."""
    last = "Z" if closed else "L"
    commands = "".join(f"M{'L' * (length - 2)}{last}" for length in lengths)
    return np.frombuffer(commands.translate(LINE_CODES).encode(), np.uint8)


@lru_cache(maxsize=64)
def _sized(size: float, x: float = 0, y: float = 0) -> Affine2D:
    """The transform that gives an outline a size, and moves it to (x, y)."""
    return Affine2D(np.array([(size, 0, x), (0, size, y), (0, 0, 1)], dtype=np.float64))


@lru_cache(maxsize=256)
def outline_path(outline: Outline) -> path.Path:
    """An outline as matplotlib's path, with y upwards."""
    codes = np.array([code for command in outline.commands for code in CODES[command]], dtype=np.uint8)
    vertices = np.zeros((len(codes), 2))
    vertices[codes != path.Path.CLOSEPOLY] = outline.vertices * (1, -1)
    return _exact(vertices, codes)


def _exact(vertices: Array, codes: Any = None) -> path.Path:
    """A path from which matplotlib drops no vertex."""
    made = path.Path(vertices, codes)
    made.should_simplify = False
    return made


@lru_cache(maxsize=1024)
def _rgba(colour: str) -> tuple[float, float, float, float] | None:
    return to_rgba(colour) if colour else None
