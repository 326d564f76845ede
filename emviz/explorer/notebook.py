"""`explore`: sliders, a picture and a player, in one widget."""

import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from .. import options
from ..animation import animate
from ..datasets import READING, Data
from ..engine import Run
from ..painters import fonts
from ..scene.look import Look
from ..scene.subjects import are_runs
from . import kernel
from .cache import RunCache, result, step_after
from .calls import KEYWORDS, Call, menu, opening_values
from .controls import NAMES, Controls
from .messages import Messages, drawing_options, write_csv
from .player import Player

if TYPE_CHECKING:
    from .tools import PointerTools

SIZE = (1792, 1008)  # shown at up to half this, so that it is sharp on a high-density screen
EXTRAS = ("pointer", "future", "save", "code")
SLOW = 0.5  # seconds of fitting, after which the next refit is announced
AROUND = 310  # CSS pixels of a window's height that JupyterLab and the rows under the picture take


def explore(
    data: Data = None,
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
    over: Any = None,
    **opening: Any,
) -> "Explorer":
    """Sliders for EM in a notebook. Given a Run, or several, only the player.

    controls  which to show, of "data", "algorithm", "R", "m0", "delta", "rule", "max_k", "k", "start",
              "seed", "method", "family", "pointer", "future", "save" and "code"; by default all that apply
    step      the step to open on; by default the last
    future    False hides what is to come, so that a class can predict it
    size      the picture's pixels; it is shown at up to half of that
    dims, theme, lang, panels, over
              as in `plot`

    With no data, it replays the article's example as its author ran it, under the rule "squared".
    Any option of `load` says how the data are read.
    Any option of `grow` or `fit` sets an opening value. With `k`, the explorer opens on basic EM.
    """
    names = (*NAMES, *EXTRAS)
    asked = (
        [] if controls is None else [options.choice("control", c, names) for c in options.several(controls)]
    )
    if k is not None:
        opening["k"] = k
    if are_runs(data) and (fitting := [*opening, *(name for name in asked if name in NAMES)]):
        raise ValueError(f"a Run is already fitted; leave out {', '.join(fitting)}, or pass its data")
    basic, sequential = (set(asked) & set(KEYWORDS[name]) for name in ("basic", "sequential"))
    if basic > sequential and "algorithm" not in asked:
        opening.setdefault("seed", 0)  # which opens on basic EM, where those controls apply
    look = Look(size, panels, dims, bool(future), theme, lang, over=over)
    explorer = Explorer(data, opening, names if controls is None else asked, step, look)
    kernel.adopt(explorer)
    return explorer


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` returns. `run` and `step` are what it shows, and `controls` its widgets by name."""

    _ipython_display_ = None  # ipywidgets 7 would show itself through this, without the still picture

    def __init__(
        self, data: Data, opening: dict[str, Any], shown: Sequence[str], step: int | None, look: Look
    ) -> None:
        # All that can be refused comes before the first widget, so that an error leaves none open.
        fonts.typesetter(look.lang)
        reading = {name: opening[name] for name in READING if opening.get(name) is not None}
        opening = {name: value for name, value in opening.items() if name not in READING}
        sources = [] if are_runs(data) else menu(data, reading)
        opening = opening_values(sources[0], opening) if sources else {}
        self._call = Call.of(opening) if sources else kernel.name_of(data, "run")
        self._cache, self._took = RunCache(look, data, sources[0] if sources else None), 0.0
        images = self._cache.images(self._call, look.future)
        opens_on = images.scene.moment(-1 if step is None else step).step

        super().__init__()
        self._messages, self.player = Messages(), Player(images, self._describe)
        self._settings = Controls(sources, opening, shown, self._refit) if sources else None
        self.controls = dict(self._settings.widgets) if self._settings else {}
        self.touch: PointerTools | None = None
        if "pointer" in shown and find_spec("anywidget"):
            from . import tools

            self.touch = tools.PointerTools(self.player, self._settings, self._hold, self._messages.notify)
        self._arrange(shown, look)
        self.player.load(images, opens_on, rewound=step is None)

    @property
    def run(self) -> Run:
        """The run on screen."""
        return self.player.images.scene.run

    @property
    def step(self) -> int:
        """The step on screen. Set it to go there."""
        return self.player.step

    @step.setter
    def step(self, step: int) -> None:
        self.player.go(self.player.images.scene.moment(step).step)

    def close(self) -> None:
        """Close every widget in it, and free its pictures. `run` stays."""
        if getattr(self, "player", None) and self.comm:
            self.player.spare_time.stop()
            self.player.images.jpeg.cache_clear()
            self._cache.close()
            for part in list(kernel.parts(self)):
                part.close()
            kernel.forget(self)
        super().close()

    def _arrange(self, shown: Sequence[str], look: Look) -> None:
        def button(name: str, label: str, tooltip: str, action: Any) -> Any:
            self.controls[name] = widgets.Button(description=label, tooltip=tooltip, layout={"width": "auto"})
            self.controls[name].on_click(lambda _: action())
            return self.controls[name]

        rows, messages, touch = list(self.controls.values()), self._messages, self.touch
        self._future = widgets.Checkbox(
            look.future, description="show the future", indent=False, layout={"width": "auto"}
        )
        self._future.observe(lambda _: self._redraw(), "value")
        self.controls["future"] = self._future
        buttons = [button("save", "Save GIF", "Save this run beside the notebook", self._save_gif)]
        if touch:
            self.controls["pointer"] = touch.tools
            touch.tools.layout.display = (
                None if self._settings else "none"
            )  # a finished run can only be inspected
            rows.append(touch.tools)
        if touch and self._settings:
            buttons.append(button("csv", "Save CSV", "Save these points beside the notebook", self._save_csv))
            buttons.append(button("clear", "New", "Let the next spray begin a new drawing", touch.begin_anew))
        for name, widget in (("future", self._future), ("save", buttons[0]), ("code", messages.code)):
            widget.layout.display = None if name in shown else "none"

        side = widgets.VBox(
            [*rows, self._future, widgets.HBox(buttons), messages.report, messages.notice],
            layout={"margin": "0 8px 0 0"},
        )
        side.layout.flex = "0 1 310px" if self._settings and set(shown) - {"code"} else "0 1 150px"
        picture = widgets.GridBox([self.player.image, *([touch.pointer, touch.worked] if touch else [])])
        picture.layout.grid_template_columns, picture.layout.overflow = "minmax(0, 1fr)", "hidden"
        width, height = look.size
        widest = f"min({width // 2}px, max(480px, (100vh - {AROUND}px) * {width / height:.3f}))"
        main = widgets.VBox(
            [picture, self.player.bar, messages.status],
            layout={"flex": "1 1 420px", "max_width": widest, "min_width": "0", "overflow": "hidden"},
        )
        self.children = [widgets.HBox([side, main], layout={"flex_flow": "row wrap"}), messages.code]

    def _refit(self, changed: str, likely_next: dict[str, Any] | None) -> None:
        assert self._settings is not None
        call, began = Call.of(self._settings.values), time.perf_counter()
        self.player.spare_time.stop()
        self._messages.notify("Fitting…" if self._took > SLOW or not self._settings.live else "")
        if changed == "data":
            self._cache.held = None
        try:
            images = self._cache.images(call, self._future.value)
        except ValueError as error:
            self._messages.notify(f"{error}. The picture is of the last setting that worked.", problem=True)
            return
        self._messages.notify("")
        self._call, self._took = call, time.perf_counter() - began
        step = step_after(changed, self.run, self.step, images.scene.run)
        self.player.load(images, step, rewound=self.step >= result(self.run))
        if likely_next and self._took < SLOW:
            self.player.spare_time.spend_on(self._prepare(Call.of(likely_next), changed))

    def _prepare(self, call: Call, changed: str) -> Iterator[object]:
        """Fit and draw a setting before it is asked for, in two pieces so that a click need not wait long."""
        with suppress(ValueError):
            yield (images := self._cache.images(call, self._future.value))
            scene = images.scene
            yield images.jpeg(scene.moment(step_after(changed, self.run, self.step, scene.run)))

    def _redraw(self) -> None:
        self.player.load(self._cache.images(self._call, self._future.value), self.step, rewound=False)

    def _hold(self) -> None:
        self._cache.hold(self.player.images.scene)

    def _describe(self) -> None:
        self._messages.describe(self.player.images.subject, self.step, self._call)
        if self.touch:
            self.touch.refresh()

    def _save_gif(self) -> None:
        animation = animate(self._cache.runs(self._call), **drawing_options(self.player.images.subject))
        self.controls["save"].disabled = True
        try:
            self._messages.save(self.run.data.name, ".gif", animation.save)
        finally:
            self.controls["save"].disabled = False

    def _save_csv(self) -> None:
        assert isinstance(self._call, Call)
        source = self._call.source
        path = self._messages.save(source.dataset.name or "drawn", ".csv", partial(write_csv, source.dataset))
        if path and source.shell is None:
            source.python, source.shell, source.reading = repr(str(path)), str(path), {}
            self._describe()

    def __repr__(self) -> str:
        return f"Explorer(step {self.step} of {self.run!r})"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still = b64encode(self.player.images.png(self.player.moment)).decode()
        bundle: dict[str, Any] = {"text/plain": repr(self), "image/png": still}
        if self.comm:
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            bundle["application/vnd.jupyter.widget-view+json"] = view
        return bundle, {"image/png": {"width": self._cache.look.size[0] // 2}}
