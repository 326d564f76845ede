"""One column as bars, or as a pile of dots when there are few points."""

import numpy as np

from ...engine.arrays import Array, Indices
from ...engine.families.grain import column_step
from .ranges import Span

FEW = 100  # points; so many or fewer are drawn one by one
MOST_SAMPLED = 20_000
MOST_COUNTS = 60  # that get a bar each


class Histogram:
    """Bars whose heights are those of all the values but NaN, as a density.

    They are narrow enough to show `detail`, and
    are laid out for the `span` in view. How a bar is shared out is judged by its `sample`: all its
    points, or of very many an even selection. Counts have a `step` of 1. Rounded values stand in the middle
    of their bars. No bar reaches below `least`, so the first may be narrower than the others, and is then
    taller for the points that it has.
    """

    def __init__(
        self, values: Array, span: Span, detail: float, step: float = 0, least: float = -np.inf
    ) -> None:
        rows = np.flatnonzero(~np.isnan(values))
        values = values[rows]
        m = len(values)
        self.width, shift = _width_and_shift(values, span.length, detail, step, least)
        order = np.argsort(values, kind="stable")
        ranked = values[order]
        origin = span.low - shift
        each_left = origin + np.floor((ranked - origin) / self.width) * self.width
        lefts, firsts, bars, counts = np.unique(
            each_left, return_index=True, return_inverse=True, return_counts=True
        )
        self.lefts = np.maximum(lefts, least)
        self.rights = lefts + self.width
        cut_off = self.lefts - lefts
        self.heights = counts / (m * (self.width - cut_off))
        picks = np.union1d(firsts, np.linspace(0, m - 1, min(m, MOST_SAMPLED)).round().astype(int))
        self.sample: Indices = rows[order[picks]]
        self._starts = np.searchsorted(bars[picks], np.arange(len(self.lefts)))

    def layers(self, shares: Array) -> Array:
        """Each bar's height in each layer, as (bars, layers), given the sample's shares in them."""
        sums = np.add.reduceat(shares, self._starts)
        return sums * (self.heights / sums.sum(axis=1))[:, None]


def _width_and_shift(
    values: Array, span: float, detail: float, step: float, least: float
) -> tuple[float, float]:
    """The bars' width, and how far to the left of the span they begin."""
    m = len(values)
    are_counts = step > 0
    step = step or column_step(values)
    span = span or step
    if are_counts and span <= MOST_COUNTS * step:
        return step, step / 2
    bars = max(2.5 * m ** (1 / 3), min(span / detail, m / 4))
    width = span / float(np.clip(bars, 12, 72))
    if not are_counts and step <= width / 8:
        return width, 0
    shift = step / 2
    if np.isfinite(least):  # only rounding is a reason to cut into the first bar
        unit = _rounded_to(values - least)
        step = unit or step
        shift = unit / 2
    # Of rounded values each bar gets the same number, or it would be a comb.
    return max(1, round(width / step)) * step, shift


def _rounded_to(values: Array) -> float:
    """The least gap between some values, if all of them are multiples of it; or else 0."""
    gaps = np.diff(np.unique(values))
    gaps = gaps[gaps > 1e-12 * values.max()]  # 0.1 + 0.2 and 0.3 are one value
    if not len(gaps):
        return 0
    multiples = values / gaps.min()
    return float(gaps.min()) if np.allclose(multiples, multiples.round(), rtol=1e-9, atol=1e-3) else 0


def pile(places: Array, size: float, in_turn: bool = False) -> Indices:
    """For dots at these places along a line, the lowest level at which each is clear of those before.

    They are laid down from left to right, or `in_turn` as they come.
    """
    levels = np.full(len(places), -1)
    order = np.arange(len(places)) if in_turn else np.argsort(places, kind="stable")
    for i in order:
        gaps = np.full(len(places), np.inf)
        laid = levels >= 0
        np.minimum.at(gaps, levels[laid], np.abs(places[laid] - places[i]))
        levels[i] = np.minimum(gaps, 0.9 * size).argmax()
    return levels
