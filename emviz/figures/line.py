"""The data panel for one column: a histogram or the points, the curves, and a strip of g(x)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.transforms import Bbox, TransformedBbox

from ..engine.arrays import Array
from ..scene import narration
from ..scene.axis import Axis
from ..scene.layout import GUTTER, Box
from ..scene.line import GAP, MOST_CAPTIONS, Line, axis_for
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL
from .ground import ELLIPSE, GHOST, LINE, MIXTURE, THIN, THRESHOLD, Ground, Trim
from .panel import CIRCLE, DASHES, write


class LinePanel(Ground):
    """One column of the data, with the mixture over it."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        """Where in its cell the axes go, leaving room for their labels."""
        has_notes = bool(narration.notes(scene, axis_for(scene).is_cut))
        return cell.inset(GUTTER + 36, 12, 30, 12 + LINE * (2 + has_notes))

    def __init__(
        self,
        scene: Scene,
        ax: Axes,
        unit: float = 1.0,
        axis: Axis | None = None,
        trim: Trim | None = None,
        top: float = 0,
    ) -> None:
        super().__init__(scene, ax, unit)
        self.view = view = Line(scene, self.width, self.height, axis, top)
        self._draw_axes(trim or Trim())
        theme = self.theme
        self.bars = self.add(PolyCollection([], linewidths=0, gid="bars"))
        self.strip = self.add(PolyCollection([], linewidths=0, gid="strip"))
        self.strip.set_facecolor([*theme.tints(theme.strip_tint)[: scene.most_k], theme.future])
        if view.histogram:  # hairlines between the bars, which would otherwise run together
            edges = np.union1d(view.histogram.lefts, view.histogram.lefts + view.histogram.width)
            lines = [[(x, 0), (x, view.limits[1])] for x in edges]
            self.add(LineCollection(lines, colors=theme.paper, linewidths=unit))
        self.total = self.line(theme.mixture, MIXTURE, gid="mixture")
        self.ghosts = self.add(LineCollection([], linewidths=GHOST * unit, linestyles=[DASHES], alpha=0.55))
        self.components = self.add(LineCollection([], joinstyle="round", gid="components"))
        self.threshold = self.line(theme.text, THRESHOLD, gid="threshold")
        below_captions = TransformedBbox(Bbox.from_extents(0, 0, 1, view.ceiling / self.height), ax.transAxes)
        for artist in (self.total, self.ghosts, self.components):
            artist.set_clip_box(below_captions)
        self.low = self.add(PolyCollection([], facecolors=theme.flag, edgecolors=theme.flag_rim, gid="low"))
        self.low.set_linewidth(unit)
        self.doubt = self.line(theme.text, THRESHOLD, gid="uncertainty")
        if view.histogram:
            at = ax.transData
            self.rings = self.marks(
                CIRCLE, 12, at, 1.6, facecolors="none", edgecolors=theme.text, gid="misclassified"
            )
        else:
            self.add_points(view.dots, view.point_size)
        self.mark_cuts(view.axis, upright=False)
        self.add_badges()
        corner = self.pixels_from(0, 1, ax.transAxes)
        self.captions = [
            self.text(corner, SMALL, ink, bold=True, ha="center", va="top", y=-2, gid="caption")
            for ink in theme.inks[:MOST_CAPTIONS]
        ]
        self.strip_name = self.text(self.pixels_from(0, 0, ax.transAxes), SMALL, theme.text, x=12, y=21)
        write(self.strip_name, scene.say("line.strip") * (view.has_strip and scene.view != "uncertainty"))

    def show(self, state: Moment) -> None:
        view, scene, inks = self.view, self.scene, list(self.theme.inks)
        bars, strip = view.layers(state)
        self._show_strip(strip)
        for artist in (self.strip, self.strip_name, self.doubt):
            artist.set_visible(not state.opening)
        if view.histogram:
            self._show_bars(bars, view.histogram.lefts, view.histogram.width)
            wrong = scene.points[scene.marks(state).misclassified, scene.dims[0]]
            self.rings.set_offsets(np.column_stack([wrong, np.full(len(wrong), 10 * view.per_pixel)]))
        else:
            self.show_points(state)

        curves = view.curves(state)
        self.total.set_data(curves.x, curves.components.sum(axis=0))
        self.ghosts.set(segments=curves.ghosts, color=inks)
        self.components.set(segments=[np.column_stack([curves.x, y]) for y in curves.components], color=inks)
        self.components.set_linewidth((THIN if scene.flagging(state) else ELLIPSE) * self.unit)
        level = curves.threshold
        self.threshold.set_data(*(([], []) if level is None else (view.axis.limits, [level, level])))
        depth = (2 - GAP + 3) * view.per_pixel if view.has_strip else 8 * view.per_pixel
        self.low.set_verts([[(a, 0), (b, 0), (b, depth), (a, depth)] for a, b in curves.low])
        self.show_badges(curves.badges)
        captions = view.captions(state)
        for j, text in enumerate(self.captions):
            text.set_visible(j < len(captions))
            if j < len(captions):
                text.set(x=captions[j][0], text=captions[j][1])

    def _show_bars(self, layers: Array, lefts: Array, width: float) -> None:
        theme = self.theme
        colours = [*theme.tints(theme.bar_tint)[: self.scene.most_k], theme.densities[-1], theme.flag]
        tops = np.cumsum(layers, axis=1)
        bars, which = np.nonzero(layers > 0.1 * self.view.per_pixel)
        x, high, low = lefts[bars], tops[bars, which], (tops - layers)[bars, which]
        corners = np.array([(x, low), (x + width, low), (x + width, high), (x, high)])
        self.bars.set_verts(corners.transpose(2, 0, 1))  # type: ignore[arg-type]
        self.bars.set_facecolor([colours[n] for n in which])

    def _show_strip(self, shares: Array) -> None:
        view = self.view
        if not view.has_strip:
            return
        foot, height = view.limits[0], (view.under - GAP) * view.per_pixel
        tops = foot + height * np.cumsum(shares[:, :-1], axis=1)
        bottoms = tops - height * shares[:, :-1]
        x = np.concatenate([view.strip_x, view.strip_x[::-1]])
        outlines = zip(tops.T, bottoms.T, strict=True)
        self.strip.set_verts(
            [np.column_stack([x, np.concatenate([top, low[::-1]])]) for top, low in outlines]
        )
        if self.scene.view == "uncertainty":
            self.doubt.set_data(view.strip_x, foot + height * (1 - shares.max(axis=1)))

    def _draw_axes(self, trim: Trim) -> None:
        view, scene = self.view, self.scene
        self.follow(view.axis, upright=False)
        self.ax.set_ylim(view.limits)
        x_ticks = view.axis.ticks(self.width, upright=False, tight=not trim.notes)
        strip_ticks = [(view.limits[0], ""), (-GAP * view.per_pixel, "1" * trim.y)] * view.has_strip
        self.rule_axes([(value, label * trim.x) for value, label in x_ticks], strip_ticks)
        if view.has_strip and trim.y:  # a little above its tick, to keep clear of the first number along x
            self.text(
                self.pixels_from(0, 0, self.ax.transAxes), SMALL, self.theme.muted, ha="right", x=-8, text="0"
            )
        baseline = self.line(self.theme.rule, 1, moves=False)
        baseline.set_data(view.axis.limits, [0, 0])
        self.name_axis(scene.axis_name(scene.dims[0]) * trim.x, upright=False, beyond=32)
        self.name_axis(
            scene.say("line.density") * trim.y, upright=True, beyond=8 if self.height > 300 else 24
        )
        if trim.notes:
            self.write_notes(view.axis.is_cut, self.width + 30)
