"""Several steps of a run in one figure."""

from collections.abc import Sequence

from ..scene import narration
from ..scene.layout import KEY, Layout
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from . import fonts
from .multiples import small_panels
from .panel import Panel, write
from .sheet import FrameFigure, Sheet, plain_style
from .strips import TitleStrip

MOST_STEPS = 16
CAPTION = 32


class Storyboard(Sheet):
    """The data panel at each of some moments, on the same axes, lettered in order."""

    def __init__(self, scene: Scene, layout: Layout, moments: Sequence[Moment]) -> None:
        if not 1 <= len(moments) <= MOST_STEPS or len(scene.dims) > 2 or scene.panels != [scene.view]:
            raise ValueError(
                f"a storyboard shows 1 to {MOST_STEPS} steps of the data panel alone, in one or two dims"
            )
        self._moments = moments
        super().__init__(scene, layout)

    def finished(self) -> FrameFigure:
        """The figure, with every panel at its moment."""
        with plain_style():
            for n, moment in enumerate(self._moments):
                self.panels[f"data {n}"].show(moment)
            if title := self.panels.get("title"):
                title.show(narration.storyboard_heading(self.scene))
        return self.figure

    def _panels(self) -> dict[str, Panel]:
        scene, layout = self.scene, self.layout
        cell = (
            layout.cells["data"]
            .inset(top=-KEY * ("key" in layout.cells))
            ._replace(bottom=layout.frame.bottom - 8)
        )
        panels: dict[str, Panel] = {}
        for n, panel in enumerate(small_panels([scene] * len(self._moments), cell, CAPTION, self._axes)):
            long, short = (narration.brief(scene, self._moments[n], terse=terse) for terse in (False, True))
            words = f"({chr(ord('a') + n)}) {long if panel.width > 290 else short}"
            caption = panel.text(panel.pixels_from(0, 1, panel.ax.transAxes), SMALL, scene.theme.text, y=9)
            write(caption, fonts.shortened(words, SMALL, panel.width + 14))
            panels[f"data {n}"] = panel
        if "title" in layout.cells:
            panels["title"] = TitleStrip(scene, self.figure, layout)
        return panels
