"""The parameters of a mixture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, frozen
from .components import ComponentTable, MeansTable
from .densities import GAUSSIAN, Density, density_named
from .names import names_in
from .noise import Noise
from .table import Table, show

if TYPE_CHECKING:
    from .dataset import Dataset


class MismatchError(ValueError):
    """Its `args` are weights, means and covariances whose shapes do not go together."""

    def __str__(self) -> str:
        shapes = "{}, {} and {}".format(*(None if part is None else np.shape(part) for part in self.args))
        needs = "a Mixture needs weights (k,), means (k, d) and covariances (k, d, d)"
        return f"{needs}; these have shapes {shapes}"


@dataclass(frozen=True, eq=False, init=False)
class Mixture:
    """k components in d dimensions. In one dimension, means and variances may be given as flat lists.

    They are Gaussians, unless `density` is "binomial" (with `trials`), "poisson" or "bernoulli". Then the
    covariances follow from the means, and may be left out. With `noise`, the weights and its own sum to 1.
    """

    weights: Array  # w (k,)
    means: Array  # μ (k, d)
    covariances: Array  # Σ (k, d, d)
    density: Density
    noise: Noise | None
    columns: tuple[str, ...]  # their names, if it has been fitted to some

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        covariances: ArrayLike | None = None,
        density: str | Density = GAUSSIAN,
        noise: Noise | None = None,
        *,
        trials: int | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        if not isinstance(noise, Noise | None):
            raise ValueError(
                "a Mixture's noise needs its box: give emviz.engine.Noise(weight, low, high), with the "
                "corners low and high; or fit with noise=True"
            )
        if not len(columns) and (names := names_in(means)) is not None:
            columns = list(names)
        w, mu, density = frozen(weights), frozen(means), density_named(density, trials)
        mu = mu[:, None] if mu.ndim == 1 else mu
        given = density.covariances(mu, covariances) if mu.ndim == 2 else covariances
        sigma = frozen(() if given is None else given)
        sigma = sigma[:, None, None] if sigma.ndim == 1 and sigma.size else sigma
        if mu.ndim != 2 or w.shape != mu.shape[:1] or sigma.shape != (*mu.shape, mu.shape[1]):
            raise MismatchError(weights, means, covariances)
        if noise and noise.low.shape != mu.shape[1:]:
            raise ValueError(f"the noise's box has {noise.low.size} sides but the means have {mu.shape[1]}")
        if len(columns) not in (0, mu.shape[1]) or isinstance(columns, str):
            raise ValueError(f"columns must be a list of {mu.shape[1]} names, one for each dimension")
        vars(self).update(weights=w, means=mu, covariances=sigma, density=density, noise=noise)
        vars(self).update(columns=tuple(map(str, columns)))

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

    @property
    def parts(self) -> tuple[Array, Array, Array]:
        """The weights, the means and the covariances."""
        return self.weights, self.means, self.covariances

    @property
    def all_weights(self) -> Array:
        """The weights, and last that of the noise if there is any: one for each column of g."""
        return np.append(self.weights, self.noise.weight) if self.noise else self.weights

    def reweighted(self, all_weights: Array) -> "Mixture":
        """The same components, and the same noise, with other weights."""
        noise = self.noise and replace(self.noise, weight=float(all_weights[-1]))
        return replace(self, weights=all_weights[: self.k], noise=noise)

    def towards(self, other: "Mixture", t: float) -> "Mixture":
        """A share t of the way to another of the same k, along a straight line through the parameters."""
        pairs = zip((self.all_weights, *self.parts[1:]), (other.all_weights, *other.parts[1:]), strict=True)
        weights, means, covariances = ((1 - t) * old + t * new for old, new in pairs)
        return replace(other, means=means, covariances=covariances).reweighted(weights)

    def labels(self, g: Array) -> Indices:
        """For each row of g, the index of the likeliest component; or -1 for the noise."""
        likeliest = g.argmax(axis=1)
        return np.where(likeliest < self.k, likeliest, -1)

    def reordered(self, order: ArrayLike) -> "Mixture":
        """The components with these indices, in this order, with their weights as they are."""
        rows = np.asarray(order)
        return replace(
            self, weights=self.weights[rows], means=self.means[rows], covariances=self.covariances[rows]
        )

    def marginal(self, dims: Sequence[int]) -> "Mixture":
        """The exact distribution of some of the columns."""
        columns = list(dims)
        sigma = self.covariances[:, columns][:, :, columns]
        noise = self.noise and self.noise.marginal(columns)
        names = [self.columns[a] for a in columns] if self.columns else ()
        return Mixture(self.weights, self.means[:, columns], sigma, self.density, noise, columns=names)

    def sample(self, m: int, seed: int = 0, *, columns: Sequence[str] = ()) -> "Dataset":
        """m points drawn from it. Their `classes` are their components, from 1, and it is their `truth`."""
        from .uses import sample  # the formulas import this class

        return sample(self, m, seed, columns or self.columns)

    def predict(self, points: Any) -> Indices:
        """For each point, the index (from 0) of the component most likely to have made it; noise is -1."""
        return self.labels(self.predict_proba(points))

    def predict_proba(self, points: Any) -> Array:
        """The responsibilities g, as (m, k). With noise they have one more column, the last."""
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
        rows: list[dict[str, Any]] = [
            {"component": j + 1, "weight": float(w), "mean": mu, "covariance": S}
            for j, (w, mu, S) in enumerate(zip(*self.parts, strict=True))
        ]
        if noise := self.noise:
            middle, spread = (noise.low + noise.high) / 2, np.diag((noise.high - noise.low) ** 2 / 12)
            rows.append({"component": "noise", "weight": noise.weight, "mean": middle, "covariance": spread})
        if self.density.has_covariances:
            return ComponentTable(rows, columns or self.columns or [f"x{a + 1}" for a in range(self.d)])
        if (trials := self.density.trials or 1) > 1:
            rows = [row | {"probability": row["mean"] / trials} for row in rows]
        return MeansTable(Table(rows).without("covariance"))

    def __repr__(self) -> str:
        density = "" if self.density == GAUSSIAN else f", density={self.density.name!r}"
        noise = f", noise={show(self.noise.weight)}" if self.noise else ""
        return f"Mixture(k={self.k}, d={self.d}, weights={show(self.weights)}{density}{noise})"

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
    names = [str(name) for name in getattr(model, "feature_names_in_", ())]
    return Mixture(model.weights_, model.means_, (sigma + sigma.swapaxes(1, 2)) / 2, columns=names)
