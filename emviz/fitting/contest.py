"""The best fit of each of several models, a model being one k and one family.

Attempts race from fresh starts. Then each model's leader is offered to its neighbours: with a component more,
with one fewer, and in the other families. A fit that is stuck with two components on one cluster and one on
two gets free that way: a cut takes it to k + 1, and a removal brings it back.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from ..engine import Family, Mixture
from .moves import larger, shaken, smaller
from .multistart import Attempt, Multistart

Key = tuple[int, Family]  # of a model
Heats = Sequence[tuple[int, int]]  # after so many more iterations, so many unfinished attempts go on

MOVE_HEATS = ((2, 4), (3, 2), (10, 1), (20, 1))
WORTH_PASSING_ON = 0.03  # in log L, for each parameter
MOST_ROUNDS = 5
MOST_FAMILIES = 6  # the nearest, to which a fit is offered


class Contest:
    """Keeps the attempts that have done well at each model."""

    def __init__(self, multistart: Multistart) -> None:
        self._multistart = multistart
        self._entries: dict[Key, list[Attempt]] = {}
        self._passed_on: dict[Key, Attempt] = {}

    def admit(self, models: Iterable[Key]) -> None:
        """Let more models take part."""
        for k, family in models:
            if (k, family) not in self._entries:
                self._entries[k, family] = []
                self._passed_on.pop((k - 1, family), None)  # which now has one more neighbour

    def race(self, starts: Iterable[tuple[Mixture, Family]], heats: Heats) -> list[Attempt]:
        """Run attempts from some starts. Those that do best are entered, and returned."""
        finalists = []
        for group in self._heats(starts, heats):
            leaders = self._multistart.leaders(group, heats[-1][1])
            leaders += self._multistart.leaders(group, 1, lambda _: True)  # it may only look like a spike
            finalists += [one for one in group if one in leaders or not one.done]
        for attempt in finalists:
            self._entries[attempt.model].append(attempt)
        return finalists

    def improve(self) -> None:
        """Pass each new leader on to its neighbours, until none of them gains."""
        for _ in range(MOST_ROUNDS):
            new = [leader for leader in self.leaders().values() if self._is_new(leader)]
            if not new:
                return
            self._passed_on |= {leader.model: leader for leader in new}
            self.race([start for leader in new for start in self._neighbours(leader)], MOVE_HEATS)

    def leaders(self, may_win: Callable[[Attempt], bool] | None = None) -> dict[Key, Attempt]:
        """The best entry so far of each model that has any. It is sound if any is."""
        entries = {model: attempts for model, attempts in self._entries.items() if attempts}
        return {model: self._multistart.leaders(group, 1, may_win)[0] for model, group in entries.items()}

    def winners(
        self, models: Collection[Key], may_win: Callable[[Attempt], bool] | None = None
    ) -> dict[Key, Attempt]:
        """The leaders of some models, at their tops. One that proves unsound on its way gives place."""
        while True:
            leaders = {model: one for model, one in self.leaders(may_win).items() if model in models}
            unfinished = [leader for leader in leaders.values() if not leader.at_top]
            if not unfinished:
                return leaders
            self._multistart.finish(unfinished)

    def _is_new(self, leader: Attempt) -> bool:
        before = self._passed_on.get(leader.model)
        if before is None or leader.score > before.score + WORTH_PASSING_ON * self._multistart.parameters(
            leader
        ):
            return True
        return self._multistart.is_sound(leader) and not self._multistart.is_sound(before)

    def _neighbours(self, leader: Attempt) -> list[tuple[Mixture, Family]]:
        """Starts that follow from a fit, for the models that are in the contest."""
        (k, family), points = leader.model, self._multistart.points
        moves = shaken(points, leader.mixture)
        if (k + 1, family) in self._entries:
            moves += larger(points, leader.mixture)
        if (k - 1, family) in self._entries:
            moves += smaller(points, leader.mixture)
        others = [other for n, other in self._entries if n == k and other is not family]
        others = sorted(others, key=lambda other: _letters_apart(family, other))[:MOST_FAMILIES]
        return [*((move, family) for move in moves), *((leader.mixture, other) for other in others)]

    def _heats(self, starts: Iterable[tuple[Mixture, Family]], heats: Heats) -> list[list[Attempt]]:
        """For each model that has starts, the attempts that are left after those that lag are dropped."""
        by_family = defaultdict(list)
        for start, family in starts:
            if (start.k, family) in self._entries:
                by_family[family].append(start)
        groups = defaultdict(list)
        for family, mixtures in by_family.items():
            for attempt in self._multistart.attempts(mixtures, family):
                groups[attempt.model].append(attempt)

        leaders = self.leaders()
        bars = {model: one.score for model, one in leaders.items() if self._multistart.is_sound(one)}
        for iterations, count in heats:
            self._multistart.advance([one for group in groups.values() for one in group], iterations)
            for model, group in groups.items():
                hopeful = [one for one in group if one.score + one.hope > bars.get(model, -np.inf)]
                going_on = self._multistart.leaders([one for one in hopeful if not one.done], count)
                group[:] = [one for one in hopeful if one.done or one in going_on]
        return [group for group in groups.values() if group]


def _letters_apart(family: Family, other: Family) -> int:
    return sum(
        getattr(family, part) is not getattr(other, part) for part in ("volume", "shape", "orientation")
    )
