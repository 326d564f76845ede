"""`check`: a student's E-step, M-step and log-likelihood, compared with the engine's.

First the student's convention is found. Ordinary problems then decide whether a step passes. If it does not,
small cases give a lead. If it does, harder problems give advice.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import FrameType

import numpy as np

from .. import engine, options
from . import leads
from .calling import StepError, silence
from .cases import Case, Course, course_for
from .conventions import Convention, Task
from .judging import Outcome, judged
from .recognising import Trial, other_variant, recognise
from .repairs import repair
from .report import WHEN, Finding, Report
from .signatures import own_signatures
from .source import Step

MORE_POINTS = 131
ENGINE = str(Path(engine.__file__).parent)
WHOLE_STEPS = ("e_step", "m_step", "em", "predict_proba", "assign", "blockwise", "basic_em")  # in the engine


@np.errstate(all="ignore")  # whatever the student's own np.seterr has asked for
def check(
    *,
    e_step: Step | None = None,
    m_step: Step | None = None,
    log_likelihood: Step | None = None,
    strict: bool = False,
    family: str = "VVV",
    d: int | None = None,
    density: str = "gaussian",
    trials: int | None = None,
) -> Report:
    """Compare your own steps with the engine's. A failure comes with a small case that shows it.

    Their arguments and results may be in any order, and in any usual shape. The report says how it read them.

    e_step  takes the points and the mixture's parameters, and returns g, with or without log L
    m_step  takes the points and g, and returns the weights, the means and the covariances
    log_likelihood
            takes what the E-step takes, and returns log L
    strict  ask for emviz's own signatures, and also fail what is otherwise advice: underflow, a ridge on Σ,
            or working only in two dimensions
    d       check in this many dimensions only
    family, density, trials
            the variant that the steps are for, as in `fit`
    """
    given = {"e_step": e_step, "m_step": m_step, "log_likelihood": log_likelihood}
    steps = {name: step for name, step in given.items() if step is not None}
    if not steps or not all(map(callable, steps.values())):
        raise ValueError(
            "check needs a function as e_step, m_step or log_likelihood; pass it without calling it"
        )
    course = course_for(family, d, density, trials)
    strict = options.switch("strict", strict)
    found = recognise(steps, course, course.ordinary(course.ks[0]), strict=strict)
    examiner = Examiner(steps, found, course, strict, any_d=d is None and course.d > 1)
    return Report(tuple(map(examiner.finding, steps)))


@dataclass(frozen=True)
class Examiner:
    """Tries a student's steps on one case after another."""

    steps: dict[str, Step]
    trials: dict[str, Trial | None]  # that have found each step's convention
    course: Course
    strict: bool
    any_d: bool  # whether the steps should work in any number of dimensions

    def finding(self, name: str) -> Finding:
        """How the step with this name fares."""
        trial = self.trials[name]
        if trial is None:
            return Finding(name, self._what_it_must_take(name), lead=self._variant(name))
        finding = self._examined(trial.convention)
        hint = self._variant(name) if trial.error else ()
        reading = "" if hint else str(trial.convention)  # for another variant, no reading is worth telling
        return replace(finding, lead=finding.lead + hint, reading=reading, has_answered=not trial.error)

    def _what_it_must_take(self, name: str) -> str:
        if self.strict:
            signatures = own_signatures(Task(name, self.steps[name], self.course))
            return f"Its arguments must be {' or '.join('(' + ', '.join(one) + ')' for one in signatures)}."
        needs = "g" if name == "m_step" else ", ".join(self.course.parts)
        return f"Its arguments could not be read. They must hold the points and {needs}, in any order."

    def _examined(self, convention: Convention) -> Finding:
        """How a step fares on ordinary cases, and then on harder ones."""
        name = convention.task.name
        advice = []
        ks = self.course.ks
        cases = [self.course.ordinary(ks[0]), self.course.ordinary(ks[-1], m=MORE_POINTS)]
        for case in cases:
            outcome = self._tried(convention, case, self.course, naming=True)
            if outcome.failed:
                return self._failure(convention, case, outcome)
            if outcome.advice:
                advice.append(outcome.advice)
        with _engine_calls(name) as borrowed, silence():
            convention(cases[0])
        if borrowed:
            return Finding(name, f"It calls emviz's own {borrowed[0]}.", ("emviz's own step",))

        for trouble, course, case in self._harder(name):
            with silence():
                outcome = self._tried(convention, case, course)
            if outcome.failed and self.strict:
                return Finding(name, f"{WHEN[trouble]}.", (trouble,), outcome.details)
            if outcome.failed or outcome.advice == trouble:
                advice.append(trouble)
        advice += self._habits(convention)
        return Finding(name, advice=tuple(dict.fromkeys(advice)))

    def _habits(self, convention: Convention) -> Iterator[str]:
        """What gives wrong numbers on some data without a word. It is only advice: a lab may ask for it."""
        course = self.course
        for habit, case in (
            ("a fixed limit", course.at_extremes(0.1)),
            ("a fixed limit", course.at_extremes(30)),
            ("integer points", course.of_integers()),
        ):
            with silence():
                outcome = self._tried(
                    replace(convention, task=replace(convention.task, strict=False)), case, course
                )
            if outcome.difference and outcome.finite and not outcome.mistakes:
                yield habit

    def _harder(self, name: str) -> Iterator[tuple[str, Course, Case]]:
        """The harder cases, each with the name of the trouble that a failure on it shows."""
        course = self.course
        if self.any_d:
            wider = replace(course, d=3)
            yield "only two dimensions", wider, wider.ordinary(4)
        if course.density.has_covariances:
            yield "lost digits", course, course.ordinary(3, offset=100)
        if course.density.has_covariances and name != "m_step":
            yield "underflow", course, course.far(3)

    def _failure(self, convention: Convention, case: Case, outcome: Outcome) -> Finding:
        """The finding for a step that has failed, with all that may lead to the fix."""
        name = convention.task.name
        if outcome.mistakes and outcome.mistakes[0] in WHEN:
            return Finding(name, f"{WHEN[outcome.mistakes[0]]}.", outcome.mistakes, outcome.details)
        with silence():
            difference, lead = self._simplest(convention, case, outcome)
            repaired = repair(convention.task.step, lambda: self._is_mended(convention, case, outcome))
        if repaired:
            mistake, where = repaired
            return Finding(name, difference, (mistake,), (*lead, where))
        return Finding(name, difference, outcome.mistakes, lead)

    def _simplest(self, convention: Convention, case: Case, outcome: Outcome) -> tuple[str, tuple[str, ...]]:
        """A sentence and some lines on the simplest case that fails in the same way."""
        name = convention.task.name
        for small in self.course.small(name):
            shown = self._tried(convention, small, self.course)
            # Of one point, scipy drops the axis, and so causes errors that are no fault of the step's.
            if shown.error and len(small.points) == 1 and str(shown.error) != str(outcome.error):
                small = small.repeated()
                shown = self._tried(convention, small, self.course)
            if shown.kind == outcome.kind:
                lines = [*leads.given(convention, small), *(shown.worked or shown.details)]
                if not shown.finite:
                    lines += _first_warning(convention, small)
                return leads.introduction(name, small), tuple(lines)
        about = f"{len(case.points)} points with d = {self.course.d} and k = {case.mixture.k}"
        look = "Look for a number that stands for m, d or k, or for what is kept between calls."
        return f"No small case shows it, but it goes wrong on {about}.", (*outcome.details, look)

    def _is_mended(self, convention: Convention, case: Case, before: Outcome) -> bool:
        """Whether an edited step is right; or if it gave no answer before, at least wrong in a usual way."""
        now = judged(convention, case, self.course, naming=bool(before.error))
        return not now.failed or (bool(now.mistakes) and not now.error)

    def _variant(self, name: str) -> tuple[str, ...]:
        """A hint for a step that is right for another variant of EM."""
        option = None if self.strict else other_variant(name, self.steps[name], self.course, any_d=self.any_d)
        return (
            (f"It is right for another variant. If that is all you need, check with {option}.",)
            if option
            else ()
        )

    def _tried(self, convention: Convention, case: Case, course: Course, *, naming: bool = False) -> Outcome:
        """How a step does on one case. An M-step comes after the E-step, as in a run."""
        before = self.trials.get("e_step")
        if convention.task.name == "m_step" and before:
            with suppress(StepError), silence():
                before.convention.pieces(case)
        return judged(convention, case, course, naming=naming)


def _first_warning(convention: Convention, case: Case) -> list[str]:
    """Lines that say where a step's NaN or infinity comes from."""
    try:
        convention.pieces(case, warnings_raise=True)
    except StepError as error:
        return [f"On the way, numpy warns: {error.__cause__}.", *error.where()]
    return []


@contextmanager
def _engine_calls(step: str) -> Iterator[list[str]]:
    """The names of the engine's whole steps that are called from outside it meanwhile."""
    called: list[str] = []
    whole = (*WHOLE_STEPS, "log_density") if step == "log_likelihood" else WHOLE_STEPS

    def watch(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        caller = frame.f_back
        if event != "call" or code.co_name not in whole or not code.co_filename.startswith(ENGINE):
            return
        if caller is None or not caller.f_code.co_filename.startswith(ENGINE):
            called.append(code.co_name.replace("blockwise", "bayes_rule"))  # blockwise is its wrapper

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield called
    finally:
        sys.setprofile(before)
