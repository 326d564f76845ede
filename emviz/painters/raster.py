"""Frames as pixels, quickly: a cell is painted again only from the first of its marks that has changed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from PIL import Image

from ..graphics.marks import Array, Box, Group, Mark, Picture, same
from .painter import Painter

Pixels = NDArray[np.uint8]


class Layer(NamedTuple):
    """A mark that is no group, and the clips of the groups that hold it."""

    clips: tuple[Box, ...]
    mark: Mark


class CellRenderer:
    """Paints one cell. It keeps a copy of the pixels of the lowest layers, which seldom change."""

    def __init__(self, painter: Painter, pixels: NDArray[np.uint32]) -> None:
        self._whole = painter
        self._painter = lru_cache(maxsize=None)(self._painter_within)
        self._pixels = pixels
        self._layers: list[Layer] = []
        self._paper = pixels[:1, :1].copy()
        self._backdrop = self._paper
        self._kept = 0  # how many layers the backdrop has

    def paint(self, group: Group) -> None:
        layers = list(_layers(group.marks, ()))
        unchanged = _count_alike(layers, self._layers)
        if unchanged == len(layers) == len(self._layers):
            return
        if unchanged < self._kept:
            self._backdrop = self._paper
            self._kept = 0
        self._pixels[:] = self._backdrop
        if unchanged > self._kept:
            self._paint(layers[self._kept : unchanged])
            self._backdrop = self._pixels.copy()
            self._kept = unchanged
        self._paint(layers[self._kept :])
        self._layers = layers

    def _paint(self, layers: list[Layer]) -> None:
        for clips, mark in layers:
            self._painter(clips).paint([mark])

    def _painter_within(self, clips: tuple[Box, ...]) -> Painter:
        return self._painter(clips[:-1]).within(clips[-1]) if clips else self._whole


class FrameRenderer:
    """Paints pictures, in any order, onto the same pixels."""

    def __init__(self) -> None:
        self._layout: object = None

    def render(self, picture: Picture) -> Pixels:
        """The frame as (height, width, 4) RGBA. The next call overwrites it."""
        layout = picture.size, picture.scale, picture.paper, [cell.box for cell in picture.cells]
        if layout != self._layout:
            self._begin(picture)
        self._layout = None  # an interrupt must not leave a half-painted frame on record
        for renderer, cell in zip(self._cells, picture.cells, strict=True):
            renderer.paint(cell.group)
        self._layout = layout
        return self._pixels

    def _begin(self, picture: Picture) -> None:
        """Make blank pixels of a picture's size, and share them out among its cells."""
        self._layout = None
        width, height = picture.size
        scale = picture.scale
        figure = Figure(dpi=72 * scale)
        renderer = RendererAgg(width, height, 72 * scale)
        self._pixels: Pixels = np.asarray(renderer.buffer_rgba())
        packed = self._pixels.view(np.uint32)[..., 0]  # it is quickest to copy four bytes as one number
        packed[:] = np.frombuffer(bytes.fromhex(f"{picture.paper[1:]}ff"), np.uint32)
        factor = np.array([scale, -scale])  # the renderer's y runs upwards
        origin = np.array([0.0, height])

        def place(places: Array) -> Array:
            return places * factor + origin

        self._cells = []
        for cell in picture.cells:
            left, top, right, bottom = (round(edge * scale) for edge in cell.box)
            clip = Bbox([(left, height - bottom), (right, height - top)])
            painter = Painter(renderer, figure, 1, place, clip=clip)
            self._cells.append(CellRenderer(painter, packed[top:bottom, left:right]))


def _layers(marks: Sequence[Mark], clips: tuple[Box, ...]) -> Iterator[Layer]:
    for mark in marks:
        if isinstance(mark, Group):
            yield from _layers(mark.marks, (*clips, mark.clip) if mark.clip else clips)
        else:
            yield Layer(clips, mark)


def _count_alike(layers: list[Layer], others: list[Layer]) -> int:
    """How many layers two lists begin with in common."""
    for n, (one, other) in enumerate(zip(layers, others, strict=False)):
        if one.clips != other.clips or not same(one.mark, other.mark):
            return n
    return min(len(layers), len(others))


def png(picture: Picture, renderer: FrameRenderer | None = None, *, small: bool = False) -> bytes:
    """A picture as a file. A `small` one has 256 colours, and a third of the bytes."""
    renderer = renderer or FrameRenderer()
    image = Image.fromarray(renderer.render(picture)).convert("RGB")
    if small:
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
