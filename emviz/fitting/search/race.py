"""A race: many attempts run as one Stack, and after each heat those that lag are dropped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array, Indices, Mask
from ...engine.stack import Stack
from .attempts import Attempt, best_rows, hope
from .batch import Batch

Heats = Sequence[tuple[int, int]]  # after so many more iterations, so many of each group go on

FIRST_ROUNDS = 3  # of an M-step that has no closed form, at the start, when Σ moves most; then ever fewer
SPELL = 10  # iterations, after which the attempts that are done leave
SETTLED = 1e-3  # in log L: an attempt whose iteration changes it by less is done


class Lanes(NamedTuple):
    """What each attempt of a race is up against. Its merit is its score, or with a price its BIC / 2."""

    groups: Indices  # it competes with those that have the same number
    bars: Array  # the merit that it must hope to reach
    prices: Array | None = None  # ν ln m / 2


class Standing(NamedTuple):
    """Where the attempts that are still running have got to."""

    places: Indices  # in the list of all the attempts
    stack: Stack
    moments: Stack  # from which the next M-step is made
    log_likelihoods: Array
    gains: Array  # how much the last iteration has changed log L

    @property
    def done(self) -> Mask:
        """Which attempts have come to their end."""
        return self.gains < SETTLED

    def only(self, rows: Indices) -> "Standing":
        """The Standing of some of the attempts."""
        return Standing._make(part.only(rows) if isinstance(part, Stack) else part[rows] for part in self)


class Race:
    """Runs some attempts, given their mixtures as a Stack and the steps for that Stack."""

    def __init__(self, attempts: Sequence[Attempt], stack: Stack, steps: Batch, lanes: Lanes) -> None:
        self._attempts = attempts
        self._steps = steps
        self._lanes = lanes
        self._finalists: list[Attempt] = []
        fresh = np.flatnonzero([not attempt.has_begun for attempt in attempts])
        self._rounds = FIRST_ROUNDS if len(fresh) else 1
        if len(fresh):
            starts = steps.only(fresh).with_rounds(FIRST_ROUNDS).constrained(stack.only(fresh))
            stack = stack.put(fresh, starts)
        shares, log_likelihoods = steps.e_pass(stack)
        places = np.arange(len(attempts))
        self._now = Standing(places, stack, shares.moments, log_likelihoods, np.full(len(places), np.inf))

    def run(self, heats: Heats) -> list[Attempt]:
        """The attempts that have lasted, or have come to their end among the best. Only they are updated."""
        for number, (iterations, count) in enumerate(heats, 1):
            for left in range(iterations, 0, -SPELL):
                self._iterate(min(left, SPELL))
                ends_heat = left <= SPELL
                if ends_heat or self._now.done.any():
                    self._thin_out(count, ends_heat, ends_race=ends_heat and number == len(heats))
                if not len(self._now.places):
                    return self._finalists
        return self._finalists

    def _iterate(self, iterations: int) -> None:
        now = self._now
        for _ in range(iterations):
            self._rounds = max(1, self._rounds - 1)
            self._steps = self._steps.with_rounds(self._rounds)
            stack = self._steps.m_step(now.moments, now.stack)
            shares, log_likelihoods = self._steps.e_pass(stack)
            gains = np.abs(log_likelihoods - now.log_likelihoods)
            now = Standing(now.places, stack, shares.moments, log_likelihoods, gains)
            if now.done.all():
                break
        self._now = now

    def _thin_out(self, count: int, ends_heat: bool, *, ends_race: bool) -> None:
        """Take out the attempts that are done; and at the end of a heat, all but the best of the others."""
        now = self._now
        lanes = self._lanes
        scores = now.log_likelihoods + self._steps.assumptions.log_priors(now.stack)
        merits = scores if lanes.prices is None else now.log_likelihoods - lanes.prices[now.places]
        hopeful = merits + hope(now.gains) > lanes.bars[now.places]
        sound = self._steps.are_sound(now.stack, at_top=False)

        def best_among(which: Mask, sound: Mask, count: int) -> Indices:
            rows = np.flatnonzero(which & hopeful)
            return rows[best_rows(lanes.groups[now.places[rows]], merits[rows], sound[rows], count)]

        # The highest of all is kept too, since it may only look like a spike.
        leaving = [best_among(now.done, sound, count), best_among(now.done, np.ones_like(sound), 1)]
        going_on = np.sort(best_among(~now.done, sound, count)) if ends_heat else np.flatnonzero(~now.done)
        if ends_race:
            leaving.append(going_on)
        done = now.done
        for row in np.unique(np.concatenate(leaving)).tolist():
            attempt = self._attempts[now.places[row]]
            attempt.mixture = self._steps.assumptions.unstacked(now.stack.only([row]))
            attempt.log_likelihood = float(now.log_likelihoods[row])
            attempt.score = float(scores[row])
            attempt.gain = float(now.gains[row])
            attempt.done = bool(done[row])
            attempt.sound = bool(sound[row])
            self._finalists.append(attempt)
        self._now = now.only(going_on)
        if len(going_on) and not ends_race:
            self._steps = self._steps.only(going_on)
