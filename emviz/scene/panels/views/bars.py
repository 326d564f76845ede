"""One column as bars, stacked by responsibility, under each component's probabilities or density."""

from functools import lru_cache

import numpy as np

from ....engine import Density, Mixture
from ....engine.arrays import Array
from ....engine.basic import log_terms
from ....graphics import badges
from ....graphics.area import Area, Side, axes_marks, widest
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Points
from ....graphics.numbers import SUBSCRIPTS, fixed
from ....graphics.theme import ELLIPSE, LINE, SMALL
from ....language.formulas import LETTERS
from ....language.words import listed
from ...at_a_step import line_widths
from ...geometry.bar_layers import bar_layers, bar_marks
from ...geometry.ellipses import between
from ...geometry.histogram import FEW, Histogram
from ...moment import Moment
from ...narration.notes import left_out
from ...scene import Scene
from ..panel import Panel
from .points import badge_marks, cut_marks, known_dots, known_marks, note

MOST_VALUES = 400  # at which the probabilities are worked out
SHOWN = 0.98  # of the points, at least


class BarsPanel(Panel):
    key = ("observed", "mixture", "component")

    def __init__(self, scene: Scene, name: str, box: Box) -> None:
        self._scene = scene
        typesetter = scene.typesetter
        run = scene.run
        values = run.data.points[:, scene.dims[0]]
        self._whole = run.mixture.density.whole_numbers
        axis, self._histogram = _bars_of_counts(values) if self._whole else _bars_of_amounts(values, scene)
        self._x = _values_along(axis, run.mixture.density)
        self._breaks = np.searchsorted(
            self._x, axis.ends[:-1, 1] + 0.5 * self._whole, side="right"
        )  # at the cuts
        bars = self._histogram.heights.max()
        peak = max(self._terms(one.mixture).sum(axis=0).max() for one in (run, *scene.beside))
        y = Axis.between(0, 1.22 * np.clip(peak, bars, 2 * bars))

        self._roomy = box.height > 300
        words = left_out(scene, axis.is_cut, False, bool(run[-1].collapsed.any()))
        if beyond := np.count_nonzero(values > axis.limits[1]):
            words = listed(words, scene.words.say("note.beyond", n=beyond))
        words = words if self._roomy else ""
        foot = LINE * (2 + bool(words))
        y_ticks = y.ticks(box.height - foot, typesetter, upright=True, tight=True) if self._roomy else []
        room = 18 + widest(y_ticks, scene.typesetter)
        box = box.inset(LINE + room if self._roomy else 0, 0, 10, foot)
        x_ticks = axis.ticks(box.width, typesetter, upright=False, tight=True)
        if self._whole:
            x_ticks = [(at, f"{at:.0f}" if abs(at) < 10 else label) for at, label in x_ticks if at % 1 == 0]
        x_name = typesetter.shortened(scene.words.column_name(scene.dims[0]), SMALL, box.width)
        y_name = (
            [scene.words.say("line.probability" if self._whole else "line.density")] if self._roomy else []
        )
        self._area = area = Area(
            name,
            box,
            Side(axis, x_ticks, [x_name], 32),
            Side(y, y_ticks, y_name, room),
        )
        self.areas, self._layers = [area], lru_cache(maxsize=4)(self._layers_at)
        truth = [area.pixels(self._x, self._terms(scene.truth).sum(axis=0))] if scene.truth else []
        self._under: list[Mark] = [
            axes_marks(area, scene.typesetter, scene.theme),
            note(scene, words, area, box.width),
        ]
        self._known = [*known_marks(scene, truth, np.empty((0, 2)), 0), known_dots(scene, area)]
        self._cuts = cut_marks(scene, area, axis, upright=False)

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        area = self._area
        layers = self._layers(None if moment.opening else moment.step, moment.result)
        if moment.t < 1:
            layers = (1 - moment.t) * self._layers(moment.step - 1, False) + moment.t * layers
        gap = float(np.clip(self._histogram.width / area.x.axis.limits[1] * area.box.width / 12, 1, 6))
        plotted = [*bar_marks(scene, area, self._histogram, layers, gap), *self._known]
        if moment.opening:
            return [*self._under, area.plotted(plotted), *self._cuts]
        terms = self._terms(mixture := between(scene.run[moment.step], moment.t))
        plotted += self._curve("mixture", terms.sum(axis=0), scene.theme.mixture, 1.7 * ELLIPSE)
        for j, width in enumerate(line_widths(scene, moment, ELLIPSE)[: mixture.k]):
            plotted += self._curve(f"component {j + 1}", terms[j], scene.theme.colours[j], width)
        return [*self._under, area.plotted(plotted), *self._cuts, *self._numbers(moment, mixture, terms)]

    def _terms(self, mixture: Mixture) -> Array:
        """wⱼ φ(x; θⱼ), with a row for each component."""
        return np.exp(log_terms(self._x[:, None], mixture.marginal(self._scene.dims))).T

    def _layers_at(self, step: int | None, result: bool) -> Array:
        return bar_layers(self._scene, self._histogram, step, result)

    def _curve(self, name: str, y: Array, colour: str, width: float) -> list[Mark]:
        """A dot for each count, if there is room. The line between them only leads the eye."""
        places = self._area.pixels(self._x, np.minimum(y, 9 * self._area.y.axis.limits[1]))
        if not self._whole or len(places) * 14 > self._area.box.width:
            return [Path(name, np.split(places, self._breaks), colour, width)]
        dots = Points(f"{name} dots", CIRCLE, places, 7 + 1.6 * width, colour, self._scene.theme.paper)
        return [Path(name, np.split(places, self._breaks), colour, width / 2), dots]

    def _numbers(self, moment: Moment, mixture: Mixture, terms: Array) -> list[Mark]:
        """A badge over each component's mean, and along the top its parameter."""
        scene = self._scene
        area = self._area
        now = self._scene.run[moment.step].mixture
        means = mixture.means[:, scene.dims[0]]
        size = np.array([area.box.width, area.box.height])
        heights = [np.interp(mean, self._x, row) for mean, row in zip(means, terms, strict=False)]
        places = np.clip(
            area.from_corner(area.pixels(means, heights)) + np.array([0, 28]),
            badges.WIDE,
            size - (badges.WIDE, badges.WIDE + LINE),
        )
        letter = LETTERS.get(now.density.name, "μ")
        values = now.means[:, scene.dims[0]] / (now.density.trials or 1)
        words = [
            f"{letter}{str(number + 1).translate(SUBSCRIPTS)} = {_rounded(value)}"
            for number, value in zip(scene.numbers, values.tolist(), strict=False)
        ]
        each = max(scene.typesetter.width(one, bold=True) for one in words) + 22
        captions: list[Mark] = [
            scene.typesetter.text(
                "caption",
                one,
                area.box.right - each * (now.k - j),
                area.box.top + 18,
                scene.theme.colours[j],
                bold=True,
            )
            for j, one in enumerate(words if each * now.k < area.box.width else [])
        ]
        return [
            Group("captions", captions),
            badge_marks(scene, area.on_frame(badges.keep_apart(places, size - (0, LINE)))),
        ]


def _rounded(value: float) -> str:
    if 0 < value < 0.001:
        return f"{value:.2g}".replace("-", "−")
    return fixed(value, 3 if value < 10 else 1)


def _bars_of_counts(values: Array) -> tuple[Axis, Histogram]:
    """Each count stands in the middle of its bar."""
    axis = Axis.around(np.concatenate([values - 0.5, values + 0.5]), (values.min(), values.max()))
    return axis, Histogram(values, axis.held + np.array([0.5, -0.5]), detail=axis.length / 40, step=1)


def _bars_of_amounts(values: Array, scene: Scene) -> tuple[Axis, Histogram]:
    """The bars begin where the density does. A long, thin tail runs over the edge."""
    mixture = scene.run.mixture
    column = scene.dims[0]
    low = mixture.density.limits[0] if np.isfinite(mixture.density.limits[0]) else values.min()
    deviations = np.sqrt(mixture.variances[:, column])
    high = values.max()
    if len(values) > FEW:
        high = min(high, max(np.quantile(values, SHOWN), (mixture.means[:, column] + deviations).max()))
    length = (high - low) or 1.0
    histogram = Histogram(
        values, np.array([[low, low + length]]), deviations.min() / 2 or length, centred=False
    )
    return Axis.between(low, low + length + histogram.width), histogram


def _values_along(axis: Axis, density: Density) -> Array:
    """The values in view that the density can have; or an even selection, and more where it is steep."""
    x = np.concatenate([np.linspace(a, b, MOST_VALUES) for a, b in axis.ends]).clip(*density.limits)
    if density.whole_numbers:
        x = x.round()
    else:
        x = np.append(x, x[0] + (x[-1] - x[0]) * np.geomspace(1e-6, 0.02, 40))
    return np.unique(x[(x >= axis.limits[0]) & (x <= axis.limits[1])])
