"""The beats of one stage at a given pace: which iterations are told as E and M, and which are hurried."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array
from .at_a_step import responsibilities
from .moment import Moment
from .scene import Scene
from .stages import Stage
from .timing import Beat

GLANCE = 1.0  # seconds: no title or formula is shown for less
TICK = 0.08  # seconds on a hurried frame in which nothing happens
LIVELY = 0.3  # the most seconds on a hurried frame
MUCH = 0.05  # of all the colour, changing hands in one iteration
STILL = 0.002  # with less than that, separate E and M beats would show nothing
SAMPLE = 300  # points by which change is judged


class Pace(NamedTuple):
    """How much of a stage is shown, and how quickly."""

    iterations: int  # shown as separate E and M beats
    hurried: int  # frames for all the others
    tempo: float  # multiplies every time
    glides: bool = True  # has in-between frames
    explains: bool = True  # shows its first step, and its flag or undo


class StageBeats:
    """A stage, and how much happens in each of its iterations."""

    def __init__(self, scene: Scene, stage: Stage) -> None:
        self._scene = scene
        self._stage = stage
        self._refits = [step for step in stage.steps if scene.run[step].phase == "M"]
        self._changes = changes(scene, self._refits)

    @property
    def has_lively_iteration(self) -> bool:
        """Whether it has an iteration that is worth telling as E and M."""
        return bool(self._told(1))

    def at(self, pace: Pace) -> list[Beat]:
        """The stage's beats at a pace."""
        first = self._stage.steps[0]
        last = self._stage.steps[-1]
        beats = []
        if pace.explains or first == 0:
            beats.append(self._beat(first, pace.tempo, pace))
        told = self._told(pace.iterations)
        shown = self._spread_out(pace.hurried)
        # An E-step leaves the shapes as they are, so those that it starts from must be seen first.
        lead_ins = [n - 1 for n in told if n > 0]
        leaps = self._leaps_shown([*told, *lead_ins]) if shown or told else {}
        iterations = sorted({*told, *lead_ins, *shown, *leaps})
        for n, stretch in _stretches(iterations, alone=set(told), ends=set(leaps)):
            tempo = pace.tempo
            if n in told:
                tempo *= 0.8 ** max(0, told.index(n) - 2)  # three slow iterations, then quicker
                m_step = self._refits[n]
                beats += [self._beat(m_step - 1, tempo, pace), self._beat(m_step, tempo, pace)]
            else:
                beats += self._hurried(stretch, pace)
            if n in leaps:
                beats.append(self._beat(leaps[n], tempo, pace))
        if pace.explains and last > self._stage.fitted:
            beats.append(self._beat(last, pace.tempo, pace))
        return beats

    def _leaps_shown(self, told: list[int]) -> dict[int, int]:
        """The step of each leap that gets a beat, under the number of the iteration before it.

        A method that leaps after every iteration has too many, so only those round the told ones do.
        """
        leaps = {}
        for n, (m_step, next_m_step) in enumerate(pairwise(self._refits)):
            has_leap = next_m_step > m_step + 2  # there is more than an E-step between them
            if has_leap and (n in told or not self._scene.method.leaps):
                leaps[n] = m_step + 1
        return leaps

    def _told(self, count: int) -> list[int]:
        """Up to `count` iterations to tell as E and M, from 0: the stretch in which most happens.

        Basic EM always tells its first.
        """
        count = min(count, len(self._refits))
        opening = [0] if count > 0 and not self._scene.sequential else []
        skipped = len(opening)
        count -= skipped
        if count <= 0:
            return opening
        totals = np.convolve(self._changes[skipped:], np.ones(count), "valid")  # of each stretch
        begin = skipped + int(np.argmax(totals >= 0.999 * totals.max()))
        if begin <= skipped + 1:  # one iteration is not worth a fast-forward
            begin = skipped
        lively = [n for n in range(begin, begin + count) if self._changes[n] >= STILL]
        if not lively:
            return opening
        return [*opening, *range(begin, lively[-1] + 1)]

    def _spread_out(self, count: int) -> list[int]:
        """At most `count` iterations, ending with the last: more of them where more happens."""
        total = len(self._refits)
        if total <= count or not count:
            return list(range(min(total, count)))
        weights = self._changes + 1e-12
        travelled = np.cumsum(0.7 * weights / weights.sum() + 0.3 / total)
        on_the_way = np.searchsorted(travelled, np.arange(1, count) / count)
        return [*np.minimum(on_the_way, total - 2).tolist(), total - 1]

    def _hurried(self, stretch: list[int], pace: Pace) -> list[Beat]:
        """A fast-forward, which slows down where much happens and rests at the stage's end."""
        so_far = np.append(0, self._changes.cumsum())  # the change before each iteration
        bounds = [stretch[0], *(n + 1 for n in stretch)]
        moved = np.diff(so_far[bounds])  # since the frame before
        seconds = TICK + (LIVELY - TICK) * np.minimum(1, moved / MUCH) * pace.tempo
        if stretch[-1] == len(self._refits) - 1:
            seconds[-1] = max(seconds[-1], 0.7 * pace.tempo)
        beats = []
        for (before, n), time in zip(pairwise([stretch[0] - 1, *stretch]), seconds.tolist(), strict=True):
            glides = pace.glides and n == before + 1 and self._changes[n] >= MUCH / 2
            move = min(time, LIVELY) / 2 if glides else 0.0
            beats.append(Beat(Moment(self._refits[n], hurried=True), time - move, move, 12))
        return beats

    def _beat(self, step: int, tempo: float, pace: Pace) -> Beat:
        move, hold, fps = self._scene.timing(step)
        tempo = max(tempo, GLANCE / (move + hold))
        return Beat(Moment(step), hold * tempo, move * tempo, fps if pace.glides else 0)


def _stretches(iterations: list[int], alone: set[int], ends: set[int]) -> Iterator[tuple[int, list[int]]]:
    """Cut some iterations into stretches, and give each stretch after its last iteration.

    Those in `alone` are stretches of their own, and those in `ends` end theirs.
    """
    stretch = []
    for n, following in pairwise([*iterations, None]):
        assert n is not None
        stretch.append(n)
        if following is None or n in ends or n in alone or following in alone:
            yield n, stretch
            stretch = []


def changes(scene: Scene, refits: list[int]) -> Array:
    """For each iteration, the share of all the colour that changes hands. The first has none to change."""
    rows = scene.shown[:: 1 + len(scene.shown) // SAMPLE]
    shares = np.zeros(len(refits))
    for n, (before, step) in enumerate(pairwise(refits), 1):
        now = scene.run[step]
        delta_g = now.delta_g or 0
        if now.reassigned is not None:
            shares[n] = now.reassigned
        elif delta_g < 5 * STILL and not scene.method.leaps:  # too little to be worth working out
            shares[n] = delta_g / 20
        else:
            old = responsibilities(scene, before, rows)
            new = responsibilities(scene, step, rows)
            assert old is not None
            assert new is not None
            shares[n] = np.abs(new - old).sum() / 2 / len(rows)
    return shares
