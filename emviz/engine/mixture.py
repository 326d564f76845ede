"""The parameters of a mixture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from .arrays import Array, Indices, frozen
from .components import component_table
from .covariances import diagonals, from_variances, in_form, is_diagonal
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

    They are Gaussians, unless `density` names another, such as "poisson", or "binomial" with `trials`. Then
    the covariances follow from the means, and may be left out. Gaussians with no correlations may be given
    their `variances` (k, d) instead. With `noise`, the weights and its own sum to 1.
    """

    weights: Array  # w (k,)
    means: Array  # μ (k, d)
    covariances: Array  # Σ (k, d, d), made from `sigma` when it is asked for
    density: Density
    noise: Noise | None
    columns: tuple[str, ...]  # their names, if it has been fitted to some
    if TYPE_CHECKING:
        sigma: Array = field(init=False)  # Σ as it is kept: whole, or only its diagonals (k, 1, d)

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        covariances: ArrayLike | None = None,
        density: str | Density = GAUSSIAN,
        noise: Noise | None = None,
        *,
        trials: int | None = None,
        variances: ArrayLike | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        if not isinstance(noise, Noise | None):
            raise ValueError(
                "a Mixture's noise needs its box: give emviz.engine.Noise(weight, low, high), with the "
                "corners low and high; or fit with noise=True"
            )
        if not len(columns) and (names := names_in(means)) is not None:
            columns = list(names)
        density = density_named(density, trials)
        w, mu = frozen(weights), frozen(means)
        if mu.ndim == 1:
            mu = mu[:, None]
        if mu.ndim != 2 or w.shape != mu.shape[:1]:
            raise MismatchError(weights, means, covariances)
        k, d = mu.shape
        sigma = _sigma_from(mu, covariances, variances, density)
        if sigma.shape not in ((k, d, d), (k, 1, d)):
            raise MismatchError(weights, means, covariances)
        if noise and noise.low.shape != (d,):
            raise ValueError(f"the noise's box has {noise.low.size} sides but the means have {d}")
        if len(columns) not in (0, d) or isinstance(columns, str):
            raise ValueError(f"columns must be a list of {d} names, one for each dimension")
        vars(self).update(weights=w, means=mu, sigma=sigma, density=density, noise=noise)
        vars(self).update(columns=tuple(map(str, columns)))

    @property  # type: ignore[no-redef]
    def covariances(self) -> Array:
        """Σ as whole matrices, (k, d, d)."""
        whole = in_form(self.sigma, diagonal=False)
        whole.flags.writeable = False
        return whole

    @property
    def variances(self) -> Array:
        """The diagonals of the covariances, as (k, d)."""
        return diagonals(self.sigma)

    @classmethod
    def unchecked(
        cls, weights: Array, means: Array, sigma: Array, density: Density, noise: Noise | None = None
    ) -> "Mixture":
        """A Mixture of arrays that the engine has made, and will not write to again."""
        mixture = object.__new__(cls)
        weights.flags.writeable = means.flags.writeable = sigma.flags.writeable = False
        vars(mixture).update(weights=weights, means=means, sigma=sigma)
        vars(mixture).update(density=density, noise=noise, columns=())
        return mixture

    def changed(self, **changes: Any) -> "Mixture":
        """A copy with some changes, as by `dataclasses.replace`, which would make every Σ a whole matrix."""
        parts = vars(self) | changes
        return Mixture(covariances=parts.pop("sigma"), **parts)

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

    def spreads(self) -> dict[str, Array]:
        """Σ for a table, by name: the covariances; or of wide data, whose Σ is diagonal, the variances."""
        if self.d > limits.TILTED_COLUMNS:
            return {"variances": self.variances}
        return {"covariances": self.covariances}

    @property
    def all_weights(self) -> Array:
        """The weights, and last that of the noise if there is any: one for each column of g."""
        return np.append(self.weights, self.noise.weight) if self.noise else self.weights

    def reweighted(self, all_weights: Array) -> "Mixture":
        """The same components, and the same noise, with other weights."""
        noise = self.noise and self.noise.weighing(float(all_weights[-1]))
        return self.changed(weights=all_weights[: self.k], noise=noise)

    def towards(self, other: "Mixture", t: float) -> "Mixture":
        """A share t of the way to another of the same k, along a straight line through the parameters."""
        diagonal = is_diagonal(self.sigma) and is_diagonal(other.sigma)
        weights = (1 - t) * self.all_weights + t * other.all_weights
        means = (1 - t) * self.means + t * other.means
        sigma = (1 - t) * in_form(self.sigma, diagonal=diagonal) + t * in_form(other.sigma, diagonal=diagonal)
        return other.changed(means=means, sigma=sigma).reweighted(weights)

    def labels(self, g: Array) -> Indices:
        """For each row of g, the index of the likeliest component; or -1 for the noise."""
        likeliest = g.argmax(axis=1)
        return np.where(likeliest < self.k, likeliest, -1)

    def reordered(self, order: ArrayLike) -> "Mixture":
        """The components with these indices, in this order, with their weights as they are."""
        rows = np.asarray(order)
        return self.changed(weights=self.weights[rows], means=self.means[rows], sigma=self.sigma[rows])

    def marginal(self, dims: Sequence[int]) -> "Mixture":
        """The exact distribution of some of the columns."""
        columns = list(dims)
        sigma = self.sigma[:, :, columns]
        if not is_diagonal(self.sigma):
            sigma = sigma[:, columns]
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
        return component_table(self, columns or self.columns or [f"x{a + 1}" for a in range(self.d)])

    def __repr__(self) -> str:
        density = "" if self.density == GAUSSIAN else f", density={self.density.name!r}"
        noise = f", noise={show(self.noise.weight)}" if self.noise else ""
        return f"Mixture(k={self.k}, d={self.d}, weights={show(self.weights)}{density}{noise})"

    def _repr_html_(self) -> str:
        return self.table().html(caption=f"Mixture: k = {self.k}, d = {self.d}")


def is_mixture(given: Any) -> bool:
    """Whether `Mixture.of` is meant for this."""
    return isinstance(given, Mixture) or hasattr(type(given), "predict_proba")


def _sigma_from(
    means: Array, covariances: ArrayLike | None, variances: ArrayLike | None, density: Density
) -> Array:
    """Σ as it is kept, from whatever was given of it."""
    if not density.has_covariances:
        return frozen(density.sigma_at(means))
    if variances is None:
        sigma = frozen(() if covariances is None else covariances)
        return sigma[:, None, None] if sigma.ndim == 1 else sigma
    given = frozen(variances)
    if given.ndim == 1:
        given = given[:, None]
    if covariances is not None or given.shape != means.shape:
        raise ValueError(
            f"variances need the shape of the means, {means.shape}, and no covariances beside them"
        )
    return from_variances(given, diagonal=True)


def _from_scikit_learn(model: Any) -> Mixture:
    if not hasattr(model, "covariance_type"):
        raise ValueError(f"expected a Mixture or a fitted GaussianMixture, not {type(model).__name__}")
    if not hasattr(model, "covariances_"):
        raise ValueError(f"this {type(model).__name__} has not been fitted; call its fit first")
    (k, d), sigma = np.shape(model.means_), np.asarray(model.covariances_)
    names = [str(name) for name in getattr(model, "feature_names_in_", ())]
    if model.covariance_type in ("diag", "spherical"):
        variances = np.broadcast_to(sigma.reshape(k, -1), (k, d))
        return Mixture(model.weights_, model.means_, variances=variances, columns=names)
    sigma = np.broadcast_to(sigma, (k, d, d))
    return Mixture(model.weights_, model.means_, (sigma + sigma.swapaxes(1, 2)) / 2, columns=names)
