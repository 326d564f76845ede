"""The parameters of a Gaussian mixture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, frozen
from .components import ComponentTable
from .table import Table, show

if TYPE_CHECKING:
    from .dataset import Dataset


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

    @staticmethod
    def of(given: Any) -> "Mixture":
        """A Mixture as it is, or that of a fitted scikit-learn GaussianMixture."""
        return given if isinstance(given, Mixture) else _from_scikit_learn(given)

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

    def marginal(self, dims: Sequence[int]) -> "Mixture":
        """The exact distribution of some of the columns."""
        columns = list(dims)
        return Mixture(self.weights, self.means[:, columns], self.covariances[:, columns][:, :, columns])

    def sample(self, m: int, seed: int = 0, *, columns: Sequence[str] = ()) -> "Dataset":
        """m points drawn from it. Their `classes` are their components, from 1, and it is their `truth`."""
        from .uses import sample  # the formulas import this class

        return sample(self, m, seed, columns)

    def predict(self, points: Any) -> Indices:
        """For each point, the index (from 0) of the component most likely to have made it."""
        return self.predict_proba(points).argmax(axis=1)

    def predict_proba(self, points: Any) -> Array:
        """The responsibilities g, as (m, k)."""
        from .uses import judged

        return judged(self, points)[0]

    def score_samples(self, points: Any) -> Array:
        """ln p(xᵢ), as (m,)."""
        from .uses import judged

        return judged(self, points)[1]

    def score(self, points: Any) -> float:
        """The mean of ln p(xᵢ)."""
        return float(self.score_samples(points).mean())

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


def is_mixture(given: Any) -> bool:
    """Whether `Mixture.of` is meant for this."""
    return isinstance(given, Mixture) or hasattr(type(given), "predict_proba")


def _from_scikit_learn(model: Any) -> Mixture:
    if not hasattr(model, "covariance_type"):
        raise ValueError(f"expected a Mixture or a fitted GaussianMixture, not {type(model).__name__}")
    if not hasattr(model, "covariances_"):
        raise ValueError(f"this {type(model).__name__} has not been fitted; call its fit first")
    (k, d), sigma = np.shape(model.means_), np.asarray(model.covariances_)
    if model.covariance_type in ("diag", "spherical"):
        sigma = sigma.reshape(k, -1, 1) * np.eye(d)
    sigma = np.broadcast_to(sigma, (k, d, d))
    return Mixture(model.weights_, model.means_, (sigma + sigma.swapaxes(1, 2)) / 2)
