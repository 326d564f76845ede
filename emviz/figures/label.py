"""Text that is quick to draw again.

Laying out and rasterising text costs matplotlib more than all the shapes of a frame. On a raster canvas a
Label is therefore drawn once, remembered, and stamped at whole pixels. In SVG and PDF it is ordinary text.
"""

from functools import lru_cache
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

SCRATCH = (1400, 110)  # points; a larger text is drawn the ordinary way


class Stamp(NamedTuple):
    pixels: NDArray[np.uint8]  # RGBA, bottom row first
    left: int  # from the text's anchor
    bottom: int


class Label(Text):
    """A Text that remembers its pixels."""

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible() or not self.get_text():
            return
        plain = not (self.get_rotation() or self.get_path_effects() or self.get_bbox_patch())
        stamp = None
        if plain and isinstance(renderer, RendererAgg):
            style = (self.get_parse_math(), self.get_horizontalalignment(), self.get_verticalalignment())
            colour = to_rgba(self.get_color(), self.get_alpha())
            stamp = _stamp(self.get_text(), self.get_fontproperties().copy(), colour, *style, renderer.dpi)
        if stamp is None:
            super().draw(renderer)
            return
        x, y = self.get_transform().transform(self.get_unitless_position())
        if np.isfinite(x + y):
            place = (floor(x + 0.501) + stamp.left, floor(y + 0.501) + stamp.bottom)
            renderer.draw_image(renderer.new_gc(), *place, stamp.pixels)


@lru_cache(maxsize=600)
def _stamp(
    words: str, font: FontProperties, colour: Any, math: bool, ha: str, va: str, dpi: float
) -> Stamp | None:
    figure, renderer = _scratch(dpi)
    text = Text(0, 0, words, color=colour, fontproperties=font, parse_math=math, usetex=False)
    text.set(ha=ha, va=va, figure=figure, transform=IdentityTransform())
    box = text.get_window_extent(renderer).padded(font.get_size_in_points() * dpi / 72 / 4)
    left, bottom = floor(box.x0), floor(box.y0)
    width, height = ceil(box.x1) - left, ceil(box.y1) - bottom
    if width > renderer.width or height > renderer.height:
        return None
    corner = np.asarray(renderer.buffer_rgba())[::-1][:height, :width]
    corner[:] = 0
    text.set_position((-left, -bottom))
    text.draw(renderer)
    return Stamp(corner.copy(), left, bottom)


@lru_cache(maxsize=4)
def _scratch(dpi: float) -> tuple[Figure, RendererAgg]:
    figure = Figure([ceil(side * dpi / 72) / dpi + 1e-9 for side in SCRATCH], dpi)  # type: ignore[arg-type]
    return figure, FigureCanvasAgg(figure).get_renderer()
