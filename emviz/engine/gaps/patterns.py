"""Points, sorted by which of their columns are observed, and laid out so that numpy takes many at once."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask
from .conditionals import Conditionals, conditionals

CACHED = 80_000  # numbers in the arrays for one part; more would not stay in the processor's cache
MOST_MATRICES = 400_000  # numbers in the Σₒₒ that are worked on together
MOST_PRODUCTS = 20_000_000  # that are kept
FEW_NUMBERS = 3000  # so much padding costs less than a batch of its own


class Patterns(NamedTuple):
    """p patterns of gaps, each with n points. One that has fewer is padded.

    With the products of y its sums are quicker, but lose (μ / σ)² of their digits.
    """

    seen: Mask  # (p, d)
    places: Indices  # (p, n): the row of each point, or -1 for padding
    y: Array  # (p, 1 + d, n): 1, and then x with 0 in its gaps
    products: Array | None  # (p, q, n): yₐ yᵦ for a ≤ b
    own: Indices  # where among the p n places there are points
    rows: Indices  # and their rows

    @classmethod
    def of(cls, seen: Mask, places: Indices, y: Array, products: Array | None) -> "Patterns":
        own = np.flatnonzero(places >= 0)
        return cls(seen, places, y, products, own, places.take(own))

    def only(self, some: slice, points: slice) -> "Patterns":
        """Some of the points of some of the patterns."""
        products = None if self.products is None else self.products[some, :, points]
        return Patterns.of(self.seen[some], self.places[some, points], self.y[some, :, points], products)

    def squared_lengths(self, A: Array) -> Array:
        """|A y|² as (c, p, n), for matrices A (c, p, d, 1 + d)."""
        if self.products is None:
            z = A @ self.y
            return np.einsum("cpdn,cpdn->cpn", z, z)
        a, b, _ = _pairs(A.shape[-1])
        coefficients = (A.swapaxes(2, 3) @ A)[..., a, b] * np.where(a == b, 1, 2)
        return (coefficients.swapaxes(0, 1) @ self.products).swapaxes(0, 1)

    def summed(self, A: Array, shares: Array) -> tuple[Array, Array]:
        """Σ s A y as (c, d), and Σ s (A y)(A y)ᵀ as (c, d, d), over all the points with their shares s."""
        if self.products is None:
            z = A @ self.y
            weighted = z * shares[:, :, None]
            return weighted.sum(axis=(1, 3)), (weighted @ z.swapaxes(2, 3)).sum(axis=1)
        *_, places = _pairs(A.shape[-1])
        sums = (shares.swapaxes(0, 1) @ self.products.swapaxes(1, 2)).swapaxes(0, 1)
        with_y = A @ sums.take(places, axis=2)  # Σ s (A y) yᵀ, whose first column is Σ s A y
        return with_y[..., 0].sum(axis=1), (with_y @ A.swapaxes(2, 3)).sum(axis=1)

    def unpadded(self, values: Array) -> Array:
        """Values (c, p, n) as (c, b), for the b points."""
        flat = values.reshape(len(values), -1)
        return flat if len(self.own) == self.places.size else flat.take(self.own, axis=1)

    def padded(self, values: Array) -> Array:
        """The inverse of `unpadded`, with 0 for the padding."""
        if len(self.own) == self.places.size:
            return values.reshape(len(values), *self.places.shape)
        whole = np.zeros((len(values), self.places.size))
        for row, own in zip(whole, values, strict=True):
            row[self.own] = own
        return whole.reshape(len(values), *self.places.shape)


@cache
def _pairs(size: int) -> tuple[Indices, Indices, Indices]:
    """The pairs a ≤ b, and for each entry of a symmetric matrix which pair it is."""
    a, b = np.triu_indices(size)
    places = np.empty((size, size), dtype=np.intp)
    places[a, b] = places[b, a] = np.arange(len(a))
    return a, b, places


def by_pattern(points: Array) -> list[Patterns]:
    """All the points, in batches of patterns that have about equally many."""
    m, d = points.shape
    seen = ~np.isnan(points)
    bits = np.ascontiguousarray(np.packbits(seen, axis=1)).view(f"V{(d + 7) // 8}").ravel()
    _, which, counts = np.unique(bits, return_inverse=True, return_counts=True)
    in_order = np.append(np.argsort(which, kind="stable"), -1)
    firsts = np.cumsum(counts) - counts  # where each pattern begins in that order
    values = np.column_stack([np.ones(m), np.nan_to_num(points)])
    a, b, _ = _pairs(1 + d)
    batches = []
    left = np.argsort(-counts, kind="stable")
    while len(left):
        n = counts[left[0]]
        is_alike = (3 * counts[left] > 2 * n) | (np.cumsum(n - counts[left]) * d < FEW_NUMBERS)
        alike = left[is_alike, None]
        left = left[~is_alike]
        places = in_order[np.where(np.arange(n) < counts[alike], firsts[alike] + np.arange(n), -1)]
        y = values[places].swapaxes(1, 2).copy()
        products = y[:, a] * y[:, b] if n > d and len(a) * m <= MOST_PRODUCTS else None
        batches.append(Patterns.of(seen[places[:, 0]], places, y, products))
    return batches


def in_parts(
    batches: Sequence[Patterns], means: Array, sigma: Array, *, exactly: bool
) -> Iterator[tuple[Patterns, Conditionals]]:
    """The batches, cut small enough for all the components at once, each with its conditionals."""
    c, d = means.shape
    seen = np.concatenate([batch.seen for batch in batches])
    at_once = conditionals(means, sigma, seen) if sigma.size * len(seen) <= MOST_MATRICES else None
    done = 0  # patterns
    for batch in batches:
        if exactly:
            batch = batch._replace(products=None)
        p, n = batch.places.shape
        per_point = c * (d if batch.products is None else 1)  # numbers
        width = math.ceil(n / math.ceil(n / max(8 * d, CACHED // per_point)))
        count = max(1, CACHED // max(per_point * width, sigma.size))
        for first in range(0, p, count):
            some = slice(first, min(first + count, p))
            if at_once:
                given = at_once.only(slice(done + some.start, done + some.stop))
            else:
                given = conditionals(means, sigma, batch.seen[some])
            for start in range(0, n, width):
                part = batch if count >= p and width == n else batch.only(some, slice(start, start + width))
                if len(part.rows):
                    yield part, given
        done += p
