"""What a Gaussian says of some columns, given the others: for many components and many patterns at once."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Mask

ROUNDING = 1e-16  # of a variance; no pivot is less


class Conditionals(NamedTuple):
    """What c components say of p patterns. Each matrix has 0 where it does not apply."""

    whiten: Array  # (c, p, d, 1 + d): turns (1, xₒ) into L⁻¹ (xₒ − μₒ), where Σₒₒ = L Lᵀ
    log_det: Array  # (c, p): ln det Σₒₒ
    fill: Array  # (c, p, d, 1 + d): turns (1, xₒ) into x̂ − μ
    C: Array  # (c, p, d, d): Σᵤᵤ − Σᵤₒ Σₒₒ⁻¹ Σₒᵤ

    def only(self, some: slice) -> "Conditionals":
        return Conditionals._make(part[:, some] for part in self)


def conditionals(means: Array, sigma: Array, seen: Mask) -> Conditionals:
    """Gaussian elimination on Σ beside I, for every pattern at once, with pivots in the observed columns.

    What it leaves of Σ in the other rows is C. What it makes of I is L⁻¹ but for the pivots' roots, and in
    those other rows −Σᵤₒ Σₒₒ⁻¹.
    """
    d = sigma.shape[-1]
    is_seen = seen.T[:, None]  # (d, 1, p); numpy is quicker with the long axes last
    S = np.repeat(sigma.transpose(1, 2, 0)[..., None], len(seen), axis=3)  # (d, d, c, p)
    E = np.zeros(S.shape)
    E[range(d), range(d)] = is_seen
    pivots = np.ones(S.shape[1:])
    for a in range(d):
        np.copyto(pivots[a], np.maximum(S[a, a], ROUNDING * sigma[:, a, a, None]), where=is_seen[a])
        is_to_clear = is_seen[a] & (~is_seen | (np.arange(d) > a)[:, None, None])  # each row
        factors = (S[:, a] * is_to_clear / pivots[a])[:, None]
        S -= factors * S[a]
        E[:, : a + 1] -= factors * E[a, : a + 1]
    rows_seen = is_seen[:, None]
    whiten = E * (rows_seen / np.sqrt(pivots)[:, None])
    slopes = np.where(rows_seen, np.eye(d)[..., None, None], -E)
    C = S * ~(rows_seen | is_seen)
    log_det = np.log(pivots).sum(axis=0)
    return Conditionals(_about(means, whiten), log_det, _about(means, slopes), C.transpose(2, 3, 0, 1))


def _about(means: Array, matrices: Array) -> Array:
    """For matrices A (d, d, c, p), those that turn (1, x) into A (x − μ), as (c, p, d, 1 + d)."""
    constants = -np.einsum("abcp,cb->acp", matrices, means)
    return np.concatenate([constants[:, None], matrices], axis=1).transpose(2, 3, 0, 1).copy()
