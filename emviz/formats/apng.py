"""An animated PNG, for a notebook: the one kind of film that its exports and viewers all keep.

A program that does not animate it shows the last frame. Pillow's writer would compare whole frames again,
and take as long as drawing them.
"""

import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import Image, PngImagePlugin

from ..painters.raster import FrameRenderer
from .film import Film
from .palette import pack
from .patches import TICK, Patch, encoded

KEEP = 0  # a frame stays when its time is up
OVER = 1  # and the next lies over it


def animated_png(film: Film) -> bytes:
    palette, frames = encoded(film, _frame)
    last = palette.indices(pack(FrameRenderer().render(film.result())).ravel())
    width, height = film.scene.look.size
    chunks = [
        _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0)),  # 8 bits, into a palette
        _chunk(b"PLTE", bytes(palette)),
        _chunk(b"tRNS", b"\0"),  # the palette's first entry is transparent
        _chunk(b"acTL", struct.pack(">II", len(frames), 0)),  # it loops for ever
        _chunk(b"IDAT", _compressed(Image.fromarray(last.reshape(height, width)))),
    ]
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks, *frames, _chunk(b"IEND", b"")])


def _frame(patch: Patch, n: int) -> bytes:
    """The two chunks of frame n: where and how long it shows, and its pixels. Chunks are numbered in turn."""
    delay = patch.milliseconds // TICK, 1000 // TICK  # in seconds, as a fraction
    control = struct.pack(">IIIIIHHBB", 2 * n, *patch.image.size, *patch.corner, *delay, KEEP, OVER)
    return _chunk(b"fcTL", control) + _chunk(b"fdAT", struct.pack(">I", 2 * n + 1) + _compressed(patch.image))


def _compressed(image: Image.Image) -> bytes:
    rows = np.pad(np.asarray(image), ((0, 0), (1, 0)))  # each begins with its filter: none
    return zlib.compress(rows.tobytes(), 4)


def _chunk(kind: bytes, content: bytes) -> bytes:
    file = BytesIO()
    PngImagePlugin.putchunk(file, kind, content)
    return file.getvalue()
