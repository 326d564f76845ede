"""The charts beside the data: a line for Δg, log L and BIC, and bars for |U|."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..scene import traces
from ..scene.layout import GUTTER, X_LABELS, Box
from ..scene.numbers import label_width
from ..scene.scene import Moment, Scene
from ..scene.theme import HEADING, SMALL, VALUE
from . import fonts
from .panel import CIRCLE, DASHES, AxesPanel, marker, write

X_DROP = 29.2  # to the baseline of the labels under a chart
READING = 125  # room that the current value needs beside the heading
SYMBOL = 34  # room on the right for δ or m₀


class Chart(AxesPanel):
    """What the charts share: a heading with the current value, axes, and the limit that is tested."""

    @staticmethod
    def place(scene: Scene, cell: Box, indent: float, labelled: bool) -> Box:
        return cell.inset(GUTTER + indent, 44, GUTTER + SYMBOL, 8 + X_LABELS[scene.sequential] * labelled)

    @staticmethod
    def indent(trace: traces.Trace) -> float:
        """The room that a trace's labels need on the left."""
        return 10 + max(label_width(label) for _, label in trace.ticks)

    def __init__(
        self,
        scene: Scene,
        ax: Axes,
        unit: float,
        name: str,
        trace: traces.Trace,
        indent: float,
        labelled: bool,
    ) -> None:
        super().__init__(scene, ax, unit)
        self.trace = trace
        heading = scene.say(name)
        if indent + self.width + SYMBOL - fonts.width(heading, HEADING, bold=True) < READING:
            heading = traces.SYMBOLS.get(name, heading)
        self.reading, self.room = self.head(heading, indent, SYMBOL, VALUE)
        if trace.logarithmic:
            ax.set_yscale("log")
        low, high = self.y_limits()
        x_ticks = traces.x_ticks(scene, self.width)
        secret = scene.sequential and not scene.future  # the stages are named as they come
        y_ticks = traces.y_ticks(trace, (low, high), self.height)[: None if self.shows_both_ticks() else 1]
        self.rule_axes([] if secret else [(x, label * labelled) for x, label in x_ticks], y_ticks, x_pad=10)
        self.stage_labels = [
            (x, self.text(at, SMALL, self.theme.muted, ha="center", y=-X_DROP, text=label))
            for x, label in (x_ticks if secret and labelled else ())
            for at in [self.pixels_from(x, 0, ax.get_xaxis_transform())]
        ]
        ax.set(xlim=traces.x_limits(scene), ylim=(low, high))
        if labelled and not scene.sequential:
            self.name_axis(scene.say("iteration"), upright=False, beyond=34)
        elif labelled and not any("k" in label for _, label in x_ticks):
            at = self.pixels_from(0, 0, ax.transAxes)
            self.text(at, SMALL, self.theme.muted, moves=False, ha="right", x=-10, y=-X_DROP, text="k =")
        self.draw_trace()
        if trace.bar:
            level, symbol = trace.bar
            line = self.line(self.theme.muted, 1.8, linestyle=DASHES, transform=ax.get_yaxis_transform())
            line.set(data=([0, 1], [level, level]), gid="limit")
            at = self.pixels_from(1, level, ax.get_yaxis_transform())
            write(self.text(at, 26, self.theme.muted, moves=False, x=6, y=-3), symbol, math=True)

    def y_limits(self) -> tuple[float, float]:
        return self.trace.limits

    def shows_both_ticks(self) -> bool:
        return True

    def draw_trace(self) -> None:
        raise NotImplementedError

    def show_labels(self, named: float, reading: str) -> None:
        for x, label in self.stage_labels:
            label.set_visible(x < named)
        size = VALUE if fonts.width(reading, VALUE) <= self.room else SMALL
        self.reading.set_fontsize(size * self.unit)
        write(self.reading, fonts.shortened(reading, size, self.room))


class LineChart(Chart):
    """The past dark, the future pale, and a dot at the present. A cross ends each trial that was undone."""

    def draw_trace(self) -> None:
        theme, trace, at = self.theme, self.trace, self.ax.transData
        alone = np.isnan(np.append(np.nan, trace.y[:-1])) & np.isnan(np.append(trace.y[1:], np.nan))
        self.alone = alone & ~np.isnan(trace.y)  # a line through one point would not show
        self.future = self.line(theme.future, 2.4, moves=False, gid="future")
        self.future.set(data=(trace.x, trace.y), visible=self.scene.future)
        self.to_beat = self.line(theme.muted, 1.4, linestyle=(0, (1, 2.4)), gid="to beat")
        self.earlier = self.line(theme.earlier, 2.8, marker="o", markersize=8 * self.unit, gid="earlier")
        self.past = self.line(theme.text, 3.4, gid="past")
        self.undone = self.marks(marker("X"), 15, at, 1, facecolors=theme.text, edgecolors=theme.paper)
        self.falls = self.marks(
            marker("v"), 17, at, 1, facecolors=theme.bound, edgecolors=theme.paper, gid="falls"
        )
        self.now = self.marks(CIRCLE, 13, at, 1.5, facecolors=theme.text, edgecolors=theme.paper, gid="now")
        for marks in (self.undone, self.falls, self.now):
            marks.set_clip_on(False)

    def state(self, moment: Moment) -> tuple[int, int, int, float, str]:
        known = int(np.searchsorted(self.trace.steps, moment.step, side="right"))
        return (
            known,
            self.scene.run[moment.step].stage,
            self.scene.stage_shown(moment.step),
            traces.stages_named(self.scene, moment.step),
            self.trace.reading(moment.step),
        )

    def show(self, state: tuple[int, int, int, float, str]) -> None:
        known, stage, shown, named, reading = state
        x, y, steps = self.trace.x[:known], self.trace.y[:known], self.trace.steps[:known]
        within = self.scene.stages[shown].steps
        current = (steps >= within.start) & (steps < within.stop)
        if self.trace.judges:
            kept = self.scene.kept_before(self.scene.run[self.scene.stages[stage].steps[0]])
            edges = traces.slots(self.scene)
            self.to_beat.set(
                data=([edges[kept.stage + 1] - 0.1, edges[stage + 1]], [kept.bic] * 2), visible=stage > 0
            )
        self.earlier.set(
            data=(x[~current], y[~current]), markevery=np.flatnonzero(self.alone[:known][~current])
        )
        self.past.set_data(x[current], y[current])
        points = np.column_stack([x, y])
        ends = np.flatnonzero(np.isnan(x))  # one for each stage that is over
        over = zip(ends, self.scene.stages, strict=False) if self.trace.judges else ()
        undone = [end - 1 for end, finished in over if finished.undone]
        self.undone.set_offsets(points[undone])
        self.falls.set_offsets(points[[n for n in self.trace.falls if n < known]])
        present = np.flatnonzero(current & ~np.isnan(y))[-1:]
        self.now.set_offsets(points[np.setdiff1d(present, [*undone, *self.trace.falls]).astype(int)])
        self.show_labels(named, reading)


class BarChart(Chart):
    """A yellow bar for each flag so far, and a pale outline for those to come."""

    def y_limits(self) -> tuple[float, float]:
        slot = self.width / traces.x_extent(self.scene)
        self.numbered = slot >= label_width(f"{self.trace.limits[1]:.0f}") + 3 and self.height > 70
        if self.numbered:
            return 0, self.trace.limits[1] / (1 - 26 / self.height)
        return 0, len(self.scene.run.data) * 1.06

    def shows_both_ticks(self) -> bool:
        return not self.numbered

    def draw_trace(self) -> None:
        theme, trace = self.theme, self.trace
        half = min(0.32, 28 * traces.x_extent(self.scene) / self.width)
        self.outlines = [
            [(x - half, 0), (x + half, 0), (x + half, y), (x - half, y)]
            for x, y in zip(trace.x, trace.y, strict=True)
        ]
        future = PolyCollection(
            self.outlines, facecolors="none", edgecolors=theme.future, linewidths=self.unit
        )
        self.add(future, moves=False).set_visible(self.scene.future)
        self.bars = self.add(PolyCollection([], facecolors=theme.flag, edgecolors=theme.flag_rim, gid="bars"))
        self.bars.set_linewidth(self.unit)
        self.numbers = []
        low, high = self.y_limits()
        for x, y in zip(trace.x, trace.y, strict=True) if self.numbered else ():
            below = ((trace.bar or (0,))[0] - y) / (high - low) * self.height  # under the m₀ line, in pixels
            lift = below if 0 < below < SMALL + 6 else 0  # the line would strike the number through
            at = self.pixels_from(x, y, self.ax.transData)
            self.numbers.append(self.text(at, SMALL, theme.text, ha="center", y=5 + lift, text=f"{y:.0f}"))

    def state(self, moment: Moment) -> tuple[int, float, str]:
        known = int((self.trace.steps <= moment.step).sum())
        return known, traces.stages_named(self.scene, moment.step), self.trace.reading(moment.step)

    def show(self, state: tuple[int, float, str]) -> None:
        known, named, reading = state
        self.bars.set_verts(self.outlines[:known])
        for n, number in enumerate(self.numbers):
            number.set_visible(n < known)
        self.show_labels(named, reading)


def chart(
    scene: Scene, ax: Axes, unit: float, name: str, trace: traces.Trace, indent: float, labelled: bool
) -> Chart:
    """The right kind of chart for a trace."""
    return (BarChart if name == "flagged" else LineChart)(scene, ax, unit, name, trace, indent, labelled)
