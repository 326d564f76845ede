"""Text as pixels, remembered: rasterising it through a renderer costs more than all the shapes of a frame."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags
from numpy.typing import NDArray

from ..graphics.typesetter import dejavu_width
from . import fonts


class Stamp(NamedTuple):
    pixels: NDArray[np.uint8]  # RGBA, bottom row first
    before: float  # how far they reach to the left of the text's beginning
    below: int  # and under its baseline


@lru_cache(maxsize=600)
def stamp(text: str, size: float, colour: str, bold: bool) -> Stamp:
    """The pixels of a text. Its size is in pixels too."""
    words, families = fonts.writable(text)
    font = font_manager.get_font([fonts.file_of(family, bold) for family in families])
    font.clear()
    font.set_size(size, 72)
    # A space in front puts the image's edge on a whole pixel. Unhinted, the text is as long as was measured.
    font.set_text(f" {words}", flags=LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap(antialiased=True)
    coverage = font.get_image()[::-1]
    pixels = np.empty((*coverage.shape, 4), np.uint8)
    pixels[..., :3] = list(bytes.fromhex(colour[1:]))
    pixels[..., 3] = coverage
    _, height = font.get_width_height()
    above = (height - font.get_descent()) // 64 + 1  # FreeType counts in 64ths of a pixel
    return Stamp(pixels, size * dejavu_width(" ", bold), len(pixels) - above)
