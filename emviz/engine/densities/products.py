"""The Gaussian's sufficient statistics: 1, x and the products x xᵀ; or for a diagonal Σ, 1, x and x².

Multiply out (x − μ)ᵀ Σ⁻¹ (x − μ), and ln φ is linear in them:

    ln φ = −½ (ln det 2πΣ + μᵀ Σ⁻¹ μ)  +  (Σ⁻¹ μ)ᵀ x  −  ½ Σₐ Σᵦ (Σ⁻¹)ₐᵦ xₐ xᵦ

And a component's parameters follow from their averages over its share of the points:

    μ = mean(x),    Σ = mean(x xᵀ) − μ μᵀ

Both lose (μ / σ)² of their digits. So x is measured from the middle of the data.
"""

import numpy as np

from ..arrays import Array, Mask
from ..covariances import diagonals, invert, outer, times

MIDDLE_OF = 100  # points


class Products:
    """The Gaussian's Statistics for one set of points, and one form of Σ."""

    def __init__(self, points: Array, *, diagonal: bool) -> None:
        m, d = points.shape
        some = np.sort(points[:: 1 + m // MIDDLE_OF], axis=0)
        self._origin = some[len(some) // 2]
        self._diagonal = diagonal
        self._minus_halves = np.full(d, -0.5)
        self._log_norm = d / 2 * np.log(2 * np.pi)
        # Each product xₐ xᵦ is made once, with a ≤ b. So where a < b, it stands for two entries of x xᵀ.
        self._a, self._b = (np.arange(d), np.arange(d)) if diagonal else np.triu_indices(d)
        self._halves = np.where(self._a == self._b, -0.5, -1.0)
        self._entries = self._b if diagonal else d * self._a + self._b  # where each is in a flattened Σ
        self._rows = np.empty((1 if diagonal else d, d), dtype=np.intp)  # where each entry of Σ is in T
        self._rows.flat[self._entries] = 1 + d + np.arange(len(self._a))
        if not diagonal:
            self._rows[self._b, self._a] = self._rows[self._a, self._b]

    def of(self, points: Array) -> Array:
        x = (points - self._origin).T  # (d, m)
        return np.vstack([np.ones(len(points)), x, x[self._a] * x[self._b]])

    def coefficients(self, means: Array, sigma: Array, most_loss: float) -> tuple[Array, Mask]:
        mu = means - self._origin
        inverses, log_dets = invert(sigma)
        linear = times(inverses, mu)
        constant = (linear * mu) @ self._minus_halves - 0.5 * log_dets - self._log_norm
        quadratic = inverses.reshape(*log_dets.shape, -1).take(self._entries, axis=-1) * self._halves
        loss = diagonals(inverses) * (mu * mu + diagonals(sigma))
        return np.concatenate([constant[..., None], linear, quadratic], axis=-1), loss > most_loss

    def parameters(self, averages: Array, most_loss: float) -> tuple[Array, Array, Mask]:
        mu = averages[..., 1 : 1 + len(self._origin)].copy()  # numpy is quicker on numbers that lie together
        sigma = averages.take(self._rows, axis=-1) - outer(mu, diagonal=self._diagonal)
        return mu + self._origin, sigma, mu * mu > most_loss * diagonals(sigma)
