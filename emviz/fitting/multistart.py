"""EM from many starts, keeping only where each ends, and which ends are best."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..engine import METHODS, Family, Floor, Mixture, Settings, Snapshot
from ..engine.arrays import Array
from ..engine.assumptions import PLAIN, Assumptions
from ..engine.criteria import has_spike
from ..engine.loop import iterate
from .batch import Batch, family_order, stacked
from .moments import moments_of

MOST_NUMBERS = 1_500_000  # responsibilities in a batch
SPELL = 40  # iterations, after which the attempts that are left are batched anew
FIRST_ROUNDS = 8  # of an iterative M-step in the first iteration, when Σ moves most; then ever fewer
MOST_PADDING = 100_000  # responsibilities; fewer cost less than a batch of their own would
AS_GOOD = 0.01  # in log L


@dataclass(eq=False)
class Attempt:
    """One run of basic EM: where it began, and where it has got to."""

    family: Family
    start: Mixture
    mixture: Mixture
    log_likelihood: float = -np.inf
    iteration: int = 0
    delta_g: float = np.inf  # of its next E-step
    done: bool = False


class Multistart:
    """Runs attempts on some points, which may be a sample of the floor's."""

    def __init__(
        self, points: Array, floor: Floor, settings: Settings, assumptions: Assumptions = PLAIN
    ) -> None:
        self.points, self.floor, self.settings, self.assumptions = points, floor, settings, assumptions
        self._moments = moments_of(points, floor) if assumptions.plain else None
        self._has_spike = lru_cache(maxsize=1024)(has_spike)

    def attempts(self, starts: Sequence[Mixture], family: Family) -> list[Attempt]:
        """An attempt from each start, which is first moved into the family."""
        if not self.assumptions.plain:
            return [
                Attempt(family, start, family.constrain(self.assumptions.start_from(start), self.floor))
                for start in starts
            ]
        stack = stacked(starts)
        sigma = family.covariances(stack.covariances, stack.weights, self.floor)
        return [
            Attempt(family, start, Mixture(start.weights, start.means, padded[: start.k]))
            for start, padded in zip(starts, sigma, strict=True)
        ]

    def advance(self, attempts: Sequence[Attempt], iterations: int | None = None) -> None:
        """Take attempts to their ends, or at most so many iterations further."""
        left = iterations or self.settings.max_iter
        if not self.assumptions.plain:
            for attempt in (attempt for attempt in attempts if not attempt.done):
                self._iterate_alone(attempt, left)
        while (
            self.assumptions.plain
            and left > 0
            and (running := [attempt for attempt in attempts if not attempt.done])
        ):
            for batch in _batches(running, len(self.points)):
                self._iterate(batch, min(left, SPELL))
            left -= SPELL

    def bic(self, attempt: Attempt) -> float:
        """An attempt's BIC on these points."""
        nu = self.assumptions.parameters(attempt.mixture.k, attempt.mixture.d, attempt.family)
        return 2 * attempt.log_likelihood - nu * math.log(len(self.points))

    def as_gaussians(self, mixture: Mixture) -> Mixture:
        """Gaussians with the same moments, and no noise: what a move is planned on."""
        if self.assumptions.plain:
            return mixture
        weights = mixture.weights + 1e-12
        return Mixture(weights / weights.sum(), mixture.means, self.floor.clip(mixture.covariances))

    def has_spike(self, attempt: Attempt) -> bool:
        """Whether an attempt has a spike on these points."""
        return self._has_spike(attempt.mixture, attempt.family.floor(self.floor), len(self.points))

    def leaders(
        self, attempts: Sequence[Attempt], count: int, unsound: Callable[[Attempt], bool] | None = None
    ) -> list[Attempt]:
        """The few with the highest BIC, passing over spikes (or what is `unsound`) unless all are so.

        Of those that are as good as each other, only the first is taken.
        """
        left, chosen = {attempt: self.bic(attempt) / 2 for attempt in attempts}, list[Attempt]()
        while left and len(chosen) < count:
            enough = max(left.values()) - AS_GOOD
            leader = next(attempt for attempt, score in left.items() if score >= enough)
            if (unsound or self.has_spike)(leader):
                del left[leader]
            else:
                chosen.append(leader)
                left = {attempt: score for attempt, score in left.items() if score < enough}
        return chosen or (self.leaders(attempts, count, lambda _: False) if attempts else [])

    def _iterate_alone(self, attempt: Attempt, iterations: int) -> None:
        """With the engine's own loop, which knows every density and option. A batch knows only Gaussians."""
        floor, left = attempt.family.floor(self.floor), self.settings.max_iter - attempt.iteration
        now = Snapshot(
            "start", attempt.mixture, 0, self.points, floor, attempt.family.name, assumptions=self.assumptions
        )
        *_, end = iterate(now, METHODS["em"], self.settings.delta, min(iterations, left))
        attempt.mixture, attempt.log_likelihood = end.mixture, end.log_likelihood
        attempt.iteration += end.iteration
        attempt.done = end.stop == "converged" or end.iteration == left

    def _iterate(self, attempts: list[Attempt], iterations: int) -> None:
        delta, max_iter = self.settings.delta, self.settings.max_iter
        mixtures, families = [one.mixture for one in attempts], [one.family for one in attempts]
        assert self._moments
        batch = Batch(mixtures, families, self._moments, self.floor, len(self.points), delta)
        batch.delta_g = np.array([attempt.delta_g for attempt in attempts])
        counts = np.array([attempt.iteration for attempt in attempts])
        iterative = np.array([family.iterative for family in families])
        for left in reversed(range(iterations)):
            converged, before = batch.delta_g <= delta, batch.log_likelihoods
            batch.iterate(rounds=max(1, FIRST_ROUNDS - counts.min()))
            counts += 1
            settled = ~iterative | (batch.log_likelihoods - before <= delta)
            done = (converged & settled) | (counts >= max_iter)
            for n in np.flatnonzero(done | (left == 0)).tolist():
                attempt = attempts[n]
                attempt.mixture, attempt.log_likelihood = batch.mixture(n), float(batch.log_likelihoods[n])
                attempt.iteration, attempt.delta_g, attempt.done = counts[n], batch.delta_g[n], done[n]
            if done.all():
                return
            if done.any():
                batch.keep(stay := np.flatnonzero(~done))
                attempts, counts, iterative = [attempts[n] for n in stay], counts[stay], iterative[stay]


def _batches(attempts: Sequence[Attempt], m: int) -> Iterator[list[Attempt]]:
    """The attempts in batches of like k."""
    left = sorted(attempts, key=lambda attempt: (-attempt.start.k, family_order(attempt.family)))
    while left:
        k, d = left[0].start.means.shape
        fitting = left[: max(1, MOST_NUMBERS // (k * max(m, d * d)))]
        padding = np.cumsum([(k - attempt.start.k) * m for attempt in fitting])
        size = int((padding <= MOST_PADDING).sum())
        yield sorted(left[:size], key=lambda attempt: family_order(attempt.family))
        left = left[size:]
