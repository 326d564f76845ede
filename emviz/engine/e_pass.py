"""The E-step as runs and searches make it: one pass over the points, for any number of mixtures.

With the sufficient statistics T(x) of the density, it is two matrix products with Bayes' rule between them:

    ln wⱼ φ(xᵢ; θⱼ) = cⱼ · T(xᵢ)
    gᵢⱼ = wⱼ φ(xᵢ; θⱼ) / p(xᵢ)
    sumsⱼ = Σᵢ gᵢⱼ T(xᵢ)

The sums are all that the M-step needs of the points. The work goes in blocks that stay in the processor's
cache. A component that is so thin that T would lose its digits gets the density's own formulas instead.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Array, Indices, Mask
from .assumptions import Assumptions
from .basic import EMPTY
from .stack import Stack

CACHED = 40_000  # responsibilities at a time
LEAST_BLOCK = 512  # points; a matrix product with fewer is slow
THIN_PRODUCT = 60  # components times statistics
MOST_KEPT = 20_000_000  # numbers of T; any more are made again in each pass
LOSS = 1e4  # so 12 of 16 digits are left
ROUGH_LOSS = 1e8  # so 8 are left
NEVER = -1e250  # stands for ln 0, since −∞ would spoil a matrix product
LEAST_TERM = -600.0  # in ln g; nearer to underflow, exp is ten times slower


ALL = slice(None)
Columns = slice | list[int]
Block = tuple[slice, Columns, slice, Array]  # some mixtures, their own components, some points, and their T


class Shares(NamedTuple):
    """The points, shared out among the components of n mixtures. Noise is one more component, the last."""

    stack: Stack  # the mixtures
    g: Array  # (n, k, m)
    delta_g: float | None  # the largest change from the g before, if there is one
    moments: Stack  # the weight, mean and covariance of each component's share
    has_thin: bool  # whether any component has needed the exact formulas


class EPass:
    """Makes E-steps on one set of points. A `rough` one, for comparing fits, keeps fewer digits and no g."""

    def __init__(self, points: Array, assumptions: Assumptions, *, rough: bool = False) -> None:
        self.points = points
        self.assumptions = assumptions
        self._rough = rough
        self._most_loss = ROUGH_LOSS if rough else LOSS
        self._statistics = assumptions.density.statistics(points, diagonal=assumptions.diagonal)
        self._q = len(self._statistics.of(points[:1]))
        self._T = self._kept_statistics()

    def __call__(self, stack: Stack, before: Array | None = None) -> tuple[Shares, Array]:
        """The shares by Bayes' rule, and each mixture's log L. The new g is written over the one `before`."""
        c, thin = self._coefficients(stack)
        n, k, q = c.shape
        keeps_g = thin is not None or not self._rough
        room = len(self.points) if keeps_g else 0
        g = np.empty((n, k, room)) if before is None else before
        sums = np.zeros((n, k, q))
        log_likelihoods = np.zeros(n)
        delta_g = 0.0
        for rows, own, block, T in self._blocks(stack):
            terms = _product(c[rows, own], T)  # ln wⱼ φ(xᵢ; θⱼ)
            if thin is not None:
                self._make_exact(terms, stack.only(rows), thin[rows], block)
            keep_to_known(terms, self.assumptions, block)
            log_likelihoods[rows] += bayes_rule_in_place(terms)  # which leaves g in `terms`
            sums[rows, own] += _product(terms, T.T)
            if before is not None:
                delta_g = max(delta_g, largest_change(terms, g[rows, own, block]))
            if keeps_g:
                g[rows, own, block] = terms
        moments = self._moments(stack, sums, g, thin)
        return Shares(
            stack, g, None if before is None else delta_g, moments, thin is not None
        ), log_likelihoods

    def shares_by(self, g: Array, stack: Stack, before: Array | None = None) -> Shares:
        """The shares by any other g (n, k, m), such as that of k-means."""
        sums = np.zeros((*stack.weights.shape, self._q))
        for rows, own, block, T in self._blocks(stack):
            sums[rows, own] += _product(g[rows, own, block], T.T)
        delta_g = None if before is None else largest_change(g, before.copy())
        _, thin = self._coefficients(stack)
        return Shares(stack, g, delta_g, self._moments(stack, sums, g, thin), thin is not None)

    def _coefficients(self, stack: Stack) -> tuple[Array, Mask | None]:
        """cⱼ as (n, k, q); and which components are too thin for it, if any are."""
        c, lossy = self._statistics.coefficients(stack.means, stack.sigma, self._most_loss)
        if noise := self.assumptions.noise:  # whose φ is a constant
            of_noise = np.zeros_like(c[:, :1])
            of_noise[..., 0] = noise.log_phi
            c = np.concatenate([c, of_noise], axis=1)
        c[..., 0] += log_of(stack.weights)
        if not np.count_nonzero(lossy):
            return c, None
        return c, lossy.any(axis=2) & (stack.weights[:, : stack.k] > 0)

    def _make_exact(self, terms: Array, stack: Stack, thin: Mask, block: slice) -> None:
        """Put ln w φ by the density's own formula in place of the thin components' terms."""
        if thin.any():
            at = np.nonzero(thin)
            log_phis = self.assumptions.density.log_phi(self.points[block], stack.means[at], stack.sigma[at])
            terms[at] = np.log(stack.weights[at])[:, None] + log_phis.T

    def _moments(self, stack: Stack, sums: Array, g: Array, thin: Mask | None) -> Stack:
        """Nⱼ / m, and the mean and the covariance of each share."""
        N = sums[..., 0]
        empty = N < EMPTY
        if np.count_nonzero(empty):
            N = np.where(empty, 0, N)
            sums[empty] = np.eye(1, self._q)  # as of one point at the origin, so that nothing is 0 / 0
        of_components = sums[:, : stack.k]
        averages = of_components / of_components[..., :1]
        means, sigma, lossy = self._statistics.parameters(averages, self._most_loss)
        if g.size and (thin is not None or np.count_nonzero(lossy)):
            doubtful = lossy.any(axis=2) if thin is None else lossy.any(axis=2) | thin
            self._refit_exactly(means, sigma, g, doubtful & ~empty[:, : stack.k])
        return Stack(N / len(self.points), means, sigma, stack.ks)

    def _refit_exactly(self, means: Array, sigma: Array, g: Array, which: Mask) -> None:
        """Put the density's own fit in place of some components' means and Σ."""
        if which.any():
            at = np.nonzero(which)
            shares = g[at] / g[at].sum(axis=1, keepdims=True)
            density = self.assumptions.density
            means[at], sigma[at] = density.fit(self.points, shares.T, diagonal=self.assumptions.diagonal)

    def _blocks(self, stack: Stack) -> Iterable[Block]:
        """The work, in parts that fit the cache."""
        if stack.weights.size * len(self.points) <= CACHED and self._T is not None:
            return [(ALL, ALL, ALL, self._T)]
        return self._many_blocks(stack)

    def _many_blocks(self, stack: Stack) -> Iterator[Block]:
        (n, k) = stack.weights.shape
        m = len(self.points)
        count = max(1, m // max(LEAST_BLOCK, CACHED // (n * k)))
        width = math.ceil(m / count)
        groups = [(ALL, ALL)] if n == 1 else list(_groups(stack, CACHED // width))
        for first in range(0, m, width):
            block = slice(first, first + width)
            T = self._statistics.of(self.points[block]) if self._T is None else self._T[:, block]
            for rows, own in groups:
                yield rows, own, block, T

    def _kept_statistics(self) -> Array | None:
        m = len(self.points)
        if self._q * m > MOST_KEPT:
            return None
        T = np.empty((self._q, m))
        width = max(LEAST_BLOCK, CACHED // self._q)
        for first in range(0, m, width):
            T[:, first : first + width] = self._statistics.of(self.points[first : first + width])
        return T


def _groups(stack: Stack, most: int) -> Iterator[tuple[slice, Columns]]:
    """Neighbouring mixtures with at most so many components in all, and their columns that are no padding."""
    ks = stack.ks.tolist()
    has_noise = stack.weights.shape[1] > stack.k
    first = 0
    while first < len(ks):
        stop = first + max(1, most // ks[first])
        k = max(ks[first:stop])
        yield slice(first, stop), [*range(k), -1] if has_noise else slice(k)
        first = stop


def keep_to_known(terms: Array, assumptions: Assumptions, block: slice | Indices) -> None:
    """A point whose component is known has no term for any other."""
    if assumptions.known is not None:
        known = assumptions.known[block]
        ruled_out = (known >= 0) & (known != np.arange(terms.shape[1])[:, None])
        np.copyto(terms, 2 * NEVER, where=ruled_out)


def bayes_rule_in_place(terms: Array) -> Array:
    """Turn ln wⱼ φ(xᵢ; θⱼ), as (n, k, m), into g where it stands. Returns Σᵢ ln p(xᵢ) as (n,)."""
    largest = terms.max(axis=1, keepdims=True)
    terms -= largest  # it cancels in g
    if terms.min() > LEAST_TERM:
        np.exp(terms, out=terms)
    else:
        np.exp(terms.clip(LEAST_TERM, 0, out=terms), out=terms)
        terms -= np.exp(LEAST_TERM)  # the least become 0
    p = terms.sum(axis=1, keepdims=True)  # at least 1, so never 0 / 0
    terms /= p
    largest += np.log(p, out=p)  # ln p(xᵢ)
    return largest[:, 0].sum(axis=1)


def largest_change(new: Array, old: Array) -> float:
    """max |new − old|. It uses up `old`."""
    old -= new
    return float(np.abs(old, out=old).max())


def _product(left: Array, right: Array) -> Array:
    """left @ right for left (n, k, …): as one large product, or row by row if it is too thin to pay."""
    n, k, _ = left.shape
    if n * k * min(right.shape) <= THIN_PRODUCT:
        return (left[:, :, None] @ right)[:, :, 0]
    return (left.reshape(n * k, -1) @ right).reshape(n, k, -1)


def log_of(weights: Array) -> Array:
    """ln w, with NEVER for ln 0."""
    if np.count_nonzero(weights) == weights.size:
        return np.log(weights)
    return np.log(weights, where=weights > 0, out=np.full(weights.shape, NEVER))
