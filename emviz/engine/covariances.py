"""Arithmetic on Σ, in either of its two forms.

A Σ is kept as a whole matrix, (d, d). Where the columns are independent it is kept as only its diagonal,
(1, d), so that a thousand columns cost a thousand numbers and not a million. Every function here takes both
forms, with any further axes in front.
"""

from contextlib import suppress

import numpy as np

from .arrays import Array, Mask, deviations

MOST_TILTED = 100  # columns; with more, every Σ must be diagonal
FEW = 12  # matrices for each dimension: LAPACK is quicker on so few, and elimination in numpy on more
SIGNS = np.array([[1.0, -1.0], [-1.0, 1.0]])


def is_diagonal(sigma: Array) -> bool:
    """Whether Σ is kept as its diagonal. In one dimension it always is."""
    return sigma.shape[-2] == 1


def diagonals(sigma: Array) -> Array:
    """The variances, as (…, d)."""
    return sigma[..., 0, :] if is_diagonal(sigma) else sigma.diagonal(0, -2, -1)


def from_variances(variances: Array, *, diagonal: bool) -> Array:
    """The Σ that has these variances (…, d), and no correlations."""
    row = variances[..., None, :]
    return row if diagonal else row * np.eye(variances.shape[-1])


def in_form(sigma: Array, *, diagonal: bool) -> Array:
    """Σ as its diagonal, or as a whole matrix."""
    if is_diagonal(sigma) == diagonal:
        return sigma
    return from_variances(diagonals(sigma), diagonal=diagonal)


def outer(vectors: Array, *, diagonal: bool) -> Array:
    """v vᵀ, for vectors (…, d)."""
    row = vectors[..., None, :]
    return row * row if diagonal else vectors[..., :, None] * row


def times(matrices: Array, vectors: Array) -> Array:
    """A v, for matrices in either form and vectors (…, d)."""
    if is_diagonal(matrices):
        return matrices[..., 0, :] * vectors
    return (matrices @ vectors[..., None])[..., 0]


def roots(sigma: Array) -> Array:
    """The Cholesky factors L, with Σ = L Lᵀ. Those of a diagonal are the standard deviations."""
    return np.sqrt(sigma) if is_diagonal(sigma) else np.linalg.cholesky(sigma)


def whiteners(factors: Array) -> Array:
    """L⁻¹, for Cholesky factors L. It turns offsets from a mean into standard deviations."""
    if is_diagonal(factors):
        return 1 / factors
    # Inverting the upper triangle never swaps rows, so columns in very different units lose no digits.
    return np.linalg.inv(factors.swapaxes(-1, -2)).swapaxes(-1, -2)


def whitened(sigma: Array, whiten: Array) -> Array:
    """L⁻¹ Σ L⁻ᵀ: one Σ, measured in the widths of another."""
    if is_diagonal(sigma):
        return sigma * whiten**2
    return whiten @ sigma @ whiten.swapaxes(-1, -2)


def eigenvalues(sigma: Array) -> Array:
    """The variances along Σ's own axes, from the least up, as (…, d)."""
    return np.sort(diagonals(sigma)) if is_diagonal(sigma) else np.linalg.eigvalsh(sigma)


def longest_axis(sigma: Array) -> Array:
    """The direction in which one Σ is widest, as a unit vector (d,)."""
    if not is_diagonal(sigma):
        return np.linalg.eigh(sigma)[1][:, -1]
    axis = np.zeros(sigma.shape[-1])
    axis[np.argsort(sigma[0], kind="stable")[-1]] = 1
    return axis


def invert(sigma: Array) -> tuple[Array, Array]:
    """Σ⁻¹, and ln det Σ as (…)."""
    d = sigma.shape[-1]
    if is_diagonal(sigma):
        return 1 / sigma, np.log(sigma[..., 0, :]) @ np.ones(d)
    if d == 2:  # the usual case, in which the school formula is three times quicker
        det = _determinants(sigma)
        return sigma[..., ::-1, ::-1] * (SIGNS / det[..., None, None]), np.log(det)
    if sigma.size > FEW * d**3:
        return _eliminate(sigma)
    factors = roots(sigma)
    whiten = whiteners(factors)
    return whiten.swapaxes(-1, -2) @ whiten, 2 * np.log(diagonals(factors)).sum(axis=-1)


def _determinants(sigma: Array) -> Array:
    """The determinants of symmetric 2 x 2 matrices."""
    return sigma[..., 0, 0] * sigma[..., 1, 1] - sigma[..., 0, 1] ** 2


def _eliminate(sigma: Array) -> tuple[Array, Array]:
    """Gauss-Jordan elimination, on all the matrices at once. Its pivots multiply to the determinant."""
    d = sigma.shape[-1]
    A = sigma.reshape(-1, d, d).transpose(1, 2, 0).copy()  # (d, d, n)
    pivots = np.empty(A.shape[1:])
    for p in range(d):
        pivots[p] = A[p, p]
        row = A[p] / pivots[p]
        A -= A[p, :, None] * row
        A[p] = row
        A[:, p] = row
        A[p, p] = -1 / pivots[p]
    inverses = -A.transpose(2, 0, 1).reshape(sigma.shape)
    return inverses, np.log(pivots).sum(axis=0).reshape(sigma.shape[:-2])


def is_positive(matrices: Array) -> Mask:
    """Which whole symmetric matrices (…, d, d) are positive definite."""
    if matrices.shape[-1] == 2:
        return np.minimum(matrices[..., 0, 0], _determinants(matrices)) > 0
    if matrices.size <= FEW * matrices.shape[-1] ** 3:
        with suppress(np.linalg.LinAlgError):  # LAPACK only tells whether all are
            return np.linalg.cholesky(matrices)[..., 0, 0] > 0
    return _have_positive_pivots(matrices)


@np.errstate(all="ignore")  # a pivot may be 0
def _have_positive_pivots(matrices: Array) -> Mask:
    d = matrices.shape[-1]
    A = matrices.reshape(-1, d, d).transpose(1, 2, 0).copy()  # (d, d, n)
    for p in range(1, d):
        A[p:, p:] -= A[p:, p - 1, None] * (A[p - 1, p:] / A[p - 1, p - 1])
    pivots = A.reshape(d * d, -1)[:: d + 1]
    return np.reshape((pivots > 0).all(axis=0), matrices.shape[:-2])


def squared_distances(points: Array, means: Array, factors: Array) -> Array:
    """(xᵢ − μⱼ)ᵀ Σⱼ⁻¹ (xᵢ − μⱼ) as (m, k), given the Cholesky factors of the k Σⱼ."""
    whiten = whiteners(factors)
    distances = np.empty((len(means), len(points)))
    for block, offsets in deviations(points, means):
        z = whiten.swapaxes(1, 2) * offsets if is_diagonal(whiten) else whiten @ offsets
        np.einsum("kdb,kdb->kb", z, z, out=distances[:, block])
    return distances.T


def weighted_scatters(points: Array, shares: Array, means: Array, *, diagonal: bool) -> Array:
    """Σᵢ sᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ for each of the k means, with shares s (m, k)."""
    k, d = means.shape
    total = np.zeros((k, 1 if diagonal else d, d))
    for block, offsets in deviations(points, means):
        weights = shares.T[:, None, block]
        if diagonal:
            total += weights @ (offsets**2).swapaxes(1, 2)
        else:
            total += (weights * offsets) @ offsets.swapaxes(1, 2)
    return total if diagonal else (total + total.swapaxes(1, 2)) / 2
