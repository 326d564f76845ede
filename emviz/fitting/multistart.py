"""EM from many starts, keeping only where each ends, and which ends are best."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ..engine import Assumptions, Family, Floor, Mixture, Snapshot
from ..engine.arrays import Array, Mask
from ..engine.covariances import roots, times
from ..engine.criteria import has_spike, is_plain_to_see, is_sound
from ..engine.e_pass import EPass
from ..engine.leaps import climb
from ..engine.refit import constrained
from ..engine.stack import Stack, stacked
from .batch import Batch, family_order
from .checks import BLACKBOARD, has_enough_points

MOST_NUMBERS = 1_500_000  # responsibilities in a batch
SPELL = 40  # iterations, after which the attempts that are left are batched anew
FIRST_ROUNDS = 4  # of an iterative M-step in the first iteration, when Σ moves most; then ever fewer
MOST_PADDING = 100_000  # responsibilities; fewer cost less than a batch of their own would
AS_GOOD = 0.01  # in log L
SETTLED = 1e-3  # in log L: an attempt whose iteration gains less is done
LEAP_ROUNDS = 2
MOST_LOSS = 1e8  # which leaves 8 digits, enough to compare fits
CATCH_UP = 4  # times its last gain
JOLT = 0.05  # standard deviations


@dataclass(eq=False)
class Attempt:
    """One run of basic EM: where it began, and where it has got to."""

    family: Family
    start: Mixture
    mixture: Mixture
    log_likelihood: float = -np.inf
    score: float = -np.inf  # log L, or the log posterior, with every component held at the floor
    gain: float = np.inf  # of the score, when it was last advanced
    held: Mask | bool = True  # the components that are held at the floor in `mixture`
    iteration: int = 0
    done: bool = False  # whether plain EM has stopped
    at_top: bool = False

    @property
    def model(self) -> tuple[int, Family]:
        """Its k and its family."""
        return self.start.k, self.family

    @property
    def hope(self) -> float:
        """How much more its score may be expected to rise, at most."""
        return CATCH_UP * (self.gain + 0.5)


class Multistart:
    """Runs attempts on some points, which may be a sample of the floor's.

    If it `chooses_k`, a fit with too many parameters for the points is sound only if it is plain to see.
    """

    def __init__(
        self, points: Array, floor: Floor, assumptions: Assumptions, *, chooses_k: bool = True
    ) -> None:
        self._chooses_k = chooses_k
        self.points, self.floor, self.assumptions = points, floor.holding(True), assumptions
        self._e_pass = EPass(points, assumptions, MOST_LOSS)
        self._soundness: WeakKeyDictionary[Mixture, bool] = WeakKeyDictionary()

    def attempts(self, starts: Sequence[Mixture], family: Family) -> list[Attempt]:
        """An attempt from each start, which is first moved into the family."""
        if not starts:
            return []
        stack = stacked([self.assumptions.start_from(start) for start in starts])
        shape = family.shaper(self.floor, FIRST_ROUNDS)
        stack = constrained(stack, self.assumptions.density, shape)
        mixtures = (self.assumptions.unstacked(stack, n) for n in range(len(starts)))
        return [Attempt(family, *pair) for pair in zip(starts, mixtures, strict=True)]

    def advance(self, attempts: Sequence[Attempt], iterations: int) -> None:
        """Take attempts at most so many iterations of plain EM further."""
        before = [attempt.score for attempt in attempts]
        for left in range(iterations, 0, -SPELL):
            for batch in self._batches([attempt for attempt in attempts if not attempt.done]):
                self._iterate(batch, min(left, SPELL))
        for attempt, score in zip(attempts, before, strict=True):
            attempt.gain = attempt.score - score

    def finish(self, attempts: Sequence[Attempt]) -> None:
        """Take attempts to their tops. Then let the floor down wherever nothing would collapse."""
        for attempt in attempts:
            attempt.held = True
        for attempt, (mixture, height) in self._tops(attempts).items():
            attempt.mixture, attempt.score = mixture, height
            attempt.done = attempt.at_top = True
            attempt.log_likelihood = height - self.assumptions.log_prior(mixture)
        if self.assumptions.density.can_collapse:
            self._let_down(attempts)

    def _let_down(self, attempts: Sequence[Attempt]) -> None:
        """Go on with no component held at the floor; then again, holding those that have collapsed."""
        for attempt in attempts:
            attempt.mixture = self._jolted(attempt)
            attempt.held = np.zeros(attempt.mixture.k, dtype=bool)
        while attempts:
            tops, attempts = self._tops(attempts), []
            for attempt, (mixture, height) in tops.items():
                top = Snapshot("M", mixture, height, self.points, self.floor_of(attempt), attempt.family.name)
                held = replace(top, assumptions=self.assumptions).to_hold()
                if (held != attempt.held).any():
                    attempt.held = held
                    attempts.append(attempt)
                else:
                    attempt.mixture = mixture
                    attempt.log_likelihood = height - self.assumptions.log_prior(mixture)

    def _jolted(self, attempt: Attempt) -> Mixture:
        """Its mixture, with the means moved a little where the floor may have merged two components."""
        mixture = attempt.mixture
        on_floor = self.floor_of(attempt).collapsed(mixture)
        if "means" in self.assumptions.fixed or not on_floor.any():
            return mixture
        luck = np.random.default_rng(0).normal(0, JOLT, mixture.means.shape) * on_floor[:, None]
        return mixture.changed(means=mixture.means + times(roots(mixture.sigma), luck))

    def floor_of(self, attempt: Attempt) -> Floor:
        """The floor under an attempt's mixture."""
        floor = attempt.family.floor(self.floor)
        return floor if attempt.held is True else floor.holding(attempt.held)

    def parameters(self, attempt: Attempt) -> int:
        """ν: how many numbers an attempt fits."""
        return self.assumptions.parameters(attempt.mixture.k, attempt.mixture.d, attempt.family)

    def bic(self, attempt: Attempt) -> float:
        """An attempt's BIC on these points."""
        return 2 * attempt.log_likelihood - self.parameters(attempt) * math.log(len(self.points))

    def has_spike(self, attempt: Attempt) -> bool:
        """Whether an attempt has a spike on these points."""
        return has_spike(attempt.mixture, self.floor_of(attempt), len(self.points))

    def has_grounds(self, attempt: Attempt) -> bool:
        """Whether there are enough points for an attempt's parameters, or its clusters are plain to see."""
        m, d = self.points.shape
        enough = has_enough_points(m, d, attempt.mixture.k, attempt.family, self.assumptions)
        return enough or is_plain_to_see(attempt.mixture, m)

    def is_sound(self, attempt: Attempt) -> bool:
        """Whether an attempt may win: it has grounds, and neither an empty component nor a spike."""
        if attempt.mixture not in self._soundness:
            self._soundness[attempt.mixture] = self._judge(attempt)
        return self._soundness[attempt.mixture]

    def _judge(self, attempt: Attempt) -> bool:
        m = len(self.points)
        if m <= BLACKBOARD and not attempt.at_top and is_plain_to_see(attempt.mixture, m):
            return True  # until the floor is let down, a pair of points looks like a collapse
        if self._chooses_k and not self.has_grounds(attempt):
            return False
        return is_sound(attempt.mixture, self.floor_of(attempt), m, self.assumptions)

    def leaders(
        self, attempts: Sequence[Attempt], count: int, may_win: Callable[[Attempt], bool] | None = None
    ) -> list[Attempt]:
        """The few best, passing over those that are not sound unless none is.

        Attempts at one model go by their scores, and others by BIC. Of those that are as good as each other,
        only the first is taken.
        """
        one_model = len({attempt.model for attempt in attempts}) == 1
        left = {attempt: attempt.score if one_model else self.bic(attempt) / 2 for attempt in attempts}
        chosen: list[Attempt] = []
        while left and len(chosen) < count:
            enough = max(left.values()) - AS_GOOD
            leader = next(attempt for attempt, score in left.items() if score >= enough)
            if (may_win or self.is_sound)(leader):
                chosen.append(leader)
                left = {attempt: score for attempt, score in left.items() if score < enough}
            else:
                del left[leader]
        if attempts and count and not chosen:
            return self.leaders(attempts, count, lambda _: True)
        return chosen

    def _tops(self, attempts: Sequence[Attempt]) -> dict[Attempt, tuple[Mixture, float]]:
        """For each attempt, the mixture for which it is heading, and the objective there."""
        found = {}
        for batch in self._batches(attempts):
            tops = climb(*self._stack_and_steps(batch))
            for n, attempt in enumerate(batch):
                found[attempt] = self.assumptions.unstacked(tops.stack, n), float(tops.height[n])
        return found

    def _stack_and_steps(self, attempts: Sequence[Attempt]) -> tuple[Stack, Batch]:
        stack = stacked([attempt.mixture for attempt in attempts])
        held = np.ones((len(attempts), stack.k), dtype=bool)
        for row, attempt in zip(held, attempts, strict=True):
            row[: attempt.mixture.k] = attempt.held
        families = [attempt.family for attempt in attempts]
        return stack, Batch(self._e_pass, families, self.floor, stack.padded(held), LEAP_ROUNDS)

    def _iterate(self, attempts: list[Attempt], iterations: int) -> None:
        stack, steps = self._stack_and_steps(attempts)
        age = min(attempt.iteration for attempt in attempts)
        shares, log_likelihoods = self._e_pass(stack)
        moments = shares.moments
        scores = log_likelihoods + self.assumptions.log_priors(stack)
        for count in range(1, iterations + 1):
            steps = steps.with_rounds(max(1, FIRST_ROUNDS + 1 - age - count))
            stack = steps.m_step(moments, stack)
            shares, log_likelihoods = self._e_pass(stack)
            moments, before = shares.moments, scores
            scores = log_likelihoods + self.assumptions.log_priors(stack)
            done = np.abs(scores - before) < SETTLED
            leaving = done | (count == iterations)
            if not leaving.any():
                continue
            for n in np.flatnonzero(leaving).tolist():
                attempt = attempts[n]
                attempt.mixture = self.assumptions.unstacked(stack, n)
                attempt.log_likelihood, attempt.score = float(log_likelihoods[n]), float(scores[n])
                attempt.iteration += count
                attempt.done = bool(done[n])
            stay = np.flatnonzero(~leaving)
            if not len(stay):
                return
            attempts = [attempts[n] for n in stay]
            stack, moments, steps, scores = (
                stack.only(stay),
                moments.only(stay),
                steps.only(stay),
                scores[stay],
            )

    def _batches(self, attempts: Sequence[Attempt]) -> Iterator[list[Attempt]]:
        """The attempts in batches of like k."""
        m = len(self.points)
        left = sorted(attempts, key=lambda attempt: (-attempt.start.k, family_order(attempt.family)))
        while left:
            k = left[0].start.k
            fitting = left[: max(1, MOST_NUMBERS // max(k * m, left[0].mixture.sigma.size))]
            padding = np.cumsum([(k - attempt.start.k) * m for attempt in fitting])
            size = int((padding <= MOST_PADDING).sum())
            yield sorted(left[:size], key=lambda attempt: family_order(attempt.family))
            left = left[size:]
