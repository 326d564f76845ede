"""Frames as pixels, quickly: a cell is painted again only when its marks have changed."""

from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from PIL import Image

from ..graphics.marks import Cell, Picture, same
from .painter import Painter

Pixels = NDArray[np.uint8]


class FrameRenderer:
    """Paints pictures, in any order, onto the same pixels."""

    def __init__(self) -> None:
        self._shown: Picture | None = None

    def render(self, picture: Picture) -> Pixels:
        """The frame as (height, width, 4) RGBA. The next call overwrites it."""
        before = self._shown
        self._shown = None  # an interrupt must not leave a half-painted frame on record
        if before is None or _layout(before) != _layout(picture):
            self._begin(picture)
            changed = list(picture.cells)
        else:
            pairs = zip(before.cells, picture.cells, strict=True)
            changed = [new for old, new in pairs if not same(old.group, new.group)]
        for cell in changed:
            self._repaint(cell, picture)
        self._shown = picture
        return self._pixels

    def _begin(self, picture: Picture) -> None:
        """Make blank pixels of a picture's size."""
        width, height = picture.size
        self._figure = Figure(dpi=72 * picture.scale)
        self._renderer = RendererAgg(width, height, 72 * picture.scale)
        self._pixels: Pixels = np.asarray(self._renderer.buffer_rgba())
        self._clear(0, 0, width, height, picture.paper)

    def _repaint(self, cell: Cell, picture: Picture) -> None:
        _, height = picture.size
        scale = picture.scale
        left, top, right, bottom = (round(edge * scale) for edge in cell.box)
        self._clear(left, top, right, bottom, picture.paper)
        # The renderer's y runs upwards.
        factor = np.array([scale, -scale])
        origin = np.array([0, height])
        clip = Bbox([(left, height - bottom), (right, height - top)])
        painter = Painter(self._renderer, self._figure, 1, lambda at: at * factor + origin, clip=clip)
        painter.paint([cell.group])

    def _clear(self, left: int, top: int, right: int, bottom: int, paper: str) -> None:
        """Fill a rectangle with paper. It is quickest to write each pixel's four bytes as one number."""
        opaque = np.frombuffer(bytes.fromhex(f"{paper[1:]}ff"), np.uint32)
        self._pixels.view(np.uint32)[top:bottom, left:right] = opaque


def png(picture: Picture, renderer: FrameRenderer | None = None, *, small: bool = False) -> bytes:
    """A picture as a file. A `small` one has 256 colours, and a third of the bytes."""
    renderer = renderer or FrameRenderer()
    image = Image.fromarray(renderer.render(picture)).convert("RGB")
    if small:
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _layout(picture: Picture) -> object:
    return picture.size, picture.scale, picture.paper, [cell.box for cell in picture.cells]
