"""What must be true of the data before EM can run on them."""

from typing import Any

import numpy as np

from .. import limits
from ..datasets import Data, load
from ..engine import Family, Floor
from ..engine.arrays import Array
from ..engine.assumptions import Assumptions
from ..engine.families.grain import column_step
from ..results import Dataset

BLACKBOARD = 40  # points
LARGEST = 1e50  # with steps no finer than its inverse, every squared distance fits in a float64


def fittable(data: Data, **reading: Any) -> Dataset:
    """The data, loaded and within the range of the arithmetic. A row with no value has nothing to fit."""
    dataset = load(data, **reading)
    is_empty = np.isnan(dataset.points).sum(axis=1) == len(dataset.columns)
    if is_empty.any():
        dataset = dataset.only(~is_empty).noting(f"rows left out, with no value at all: {is_empty.sum()}")
    for name, values in zip(dataset.columns, dataset.points.T, strict=True):
        if np.nanmax(np.abs(values)) > LARGEST:
            raise ValueError(f"column {name!r} has values beyond ±1e50; rescale it")
        if column_step(values) < 1 / LARGEST:
            raise ValueError(f"the values of column {name!r} differ by less than 1e-50; rescale it")
    return dataset


def floor_for(data: Dataset, *, fine: bool = False) -> Floor:
    """The floor under a fit to some data."""
    h = _step_of_picture(data)
    return Floor.fine(data.points, h) if fine else Floor.coarse(data.points, h)


def _step_of_picture(data: Dataset) -> int | None:
    """A picture's values go in steps of 1, however few colours it has; 8 bits saved as 16 in steps of 257."""
    if data.pixels is None or (data.points % 1).any():
        return None
    has_8_bits = data.points.any() and not (data.points % 257).any()
    return 257 if has_8_bits else 1


def check_load(m: int, k: int) -> None:
    """Refuse more responsibilities than fit in memory."""
    if m * k > limits.CELLS:
        raise ValueError(
            f"with {m:,} points the limit of k is {limits.CELLS // m}, not {k}; lower it, or take a sample"
        )


def has_enough_points(m: int, d: int, k: int, family: Family, assumptions: Assumptions) -> bool:
    """Whether there are two numbers of data for each parameter, and points enough to span every tilted Σ."""
    tilts = 0 if family.is_diagonal else family.orientation.copies(k)
    return 2 * assumptions.parameters(k, d, family) <= m * d and m >= k + tilts * d


def is_worth_trying(m: int, d: int, k: int, family: Family, assumptions: Assumptions) -> bool:
    """Whether a model has enough points, or on a blackboard enough for clusters that are plain to see."""
    on_blackboard = m <= BLACKBOARD and assumptions.density.has_covariances and k > 1 and m >= k * (d + 1)
    return on_blackboard or has_enough_points(m, d, k, family, assumptions)


def count_distinct(points: Array, enough: int) -> int:
    """How many distinct points there are, counting no further than `enough`."""
    for some in (points[: 10 * enough], points):
        count = len(np.unique(np.nan_to_num(some, nan=np.inf), axis=0))  # or no two gaps would be alike
        if count >= enough:
            break
    return min(enough, count)
