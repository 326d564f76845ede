"""How a step does on one case, once its convention is known."""

from dataclasses import dataclass

import numpy as np

from ..engine.arrays import Array
from . import leads, mistakes
from .calling import ShapeError, StepError
from .cases import Case, Course
from .conventions import Convention
from .recognising import attempt

ITERATIVE_TOLERANCE = 3e-3  # where a family's Σ is found by iteration, two right answers differ a little


@dataclass(frozen=True)
class Outcome:
    """With neither an error nor a difference, the step is right."""

    error: StepError | None = None
    difference: str = ""
    quantity: str = ""  # the first that is wrong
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
        if self.error:
            return type(self.error), type(self.error.__cause__)
        return bool(self.difference), self.quantity == "g"

    @property
    def details(self) -> tuple[str, ...]:
        """Lines that say what is wrong."""
        return (f"{self.error}", *self.error.where()) if self.error else (self.difference,)


def judged(convention: Convention, case: Case, course: Course, *, naming: bool = False) -> Outcome:
    """A step's results against the right ones.

    Only with `naming` are the usual mistakes looked for, since on a small case many look alike.
    """
    task = convention.task
    right = course.answers(task.name, case)
    try:
        if not convention.results:  # the step has never yet returned anything that could be read
            trial = attempt(convention, case, right)
            if trial.error:
                raise trial.error
            convention = trial.convention
            theirs = trial.results
        else:
            theirs = convention(case)
    except ShapeError as error:
        return Outcome(error, mistakes=_of_shape(error, case, course))
    except StepError as error:
        return Outcome(error)

    tolerance = mistakes.STRICT if task.strict else mistakes.TOLERANCE
    if course.family.iterative and task.name == "m_step":
        tolerance = ITERATIVE_TOLERANCE
    guard = None
    for quantity, found in theirs.items():
        at = _first_difference(found, right[quantity], tolerance)
        if at is None:
            continue
        guard = mistakes.safeguard(quantity, theirs, right, case)
        if guard and guard.is_harmless and not task.strict:
            continue
        named = mistakes.named(theirs, right, case) if naming and not guard else []
        index = list(at) if at else ""
        return Outcome(
            difference=f"{quantity}{index} is {found[at]:.6g}, and should be {right[quantity][at]:.6g}.",
            quantity=quantity,
            worked=tuple(leads.worked(convention, case, theirs, right, quantity, at)),
            mistakes=(guard.name,) if guard else tuple(named),
            finite=np.isfinite(found[at]),
        )
    return Outcome(advice=guard.name if guard else "")


def _first_difference(theirs: Array, right: Array, tolerance: float) -> tuple[int, ...] | None:
    """The index of the first wrong value. Any value passes where the right one is no number."""
    wrong = ~np.isclose(theirs, right, rtol=tolerance, atol=tolerance) & np.isfinite(right)
    return tuple(np.argwhere(wrong)[0].tolist()) if wrong.any() else None


def _of_shape(error: ShapeError, case: Case, course: Course) -> tuple[str, ...]:
    """The mistakes that a wrong shape points to."""
    m, k = case.g.shape
    if error.part == "g" and error.values.shape == (k, m):
        return ("g transposed", *mistakes.in_e_step(error.values.T, case.points, case.mixture))
    from_inner_products = error.part == "covariances" and error.values.shape in ((k,), (k, 1, 1), (k, m, m))
    if from_inner_products and not course.family.spherical:
        return ("wrong shape", "x @ x.T for the outer product")
    return ("wrong shape",)
