"""What must be true of the data before EM can run on them."""

from typing import Any

import numpy as np

from .. import limits, options
from ..datasets import Data, load
from ..engine import FAMILIES, Dataset, Family, Floor, Settings
from ..engine.arrays import Array
from ..engine.assumptions import Assumptions
from ..engine.densities import GAUSSIAN, Density
from ..engine.families import family_called, family_for
from ..engine.floor import column_step

SCIKIT_LEARN = {"spherical": "VII", "diag": "VVI", "tied": "EEE", "full": "VVV"}
LARGEST = 1e50  # with steps no finer than its inverse, every squared distance fits in a float64


def fittable(data: Data) -> Dataset:
    """The data, loaded and within the range of the arithmetic."""
    dataset = load(data)
    for name, values in zip(dataset.columns, dataset.points.T, strict=True):
        if np.abs(values).max() > LARGEST:
            raise ValueError(f"column {name!r} has values beyond ±1e50; rescale it")
        if column_step(values) < 1 / LARGEST:
            raise ValueError(f"the values of column {name!r} differ by less than 1e-50; rescale it")
    return dataset


def floor_for(data: Dataset, *, fine: bool = False) -> Floor:
    """A picture's values go in steps of 1, however few colours it has."""
    return (Floor.fine if fine else Floor.coarse)(data.points, None if data.pixels is None else 1)


def check_load(m: int, k: int) -> None:
    """Refuse more responsibilities than fit in memory."""
    if m * k > limits.CELLS:
        raise ValueError(
            f"with {m:,} points the limit of k is {limits.CELLS // m}, not {k}; lower it, or take a sample"
        )


def stopping(delta: float, max_iter: int) -> Settings:
    """The two limits of basic EM."""
    delta = options.number("delta", delta, "at least 0 and below 1, such as 0.001", 0, 1, ends="[)")
    return Settings(delta, options.whole("max_iter", max_iter, 1, limits.ITERATIONS))


def family_named(name: Any, d: int, density: Density = GAUSSIAN) -> Family:
    """The family with this name of mclust's or scikit-learn's. In one dimension only the volume is left."""
    if not density.has_covariances:
        if name not in (density.name, "VVV", "V"):
            raise ValueError(
                f"the density {density.name} has no covariance family; "
                "leave that out, or choose the density gaussian"
            )
        return family_called(density.name)
    name = options.choice("family", name, [*FAMILIES, *SCIKIT_LEARN])
    given = FAMILIES[SCIKIT_LEARN.get(name, name)]
    family = family_for(given.name, d)
    if d > 1 and given.one_dimensional:
        raise ValueError(f"family {name} is for one dimension, and these data have {d}; try {family.name}")
    return family


def has_enough_points(m: int, d: int, k: int, family: Family, assumptions: Assumptions) -> bool:
    """Whether there are two numbers of data for each parameter, and points enough to span every tilted Σ."""
    tilts = family.orientation.copies(k) if d > 1 and assumptions.density.has_covariances else 0
    return 2 * assumptions.parameters(k, d, family) <= m * d and m >= k + tilts * d


def count_distinct(points: Array, enough: int) -> int:
    """How many distinct points there are, counting no further than `enough`."""
    if len(np.unique(points[: 10 * enough], axis=0)) >= enough:
        return enough
    return min(enough, len(np.unique(points, axis=0)))
