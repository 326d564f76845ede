"""What the pictures of a Selection show."""

from dataclasses import dataclass

import numpy as np

from ..engine import Model, Selection
from ..engine.arrays import Array
from ..engine.selection import ranked
from .axis import Axis

SHOWN = 0.8  # of the models, at least; the worst would flatten the rest


@dataclass(frozen=True, eq=False)
class Series:
    """One family's BIC."""

    best: Model
    x: Array
    y: Array  # NaN where it is blank


def bic_series(selection: Selection) -> list[Series]:
    """A series for each family that is not all blank, best first. With one k, they stand side by side."""
    bests: dict[str, Model] = {}
    for model in ranked(selection.models):
        bests.setdefault(model.family, model)
    series = []
    for family, best in bests.items():
        own = [model for model in selection.models if model.family == family]
        x = [model.k for model in own] if len(own) > 1 else [selection.families.index(family)]
        series.append(Series(best, np.array(x, float), np.array([model.bic for model in own], float)))
    return series


def bic_axis(series: list[Series]) -> Axis:
    """A range of BIC that holds most models, and the best of every family."""
    values = np.concatenate([one.y for one in series])
    values = values[~np.isnan(values)]
    low = min(np.quantile(values, 1 - SHOWN) if len(values) > 20 else values.min(), np.nanmax(series[-1].y))
    margin = max(0.06 * (values.max() - low), 0.5)
    return Axis(np.array([[low, values.max()]]), np.full((1, 2), margin))
