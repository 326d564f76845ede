"""The data panel as a surface: p(x) over two columns, with their values along the two near edges."""

import numpy as np

from ....graphics.area import Area
from ....graphics.axis import Axis
from ....graphics.marks import Mark, Tiles
from ....graphics.theme import SMALL
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel, PanelType, Slot, check_gaussian
from ..subject import Subject
from .relief import Relief, project


class SurfacePanel(Panel):
    """The density as a relief, in the colours of the components."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        side = GUTTER + 30 + max(0, slot.cell.width - 1.9 * slot.cell.height) / 2
        self._area = Area("data", slot.inset(side, 4, side, 44), ruled=False)
        self.areas = [self._area]
        self._relief = Relief(scene)
        x, y = self._relief.axes
        self._labels = [
            *self._along_edge(scene, x, scene.dims[0], on_right=True),
            *self._along_edge(scene, y, scene.dims[1], on_right=False),
        ]

    def _along_edge(self, scene: Scene, axis: Axis, column: int, *, on_right: bool) -> list[Mark]:
        """A column's numbers and its name, along one of the floor's two near edges."""
        typesetter = scene.typesetter
        area = self._area

        def label(words: str, along: float, drop: float) -> Mark:
            if on_right:
                x, y = area.at(*project(along, 0))
                return typesetter.text("label", words, x + 4, y + drop, scene.theme.muted, align="left")
            x, y = area.at(*project(0, along))
            return typesetter.text("label", words, x - 4, y + drop, scene.theme.muted, align="right")

        ticks = axis.ticks(0.4 * area.box.width, typesetter, upright=False, tight=True)
        name = scene.column_name(column, unit=False)
        name = typesetter.shortened(name, SMALL, 0.19 * area.box.width + 44)
        return [*(label(words, float(axis.place(at)), 22) for at, words in ticks), label(name, 0.5, 62)]

    def marks(self, moment: Moment) -> list[Mark]:
        corners, colours = self._relief.tiles(moment)
        places = self._area.pixels(*corners.reshape(-1, 2).T).reshape(corners.shape)
        fills = np.round(255 * colours).astype(np.uint8)
        strokes = np.round(0.86 * 255 * colours).astype(np.uint8)
        return [*self._labels, self._area.plotted([Tiles("surface", places, fills, strokes, 0.5)], 4)]


def _check(subject: Subject) -> None:
    check_gaussian(subject)
    if len(subject.lead.dims) != 2:
        raise ValueError("the panel 'surface' stands over two columns; name two in dims")


PANEL = PanelType("view", SurfacePanel, check=_check)
