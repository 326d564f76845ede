"""The best fit of each of several models, a model being one k and one family.

Attempts race from fresh starts. Then each model's leader is offered to its neighbours: with a component more,
with one fewer, and in the other families. A fit that is stuck with two components on one cluster and one on
two gets free that way: a cut takes it to k + 1, and a removal brings it back.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

import numpy as np

from ...engine import FAMILIES, Family, Mixture
from .attempts import Attempt, Key, hope
from .moves import Fit, larger, shaken, smaller
from .multistart import MayWin, Multistart
from .race import Heats

MOVE_HEATS = ((2, 4), (3, 3), (7, 1))
WORTH_PASSING_ON = 0.03  # in log L, for each parameter
MOST_ROUNDS = 6
MOST_FAMILIES = 5  # the nearest, to which a fit is offered
MOST_SHARES = 5_000_000  # responsibilities of the fits whose moves are worked out together


class Contest:
    """Keeps the attempts that have done well at each model."""

    def __init__(self, multistart: Multistart) -> None:
        self._multistart = multistart
        self._models: set[Key] = set()
        self._entries: list[Attempt] = []
        self._passed_on: dict[Key, Attempt] = {}

    def admit(self, models: Iterable[Key]) -> None:
        """Let more models take part."""
        for k, family in models:
            if (k, family) not in self._models:
                self._models.add((k, family))
                self._passed_on.pop((k - 1, family), None)  # which now has one more neighbour

    def race(self, starts: Iterable[tuple[Mixture, Family]], heats: Heats) -> list[Attempt]:
        """Run attempts from some starts. Those that do best are entered, and returned.

        Earlier entries that have not ended, and may yet lead, run along.
        """
        multistart = self._multistart
        bars = {model: leader.score for model, leader in self.leaders().items() if leader.sound}
        fresh = multistart.attempts(
            (start, family) for start, family in starts if (start.k, family) in self._models
        )
        running = [
            entry
            for entry in self._entries
            if not entry.done and entry.score + hope(np.array(entry.gain)) > bars.get(entry.model, -np.inf)
        ]
        finalists = multistart.race([*running, *fresh], heats, bars)
        for entry in set(running).difference(finalists):
            entry.done = True
        earlier = set(running)
        finalists = [attempt for attempt in finalists if attempt not in earlier]
        self._entries += finalists
        return finalists

    def improve(self) -> None:
        """Pass each new leader on to its neighbours, until none of them gains."""
        for _ in range(MOST_ROUNDS):
            new = [leader for leader in self.leaders().values() if self._is_new(leader)]
            if not new:
                return
            self._passed_on |= {leader.model: leader for leader in new}
            count = max(1, MOST_SHARES // (len(self._multistart.points) * max(one.k for one in new)))
            parts = (new[first : first + count] for first in range(0, len(new), count))
            self.race([start for part in parts for start in self._neighbours(part)], MOVE_HEATS)

    def leaders(self, may_win: MayWin | None = None) -> dict[Key, Attempt]:
        """The best entry so far of each model that has any. It is sound if any is."""
        return self._multistart.leaders(self._entries, may_win)

    def winners(self, models: Collection[Key], may_win: MayWin | None = None) -> dict[Key, Attempt]:
        """The leaders of some models, at their tops. One that proves unsound on its way gives place."""
        while True:
            leaders = {model: one for model, one in self.leaders(may_win).items() if model in models}
            unfinished = [leader for leader in leaders.values() if not leader.at_top]
            if not unfinished:
                return leaders
            self._multistart.finish(unfinished)

    def _is_new(self, leader: Attempt) -> bool:
        before = self._passed_on.get(leader.model)
        if before is None or (leader.sound and not before.sound):
            return True
        return leader.score > before.score + WORTH_PASSING_ON * self._multistart.parameters(leader)

    def _neighbours(self, leaders: Sequence[Attempt]) -> list[tuple[Mixture, Family]]:
        """Starts that follow from some fits, for the models that are in the contest."""
        fits = {leader: Fit.of(self._multistart.points, leader.mixture) for leader in leaders}
        growing = [one for one in leaders if (one.k + 1, one.family) in self._models]
        grown = dict(zip(growing, larger([fits[one] for one in growing]), strict=True))
        starts = []
        for leader, fit in fits.items():
            k, family = leader.model
            moves = [*shaken(fit), *grown.get(leader, [])]
            if (k - 1, family) in self._models:
                moves += smaller(fit)
            starts += [(move, family) for move in moves]
            others = [other for other in _by_likeness(family) if (k, other) in self._models]
            starts += [(leader.mixture, other) for other in others[:MOST_FAMILIES]]
        return starts


@cache
def _by_likeness(family: Family) -> list[Family]:
    """The other families, first those whose names differ in the fewest letters."""

    def letters_apart(other: Family) -> int:
        return sum(ours != theirs for ours, theirs in zip(family.name, other.name, strict=False))

    return sorted((other for other in FAMILIES.values() if other is not family), key=letters_apart)
