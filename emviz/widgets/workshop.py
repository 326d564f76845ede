"""From an explorer's settings to their pictures, remembered; and where to be in each new run."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..engine import Run
from ..scene import line, plane
from ..scene.axis import Axis
from ..scene.contest import scene_of
from ..scene.layout import arrange
from ..scene.look import Look
from ..scene.scene import Scene
from .calls import Call, Source
from .projector import Projector, Studio

REMEMBERED = 16  # runs
Held = tuple[tuple[int, ...], tuple[Axis, ...]]  # columns and their axes


class Workshop:
    """Fits and stages runs. A call that is a string stands for `finished`, the user's own runs."""

    def __init__(self, look: Look, finished: Any, own: Source | None) -> None:
        self.look, self._own, self._studio = look, own, Studio()
        self.held: Held | None = None
        self.runs = lru_cache(REMEMBERED)(lambda call: finished if isinstance(call, str) else call.run())
        self._projectors = lru_cache(REMEMBERED)(self._projector)

    def projector(self, call: Call | str, future: bool) -> Projector:
        return self._projectors(call, future, self.held)

    def hold(self, scene: Scene) -> None:
        """Keep a scene's axes for the runs to come, so that nothing moves under the pointer."""
        self.held = (
            scene.dims,
            tuple([line.axis_for(scene)] if len(scene.dims) == 1 else plane.column_axes(scene)),
        )

    def close(self) -> None:
        self._studio.close()
        self.runs.cache_clear()
        self._projectors.cache_clear()

    def _projector(self, call: Call | str, future: bool, held: Held | None) -> Projector:
        dims = self.look.dims if isinstance(call, str) or call.source is self._own else None
        scene = scene_of(self.runs(call), replace(self.look, dims=held[0] if held else dims, future=future))
        scene.axes = list(held[1]) if held else None
        return Projector(scene, arrange(scene), self._studio)


def result(run: Run) -> int:
    """The step from which a run's result stands: its last flag, or else its end."""
    return next((step for step in reversed(range(len(run))) if run[step].phase == "flag"), len(run) - 1)


def step_after(changed: str, old: Run, step: int, new: Run) -> int:
    """Where to be in a new run: at the result again (for R and m₀, with U showing), or at a like step."""
    if changed == "means":
        return 0
    if step >= result(old):
        return result(new) if changed in ("R", "m0") else len(new) - 1
    if not new.settings.rule:
        return 0 if old.settings.rule else min(step, len(new) - 1)
    k = old[step].k if old.settings.rule else 1
    return next((n for n, s in enumerate(new) if s.phase == "flag" and s.k == k), result(new))
