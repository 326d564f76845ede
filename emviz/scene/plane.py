"""The data panel for two columns: its axes, and what lies on them at each moment."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..engine import Mixture, log_density
from ..engine.arrays import Array, Indices
from . import badges
from .axis import Axis
from .density import Region, levels_holding, regions_above
from .scene import Moment, Scene
from .shapes import RADIUS, between, ellipse, marginal

ROOMY = 36  # pixels; the mark at the mean of a smaller ellipse would hide its points
PASSING = 0.08  # of the range of the points
WIDENED = 2.5  # times, at most, for the sake of one scale
ALIKE = (0.65, 3.0)  # ranges of x and y in a ratio between these get one scale, so that circles are round


@dataclass(frozen=True, eq=False)
class Shapes:
    """The shapes of one moment, in the data's units."""

    means: Array  # those worth a mark
    ellipses: list[Array]
    ghosts: list[Array]
    bands: list[Region]  # outermost first; none on a flag frame
    threshold: Region | None  # where p ≥ R·p_max, on a flag frame
    thin: bool  # whether the ellipses step back


@dataclass(frozen=True, eq=False)
class View:
    """Two columns, and the axes along which they lie."""

    dims: tuple[int, ...]
    axes: tuple[Axis, Axis]
    equal: bool = False  # whether they share a scale
    tight: bool = False  # whether other panels stand close by

    @property
    def is_cut(self) -> bool:
        return any(axis.is_cut for axis in self.axes)


class Plane:
    """Two columns of a scene in a panel of a given size."""

    def __init__(self, scene: Scene, width: float, height: float, view: View | None = None) -> None:
        self.scene = scene
        self.pixels = np.array([width, height])
        self.view = view or view_for(scene, width, height)
        self.axes, self.points = self.view.axes, scene.points[:, self.view.dims]
        self.levels = levels_holding(self._flat(scene.run.mixture))
        self.fineness = float(
            np.clip((width * height / 250_000) ** 0.25, 0.5, 1)
        )  # small panels, finer marks
        self.point_size = float(np.clip(11 * (300 / len(self.points)) ** 0.3, 6, 16)) * self.fineness
        lines = [np.linspace(axis.ends[:, 0], axis.ends[:, 1], 24).ravel() for axis in self.axes]
        self._crossings = lines if self.view.is_cut else []
        self._seats = lru_cache(maxsize=None)(self._choose_seats)
        self._bands = lru_cache(maxsize=2)(self._bands_of)

    def shapes(self, moment: Moment) -> Shapes:
        """The shapes of a moment."""
        if moment.opening:
            return Shapes(np.empty((0, 2)), [], [], [], None, thin=False)
        now = self.scene.run[moment.step]
        whole = between(now, moment.t)
        mixture, ghost = self._flat(whole), self.scene.ghost(moment)
        outlines = self._ellipses(mixture)
        flagging = self.scene.flagging(moment)
        thin = flagging or self.scene.view != "data"
        threshold = None
        if flagging and now.R is not None and whole.d == 2:  # with more columns, no contour here bounds U
            with np.errstate(divide="ignore"):
                level = np.log(now.R) + log_density(now.points, whole).max()
            (threshold,) = regions_above(mixture, [level], self.axes, self.pixels.tolist())
        reach = (
            2 * RADIUS * np.sqrt(mixture.covariances.diagonal(0, 1, 2)) / [axis.length for axis in self.axes]
        )
        return Shapes(
            means=mixture.means[((reach * self.pixels).max(axis=1) > ROOMY) & (not thin)],
            ellipses=outlines,
            ghosts=[] if ghost is None else self._ellipses(self._flat(ghost)),
            bands=[] if thin else self._bands(whole),
            threshold=threshold,
            thin=thin,
        )

    def to_pixels(self, points: Array) -> Array:
        """From the data's units to pixels from the panel's lower left corner."""
        return (
            np.column_stack([axis.place(x) for axis, x in zip(self.axes, points.T, strict=True)])
            * self.pixels
        )

    def _flat(self, mixture: Mixture) -> Mixture:
        return marginal(mixture, self.view.dims)

    def _ellipses(self, mixture: Mixture) -> list[Array]:
        return [
            ellipse(*pair, self._crossings) for pair in zip(mixture.means, mixture.covariances, strict=True)
        ]

    def _bands_of(self, mixture: Mixture) -> list[Region]:
        return regions_above(self._flat(mixture), self.levels.tolist(), self.axes, self.pixels.tolist())

    def badges(self, moment: Moment, outlines: list[Array]) -> Array:
        """Where the badges of a moment's ellipses are."""
        if not outlines:
            return np.empty((0, 2))
        new = self._seats(self.scene.stage_shown(moment.step))
        old = new if moment.t >= 1 else self._seats(self.scene.stage_shown(moment.step - 1))
        old, new = np.append(old, new[len(old) :]), np.append(new, old[len(new) :])  # one may come or go
        seats = [badges.seats(self.to_pixels(outline), self.pixels) for outline in outlines]
        places: Array = np.array(
            [badges.glide(seats[j], int(old[j]), int(new[j]), moment.t) for j in range(len(seats))]
        )
        places = badges.keep_apart(places, self.pixels) / self.pixels
        return np.column_stack([axis.value(x) for axis, x in zip(self.axes, places.T, strict=True)])

    def _choose_seats(self, stage: int) -> Indices:
        run, stages = self.scene.run, self.scene.stages
        first, last = stages[stage].steps[0], stages[stage].fitted
        steps = sorted({first, min(first + 2, last), min(first + 6, last), (first + last) // 2, last})
        outlines = [[self.to_pixels(e) for e in self._ellipses(self._flat(run[s].mixture))] for s in steps]
        return badges.choose_seats(outlines, self.to_pixels(self.points), self.pixels)


def view_for(scene: Scene, width: float, height: float) -> View:
    """The view of a scene's two columns, for the whole run."""
    return fitted_view(scene.dims, column_axes(scene), width, height, insist=is_round(scene))


def fitted_view(
    dims: tuple[int, ...],
    axes: list[Axis],
    width: float,
    height: float,
    *,
    tight: bool = False,
    insist: bool = False,
) -> View:
    """A view along these axes, with one scale if their ranges are alike; if we `insist`, only roughly."""
    x, y = axes
    ratio = x.length / y.length
    alike = ALIKE[0] <= ratio <= ALIKE[1] and width / height <= WIDENED * ratio
    if not (alike or (insist and 1 / 6 < ratio < 6)):
        return View(dims, (x, y), tight=tight)
    per_pixel = max(x.length / width, y.length / height)
    return View(dims, (x.widened(per_pixel * width), y.widened(per_pixel * height)), equal=True, tight=tight)


def is_round(*scenes: Scene) -> bool:
    """Whether a run's components are spheres, which must then look it."""
    return any(scene.family.spherical for scene in scenes)


def column_axes(*scenes: Scene) -> list[Axis]:
    """An axis for each column shown, with room for the runs of all these scenes."""
    if scenes[0].axes:
        return scenes[0].axes
    lows, highs = np.array([_reach(scene) for scene in scenes]).swapaxes(0, 1)
    points = np.concatenate([scene.points for scene in scenes])
    return [Axis.around(points[:, j], (lows[:, j].min(), highs[:, j].max())) for j in scenes[0].dims]


def _reach(scene: Scene) -> tuple[Array, Array]:
    run = scene.run
    held = (
        [stage.fitted for stage in scene.stages if not stage.undone]
        if scene.sequential
        else [0, min(2, len(run) - 1)]
    )
    lows, highs = _extent([run[step].mixture for step in held])
    final_lows, final_highs = _extent([run.mixture, *[run[0].mixture] * scene.sequential])
    # The final ellipses get room, as does the one Gaussian that opens a sequential run.
    # Those on the way get a little, and may run over the edge.
    first, last = scene.points.min(axis=0), scene.points.max(axis=0)
    lows = np.minimum(final_lows, np.maximum(lows, first - PASSING * (last - first)))
    highs = np.maximum(final_highs, np.minimum(highs, last + PASSING * (last - first)))
    return lows, highs


def _extent(mixtures: list[Mixture]) -> tuple[Array, Array]:
    """In each column, the least and greatest value on the ellipse of any component that has points."""
    means = np.concatenate([mixture.means for mixture in mixtures])
    reach = RADIUS * np.sqrt(np.concatenate([mixture.covariances.diagonal(0, 1, 2) for mixture in mixtures]))
    in_use = np.concatenate([mixture.weights for mixture in mixtures]) > 0
    return (means - reach)[in_use].min(axis=0), (means + reach)[in_use].max(axis=0)
