"""The data panel for two columns: coloured points, ellipses, density and badges."""

from functools import lru_cache

import numpy as np

from ....engine import Mixture
from ....engine.arrays import Array, Indices
from ....engine.criteria import comparable_log_density
from ....graphics import badges
from ....graphics.area import Area, Side, axes_marks, unlabelled, widest
from ....graphics.arrows import are_beyond, at_edge
from ....graphics.markers import PLUS
from ....graphics.marks import Box, Group, Mark, Path, Symbol
from ....graphics.theme import DASHES, ELLIPSE, GHOST, GHOST_OPACITY, RING, SMALL, THIN, THRESHOLD
from ...at_a_step import at_rest, ghost, is_flagging, line_widths
from ...geometry.colouring import Colouring
from ...geometry.contours import levels_holding, regions_above
from ...geometry.ellipses import RADIUS, between, ellipse
from ...geometry.hit_testing import HitTest
from ...geometry.ranges import Pair
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel
from .gaps import Gaps
from .points import Labels, badge_marks, known_marks, means_beyond, point_numbers, rings, strays
from .regions import plane_regions

ROOMY = 36  # pixels; the mark at the mean of a smaller ellipse would hide its points


class PlanePanel(Panel):
    """Two columns of the data in a box, with the mixture over them."""

    def __init__(self, scene: Scene, name: str, box: Box, pair: Pair, labels: Labels) -> None:
        self._scene = scene
        self._pair = pair
        self._labels = labels
        area = _area(scene, name, box, pair, labels)
        self.area = area
        self._size = np.array([box.width, box.height])
        self._reach = [axis.widened(labels.beyond * axis.length) for axis in (pair.x, pair.y)]
        self._places = area.pixels(*scene.points[:, pair.dims].T)
        self._gaps = Gaps(scene, area, pair.dims, self._places)
        self._strays = np.flatnonzero(are_beyond(box, self._places))
        self.areas = [area]
        self.hit_test = HitTest(scene, area, self._gaps.places)
        self._axes = axes_marks(area, scene.typesetter, scene.theme)
        self._colouring = Colouring(scene)
        self._levels = levels_holding(self._flat(scene.run.mixture))
        # Lines and points are finer in a small panel.
        self._fineness = float(np.clip((self._size.prod() / 250_000) ** 0.25, 0.5, 1))
        self._point_size = float(np.clip(11 * (300 / len(scene.points)) ** 0.3, 6, 16)) * self._fineness
        means = np.vstack([self._places_of(mixture) for mixture in (*scene.mixtures[:2], scene.run.mixture)])
        taken = np.vstack([means, self._gaps.after_ticks])
        self._numbers, self._numbered = point_numbers(scene, box, self._gaps.tips, self._point_size, taken)
        self._spots = lru_cache(maxsize=None)(self._choose_spots)
        self._points = lru_cache(maxsize=1)(self._points_at)
        self._bands = lru_cache(maxsize=2)(self._bands_of)
        self._winners = lru_cache(maxsize=2)(self._winners_of)
        self._ellipses = lru_cache(maxsize=4)(self._ellipses_of)
        truth = self._ellipses_of(scene.truth) if scene.truth else []
        unseen = area.pixels(*scene.held_out[:, pair.dims].T)
        self._known = known_marks(scene, truth, unseen, self._point_size, self._fineness)

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        area = self.area
        points: list[Mark] = [
            *self._known,
            *self._gaps.marks(moment),
            self._points(at_rest(scene, moment)),
            rings(
                scene, self._gaps.places(moment)[self._colouring.ringed(moment)], self._point_size + 11, RING
            ),
        ]
        beyond = strays(scene, area, *self._colouring.of_some(moment, self._places, self._strays))
        if moment.opening:
            return [self._axes, area.plotted([*points, self._numbers]), beyond]
        mixture = between(scene.run[moment.step], moment.t)
        under, over, numbers = self._layers(moment, mixture)
        return [
            self._axes,
            area.plotted([*under, *points, *over, self._numbers]),
            means_beyond(scene, area, self._places_of(mixture)),
            beyond,
            area.plotted(numbers, 2),
        ]

    def _layers(self, moment: Moment, mixture: Mixture) -> tuple[list[Mark], list[Mark], list[Mark]]:
        """The mixture's marks under the points, those over them, and its badges."""
        scene = self._scene
        before = ghost(self._scene, moment)
        thin = is_flagging(scene, moment) or not scene.view.follows_steps  # the ellipses step back
        inside, threshold = self._threshold(moment, mixture)
        outlines = self._ellipses(mixture)
        if scene.view.shows_regions:
            ground = self._winners(mixture)
        elif thin:
            ground = inside
        else:
            ground = self._bands(mixture)
        under: list[Mark] = [*ground, self._ghosts(self._ellipses(before) if before else [])]
        over: list[Mark] = [
            self._outlined(outlines, line_widths(scene, moment, THIN if thin or mixture.k > 10 else ELLIPSE)),
            *threshold,
            Group("means", [] if thin else self._means(mixture)),
        ]
        if not self._labels.badges:
            return under, over, []
        return under, over, [badge_marks(scene, self._badges(moment, mixture, outlines))]

    def _points_at(self, moment: Moment) -> Group:
        return self._colouring.points(moment, self._gaps.places(moment), self._point_size, self._gaps.which)

    def _winners_of(self, mixture: Mixture) -> list[Mark]:
        return plane_regions(self._scene, self.area, (self._pair.x, self._pair.y), self._flat(mixture))

    def _flat(self, mixture: Mixture) -> Mixture:
        """A mixture in the two columns shown."""
        return mixture if self._pair.dims == (0, 1) and mixture.d == 2 else mixture.marginal(self._pair.dims)

    def _places_of(self, mixture: Mixture) -> Array:
        """Where the means lie, in pixels."""
        return self.area.pixels(*mixture.means[:, self._pair.dims].T)

    def _ellipses_of(self, mixture: Mixture) -> list[Array]:
        """Each component's ellipse, in pixels."""
        flat = self._flat(mixture)
        axes = (self._pair.x, self._pair.y)
        is_vast = (flat.variances > np.square([axis.length for axis in axes])).any()
        crossings = [axis.value(np.linspace(-0.1, 1.1, 24)) for axis in axes] if is_vast else []
        gaussians = zip(flat.means, flat.covariances, strict=True)
        return [self.area.pixels(*ellipse(*gaussian, crossings).T) for gaussian in gaussians]

    def _outlined(self, outlines: list[Array], widths: list[float]) -> Group:
        colours = self._scene.theme.colours
        marks = [
            Path(f"ellipse {j + 1}", [line], colours[j], widths[j] * self._fineness)
            for j, line in enumerate(outlines)
        ]
        return Group("ellipses", marks)

    def _ghosts(self, outlines: list[Array]) -> Group:
        width = GHOST * self._fineness
        marks = [
            Path(f"ghost {j}", [line], colour, width, dashes=DASHES, cap="butt", opacity=GHOST_OPACITY)
            for j, (line, colour) in enumerate(zip(outlines, self._scene.theme.colours, strict=False), 1)
        ]
        return Group("ghosts", marks)

    def _regions(self, mixture: Mixture, levels: list[float]) -> list[list[Array]]:
        pixels = self._size * self._labels.beyond
        regions = regions_above(self._flat(mixture), levels, self._reach, pixels.tolist())
        return [[self.area.pixels(*line.T) for line in region] for region in regions]

    def _bands_of(self, mixture: Mixture) -> list[Mark]:
        """The shades of the density, from the palest up."""
        bands = zip(self._regions(mixture, self._levels.tolist()), self._scene.theme.densities, strict=True)
        return [
            Path(f"density {n}", lines, fill=colour, closed=True) for n, (lines, colour) in enumerate(bands)
        ]

    def _threshold(self, moment: Moment, mixture: Mixture) -> tuple[list[Mark], list[Mark]]:
        """Where p ≥ R·p_max, and its edge. With more than two columns, no contour here bounds U."""
        now = self._scene.run[moment.step]
        theme = self._scene.theme
        if not is_flagging(self._scene, moment) or now.R is None or mixture.d > 2:
            return [], []
        with np.errstate(divide="ignore"):
            (lines,) = self._regions(
                mixture, [np.log(now.R) + comparable_log_density(now.points, mixture).max()]
            )
        return (
            [Path("not flagged", lines, fill=theme.densities[1], closed=True)],
            [Path("threshold", lines, theme.text, THRESHOLD * self._fineness, closed=True)],
        )

    def _means(self, mixture: Mixture) -> list[Mark]:
        """A cross at the mean of each ellipse that has room for one. Its rims part it from the points."""
        theme = self._scene.theme
        size = 23 * self._fineness
        sigmas = np.sqrt(mixture.variances[:, self._pair.dims])
        across = 2 * RADIUS * sigmas / (self._pair.x.length, self._pair.y.length)
        roomy = (across * self._size).max(axis=1) > ROOMY
        marks = list[Mark]()
        for j, (x, y) in enumerate(self._places_of(mixture).tolist()):
            if roomy[j]:
                halo = Symbol(f"halo {j + 1}", PLUS, x, y, size, stroke=theme.paper, width=size / 4)
                cross = Symbol(f"mean {j + 1}", PLUS, x, y, size, theme.colours[j], theme.text, size / 14)
                marks += [halo, cross]
        return marks

    def _badges(self, moment: Moment, mixture: Mixture, outlines: list[Array]) -> Array:
        """Where each badge is, as it glides along its ellipse from the last stage's spot to this one's."""
        stages = self._scene.stages
        new = self._spots(stages.shown(moment.step).number)
        old = new if moment.t >= 1 else self._spots(stages.shown(moment.step - 1).number)
        # A component that comes or goes has a spot in only one of them, and stays there.
        old = np.append(old, new[len(old) :])
        new = np.append(new, old[len(new) :])
        places = [
            badges.glide(
                badges.spots(self.area.from_corner(line), self._size), int(old[j]), int(new[j]), moment.t
            )
            for j, line in enumerate(outlines)
        ]
        # The badge of a mean that is out of view stands beside its arrow.
        box = self.area.box
        means = self._places_of(mixture)
        beside_arrows = self.area.from_corner(at_edge(box, means, badges.BESIDE_ARROW))
        wanted = np.where(are_beyond(box, means)[:, None], beside_arrows, places)
        return self.area.on_frame(badges.keep_apart(wanted, self._size))

    def _choose_spots(self, number: int) -> Indices:
        """A spot on each ellipse for its badge, which stays clear throughout a stage."""
        run = self._scene.run
        stage = self._scene.stages[number]
        from_corner = self.area.from_corner
        first = stage.steps[0]
        last = stage.fitted
        steps = sorted({first, min(first + 2, last), min(first + 6, last), (first + last) // 2, last})
        outlines = [[from_corner(line) for line in self._ellipses_of(run[step].mixture)] for step in steps]
        taken = np.concatenate([at_edge(self.area.box, self._places), self._numbered])
        return badges.choose_spots(outlines, from_corner(taken), self._size)


def _area(scene: Scene, name: str, box: Box, pair: Pair, labels: Labels) -> Area:
    typesetter = scene.typesetter
    tight = labels.tight

    def named(column: int, room: float) -> list[str]:
        words = scene.column_name(column, unit=not tight)
        return [typesetter.shortened(words, SMALL, room)] if tight else typesetter.wrapped(words, SMALL, room)

    x_ticks = pair.x.ticks(box.width, typesetter, upright=False, tight=tight)
    y_ticks = pair.y.ticks(box.height, typesetter, upright=True, tight=tight)
    x = Side(pair.x, unlabelled(x_ticks))
    y = Side(pair.y, unlabelled(y_ticks))
    if labels.x:
        x = Side(pair.x, x_ticks, named(pair.dims[0], box.width), 32)
    if labels.y:
        room = 12 + max(labels.y_room, widest(y_ticks, typesetter))
        y = Side(pair.y, y_ticks, named(pair.dims[1], box.height), room)
    return Area(name, box, x, y, equal=pair.equal)
