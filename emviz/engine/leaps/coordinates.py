"""The way from one mixture to another as a vector, so that steps can be added and scaled.

Each parameter is measured in the standard error that it would have if the labels were known. Units then do
not matter, and EM's step is the slope of log L. Roots and logarithms keep every weight and variance positive,
however far a step goes.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Array, Mask
from ..covariances import diagonals, is_diagonal, roots, times, whiteners
from ..densities import Density
from ..stack import Stack


@dataclass(frozen=True)
class Coordinates:
    """Turns changes in n mixtures, of one density and fitted to m points, into steps (n, p) and back."""

    density: Density
    m: int

    def step(self, start: Stack, end: Stack) -> Array:
        """The step that leads from some mixtures to others."""
        weights = 2 * np.sqrt(self.m) * (np.sqrt(end.weights) - np.sqrt(start.weights))
        if self.density.has_covariances:
            whiten = whiteners(roots(start.sigma))
            means = times(whiten, end.means - start.means)
            components = np.concatenate([means, _stretch(whiten, roots(end.sigma))], axis=2)
        else:
            components = self.density.evened(end.means) - self.density.evened(start.means)
        components *= self._root_counts(start) * start.own[..., None]
        return np.column_stack([weights, components.reshape(len(weights), -1)])

    def moved(self, start: Stack, step: Array) -> Stack:
        """The mixtures to which a step leads."""
        n, k, d = start.means.shape
        of_weights, of_components = np.split(step, [start.weights.shape[1]], axis=1)
        weights = (np.sqrt(start.weights) + of_weights / (2 * np.sqrt(self.m))) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        components = of_components.reshape(n, k, -1) / self._root_counts(start)
        if not self.density.has_covariances:
            means = self.density.unevened(self.density.evened(start.means) + components)
            return Stack(weights, means, self.density.sigma_at(means), start.ks)
        factors = roots(start.sigma)
        means = start.means + times(factors, components[..., :d])
        return Stack(weights, means, _stretched(factors, components[..., d:]), start.ks)

    def reach(self, start: Stack, step: Array) -> Array:
        """The largest change that a step makes in any component, in that component's own widths, as (n,)."""
        components = step[:, start.weights.shape[1] :].reshape(*start.means.shape[:2], -1)
        return np.abs(components / self._root_counts(start)).max(axis=(1, 2))

    def _root_counts(self, stack: Stack) -> Array:
        """√Nⱼ as (n, k, 1). One point more keeps it above 0."""
        return np.sqrt(self.m * stack.weights[:, : stack.k, None] + 1)


def _stretch(whiten: Array, factors: Array) -> Array:
    """The step from one Σ to another: the logarithms of d scales, and then any shears."""
    if is_diagonal(factors):
        return np.sqrt(2) * np.log(diagonals(whiten * factors))
    stretch = whiten @ factors  # lower triangular, and I for no change
    shears = stretch[:, :, _below_diagonal(factors.shape[-1])]
    return np.concatenate([np.sqrt(2) * np.log(diagonals(stretch)), shears], axis=2)


def _stretched(factors: Array, step: Array) -> Array:
    """The Σ to which a `_stretch` leads from the one with these Cholesky factors."""
    d = factors.shape[-1]
    scales = np.exp(step[..., :d] / np.sqrt(2))
    if is_diagonal(factors):
        return (factors * scales[..., None, :]) ** 2
    stretch = scales[..., None] * np.eye(d)
    stretch[:, :, _below_diagonal(d)] = step[..., d:]
    factors = factors @ stretch
    return factors @ factors.swapaxes(2, 3)


@cache
def _below_diagonal(d: int) -> Mask:
    return np.tri(d, k=-1, dtype=bool)
