"""EM on many mixtures together.

On small data an iteration costs little more than numpy's overhead for each call. So mixtures of any k and
family go through each step as one array. This is the engine's EM but for two things. An M-step that has no
closed form gets only a round or a few in each iteration, and settles along with the rest. And unless δ is too
fine for that, g has single precision, in which exp is several times quicker. All sums keep double precision.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

import numpy as np

from ..engine import Family, Floor, Mixture
from ..engine.arrays import Array, Indices
from ..engine.basic import EMPTY
from ..engine.families import EQUAL, IDENTITY, swollen
from .moments import Deviations, Products, Stack

CACHED = 32_000  # responsibilities at a time
LEAST_TERM = -70  # in ln g; numbers nearer to underflow are many times slower
COARSE_DELTA = 1e-4  # from here up, single precision is ample to judge Δg


class Batch:
    """Some mixtures on their way. It is quickest if they come in the order of `family_order`."""

    def __init__(
        self,
        mixtures: Sequence[Mixture],
        families: Sequence[Family],
        moments: Products | Deviations,
        floor: Floor,
        m: int,
        delta: float,
    ) -> None:
        self._moments, self._floor = moments, floor
        self._now, self._ks = stacked(mixtures), np.array([mixture.k for mixture in mixtures])
        self._g = np.zeros((*self._now.weights.shape, m), np.float32 if delta >= COARSE_DELTA else np.float64)
        self._sums: Array
        self.log_likelihoods: Array
        self.delta_g: Array
        self._set_families(families)
        self._e_step()

    def mixture(self, n: int) -> Mixture:
        """Where one of them has got to."""
        weights, means, covariances = (part[n, : self._ks[n]] for part in self._now)
        return Mixture(weights, means, covariances)

    def iterate(self, rounds: int) -> None:
        """An M-step and the next E-step, which sets `log_likelihoods` and `delta_g`."""
        (w, means, S), old = self._moments.unpack(self._sums), self._now
        if (empty := w * self._g.shape[2] < EMPTY).any():
            w[empty], means[empty], S[empty] = 0, old.means[empty], old.covariances[empty]
            padding = np.arange(w.shape[1]) >= self._ks[:, None]
            S[padding] = S[np.nonzero(padding)[0], 0]
        sigma = [group.covariances(S[n], w[n], old.covariances[n], rounds) for group, n in self._groups]
        self._now = Stack(w, means, np.concatenate(sigma))
        self._e_step()

    def keep(self, rows: Indices) -> None:
        """Go on with only some of the mixtures."""
        self._ks, self.log_likelihoods, self.delta_g = (
            self._ks[rows],
            self.log_likelihoods[rows],
            self.delta_g[rows],
        )
        kept = rows, slice(self._ks.max())
        self._now, self._g, self._sums = (
            Stack(*(part[kept] for part in self._now)),
            self._g[kept],
            self._sums[kept],
        )
        self._set_families([self._families[n] for n in rows])

    def _set_families(self, families: Sequence[Family]) -> None:
        self._families = families
        self._groups = [(Group(families[n], self._floor), n) for n in _stretches(map(_kind, families))]

    def _e_step(self) -> None:
        n, k, m = self._g.shape
        packed, size = self._moments.pack(self._now), max(1, CACHED // (k * m))
        ones, before, self._g = np.ones((1, k), self._g.dtype), self._g, np.empty_like(self._g)
        self.log_likelihoods, self.delta_g, self._sums = np.empty(n), np.empty(n), np.empty(packed.shape)
        for rows in (slice(first, first + size) for first in range(0, n, size)):
            terms = self._moments.log_terms(packed[rows].reshape(-1, packed.shape[2])).reshape(-1, k, m)
            largest, g, change = terms.max(axis=1, keepdims=True), self._g[rows], before[rows]
            terms -= largest
            np.exp(np.maximum(terms, LEAST_TERM, out=g), out=g)
            g -= np.exp(g.dtype.type(LEAST_TERM))  # the least become 0
            p = ones @ g
            g *= 1 / p
            self.log_likelihoods[rows] = (largest + np.log(p)).sum(axis=(1, 2))
            terms[:] = g
            self._sums[rows] = self._moments.sums(terms.reshape(-1, m)).reshape(len(g), k, -1)
            change -= g
            self.delta_g[rows] = np.abs(change, out=change).max(axis=(1, 2))


class Group:
    """The families of some mixtures that meet the floor in the same way, which is done for all at once."""

    def __init__(self, families: Sequence[Family], floor: Floor) -> None:
        self._rules = [(families[n.start].rule, n) for n in _stretches(families)]
        self._floor, self._clips = families[0].floor(floor), families[0].survives_clipping
        self._one_volume = np.array([[family.volume is EQUAL] for family in families])

    def covariances(self, S: Array, w: Array, old: Array, rounds: int) -> Array:
        """As `Family.covariances`, with a row for each mixture."""
        if self._clips:
            return self._floor.clip(self._rule(S, w, old, rounds))
        return swollen(self._rule, S, w, self._floor, old, self._one_volume, rounds)

    def _rule(self, S: Array, w: Array, old: Array, rounds: int) -> Array:
        return np.concatenate([rule(S[n], w[n], old[n], rounds) for rule, n in self._rules])


def family_order(family: Family) -> tuple[tuple[bool, ...], str]:
    """A key that brings together the families that meet the floor in the same way."""
    return _kind(family), family.name


@cache
def _kind(family: Family) -> tuple[bool, ...]:
    return family.spherical, family.orientation is IDENTITY, family.survives_clipping


def stacked(mixtures: Sequence[Mixture]) -> Stack:
    """Mixtures as arrays. One with fewer components is padded with weightless copies of their first."""
    ks = np.array([mixture.k for mixture in mixtures])[:, None]
    real = np.arange(ks.max()) < ks
    rows = np.cumsum(ks)[:, None] - ks + np.where(real, np.arange(ks.max()), 0)
    parts = zip(*(mixture.parts for mixture in mixtures), strict=True)
    w, means, sigma = (np.concatenate(part)[rows] for part in parts)
    return Stack(np.where(real, w, 0), means, sigma)


def _stretches(keys: Iterable[object]) -> list[slice]:
    """Where each stretch of equal keys lies."""
    ends = accumulate(len(list(stretch)) for _, stretch in groupby(keys))
    return [slice(*pair) for pair in pairwise([0, *ends])]
