"""EM from many starts on one set of points: races between attempts, and the climb to their tops."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...engine import Assumptions, Family, Floor, Mixture, Snapshot
from ...engine.arrays import Array, Mask
from ...engine.covariances import roots, times
from ...engine.gaps.filling import stand_in
from ...engine.leaps.climber import climb
from ...engine.soundness import are_plain_to_see
from ...engine.stack import Stack, stacked
from ...engine.steps import e_pass_for
from .attempts import Attempt, Key, best_rows
from .batch import Batch, Course, family_order
from .race import Heats, Lanes, Race

MayWin = Callable[[Attempt], bool]

MOST_NUMBERS = 200_000  # in the Σ of a batch
MOST_PADDING = 30_000  # such numbers; fewer cost less than a batch of their own would
BESIDE_SIGMA = 8  # numbers: about what a component costs besides its Σ
LEAP_ROUNDS = 2  # of an M-step that has no closed form
FLAT = 1e-6  # the square of EM's step, where an attempt is near enough to its top
JOLT = 0.05  # standard deviations


class Multistart:
    """Runs attempts on some points, which may be a sample of the floor's.

    If it `chooses_k`, a fit with too many parameters for the points is sound only if it is plain to see.
    """

    def __init__(
        self, points: Array, floor: Floor, assumptions: Assumptions, *, chooses_k: bool = True
    ) -> None:
        self.points = points
        self.stand_in = stand_in(points)  # on which starts are drawn
        self.floor = floor.holding(True)
        self.assumptions = assumptions
        self._course = Course(e_pass_for(points, assumptions, rough=True), self.floor, chooses_k)

    def attempts(self, starts: Iterable[tuple[Mixture, Family]]) -> list[Attempt]:
        """An attempt from each start, in its family."""
        return [Attempt(family, start, self.assumptions.start_from(start)) for start, family in starts]

    def race(self, attempts: Sequence[Attempt], heats: Heats, bars: Mapping[Key, float]) -> list[Attempt]:
        """The best attempts at each model that may get over its bar. Those that have begun race apart."""
        numbers: dict[tuple[Key, bool], int] = {}

        def lanes(batch: Sequence[Attempt]) -> Lanes:
            groups = [numbers.setdefault((one.model, one.has_begun), len(numbers)) for one in batch]
            return Lanes(np.array(groups), np.array([bars.get(one.model, -np.inf) for one in batch]))

        return self._raced(attempts, heats, lanes)

    def race_by_bic(self, attempts: Sequence[Attempt], heats: Heats, bar: float) -> list[Attempt]:
        """The best attempts at any model, of those whose BIC may get over a bar."""

        def lanes(batch: Sequence[Attempt]) -> Lanes:
            prices = np.array([self._price(one) for one in batch])
            return Lanes(np.zeros(len(batch), np.intp), np.full(len(batch), bar / 2), prices)

        return self._raced(attempts, heats, lanes)

    def advance(self, attempts: Sequence[Attempt], iterations: int) -> None:
        """Take every attempt at most so many iterations of plain EM further."""

        def lanes(batch: Sequence[Attempt]) -> Lanes:
            return Lanes(np.arange(len(batch)), np.full(len(batch), -np.inf))

        self._raced(attempts, [(iterations, 1)], lanes)

    def finish(self, attempts: Sequence[Attempt]) -> None:
        """Take attempts to their tops. Then let the floor down wherever nothing would collapse."""
        for attempt in attempts:
            attempt.held = True
        for attempt, (mixture, height) in self._tops(attempts).items():
            attempt.mixture = mixture
            attempt.score = height
            attempt.log_likelihood = height - self.assumptions.log_prior(mixture)
            attempt.done = True
            attempt.at_top = True
        on_floor = [attempt for attempt in attempts if self.snapshot(attempt).collapsing().any()]
        for attempt in attempts:
            attempt.held = np.zeros(attempt.k, dtype=bool)
        self._let_down(on_floor)
        self.judge(attempts)

    def judge(self, attempts: Sequence[Attempt]) -> None:
        """Settle which of some attempts that have ended may win."""
        for batch in self._batches(attempts):
            stack, steps = self._stack_and_steps(batch)
            for attempt, sound in zip(batch, steps.are_sound(stack, at_top=True).tolist(), strict=True):
                attempt.sound = sound

    def leaders(self, attempts: Sequence[Attempt], may_win: MayWin | None = None) -> dict[Key, Attempt]:
        """The attempt with the highest score at each model. It may win if any may; by default, if sound."""
        numbers: dict[Key, int] = {}
        groups = np.array([numbers.setdefault(one.model, len(numbers)) for one in attempts])
        scores = np.array([one.score for one in attempts])
        sound = np.array([may_win(one) if may_win else one.sound for one in attempts], dtype=bool)
        return {attempts[row].model: attempts[row] for row in best_rows(groups, scores, sound, 1).tolist()}

    def highest_bic(self, attempts: Sequence[Attempt], count: int = 1) -> list[Attempt]:
        """The few attempts with the highest BIC. They are sound unless none is."""
        merits = np.array([self.bic(one) / 2 for one in attempts])
        sound = np.array([one.sound for one in attempts], dtype=bool)
        return [attempts[row] for row in best_rows(np.zeros(len(attempts), np.intp), merits, sound, count)]

    def snapshot(self, attempt: Attempt) -> Snapshot:
        """Where an attempt has got to, as the step of a run."""
        floor = attempt.family.floor(self.floor).holding(attempt.held)
        name = attempt.family.name
        return Snapshot(
            "M",
            attempt.mixture,
            attempt.log_likelihood,
            self.points,
            floor,
            name,
            assumptions=self.assumptions,
        )

    def parameters(self, attempt: Attempt) -> int:
        """ν: how many numbers an attempt fits."""
        return self.assumptions.parameters(attempt.k, self.points.shape[1], attempt.family)

    def bic(self, attempt: Attempt) -> float:
        """An attempt's BIC on these points."""
        return 2 * (attempt.log_likelihood - self._price(attempt))

    def has_grounds(self, attempt: Attempt) -> bool:
        """Whether there are enough points for an attempt's parameters, or its clusters are plain to see."""
        if self._course.has_enough_points(attempt.k, attempt.family):
            return True
        return bool(are_plain_to_see(stacked([attempt.mixture]), len(self.points), self.assumptions)[0])

    def _price(self, attempt: Attempt) -> float:
        return self.parameters(attempt) * math.log(len(self.points)) / 2

    def _raced(
        self, attempts: Sequence[Attempt], heats: Heats, lanes: Callable[[Sequence[Attempt]], Lanes]
    ) -> list[Attempt]:
        """The finalists of the races that it takes, in their first order."""
        finalists = set()
        for batch in self._batches(attempts):
            finalists.update(Race(batch, *self._stack_and_steps(batch), lanes(batch)).run(heats))
        return [attempt for attempt in attempts if attempt in finalists]

    def _let_down(self, attempts: Sequence[Attempt]) -> None:
        """Go on with no component held at the floor; then again, holding those that have collapsed."""
        for attempt in attempts:
            attempt.mixture = self._jolted(attempt)
        while attempts:
            tops = self._tops(attempts)
            attempts = []
            for attempt, (mixture, height) in tops.items():
                held = replace(self.snapshot(attempt), mixture=mixture).to_hold()
                if (held != attempt.held).any():
                    attempt.held = held
                    attempts.append(attempt)
                else:
                    attempt.mixture = mixture
                    attempt.log_likelihood = height - self.assumptions.log_prior(mixture)

    def _jolted(self, attempt: Attempt) -> Mixture:
        """Its mixture, with the means moved a little where the floor may have merged two components."""
        mixture = attempt.mixture
        on_floor = attempt.family.floor(self.floor).collapsed(mixture)
        if "means" in self.assumptions.fixed or not on_floor.any():
            return mixture
        luck = np.random.default_rng(0).normal(0, JOLT, mixture.means.shape) * on_floor[:, None]
        return mixture.changed(means=mixture.means + times(roots(mixture.sigma), luck))

    def _tops(self, attempts: Sequence[Attempt]) -> dict[Attempt, tuple[Mixture, float]]:
        """For each attempt, the mixture for which it is heading, and the objective there."""
        found = {}
        for batch in self._batches(attempts):
            tops = climb(*self._stack_and_steps(batch), FLAT)
            for n, attempt in enumerate(batch):
                found[attempt] = self.assumptions.unstacked(tops.stack, n), float(tops.height[n])
        return found

    def _stack_and_steps(self, attempts: Sequence[Attempt]) -> tuple[Stack, Batch]:
        stack = stacked([attempt.mixture for attempt in attempts])
        families = [attempt.family for attempt in attempts]
        return stack, Batch.of(self._course, families, _held_in(attempts, stack), LEAP_ROUNDS)

    def _batches(self, attempts: Sequence[Attempt]) -> Iterator[list[Attempt]]:
        """The attempts in batches of like k. Those at one model stay together."""
        ordered = sorted(attempts, key=lambda one: (-one.k, family_order(one.family)))
        batch: list[Attempt] = []
        padding = 0
        for (k, _), group in groupby(ordered, lambda one: one.model):
            alike = list(group)
            if batch:
                most_k = batch[0].k
                size = batch[0].mixture.sigma[0].size + BESIDE_SIGMA
                padding += len(alike) * (most_k - k) * size
                if padding > MOST_PADDING or len(batch) * most_k * size > MOST_NUMBERS:
                    yield _by_family(batch)
                    batch = []
                    padding = 0
            batch += alike
        if batch:
            yield _by_family(batch)


def _by_family(attempts: Sequence[Attempt]) -> list[Attempt]:
    return sorted(attempts, key=lambda one: family_order(one.family))


def _held_in(attempts: Sequence[Attempt], stack: Stack) -> Mask | None:
    """Which components of a Stack of attempts are held at the floor; None if all are."""
    if all(attempt.held is True for attempt in attempts):
        return None
    held = np.ones((len(attempts), stack.k), dtype=bool)
    for row, attempt in zip(held, attempts, strict=True):
        row[: attempt.k] = attempt.held
    return stack.padded(held)
