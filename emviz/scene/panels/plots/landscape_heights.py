"""log L over two parameters, with all the others held at their final values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
    trials: int = 1  # a binomial's mean is divided by these, so that it is the chance θ

    def symbol(self, density: Density) -> str:
        """Its name on an axis, such as μ₁."""
        letter = SYMBOLS[self.kind]
        if self.kind == "mean" and density.name in LETTERS:
            letter = LETTERS[density.name]
        return letter + str(self.component + 1).translate(SUBSCRIPTS)

    def of(self, mixture: Mixture) -> float:
        """Its value in a mixture."""
        j = self.component
        c = self.column
        values = {
            "mean": mixture.means[j, c] / self.trials,
            "sigma": mixture.variances[j, c] ** 0.5,
            "weight": mixture.weights[j],
        }
        return float(values[self.kind])

    def moved(self, mixture: Mixture, value: float) -> Mixture:
        """The mixture with this number changed. Other weights keep their ratios, and Σ its correlations."""
        weights = mixture.all_weights.copy()
        means = mixture.means.copy()
        sigma = mixture.sigma.copy()
        j = self.component
        c = self.column
        if self.kind == "mean":
            means[j, c] = value * self.trials
        elif self.kind == "sigma":
            scales = np.ones(mixture.d)
            scales[c] = value / self.of(mixture)
            sigma[j] *= outer(scales, diagonal=is_diagonal(sigma))
        else:
            weights *= (1 - value) / max(weights.sum() - weights[j], 1e-300)
            weights[j] = value
        return mixture.changed(means=means, sigma=sigma).reweighted(weights)


def parameters(over: Any, runs: Sequence[Run], column: int) -> tuple[Parameter, Parameter]:
    """The two parameters that a user has named in `over`. By default they are two means, in `column`."""
    k = runs[0].mixture.k
    columns = runs[0].data.columns
    if any(run.settings.rule or run.mixture.k != k for run in runs):
        raise ValueError(
            "a landscape needs runs of basic EM with one k; use fit, or a sequential run's stage(n)"
        )
    usual = ("mean 1", "mean 2") if k > 1 else ("mean 1", "sigma 1")
    trials = runs[0].mixture.density.trials or 1
    chosen = [_parameter(name, k, columns, column, trials) for name in options.several(over or usual)]
    if not runs[0].mixture.density.has_covariances and any(one.kind == "sigma" for one in chosen):
        raise ValueError("under this density σ follows from the mean; name two means, or a weight, in over")
    weights = [one for one in chosen if one.kind == "weight"]
    most_weights = 1 if k > 1 else 0
    if len(chosen) != 2 or chosen[0] == chosen[1] or len(weights) > most_weights:
        raise ValueError(
            "over must name two different parameters, of which at most one is a weight that is free"
        )
    return chosen[0], chosen[1]


def _parameter(name: Any, k: int, columns: tuple[str, ...], usual_column: int, trials: int) -> Parameter:
    """The parameter with a name such as "mean 1" or "sigma 2 waiting"."""
    found = re.fullmatch(r"\s*(mean|sigma|weight)\s*(\d+)\s*(.*?)\s*", str(name), re.I)
    if not found:
        raise ValueError(
            f"cannot read {name!r} in over; write it like 'mean 1', 'weight 2' or 'sigma 1 waiting'"
        )
    kind, number, column_name = found.groups()
    component = options.whole("a component in over", int(number), 1, k) - 1
    column = options.column(column_name, columns) if column_name else usual_column
    return Parameter(kind.lower(), component, column, trials)


class Landscape:
    """A slice through the best of some runs' results, and each run's path across it."""

    def __init__(self, runs: Sequence[Run], over: tuple[Parameter, Parameter]) -> None:
        self.over = over
        self.best = max(runs, key=lambda run: run.objective)
        self.paths = [np.array([[one.of(s.mixture) for one in over] for s in run]) for run in runs]
        first, second = over
        self.mirrored = self._has_twin()
        self.peak = np.array([one.of(self.best.mixture) for one in over])
        visited = np.concatenate(self.paths)
        if self.mirrored:  # both axes are alike
            self.axes = [self._axis(first, visited), self._axis(second, visited)]
            self.x = _grid_lines(self.axes[0], self.peak)
            self.y = _grid_lines(self.axes[1], self.peak)
        else:
            self.axes = [self._axis(first, visited[:, 0]), self._axis(second, visited[:, 1])]
            self.x = _grid_lines(self.axes[0], self.peak[0])
            self.y = _grid_lines(self.axes[1], self.peak[1])
        self.heights = self._heights()

    def _has_twin(self) -> bool:
        """Whether the result has a twin across the diagonal, with the numbers of two components swapped.

        A swap changes no density, unless known labels or fixed values tell the components apart.
        """
        first, second = self.over
        assumed = self.best.assumptions
        if first.kind != second.kind or first.column != second.column or assumed.known is not None:
            return False
        return all(np.ptp(getattr(self.best.mixture, part), axis=0).max() == 0 for part in assumed.fixed)

    def _heights(self) -> Array:
        """What EM climbs, at each crossing of the grid, with a row for each y."""
        first, second = self.over
        points = self.best.data.points
        objective = self.best.assumptions.objective
        heights = np.empty((len(self.y), len(self.x)))
        for row, y in enumerate(self.y):
            mixture = second.moved(self.best.mixture, y)
            heights[row] = [objective(points, first.moved(mixture, x)) for x in self.x]
        if not self.mirrored:
            return heights
        # The rest is held as in the result on its side of the diagonal, and beyond it as in its twin.
        own_side = (self.x - self.y[:, None]) * (self.peak[0] - self.peak[1]) >= 0
        return np.where(own_side, heights, heights.T)

    def regions(self) -> list[Region]:
        """Where log L is above each of some levels, lowest first. The levels crowd towards the top."""
        levels = np.quantile(self.heights, 1 - np.geomspace(0.85, 0.006, LEVELS))
        return regions(self.x, self.y, self.heights, levels.tolist())

    def _axis(self, parameter: Parameter, visited: Array) -> Axis:
        """An axis that holds the values that the runs visit, and what else is of interest."""
        low = float(visited.min())
        high = float(visited.max())
        if parameter.kind == "weight":
            low = min(low, 0.02)
            high = max(high, 0.98)
        elif parameter.kind == "sigma":
            low = 0.4 * low
            high = 1.5 * high
        else:
            values = self.best.data.points[:, parameter.column] / parameter.trials
            inner = np.nanquantile(values, [0.02, 0.98])
            low = min(low, inner[0])
            high = max(high, inner[1])
            margin = 0.1 * (high - low) if high > low else 1.0
            least, most = self.best.mixture.density.limits
            low = max(low - margin, least / parameter.trials)
            high = min(high + margin, most / parameter.trials)
        return Axis(low, high)


def _grid_lines(axis: Axis, through: ArrayLike) -> Array:
    """Evenly spaced values along an axis, and some more, so that the grid goes through the result."""
    return np.union1d(np.linspace(*axis.limits, LINES), np.ravel(through))
