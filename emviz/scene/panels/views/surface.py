"""The data panel as a surface: p(x) over two columns, with their values along the two near edges."""

import numpy as np

from ....graphics.area import Area
from ....graphics.marks import Mark, Tiles
from ....graphics.theme import SMALL
from ...layout import GUTTER
from ...moment import Moment
from ...subject import Subject
from ..panel import Panel, PanelType, Slot, check_gaussian
from .relief import Relief, project


class SurfacePanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        typesetter = subject.lead.typesetter
        side = GUTTER + 30 + max(0, slot.cell.width - 1.9 * slot.cell.height) / 2
        self._area = area = Area("data", slot.inset(side, 4, side, 44), ruled=False)
        self.areas = [area]
        self._relief = Relief(scene)
        self._labels = list[Mark]()
        for axis, column, on_right in zip(self._relief.axes, scene.dims, (True, False), strict=True):
            ticks = axis.ticks(0.4 * area.box.width, typesetter, upright=False, tight=True)
            name = typesetter.shortened(
                scene.words.column_name(column, unit=False), SMALL, 0.19 * area.box.width + 44
            )
            for along, words, drop in [
                *((float(axis.place(at)), label, 22) for at, label in ticks),
                (0.5, name, 62),
            ]:
                x, y = area.at(*(project(along, 0) if on_right else project(0, along)))
                x = x + 4 if on_right else x - 4
                colour = scene.theme.muted
                self._labels.append(
                    typesetter.text(
                        "label", words, x, y + drop, colour, align="left" if on_right else "right"
                    )
                )

    def marks(self, moment: Moment) -> list[Mark]:
        corners, colours = self._relief.tiles(moment)
        places = self._area.pixels(*corners.reshape(-1, 2).T).reshape(corners.shape)
        fills, strokes = (np.round(share * 255 * colours).astype(np.uint8) for share in (1, 0.86))
        return [*self._labels, self._area.plotted([Tiles("surface", places, fills, strokes, 0.5)], 4)]


def _check(subject: Subject) -> None:
    check_gaussian(subject)
    if len(subject.lead.dims) != 2:
        raise ValueError("the panel 'surface' stands over two columns; name two in dims")


PANEL = PanelType("view", SurfacePanel, check=_check)
