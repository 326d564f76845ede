"""From an explorer's settings to their pictures, remembered; and where to be in each new run."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..engine import Run
from ..painters import fonts
from ..painters.raster import FrameRenderer
from ..scene.axis import Axis
from ..scene.data_axes import column_axes
from ..scene.look import Look
from ..scene.scene import Scene
from ..scene.subjects import subject_of
from .calls import Call, Source
from .images import FrameImages

REMEMBERED = 16  # runs
Held = tuple[tuple[int, ...], tuple[Axis, ...]]  # columns and their axes


class RunCache:
    """Fits and lays out runs. A call that is a string stands for `finished`, the user's own runs."""

    def __init__(self, look: Look, finished: Any, given: Source | None) -> None:
        self.look, self._given, self._renderer = look, given, FrameRenderer()
        self.held: Held | None = None
        self.runs = lru_cache(REMEMBERED)(lambda call: finished if isinstance(call, str) else call.run())
        self._cached_images = lru_cache(REMEMBERED)(self._images)

    def images(self, call: Call | str, future: bool) -> FrameImages:
        return self._cached_images(call, future, self.held)

    def hold(self, scene: Scene) -> None:
        """Keep a scene's axes for the runs to come, so that nothing moves under the pointer."""
        self.held = scene.dims, tuple(column_axes(scene))

    def close(self) -> None:
        self.runs.cache_clear()
        self._cached_images.cache_clear()

    def _images(self, call: Call | str, future: bool, held: Held | None) -> FrameImages:
        dims = self.look.dims if isinstance(call, str) or call.source is self._given else None
        look = replace(self.look, dims=held[0] if held else dims, future=future)
        subject = subject_of(self.runs(call), look, fonts.typesetter(look.lang), held[1] if held else ())
        return FrameImages(subject, self._renderer)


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
