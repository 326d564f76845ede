"""A run's stages."""

from dataclasses import dataclass
from itertools import groupby

from ..results import Run


@dataclass(frozen=True)
class Stage:
    """The steps from one add, split or search up to the next."""

    number: int
    steps: range
    fitted: int  # the step at which its EM ends
    k: int
    undone: bool


class Stages(list[Stage]):
    """The stages of a run, in order."""

    def __init__(self, run: Run) -> None:
        self._run = run
        for number, group in groupby(range(len(run)), key=lambda step: run[step].stage):
            steps = list(group)
            ending = run[steps[-1]].phase
            fitted = steps[-2] if ending in ("flag", "undo") else steps[-1]
            span = range(steps[0], steps[-1] + 1)
            self.append(Stage(number, span, fitted, run[fitted].k, undone=ending == "undo"))

    def kept_before(self, number: int) -> Stage:
        """The last stage that was kept before another: the one that it has to beat."""
        return next((stage for stage in reversed(self[:number]) if not stage.undone), self[0])

    def shown(self, step: int) -> Stage:
        """The stage whose mixture a step shows: that of the step, or after an undo the one that was kept."""
        now = self._run[step]
        return self.kept_before(now.stage) if now.phase == "undo" else self[now.stage]
