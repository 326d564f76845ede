"""The Gaussian density.

φ(x; μ, Σ) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / √((2π)ᵈ det Σ)
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices, Mask, weighted_means
from ..covariances import (
    MOST_TILTED,
    diagonals,
    in_form,
    is_diagonal,
    outer,
    roots,
    squared_distances,
    times,
    weighted_scatters,
    whiteners,
)
from ..gaps.apart import never_together, unlinked
from .density import Density
from .products import Products

SHRINKAGE = 0.01  # κ: how many points the prior's mean is worth


@dataclass(frozen=True)
class Gaussian(Density):
    name = "gaussian"
    has_covariances = True
    can_collapse = True

    def log_phi(self, points: Array, means: Array, sigma: Array) -> Array:
        L = roots(sigma)  # Σ = L Lᵀ                                             (k, d, d)
        distances = squared_distances(points, means, L)  # (x − μ)ᵀ Σ⁻¹ (x − μ)  (m, k)
        log_det = 2 * np.log(diagonals(L)).sum(axis=1)  # ln det Σ               (k,)
        return -0.5 * (distances + (points.shape[1] * np.log(2 * np.pi) + log_det))

    def fit(self, points: Array, shares: Array, *, diagonal: bool = False) -> tuple[Array, Array]:
        """The weighted mean and covariance, where the shares are gᵢⱼ / Nⱼ.

        μⱼ = Σᵢ gᵢⱼ xᵢ / Nⱼ
        Σⱼ = Σᵢ gᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Nⱼ
        """
        means = weighted_means(points, shares)  # (k, d)
        sigma = weighted_scatters(points, shares, means, diagonal=diagonal)  # (k, d, d)
        return means, sigma

    def statistics(self, points: Array, *, diagonal: bool) -> Products:
        return Products(points, diagonal=diagonal)

    def sample(self, mean: Array, sigma: Array, m: int, random: np.random.RandomState) -> Array:
        z = random.standard_normal((m, len(mean)))
        L = roots(sigma)
        return mean + (z * L if is_diagonal(L) else z @ L.T)

    def prior(self, points: Array) -> "NormalInverseWishart":
        m, d = points.shape
        (mean,), (sigma,) = self.fit(points, np.full((m, 1), 1 / m), diagonal=d > MOST_TILTED)
        return NormalInverseWishart(mean, sigma * m / max(1, m - 1))


@dataclass(frozen=True, eq=False)
class NormalInverseWishart:
    """mclust's default prior (Fraley and Raftery 2007), from the data's mean μ₀ and covariance S₀.

    Σ ~ inverse Wishart, with d + 2 degrees of freedom and the scale Λ = S₀ / k^(2/d)
    μ ~ N(μ₀, Σ / κ)

    On wide data so many degrees of freedom would crush every variance. There S₀ is diagonal, and each column
    has a prior of its own, with 1 for d but in the scale.

    Where the data say nothing of a correlation, this prior alone would drive it to nearly ±1. So columns that
    are `apart`, which no point has together, are held independent, given the rest.
    """

    mean: Array
    sigma: Array
    apart: Mask | None = None  # (d, d)

    def knowing(self, points: Array) -> "NormalInverseWishart":
        """The same prior, for points with these gaps."""
        if is_diagonal(self.sigma) or not (apart := never_together(points)).any():
            return self
        return NormalInverseWishart(self.mean, unlinked(self.sigma, apart), apart)

    def scale(self, k: int) -> Array:
        """Λ, for a mixture of k components."""
        return self.sigma / k ** (2 / len(self.mean))

    def means(self, N: Array, means: Array) -> Array:
        """μⱼ = (Nⱼ x̄ⱼ + κ μ₀) / (Nⱼ + κ)"""
        return means + (SHRINKAGE / (N + SHRINKAGE))[..., None] * (self.mean - means)

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        """Σⱼ = (Nⱼ Sⱼ + Λⱼ) / (Nⱼ + 2 d + 4)"""
        worth = N + 2 * self._d + 4
        scatters: Array = N[..., None, None] * S + self._scatters(means, ks, diagonal=is_diagonal(S))
        if self.apart is not None and not is_diagonal(S):
            scatters = unlinked(scatters, self.apart)
        return scatters / worth[..., None, None], worth

    def log_density(self, means: Array, sigma: Array, ks: Indices) -> Array:
        """ln p(θⱼ) = −½ ((2 d + 4) ln det Σⱼ + tr Σⱼ⁻¹ Λⱼ), and a constant."""
        L = roots(sigma)
        whiten = whiteners(L)
        log_dets = 2 * np.log(diagonals(L)).sum(axis=2)
        # As sums of squares, the traces keep their digits under a very thin Σ.
        if is_diagonal(sigma):
            of_data = (diagonals(whiten) ** 2) @ diagonals(self.sigma)
        else:
            of_data = ((whiten @ self._root) ** 2).sum(axis=(2, 3))
        of_means = (times(whiten, means - self.mean) ** 2).sum(axis=2)
        traces = of_data / ks[:, None] ** (2 / len(self.mean)) + SHRINKAGE * of_means
        return self._constants(ks)[:, None] - ((2 * self._d + 4) * log_dets + traces) / 2

    def _scatters(self, means: Array, ks: Indices, *, diagonal: bool) -> Array:
        """Λⱼ = Λ + κ (μⱼ − μ₀)(μⱼ − μ₀)ᵀ"""
        scales = in_form(self.sigma, diagonal=diagonal) / ks[:, None, None, None] ** (2 / len(self.mean))
        return scales + SHRINKAGE * outer(means - self.mean, diagonal=diagonal)

    def _constants(self, ks: Indices) -> Array:
        """What makes the prior integrate to 1. Flat data leave out ln det Λ, since it is then improper."""
        if self._log_det is None:
            return np.full(len(ks), self._log_norm)
        return self._log_norm + (self._d + 2) / 2 * (self._log_det - 2 * np.log(ks))

    @cached_property
    def _root(self) -> Array:
        """A square root of S₀, which may be singular."""
        deviations = np.sqrt(diagonals(self.sigma))
        scales = np.where(deviations > 0, deviations, 1)
        variances, axes = np.linalg.eigh(self.sigma / np.outer(scales, scales))
        return scales[:, None] * axes * np.sqrt(np.maximum(variances, 0))

    @property
    def _d(self) -> int:
        """How many columns have one prior between them."""
        return len(self.sigma)

    @cached_property
    def _log_norm(self) -> float:
        d = self._d
        log_gamma = d * (d - 1) / 4 * math.log(math.pi) + sum(math.lgamma((d + 2 - a) / 2) for a in range(d))
        return len(self.mean) / d * (d / 2 * math.log(SHRINKAGE / (2 * math.pi)) - log_gamma)

    @cached_property
    def _log_det(self) -> float | None:
        """ln det (S₀ / 2), or None if the data are flat."""
        blocks = self.sigma.reshape(-1, 1, 1) if is_diagonal(self.sigma) else self.sigma[None]
        signs, log_dets = np.linalg.slogdet(blocks / 2)
        return float(log_dets.sum()) if (signs > 0).all() else None


GAUSSIAN = Gaussian()
