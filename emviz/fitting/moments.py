"""The sums over the points that EM needs, for many mixtures at once.

A component is packed into one row of numbers, so that a large stack can meet the points a few mixtures at a
time, within the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from ..engine import Floor, Mixture, m_step
from ..engine.arrays import Array, invert
from ..engine.basic import EMPTY, log_terms

MOST_PRODUCTS = 10_000_000  # numbers to keep
MOST_THINNESS = 1e12  # a variance as a difference of squares loses this many of its 1e16 parts


class Stack(NamedTuple):
    """n mixtures of k components."""

    weights: Array  # (n, k)
    means: Array  # (n, k, d)
    covariances: Array  # (n, k, d, d)


class Products:
    """Keeps each point's 1, x and x xᵀ. Both steps are linear in those, so each is one matrix product."""

    def __init__(self, points: Array) -> None:
        m, d = points.shape
        self._origin = points[0] + (points - points[0]).mean(axis=0)
        x = (points - self._origin).T
        self._a, self._b = a, b = np.triu_indices(d)
        self._products = np.concatenate([np.ones((1, m)), x, x[a] * x[b]])  # (1 + d + d (d + 1) / 2, m)
        self._transposed = self._products.T.copy()
        self._halves = np.where(a == b, -0.5, -1.0)
        self._rows = np.empty((d, d), dtype=np.intp)  # where each entry of x xᵀ is
        self._rows[a, b] = self._rows[b, a] = 1 + d + np.arange(len(a))

    def pack(self, stack: Stack) -> Array:
        """For each component, the factors of 1, x and x xᵀ in ln w φ(x; θ)."""
        means = stack.means - self._origin
        precisions, pivots = invert(stack.covariances)
        linear = np.einsum("njab,njb->nja", precisions, means)
        constant = np.log(np.maximum(stack.weights, 1e-300))
        constant -= 0.5 * np.einsum("nja->nj", np.log(2 * np.pi * pivots) + linear * means)
        return np.concatenate(
            [constant[..., None], linear, precisions[..., self._a, self._b] * self._halves], 2
        )

    def log_terms(self, packed: Array) -> Array:
        """ln wⱼ φ(xᵢ; θⱼ), with a row for each component."""
        return packed @ self._products

    def sums(self, g: Array) -> Array:
        """For each row of g, the sums of g, g x and g x xᵀ."""
        return g @ self._transposed

    def unpack(self, sums: Array) -> Stack:
        """The unconstrained M-step."""
        averages = sums / np.maximum(sums[..., :1], EMPTY)
        means = averages[..., 1 : 1 + len(self._origin)]
        covariances = averages[..., self._rows] - means[..., :, None] * means[..., None, :]
        return Stack(sums[..., 0] / len(self._transposed), means + self._origin, covariances)


class Deviations:
    """The same by the engine's own formulas, which are slower but lose no digits. A row is w, μ and Σ."""

    def __init__(self, points: Array) -> None:
        self._points = points

    def pack(self, stack: Stack) -> Array:
        w, means, sigma = stack
        return np.concatenate([w[..., None], means, sigma.reshape(*w.shape, -1)], axis=-1)

    def log_terms(self, packed: Array) -> Array:
        return log_terms(self._points, Mixture(*self.unpack(packed))).T

    def sums(self, g: Array) -> Array:
        return self.pack(Stack(*m_step(self._points, g.T).parts))

    def unpack(self, packed: Array) -> Stack:
        d = self._points.shape[1]
        return Stack(
            packed[..., 0], packed[..., 1 : 1 + d], packed[..., 1 + d :].reshape(*packed.shape[:-1], d, d)
        )


def moments_of(points: Array, floor: Floor) -> Products | Deviations:
    """The quickest way that is exact enough for these points, and fits in memory."""
    m, d = points.shape
    suits = m * (d + 1) * (d + 2) / 2 <= MOST_PRODUCTS and floor.thinness <= MOST_THINNESS
    return Products(points) if suits else Deviations(points)
