"""The ranges of the data panel's axes, which hold for a whole run.

An axis holds the points, then the means, and then as much of the bells or ellipses as costs little. Only what
would squash all the rest is left beyond the edge.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...engine import Mixture
from ...engine.arrays import Array
from ...graphics.axis import Axis
from ..scene import Scene
from ..shown_columns import SMALL_DATA
from .ellipses import RADIUS

BELL = 2.8  # standard deviations that the axis of one column tries to show
LONE_SPAN = 6.0  # the span that is shown round a single value

# In lengths of the span that is held already:
STRAY = 4  # a point this far from the rest is a stray; on few points it must be farther
FAR_MEAN = 20  # a mean this far from the points is left beyond the edge too
ROOM_IF_SMALL = 4  # the most room for the shapes, on small data
ROOM_FOR_RESULT = 0.2  # and on other data, for those at the end
ROOM_IN_PASSING = 0.06  # and for those on the way
HOPELESS = 12  # a shape that reaches farther would fill the panel whatever room it got
MARGIN = 0.04

ALIKE = (0.65, 3.0)  # ranges of x and y in a ratio between these may get one scale, so that circles are round
FILLED = 0.6  # of the panel, at least, when they do
FILLED_BY_SPHERES = 0.5
EQUAL = (0.8, 1.25)  # ranges in a ratio between these are all but equal
FILLED_IF_EQUAL = 0.3  # of the panel, at least, when those get one scale


class Span(NamedTuple):
    """The values from one to another."""

    low: float
    high: float

    @classmethod
    def of(cls, values: Array) -> Self:
        return cls(float(values.min()), float(values.max()))

    @property
    def length(self) -> float:
        return self.high - self.low

    def padded(self, by: float) -> "Span":
        return Span(self.low - by, self.high + by)

    def near(self, values: Array, lengths: float) -> Array:
        """Those of some values that lie within so many of its lengths. A single value has all near it."""
        low, high = self.padded(lengths * self.length if self.length else np.inf)
        return values[(values >= low) & (values <= high)]

    def holding(self, values: Array) -> "Span":
        return Span.of(np.append(values, self))


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns, and the axes along which they lie."""

    dims: tuple[int, ...]
    x: Axis
    y: Axis
    equal: bool = False  # whether they share a scale


def column_axes(*scenes: Scene) -> Sequence[Axis]:
    """An axis for each column shown, with room for the runs of all these scenes."""
    distinct = list(dict.fromkeys(scenes))
    return scenes[0].fixed_axes or [_axis(distinct, column) for column in scenes[0].dims]


def fitted_pair(scenes: Sequence[Scene], axes: Sequence[Axis], width: float, height: float) -> Pair:
    """Two axes: with one scale if their ranges are alike or hold spheres, unless that wastes the panel."""
    x, y = axes
    dims = scenes[0].dims
    ratio = x.length / y.length
    has_spheres = any(scene.family.spherical for scene in scenes)
    filled = min(ratio * height / width, width / height / ratio)
    if filled < _least_filled(ratio, has_spheres):
        return Pair(dims, x, y)
    per_pixel = max(x.length / width, y.length / height)
    return Pair(dims, x.widened(per_pixel * width), y.widened(per_pixel * height), equal=True)


def _least_filled(ratio: float, has_spheres: bool) -> float:
    """The share of the panel that ranges in this ratio must fill on one scale, if they are to get one."""
    if EQUAL[0] <= ratio <= EQUAL[1]:
        return FILLED_IF_EQUAL
    if has_spheres:
        return FILLED_BY_SPHERES
    return FILLED if ALIKE[0] <= ratio <= ALIKE[1] else np.inf


def count_beyond(points: Array, dims: Sequence[int], axes: Sequence[Axis]) -> int:
    """How many of some points are out of view along the axes of these columns."""
    in_view = [
        axis.holds(points[:, column]) | np.isnan(points[:, column])
        for column, axis in zip(dims, axes, strict=True)
    ]
    return int(np.count_nonzero(~np.all(in_view, axis=0)))


def without_strays(values: Array) -> Span:
    """The span of some values, but for a few that lie so far off that they would squash the rest."""
    m = len(values)
    few = min(m // 4, max(3, m // 100))
    ranked = np.sort(values)
    lows = ranked[: few + 1]  # of each way to leave out a few at the two ends
    highs = ranked[m - few - 1 :]
    tightest = np.argmin(highs - lows)
    core = Span(lows[tightest], highs[tightest])
    return Span.of(core.near(values, max(STRAY, 50 * STRAY / m)))  # a few points need little room


def with_means(span: Span, values: Array, scenes: Sequence[Scene], column: int) -> Span:
    """The span of some values, widened to hold the mean of every step, unless that is far off."""
    means = np.concatenate([mixture.means[:, column] for scene in scenes for mixture in scene.mixtures])
    far = max(FAR_MEAN, 50 * STRAY / len(values))
    if span == Span.of(values):
        return span.holding(span.near(means, far))
    # Strays pull means out after them. But on small data, a start has been put where it is on purpose.
    starts = np.concatenate([scene.run[0].mixture.means[:, column] for scene in scenes])
    is_chosen = len(values) <= SMALL_DATA and not scenes[0].sequential
    return span.holding(np.append(span.near(means, 1), span.near(starts, far if is_chosen else 1)))


def _axis(scenes: Sequence[Scene], column: int) -> Axis:
    each = [scene.values_in_view(column) for scene in scenes]
    values = np.concatenate(each)
    points = Span.of(np.concatenate([without_strays(one) for one in each]))
    held = with_means(points, values, scenes, column)
    length = held.length or LONE_SPAN
    shown = held.padded(MARGIN * length if held.length else length / 2)
    for scene in scenes:
        for mixtures, room in _shapes_and_their_room(scene):
            rims = held.near(_rims(scene, mixtures, column, held), HOPELESS)
            shown = shown.holding(np.clip(rims, *held.padded(room * length)))
    # Beside a huge offset, a smaller margin would be rounded away.
    return Axis(*shown.padded(max(MARGIN / 2 * shown.length, 1e-14 * max(map(abs, shown)))))


def _shapes_and_their_room(scene: Scene) -> list[tuple[Sequence[Mixture], float]]:
    """Mixtures whose bells or ellipses should be in view, with the most room that each lot may take."""
    run = scene.run
    if scene.method.equal_spheres:  # k-means has no shapes
        return []
    if len(run.data) <= SMALL_DATA:
        return [(scene.mixtures, ROOM_IF_SMALL)]
    if scene.sequential:
        kept = [run[stage.fitted].mixture for stage in scene.stages if not stage.undone]
        return [([run.mixture, run[0].mixture], ROOM_FOR_RESULT), (kept, ROOM_IN_PASSING)]
    return [([run.mixture], ROOM_FOR_RESULT), (scene.mixtures[:2], ROOM_IN_PASSING)]


def _rims(scene: Scene, mixtures: Sequence[Mixture], column: int, held: Span) -> Array:
    """Where the components end along a column. One with no points, or among the strays, does not count."""
    means = np.concatenate([mixture.means[:, column] for mixture in mixtures])
    sigmas = np.sqrt(np.concatenate([mixture.variances[:, column] for mixture in mixtures]))
    counts = np.concatenate([mixture.weights for mixture in mixtures]) > 0
    counts &= (means >= held.low) & (means <= held.high)
    reach = sigmas[counts] * (BELL if len(scene.dims) == 1 else RADIUS)
    return np.concatenate([means[counts] - reach, means[counts] + reach])
