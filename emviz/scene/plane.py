"""The data panel for two columns: its axes, and what lies on them at each moment."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..engine import Mixture, log_density
from ..engine.arrays import Array, Indices, Mask
from . import badges
from .axis import Axis
from .density import Region, levels_holding, regions_above
from .inks import FLAGGED
from .scene import Moment, Scene
from .shapes import RADIUS, between, ellipse, marginal

ROOMY = 36  # pixels; the mark at the mean of a smaller ellipse would hide its points
PASSING = 0.08  # of the range of the points
ALIKE = (0.65, 3.0)  # ranges of x and y in a ratio between these get one scale, so that circles are round


@dataclass(frozen=True, eq=False)
class Shapes:
    """The shapes of one moment, in the data's units."""

    means: Array  # those worth a mark
    ellipses: list[Array]
    ghosts: list[Array]
    badges: Array
    bands: list[Region]  # outermost first; none on a flag frame
    threshold: Region | None  # where p ≥ R·p_max, on a flag frame
    thin: bool  # whether the ellipses step back


class Plane:
    """Two columns of a scene in a panel of a given size."""

    def __init__(self, scene: Scene, width: float, height: float) -> None:
        self.scene = scene
        self.pixels = np.array([width, height])
        self.points = scene.points[:, scene.dims]
        self.axes, self.equal = axes_for(scene, width, height)
        self.levels = levels_holding(self._flat(scene.run.mixture))
        self.point_size = float(np.clip(11 * (300 / len(self.points)) ** 0.3, 6, 16))
        is_cut = any(axis.is_cut for axis in self.axes)
        self._crossings = (
            [np.linspace(axis.ends[:, 0], axis.ends[:, 1], 24).ravel() for axis in self.axes]
            if is_cut
            else []
        )
        self._seats = lru_cache(maxsize=None)(self._choose_seats)
        self._bands = lru_cache(maxsize=2)(self._bands_of)

    def marks(self, moment: Moment) -> tuple[Array, Indices, Mask]:
        """Each point's colour, its marker (by component from k = 3; 0 is a circle), and if it is in U."""
        inking = self.scene.inking(moment)
        shaped = (inking.owners > 0) & (self.scene.most_k >= 3)
        flagged = (inking.owners == FLAGGED) & (inking.strengths > 0.5)
        return (
            inking.colours(self.scene.theme, self.scene.shades),
            np.where(shaped, inking.owners, 0),
            flagged,
        )

    def shapes(self, moment: Moment) -> Shapes:
        """The shapes of a moment."""
        now = self.scene.run[moment.step]
        whole = between(now, moment.t)
        mixture, ghost = self._flat(whole), self.scene.ghost(moment)
        outlines = self._ellipses(mixture)
        flagging = now.phase == "flag" and not moment.result
        threshold = None
        if flagging and now.R is not None and whole.d == 2:  # with more columns, no contour here bounds U
            with np.errstate(divide="ignore"):
                level = np.log(now.R) + log_density(now.points, whole).max()
            (threshold,) = regions_above(mixture, [level], self.axes, self.pixels.tolist())
        return Shapes(
            means=mixture.means[
                [np.ptp(self.to_pixels(e), axis=0).max() > ROOMY and not flagging for e in outlines]
            ],
            ellipses=outlines,
            ghosts=[] if ghost is None else self._ellipses(self._flat(ghost)),
            badges=self._badges(moment, outlines),
            bands=[] if flagging else self._bands(whole),
            threshold=threshold,
            thin=flagging,
        )

    def to_pixels(self, points: Array) -> Array:
        """From the data's units to pixels from the panel's lower left corner."""
        return (
            np.column_stack([axis.place(x) for axis, x in zip(self.axes, points.T, strict=True)])
            * self.pixels
        )

    def _flat(self, mixture: Mixture) -> Mixture:
        return marginal(mixture, self.scene.dims)

    def _ellipses(self, mixture: Mixture) -> list[Array]:
        return [
            ellipse(*pair, self._crossings) for pair in zip(mixture.means, mixture.covariances, strict=True)
        ]

    def _bands_of(self, mixture: Mixture) -> list[Region]:
        return regions_above(self._flat(mixture), self.levels.tolist(), self.axes, self.pixels.tolist())

    def _badges(self, moment: Moment, outlines: list[Array]) -> Array:
        new = self._seats(self.scene.stage_shown(moment.step))
        old = new if moment.t >= 1 else self._seats(self.scene.stage_shown(moment.step - 1))
        old, new = np.append(old, new[len(old) :]), np.append(new, old[len(new) :])  # one may come or go
        seats = [badges.seats(self.to_pixels(outline), self.pixels) for outline in outlines]
        places = np.array([badges.glide(seats[j], old[j], new[j], moment.t) for j in range(len(seats))])
        places = badges.keep_apart(places, self.pixels) / self.pixels
        return np.column_stack([axis.value(x) for axis, x in zip(self.axes, places.T, strict=True)])

    def _choose_seats(self, stage: int) -> Indices:
        run, stages = self.scene.run, self.scene.stages
        first, last = stages[stage].steps[0], stages[stage].fitted
        steps = sorted({first, min(first + 2, last), min(first + 6, last), (first + last) // 2, last})
        outlines = [[self.to_pixels(e) for e in self._ellipses(self._flat(run[s].mixture))] for s in steps]
        return badges.choose_seats(outlines, self.to_pixels(self.points), self.pixels)


def axes_for(scene: Scene, width: float, height: float) -> tuple[list[Axis], bool]:
    """The x and y axes of a whole run, and whether they share a scale."""
    run = scene.run
    held = [stage.fitted for stage in scene.stages if not stage.undone] if scene.sequential else [0, 2]
    lows, highs = _extent([run[step].mixture for step in held])
    final_lows, final_highs = _extent([run.mixture, *[run[0].mixture] * scene.sequential])
    # The final ellipses get room, as does the one Gaussian that opens a sequential run.
    # Those on the way get a little, and may run over the edge.
    first, last = scene.points.min(axis=0), scene.points.max(axis=0)
    lows = np.minimum(final_lows, np.maximum(lows, first - PASSING * (last - first)))
    highs = np.maximum(final_highs, np.minimum(highs, last + PASSING * (last - first)))
    x, y = (Axis.around(scene.points[:, j], (lows[j], highs[j])) for j in scene.dims)
    if not ALIKE[0] <= x.length / y.length <= ALIKE[1]:
        return [x, y], False
    per_pixel = max(x.length / width, y.length / height)
    return [x.widened(per_pixel * width), y.widened(per_pixel * height)], True


def _extent(mixtures: list[Mixture]) -> tuple[Array, Array]:
    """In each column, the least and greatest value on the ellipse of any component that has points."""
    means = np.concatenate([mixture.means for mixture in mixtures])
    reach = RADIUS * np.sqrt(np.concatenate([mixture.covariances.diagonal(0, 1, 2) for mixture in mixtures]))
    in_use = np.concatenate([mixture.weights for mixture in mixtures]) > 0
    return (means - reach)[in_use].min(axis=0), (means + reach)[in_use].max(axis=0)
