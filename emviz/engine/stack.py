"""Several mixtures as arrays, so that one formula serves them all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Array, Indices, Mask
from .mixture import Mixture


class Stack(NamedTuple):
    """n mixtures. One with fewer than k components is padded with weightless copies of its first."""

    weights: Array  # (n, k), and with noise one more column
    means: Array  # (n, k, d)
    sigma: Array  # (n, k, d, d), or only the diagonals (n, k, 1, d)
    ks: Indices  # (n,): how many components are each mixture's own

    @property
    def k(self) -> int:
        """The number of components, padding included."""
        return self.means.shape[1]

    @property
    def own(self) -> Mask:
        """Which components are not padding, as (n, k)."""
        return np.arange(self.k) < self.ks[:, None]

    def padded(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values (n, k, …) of the components, with the first component's in the places of the padding."""
        if self.ks.min() == self.k:
            return values
        own = self.own.reshape(*values.shape[:2], *[1] * (values.ndim - 2))
        return np.where(own, values, values[:, :1])

    def only(self, rows: Indices | Mask | slice | list[int]) -> "Stack":
        """A Stack of some of the mixtures."""
        return Stack._make(part[rows] for part in self)

    def put(self, rows: Indices | Mask, others: "Stack") -> "Stack":
        """A copy in which some rows are those of another Stack."""
        parts = [part.copy() for part in self]
        for part, other in zip(parts, others, strict=True):
            part[rows] = other
        return Stack._make(parts)


def stacked(mixtures: Sequence[Mixture]) -> Stack:
    """Mixtures of one density, and with one form of Σ, as a Stack."""
    first = mixtures[0]
    if len(mixtures) == 1:  # as in every iteration of a run, where the general way would take too long
        return Stack(first.all_weights[None], first.means[None], first.sigma[None], np.array([first.k]))
    ks = np.array([mixture.k for mixture in mixtures])
    places = np.arange(ks.max())
    own = places < ks[:, None]
    rows = (np.cumsum(ks) - ks)[:, None] + np.where(own, places, 0)  # among all the components
    weights = np.where(own, np.concatenate([mixture.weights for mixture in mixtures])[rows], 0)
    if first.noise:
        weights = np.column_stack([weights, [mixture.all_weights[-1] for mixture in mixtures]])
    means = np.concatenate([mixture.means for mixture in mixtures])[rows]
    sigma = np.concatenate([mixture.sigma for mixture in mixtures])[rows]
    return Stack(weights, means, sigma, ks)
