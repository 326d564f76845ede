"""The run that users see where emviz chooses for them: plain EM, which ends at a true maximum.

The floor holds only the components that would collapse without it. And where EM stops short of its top, a leap
takes it there.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..engine import METHODS, Settings, Snapshot
from ..engine.arrays import Mask
from ..engine.loop import iterate, restarted
from ..engine.sequential import beats
from ..engine.top import NEAR, leap_to_top

Watch = Callable[[Iterator[Snapshot]], Iterable[Snapshot]]  # passes snapshots on, and may show progress


def whole_run(start: Snapshot, settings: Settings, watch: Watch = iter) -> list[Snapshot]:
    """All the snapshots of a run from its first."""
    steps, leap = _plain_run(start, settings, watch, may_leap=settings.are_patient)
    return _with_leap(steps, leap, settings) if leap and settings.are_patient else steps


def whole_stage(start: Snapshot, rival: Snapshot | None, settings: Settings) -> list[Snapshot]:
    """The same for a stage of sequential EM. Only the rule "bic" leaps, and not in a trial that loses anyway."""
    may_leap = settings.are_patient and settings.rule == "bic"
    steps, leap = _plain_run(start, settings, iter, may_leap=may_leap)
    if leap and may_leap and (rival is None or beats(steps[-1], rival) or beats(leap, rival)):
        return _with_leap(steps, leap, settings)
    return steps


def _plain_run(
    start: Snapshot, settings: Settings, watch: Watch, *, may_leap: bool
) -> tuple[list[Snapshot], Snapshot | None]:
    """A run, and the leap from its end to its top if that has been looked for.

    It is first made with the floor let down. Whatever collapses is then held, and the run is made again.
    """
    method = METHODS[settings.method]
    held: Mask = np.zeros(start.k, dtype=bool)
    while True:
        first = restarted(start, start.floor.holding(held))
        steps = [first, *watch(iterate(first, method, settings.delta, settings.max_iter))]
        end = steps[-1]
        is_narrow = end.floor.holding(True).collapsed(end.mixture).any()  # a collapse may have begun
        leap = leap_to_top(end) if method.plain and (may_leap or is_narrow) else None
        falling = (leap or end).collapsing & ~held
        if not falling.any():
            return steps, leap
        held = held | falling


def _with_leap(steps: list[Snapshot], leap: Snapshot, settings: Settings) -> list[Snapshot]:
    """A run that ends near its top, as it is; or else with the leap, and EM from there."""
    if leap.objective - steps[-1].objective <= NEAR:
        return steps
    left = settings.max_iter - (steps[-1].iteration - steps[0].iteration)
    if not left:  # the last iteration makes way for the one after the leap
        steps = steps[:-2]
        left = 1
    end = replace(steps[-1], stop=None)
    leap = replace(leap, iteration=end.iteration, previous=end.mixture)
    return [*steps[:-1], end, leap, *iterate(leap, METHODS["em"], settings.delta, left)]
