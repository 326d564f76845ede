"""The Gaussian density.

φ(x; μ, Σ) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / √((2π)ᵈ det Σ)
"""

import math
from dataclasses import dataclass

import numpy as np

from .. import arrays
from ..arrays import Array, Indices
from .base import Density

SHRINKAGE = 0.01  # κ: how many points the prior's mean is worth


@dataclass(frozen=True)
class Gaussian(Density):
    name = "gaussian"

    def log_phi(self, points: Array, means: Array, covariances: Array) -> Array:
        L = np.linalg.cholesky(covariances)  # Σ = L Lᵀ                                 (k, d, d)
        distances = arrays.squared_distances(points, means, L)  # (x − μ)ᵀ Σ⁻¹ (x − μ)  (m, k)
        log_det = 2 * np.log(L.diagonal(axis1=1, axis2=2)).sum(axis=1)  # ln det Σ      (k,)
        return -0.5 * (distances + (points.shape[1] * np.log(2 * np.pi) + log_det))

    def fit(self, points: Array, shares: Array) -> tuple[Array, Array]:
        """With shares gᵢⱼ / Nⱼ:

        μⱼ = Σᵢ gᵢⱼ xᵢ / Nⱼ
        Σⱼ = Σᵢ gᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Nⱼ
        """
        means = arrays.weighted_means(points, shares)  # (k, d)
        covariances = arrays.weighted_scatters(points, shares, means)  # (k, d, d)
        return means, covariances

    def parameters(self, d: int) -> int:
        return d + d * (d + 1) // 2

    def sample(self, mean: Array, covariance: Array, m: int, random: np.random.RandomState) -> Array:
        return mean + random.standard_normal((m, len(mean))) @ np.linalg.cholesky(covariance).T

    def prior(self, points: Array) -> "NormalInverseWishart":
        m = len(points)
        (mean,), (covariance,) = self.fit(points, np.full((m, 1), 1 / m))
        return NormalInverseWishart(mean, covariance * m / max(1, m - 1))


@dataclass(frozen=True, eq=False)
class NormalInverseWishart:
    """mclust's default prior (Fraley and Raftery 2007), from the data's mean μ₀ and covariance S₀.

    Σ ~ inverse Wishart, with d + 2 degrees of freedom and the scale Λ = S₀ / k^(2/d)
    μ ~ N(μ₀, Σ / κ)
    """

    mean: Array
    covariance: Array

    def means(self, N: Array, means: Array) -> Array:
        """μⱼ = (Nⱼ x̄ⱼ + κ μ₀) / (Nⱼ + κ)"""
        return means + (SHRINKAGE / (N + SHRINKAGE))[..., None] * (self.mean - means)

    def covariances(self, N: Array, means: Array, S: Array, ks: Indices) -> tuple[Array, Array]:
        """Σⱼ = (Nⱼ Sⱼ + Λⱼ) / (Nⱼ + 2 d + 4)"""
        worth = N + 2 * len(self.mean) + 4
        return (N[..., None, None] * S + self._scatters(means, ks)) / worth[..., None, None], worth

    def log_density(self, means: Array, covariances: Array, ks: Indices) -> Array:
        """ln p(θⱼ) = −½ ((2 d + 4) ln det Σⱼ + tr Σⱼ⁻¹ Λⱼ), and a constant.

        That leaves out ln det Λ wherever the data are flat, since the prior is then improper.
        """
        d = len(self.mean)
        freedom = d + 2
        inverses, pivots = arrays.invert(covariances)
        traces = (inverses * self._scatters(means, ks)).sum(axis=(2, 3))
        varying = (freedom + d + 2) * np.log(pivots).sum(axis=2) + traces  # (n, k)
        signs, log_dets = np.linalg.slogdet(self._scales(ks) / 2)  # (n, 1)
        gammas = d * (d - 1) / 4 * math.log(math.pi) + sum(math.lgamma((freedom - a) / 2) for a in range(d))
        constant = d / 2 * math.log(SHRINKAGE / (2 * math.pi)) - gammas
        return constant + freedom / 2 * np.where(signs > 0, log_dets, 0) - varying / 2

    def _scales(self, ks: Indices) -> Array:
        """Λ = S₀ / k^(2/d), as (n, 1, d, d)."""
        return self.covariance / ks[:, None, None, None] ** (2 / len(self.mean))

    def _scatters(self, means: Array, ks: Indices) -> Array:
        """Λⱼ = Λ + κ (μⱼ − μ₀)(μⱼ − μ₀)ᵀ"""
        offsets = means - self.mean
        return self._scales(ks) + SHRINKAGE * offsets[..., :, None] * offsets[..., None, :]


GAUSSIAN = Gaussian()
