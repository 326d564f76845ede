"""Why EM climbs: log L, and under it the bounds that it climbs by. A strip shows the gap between the two."""

from functools import lru_cache, partial

import numpy as np

from ....engine.arrays import Array
from ....engine.snapshot import BEGINNINGS
from ....graphics.area import Area, Side, axes_marks
from ....graphics.arrows import arrows
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Mark, Path, Points, Symbol
from ....graphics.numbers import SUPERSCRIPTS, short
from ....graphics.theme import DASHES, VALUE, VERDICT, blend
from ....language.formulas import SYMBOLS
from ...layout import GUTTER
from ...moment import Moment
from ...narration.verdicts import Band
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, check_few_points
from ..subject import Subject
from .bound_curves import Section, View, iteration_shown, section

STRIP = 0.2  # of the height, for the gap
OUT_OF_SIGHT = 9  # heights of the plot; a curve that goes farther is cut off


class BoundPanel(Panel):
    """The curves over so many `legs` of the run's way. Each iteration has a scale of its own."""

    def __init__(self, legs: int, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        box = slot.inset(GUTTER, 78, GUTTER, 40)
        self._scene = scene
        self._strip = box._replace(top=box.bottom - max(26, STRIP * box.height))
        self._plot = box._replace(bottom=self._strip.top - 6)
        self.areas = [Area("bound", box)]
        self._section = lru_cache(maxsize=2)(partial(section, scene.run, legs))
        self._header = Header(scene, scene.words.say("bound"), box.left, box.right, box.top - 46)
        axes = axes_marks(self.areas[0], scene.typesetter, scene.theme)
        rule = Path("rule", [self._strip.corners[:2]], scene.theme.future, crisp=True)
        self._still: list[Mark] = [axes, rule, self._header.heading, *self._key(box)]

    def _key(self, box: Box) -> list[Mark]:
        """Over the plot, a sample of each curve with its formula."""
        scene = self._scene
        objective = "log posterior" if scene.run.assumptions.prior else "log L"
        marks: list[Mark] = []
        x = box.left
        for name, colour in ((objective, scene.theme.text), ("F", scene.theme.bound)):
            sample = Path("sample", [np.array([(x + 2, box.top - 20), (x + 32, box.top - 20)])], colour, 3.6)
            source = SYMBOLS[name]
            marks += [sample, scene.words.formula(name, source, x + 42, box.top - 12, colour, VERDICT)]
            x += 70 + scene.words.formula_width(source, VERDICT)
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        step = iteration_shown(self._scene, moment)
        if step is None:
            return self._still
        curves = self._section(step)
        phase = self._scene.run[moment.step].phase
        has_bound = phase not in (*BEGINNINGS, "leap")
        progress = moment.t if phase in ("E", "M") else 1.0
        t = progress if has_bound and phase != "E" else 0.0  # of the way along the present leg
        risen = progress if phase == "E" else float(has_bound)  # how far the present bound has come up
        area = self._area_of(curves.whole.towards(curves.close, t))
        reading = f"KL = {short(curves.gap(t), 3)}" if progress == 1 and has_bound else ""
        return [
            *self._still,
            self._header.reading(reading, VALUE),
            *self._stops(area, curves),
            area.plotted([*self._bounds(area, curves, risen), *self._climb(area, curves, t, has_bound)]),
            *(self._gap(area, curves) if risen == 1 else []),
            *(self._gain(area, curves) if t == 1 else []),
        ]

    def _area_of(self, view: View) -> Area:
        return Area("bound", self._plot, Side(Axis(view.left, view.right)), Side(Axis(view.low, view.high)))

    def _curve(self, area: Area, curves: Section, heights: Array, drop: float = 0) -> Array:
        """A curve in pixels, lowered by a share of the plot's height."""
        pixels = area.pixels(curves.places, heights) + np.array([0, drop * area.box.height])
        return area.box.padded(OUT_OF_SIGHT * area.box.height).nearest(pixels)

    def _stops(self, area: Area, curves: Section) -> list[Mark]:
        """A dotted line at each θ that is in view, and its name where there is room."""
        scene = self._scene
        last = len(curves.stops) if scene.look.future else curves.present + 2
        across = area.pixels(curves.stops, area.y.axis.limits[0])[:last, 0].tolist()
        in_view = [n for n, x in enumerate(across) if area.box.left + 14 < x < area.box.right - 14]
        lines = [np.array([(across[n], area.box.top), (across[n], self._strip.bottom)]) for n in in_view]
        marks: list[Mark] = [
            Path("stops", lines, scene.theme.rule, 1.4, dashes=(1, 3), cap="butt", crisp=True)
        ]
        taken: list[float] = []
        for n in sorted(in_view, key=lambda n: abs(n - curves.present - 0.6)):  # the present leg's come first
            name = f"θ⁽{str(curves.iterations[n]).translate(SUPERSCRIPTS)}⁾"
            if all(abs(across[n] - x) > scene.typesetter.width(name, VALUE) + 8 for x in taken):
                taken.append(across[n])
                y = self._strip.bottom + 30
                marks.append(
                    scene.typesetter.text(
                        "theta", name, across[n], y, scene.theme.text, VALUE, align="center"
                    )
                )
        return marks

    def _bounds(self, area: Area, curves: Section, risen: float) -> list[Mark]:
        """The earlier bounds, any later ones, the present one as it comes up from below, and log L."""
        theme = self._scene.theme
        lines = [self._curve(area, curves, heights) for heights in curves.bounds]
        later = lines[curves.present + 1 :] if self._scene.look.future else []
        present = self._curve(area, curves, curves.bounds[curves.present], 0.5 * (1 - risen))
        return [
            Path("later bounds", later, blend(theme.paper, theme.bound, 0.28), 3),
            Path("earlier bounds", lines[: curves.present], blend(theme.paper, theme.bound, 0.6), 3),
            Path("bound", [present] if risen else [], theme.bound, 6),
            Path("likelihood", [self._curve(area, curves, curves.log_likelihood)], theme.text, 3),
        ]

    def _climb(self, area: Area, curves: Section, t: float, has_bound: bool) -> list[Mark]:
        """A ring where each bound so far touches log L, a dot at the present, and the gap over it."""
        theme = self._scene.theme
        stops = curves.stops[: curves.present + has_bound]
        touches = area.pixels(stops, np.interp(stops, curves.places, curves.log_likelihood))
        place, top, foot = curves.at(t)
        gap = area.pixels(place, (foot, top))
        bars = [np.add(end, [(-6, 0), (6, 0)]) for end in gap]
        return [
            Points("touches", CIRCLE, touches, 12, theme.paper, theme.text, 2.4),
            Path("gap", [gap, *bars] if t > 0 else [], theme.text, 2, cap="butt", crisp=True),
            Symbol(
                "now", CIRCLE, *area.at(place, foot if has_bound else top), 15, theme.bound, theme.paper, 1.5
            ),
        ]

    def _gap(self, area: Area, curves: Section) -> list[Mark]:
        """The strip: log L less the present bound. On its scale, the gap after the M-step is half-way up."""
        scene = self._scene
        strip = Area("gap", self._strip, area.x)
        gaps = np.maximum(curves.gaps, 0)
        line = self._curve(strip, curves, gaps / (gaps + (curves.gap(1) if curves.gap(1) > 0 else 1)))
        outline = np.vstack([(line[0, 0], strip.box.bottom), line, (line[-1, 0], strip.box.bottom)])
        fill = blend(scene.theme.paper, scene.theme.bound, 0.18)
        name = scene.words.say("bound.gap")
        left, top, _, _ = strip.box
        behind = Box(left + 4, top + 2, left + 12 + scene.typesetter.width(name), top + 25)
        return [
            strip.plotted([Path("gaps", [outline], scene.theme.muted, 1.6, fill, closed=True)]),
            Path("behind name", [behind.corners], fill=scene.theme.paper, closed=True, opacity=0.7),
            scene.typesetter.text("gap name", name, left + 8, top + 19, scene.theme.text),
        ]

    def _gain(self, area: Area, curves: Section) -> list[Mark]:
        """At the end of an M-step, by how much the bound has risen, and from what level."""
        theme = self._scene.theme
        begin, _, before = curves.at(0)
        end, _, after = curves.at(1)
        words = f"{'+' if curves.rise >= 0 else ''}{short(curves.rise, 3)}".replace("inf", "∞")
        corner = area.pixels(end, before)
        x, y = area.box.nearest(corner)[0].tolist()
        lines = [area.pixels((begin, end, end), (before, before, after))]
        level = Path(
            "rise", [area.box.padded(4).nearest(lines[0])], theme.bound, 2, dashes=DASHES, cap="butt"
        )
        has_room_below = y + 26 < area.box.bottom
        y += 22 if has_room_below else -6
        return [
            area.plotted([level]),
            arrows("from below", area.box, corner, [theme.bound], theme.paper),
            self._scene.typesetter.text("gain", words, x - 14, y, theme.bound, bold=True, align="right"),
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


def _check(subject: Subject) -> None:
    check_few_points(subject)
    if (
        subject.lead.run.data.has_gaps
    ):  # the M-step then climbs a lower bound than F(g, θ), and not to F's top
        raise ValueError("the bound is drawn for complete data; leave out missing, or that panel")


SUCCESSIVE = PanelType("plot", partial(BoundPanel, 3), check=_check, band=_band)
ONE = PanelType("plot", partial(BoundPanel, 1), check=_check, band=_band)
