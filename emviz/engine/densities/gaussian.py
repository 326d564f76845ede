"""The Gaussian density.

φ(x; μ, Σ) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / √((2π)ᵈ det Σ)
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices, weighted_means
from ..covariances import (
    MOST_TILTED,
    diagonals,
    in_form,
    invert,
    is_diagonal,
    outer,
    roots,
    squared_distances,
    weighted_scatters,
)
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
        """With shares gᵢⱼ / Nⱼ:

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
    """

    mean: Array
    sigma: Array

    def means(self, N: Array, means: Array) -> Array:
        """μⱼ = (Nⱼ x̄ⱼ + κ μ₀) / (Nⱼ + κ)"""
        return means + (SHRINKAGE / (N + SHRINKAGE))[..., None] * (self.mean - means)

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        """Σⱼ = (Nⱼ Sⱼ + Λⱼ) / (Nⱼ + 2 d + 4)"""
        worth = N + 2 * len(self.mean) + 4
        scatters = N[..., None, None] * S + self._scatters(means, ks, diagonal=is_diagonal(S))
        return scatters / worth[..., None, None], worth

    def log_density(self, means: Array, sigma: Array, ks: Indices) -> Array:
        """ln p(θⱼ) = −½ ((2 d + 4) ln det Σⱼ + tr Σⱼ⁻¹ Λⱼ), and a constant."""
        inverses, log_dets = invert(sigma)
        scatters = self._scatters(means, ks, diagonal=is_diagonal(sigma))
        traces = np.einsum("njab,njab->nj", inverses, scatters)
        return self._constants(ks)[:, None] - ((2 * len(self.mean) + 4) * log_dets + traces) / 2

    def _scatters(self, means: Array, ks: Indices, *, diagonal: bool) -> Array:
        """Λⱼ = Λ + κ (μⱼ − μ₀)(μⱼ − μ₀)ᵀ"""
        scales = in_form(self.sigma, diagonal=diagonal) / ks[:, None, None, None] ** (2 / len(self.mean))
        return scales + SHRINKAGE * outer(means - self.mean, diagonal=diagonal)

    def _constants(self, ks: Indices) -> Array:
        """What makes the prior integrate to 1. Flat data leave out ln det Λ, since it is then improper."""
        if self._log_det is None:
            return np.full(len(ks), self._log_norm)
        return self._log_norm + (len(self.mean) + 2) / 2 * (self._log_det - 2 * np.log(ks))

    @cached_property
    def _log_norm(self) -> float:
        d = len(self.mean)
        log_gamma = d * (d - 1) / 4 * math.log(math.pi) + sum(math.lgamma((d + 2 - a) / 2) for a in range(d))
        return d / 2 * math.log(SHRINKAGE / (2 * math.pi)) - log_gamma

    @cached_property
    def _log_det(self) -> float | None:
        """ln det (S₀ / 2), or None if the data are flat."""
        blocks = self.sigma.reshape(-1, 1, 1) if is_diagonal(self.sigma) else self.sigma[None]
        signs, log_dets = np.linalg.slogdet(blocks / 2)
        return float(log_dets.sum()) if (signs > 0).all() else None


GAUSSIAN = Gaussian()
