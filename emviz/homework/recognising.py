"""Finding a student's convention, by trial calls on one case in which m, k and d all differ.

A convention only says where the numbers are, and never changes them. So a step that gives the right numbers
under one is right. Where none does, the one that comes nearest is taken, and the step is judged by that.
"""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, permutations
from types import FrameType
from typing import Any

import numpy as np

from . import mistakes
from .calling import ShapeError, StepError, silence
from .cases import LOG_L, Case, Course, course_for
from .conventions import Convention, Piece, Results, Slot, Task
from .quantities import (
    SCALES,
    Scale,
    allowed_by,
    forms_for,
    has_word,
    is_short,
    own_form,
    shape_of,
    suggested_by,
)
from .signatures import ways_to_call
from .source import Step, is_own

MOST_ANSWERED = 30  # trials that run to the end, and so take longer
AFTER_ANSWER = 1000  # further trials, once one has given numbers of the right shapes,
AFTER_KNOWN = 50  # and once those are wrong in a known way
KNOWN = 10  # what that adds to a trial's score, which is otherwise the number of its right results
MOST_FOR_A_HINT = 300  # trials
VARIANTS: tuple[dict[str, Any], ...] = (
    {"family": "spherical"},
    {"family": "diag"},
    {"family": "tied"},
    {"d": 1},
    {"density": "bernoulli"},
    {"density": "poisson"},
)
NEAR = 0.02  # of the largest number, so that a ridge or a guard does not hide the convention


@dataclass(frozen=True)
class Trial:
    """One call of a step under one convention."""

    convention: Convention
    results: Results = field(default_factory=dict)
    error: StepError | None = None
    misses: tuple[float, ...] = ()  # of each result, as a share of its largest right number

    @property
    def is_right(self) -> bool:
        """Whether its results are right, or so nearly that no other convention need be tried."""
        return not self.error and max(self.misses) < mistakes.TOLERANCE

    @property
    def is_near(self) -> bool:
        return not self.error and max(self.misses) < NEAR


def recognise(
    steps: Mapping[str, Step], course: Course, case: Case, *, strict: bool = False, most: int | None = None
) -> dict[str, Trial | None]:
    """The best trial of each step; None for one that cannot take all it needs. `most` limits the trials.

    All the steps must be on one scale: σ for σ² in only one of them is a mistake.
    """

    def on(scale: Scale | None) -> dict[str, Trial | None]:
        return {
            name: _best(Task(name, step, course, strict, scale), case, most) for name, step in steps.items()
        }

    plain = on(None)
    for scale in SCALES:
        if strict or not scale.suits(course) or _count_near(plain) == len(steps):
            continue
        names = [name for trial in plain.values() for name in _names_for(scale.quantity, trial)]
        is_said = any(has_word(name, scale.said_by) for name in names)
        could_agree = "m_step" in steps and "e_step" in steps and scale.quantity != LOG_L
        if (is_said or could_agree) and not any(has_word(name, scale.denied_by) for name in names):
            scaled = on(scale)
            gain = _count_near(scaled) - _count_near(plain)
            if gain > 0 or (is_said and gain == 0):
                return scaled
    return plain


def other_variant(name: str, step: Step, course: Course, *, any_d: bool) -> str | None:
    """The option, such as family='diag', with which a step is right that is not right for plain Gaussians."""
    if not (course.density.has_covariances and course.family.unconstrained and any_d):
        return None
    for variant in VARIANTS:
        other = course_for(**variant)
        trial = recognise({name: step}, other, other.ordinary(3), most=MOST_FOR_A_HINT)[name]
        if trial and trial.is_right:
            return ", ".join(f"{option}={value!r}" for option, value in variant.items())
    return None


def _count_near(trials: Mapping[str, Trial | None]) -> int:
    return sum(trial.is_near for trial in trials.values() if trial)


def _names_for(quantity: str, trial: Trial | None) -> list[str]:
    """What a step calls a quantity. In emviz's own Mixture, it has emviz's name."""
    if trial is None:
        return []
    convention = trial.convention
    slots = [*convention.inputs, *convention.outputs.values()]
    names = [slot.name for slot in slots if slot.quantity == quantity]
    if any(slot.quantity == "mixture" for slot in slots):
        names.append(quantity)
    return [*names, convention.task.title] if convention.task.name == "log_likelihood" else names


def _best(task: Task, case: Case, most: int | None) -> Trial | None:
    """The first trial that is right; or else the one that is nearest; or else the one that gets furthest."""
    right = task.course.answers(task.name, case)
    best = None
    best_score = -1
    failures: dict[object, Trial] = {}  # the first that ends in each place
    answered = 0
    end = np.inf
    for count, way in enumerate(islice(ways_to_call(task), most)):
        if count > end or answered == MOST_ANSWERED:
            break
        with silence():
            trial = attempt(way, case, right)
        if trial.is_right:
            return trial
        if trial.error:
            failures.setdefault(trial.error.place, trial)
            if isinstance(trial.error.__cause__, RecursionError):  # which is slow, and no convention's fault
                break
            continue
        answered += 1
        is_known = best_score < KNOWN and (trial.is_near or bool(mistakes.named(trial.results, right, case)))
        score = sum(miss < NEAR for miss in trial.misses) + (KNOWN if is_known else 0)
        if score > best_score:
            best = trial
            best_score = score
        end = min(end, count + (AFTER_KNOWN if is_known else AFTER_ANSWER))
    return best or max(failures.values(), key=lambda trial: _lines_run(trial.convention, case), default=None)


def attempt(way: Convention, case: Case, right: Results) -> Trial:
    """Call a step in one way, and read what it returns in the way that comes nearest to the right results."""
    try:
        pieces = way.pieces(case)
        way = replace(way, results=_results(way, pieces, case, right))
        results = way.read(pieces, case)
    except StepError as error:
        return Trial(way, error=error)
    return Trial(way, results, misses=tuple(_miss(results[one], right[one]) for one in results))


def _results(
    way: Convention, pieces: list[Piece], case: Case, right: Results
) -> tuple[tuple[int, Slot], ...]:
    """Which piece is which result, and in which form."""
    task = way.task
    wanted = list(right)
    has_number = any(piece.values is not None and piece.values.size == 1 for piece in pieces)
    if task.name == "e_step" and (task.strict or len(pieces) == 1 or not has_number):
        wanted = ["g"]
    most = 3 if task.name == "m_step" else 1
    if len(pieces) < len(wanted) or (task.strict and len(pieces) > most):
        things = "1 thing" if len(pieces) == 1 else f"{len(pieces)} things"
        raise ShapeError(f"{task.name} must return {', '.join(wanted)}; it returned {things}")

    read = {
        (place, quantity): _as_result(way, piece, quantity, case, right[quantity])
        for place, piece in enumerate(pieces)
        for quantity in wanted
    }
    orders = [tuple(range(len(wanted)))] if task.strict else permutations(range(len(pieces)), len(wanted))
    best = max(orders, key=lambda order: sum(read[pair][0] for pair in zip(order, wanted, strict=True)))
    return tuple((place, read[place, quantity][1]) for place, quantity in zip(best, wanted, strict=True))


def _as_result(way: Convention, piece: Piece, quantity: str, case: Case, right: Any) -> tuple[float, Slot]:
    """How well a piece would do as a quantity, and in which form.

    What its name rules out counts most, then its shape, then its numbers, and last what its name suggests.
    """
    by_name = (1 if quantity in suggested_by(piece.name) else 0) - 1000 * (
        quantity not in allowed_by(piece.name)
    )
    best = (by_name + 0.0, Slot(piece.name, quantity, own_form(quantity)))
    for form in forms_for(quantity, way.task.course):
        fits = piece.values is not None and piece.values.shape == shape_of(form, case)
        if fits and (is_short(quantity, form) or not way.task.strict):
            slot = Slot(piece.name, quantity, form)
            found = replace(way, results=((0, slot),)).read([piece], case)[quantity]
            score = by_name + 100 + (10 if _miss(found, right) < NEAR else 0)
            if score > best[0]:
                best = (score, slot)
    return best


@np.errstate(all="ignore")
def _miss(theirs: Any, right: Any) -> float:
    """The largest difference, as a share of the largest right number."""
    miss = float(np.abs(theirs - right).max() / (np.abs(right).max() or 1))
    return miss if np.isfinite(miss) else np.inf


def _lines_run(way: Convention, case: Case) -> int:
    """How many of the student's lines run in one call."""
    lines: set[tuple[str, int]] = set()

    def note(frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and not is_own(frame.f_code.co_filename):
            return None
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note

    before = sys.gettrace()
    sys.settrace(note)
    try:
        with suppress(StepError), silence():
            way.pieces(case)
    finally:
        sys.settrace(before)
    return len(lines)
