"""Text as pixels, remembered: rasterising it through a renderer costs more than all the shapes of a frame."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags
from numpy.typing import NDArray

from . import fonts


class Stamp(NamedTuple):
    pixels: NDArray[np.uint8]  # RGBA, bottom row first
    left: int  # from the text's anchor
    bottom: int


@lru_cache(maxsize=600)
def stamp(text: str, size: float, colour: str, bold: bool, start: float, upright: bool) -> Stamp:
    """A text that begins `start` from its anchor. Lengths are the renderer's pixels."""
    words, families = fonts.writable(text)
    font = font_manager.get_font([_file(family, bold) for family in families])
    font.clear()
    font.set_size(size, 72)
    font.set_text(words, flags=LoadFlags.NO_HINTING)  # so that it is as long as it was measured
    font.draw_glyphs_to_bitmap(antialiased=True)
    coverage = font.get_image()
    pixels = np.empty((*coverage.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = list(bytes.fromhex(colour[1:])), coverage
    start, foot = round(start + font.get_bitmap_offset()[0] / 64), -round(font.get_descent() / 64) - 1
    if upright:
        return Stamp(np.rot90(pixels)[::-1].copy(), -foot - len(pixels), start)
    return Stamp(pixels[::-1].copy(), start, foot)


@cache
def _file(family: str, bold: bool) -> str:
    return font_manager.findfont(fonts.properties(10, bold=bold, families=(family,)))
