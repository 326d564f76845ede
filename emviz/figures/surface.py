"""The data panel as a surface."""

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..scene.layout import GUTTER, Box
from ..scene.relief import Relief, project
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from . import fonts
from .panel import AxesPanel, write


class SurfacePanel(AxesPanel):
    """p(x) over two columns, with their values along the two near edges."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        spare = max(0, cell.width - 1.9 * cell.height) / 2
        return cell.inset(GUTTER + 30 + spare, 4, GUTTER + 30 + spare, 44)

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        self.relief, theme = Relief(scene), self.theme
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set_axis_off()
        self.tiles = self.add(PolyCollection([], linewidths=0.5 * unit, clip_on=False, gid="surface"))
        for axis, column, side in zip(self.relief.axes, scene.dims, (1, -1), strict=True):

            def label(along: float, words: str, drop: float, side: int = side) -> None:
                x, y = project(along, 0) if side > 0 else project(0, along)
                at = self.pixels_from(x, y, ax.transAxes)
                text = self.text(at, SMALL, theme.muted, moves=False, ha="left" if side > 0 else "right")
                text.set_position((4 * side, -drop))
                write(text, words)

            for value, words in axis.ticks(0.4 * self.width, upright=False, tight=True):
                label(float(axis.place(value)), words, 22)
            label(
                0.5, fonts.shortened(scene.axis_name(column, unit=False), SMALL, 0.19 * self.width + 44), 62
            )

    def state(self, moment: Moment) -> Moment:
        return moment

    def show(self, state: Moment) -> None:
        corners, colours = self.relief.tiles(state)
        self.tiles.set(verts=corners, facecolor=colours, edgecolor=0.86 * colours)
