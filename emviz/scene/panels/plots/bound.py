"""Why EM climbs: log L and the bound under it, one iteration at a time, each on its own scale."""

from functools import lru_cache, partial

import numpy as np

from ....engine.snapshot import BEGINNINGS
from ....graphics.area import Area, Side, axes_marks
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Mark, Path, Symbol
from ....graphics.numbers import short
from ....graphics.theme import DASHES, SMALL, VALUE, VERDICT
from ....language.formula_outlines import formula, formula_width
from ....language.formulas import SYMBOLS
from ...layout import GUTTER
from ...moment import Moment
from ...narration.verdicts import Band
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, check_few_points
from ..subject import Subject
from .bound_curves import ALONG, Section, iteration_shown, section


class BoundPanel(Panel):
    """The two curves from θ to θ′. Each iteration's heights are scaled to run from 0 to 1."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        theme = scene.theme
        box = slot.inset(GUTTER, 78, GUTTER, 44)
        area = Area("bound", box, Side(Axis.between(ALONG[0], ALONG[-1]), [(0, ""), (1, "")]))
        self._scene = scene
        self._area = area
        self.areas = [area]
        self._section = lru_cache(maxsize=2)(partial(section, scene.run))
        self._header = Header(scene, scene.words.say("bound"), box.left, box.right, box.top - 46)
        uprights = [area.pixels(t, (0, 1)) for t in (0, 1)]
        ends = Path("ends", uprights, theme.future, 1.4, dashes=(1, 3), cap="butt", crisp=True)
        self._still: list[Mark] = [
            axes_marks(area, scene.typesetter, theme),
            self._header.heading,
            area.plotted([ends]),
        ]
        for t, name in ((0, "theta"), (1, "theta.new")):
            x, _ = area.at(t, 0)
            self._still.append(formula(name, SYMBOLS[name], x - 7, box.bottom + 31, theme.text, VERDICT))
        self._still += self._key()

    def _key(self) -> list[Mark]:
        """Over the plot, a sample of each curve with its formula."""
        scene = self._scene
        box = self._area.box
        objective = "log posterior" if scene.run.assumptions.prior else "log L"
        marks: list[Mark] = []
        x = box.left
        for name, colour in ((objective, scene.theme.text), ("F", scene.theme.bound)):
            sample = Path("sample", [np.array([(x + 2, box.top - 20), (x + 32, box.top - 20)])], colour, 3.6)
            source = scene.words.notation.formula(SYMBOLS[name])
            marks += [sample, formula(name, source, x + 42, box.top - 12, colour, VERDICT)]
            x += 70 + formula_width(source, VERDICT)
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        step = iteration_shown(self._scene, moment)
        phase = self._scene.run[moment.step].phase
        if step is None:
            return self._still
        area = self._area
        theme = self._scene.theme
        curves = self._section(step)
        progress = moment.t if phase in ("E", "M") else 1.0
        begins = phase in (*BEGINNINGS, "leap")
        tops = curves.scaled(curves.log_likelihood)
        bounds = curves.scaled(curves.bound)
        if phase == "E":  # the new bound comes up from below
            bounds = bounds - 0.5 * (1 - progress)
        t = 0.0 if begins or phase == "E" else progress
        top = float(np.interp(t, curves.t, tops))  # log L, where the dot has got to
        foot = float(np.interp(t, curves.t, bounds))  # the bound there
        start = float(np.interp(0, curves.t, bounds))  # and the bound where it set out

        plotted: list[Mark] = [
            Path("bound", [] if begins else [area.pixels(curves.t, bounds)], theme.bound, 6),
            Path("likelihood", [area.pixels(curves.t, tops)], theme.text, 3),
        ]
        if t > 0:
            level = Path(
                "level", [area.pixels((0, t), start)], theme.muted, 1.6, dashes=DASHES, cap="butt", crisp=True
            )
            plotted += [
                level,
                self._measure("gap", t, foot, top, theme.text),
                self._measure("rise", t, start, foot, theme.bound),
            ]
        plotted.append(
            Symbol("now", CIRCLE, *area.at(t, top if begins else foot), 15, theme.bound, theme.paper, 1.5)
        )
        reading = f"KL = {short(curves.gap(t), 3)}" if progress == 1 and not begins else ""
        values = self._values(curves, start, foot, top) if t == 1 else []
        return [
            *self._still,
            self._header.reading(reading, VALUE),
            area.plotted(plotted),
            area.plotted(values, 30),
        ]

    def _measure(self, name: str, t: float, low: float, high: float, colour: str) -> Path:
        """An upright line with a bar at each end."""
        line = self._area.pixels(t, (low, high))
        return Path(
            name, [line, *(np.add(end, [(-6, 0), (6, 0)]) for end in line)], colour, 2, cap="butt", crisp=True
        )

    def _values(self, curves: Section, start: float, foot: float, top: float) -> list[Mark]:
        """The labels of the gap and of the bound's rise, at the end of an M-step."""
        text = self._scene.typesetter.text
        theme = self._scene.theme
        area = self._area
        _, before = curves.at(0)
        _, after = curves.at(1)
        rise = after - before
        gain = f"{'+' if rise >= 0 else ''}{short(rise, 3)}"
        kl = "KL" if (top - foot) * area.box.height > SMALL + 6 else ""
        x, middle = area.at(1, (foot + top) / 2)
        _, level = area.at(1, start)
        return [
            text("KL", kl, x + 12, middle, theme.text, bold=True, middle=True),
            text("gain", gain, x - 10, level, theme.bound, drop=16, bold=True, align="right", middle=True),
        ]


def _band(scene: Scene, moment: Moment) -> Band | None:
    """During an E- or M-step, the formula of the bound and what the step does to it."""
    phase = scene.run[moment.step].phase
    if phase not in ("E", "M") or moment.closing:
        return None
    holds = scene.method.plain and not moment.hurried and (phase == "M" or moment.t == 1)
    touches = "verdict.touches.prior" if scene.run.assumptions.prior else "verdict.touches"
    verdict = scene.words.say(touches if phase == "E" else "verdict.top")
    return Band(scene.formulas("bound"), verdict if holds else "")


PANEL = PanelType("plot", BoundPanel, check=check_few_points, band=_band)
