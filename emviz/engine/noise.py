"""One more component, for the points that belong to no cluster."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Array


@dataclass(frozen=True, eq=False)
class Noise:
    """Uniform over a box of volume V, so that its term in p(x) is w₀ / V.

    A point outside the box gets the same term, as in mclust. It is then noise, and not some cluster's.
    """

    weight: float
    low: Array  # (d,)
    high: Array

    def __post_init__(self) -> None:
        vars(self)["low"] = np.atleast_1d(np.asarray(self.low, dtype=np.float64))
        vars(self)["high"] = np.atleast_1d(np.asarray(self.high, dtype=np.float64))

    @cached_property
    def log_phi(self) -> float:
        """−ln V"""
        return -float(np.log(self.high - self.low).sum())

    def log_phis(self, points: Array) -> Array:
        """−ln V for each point, as (m,). Of a point with gaps, V is that of its observed columns."""
        return self.log_phi + np.isnan(points) @ np.log(self.high - self.low)

    def weighing(self, weight: float) -> Self:
        """The same box with another weight."""
        other = object.__new__(type(self))  # `replace` would check the box again
        vars(other).update(vars(self), weight=weight)
        return other

    def marginal(self, dims: list[int]) -> Self:
        """The noise as it is in some of the columns."""
        return replace(self, low=self.low[dims], high=self.high[dims])
