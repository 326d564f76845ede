"""log L over two parameters, with all the others held at their final values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .... import options
from ....engine import Mixture
from ....engine.arrays import Array
from ....engine.covariances import is_diagonal, outer
from ....engine.densities import Density
from ....graphics.axis import Axis
from ....graphics.numbers import SUBSCRIPTS
from ....language.formulas import LETTERS
from ....results import Run
from ...geometry.contours import Region, regions

LINES = 45  # of the grid, each way
LEVELS = 9
SYMBOLS = {"mean": "μ", "sigma": "σ", "weight": "w"}


@dataclass(frozen=True)
class Parameter:
    """One number of a mixture."""

    kind: str
    component: int
    column: int

    def symbol(self, density: Density) -> str:
        letter = SYMBOLS[self.kind]
        if self.kind == "mean" and density.name in LETTERS:
            letter = ("t" if density.trials else "") + LETTERS[density.name]
        return letter + str(self.component + 1).translate(SUBSCRIPTS)

    def of(self, mixture: Mixture) -> float:
        j = self.component
        c = self.column
        values = {
            "mean": mixture.means[j, c],
            "sigma": mixture.variances[j, c] ** 0.5,
            "weight": mixture.weights[j],
        }
        return float(values[self.kind])

    def moved(self, mixture: Mixture, value: float) -> Mixture:
        """The mixture with this number changed. Other weights keep their ratios, and Σ its correlations."""
        weights, means, sigma = (
            values.copy() for values in (mixture.all_weights, mixture.means, mixture.sigma)
        )
        j = self.component
        c = self.column
        if self.kind == "mean":
            means[j, c] = value
        elif self.kind == "sigma":
            scales = np.ones(mixture.d)
            scales[c] = value / self.of(mixture)
            sigma[j] *= outer(scales, diagonal=is_diagonal(sigma))
        else:
            weights *= (1 - value) / max(weights.sum() - weights[j], 1e-300)
            weights[j] = value
        return mixture.changed(means=means, sigma=sigma).reweighted(weights)


def parameters(over: Any, runs: Sequence[Run], column: int) -> tuple[Parameter, Parameter]:
    """The two that a user has named, such as "mean 1" or "sigma 2 waiting"; by default two means."""
    k = runs[0].mixture.k
    columns = runs[0].data.columns
    if any(run.settings.rule or run.mixture.k != k for run in runs):
        raise ValueError(
            "a landscape needs runs of basic EM with one k; use fit, or a sequential run's stage(n)"
        )
    chosen = []
    for name in options.several(over or ("mean 1", "mean 2" if k > 1 else "sigma 1")):
        found = re.fullmatch(r"\s*(mean|sigma|weight)\s*(\d+)\s*(.*?)\s*", str(name), re.I)
        if not found:
            raise ValueError(
                f"cannot read {name!r} in over; write it like 'mean 1', 'weight 2' or 'sigma 1 waiting'"
            )
        component = options.whole("a component in over", int(found[2]), 1, k) - 1
        chosen.append(
            Parameter(found[1].lower(), component, options.column(found[3], columns) if found[3] else column)
        )
    if not runs[0].mixture.density.has_covariances and any(one.kind == "sigma" for one in chosen):
        raise ValueError("under this density σ follows from the mean; name two means, or a weight, in over")
    weights = sum(one.kind == "weight" for one in chosen)
    if len(chosen) != 2 or chosen[0] == chosen[1] or weights > (k > 1):
        raise ValueError(
            "over must name two different parameters, of which at most one is a weight that is free"
        )
    return chosen[0], chosen[1]


class Landscape:
    """A slice through the best of some runs' results, and each run's path across it."""

    def __init__(self, runs: Sequence[Run], over: tuple[Parameter, Parameter]) -> None:
        self.over = over
        self.best = max(runs, key=lambda run: run.objective)
        self.paths = [np.array([[one.of(s.mixture) for one in over] for s in run]) for run in runs]
        first, second = over
        # Swapping two components' numbers changes no density, so the result has a twin across the diagonal.
        assumed = self.best.assumptions
        alike = all(np.ptp(getattr(self.best.mixture, part), axis=0).max() == 0 for part in assumed.fixed)
        self.mirrored = (
            (first.kind, first.column) == (second.kind, second.column) and alike and assumed.known is None
        )
        self.peak = np.array([one.of(self.best.mixture) for one in over])
        visited = np.concatenate(self.paths)
        self.axes = [
            self._axis(one, visited if self.mirrored else visited[:, n]) for n, one in enumerate(over)
        ]
        ticked = [self.peak] * 2 if self.mirrored else self.peak[:, None]  # the grid goes through the result
        self.x, self.y = (
            np.union1d(np.linspace(*axis.limits, LINES), at)
            for axis, at in zip(self.axes, ticked, strict=True)
        )
        rows = (second.moved(self.best.mixture, y) for y in self.y)
        points = self.best.data.points
        self.heights = np.array(
            [[assumed.objective(points, first.moved(row, x)) for x in self.x] for row in rows]
        )
        # The rest is held as in the result on its side of the diagonal, and beyond it as in its twin.
        if self.mirrored:
            own_side = (self.x - self.y[:, None]) * (self.peak[0] - self.peak[1]) >= 0
            self.heights = np.where(own_side, self.heights, self.heights.T)

    def regions(self) -> list[Region]:
        """Where log L is above each of some levels, lowest first. The levels crowd towards the top."""
        levels = np.quantile(self.heights, 1 - np.geomspace(0.85, 0.006, LEVELS))
        return regions(self.x, self.y, self.heights, levels.tolist())

    def _axis(self, parameter: Parameter, visited: Array) -> Axis:
        low = float(visited.min())
        high = float(visited.max())
        if parameter.kind == "weight":
            low = min(low, 0.02)
            high = max(high, 0.98)
        elif parameter.kind == "sigma":
            low = 0.4 * low
            high = 1.5 * high
        else:
            inner = np.quantile(self.best.data.points[:, parameter.column], [0.02, 0.98])
            low = min(low, inner[0])
            high = max(high, inner[1])
            low, high = low - 0.1 * (high - low or 10), high + 0.1 * (high - low or 10)
            least, most = self.best.mixture.density.limits
            low = max(low, least)
            high = min(high, most)
        return Axis.between(low, high)
