"""Why EM climbs: the log-likelihood, and the bound under it."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ..engine.snapshot import BEGINNINGS
from ..scene import bound
from ..scene.layout import GUTTER, Box
from ..scene.numbers import short
from ..scene.scene import Moment, Scene
from ..scene.theme import SMALL, VALUE, VERDICT
from . import fonts
from .panel import CIRCLE, DASHES, AxesPanel, write

State = tuple[int | None, str, float]  # the iteration's M-step, the phase, and how far into it


class BoundPanel(AxesPanel):
    """One iteration at a time, each on a scale of its own. Heights are drawn from 0 to 1."""

    @staticmethod
    def place(scene: Scene, cell: Box) -> Box:
        return cell.inset(GUTTER, 44 + 34, GUTTER, 44)

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        theme, at = self.theme, ax.transData
        self._section = lru_cache(maxsize=2)(lambda step: bound.section(scene.run, step))
        self.rule_axes([(0, ""), (1, "")], [])
        ax.set(xlim=bound.ALONG[[0, -1]], ylim=(0, 1))
        self.reading, self.room = self.head(scene.say("bound"), 0, 0, VALUE, lift=34)
        for t, symbol in ((0, r"\theta"), (1, r"\theta^{\,\mathrm{new}}")):
            self.line(theme.future, 1.4, moves=False, linestyle=(0, (1, 3))).set_data([t, t], [0, 1])
            name = self.text(self.pixels_from(t, 0, at), VERDICT, theme.text, moves=False, x=-7, y=-31)
            write(name, symbol, math=True)
        corner, x = self.pixels_from(0, 1, ax.transAxes), 0.0
        for ink, symbol in ((theme.text, r"\log L"), (theme.bound, r"F(g, \theta)")):
            self.line(ink, 3.6, moves=False, transform=corner, clip_on=False).set_data(
                [x + 2, x + 32], [20, 20]
            )
            write(self.text(corner, VERDICT, ink, moves=False, x=x + 42, y=12), symbol, math=True)
            x += 70 + fonts.width(symbol, VERDICT, math=True)

        self.bound = self.line(theme.bound, 6, gid="bound")
        self.likelihood = self.line(theme.text, 3, gid="likelihood")
        self.level = self.line(theme.muted, 1.6, linestyle=DASHES)
        self.gap = self.line(
            theme.text, 2, marker="_", markersize=12 * unit, markeredgewidth=2 * unit, gid="gap"
        )
        self.rise = self.line(theme.bound, 2, marker="_", markersize=12 * unit, markeredgewidth=2 * unit)
        self.now = self.marks(CIRCLE, 15, at, 1.5, edgecolors=theme.paper, facecolors=theme.bound, gid="now")
        beside = self.pixels_from(1, 0, at)
        self.values = [
            self.text(beside, SMALL, ink, bold=True, x=12, va="center_baseline")
            for ink in (theme.text, theme.bound)
        ]

    def state(self, moment: Moment) -> State:
        phase = self.scene.run[moment.step].phase
        return bound.iteration_shown(self.scene, moment), phase, moment.t if phase in ("E", "M") else 1.0

    def show(self, state: State) -> None:
        step, phase, progress = state
        for artist in self.moving:
            artist.set_visible(step is not None)
        if step is None:
            return
        section = self._section(step)
        low, high = section.limits
        tops, bounds = (
            np.clip((y - low) / (high - low), -9, 9) for y in (section.log_likelihood, section.bound)
        )
        before = phase in BEGINNINGS
        t = 0.0 if before or phase == "E" else progress
        if phase == "E":  # the new bound comes up from below
            bounds = bounds - 0.5 * (1 - progress)
        top, foot, start = (
            float(np.interp(x, section.t, y)) for x, y in ((t, tops), (t, bounds), (0, bounds))
        )

        self.likelihood.set_data(section.t, tops)
        self.bound.set(data=(section.t, bounds), visible=not before)
        self.now.set_offsets([(t, top if before else foot)])
        self.level.set(data=([0, t], [start, start]), visible=t > 0)
        self.rise.set(data=([t, t], [start, foot]), visible=t > 0)
        self.gap.set(data=([t, t], [foot, top]), visible=t > 0)
        reading = "" if before else f"KL = {short(section.gap(float(t == 1)), 3)}" * (progress == 1)
        write(self.reading, fonts.shortened(reading, VALUE, self.room))
        rise = section.at(1)[1] - section.at(0)[1]
        kl, gain = self.values
        kl.set(
            text="KL",
            y=(foot + top) / 2 * self.height,
            visible=t == 1 and (top - foot) * self.height > SMALL + 6,
        )
        gain.set(
            text=f"{'+' * (rise >= 0)}{short(rise, 3)}",
            x=-10,
            y=start * self.height - 16,
            ha="right",
            visible=t == 1,
        )
