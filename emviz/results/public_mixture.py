"""The Mixture that users hold. It checks what it is made of, prints, draws points and judges them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine import Density, Noise, Snapshot
from ..engine import mixture as bare
from ..engine.arrays import Array, Indices
from ..engine.densities import GAUSSIAN
from .by_name import density_named
from .column_names import names_in
from .component_tables import component_table
from .dataset import Dataset
from .new_points import filled, judged, sample
from .table import Table, show


class MismatchError(ValueError):
    """Its `args` are weights, means and covariances whose shapes do not go together."""

    def __str__(self) -> str:
        weights, means, covariances = (None if part is None else np.shape(part) for part in self.args)
        needs = "a Mixture needs weights (k,), means (k, d) and covariances (k, d, d)"
        return f"{needs}; these have shapes {weights}, {means} and {covariances}"


class Mixture(bare.Mixture):
    """k components in d dimensions. In one dimension, means and variances may be given as flat lists.

    One Σ (d, d), or one variance σ², serves all the components.

    They are Gaussians, unless `density` names another, such as "poisson", or "binomial" with `trials`. Then
    the covariances follow from the means, and may be left out. Gaussians with no correlations may be given
    their `variances` (k, d) instead. With `noise`, the weights and its own sum to 1. In new points, the codes
    `na` count as missing; a fitted mixture has those of its data.
    """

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
        na: Sequence[str | float] = (),
    ) -> None:
        if not len(columns) and (names := names_in(means)) is not None:
            columns = list(names)
        density = density_named(density, trials)
        if not np.ndim(means):
            raise MismatchError(weights, means, covariances)
        if covariances is not None and variances is None and not np.ndim(covariances):
            variances = covariances
            covariances = None
        if variances is not None and not np.ndim(variances):
            variances = np.full(np.shape(means), variances)
        if variances is not None and (covariances is not None or np.shape(variances) != np.shape(means)):
            raise ValueError(
                f"variances need the shape of the means, {np.shape(means)}, and no covariances beside them"
            )
        sigma = _for_each(covariances, np.shape(means))
        super().__init__(weights, means, sigma, density, noise, variances=variances, columns=columns, na=na)
        if not self._shapes_agree():
            raise MismatchError(weights, means, covariances)
        if noise is not None:
            _check_noise(noise, self.d)
        if len(columns) not in (0, self.d) or isinstance(columns, str):
            raise ValueError(f"columns must be a list of {self.d} names, one for each dimension")

    def _shapes_agree(self) -> bool:
        if self.means.ndim != 2:
            return False
        k, d = self.means.shape
        return self.weights.shape == (k,) and self.sigma.shape in ((k, d, d), (k, 1, d))

    @classmethod
    def from_scikit_learn(cls, model: Any) -> bare.Mixture:
        """The mixture of a fitted GaussianMixture."""
        if not hasattr(model, "covariance_type"):
            raise ValueError(f"expected a Mixture or a fitted GaussianMixture, not {type(model).__name__}")
        if not hasattr(model, "covariances_"):
            raise ValueError(f"this {type(model).__name__} has not been fitted; call its fit first")
        return super().from_scikit_learn(model)

    def sample(self, m: int, seed: int = 0, *, columns: Sequence[str] = ()) -> Dataset:
        """m points drawn from it. Their `classes` are their components, from 1, and it is their `truth`."""
        return sample(self, m, seed, columns or self.columns)

    def predict(self, points: Any) -> Indices:
        """For each point, the index (from 0) of the component most likely to have made it; noise is -1."""
        return self.labels(self.predict_proba(points))

    def predict_proba(self, points: Any) -> Array:
        """The responsibilities g, as (m, k). With noise they have one more column, the last."""
        g, _ = judged(self, points)
        return g

    def impute(self, points: Any) -> Array:
        """The points as (m, d), with each NaN replaced by its expectation, given the rest of its row."""
        return filled(self, points)

    def score_samples(self, points: Any) -> Array:
        """ln p(xᵢ), as (m,)."""
        _, log_p = judged(self, points)
        return log_p

    def score(self, points: Any) -> float:
        """The mean of ln p(xᵢ)."""
        return float(self.score_samples(points).mean())

    def table(self, columns: Sequence[str] = ()) -> Table:
        """A row for each component, numbered from 1 as in the pictures. A wide one prints with `columns`."""
        return component_table(self, columns)

    def __repr__(self) -> str:
        density = "" if self.density == GAUSSIAN else f", density={self.density.name!r}"
        noise = f", noise={show(self.noise.weight)}" if self.noise else ""
        return f"Mixture(k={self.k}, d={self.d}, weights={show(self.weights)}{density}{noise})"

    def _repr_html_(self) -> str:
        return self.table().html(caption=f"Mixture: k = {self.k}, d = {self.d}")


def _for_each(covariances: Any, shape_of_means: tuple[int, ...]) -> Any:
    """One shared Σ as a copy for each component; or else the covariances as they are."""
    k, d, *_ = (*shape_of_means, 1)
    is_shared = covariances is not None and np.shape(covariances) == (d, d)
    return np.broadcast_to(covariances, (k, d, d)) if is_shared else covariances


def is_mixture(given: Any) -> bool:
    """Whether this is a Mixture, or a model that `Mixture.of` is meant for."""
    return hasattr(type(given), "predict_proba")


def _check_noise(noise: Any, d: int) -> None:
    if not isinstance(noise, Noise):
        raise ValueError(
            "a Mixture's noise needs its box: give emviz.engine.Noise(weight, low, high), with the "
            "corners low and high; or fit with noise=True"
        )
    if noise.low.shape != noise.high.shape or not (noise.low < noise.high).all():
        raise ValueError("the noise's box needs corners low and high, with low below high in every column")
    if noise.low.shape != (d,):
        raise ValueError(f"the noise's box has {noise.low.size} sides but the means have {d}")


def _snapshot_as_text(now: Snapshot) -> str:
    where = f"phase={now.phase!r}, iteration={now.iteration}, stage={now.stage}"
    return f"Snapshot({where}, k={now.k}, log_likelihood={show(now.log_likelihood)})"


def _snapshot_as_html(now: Snapshot) -> str:
    caption = f"Snapshot: {now.phase}, iteration {now.iteration}, log L = {show(now.log_likelihood)}"
    return component_table(now.mixture).html(caption)


# What the engine makes goes straight to users, and the engine may not import this package. So it is told here
# which class to make its mixtures of, and how its snapshots print.
bare.Mixture.made_as = Mixture
Snapshot.__repr__ = _snapshot_as_text  # type: ignore[assignment]
Snapshot._repr_html_ = _snapshot_as_html  # type: ignore[attr-defined]
