"""One column as bars, stacked by responsibility, under each component's probabilities or density."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ....engine import Density, Mixture
from ....engine.arrays import Array
from ....engine.basic import log_terms
from ....graphics import badges
from ....graphics.area import Area, Side, axes_marks, widest
from ....graphics.arrows import INSET, are_beyond
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Points
from ....graphics.numbers import SUBSCRIPTS, fixed
from ....graphics.theme import ELLIPSE, LINE, SMALL
from ....language.formulas import LETTERS
from ....language.words import listed
from ...at_a_step import line_widths, points_made
from ...geometry.bar_layers import bar_layers, bar_marks
from ...geometry.colouring import Colouring
from ...geometry.ellipses import between
from ...geometry.histogram import FEW, Histogram
from ...geometry.ranges import MARGIN, Span, with_means, without_strays
from ...moment import Moment
from ...narration.notes import left_out
from ...scene import Scene
from ..panel import Panel
from .points import badge_marks, known_dots, known_marks, means_beyond, note, strays

MOST_VALUES = 400  # at which the probabilities are worked out
SHOWN = 0.98  # of the points, at least
ROOMY = 300  # pixels; a lower panel has no y axis and no notes


class BarsPanel(Panel):
    """The histogram of one column, for a density that is not drawn as bells."""

    key = ("observed", "mixture", "component")

    def __init__(self, scene: Scene, name: str, box: Box) -> None:
        self._scene = scene
        run = scene.run
        values = run.data.points[:, scene.dims[0]]
        self._whole = run.mixture.density.whole_numbers
        axis, self._histogram = (_bars_of_counts if self._whole else _bars_of_amounts)(values, scene)
        self.axis = axis
        self._x = _values_along(axis, run.mixture.density)
        self._layers = lru_cache(maxsize=4)(self._layers_at)

        self.is_roomy = box.height > ROOMY
        self._beyond = np.flatnonzero(~axis.holds(values) & ~np.isnan(values))
        self._collapses = bool(run[-1].collapsed.any())
        self._note_room = box.width - 10
        foot = LINE * (2 + len(self._note_lines(len(values))))

        area = self._area_in(name, box, axis, foot)
        self._area = area
        self.areas = [area]
        self._axes = axes_marks(area, scene.typesetter, scene.theme)
        truth = [area.pixels(self._x, self._terms(scene.truth).sum(axis=0))] if scene.truth else []
        self._known = [*known_marks(scene, truth, np.empty((0, 2)), 0), known_dots(scene, area)]
        self._colouring = Colouring(scene)
        self._places = area.pixels(scene.points[:, scene.dims[0]], 0) - (0, INSET + 2)
        self._strays = np.flatnonzero(are_beyond(area.box, self._places))

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        area = self._area
        layers = self._layers(None if moment.opening else moment.step, moment.result)
        if moment.t < 1:
            layers = (1 - moment.t) * self._layers(moment.step - 1, False) + moment.t * layers
        bar_pixels = self._histogram.width / np.ptp(area.x.axis.limits) * area.box.width
        gap = float(np.clip(bar_pixels / 12, 1, 6))
        plotted = [*bar_marks(scene, area, self._histogram, layers, gap), *self._known]
        under = [self._axes, *self._notes(moment)]
        beyond = strays(scene, area, *self._colouring.of_some(moment, self._places, self._strays))
        if moment.opening:
            return [*under, area.plotted(plotted), beyond]
        mixture = between(scene.run[moment.step], moment.t)
        terms = self._terms(mixture)
        plotted += self._curve("mixture", terms.sum(axis=0), scene.theme.mixture, 1.7 * ELLIPSE)
        for j, width in enumerate(line_widths(scene, moment, ELLIPSE)[: mixture.k]):
            plotted += self._curve(f"component {j + 1}", terms[j], scene.theme.colours[j], width)
        captions = self._captions(scene.run[moment.step].mixture)
        return [*under, area.plotted(plotted), beyond, captions, *self._badges(mixture, terms)]

    def _area_in(self, name: str, box: Box, x: Axis, foot: float) -> Area:
        """The part of a box that is plotted on, with the numbers and names along its sides."""
        scene = self._scene
        typesetter = scene.typesetter
        bars = self._histogram.heights.max()
        peak = max(self._terms(run.mixture).sum(axis=0).max() for run in (scene.run, *scene.beside))
        y = Axis(0, 1.22 * np.clip(peak, bars, 2 * bars))
        y_ticks = y.ticks(box.height - foot, typesetter, upright=True, tight=True) if self.is_roomy else []
        y_name = scene.words.say("line.probability" if self._whole else "line.density")
        room = 18 + widest(y_ticks, typesetter)
        box = box.inset(LINE + room if self.is_roomy else 0, 0, 10, foot)
        x_ticks = x.ticks(box.width, typesetter, upright=False, tight=True)
        if self._whole:
            x_ticks = [(at, f"{at:.0f}" if abs(at) < 10 else label) for at, label in x_ticks if at % 1 == 0]
        x_name = typesetter.shortened(scene.column_name(scene.dims[0]), SMALL, box.width)
        x_side = Side(x, x_ticks, [x_name], 32)
        y_side = Side(y, y_ticks, [y_name] if self.is_roomy else [], room)
        return Area(name, box, x_side, y_side)

    def _note_lines(self, made: int) -> list[str]:
        """The small print once so many points exist, on as many lines as it needs."""
        if not self.is_roomy:
            return []
        beyond = int(np.count_nonzero(self._beyond < made))
        notes = filter(None, left_out(self._scene, beyond, collapsed=self._collapses).split(" · "))
        lines: list[str] = []
        for words in notes:
            if lines and self._scene.typesetter.width(listed(lines[-1], words)) <= self._note_room:
                lines[-1] = listed(lines[-1], words)
            else:
                lines.append(words)
        return lines

    def _notes(self, moment: Moment) -> list[Mark]:
        lines = self._note_lines(points_made(self._scene, moment)) or [""]
        texts = [note(self._scene, words, self._area, self._note_room) for words in lines]
        return [replace(text, y=text.y + LINE * n) for n, text in enumerate(texts)]

    def _terms(self, mixture: Mixture) -> Array:
        """wⱼ φ(x; θⱼ), with a row for each component."""
        return np.exp(log_terms(self._x[:, None], mixture.marginal(self._scene.dims))).T

    def _layers_at(self, step: int | None, result: bool) -> Array:
        return bar_layers(self._scene, self._histogram, step, result)

    def _curve(self, name: str, y: Array, colour: str, width: float) -> list[Mark]:
        """A curve through these heights. Counts get dots if there is room; the line only leads the eye."""
        places = self._area.pixels(self._x, np.minimum(y, 9 * self._area.y.axis.limits[1]))
        if not self._whole or len(places) * 14 > self._area.box.width:
            return [Path(name, [places], colour, width)]
        dots = Points(f"{name} dots", CIRCLE, places, 7 + 1.6 * width, colour, self._scene.theme.paper)
        return [Path(name, [places], colour, width / 2), dots]

    def _badges(self, mixture: Mixture, terms: Array) -> list[Mark]:
        """A badge over each component's curve, at its mean; or beside an arrow, if that is out of view."""
        area = self._area
        means = mixture.means[:, self._scene.dims[0]]
        size = np.array([area.box.width, area.box.height - LINE])
        heights = [np.interp(mean, self._x, row) for mean, row in zip(means, terms, strict=False)]
        wanted = area.from_corner(area.pixels(means, heights)) + np.array([0, 28])
        is_beyond = are_beyond(area.box, area.pixels(means, 0))
        inset = np.where(is_beyond, badges.BESIDE_ARROW, badges.WIDE)[:, None]
        places = area.on_frame(badges.keep_apart(np.clip(wanted, inset, size - inset), size))
        towards = np.column_stack([area.pixels(means, 0)[:, 0], places[:, 1]])
        return [means_beyond(self._scene, area, towards), badge_marks(self._scene, places)]

    def _captions(self, mixture: Mixture) -> Mark:
        """Each component's parameter, along the top; none if they do not all fit."""
        scene = self._scene
        box = self._area.box
        letter = LETTERS.get(mixture.density.name, "μ")
        values = mixture.means[:, scene.dims[0]] / (mixture.density.trials or 1)
        captions = [
            f"{letter}{str(number + 1).translate(SUBSCRIPTS)} = {_rounded(value)}"
            for number, value in zip(scene.numbers, values.tolist(), strict=False)
        ]
        each = max(scene.typesetter.width(words, bold=True) for words in captions) + 22
        if each * mixture.k >= box.width or scene.hides_values:
            return Group("captions", [])
        marks = list[Mark]()
        for j, words in enumerate(captions):
            x = box.right - each * (mixture.k - j)
            marks.append(
                scene.typesetter.text("caption", words, x, box.top + 18, scene.theme.colours[j], bold=True)
            )
        return Group("captions", marks)


def _rounded(value: float) -> str:
    if 0 < value < 0.001:
        return f"{value:.2g}".replace("-", "−")
    return fixed(value, 3 if value < 10 else 1)


def _bars_of_counts(values: Array, scene: Scene) -> tuple[Axis, Histogram]:
    """The axis and the bars of some counts. Each count stands in the middle of its bar."""
    seen = values[~np.isnan(values)]
    span = without_strays(seen)
    histogram = Histogram(values, span, detail=(span.length + 1) / 40, step=1)
    shown = with_means(span, seen, [scene], scene.dims[0]).padded(histogram.width / 2)
    return Axis(*shown.padded(MARGIN * shown.length)), histogram


def _bars_of_amounts(values: Array, scene: Scene) -> tuple[Axis, Histogram]:
    """The axis and the bars of amounts, from where the density begins. A thin tail runs over the edge."""
    mixture = scene.run.mixture
    column = scene.dims[0]
    seen = values[~np.isnan(values)]
    low = mixture.density.limits[0] if np.isfinite(mixture.density.limits[0]) else seen.min()
    deviations = np.sqrt(mixture.variances[:, column])
    span = without_strays(seen)
    high = with_means(span, seen, [scene], column).high
    if len(seen) > FEW:
        # A component of a few long waits is left beyond the edge with them.
        reaches = (mixture.means[:, column] + deviations)[mixture.weights > 1 - SHOWN]
        starts = scene.run[0].mixture.means[:, column]
        high = min(high, max(reaches.max(initial=np.quantile(seen, SHOWN)), starts.max()))
    length = (high - low) or 1.0
    detail = deviations.min() / 2 or length
    histogram = Histogram(values, Span(low, low + length), detail, least=low)
    return Axis(low, low + length + histogram.width), histogram


def _values_along(axis: Axis, density: Density) -> Array:
    """The values in view that the density can have; or an even selection, and more where it is steep."""
    x = np.linspace(*axis.limits, MOST_VALUES).clip(*density.limits)
    if density.whole_numbers:
        x = x.round()
    else:
        x = np.append(x, x[0] + (x[-1] - x[0]) * np.geomspace(1e-6, 0.02, 40))
    return np.unique(x[axis.holds(x)])
