"""The E-step for many mixtures together, with the sums that their M-steps need.

On small data an iteration costs little more than numpy's overhead for each call. So mixtures of any k go
through it as one array. Where Δg need not be judged finely, g has single precision, in which exp is several
times quicker. All sums keep double precision.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import Assumptions
from ..engine.arrays import Array
from ..engine.basic import EMPTY
from ..engine.stack import Stack
from .moments import Formulas, Products

CACHED = 32_000  # responsibilities at a time
LEAST_TERM = -70  # in ln g; numbers nearer to underflow are many times slower


class Passed(NamedTuple):
    """What an E-step has found out about n mixtures."""

    log_likelihoods: Array  # (n,)
    delta_g: Array  # (n,)
    free: Stack  # the M-step without assumptions


class EPass:
    """For one set of points."""

    def __init__(self, points: Array, assumptions: Assumptions) -> None:
        self.points, self.assumptions = points, assumptions
        self._formulas = Formulas(points, assumptions)
        self._products = Products(points, assumptions) if Products.suit(points, assumptions) else None

    def __call__(self, stack: Stack, g: NDArray[Any] | None = None) -> Passed:
        """`g` is (n, k, m), and is overwritten with the new one. Without it there is no Δg."""
        (n, k), m, products = stack.weights.shape, len(self.points), self._products
        packed = products.pack(stack) if products else np.empty((n, k, 0))
        quick = products.are_exact(packed) if products else np.zeros(n, dtype=bool)
        log_likelihoods, delta_g, sums = np.empty(n), np.zeros(n), np.zeros(packed.shape)
        exact = []
        size = max(1, CACHED // (k * m))
        for rows in (slice(first, first + size) for first in range(0, n, size)):
            way = products if quick[rows].all() else None
            terms = way.log_terms(packed[rows]) if way else self._formulas.log_terms(stack.only(rows))
            new, log_likelihoods[rows] = self._bayes_rule(terms, np.float64 if g is None else g.dtype)
            if g is not None:
                g[rows] -= new
                delta_g[rows] = np.abs(g[rows], out=g[rows]).max(axis=(1, 2))
                g[rows] = new
            terms[:] = new
            if way:
                sums[rows] = way.sums(terms)
            else:
                exact.append((rows, self._formulas.moments(terms)))

        if products:
            moments = products.moments(sums)
        else:
            moments = (
                np.empty((n, k)),
                np.empty((n, k, stack.means.shape[2])),
                np.empty((n, k, *stack.covariances.shape[2:])),
            )
        for rows, parts in exact:
            for whole, part in zip(moments, parts, strict=True):
                whole[rows] = part
        weights, means, covariances = moments
        weights[weights * m < EMPTY] = 0
        weights /= weights.sum(axis=1, keepdims=True)  # in single precision, g does not quite sum to 1
        return Passed(log_likelihoods, delta_g, Stack(weights, means, covariances, stack.ks))

    def _bayes_rule(self, terms: Array, precision: Any) -> tuple[NDArray[Any], Array]:
        """g and log L, from ln wⱼ φ(xᵢ; θⱼ) as (n, k, m), which is used up."""
        k, known = terms.shape[1], self.assumptions.known
        if known is not None:
            terms[:, (known >= 0) & (known != np.arange(k)[:, None])] = -np.inf
        largest = terms.max(axis=1, keepdims=True)
        terms -= largest
        g = np.maximum(terms, LEAST_TERM, out=np.empty(terms.shape, precision))
        np.exp(g, out=g)
        g -= np.exp(g.dtype.type(LEAST_TERM))  # the least become 0
        p = np.ones((1, k), precision) @ g
        g *= 1 / p
        return g, (largest + np.log(p)).sum(axis=(1, 2))
