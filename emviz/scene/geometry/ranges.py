"""The ranges of the data panel's axes, which hold for a whole run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...engine import Mixture
from ...engine.arrays import Array
from ...graphics.axis import Axis
from ..scene import Scene
from .ellipses import RADIUS

PASSING = 0.08  # of the range of the points: the room for ellipses on the way
ALIKE = (0.65, 3.0)  # ranges of x and y in a ratio between these may get one scale, so that circles are round
FILLED = 0.5  # of the panel, at least, when they do
EQUAL = (0.8, 1.25)  # ranges in a ratio between these are all but equal
FILLED_IF_EQUAL = 0.3  # of the panel, at least, when those get one scale
REACH = 2.8  # standard deviations that the axis of one column tries to show


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns, and the axes along which they lie."""

    dims: tuple[int, ...]
    x: Axis
    y: Axis
    equal: bool = False  # whether they share a scale

    @property
    def is_cut(self) -> bool:
        return self.x.is_cut or self.y.is_cut


def column_axes(*scenes: Scene) -> Sequence[Axis]:
    """An axis for each column shown, with room for the runs of all these scenes."""
    if scenes[0].fixed_axes:
        return scenes[0].fixed_axes
    if len(scenes[0].dims) == 1:
        return [_only_axis(scenes)]
    lows, highs = np.array([_reach(scene) for scene in scenes]).swapaxes(0, 1)
    points = np.concatenate([scene.held_in_view for scene in scenes])
    return [Axis.around(points[:, j], (lows[:, j].min(), highs[:, j].max())) for j in scenes[0].dims]


def fitted_pair(scenes: Sequence[Scene], axes: Sequence[Axis], width: float, height: float) -> Pair:
    """Two axes: with one scale if their ranges are alike or hold spheres, unless that wastes the panel."""
    x, y = axes
    dims = scenes[0].dims
    ratio = x.length / y.length
    wanted = ALIKE[0] <= ratio <= ALIKE[1] or any(scene.family.spherical for scene in scenes)
    filled = min(ratio * height / width, width / height / ratio)
    least = FILLED_IF_EQUAL if EQUAL[0] <= ratio <= EQUAL[1] else FILLED
    if not wanted or filled < least:
        return Pair(dims, x, y)
    per_pixel = max(x.length / width, y.length / height)
    return Pair(dims, x.widened(per_pixel * width), y.widened(per_pixel * height), equal=True)


def _only_axis(scenes: Sequence[Scene]) -> Axis:
    """The axis of a picture of one column. It holds the points, the final bells and a start that is near."""
    (j,) = scenes[0].dims
    values = np.concatenate(
        [part[:, j] for scene in scenes for part in (scene.run.data.points, scene.held_out)]
    )
    span = np.ptp(values)
    edges = []
    for run in (scene.run for scene in scenes):
        in_use = run.mixture.weights > 0
        means = run.mixture.means[in_use, j]
        reach = REACH * np.sqrt(run.mixture.variances[in_use, j])
        # A start that the user chose should be in view, if it is anywhere near.
        starts = run[0].mixture.means[:, j]
        starts = starts[np.abs(starts - np.clip(starts, values.min(), values.max())) < span / 2]
        edges += [*(means - reach), *(means + reach), *(starts - span / 12), *(starts + span / 12)]
    return Axis.around(values, (min(edges), max(edges)))


def _reach(scene: Scene) -> tuple[Array, Array]:
    """In each column, the least and the greatest value that a run's ellipses should have in view."""
    run = scene.run
    if scene.sequential:
        held = [stage.fitted for stage in scene.stages if not stage.undone]
    else:
        held = [0, min(2, len(run) - 1)]  # the start, and the first M-step
    radius = 0 if scene.method.equal_spheres else RADIUS  # k-means has no ellipses
    lows, highs = _extent([run[step].mixture for step in held], radius)
    finals = [run.mixture, run[0].mixture] if scene.sequential else [run.mixture]
    final_lows, final_highs = _extent(finals, radius)
    # The final ellipses get room, as does the one Gaussian that opens a sequential run.
    # Those on the way get a little, and may run over the edge.
    first = scene.points.min(axis=0)
    last = scene.points.max(axis=0)
    lows = np.minimum(final_lows, np.maximum(lows, first - PASSING * (last - first)))
    highs = np.maximum(final_highs, np.minimum(highs, last + PASSING * (last - first)))
    return lows, highs


def _extent(mixtures: Sequence[Mixture], radius: float) -> tuple[Array, Array]:
    """In each column, the least and greatest value on the ellipse of any component that has points."""
    means = np.concatenate([mixture.means for mixture in mixtures])
    reach = radius * np.sqrt(np.concatenate([mixture.variances for mixture in mixtures]))
    in_use = np.concatenate([mixture.weights for mixture in mixtures]) > 0
    return (means - reach)[in_use].min(axis=0), (means + reach)[in_use].max(axis=0)
