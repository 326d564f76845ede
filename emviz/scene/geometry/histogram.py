"""One column as bars, or as a pile of dots when there are few points."""

import numpy as np

from ...engine.arrays import Array, Indices
from ...engine.families.grain import column_step

FEW = 100  # points; so many or fewer are drawn one by one
MOST_SAMPLED = 20_000


class Histogram:
    """Bars whose heights are those of all the values, as a density. They are narrow enough to show `detail`.

    How a bar is shared out is judged by its `sample`: all its points, or of very many an even selection.
    Counts have a `step` of 1. Rounded values stand in the middle of their bars, if those are `centred`.
    """

    def __init__(
        self, values: Array, stretches: Array, detail: float, step: float = 0, centred: bool = True
    ) -> None:
        m, step, whole = len(values), step or column_step(values), bool(step)
        span = float(np.diff(stretches).sum()) or step
        self.width = span / float(np.clip(max(2.5 * m ** (1 / 3), min(span / detail, m / 4)), 12, 72))
        self.width = step if whole and span <= 60 * step else self.width  # a bar for each count
        shift = 0.0
        # Of rounded values each bar gets the same number, or it would be a comb.
        if whole or step > self.width / 8:
            self.width = max(1, round(self.width / step)) * step
            shift = step / 2 if centred else 0
        order = np.argsort(values, kind="stable")
        ranked = values[order]
        origins = (
            stretches[np.maximum(np.searchsorted(stretches[:, 0], ranked, side="right") - 1, 0), 0] - shift
        )
        lefts = origins + np.floor((ranked - origins) / self.width) * self.width
        self.lefts, firsts, bars, counts = np.unique(lefts, True, True, True)
        self.heights = counts / (m * self.width)
        picks = np.union1d(firsts, np.linspace(0, m - 1, min(m, MOST_SAMPLED)).round().astype(int))
        self.sample: Indices = order[picks]
        self._starts = np.searchsorted(bars[picks], np.arange(len(self.lefts)))

    def layers(self, shares: Array) -> Array:
        """Each bar's height in each layer, as (bars, layers), given the sample's shares in them."""
        sums = np.add.reduceat(shares, self._starts)
        return sums * (self.heights / sums.sum(axis=1))[:, None]


def pile(places: Array, size: float, most: int, in_turn: bool = False) -> Indices:
    """For dots at these places along a line, the lowest level at which each is clear of those before.

    They are laid down from left to right, or `in_turn` as they come.
    """
    levels = np.full(len(places), -1)
    for i in range(len(places)) if in_turn else np.argsort(places, kind="stable"):
        gaps = np.full(max(1, most), np.inf)
        laid = levels >= 0
        np.minimum.at(gaps, levels[laid], np.abs(places[laid] - places[i]))
        levels[i] = np.minimum(gaps, 0.9 * size).argmax()
    return levels
