"""The sums over the points that EM needs, for many mixtures at once.

Both classes give ln wⱼ φ(xᵢ; θⱼ) as (n, k, m), and turn g of that shape into each component's weight, mean
and covariance. Noise is one more component.
"""

import numpy as np

from ..engine import Assumptions
from ..engine.arrays import Array, Mask, diagonals, invert, weighted_means, weighted_scatters
from ..engine.basic import EMPTY
from ..engine.floor import EPSILON
from ..engine.stack import Stack

MOST_PRODUCTS = 10_000_000  # numbers to keep
MOST_CANCELLED = 1e9  # where terms this large cancel in ln φ, 7 of its 16 digits are left


class Formulas:
    """By the density's own formulas, which lose no digits."""

    def __init__(self, points: Array, assumptions: Assumptions) -> None:
        self._points, self._density, self._noise = points, assumptions.density, assumptions.noise

    def log_terms(self, stack: Stack) -> Array:
        n, k, d = stack.means.shape
        covariances = stack.covariances.reshape(n * k, *stack.covariances.shape[2:])
        logs = np.empty((*stack.weights.shape, len(self._points)))
        log_phis = self._density.log_phi(self._points, stack.means.reshape(n * k, d), covariances)
        logs[:, :k] = log_phis.T.reshape(n, k, -1)
        if self._noise:
            logs[:, k] = self._noise.log_phi
        logs += _log(stack.weights)[..., None]
        return logs

    def moments(self, g: Array) -> tuple[Array, Array, Array]:
        n, k, m = g.shape
        N = g.sum(axis=2)
        shares = (g / np.maximum(N, EMPTY)[..., None]).reshape(n * k, m).T
        means = weighted_means(self._points, shares).clip(*self._density.limits)
        if not self._density.has_covariances:
            return N / m, means.reshape(n, k, -1), np.empty((n, k, 0, 0))
        covariances = weighted_scatters(self._points, shares, means)
        return N / m, means.reshape(n, k, -1), covariances.reshape(n, k, *covariances.shape[1:])


class Products:
    """For Gaussians. Both steps are linear in each point's 1, x and x xᵀ, so each is one matrix product.

    A component is packed into one row of factors, so that a large stack can meet the points a few mixtures at
    a time, within the processor's cache.
    """

    def __init__(self, points: Array, assumptions: Assumptions) -> None:
        m, d = points.shape
        self._noise = assumptions.noise
        self._origin = points[0] + (points - points[0]).mean(axis=0)
        x = (points - self._origin).T
        self._a, self._b = a, b = np.triu_indices(d)
        self._products = np.concatenate([np.ones((1, m)), x, x[a] * x[b]])  # (1 + d + d (d + 1) / 2, m)
        self._transposed = self._products.T.copy()
        self._largest = np.abs(self._products).max(axis=1)
        self._halves = np.where(a == b, -0.5, -1.0)
        self._rows = np.empty((d, d), dtype=np.intp)  # where each entry of x xᵀ is
        self._rows[a, b] = self._rows[b, a] = 1 + d + np.arange(len(a))

    @staticmethod
    def suit(points: Array, assumptions: Assumptions) -> bool:
        """Whether the density is the Gaussian, and the products fit in memory."""
        m, d = points.shape
        return assumptions.density.has_covariances and m * (d + 1) * (d + 2) / 2 <= MOST_PRODUCTS

    def pack(self, stack: Stack) -> Array:
        """For each component, the factors of 1, x and x xᵀ in ln w φ(x; θ)."""
        k, d = stack.means.shape[1:]
        means = stack.means - self._origin
        precisions, pivots = invert(stack.covariances)
        linear = np.einsum("njab,njb->nja", precisions, means)
        packed = np.zeros((*stack.weights.shape, len(self._products)))
        packed[:, :, 0] = _log(stack.weights)
        packed[:, :k, 0] -= 0.5 * np.einsum("nja->nj", np.log(2 * np.pi * pivots) + linear * means)
        packed[:, :k, 1 : 1 + d] = linear
        packed[:, :k, 1 + d :] = precisions[..., self._a, self._b] * self._halves
        if self._noise:
            packed[:, k, 0] += self._noise.log_phi
        return packed

    def are_exact(self, packed: Array) -> Mask:
        """Which mixtures have no component so thin, beside the data's range, that too few digits are left."""
        return (np.abs(packed) @ self._largest).max(axis=1) < MOST_CANCELLED

    def log_terms(self, packed: Array) -> Array:
        n, k, q = packed.shape
        return (packed.reshape(n * k, q) @ self._products).reshape(n, k, -1)

    def sums(self, g: Array) -> Array:
        """For each component, the sums of g, g x and g x xᵀ."""
        n, k, m = g.shape
        return (g.reshape(n * k, m) @ self._transposed).reshape(n, k, -1)

    def moments(self, sums: Array) -> tuple[Array, Array, Array]:
        averages = sums / np.maximum(sums[..., :1], EMPTY)
        means = averages[..., 1 : 1 + len(self._origin)]
        squares = averages[..., self._rows]
        covariances = squares - means[..., :, None] * means[..., None, :]
        # Where the difference has lost every digit, a variance must not come out below 0.
        variances = np.einsum("...aa->...a", covariances)
        np.maximum(variances, 4 * EPSILON * diagonals(squares), out=variances)
        return sums[..., 0] / len(self._transposed), means + self._origin, covariances


def _log(weights: Array) -> Array:
    return np.log(np.maximum(weights, 1e-300))
