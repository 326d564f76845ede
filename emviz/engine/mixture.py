"""The parameters of a mixture."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, frozen
from .covariances import diagonals, in_form, is_diagonal
from .densities import GAUSSIAN, Density
from .noise import Noise


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Mixture:
    """k components in d dimensions, and perhaps noise. In one dimension, flat lists will do."""

    weights: Array  # w (k,)
    means: Array  # μ (k, d)
    covariances: Array  # Σ (k, d, d), made from `sigma` when it is asked for
    density: Density
    noise: Noise | None
    columns: tuple[str, ...]  # their names, if it has been fitted to some
    na: tuple[str | float, ...]  # the codes that stood for a missing value there
    if TYPE_CHECKING:  # it is no field, since `dataclasses.replace` goes by `covariances`
        sigma: Array = field(init=False)  # Σ as it is kept: whole, or only its diagonals (k, 1, d)

    # Every mixture is made as this subclass, much as a `pathlib.Path` is made as a PosixPath. It is
    # `emviz.Mixture`, which adds what is no mathematics: checks, tables, `sample` and `predict`.
    made_as: ClassVar[type["Mixture"]]

    def __new__(cls, *_: Any, **__: Any) -> "Mixture":
        return object.__new__(Mixture.made_as if cls is Mixture else cls)

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        covariances: ArrayLike | None = None,
        density: Density = GAUSSIAN,
        noise: Noise | None = None,
        *,
        variances: ArrayLike | None = None,
        columns: Sequence[str] = (),
        na: Sequence[str | float] = (),
    ) -> None:
        means = _with_columns(means)
        if not density.has_covariances:
            sigma = frozen(density.sigma_at(means))
        elif variances is not None:
            sigma = _with_columns(variances)[:, None]
        else:
            sigma = frozen(() if covariances is None else covariances)
        if sigma.ndim == 1:
            sigma = sigma[:, None, None]
        vars(self).update(weights=frozen(weights), means=means, sigma=sigma, density=density, noise=noise)
        vars(self).update(columns=tuple(map(str, columns)), na=tuple(na))

    @staticmethod
    def unchecked(
        weights: Array, means: Array, sigma: Array, density: Density, noise: Noise | None = None
    ) -> "Mixture":
        """Make a Mixture quickly, of arrays that have the right shapes and will not be written to again."""
        mixture = object.__new__(Mixture.made_as)
        for array in (weights, means, sigma):
            array.setflags(write=False)
        vars(mixture).update(
            weights=weights, means=means, sigma=sigma, density=density, noise=noise, columns=(), na=()
        )
        return mixture

    @staticmethod
    def of(given: Any) -> "Mixture":
        """A Mixture as it is, or that of a fitted scikit-learn GaussianMixture."""
        return given if isinstance(given, Mixture) else Mixture.made_as.from_scikit_learn(given)

    @classmethod
    def from_scikit_learn(cls, model: Any) -> "Mixture":
        """The mixture of a fitted GaussianMixture."""
        k, d = np.shape(model.means_)
        sigma = np.asarray(model.covariances_)
        names = [str(name) for name in getattr(model, "feature_names_in_", ())]
        if model.covariance_type in ("diag", "spherical"):
            variances = np.broadcast_to(sigma.reshape(k, -1), (k, d))
            return cls(model.weights_, model.means_, variances=variances, columns=names)
        sigma = np.broadcast_to(sigma, (k, d, d))
        return cls(model.weights_, model.means_, (sigma + sigma.swapaxes(1, 2)) / 2, columns=names)

    def changed(self, **changes: Any) -> "Mixture":
        """A copy with some changes, as by `dataclasses.replace`, which would make every Σ a whole matrix."""
        parts = vars(self) | changes
        return Mixture(covariances=parts.pop("sigma"), **parts)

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
        noise = self.noise.weighing(float(all_weights[-1])) if self.noise else None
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
        noise = self.noise.marginal(columns) if self.noise else None
        names = [self.columns[a] for a in columns] if self.columns else ()
        means = self.means[:, columns]
        return Mixture(self.weights, means, sigma, self.density, noise, columns=names, na=self.na)


def _with_columns(values: ArrayLike) -> Array:
    """A frozen copy with a row for each component. A flat list is one column."""
    array = frozen(values)
    return array[:, None] if array.ndim == 1 else array
