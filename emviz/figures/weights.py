"""The weights, as one bar."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..scene import narration
from ..scene.layout import GUTTER, Box
from ..scene.numbers import short as short_number
from ..scene.scene import Moment, Scene
from ..scene.shapes import between
from ..scene.theme import SMALL
from . import fonts
from .panel import AxesPanel, write

State = tuple[tuple[float, ...], tuple[str, ...], str]  # widths, labels, troubles


class WeightsPanel(AxesPanel):
    """Each component's share, in its ink and in its order."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        return cell.inset(GUTTER, 44, GUTTER, 10)

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set_axis_off()
        self.reading, self.room = self.head(scene.say("weights"), 0, 0, SMALL)
        self.bar = self.add(
            PolyCollection([], edgecolors=self.theme.paper, linewidths=1.5 * unit, gid="weights")
        )
        self.labels = [
            self.text(
                ax.transData, SMALL, self.theme.paper, bold=True, ha="center", va="center_baseline", y=0.5
            )
            for _ in range(scene.most_k)
        ]

    def state(self, moment: Moment) -> State:
        now = self.scene.run[moment.step]
        widths = tuple(between(now, moment.t).weights.tolist())
        return (
            widths,
            tuple(f"{w:.2f}" if w < 9 else short_number(w, 3) for w in now.mixture.weights),
            narration.troubles(self.scene, now),
        )

    def show(self, state: State) -> None:
        widths, labels, troubles = state
        widths = tuple(np.divide(widths, max(1, sum(widths))))  # a student's may sum to more than 1
        edges = np.append(0, np.cumsum(widths))
        self.bar.set_verts([[(a, 0), (b, 0), (b, 1), (a, 1)] for a, b in pairwise(edges)])
        self.bar.set_facecolor(list(self.theme.inks))
        rooms = np.array(widths[: len(labels)]) * self.width - 4
        long, short = (fonts.width(label, SMALL, bold=True) for label in ("0.00", ".00"))
        if ((short <= rooms) & (rooms < long)).any():  # without their zeros, more of them fit
            labels, long = tuple(label.removeprefix("0") for label in labels), short
        for j, text in enumerate(self.labels):
            text.set_visible(
                j < len(labels) and bool(rooms[j] >= max(long, fonts.width(labels[j], SMALL, bold=True)))
            )
            if text.get_visible():
                text.set(text=labels[j], x=edges[j : j + 2].mean())
        write(self.reading, fonts.shortened(troubles, SMALL, self.room))
