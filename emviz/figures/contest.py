"""Runs side by side: a small data panel for each, and one chart for all."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from ..scene import badges, narration, traces
from ..scene.contest import Contest
from ..scene.layout import GUTTER, Box
from ..scene.scene import Moment
from ..scene.theme import HEADING, SMALL
from . import fonts
from .ground import Ground
from .multiples import small_panels
from .panel import CIRCLE, DASHES, AxesPanel, Group, Panel, write

CAPTION = 66
STYLES = ("-", (0, (3, 1.6)), (0, (0.2, 1.8)), (0, (5, 1.6, 0.4, 1.6)), (0, (7, 2)), (0, (1.5, 3)))


class Contestant(Panel):
    """One run's data panel, under its letter, its label and how it stands."""

    def __init__(self, contest: Contest, n: int, panel: Ground) -> None:
        super().__init__(panel.scene, panel.ax)
        self.contest, self.panel, theme = contest, panel, self.theme
        self.artists, self.moving = panel.artists, panel.moving
        corner = self.pixels_from(0, 1, panel.ax.transAxes)
        self.marks(CIRCLE, 28, corner, facecolors=theme.text, offsets=[(14, 44)], clip_on=False)
        self.lettering(
            corner,
            chr(65 + n),
            x=14,
            y=44,
        )
        label = self.text(corner, HEADING, theme.text, bold=True, moves=False, x=36, y=36, gid="label")
        write(label, fonts.shortened(contest.labels[n], HEADING, panel.width - 22, bold=True))
        self.standing = self.text(corner, SMALL, theme.muted, y=8, gid="standing")

    def state(self, moment: Moment) -> Moment:
        return self.contest.follow(self.scene, moment)

    def show(self, state: Moment) -> None:
        self.panel.show(state)
        parts = narration.standing(self.scene, state)
        while len(parts) > 1 and fonts.width(" · ".join(parts), SMALL) > self.panel.width + 14:
            parts.pop()
        write(self.standing, fonts.shortened(" · ".join(parts), SMALL, self.panel.width + 14))


def contestants(contest: Contest, cell: Box, new_axes: Callable[[str, Box], Axes]) -> Group:
    """The data panels of all the runs."""
    panels = small_panels(contest.entries, cell, CAPTION, new_axes)
    return Group([Contestant(contest, n, panel) for n, panel in enumerate(panels)])


def shared_chart(contest: Contest, cell: Box, name: str, new_axes: Callable[[str, Box], Axes]) -> Panel:
    """The one chart of all the runs."""
    shared = traces.shared(contest.entries, name)
    indent = 10 + max(fonts.width(label, SMALL) for _, label in shared[0].ticks)
    return SharedChart(
        contest, new_axes(name, cell.inset(GUTTER + indent, 44, GUTTER + 14, 38)), name, shared, indent
    )


class SharedChart(AxesPanel):
    """A line for each run, by iteration, with the run's letter at its present."""

    def __init__(
        self, contest: Contest, ax: Axes, name: str, shared: list[traces.Trace], indent: float
    ) -> None:
        super().__init__(contest, ax)
        self.traces, theme = shared, self.theme
        first, extent = self.traces[0], max(1, *(run[-1].iteration for run in contest.runs))
        if first.logarithmic:
            ax.set_yscale("log")
        self.rule_axes(
            traces.iteration_ticks(extent, self.width),
            traces.y_ticks(first, first.limits, self.height),
            x_pad=10,
        )
        ax.set(xlim=(-0.03 * extent, 1.03 * extent), ylim=first.limits)
        along, room = self.head(contest.say(name), indent, 14, SMALL)
        along.set_color(theme.muted)
        write(along, contest.say("contest.along") * (fonts.width(contest.say("contest.along"), SMALL) < room))
        for level in {trace.bar[0] for trace in self.traces if trace.bar}:
            self.line(theme.muted, 1.6, moves=False, linestyle=DASHES).set_data(ax.get_xlim(), [level] * 2)
        self.lines = []
        for n, trace in enumerate(self.traces):
            self.line(theme.future, 2.2, moves=False, visible=contest.future).set_data(trace.x, trace.y)
            self.lines.append(
                self.line(theme.text, 3, linestyle=STYLES[n], dash_capstyle="round", gid=f"past {n}")
            )
        self.at = self.pixels_from(0, 0, ax.transAxes)
        self.dots = self.marks(
            CIRCLE, 28, self.at, 1.5, facecolors=theme.text, edgecolors=theme.paper, clip_on=False
        )
        self.letters = [self.lettering(self.at, chr(65 + n)) for n in range(len(self.traces))]

    def state(self, moment: Moment) -> tuple[int, ...]:
        pairs = zip(self.traces, self.scene.players(moment), strict=True)
        return tuple(int(np.searchsorted(trace.steps, own.step, side="right")) for trace, (_, own) in pairs)

    def show(self, state: tuple[int, ...]) -> None:
        ends = {}
        for n, (trace, known) in enumerate(zip(self.traces, state, strict=True)):
            self.lines[n].set_data(trace.x[:known], trace.y[:known])
            self.letters[n].set_visible(known > 0)
            if known:
                ends[n] = (self.ax.transData - self.ax.transAxes).transform(
                    (trace.x[known - 1], trace.y[known - 1])
                )
        size = np.array([self.width, self.height])
        places = badges.in_a_row(
            np.clip(np.reshape(list(ends.values()), (-1, 2)) * size, 6, size - (6, 12)), self.width
        )
        self.dots.set_offsets(places)
        for n, place in zip(ends, places, strict=True):
            self.letters[n].set_position(place)
