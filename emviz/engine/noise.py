"""One more component, for the points that belong to no cluster."""

from dataclasses import dataclass, replace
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

    @property
    def log_phi(self) -> float:
        """−ln V"""
        return -float(np.log(self.high - self.low).sum())

    def marginal(self, dims: list[int]) -> Self:
        """In some of the columns."""
        return replace(self, low=self.low[dims], high=self.high[dims])
