"""Frames as pixels, quickly: a cell is painted again only when its marks have changed."""

from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from PIL import Image

from ..graphics.marks import Picture, same
from .painter import Painter

Pixels = NDArray[np.uint8]


class FrameRenderer:
    """Paints pictures, in any order, onto the same pixels."""

    def __init__(self) -> None:
        self._shown: Picture | None = None

    def render(self, picture: Picture) -> Pixels:
        """The frame as (height, width, 4) RGBA. The next call overwrites it."""
        before, self._shown = self._shown, None  # an interrupt must not leave a half-painted frame on record
        (width, height) = picture.size
        scale = picture.scale
        paper = np.frombuffer(bytes.fromhex(f"{picture.paper[1:]}ff"), np.uint32)
        if before is None or _layout(before) != _layout(picture):
            before = None
            self._figure = Figure(dpi=72 * scale)
            self._renderer = RendererAgg(width, height, 72 * scale)
            self._pixels: Pixels = np.asarray(self._renderer.buffer_rgba())
            self._pixels.view(np.uint32)[:] = paper
        factor = np.array([scale, -scale])
        origin = np.array([0, height])
        for n, (box, group) in enumerate(picture.cells):
            if before is None or not same(before.cells[n].group, group):
                left, top, right, bottom = (round(edge * scale) for edge in box)
                self._pixels.view(np.uint32)[top:bottom, left:right] = paper
                clip = Bbox([(left, height - bottom), (right, height - top)])
                Painter(self._renderer, self._figure, 1, lambda at: at * factor + origin, clip=clip).paint(
                    [group]
                )
        self._shown = picture
        return self._pixels


def png(picture: Picture, renderer: FrameRenderer | None = None, *, small: bool = False) -> bytes:
    """A picture as a file. A `small` one has 256 colours, and a third of the bytes."""
    image = Image.fromarray((renderer or FrameRenderer()).render(picture)).convert("RGB")
    (image.quantize(method=Image.Quantize.MAXCOVERAGE) if small else image).save(file := BytesIO(), "PNG")
    return file.getvalue()


def _layout(picture: Picture) -> object:
    return picture.size, picture.scale, picture.paper, [cell.box for cell in picture.cells]
