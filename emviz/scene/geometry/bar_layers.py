"""How a histogram's bars are shared out: among the components, nobody (or the noise), and U."""

import numpy as np

from ...engine.arrays import Array
from ...graphics.area import Area
from ...graphics.marks import Group, Mark, Path
from ..at_a_step import flagged_mask, points_made, responsibilities
from ..moment import Moment
from ..scene import Scene
from .colouring import opening_owners
from .histogram import Histogram

# The two layers that follow those of the components.
NOBODY = -2
IN_U = -1


def shares(scene: Scene, g: Array | None, count: int) -> Array:
    """For so many rows of g, their shares in each layer."""
    layers = np.zeros((count, scene.most_k + 2))
    if g is not None:
        if scene.view.classifies:
            g = np.eye(g.shape[1])[g.argmax(axis=1)]
        of_components = g[:, :-1] if scene.run.mixture.noise else g
        layers[:, : of_components.shape[1]] = of_components
    layers[:, NOBODY] = np.maximum(0, 1 - layers.sum(axis=1))
    return layers


def bar_layers(scene: Scene, histogram: Histogram, step: int | None, result: bool) -> Array:
    """Each bar's height in each layer at a step, or with None in the opening picture."""
    sample = histogram.sample
    if step is None:
        owners = opening_owners(scene, sample)
        count = max(scene.most_k, owners.max() + 1) + 2
        return histogram.layers(np.eye(count)[np.where(owners < 0, NOBODY, owners)])
    shared = shares(scene, responsibilities(scene, step, sample), len(sample))
    U = flagged_mask(scene, step, result)
    if U is not None:
        shared[U[sample]] = 0
        shared[U[sample], IN_U] = 1
    # The points that are not made yet take their share of each bar, in a last layer that is not drawn.
    made = sample < points_made(scene, Moment(step))
    return histogram.layers(np.column_stack([shared * made[:, None], ~made]))[:, :-1]


def rectangles(area: Area, lefts: Array, rights: Array, lows: Array, highs: Array) -> list[Array]:
    """The corners of some rectangles in pixels, from their sides in the data's units."""
    x = np.array([lefts, rights, rights, lefts])
    y = np.array([lows, lows, highs, highs])
    return list(area.pixels(x.T.ravel(), y.T.ravel()).reshape(-1, 4, 2))


def bar_marks(scene: Scene, area: Area, histogram: Histogram, layers: Array, gap: float = 1) -> list[Mark]:
    """The bars, `gap` pixels apart."""
    theme = scene.theme
    lefts = histogram.lefts
    rights = histogram.rights
    colours = [*theme.tints(theme.bar_tint)[: layers.shape[1] - 2], theme.densities[-1], theme.flag]
    tops = np.cumsum(layers, axis=1)
    marks = []
    per_pixel = np.ptp(area.y.axis.limits) / area.box.height
    for n, colour in enumerate(colours):
        if (layers[:, n] > 0.1 * per_pixel).any():
            pieces = rectangles(area, lefts, rights, tops[:, n] - layers[:, n], tops[:, n])
            marks.append(Path(f"layer {n}", pieces, fill=colour, closed=True, crisp=True))
    heights = np.column_stack([np.zeros(len(tops)), tops[:, -1]])
    edges = list(area.pixels(np.repeat([*lefts, *rights], 2), np.tile(heights.ravel(), 2)).reshape(-1, 2, 2))
    return [Group("bars", marks), Path("between bars", edges, theme.paper, gap, cap="butt", crisp=True)]
