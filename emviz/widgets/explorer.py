"""`explore`: sliders, a picture and a player, in one widget."""

import re
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .. import options, summary
from ..datasets import Data
from ..engine import Run
from ..figures import fonts
from ..formats.animation import animate
from ..scene.layout import arrange
from ..scene.look import Look
from ..scene.scene import Scene
from . import kernel, recipes
from .calls import Call, menu, opening_values
from .controls import NAMES, Controls
from .player import Player
from .projector import Projector, Studio

SIZE = (1792, 1008)  # shown at up to half this, so that it is sharp on a high-density screen
EXTRAS = ("future", "save", "code")
SLOW = 0.5  # seconds of fitting, after which the next refit is announced
REMEMBERED = 16  # runs
AROUND = 310  # CSS pixels of a window's height that JupyterLab and the rows under the picture take


def explore(
    data: Data = "article",
    k: int | None = None,
    *,
    controls: Any = None,
    step: int | None = None,
    future: bool = True,
    dims: Any = None,
    size: Any = SIZE,
    theme: str = "light",
    lang: str = "en",
    panels: Any = None,
    **opening: Any,
) -> "Explorer":
    """Sliders for EM in a notebook. Given a Run, only the player.

    controls  which to show, of "data", "algorithm", "R", "m0", "delta", "rule", "max_k", "k", "start",
              "seed", "family", "future", "save" and "code"; by default all that apply
    step      the step to open on; by default the last
    future    False hides what is to come, so that a class can predict it
    dims      the two columns to show of the data passed in
    size      the picture's pixels; it is shown at up to half of that
    theme, lang, panels
              as in `plot`

    Any option of `grow` or `fit` sets an opening value. With `k`, the explorer opens on basic EM.
    """
    names = (*NAMES, *EXTRAS)
    shown = (
        names
        if controls is None
        else [options.choice("control", c, names) for c in options.several(controls)]
    )
    if k is not None:
        opening["k"] = k
    if (
        controls is not None
        and isinstance(data, Run)
        and (fitting := [name for name in shown if name in NAMES])
    ):
        raise ValueError(
            f"a Run is already fitted; leave {', '.join(fitting)} out of controls, or pass its data"
        )
    if (
        controls is not None
        and set(shown) & {"k", "start", "seed"}
        and not set(shown) & {"algorithm", "R", "m0", "rule", "max_k"}
    ):
        opening.setdefault("seed", 0)  # which opens on basic EM, where those controls apply
    explorer = Explorer(data, opening, shown, step, Look(size, panels, dims, bool(future), theme, lang))
    kernel.adopt(explorer)
    return explorer


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` returns. `run` and `step` are what it shows, and `controls` its widgets by name."""

    _ipython_display_ = None  # ipywidgets 7 would show itself through this, without the still picture

    def __init__(
        self,
        data: Data,
        opening: dict[str, Any],
        shown: Sequence[str],
        step: int | None,
        look: Look,
    ) -> None:
        # All that can be refused comes before the first widget, so that an error leaves none open.
        fonts.require(look.lang)
        self._look, self._studio, future = look, Studio(), look.future
        self._runs = lru_cache(REMEMBERED)(lambda call: data if isinstance(call, str) else call.run())
        self._projectors = lru_cache(REMEMBERED)(self._projector)
        self._call: Call | str
        if isinstance(data, Run):
            if opening:
                raise ValueError(f"a Run is already fitted; leave out {', '.join(opening)}, or pass its data")
            self._call, sources = kernel.name_of(data, "run"), []
        else:
            sources = menu(data)
            opening = opening_values(sources[0], opening)
            self._call = Call.of(opening)
        self._took = 0.0
        self._own = sources[:1]
        projector = self._projectors(self._call, future)
        opens_on = projector.scene.moment(-1 if step is None else step).step

        super().__init__()
        self._settings = Controls(sources, opening, shown, self._refit) if sources else None
        self._future = widgets.Checkbox(
            future, description="show the future", indent=False, layout={"width": "auto"}
        )
        self._future.observe(lambda _: self._redraw(), "value")
        self._save = widgets.Button(description="Save GIF", tooltip="Save this run beside the notebook")
        self._save.on_click(lambda _: self._save_gif())
        self._status, self._notice, self._code = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.player = Player(projector, self._describe)
        self.controls = (self._settings.widgets if self._settings else {}) | {
            "future": self._future,
            "save": self._save,
        }
        self._arrange(shown)
        self._notify(self.run.data.report() if self.run.data.notes else "")
        self.player.load(projector, opens_on, rewound=step is None)

    @property
    def run(self) -> Run:
        """The run on screen."""
        return self.player.projector.scene.run

    @property
    def step(self) -> int:
        """The step on screen. Set it to go there."""
        return self.player.step

    @step.setter
    def step(self, step: int) -> None:
        self.player.go(self.player.projector.scene.moment(step).step)

    def close(self) -> None:
        """Close every widget in it, and free its pictures. `run` stays."""
        if getattr(self, "player", None) and self.comm:
            self.player.spare_time.stop()
            self._studio.close()
            for cache in (self._runs, self._projectors, self.player.projector.jpeg):
                cache.cache_clear()
            for part in list(kernel.parts(self)):
                part.close()
            kernel.forget(self)
        super().close()

    def _arrange(self, shown: Sequence[str]) -> None:
        for name, widget in (("future", self._future), ("save", self._save), ("code", self._code)):
            widget.layout.display = None if name in shown else "none"
        side = widgets.VBox(
            [*self.controls.values(), self._notice],
            layout={"flex": "0 1 310px", "min_width": "230px", "margin": "0 8px 0 0"},
        )
        if not set(shown) & set(self.controls):
            side.layout.flex = "0 1 auto"
        width, height = self._look.size
        widest = f"min({width // 2}px, max(480px, (100vh - {AROUND}px) * {width / height:.3f}))"
        main = widgets.VBox(
            [self.player.image, self.player.bar, self._status],
            layout={"flex": "1 1 420px", "max_width": widest, "min_width": "0", "overflow": "hidden"},
        )
        self.children = [widgets.HBox([side, main], layout={"flex_flow": "row wrap"}), self._code]

    def _projector(self, call: Call | str, future: bool) -> Projector:
        scene = Scene(self._runs(call), replace(self._look, dims=self._dims_for(call), future=future))
        return Projector(scene, arrange(scene), self._studio)

    def _dims_for(self, call: Call | str) -> Any:
        return self._look.dims if isinstance(call, str) or call.source in self._own else None

    def _refit(self, changed: str, likely_next: dict[str, Any] | None) -> None:
        assert self._settings is not None
        call = Call.of(self._settings.values)
        self.player.spare_time.stop()
        self._notify("Fitting…" if self._took > SLOW or not self._settings.live else "")
        began = time.perf_counter()
        try:
            projector = self._projectors(call, self._future.value)
        except ValueError as error:
            self._notify(f"{error}. The picture is of the last setting that worked.", problem=True)
            return
        self._notify("")
        self._took = time.perf_counter() - began
        at_result = self.step >= _result(self.run)
        self._call = call
        self.player.load(projector, self._step_in(projector.scene.run, changed), rewound=at_result)
        if likely_next and self._took < SLOW:
            self.player.spare_time.spend_on(self._prepare(Call.of(likely_next), changed))

    def _step_in(self, run: Run, changed: str) -> int:
        """Where to be in a new run. From the result it is the new result; for R and m₀, with U showing."""
        if self.step < _result(self.run):
            return _like(self.run, self.step, run)
        return _result(run) if changed in ("R", "m0") else len(run) - 1

    def _prepare(self, call: Call, changed: str) -> Iterator[object]:
        """Fit and draw a setting before it is asked for, in two pieces so that a click need not wait long."""
        with suppress(ValueError):
            yield (projector := self._projectors(call, self._future.value))
            yield projector.jpeg(projector.scene.moment(self._step_in(projector.scene.run, changed)))

    def _redraw(self) -> None:
        self.player.load(self._projectors(self._call, self._future.value), self.step, rewound=False)

    def _drawing(self) -> dict[str, Any]:
        """The options of `plot` and `animate` that are not at their defaults."""
        scene, usual = self.player.projector.scene, Look()
        given = {name: getattr(scene.look, name) for name in ("dims", "panels", "future", "theme", "lang")}
        listed = {"dims": list(scene.dims), "panels": scene.panels}
        return {
            name: listed.get(name, value)
            for name, value in given.items()
            if value is not getattr(usual, name)
        }

    def _describe(self) -> None:
        run, drawing = self.run, {"step": self.step} | self._drawing()
        ending = f"<b>Ends at k = {run.mixture.k}:</b> {escape(summary.why_stopped(run))}."
        told = self._future.value or self.step == len(run) - 1
        self._status.value = f"<div style='line-height: 1.4'>{ending if told else 'How will it end?'}</div>"
        lines = filter(None, (recipes.python(self._call, drawing), recipes.shell(self._call, drawing)))
        style = "display: block; line-height: 1.4; font-size: 12px; user-select: all; background: none"
        self._code.value = "".join(f"<code style='{style}'>{escape(line)}</code>" for line in lines)

    def _notify(self, text: str, *, problem: bool = False) -> None:
        style = "line-height: 1.4; overflow-wrap: anywhere" + "; color: #D55E00; font-weight: bold" * problem
        self._notice.value = f"<div role='status' style='{style}'>{escape(text)}</div>" if text else ""

    def _save_gif(self) -> None:
        stem = re.sub(r"\W+", "-", self.run.data.name.lower()).strip("-") or "em"
        names = (Path(f"{stem}{f'-{n}' * (n > 1)}.gif") for n in count(1))
        self._save.disabled = True
        self._notify("Drawing the GIF…")
        try:
            path = animate(self.run, **self._drawing()).save(
                next(name for name in names if not name.exists())
            )
            self._notify(f"Saved {path} in {path.resolve().parent}")
        except OSError as error:
            self._notify(f"The GIF was not saved: {error}", problem=True)
        finally:
            self._save.disabled = False

    def __repr__(self) -> str:
        return f"Explorer(step {self.step} of {self.run!r})"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still = b64encode(self.player.projector.png(self.player.moment)).decode()
        bundle: dict[str, Any] = {"text/plain": repr(self), "image/png": still}
        if self.comm:
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            bundle["application/vnd.jupyter.widget-view+json"] = view
        return bundle, {"image/png": {"width": self._look.size[0] // 2}}


def _result(run: Run) -> int:
    """The step from which a run's result stands: its last flag, or else its end."""
    return next((step for step in reversed(range(len(run))) if run[step].phase == "flag"), len(run) - 1)


def _like(old: Run, step: int, new: Run) -> int:
    """The step of a new run that matches where the user was: the flag at that k, or that iteration."""
    if not new.settings.rule:
        return 0 if old.settings.rule else min(step, len(new) - 1)
    k = old[step].k if old.settings.rule else 1
    return next((n for n, s in enumerate(new) if s.phase == "flag" and s.k == k), _result(new))
