"""Frames as pixels, quickly: the still parts are drawn once, and a panel only when it changes."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from ..scene.layout import Layout
from ..scene.scene import Moment, Scene
from .sheet import Sheet, plain_style, shows

Pixels = NDArray[np.uint8]


class Camera:
    """Takes pictures of one scene, in any order. An `old` camera is used up to make it sooner."""

    def __init__(self, scene: Scene, layout: Layout, old: "Camera | None" = None) -> None:
        self.sheet: Sheet = Sheet(scene, layout, old.sheet if old else None)
        for panel in self.sheet.panels.values():
            for artist in panel.moving:
                artist.set_animated(True)  # which leaves it out of the background
        self.sheet.canvas.draw()
        self._renderer = self.sheet.canvas.get_renderer()
        self._pixels: Pixels = np.asarray(self._renderer.buffer_rgba())
        self._background = self._pixels.copy()
        self._cells = {
            name: np.s_[top:bottom, left:right]
            for name, cell in layout.cells.items()
            for left, top, right, bottom in [[round(edge * layout.scale) for edge in cell]]
        }
        self._states: dict[str, Hashable] = {}

    def take(self, moment: Moment) -> Pixels:
        """The frame as (height, width, 4) RGBA. The next call overwrites it."""
        with plain_style():
            for name, panel in self.sheet.panels.items():
                if not shows(name, moment):
                    self._pixels[self._cells[name]] = self._background[0, 0]
                    self._states.pop(name, None)
                    continue
                state = panel.state(moment)
                if self._states.pop(name, None) != state:
                    self._pixels[self._cells[name]] = self._background[self._cells[name]]
                    panel.show(state)
                    for artist in panel.moving:
                        artist.draw(self._renderer)
                self._states[name] = state
        return self._pixels
