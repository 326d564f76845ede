"""A chart of one quantity along the run: its heading, its axes, and the limit that it is tested against."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from ....graphics.area import TICK, Area, Side, axes_marks, lines_through, unlabelled, widest
from ....graphics.arrows import ARROWS
from ....graphics.arrows import SIZE as ARROW
from ....graphics.axis import Axis, Tick
from ....graphics.markers import CIRCLE, CROSS, DOWN
from ....graphics.marks import ASCENT, Array, Mark, Path, Points, Symbol
from ....graphics.theme import DASHES, HEADING, SMALL, VALUE, VERDICT
from ....language.formula_outlines import formula
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot
from ..subject import Subject
from . import traces
from .shared_chart import SharedChart, overlaid
from .traces import Trace

X_PAD = 10  # from a tick to its label
READING = 125  # room that the current value needs beside the heading
SYMBOL = 34  # room on the right for δ or m₀


def x_label_room(scene: Scene) -> float:
    """The room under the lowest chart."""
    return 34 if scene.sequential else 58


def indent_of(trace: Trace, scene: Scene) -> float:
    """The room that a trace's labels need on the left."""
    return max(50, 10 + widest(trace.ticks, scene.typesetter))


class Chart(Panel):
    """Draws all of a chart but the trace itself, which a subclass gives in `plotted`."""

    def __init__(self, scene: Scene, slot: Slot, trace: Trace, under_heading: float = 0) -> None:
        self.scene = scene
        self.trace = trace
        foot = 8 + (x_label_room(scene) if slot.labelled else 0)
        box = slot.inset(GUTTER + slot.indent, 44 + under_heading, GUTTER + SYMBOL, foot)
        self._header = self._header_from(
            box.left - slot.indent, box.right + SYMBOL, box.top - 12 - under_heading
        )

        ticks = traces.x_ticks(scene, box.width)
        self._stage_names: list[Tick] = []  # that are written only as their stages come
        if scene.sequential and not scene.look.future:
            shown: list[Tick] = []
            if slot.labelled:
                self._stage_names = ticks
        else:
            shown = ticks if slot.labelled else unlabelled(ticks)
        name = [scene.words.say("iteration")] if slot.labelled and not scene.sequential else []
        x = Side(Axis(*traces.x_limits(scene)), shown, name, 34, X_PAD)
        self.area = Area(trace.name, box, x, self.y_side(box.width, box.height))
        self.areas = [self.area]
        self._baseline = box.bottom + TICK + X_PAD + ASCENT * SMALL

        muted = scene.theme.muted
        self._still: list[Mark] = [axes_marks(self.area, scene.typesetter, scene.theme), self._header.heading]
        ticks_name_k = any("=" in label for _, label in ticks)
        if slot.labelled and scene.sequential and not ticks_name_k:
            words = scene.words.lettered("k =")
            self._still.append(
                scene.typesetter.text("k", words, box.left - 10, self._baseline, muted, align="right")
            )
        self._limit: list[Mark] = []
        if trace.limit:
            line = self.area.level(trace.limit.value)
            self._limit.append(Path("limit", [line], muted, 1.8, dashes=DASHES, cap="butt", crisp=True))
            symbol = formula("symbol", trace.limit.formula, box.right + 6, line[0, 1] + 3, muted, VERDICT)
            self._still.append(self.area.plotted([symbol], SYMBOL + 6))

    def _header_from(self, left: float, right: float, baseline: float) -> Header:
        """The chart's heading; or its symbol, if the heading would leave no room for the current value."""
        heading = self.trace.heading or self.scene.words.say(self.trace.name)
        room = right - left - self.scene.typesetter.width(heading, HEADING, bold=True)
        if room < READING and self.trace.symbol:
            heading = self.scene.words.lettered(self.trace.symbol)
        return Header(self.scene, heading, left, right, baseline)

    def y_side(self, width: float, height: float) -> Side:
        """The y axis and its ticks, for a chart of this size."""
        return Side(self.trace.axis, traces.y_ticks(self.trace, height))

    @abstractmethod
    def plotted(self, step: int) -> tuple[list[Mark], list[Mark]]:
        """The trace up to a step, and the marks on it, which may overhang the axes."""

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self.scene
        area = self.area
        named = traces.stages_named(self.scene, moment.step)
        lines, marks = self.plotted(moment.step)
        names = [
            scene.typesetter.text(
                "x tick", label, area.at(x, 1)[0], self._baseline, scene.theme.muted, align="center"
            )
            for x, label in self._stage_names
            if x < named
        ]
        reading = self._header.reading(self.trace.reading(moment.step), VALUE)
        return [*self._still, reading, *names, area.plotted([*lines, *self._limit]), area.plotted(marks, 10)]


class LineChart(Chart):
    """The past dark, the future pale, and a dot at the present. A cross ends each trial that was undone."""

    def __init__(self, scene: Scene, slot: Slot, trace: Trace, under_heading: float = 0) -> None:
        super().__init__(scene, slot, trace, under_heading)
        self._wanted = self.area.pixels(trace.x, trace.y)
        self._places = self.area.box.nearest(self._wanted)
        gaps = np.isnan(trace.y)
        gap_before = np.append(True, gaps[:-1])
        gap_after = np.append(gaps[1:], True)
        self._alone = ~gaps & gap_before & gap_after  # no line would show these values
        future = lines_through(self._places) if scene.look.future else []
        self._future = Path("future", future, scene.theme.future, 2.4)

    def plotted(self, step: int) -> tuple[list[Mark], list[Mark]]:
        trace = self.trace
        theme = self.scene.theme
        stages = self.scene.stages
        known = trace.known_at(step)
        places = self._places[:known]
        steps = trace.steps[:known]
        within = stages.shown(step).steps
        current = (steps >= within.start) & (steps < within.stop)
        lines: list[Mark] = [
            self._future,
            *self._to_beat(self.scene.run[step].stage),
            Path("earlier", lines_through(places[~current]), theme.earlier, 2.8),
            Points("alone", CIRCLE, places[self._alone[:known] & ~current], 9, theme.earlier),
            Path("past", lines_through(places[current]), theme.text, 3.4),
        ]
        ends = np.flatnonzero(np.isnan(places[:, 0]))  # a gap follows each stage that is over
        undone = [end - 1 for end, stage in zip(ends, stages, strict=False) if stage.undone and trace.judges]
        falls = [n for n in trace.falls if n < known]
        marks: list[Mark] = [
            Points("undone", CROSS, places[undone], 15, theme.text, theme.paper),
            Points("falls", DOWN, places[falls], 13.6, theme.bound, theme.paper),
        ]
        present = self.present(step)
        if present is not None and present not in (*undone, *falls):
            marks.append(self.now("now", self._wanted[present], theme.text))
        return lines, marks

    def now(self, name: str, place: Array, colour: str) -> Mark:
        """A dot at the present value; or if that is off the chart, an arrow at the edge."""
        paper = self.scene.theme.paper
        box = self.area.box
        x, y = place.tolist()
        edge = min(max(y, box.top), box.bottom)
        if edge != y:
            return Symbol(name, ARROWS[0, 1 if y > box.bottom else -1], x, edge, ARROW, colour, paper, 1.2)
        return Symbol(name, CIRCLE, x, y, 13, colour, paper, 1.5)

    def place_of(self, step: int) -> Array | None:
        """Where on the chart the value of a step lies, if there is one yet."""
        present = self.present(step)
        return None if present is None else self._places[present]

    def present(self, step: int) -> int | None:
        """The index of the value that a step shows, if there is one yet."""
        steps = self.trace.steps
        within = self.scene.stages.shown(step).steps
        so_far = (steps >= within.start) & (steps <= min(step, within[-1]))
        indices = np.flatnonzero(so_far & ~np.isnan(self.trace.y))
        return int(indices[-1]) if len(indices) else None

    def _to_beat(self, stage: int) -> list[Mark]:
        """A dotted line at the BIC of the last stage that was kept, which a trial has to beat."""
        if not self.trace.judges or stage == 0:
            return []
        kept = self.scene.stages.kept_before(stage)
        edges = traces.slots(self.scene)
        across = (edges[kept.number + 1] - 0.1, edges[stage + 1])
        line = self.area.pixels(across, self.scene.run[kept.fitted].bic)
        return [Path("to beat", [line], self.scene.theme.muted, 1.4, dashes=(1, 2.4), cap="butt", crisp=True)]


def line_chart(
    trace_of: Callable[[Scene], Trace],
    together: Callable[[list[Scene], list[Trace]], list[Trace]] = lambda scenes, traces: traces,
) -> PanelType:
    """The panel that draws a trace as a line. `together` may adjust those of several runs to one chart."""

    def alone(subject: Subject, slot: Slot) -> Panel:
        return LineChart(subject.lead, slot, trace_of(subject.lead))

    def compared(subject: Subject, slot: Slot) -> Panel:
        scenes = list(subject.scenes)
        return SharedChart(subject, slot, together(scenes, overlaid(scenes, trace_of)))

    return PanelType(
        "chart", alone, compared=compared, indent=lambda scene: indent_of(trace_of(scene), scene)
    )
