"""The table of known classes against components."""

import numpy as np
from matplotlib.axes import Axes

from ..scene import badges
from ..scene.layout import GUTTER, ROW, Box
from ..scene.numbers import label_width
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from . import fonts
from .panel import CIRCLE, AxesPanel, write

Counts = tuple[tuple[int, ...], ...]


class ClassesPanel(AxesPanel):
    """A row for each class and a column for each component. A component's commonest class is in bold."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        return cell.inset(GUTTER, 44, GUTTER, 6)

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        ax.set_axis_off()
        theme, at = self.theme, self.pixels_from(0, 1, ax.transAxes)
        self.head(scene.say("classes"), 0, 0, SMALL)
        names = scene.against_classes(-1)[0]
        narrowest = max(2 * badges.WIDE + 2, label_width(str(len(scene.run.data))) + 10)
        column = float(np.clip((self.width - 170) / scene.most_k, narrowest, 90))
        room = min(self.width - column * scene.most_k, 260)
        if room < 30:
            raise ValueError("the panel 'classes' has no room for so many components; show it alone")
        self.columns = room + column * (np.arange(scene.most_k) + 0.5)
        self.badges = self.marks(CIRCLE, 2 * badges.SIZE, at, facecolors=list(theme.inks), clip_on=False)
        self.numbers = [
            self.lettering(
                at,
                str(j + 1),
                x=x,
                y=-17,
            )
            for j, x in enumerate(self.columns)
        ]
        self.cells = []
        for row, name in enumerate(names):
            y = -ROW * (row + 2) + 4
            write(
                self.text(at, SMALL, theme.text, moves=False, y=y),
                fonts.shortened(str(name), SMALL, room - 6),
            )
            self.cells.append([self.text(at, SMALL, theme.text, ha="center", x=x, y=y) for x in self.columns])

    def state(self, moment: Moment) -> Counts:
        return tuple(map(tuple, self.scene.against_classes(moment.step)[1].tolist()))

    def show(self, state: Counts) -> None:
        k, commonest = len(state[0]), np.argmax(state, axis=0)
        self.badges.set_offsets([(x, -17) for x in self.columns[:k]])
        for j, number in enumerate(self.numbers):
            number.set_visible(j < k)
            for row, cells in enumerate(self.cells):
                count = state[row][j] if j < k else None
                cells[j].set(
                    text="" if count is None else str(count),
                    color=self.theme.text if count else self.theme.earlier,
                )
                cells[j].set_fontweight("bold" if count and commonest[j] == row else "normal")
