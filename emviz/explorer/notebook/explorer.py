"""`explore`: sliders, a picture and a player, in one widget."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ... import options
from ...animation import animate
from ...datasets import Data
from ...engine import Run
from ...formats.files import replacing
from ...look_options import NAMES, takes_look
from ...painters import fonts
from ...scene.look import Look
from ...scene.subjects import are_runs
from .. import recipes, saving
from ..calls import KEYWORDS
from ..controls import CONTROLS
from ..feed import Feed, Message
from ..pointer_tools import RADII, PointerTools
from ..state import OF_THE_PICTURE, Notice, State
from . import kernel
from .inputs import Inputs
from .picture import PictureWidget
from .still import Still

EXTRAS = ("pointer", "future", "save", "code")
SLOW = 0.5  # seconds of fitting, after which the next refit is announced
PLAYER = ("player.play", "stop", "player.back", "player.forward", "stage", "end", "player.step")
VIEW = "application/vnd.jupyter.widget-view+json"


@takes_look
def explore(
    data: Data = None,
    k: int | None = None,
    *,
    controls: Any = None,
    step: int | None = None,
    size: Any = None,
    theme: str | None = None,
    **given: Any,
) -> "Explorer":
    """Sliders for EM in a notebook. Given a Run, or several, only the player.

    With no data, it replays the article's example as its author ran it, under the rule "squared".
    Any option of `load` says how the data are read.
    Any option of `grow` or `fit` sets an opening value. With `k`, the explorer opens on basic EM.

    controls     Which to show, of data, algorithm, R, m0, delta, rule, max_k, k, start, seed, method,
                 family, x, y, pointer, future, save and code. By default, all that apply.
    step         The step to open on: by default the last, or with the future hidden the first.
    size         A width and height to lay the picture out for. By default it suits the window.
    theme        light, dark or print. By default it follows the notebook.
    """
    names = (*CONTROLS, *EXTRAS)
    asked = (
        [] if controls is None else [options.choice("control", c, names) for c in options.several(controls)]
    )
    look: dict[str, Any] = {
        name: value for name, value in (given | {"size": size, "theme": theme}).items() if name in NAMES
    }
    look = {name: value for name, value in look.items() if value is not None}
    opening = {name: value for name, value in given.items() if name not in NAMES} | (
        {} if k is None else {"k": k}
    )
    fitting = [*opening, *(name for name in asked if name in CONTROLS and name not in OF_THE_PICTURE)]
    if are_runs(data) and fitting:
        raise ValueError(f"a Run is already fitted; leave out {', '.join(fitting)}, or pass its data")
    basic, sequential = (set(asked) & set(KEYWORDS[name]) for name in ("basic", "sequential"))
    if basic > sequential and "algorithm" not in asked:
        opening.setdefault("seed", 0)  # which opens on basic EM, where those controls apply
    chosen = Look(**look)
    state = State(data, opening, chosen, step, fonts.typesetter(chosen.lang))
    explorer = Explorer(state, names if controls is None else asked, fixed=look.keys() & {"size", "theme"})
    kernel.adopt(explorer)
    return explorer


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` returns. `run` and `step` are what it shows, and `controls` its widgets by name."""

    def __init__(self, state: State, wanted: Sequence[str], fixed: set[str]) -> None:
        """`fixed` names the drawing options that do not follow the browser."""
        super().__init__(_dom_classes=["emviz-explorer"])
        self._state, self._tools, self._took = state, PointerTools(state), 0.0
        self._feed = Feed(state, self._tools, fixed=fixed, has_pointer="pointer" in wanted)
        self._lock = RLock()  # a kernel may call widgets on one thread while a cell runs on another
        self._still, self._variables = Still(), kernel.Variables()
        words = {
            key.removeprefix("player."): state.say(key) for key in (*PLAYER, "present", "dead", "pointer")
        }
        self._picture = PictureWidget(
            self._answer, words=words | {"lang": state.look.lang}, token=self._still.token
        )
        self._inputs = Inputs(state, wanted, self._set)
        self._status, self._report, self._code = (widgets.HTML() for _ in range(3))
        self.controls: dict[str, Any] = {} if state.finished else dict(self._inputs.widgets)
        self.children = self._rows(wanted)
        self._stop_watching = kernel.after_each_cell(lambda _: self._describe())
        self._describe()

    @property
    def run(self) -> Run:
        """The run on screen."""
        with self._changing():
            self._state.finish_search()
            return self._state.run

    @property
    def step(self) -> int:
        """The step on screen. Set it to go there."""
        with self._changing():
            self._state.finish_search()
            return self._state.step

    @step.setter
    def step(self, step: int) -> None:
        with self._changing():
            self._state.finish_search()
            self._state.go(step)
        self._keep_still()

    def close(self) -> None:
        """Close every widget in it. `run` stays, and so does its last picture in the notebook."""
        if hasattr(self, "_stop_watching") and self.comm:
            self._stop_watching()
            self._variables.close()
            for part in list(kernel.parts(self)):
                part.close()
            kernel.forget(self)
        super().close()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Whatever is done to the state in here is then shown: the picture first."""
        with self._lock:
            yield
            if self.comm:
                if news := self._feed.news():
                    self._picture.send(news)
                self._inputs.update()
                self._describe()

    def _set(self, name: str, value: Any) -> None:
        with self._changing():
            if self._took > SLOW or not self._inputs.live:
                self._announce(Notice(self._state.say("fitting")))
            began = time.perf_counter()
            self._state.set(name, value)
            self._took = time.perf_counter() - began

    def _answer(self, request: Message) -> None:
        with self._changing():
            self._picture.send(self._feed.answer(request))
        if request.get("still"):
            self._keep_still()

    def _describe(self) -> None:
        state, data = self._state, self._state.values["data"].dataset
        self._announce(state.status())
        self._report.value = escape(data.report()) if data.notes or not data.source else ""
        command, why_none = recipes.shell(state)
        lines = filter(None, (recipes.python(state, self._variables.name_of), command))
        code = "".join(f"<code>{escape(line)}</code>" for line in lines) + escape(why_none)
        self._code.value = code if state.unfitted is None else ""
        if not state.finished:
            self.controls["undo"].disabled, self.controls["pointer"].value = (
                not state.can_undo,
                self._tools.tool,
            )

    def _announce(self, notice: Notice) -> None:
        self._status.value = (
            f"<span class='{'emviz-problem' if notice.problem else ''}'>{escape(notice.text)}</span>"
        )

    def _rows(self, wanted: Sequence[str]) -> list[Any]:
        state, controls, say = self._state, self.controls, self._state.say
        controls["future"] = widgets.Checkbox(state.look.future, description=say("future"), indent=False)
        controls["future"].observe(self._acting(lambda change: state.restyle(future=change.new)), "value")
        buttons: dict[str, Callable[[], None]] = {"save": self._save_gif}
        if not state.finished:
            buttons |= {"csv": self._save_csv, "undo": state.undo, "clear": self._tools.begin_drawing}
            tools, tips = [(say(tool), tool) for tool in RADII], [say(f"{tool}.tip") for tool in RADII]
            controls["pointer"] = widgets.ToggleButtons(options=tools, tooltips=tips)
            controls["pointer"].observe(self._acting(self._pick), "value")
        for name, action in buttons.items():
            controls[name] = widgets.Button(description=say(name), tooltip=say(f"{name}.tip"))
            controls[name].on_click(self._acting(lambda _, action=action: action()))  # type: ignore[misc]
        for name, widget in (*controls.items(), ("code", self._code)):
            if (
                name not in CONTROLS
                and {"csv": "pointer", "undo": "pointer", "clear": "pointer"}.get(name, name) not in wanted
            ):
                widget.layout.display = "none"

        def row(name: str, *parts: Any) -> Any:
            children = (controls.get(part) if isinstance(part, str) else part for part in parts)
            return widgets.HBox([child for child in children if child], _dom_classes=[f"emviz-{name}"])

        folded = row("folded", *self._inputs.folded, row("actions", "future", "save", "csv"), self._code)
        more = widgets.ToggleButton(description=say("more"), tooltip=say("more.tip"))
        more.observe(
            lambda change: setattr(folded.layout, "display", None if change.new else "none"), "value"
        )
        folded.layout.display = "none"
        if not {*wanted} - {name for name, control in CONTROLS.items() if control.leads} - {"pointer"}:
            more.layout.display = "none"
        for widget, name in ((self._status, "status"), (self._code, "code"), (self._report, "report")):
            widget.add_class(f"emviz-{name}")
        tool_row = row("tools", "pointer", "undo", "clear", self._status, more)
        return [row("leading", *self._inputs.leading), self._picture, tool_row, self._report, folded]

    def _acting(self, action: Callable[[Any], None]) -> Callable[[Any], None]:
        def act(event: Any) -> None:
            with self._changing():
                action(event)

        return act

    def _pick(self, change: Any) -> None:
        if change.new != self._tools.tool:
            self._tools.pick(change.new)

    def _save(self, name: str, suffix: str, write: Callable[[Path], object]) -> Path | None:
        state, path = self._state, saving.free_path(name, suffix)
        self._announce(Notice(state.say("saving", path=path)))
        try:
            write(path)
        except OSError as error:
            state.notice = Notice(state.say("not_saved", path=path, error=error), problem=True)
            return None
        state.notice = Notice(state.say("saved", path=path, folder=path.resolve().parent))
        return path

    def _save_gif(self) -> None:
        self._state.finish_search()
        animation = animate(self._state.runs(), **recipes.drawing_options(self._state))
        self._save(self._state.run.data.name, ".gif", animation.save)

    def _save_csv(self) -> None:
        source = self._state.values["data"]

        def write(path: Path) -> None:
            with replacing(path) as file:
                file.write(saving.as_csv(source.dataset))

        path = self._save(source.dataset.name or "drawn", ".csv", write)
        if path and not isinstance(source.origin, str):
            source.origin, source.reading = str(path), saving.reading_options(path, source.dataset)

    def _still_bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        with self._lock:
            state = self._state
            moment = state.subject.lead.moment(state.step)
            speech = " ".join(state.subject.speech(moment))
            return self._still.bundle(
                self._tools.picture(moment), state.subject.lead, state.say("dead"), speech
            )

    def _keep_still(self) -> None:
        if self._still.is_shown:
            self._still.update(self._still_bundle())

    def __repr__(self) -> str:
        return f"Explorer(step {self._state.step} of {self._state.run!r})"

    def _ipython_display_(self, **_: Any) -> None:
        """As display_data, to which alone Colab adds what a custom widget needs; anywidget adds it too."""
        if self.comm:
            _, metadata = self._picture._repr_mimebundle_() or ({}, {})
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            display({VIEW: view, "text/plain": ""}, metadata=metadata, raw=True)
        self._still.display(self._still_bundle())
