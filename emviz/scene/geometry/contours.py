"""Regions of high density: which levels to show, and their outlines."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator

from ...engine import Mixture, log_density
from ...engine.arrays import Array
from ...graphics.axis import Axis

SHARES = (0.95, 0.75, 0.5)
CELL = 8  # pixels between grid lines; ln p is nearly quadratic, so a coarse grid gives smooth outlines

Region = list[Array]  # closed lines; those round holes run the other way


def levels_holding(mixture: Mixture, shares: Sequence[float] = SHARES) -> Array:
    """ln p at the contours that hold each share of a 2-D mixture's probability, noise aside."""
    n = 1000  # a sunflower spiral: points spread evenly through a Gaussian's probability
    radii = np.sqrt(-2 * np.log((np.arange(n) + 0.5) / n))
    angles = np.arange(n) * np.pi * (3 - np.sqrt(5))
    spiral = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    points = mixture.means[:, None] + spiral @ np.linalg.cholesky(mixture.covariances).swapaxes(1, 2)
    log_p = log_density(points.reshape(-1, 2), mixture)
    order = np.argsort(-log_p)
    held = np.cumsum(np.repeat(mixture.weights / (mixture.weights.sum() or 1) / n, n)[order])
    return np.interp(shares, held, log_p[order])


def regions_above(
    mixture: Mixture, levels: Sequence[float], axes: Sequence[Axis], pixels: Sequence[float]
) -> list[Region]:
    """For each level, the part of the view where ln p is higher."""
    x = grid_lines(mixture, 0, axes[0], pixels[0])
    y = grid_lines(mixture, 1, axes[1], pixels[1])
    grid = np.empty((2, len(y), len(x)))
    grid[0] = x
    grid[1] = y[:, None]
    log_p = log_density(grid.reshape(2, -1).T, mixture).reshape(len(y), len(x))
    return regions(grid[0], grid[1], log_p, levels)


def regions(x: Array, y: Array, heights: Array, levels: Sequence[float]) -> list[Region]:
    """For each level, where a grid of heights is higher."""
    contours = contour_generator(x, y, heights, fill_type=FillType.ChunkCombinedOffset)
    found = []
    for level in levels:
        filled: Any = contours.filled(max(level, -1e300), np.inf)
        (vertices,), (starts,) = filled  # of the only chunk
        found.append([] if starts is None else np.split(vertices, starts[1:-1]))
    return found


def grid_lines(mixture: Mixture, j: int, axis: Axis, pixels: float) -> Array:
    """Even lines to just past the view's edges, and closer ones across each narrow component."""
    even = axis.value(np.linspace(-0.02, 1.02, int(pixels / CELL) + 2))
    sigmas = np.sqrt(mixture.variances[:, j])
    narrow = sigmas / axis.length * pixels < 2 * CELL
    if not narrow.any():
        return even
    offsets = np.linspace(-3.5, 3.5, 15 if mixture.d > 1 else 43)  # in σ
    close = (mixture.means[narrow, j, None] + sigmas[narrow, None] * offsets).ravel()
    lines = np.concatenate([even, close[(close > even[0]) & (close < even[-1])]])
    return np.unique(lines)
