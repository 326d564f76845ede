"""Columns that no point has together. Their covariance has no part in log L."""

import numpy as np

from ..arrays import Array, Mask
from ..covariances import diagonals, outer

SWEEPS = 100  # at most
RIDGE = 1e-12  # for columns that are constant, or follow from each other
SETTLED = 1e-10  # the largest change of a correlation in a sweep


def never_together(points: Array) -> Mask:
    """For each pair of columns, whether no point has a value in both, as (d, d)."""
    seen = (~np.isnan(points)).astype(np.float32)
    return seen.T @ seen == 0


def unlinked(sigma: Array, apart: Mask) -> Array:
    """Each Σ (…, d, d), with the columns that are `apart` made independent, given the rest (Dempster 1972).

    For a column a, with the columns u that it is never seen with and the others o:  Σᵤₐ = Σᵤₒ Σₒₒ⁻¹ Σₒₐ
    """
    scales = outer(np.sqrt(diagonals(sigma)), diagonal=False)
    R = sigma / np.where(scales > 0, scales, 1)  # the correlations
    for _ in range(SWEEPS):
        before = R.copy()
        for a in np.flatnonzero(apart.any(axis=1)):
            u = np.flatnonzero(apart[a])
            o = np.flatnonzero(~apart[a] & (np.arange(len(apart)) != a))
            slopes = np.linalg.solve(R[..., o[:, None], o] + RIDGE * np.eye(len(o)), R[..., o, a, None])
            R[..., u, a] = R[..., a, u] = (R[..., u[:, None], o] @ slopes)[..., 0]
        if np.abs(R - before).max() < SETTLED:
            break
    return np.where(apart, R * scales, sigma)
