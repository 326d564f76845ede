"""An E-step in the pieces in which it is done by hand, for the worksheet, its panel and the inspector."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..engine import Mixture, Snapshot
from ..engine.arrays import Array
from ..engine.basic import log_phis, log_terms
from ..engine.gaps.filling import Filled, expected

MOST_POINTS = 30  # that anyone would work through


@dataclass(frozen=True, eq=False)
class Terms:
    """What a mixture gives each point. Any noise is the last column. As logarithms, they never underflow."""

    log_phi: Array  # ln φ(xᵢ; θⱼ)                  (m, k)
    log_terms: Array  # ln wⱼ φ(xᵢ; θⱼ)             (m, k)
    log_p: Array  # ln of their sum, p(xᵢ)          (m,)

    @classmethod
    def of(cls, points: Array, mixture: Mixture) -> Self:
        terms = log_terms(points, mixture)
        return cls(log_phis(points, mixture), terms, np.logaddexp.reduce(terms, axis=1))


def by_component(points: Array, mixture: Mixture) -> list[Filled]:
    """For each component, the points as it alone would fill their gaps."""
    wholly = np.eye(len(mixture.all_weights))
    return [expected(points, mixture, wholly[[j] * len(points)]) for j in range(mixture.k)]


def column_numbers(now: Snapshot) -> list[int]:
    """The number of each column of g: the components count from 1, and any noise is 0."""
    return [*range(1, now.k + 1), *([0] if now.mixture.noise else [])]
