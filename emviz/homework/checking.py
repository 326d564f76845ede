"""`check`: a student's E-step and M-step, compared with the engine's.

Ordinary problems decide whether a step passes. If it does not, small cases give a lead. If it does, harder
problems give advice.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .. import engine, options
from ..engine.arrays import Array
from ..engine.assumptions import PARTS
from ..results.by_name import density_named, family_named
from . import leads, mistakes
from .calling import ShapeError, Step, StepError, check_g, mixture_from, numbers_from, takes, takes_parts
from .cases import POINTS, Case, Course
from .report import WHEN, Finding, Report

ENGINE = str(Path(engine.__file__).parent)
WHOLE_STEPS = ("e_step", "m_step", "em", "predict_proba", "assign", "blockwise", "basic_em")  # in the engine
ARGUMENTS = {
    "e_step": (("points", "mixture"), ("points", "weights", "means", "covariances")),
    "m_step": (("points", "g"),),
}
MOST_D = 10
RIDGE = "a ridge on Σ"
ITERATIVE_TOLERANCE = 3e-3  # where a family's Σ is found by iteration, two right answers differ a little


def check(
    *,
    e_step: Step | None = None,
    m_step: Step | None = None,
    strict: bool = False,
    family: str = "VVV",
    d: int | None = None,
    density: str = "gaussian",
    trials: int | None = None,
) -> Report:
    """Compare your own steps with the engine's. A failure comes with a small case that shows it.

    e_step  takes points (m, d) and a Mixture (or its weights, means and covariances), and returns g (m, k)
    m_step  takes points (m, d) and g (m, k), and returns a Mixture, or its weights, means and covariances
    strict  also fail what is otherwise advice: underflow, a ridge on Σ, or working only in two dimensions
    d       check in this many dimensions only
    family, density, trials
            the variant that the steps are for, as in `fit`
    """
    steps = {name: step for name, step in (("e_step", e_step), ("m_step", m_step)) if step is not None}
    if not steps or not all(map(callable, steps.values())):
        raise ValueError("check needs a function as e_step, as m_step, or both; pass it without calling it")
    course = course_for(family, d, density, trials)
    examiner = Examiner(steps, course, options.switch("strict", strict), any_d=d is None and course.d > 1)
    return Report(tuple(map(examiner.finding, steps)))


def course_for(
    family: str = "VVV", d: int | None = None, density: str = "gaussian", trials: int | None = None
) -> Course:
    """The Course with these options. Without d it is 2, or 1 for counts and for the families E and V."""
    phi = density_named(density, trials)
    if d is None:
        is_count = not phi.has_covariances and phi.trials != 1
        d = 1 if is_count or str(family).upper() in ("E", "V") else 2
    d = options.whole("d", d, 1, MOST_D)
    return Course(phi, family_named(family, d, phi), d)


@dataclass(frozen=True)
class Outcome:
    """How a step did on one case. With neither an error nor a difference, it is right."""

    error: StepError | None = None
    difference: str = ""
    worked: tuple[str, ...] = ()  # the right way to the first wrong number
    mistakes: tuple[str, ...] = ()
    advice: str = ""  # for a safeguard that was let pass
    finite: bool = True  # False if the first wrong number is NaN or infinity

    @property
    def failed(self) -> bool:
        return bool(self.error or self.difference)

    @property
    def kind(self) -> object:
        """What two failures have in common if they show the same fault."""
        return (type(self.error), type(self.error.__cause__)) if self.error else bool(self.difference)


@dataclass(frozen=True)
class Examiner:
    """Tries a student's steps on one case after another."""

    steps: dict[str, Step]
    course: Course
    strict: bool
    any_d: bool  # whether the steps should work in any number of dimensions

    def finding(self, name: str) -> Finding:
        """How the step with this name fares: on ordinary cases, and then on harder ones."""
        if not any(takes(self.steps[name], len(arguments)) for arguments in ARGUMENTS[name]):
            forms = " or ".join(f"({', '.join(arguments)})" for arguments in ARGUMENTS[name])
            return Finding(name, f"Its arguments must be {forms}.")
        advice = []
        ks = (3, 4) if self.course.d < 3 else (self.course.d + 1,)  # never d, so that no wrong axis fits
        cases = [self.course.ordinary(k) for k in ks]
        for case in cases:
            outcome = self._tried(name, case, self.course, naming=True)
            if outcome.failed:
                failure = self._failure(name, case, outcome, self.course)
                return replace(failure, lead=(*failure.lead, *self._hints(name, outcome)))
            if outcome.advice:
                advice.append(outcome.advice)
        with _engine_calls() as borrowed, _silence():
            self._theirs(name, cases[0], self.course)
        if borrowed:
            return Finding(name, f"It calls emviz's own {borrowed[0]}.", ("emviz's own step",))

        for trouble, course, case in self._harder(name):
            with _silence():
                outcome = self._tried(name, case, course)
            if outcome.failed and self.strict:
                return Finding(name, f"{WHEN[trouble]}.", (trouble,), self._details(outcome))
            if outcome.failed:
                advice.append(trouble)
        return Finding(name, advice=tuple(dict.fromkeys(advice)))

    def _harder(self, name: str) -> Iterator[tuple[str, Course, Case]]:
        """The harder cases, each with the name of the trouble that a failure on it shows."""
        course = self.course
        if self.any_d:
            wider = replace(course, d=3)
            yield "only two dimensions", wider, wider.ordinary(4)
        if course.density.has_covariances:
            yield "lost digits", course, course.ordinary(3, offset=100)
        if course.density.has_covariances and name == "e_step":
            yield "underflow", course, course.far(3)

    def _failure(self, name: str, case: Case, outcome: Outcome, course: Course) -> Finding:
        """The finding for a step that has failed, with the simplest case that fails in the same way."""
        if outcome.mistakes and outcome.mistakes[0] in WHEN:
            return Finding(name, f"{WHEN[outcome.mistakes[0]]}.", outcome.mistakes, self._details(outcome))
        with _silence():
            for small in course.small(name):
                shown = self._tried(name, small, course)
                # Of one point, scipy drops the axis, and so causes errors that are no fault of the step's.
                if shown.error and len(small.points) == 1 and str(shown.error) != str(outcome.error):
                    small = small.repeated()
                    shown = self._tried(name, small, course)
                if shown.kind == outcome.kind:
                    lines = leads.given(name, small)
                    lines += shown.worked or self._details(shown)
                    if not shown.finite:
                        lines += self._first_warning(name, small, course)
                    return Finding(name, leads.introduction(name, small), outcome.mistakes, tuple(lines))
        about = f"{POINTS} points with d = {course.d} and k = {case.mixture.k}"
        lead = (
            *self._details(outcome),
            "Look for a number that stands for m, d or k, or for what is kept between calls.",
        )
        return Finding(name, f"No small case shows it, but it goes wrong on {about}.", outcome.mistakes, lead)

    def _first_warning(self, name: str, case: Case, course: Course) -> tuple[str, ...]:
        """Lines that say where a step's NaN or infinity comes from."""
        try:
            with np.errstate(divide="raise", invalid="raise", over="raise"):
                self._theirs(name, case, course)
        except StepError as error:
            return f"On the way, numpy warns: {error.__cause__}.", *error.frames
        return ()

    def _hints(self, name: str, outcome: Outcome) -> Iterator[str]:
        """Hints for a step that may be right, but is called in a way that it was not written for."""
        if outcome.error and name == "e_step" and takes_parts(self.steps[name]):
            yield f"It gets its arguments in this order: {', '.join(ARGUMENTS[name][1])}."
        if outcome.error and self.any_d and self.course.density.has_covariances:
            line = course_for(d=1)
            with _silence():
                right = not self._tried(name, line.ordinary(3), line).failed
            if right:
                yield "It is right in one dimension. If that is all you need, check with d=1."

    @staticmethod
    def _details(outcome: Outcome) -> tuple[str, ...]:
        return (f"{outcome.error}", *outcome.error.frames) if outcome.error else (outcome.difference,)

    def _theirs(self, name: str, case: Case, course: Course) -> Any:
        """What the student's step gives on a case: g, or a mixture."""
        if name == "e_step":
            return numbers_from(self.steps[name], case.points, case.mixture)
        return mixture_from(self.steps[name], case.points, case.g, course.density, course.family)

    def _tried(self, name: str, case: Case, course: Course, *, naming: bool = False) -> Outcome:
        """How a step does on one case.

        Only with `naming` are the usual mistakes looked for, since on a small case many look alike.
        """
        if name == "m_step" and "e_step" in self.steps:  # E and then M, as in a run
            with suppress(StepError), _silence():
                self._theirs("e_step", case, course)
        theirs = None
        try:
            theirs = self._theirs(name, case, course)
            if name == "e_step":
                return self._judged_e(check_g(theirs, case.points, case.mixture), case, naming)
            return self._judged_m(theirs, case, course, naming)
        except ShapeError as error:
            return Outcome(error, mistakes=_of_shape(error, theirs, case, course))
        except StepError as error:
            return Outcome(error)

    def _judged_e(self, g: Array, case: Case, naming: bool) -> Outcome:
        """The student's g against the right one."""
        at = _first_difference(g, case.g, self._tolerance)
        if at is None:
            return Outcome()
        guard = mistakes.safeguard_in_e_step(g, case.points, case.mixture)
        sums = g.sum(axis=1)
        if guard and not self.strict and np.median(sums) > 0.5 and sums.min() > 1e-9:  # it does little harm
            return Outcome(advice=guard)
        named = []
        if guard:
            named = [guard]
        elif naming:
            named = mistakes.in_e_step(g, case.points, case.mixture)
        return Outcome(
            difference=f"g{list(at)} is {g[at]:.6g}, and should be {case.g[at]:.6g}.",
            worked=tuple(leads.worked_e_step(case, g, at[0])),
            mistakes=tuple(named),
            finite=np.isfinite(g[at]),
        )

    def _judged_m(self, theirs: engine.Mixture, case: Case, course: Course, naming: bool) -> Outcome:
        """The student's mixture against the right one, part by part."""
        right = course.refitted(case.points, case.g)
        ridge = mistakes.has_ridge(theirs, right)
        if ridge and not self.strict:
            return Outcome(advice=RIDGE)
        tolerance = ITERATIVE_TOLERANCE if course.family.iterative else self._tolerance
        for part, (found, wanted) in enumerate(zip(theirs.parts, right.parts, strict=True)):
            at = _first_difference(found, wanted, tolerance)
            if at is None:
                continue
            named = []
            if ridge:
                named = [RIDGE]
            elif naming:
                named = mistakes.in_m_step(theirs, right, case.points, case.g)
            return Outcome(
                difference=f"{PARTS[part]}{list(at)} is {found[at]:.6g}, and should be {wanted[at]:.6g}.",
                worked=tuple(leads.worked_m_step(case, theirs, right, part, at[0])),
                mistakes=tuple(named),
                finite=np.isfinite(found[at]),
            )
        return Outcome()

    @property
    def _tolerance(self) -> float:
        return mistakes.STRICT if self.strict else mistakes.TOLERANCE


def _first_difference(theirs: Array, right: Array, tolerance: float) -> tuple[int, ...] | None:
    """The index of the first wrong value. Any value passes where the right one is no number."""
    wrong = ~np.isclose(theirs, right, rtol=tolerance, atol=tolerance) & np.isfinite(right)
    return tuple(np.argwhere(wrong)[0].tolist()) if wrong.any() else None


def _of_shape(error: ShapeError, theirs: Any, case: Case, course: Course) -> tuple[str, ...]:
    """The mistakes that a wrong shape points to."""
    m, k = case.g.shape
    if error.part == "g" and error.shape == (k, m):
        return ("g transposed", *mistakes.in_e_step(theirs.T, case.points, case.mixture))
    from_inner_products = error.part == "covariances" and error.shape in ((k,), (k, 1, 1), (k, m, m))
    if from_inner_products and not course.family.spherical:
        return ("wrong shape", "x @ x.T for the outer product")
    return ("wrong shape",)


def _silence() -> AbstractContextManager[object]:
    """Hide what a student's step prints."""
    return redirect_stdout(io.StringIO())


@contextmanager
def _engine_calls() -> Iterator[list[str]]:
    """The names of the engine's whole steps that are called from outside it meanwhile."""
    called: list[str] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        caller = frame.f_back
        if event != "call" or code.co_name not in WHOLE_STEPS or not code.co_filename.startswith(ENGINE):
            return
        if caller is None or not caller.f_code.co_filename.startswith(ENGINE):
            called.append(code.co_name.replace("blockwise", "bayes_rule"))  # blockwise is its wrapper

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield called
    finally:
        sys.setprofile(before)
