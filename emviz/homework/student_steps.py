"""EM with a student's own steps, bugs and all. Whatever they do, the run so far stays whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..engine import METHODS, Floor, Method, Mixture, Snapshot
from ..engine.arrays import Array, frozen
from ..engine.covariances import diagonals, in_form, is_diagonal
from ..engine.densities.binomial import LEAST
from ..results.new_points import range_in_words
from .calling import ShapeError, StepError
from .cases import Case, Course
from .conventions import Convention, Results, Task
from .recognising import Trial, attempt, other_variant, recognise
from .signatures import ways_to_call
from .source import Step

HUGE = 1e120  # a larger value has run away, and its square would soon overflow
MOST_D = 64  # of the cases on which a convention is looked for


class Student:
    """A student's steps in one run.

    As long as a step is right under its likeliest convention, it is called once in each iteration and no
    more. The first time that it is not, trial calls look for its convention, as they do in `check`.
    """

    def __init__(self, steps: dict[str, Step], course: Course) -> None:
        self._steps = steps
        self._course = course
        self._likeliest = {
            name: next(ways_to_call(Task(name, step, course)), None) for name, step in steps.items()
        }
        self._known: dict[str, Convention] = {}

    def results(self, name: str, case: Case, engines: Results) -> Results:
        """What a step gives, where the engine's gives `engines`."""
        if name in self._known:
            return self._known[name](case)
        way = self._likeliest[name]
        first = attempt(way, case, engines) if way else None
        if first and first.is_right:
            return first.results
        found = self._recognised(name, case.mixture.k)
        if found and _is_better(found, first):
            if not found.error:
                self._known[name] = found.convention
                return found.convention(case)
            first = attempt(found.convention, case, engines)
        if first and not first.error:
            self._known[name] = first.convention
            return first.results
        raise self._refusal(name, first)

    def _recognised(self, name: str, k: int) -> Trial | None:
        """The best trial on a case like those of `check`; or for code that knows only one k, with this k."""
        course = self._course if self._course.d <= MOST_D else replace(self._course, d=2)
        for trial_k in dict.fromkeys((course.ks[0] if course.d < 5 else 3, k)):
            with np.errstate(all="ignore"):
                found = recognise(self._steps, course, course.ordinary(trial_k))[name]
            if found and not found.error:
                break
        return found

    def _refusal(self, name: str, trial: Trial | None) -> StepError:
        """Why a step gives nothing; and the option with which it would, if there is one."""
        cause = trial.error if trial else f"the arguments of {name} could not be read"
        option = other_variant(name, self._steps[name], self._course, any_d=self._course.d > 1)
        return StepError(f"{cause}. It is written for {option}" if option else str(cause))


def _is_better(found: Trial, first: Trial | None) -> bool:
    """Whether trial calls have found another convention, under which the step gets further."""
    if first is None:
        return True
    if found.error:
        return bool(first.error) and not isinstance(found.error, ShapeError)
    return str(found.convention) != str(first.convention)


def student_method(e_step: Step | None, m_step: Step | None, course: Course) -> Method:
    """EM with a student's steps. Where one is None, the engine's is used."""
    steps = {name: step for name, step in (("e_step", e_step), ("m_step", m_step)) if step}
    student = Student(steps, course)

    def share(points: Array, mixture: Mixture, posterior: Array, seed: Sequence[int]) -> Array:
        g = posterior
        if e_step:
            g = student.results(
                "e_step", Case(points, _off_the_limits(mixture), posterior), {"g": posterior}
            )["g"]
        if not (np.abs(g) < HUGE).all():
            raise StepError("e_step gave NaN or infinity")
        return frozen(g)

    def refit(points: Array, g: Array, old: Mixture, engines: Mixture, floor: Floor) -> Mixture:
        mixture = engines
        if m_step:
            right = {part: getattr(engines, part) for part in course.parts}
            parts = student.results("m_step", Case(points, old, g), right)
            mixture = _mixture_of(parts, course)
        try:
            _check_possible(mixture, floor)
        except StepError:
            # On flat data, or in a collapse, the right M-step gives a singular Σ too. It then gets the floor.
            if not (m_step and _agree(parts, course.answers("m_step", Case(points, old, g)))):
                raise
            mixture = engines
            _check_possible(mixture, floor)
        return mixture

    return replace(METHODS["student"], share=share, refit=refit)


def until_error(snapshots: Iterator[Snapshot]) -> Iterator[Snapshot]:
    """The same snapshots. If a student's step fails, the last one says why."""
    now = next(snapshots)
    try:
        for following in snapshots:
            yield now  # each waits until it is known not to be the last
            now = following
    except StepError as error:
        now = replace(now, stop="error", error=str(error))
    yield now


def _off_the_limits(mixture: Mixture) -> Mixture:
    """No chance or rate is exactly 0 or 1, as in emviz's own φ. Or x ln μ would be 0 times −∞."""
    if not mixture.density.sticks_at_limits:
        return mixture
    low, high = mixture.density.limits
    return mixture.changed(means=mixture.means.clip(low + LEAST, high * (1 - LEAST)))


def _mixture_of(parts: Results, course: Course) -> Mixture:
    """The mixture of an M-step's results, with Σ in the form in which the run keeps it."""
    sigma = parts.get("covariances")
    if sigma is not None and course.family.is_diagonal:
        if np.nan_to_num(sigma[:, ~np.eye(course.d, dtype=bool)]).any():
            raise StepError(f"m_step gave a tilted Σ, and the family {course.family.name} has none")
        sigma = in_form(sigma, diagonal=True)
    return Mixture(parts["weights"], parts["means"], sigma, course.density)


def _agree(theirs: Results, right: Results) -> bool:
    return all(
        np.allclose(theirs[part], values, rtol=1e-6, atol=1e-9 * np.abs(values).max())
        for part, values in right.items()
    )


def _check_possible(mixture: Mixture, floor: Floor) -> None:
    """Raise a StepError for a mixture that the next E-step could not work with."""
    if not all((np.abs(values) < HUGE).all() for values in (mixture.weights, mixture.means, mixture.sigma)):
        raise StepError("the M-step gave NaN, infinity or a runaway value")
    if (mixture.weights < 0).any() or not mixture.weights.any():
        raise StepError("the M-step gave weights that are negative, or all 0")
    low, high = mixture.density.limits
    if not ((mixture.means >= low - 1e-9) & (mixture.means <= high + 1e-9)).all():
        raise StepError(f"the M-step gave a mean that is not {range_in_words(mixture.density)}")
    if mixture.density.can_collapse:
        for j in range(mixture.k):
            _check_sigma(mixture.sigma[j], j + 1, floor)


def _check_sigma(sigma: Array, number: int, floor: Floor) -> None:
    variances = diagonals(sigma)
    if (variances <= 1e-12 * floor.units**2).any():
        raise StepError(f"Σ of component {number} has a variance that is 0 or negative")
    if is_diagonal(sigma):
        return
    correlations = sigma / np.sqrt(np.outer(variances, variances))
    if np.abs(correlations - correlations.T).max() > 1e-6:
        raise StepError(f"Σ of component {number} is not symmetric")
    if np.linalg.eigvalsh(correlations)[0] < 1e-14:
        raise StepError(f"Σ of component {number} is not positive definite")
