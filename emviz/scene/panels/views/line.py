"""The data panel for one column: a histogram or the points, the curves, and a strip of g(x)."""

import numpy as np

from ....engine.arrays import Array
from ....graphics.area import Area, Side, axes_marks, unlabelled, widest
from ....graphics.arrows import INSET, are_beyond
from ....graphics.axis import Axis
from ....graphics.marks import Box, Group, Mark, Path
from ....graphics.theme import DASHES, ELLIPSE, GHOST, GHOST_OPACITY, MIXTURE, RING, SMALL, THIN, THRESHOLD
from ...at_a_step import is_flagging, line_widths
from ...geometry.bar_layers import bar_marks, rectangles
from ...geometry.colouring import Colouring
from ...geometry.ellipses import between
from ...geometry.hit_testing import HitTest
from ...geometry.one_column import GAP, STRIP, Curves, Line, density_ticks
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel
from .points import Labels, badge_marks, known_dots, known_marks, means_beyond, point_numbers, rings, strays
from .regions import line_regions


class LinePanel(Panel):
    """One column in a box, with the mixture over it. `top` is the density that must be in view."""

    def __init__(self, scene: Scene, name: str, box: Box, axis: Axis, labels: Labels, top: float) -> None:
        self._scene = scene
        self._colouring = Colouring(scene)
        line = Line(scene, box.width, box.height, axis, top, labels.beyond)
        area = _area(scene, name, box, line, labels)
        self._line = line
        self.area = area
        self.areas = [area]
        self._places = area.pixels(scene.points[:, scene.dims[0]], 0 if line.histogram else line.dots[:, 1])
        self.hit_test = HitTest(scene, area, lambda _: self._places, in_bars=line.histogram is not None)
        self._still: list[Mark] = [
            axes_marks(area, scene.typesetter, scene.theme),
            area.plotted([Path("baseline", [area.level(0)], scene.theme.rule, crisp=True)], 1),
        ]
        self._strays = np.flatnonzero(are_beyond(box, self._places))
        over_axis = box._replace(top=box.bottom - line.ceiling, bottom=box.bottom - line.under)
        self._numbers, numbered = point_numbers(
            scene, over_axis, self._places, line.point_size, np.empty((0, 2))
        )
        line.keep_badges_off(area.values(numbered))
        truth = [area.pixels(*line.density_of(scene.truth))] if scene.truth else []
        self._truth = known_marks(scene, truth, np.empty((0, 2)), 0)
        self._held_out = known_marks(
            scene, [], area.pixels(scene.held_out[:, scene.dims[0]], np.zeros(len(scene.held_out))), 11
        )

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        line = self._line
        area = self.area
        bars, strip = line.layers(moment)
        curves = line.curves(moment)
        has_strip = line.has_strip and not moment.opening
        wrong = self._colouring.misclassified(moment)
        tints, boundaries = self._regions(moment)
        histogram = bar_marks(scene, area, line.histogram, bars) if line.histogram else []
        under = [*tints, *histogram, *boundaries]
        over = [*self._held_out, *self._flagged(curves)]
        if has_strip:
            under += self._strip(strip)
        if line.histogram:
            over.append(rings(scene, self._places[wrong] - (0, 10), 12, 1.6))
            over.append(known_dots(scene, area))
        else:
            over.append(self._colouring.points(moment, self._places, line.point_size))
            over.append(rings(scene, self._places[wrong], line.point_size + 11, RING))
        places, colours = self._colouring.of_some(moment, self._places, self._strays)
        lift = INSET + 2 if line.histogram else 0  # off the baseline
        under_captions = area.box._replace(top=area.box.bottom - line.ceiling)
        widths = line_widths(scene, moment, THIN if is_flagging(scene, moment) else ELLIPSE)
        return [
            *self._still,
            area.plotted(under),
            Group("plotted", self._curves(curves, widths), under_captions),
            area.plotted([*over, self._numbers]),
            means_beyond(scene, area, area.pixels(*curves.means.T)),
            strays(scene, area, places - (0, lift), colours),
            area.plotted([badge_marks(scene, area.pixels(*curves.badges.T))], 2),
            area.plotted(self._captions(moment), 4),
            *(self._strip_labels() if has_strip else []),
        ]

    def _strip_labels(self) -> list[Mark]:
        """The strip's name, and its 0 and 1. They stand on the right, apart from the density's scale."""
        scene = self._scene
        text = scene.typesetter.text
        left, _, right, bottom = self.area.box
        name = "" if scene.view.shows_doubt else scene.words.say("line.strip")
        return [
            text("strip name", name, left + 12, bottom - 21, scene.theme.text),
            text("strip tick", "1", right + 4, bottom - STRIP + 14, scene.theme.muted),
            text("strip tick", "0", right + 4, bottom, scene.theme.muted),
        ]

    def _regions(self, moment: Moment) -> tuple[list[Mark], list[Mark]]:
        """Where each component wins: the tints, which lie under the bars, and the boundaries over them."""
        scene = self._scene
        line = self._line
        has_cells = scene.method.equal_spheres and line.whole
        if moment.opening or not (scene.view.shows_regions or has_cells):
            return [], []
        flat = between(scene.run[moment.step], moment.t).marginal(scene.dims)
        top = (line.ceiling - line.under) * line.per_pixel
        tints, boundaries = line_regions(scene, self.area, line.axis, flat, top)
        return [tints], [boundaries]

    def _strip(self, shares: Array) -> list[Mark]:
        """The strip under the axis, in which each component has the height g(x)."""
        line = self._line
        theme = self._scene.theme
        foot = line.limits[0]
        height = (line.under - GAP) * line.per_pixel
        edges = foot + height * np.cumsum(np.column_stack([np.zeros(len(shares)), shares[:, :-1]]), axis=1).T
        x = np.concatenate([line.strip_x, line.strip_x[::-1]])
        marks: list[Mark] = [
            Path(
                f"strip {n}",
                [self.area.pixels(x, np.append(edges[n + 1], edges[n, ::-1]))],
                fill=colour,
                closed=True,
            )
            for n, colour in enumerate([*theme.tints(theme.strip_tint)[: self._scene.most_k], theme.future])
            if shares[:, n].max() > 1e-3
        ]
        if self._scene.view.shows_doubt:
            doubt = self.area.pixels(line.strip_x, foot + height * (1 - shares.max(axis=1)))
            marks.append(Path("uncertainty", [doubt], theme.text, THRESHOLD))
        return marks

    def _curves(self, curves: Curves, widths: list[float]) -> list[Mark]:
        theme = self._scene.theme
        pixels = self.area.pixels
        ghosts = [
            Path(
                f"ghost {j}",
                [pixels(*curve.T)],
                colour,
                GHOST,
                dashes=DASHES,
                cap="butt",
                opacity=GHOST_OPACITY,
            )
            for j, (curve, colour) in enumerate(zip(curves.ghosts, theme.colours, strict=False), 1)
        ]
        gaussians = curves.components[:-1] if self._scene.run.mixture.noise else curves.components
        components = [
            Path(f"component {j}", [pixels(curves.x, y)], colour, widths[j - 1], cap="butt")
            for j, (y, colour) in enumerate(zip(gaussians, theme.colours, strict=False), 1)
        ]
        total = [pixels(curves.x, curves.components.sum(axis=0))] if components else []
        means = [pixels(x, (0, y)) for x, y in curves.means] if self._scene.method.equal_spheres else []
        return [
            Path("mixture", total, theme.mixture, MIXTURE),
            *self._truth,
            *(Path(f"mean {j + 1}", [line], theme.colours[j], ELLIPSE) for j, line in enumerate(means)),
            Group("ghosts", ghosts),
            Group("components", components),
        ]

    def _flagged(self, curves: Curves) -> list[Mark]:
        """The threshold, and along the axis where the density is below it."""
        if curves.threshold is None:
            return []
        line = self._line
        theme = self._scene.theme
        lefts, rights = np.reshape(curves.low, (-1, 2)).T
        depth = (5 - GAP if line.has_strip else 8) * line.per_pixel
        low = rectangles(self.area, lefts, rights, np.zeros_like(lefts), np.full_like(lefts, depth))
        return [
            Path("threshold", [self.area.level(curves.threshold)], theme.text, THRESHOLD, crisp=True),
            Path("low", low, theme.flag_rim, fill=theme.flag, closed=True, crisp=True),
        ]

    def _captions(self, moment: Moment) -> list[Mark]:
        text = self._scene.typesetter.text
        left, top, _, _ = self.area.box
        return [
            text("caption", words, left + x, top + 18 + 24 * row, colour, bold=True, align="center")
            for (x, lines), colour in zip(
                self._line.captions(moment), self._scene.theme.colours, strict=False
            )
            for row, words in enumerate(lines)
        ]


def _area(scene: Scene, name: str, box: Box, line: Line, labels: Labels) -> Area:
    typesetter = scene.typesetter
    density = Axis(*line.limits)
    x_ticks = line.axis.ticks(box.width, typesetter, upright=False, tight=labels.tight)
    y_ticks = density_ticks(scene, line.top)
    while len(y_ticks) > 1 and y_ticks[1][0] / line.per_pixel < SMALL + 8:  # they would touch
        y_ticks = y_ticks[::2]
    words = scene.column_name(scene.dims[0])
    if labels.tight:
        x_name = [typesetter.shortened(words, SMALL, box.width)]
    else:
        x_name = typesetter.wrapped(words, SMALL, box.width)
    y_name = [typesetter.shortened(scene.words.say("line.density"), SMALL, box.height)] if y_ticks else []
    y_room = 12 + max(labels.y_room, widest(y_ticks, typesetter))
    x = Side(line.axis, x_ticks, x_name, 32) if labels.x else Side(line.axis, unlabelled(x_ticks))
    y = Side(density, y_ticks, y_name, y_room) if labels.y else Side(density, unlabelled(y_ticks))
    return Area(name, box, x, y)
