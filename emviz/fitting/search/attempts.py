"""One try of EM in a search, and which of many tries are best."""

from dataclasses import dataclass, field

import numpy as np

from ...engine import Family, Mixture
from ...engine.arrays import Array, Indices, Mask

Key = tuple[int, Family]  # of a model: its k and its family

AS_GOOD = 0.01  # in log L
CATCH_UP = 15  # times the gain of its last iteration,
SURPRISE = 1.0  # and so much more


@dataclass(eq=False, slots=True)
class Attempt:
    """One run of basic EM: where it began, and where it has got to."""

    family: Family
    start: Mixture
    mixture: Mixture
    log_likelihood: float = -np.inf
    score: float = -np.inf  # log L, or the log posterior, with every component held at the floor
    gain: float = np.inf  # of log L, in its last iteration
    held: Mask | bool = True  # the components that are held at the floor in `mixture`
    done: bool = False  # whether plain EM has stopped
    at_top: bool = False
    sound: bool = False  # whether it may win a comparison
    k: int = field(init=False)

    def __post_init__(self) -> None:
        self.k = self.start.k

    @property
    def model(self) -> Key:
        """Its k and its family."""
        return self.k, self.family

    @property
    def has_begun(self) -> bool:
        """Whether it has made any step."""
        return self.score > -np.inf


def hope(gain: Array) -> Array:
    """How much more a score may be expected to rise at most, after an iteration has gained so much."""
    return CATCH_UP * gain + SURPRISE


def best_rows(groups: Indices, merits: Array, sound: Mask, count: int) -> Indices:
    """The few best rows of each group, best first. Those that are not sound count only where none is.

    Of rows that are as good as each other, only the first is taken, so that rounding settles no tie.
    """
    rows = np.flatnonzero(sound | ~np.isin(groups, groups[sound]))
    if not len(rows):
        return rows
    rows = rows[np.lexsort((-merits[rows], groups[rows]))]
    opens_group = np.append(True, np.diff(groups[rows]) != 0)
    opens_tie = opens_group | np.append(True, np.diff(merits[rows]) < -AS_GOOD)
    firsts = np.minimum.reduceat(rows, np.flatnonzero(opens_tie))
    places = np.arange(len(firsts))
    ranks = places - np.maximum.accumulate(np.where(opens_group[opens_tie], places, 0))
    return firsts[ranks < count]
