"""The way from one mixture to another as a vector, so that steps can be added and scaled.

Each parameter is measured in the standard error that it would have if the labels were known. Units then do
not matter, and EM's step is the slope of log L. Roots and logarithms keep every weight and variance positive,
however far a step goes.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, diagonals, whiteners
from .densities import Density
from .stack import Stack


@dataclass(frozen=True)
class Coordinates:
    """For mixtures of one density, fitted to m points. Steps are (n, p), with a row for each mixture."""

    density: Density
    m: int

    def step(self, start: Stack, end: Stack) -> Array:
        """The step that leads from some mixtures to others."""
        weights = 2 * np.sqrt(self.m) * (np.sqrt(end.weights) - np.sqrt(start.weights))
        if self.density.has_covariances:
            whiten = whiteners(np.linalg.cholesky(start.covariances))
            means = (whiten @ (end.means - start.means)[..., None])[..., 0]
            stretch = whiten @ np.linalg.cholesky(end.covariances)  # lower triangular, and I for no change
            scales = np.sqrt(2) * np.log(diagonals(stretch))
            shears = stretch[:, :, np.tri(means.shape[2], k=-1, dtype=bool)]
            components = np.concatenate([means, scales, shears], axis=2)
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
            return start._replace(weights=weights, means=means)
        means, scales, shears = np.split(components, [d, 2 * d], axis=2)
        stretch = np.exp(scales / np.sqrt(2))[..., None] * np.eye(d)
        stretch[:, :, np.tri(d, k=-1, dtype=bool)] = shears
        old_factors = np.linalg.cholesky(start.covariances)
        factors = old_factors @ stretch
        means = start.means + (old_factors @ means[..., None])[..., 0]
        return Stack(weights, means, factors @ factors.swapaxes(2, 3), start.ks)

    def reach(self, start: Stack, step: Array) -> Array:
        """The largest change that a step makes in any component, in that component's own widths, as (n,)."""
        components = step[:, start.weights.shape[1] :].reshape(*start.means.shape[:2], -1)
        return np.abs(components / self._root_counts(start)).max(axis=(1, 2))

    def _root_counts(self, stack: Stack) -> Array:
        """√Nⱼ as (n, k, 1). One point more keeps it above 0."""
        return np.sqrt(self.m * stack.weights[:, : stack.k, None] + 1)
