"""From what a user passes to a Subject."""

from collections.abc import Mapping
from typing import Any

from ...graphics.axis import Axis
from ...graphics.typesetter import Typesetter
from ...language.words import one_line
from ...results import Dataset, Run
from ...results.public_mixture import is_mixture
from ..look import Look
from .comparison import Comparison
from .single_run import SingleRun
from .story_frames import Story

Runs = SingleRun | Comparison


def are_runs(given: Any) -> bool:
    """Whether this is a Run, a list or dict of them, or a mixture."""
    if isinstance(given, Run) or is_mixture(given):
        return True
    several = list(given.values()) if isinstance(given, Mapping) else given
    return isinstance(several, list | tuple) and len(several) > 0 and isinstance(several[0], Run)


def subject_of(given: Any, look: Look, typesetter: Typesetter, fixed_axes: tuple[Axis, ...] = ()) -> Runs:
    """A Run, a list of runs, a dict of them by label, or a mixture, ready to be shown."""
    if is_mixture(given) or (isinstance(given, Dataset) and given.truth):
        return Story.of(given, look, typesetter, fixed_axes)
    if not are_runs(given):
        raise ValueError(
            f"expected a Run or a Mixture, not {type(given).__name__}; make a Run with emviz.fit or "
            "emviz.grow, or pass a Selection's best"
        )
    if isinstance(given, Run):
        return SingleRun.of(given, look, typesetter, fixed_axes)
    if isinstance(given, Mapping):
        labels = [one_line(str(label)) for label in given]
        return Comparison.of(list(given.values()), labels, look, typesetter, fixed_axes)
    return Comparison.of(given, [], look, typesetter, fixed_axes)
