"""From what a user passes to a Subject."""

from collections.abc import Mapping
from typing import Any

from ..engine import Run
from .axis import Axis
from .comparison import Comparison
from .look import Look
from .single_run import SingleRun
from .typesetter import Typesetter
from .words import one_line

Runs = SingleRun | Comparison


def are_runs(given: Any) -> bool:
    """Whether this is a Run, or a list or dict of them."""
    several = (
        given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else ()
    )
    return isinstance(given, Run) or isinstance(next(iter(several), None), Run)


def subject_of(given: Any, look: Look, typesetter: Typesetter, fixed_axes: tuple[Axis, ...] = ()) -> Runs:
    """A Run, a list of runs, or a dict of them by their labels, made ready to be shown."""
    if not are_runs(given):
        raise ValueError(
            f"expected a Run, not {type(given).__name__}; make one with emviz.fit or emviz.grow, "
            "or pass a Selection's best"
        )
    if isinstance(given, Run):
        return SingleRun.of(given, look, typesetter, fixed_axes)
    if isinstance(given, Mapping):
        labels = [one_line(str(label)) for label in given]
        return Comparison.of(list(given.values()), labels, look, typesetter, fixed_axes)
    return Comparison.of(given, [], look, typesetter, fixed_axes)
