"""The landscape of log L, with the path of one run or of many."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..scene.landscape import LEVELS, Landscape, Parameter
from ..scene.layout import GUTTER, Box
from ..scene.numbers import label_width
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL, rgb
from . import fonts
from .ground import LINE
from .panel import CIRCLE, DASHES, AxesPanel, marker, write

STAR = marker("*")
State = tuple[tuple[int, float], ...]  # each run's step, and how far into it


class LandscapePanel(AxesPanel):
    """Darker is higher. A star marks the best result, and a hollow one its twin with the numbers swapped."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        axes = scene.landscape.axes
        room = max(
            (label_width(label) for _, label in axes[1].ticks(cell.height - 150, upright=True)), default=0
        )
        box = cell.inset(GUTTER + LINE + 12 + room, 52, GUTTER + 8, 12 + 3 * LINE)
        spare = max(0, box.width - 1.5 * box.height) / 2
        return box.inset(spare, 0, spare)

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        land, theme, at = scene.landscape, self.theme, ax.transData
        self._draw_axes(land)
        for n, region in enumerate(land.regions(), 1):
            shade = np.add(
                rgb(theme.paper), np.subtract(rgb(theme.earlier), rgb(theme.paper)) * 0.85 * n / LEVELS
            )
            self.add(PathPatch(Path(*region), facecolor=tuple(shade), linewidth=0, snap=False), moves=False)
        if land.mirrored:
            self.line(theme.muted, 1.4, moves=False, linestyle=DASHES).set_data(*[land.axes[0].limits] * 2)
        self.add(
            LineCollection(land.paths, colors=theme.paper, linewidths=2 * unit, visible=scene.future),
            moves=False,
        )
        self.past = self.add(LineCollection([], colors=theme.text, linewidths=2.6 * unit, gid="paths"))
        self.past.set(joinstyle="round", capstyle="round")
        starts = [path[0] for path in land.paths]
        self.marks(
            CIRCLE, 10, at, 2, offsets=starts, facecolors=theme.paper, edgecolors=theme.text, gid="starts"
        )
        if "data" in scene.panels and len(starts) > 1:  # the letters of the runs beside it
            self.marks(CIRCLE, 26, at, offsets=starts, facecolors=theme.text)
            for n, (x, y) in enumerate(starts):
                self.lettering(
                    at,
                    chr(65 + n),
                    x=x,
                    y=y,
                )
        peaks = [land.peak, land.peak[::-1]][: (1 + land.mirrored) * scene.future]
        stars = self.marks(
            STAR, 34, at, 2, facecolors=[theme.bound, theme.paper], edgecolors=theme.bound, gid="peaks"
        )
        stars.set_offsets(np.reshape(peaks, (-1, 2)))
        self.now = self.marks(CIRCLE, 12, at, 1.5, facecolors=theme.text, edgecolors=theme.paper, gid="now")

    def state(self, moment: Moment) -> State:
        return tuple((own.step, own.t) for _, own in self.scene.players(moment))

    def show(self, state: State) -> None:
        paths = [
            np.vstack([path[:step], (1 - t) * path[max(0, step - 1)] + t * path[step]])
            for path, (step, t) in zip(self.scene.landscape.paths, state, strict=True)
        ]
        self.past.set_segments(paths)
        self.now.set_offsets([path[-1] for path in paths])

    def _draw_axes(self, land: Landscape) -> None:
        scene, (x, y) = self.scene, land.axes
        y_ticks = y.ticks(self.height, upright=True)
        self.rule_axes(x.ticks(self.width, upright=False), y_ticks)
        self.ax.set(xlim=x.limits, ylim=y.limits)
        left = 12 + max((label_width(label) for _, label in y_ticks), default=0)
        self.name_axis(self._name(land.over[0]), upright=False, beyond=32)
        self.name_axis(self._name(land.over[1]), upright=True, beyond=left)
        twin, room = self.head(scene.say("landscape"), left + LINE, 0, SMALL, lift=8)
        words = scene.say("landscape.twin") * (land.mirrored and scene.future)
        write(twin, words * (fonts.width(words, SMALL) < room))
        note = self.text(
            self.pixels_from(1, 0, self.ax.transAxes),
            SMALL,
            self.theme.muted,
            moves=False,
            ha="right",
            y=-3 * LINE,
        )
        two_means = land.best.mixture.means.shape == (2, 1) and {one.kind for one in land.over} == {"mean"}
        held = scene.say("landscape.held.means" if two_means else "landscape.held")
        write(note, fonts.shortened(held, SMALL, self.width + left + LINE + 10))

    def _name(self, parameter: Parameter) -> str:
        plain = parameter.kind == "weight" or self.scene.run.mixture.d == 1
        return parameter.symbol if plain else f"{parameter.symbol}: {self.scene.axis_name(parameter.column)}"
