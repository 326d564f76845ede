"""The axes of covariance matrices, to full precision whatever the columns' units.

Beside a column 1e7 times larger, an axis leans by 1e-7 and a variance is 1e-14 of the other. LAPACK's errors
are that large. Turning one plane at a time, by an angle worked out from that plane alone, loses nothing.
"""

from functools import cache

import numpy as np

from ..arrays import Array, Indices
from ..covariances import diagonals

RELIABLE = 1e-8  # LAPACK's eigenvalues are good down to this share of the largest
MOST_SWEEPS = 30


def eigen(S: Array) -> tuple[Array, Array]:
    """The eigenvalues (…, d), ascending, and eigenvectors (…, d, d) of positive definite matrices."""
    v, D = np.linalg.eigh(S)
    doubtful = v[..., 0] < RELIABLE * v[..., -1]
    if doubtful.any():
        v[doubtful], D[doubtful] = _jacobi(S[doubtful])
    return v, D


def compose(D: Array, variances: Array) -> Array:
    """D diag(v) Dᵀ. The last digits of its diagonal are raised, so that rounding leaves it positive."""
    d = D.shape[-1]
    sigma = (D * variances[..., None, :]) @ D.swapaxes(-1, -2)
    return (sigma + sigma.swapaxes(-1, -2)) * (0.5 + 2e-15 * d * np.eye(d))


def along(D: Array, S: Array) -> Array:
    """Dᵀ S D: the matrices S, seen along the axes D."""
    return D.swapaxes(-1, -2) @ S @ D


def rotation(angles: Array) -> Array:
    """The rotation that turns each plane (p, q) by its angle, for angles (…, d, d) with θ_qp = −θ_pq.

    This is Cayley's transform. It is exact for one plane, and for several that have no axis in common.
    """
    half = np.tan(angles / 2)
    identity = np.eye(angles.shape[-1])
    return np.linalg.solve(identity + half, identity - half)


def _jacobi(S: Array) -> tuple[Array, Array]:
    """Jacobi's method, for matrices (n, d, d)."""
    d = S.shape[-1]
    T = S
    D = np.broadcast_to(np.eye(d), S.shape)
    for _ in range(MOST_SWEEPS):
        spreads = np.sqrt(np.abs(diagonals(T)))
        if (np.abs(np.triu(T, 1)) <= 1e-14 * spreads[:, :, None] * spreads[:, None]).all():
            break
        for p, q in _planes(d):
            gap = T[:, p, p] - T[:, q, q]
            angles = np.zeros(S.shape)
            angles[:, p, q] = np.arctan2(np.copysign(2, gap) * T[:, p, q], np.abs(gap)) / 2  # the lesser turn
            turn = rotation(angles - angles.swapaxes(1, 2))
            T = along(turn, T)
            D = D @ turn
    order = np.argsort(diagonals(T))
    return np.take_along_axis(diagonals(T), order, 1), np.take_along_axis(D, order[:, None], 2)


@cache
def _planes(d: int) -> list[tuple[Indices, Indices]]:
    """Every pair of axes, in rounds. No axis is in a round twice, so a round's turns can be made at once."""
    p, q = np.triu_indices(d, 1)
    rounds = p ^ q
    return [(p[rounds == n], q[rounds == n]) for n in np.unique(rounds)]
