"""The run that users see where emviz chooses for them: plain EM, which ends at a true maximum.

The floor holds only the components that would collapse without it. And where EM stops short of its top, a
leap takes it there.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..engine import METHODS, Snapshot
from ..engine.leaps.top import has_arrived, leap_to_top
from ..engine.loop import iterate, restarted
from ..engine.methods import EM
from ..engine.sequential import beats
from ..results import Settings

Watch = Callable[[Iterator[Snapshot]], Iterable[Snapshot]]  # passes snapshots on, and may show progress

HIDDEN = 4  # in log L: a trial that trails by more cannot catch up in a crawl,
HIDDEN_PER_POINT = 0.002  # unless there are many points


def whole_run(start: Snapshot, settings: Settings, watch: Watch = iter) -> list[Snapshot]:
    """All the snapshots of a run from its first."""
    steps, leap = _plain_run(start, settings, watch, lambda end: settings.are_patient)
    return _with_leap(steps, leap, settings) if leap and settings.are_patient else steps


def whole_stage(start: Snapshot, rival: Snapshot | None, settings: Settings) -> list[Snapshot]:
    """All the snapshots of a stage of sequential EM. Only the rule "bic" leaps, and not if a trial loses."""
    may_leap = settings.are_patient and settings.rule == "bic"
    hidden = HIDDEN + HIDDEN_PER_POINT * len(start.points)

    def has_a_chance(end: Snapshot) -> bool:
        return may_leap and (rival is None or end.bic + 2 * hidden > rival.bic)

    steps, leap = _plain_run(start, settings, iter, has_a_chance)
    if leap and may_leap and (rival is None or beats(steps[-1], rival) or beats(leap, rival)):
        return _with_leap(steps, leap, settings)
    return steps


def _plain_run(
    start: Snapshot, settings: Settings, watch: Watch, wants_top: Callable[[Snapshot], bool]
) -> tuple[list[Snapshot], Snapshot | None]:
    """A run, and the leap from its end to its top if that has been looked for.

    It is first made on the start's floor. Whatever collapses is then held too, and the run is made again.
    """
    method = METHODS[settings.method]
    held = start.floor.held
    while True:
        first = restarted(start, start.floor.holding(held))
        steps = [first, *watch(iterate(first, method, settings.tolerance, settings.max_iter))]
        end = steps[-1]
        is_narrow = end.floor.holding(True).collapsed(end.mixture).any()  # a collapse may have begun
        leap = leap_to_top(end) if method.plain and (wants_top(end) or is_narrow) else None
        needed = (leap or end).to_hold()
        if (needed == held).all():
            return steps, leap
        held = needed


def _with_leap(steps: list[Snapshot], leap: Snapshot, settings: Settings) -> list[Snapshot]:
    """A run that converges near its top, as it is; or else with the leap, and EM from there."""
    if steps[-1].stop == "converged" and has_arrived(steps[-1], leap):
        return steps
    left = settings.max_iter - (steps[-1].iteration - steps[0].iteration)
    if not left:  # the last iteration makes way for the one after the leap
        steps = steps[:-2]
        left = 1
    end = replace(steps[-1], stop=None)
    leap = replace(leap, iteration=end.iteration, previous=end.mixture)
    return [*steps[:-1], end, leap, *iterate(leap, EM, settings.tolerance, left)]
