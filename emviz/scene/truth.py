"""What is known of where some data came from."""

import numpy as np

from ..engine import Density, Floor, Mixture, e_step, m_step
from ..engine.arrays import Indices
from ..engine.covariances import MOST_TILTED, is_diagonal
from ..engine.densities import GAUSSIAN
from ..engine.gaps.filling import stand_in
from ..graphics.theme import COLOURS
from ..results import Dataset
from ..results.class_counts import numbered
from ..results.matching import matched
from ..results.new_points import checked

ROUNDS = 60  # of EM, for classes whose points have gaps


def origins(data: Dataset) -> Indices:
    """For each point, the index of its class, or -1. A class numbered j is the truth's component j."""
    if data.classes is None:
        return np.full(len(data), -1)
    names, indices = numbered(data.classes)
    if data.truth and set(names) <= {-1, *range(1, data.truth.k + 1)}:
        numbers = np.append(names, 0).astype(np.intp)[indices]  # a point with no class gets the 0
        return np.maximum(numbers - 1, -1)
    return indices


def knows_truth(data: Dataset) -> bool:
    """Whether there is anything to lay under a fit."""
    return data.truth is not None or 0 <= origins(data).max(initial=-1) < len(COLOURS)


def true_mixture(data: Dataset, density: Density = GAUSSIAN) -> Mixture:
    """The mixture that made the points; or else a component of this density for each class."""
    if not knows_truth(data):
        raise ValueError(
            f"truth needs data that were drawn from a mixture, or that have up to {len(COLOURS)} classes; "
            "give them with the option classes, or leave truth out"
        )
    floor = Floor.coarse(data.points)
    if data.truth:
        truth = checked(data.truth, "the truth")
        if truth.density.has_covariances or not density.has_covariances:
            return truth
    else:
        indices = origins(data)
        g = np.eye(indices.max() + 1)[indices[indices >= 0]]
        is_wide = len(data.columns) > MOST_TILTED
        points = data.points[indices >= 0]
        truth = m_step(stand_in(data.points)[indices >= 0], g, density, diagonal=is_wide)
        for _ in range(ROUNDS if data.has_gaps else 0):
            truth = m_step(points, g, density, before=_above_floor(truth, floor, density))
    return _above_floor(truth, floor, density)


def _above_floor(truth: Mixture, floor: Floor, density: Density) -> Mixture:
    """A class, or a count's component, may have no width along a column; no ellipse could show that."""
    floor = floor.upright if is_diagonal(truth.sigma) else floor
    return truth.changed(sigma=floor.clip(truth.sigma), density=density)


def like_components(indices: Indices, data: Dataset, fit: Mixture) -> Indices:
    """Classes, numbered as the components that they mostly end in, so that they keep their colours."""
    known = (indices >= 0) & (indices < len(COLOURS))
    shared = np.eye(len(COLOURS))[indices[known]].T @ e_step(data.points[known], fit)[:, : fit.k]
    components = np.full(len(indices), -1)
    components[known] = np.array(matched(shared))[indices[known]]
    return components
