"""The E-pass for points with gaps. It gives what `e_pass.py` gives, so the M-step is the same as ever."""

import numpy as np

from ..arrays import Array
from ..assumptions import Assumptions
from ..basic import EMPTY
from ..e_pass import Shares, bayes_rule_in_place, keep_to_known, largest_change, log_of
from ..stack import Stack
from .observed import Sums, observed

MOST_SHARES = 1_000_000  # responsibilities at a time
MOST_NUMBERS = 20_000  # in their Σ, if those are whole matrices


class GapPass:
    """Makes E-steps on one set of points. A `rough` one, for comparing fits, keeps no g."""

    def __init__(self, points: Array, assumptions: Assumptions, *, rough: bool = False) -> None:
        self.points = points
        self.assumptions = assumptions
        self._rough = rough
        self._observed = observed(points, assumptions.density, diagonal=assumptions.diagonal)
        self._of_noise = assumptions.noise.log_phis(points) if assumptions.noise else None

    def __call__(self, stack: Stack, before: Array | None = None) -> tuple[Shares, Array]:
        """The shares by Bayes' rule, and each mixture's log L. It uses up the g `before`."""
        n, k = stack.weights.shape
        g = np.empty((n, k, 0 if self._rough else len(self.points)))
        count = max(1, MOST_SHARES // (k * len(self.points)))
        if not self.assumptions.diagonal:
            count = min(count, 1 + MOST_NUMBERS // stack.sigma[0].size)
        groups = [slice(first, first + count) for first in range(0, n, count)]
        moments, log_likelihoods = zip(
            *(self._pass(stack.only(rows), g[rows]) for rows in groups), strict=True
        )
        delta_g = None if before is None else largest_change(g, before)
        whole = Stack._make(map(np.concatenate, zip(*moments, strict=True)))
        return Shares(stack, g, delta_g, whole, has_thin=False), np.concatenate(log_likelihoods)

    def shares_by(self, g: Array, stack: Stack, before: Array | None = None) -> Shares:
        """The shares by any other g (n, k, m)."""
        own = np.nonzero(stack.own)
        sums = self._observed.sums(g[own], stack.means[own], stack.sigma[own])
        delta_g = None if before is None else largest_change(g, before.copy())
        return Shares(stack, g, delta_g, self._moments(stack, g.sum(axis=2), sums), has_thin=False)

    def _pass(self, stack: Stack, g: Array) -> tuple[Stack, Array]:
        """The moments and log L of some mixtures. If `g` has room, it is filled."""
        own = np.nonzero(stack.own)
        means = stack.means[own]
        sigma = stack.sigma[own]
        log_weights = log_of(stack.weights)[..., None]
        log_likelihoods = np.zeros(len(stack.ks))
        N = np.zeros(stack.weights.shape)
        first = np.zeros(means.shape)
        second = np.zeros(sigma.shape)
        kept = list(g.reshape(N.size, -1)) if g.size else []
        for part in self._observed.parts(means, sigma):
            terms = np.zeros((*N.shape, part.log_phis.shape[1]))
            terms[own] = part.log_phis
            if self._of_noise is not None:
                terms[:, -1] = self._of_noise[part.rows]
            terms += log_weights  # ln wⱼ φ(xᵢₒ; θⱼ)
            keep_to_known(terms, self.assumptions, part.rows)
            log_likelihoods += bayes_rule_in_place(terms)  # which leaves g in `terms`
            N += terms.sum(axis=2)
            sums = part.sums(terms[own])
            first += sums[0]
            second += sums[1]
            for column, shares in zip(kept, terms.reshape(N.size, -1), strict=False):
                column[part.rows] = shares  # numpy is several times quicker one row at a time
        return self._moments(stack, N, (first, second)), log_likelihoods

    def _moments(self, stack: Stack, N: Array, sums: Sums) -> Stack:
        """Nⱼ / m, and the expected mean and covariance of each share."""
        own = np.nonzero(stack.own)
        means = stack.means.copy()
        sigma = stack.sigma.copy()
        means[own], sigma[own] = self._observed.parameters(sums, np.maximum(N[own], EMPTY), means[own])
        return Stack(np.where(N < EMPTY, 0, N) / len(self.points), means, sigma, stack.ks)
