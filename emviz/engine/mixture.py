"""The parameters of a Gaussian mixture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, frozen
from .components import ComponentTable
from .table import Table, show


@dataclass(frozen=True, eq=False, init=False)
class Mixture:
    """k Gaussians in d dimensions. In one dimension, means and variances may be given as flat lists."""

    weights: Array  # w (k,)
    means: Array  # μ (k, d)
    covariances: Array  # Σ (k, d, d)

    def __init__(self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        w, mu, sigma = frozen(weights), frozen(means), frozen(covariances)
        mu = mu[:, None] if mu.ndim == 1 else mu
        sigma = sigma[:, None, None] if sigma.ndim == 1 else sigma
        if mu.ndim != 2 or w.shape != mu.shape[:1] or sigma.shape != (*mu.shape, mu.shape[1]):
            raise ValueError(
                "a Mixture needs weights (k,), means (k, d) and covariances (k, d, d); "
                f"these have shapes {w.shape}, {mu.shape} and {sigma.shape}"
            )
        vars(self).update(weights=w, means=mu, covariances=sigma)

    @property
    def k(self) -> int:
        """The number of components."""
        return self.means.shape[0]

    @property
    def d(self) -> int:
        """The number of dimensions."""
        return self.means.shape[1]

    def reordered(self, order: ArrayLike) -> "Mixture":
        """The components with these indices, in this order, with their weights as they are."""
        rows = np.asarray(order)
        return Mixture(self.weights[rows], self.means[rows], self.covariances[rows])

    def table(self, columns: Sequence[str] = ()) -> Table:
        """A row for each component, numbered from 1 as in the pictures. A wide one prints with `columns`."""
        rows = zip(self.weights.tolist(), self.means, self.covariances, strict=True)
        return ComponentTable(
            (
                {"component": j + 1, "weight": w, "mean": mu, "covariance": S}
                for j, (w, mu, S) in enumerate(rows)
            ),
            columns or [f"x{a + 1}" for a in range(self.d)],
        )

    def __repr__(self) -> str:
        return f"Mixture(k={self.k}, d={self.d}, weights={show(self.weights)})"

    def _repr_html_(self) -> str:
        return self.table().html(caption=f"Mixture: k = {self.k}, d = {self.d}")
