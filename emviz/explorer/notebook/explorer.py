"""Sliders, a picture and a player, in one widget."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ...animation import animate
from ...language import group
from ...results import Run
from .. import recipes, saving
from ..controls import LEADING
from ..feed import Feed, Message
from ..pointer_tools import RADII
from ..state import Notice, State
from . import kernel
from .inputs import Inputs
from .picture_widget import PictureWidget
from .still import Bundle, Still

SLOW = 0.5  # seconds of fitting, after which the next refit is announced
WITH_POINTER = ("csv", "undo", "clear")  # buttons
VIEW = "application/vnd.jupyter.widget-view+json"


class Explorer(widgets.VBox):  # type: ignore[misc]
    """What `explore` returns. `run` and `step` are what it shows, and `controls` its widgets by name."""

    def __init__(self, state: State) -> None:
        super().__init__(_dom_classes=["emviz-explorer"])
        self._feed = Feed(state)
        wanted = state.opening.wanted
        self._state = state
        self._tools = self._feed.tools
        self._took = 0.0  # seconds, for the last refit
        self._lock = RLock()  # a kernel may call widgets on one thread while a cell runs on another
        self._still = Still()
        self._variables = kernel.Variables()
        words = group(state.look.lang, "player") | {
            "dead": state.say("notice.dead"),
            "waiting": state.say("notice.waiting"),
            "pointer": state.say("button.pointer"),
            "lang": state.look.lang,
        }
        del words["no_script"]  # which only a file of HTML shows
        self._picture = PictureWidget(self._answer, words=words, token=self._still.token)
        self._inputs = Inputs(state, wanted, self._set)
        self._status = widgets.HTML()
        self._report = widgets.HTML()
        self._code = widgets.HTML()
        self.controls: dict[str, Any] = {} if state.finished else dict(self._inputs.widgets)
        self._add_buttons(wanted)
        self.children = self._rows(wanted)
        # A cell may have given another value to a variable that the code names.
        self._stop_watching = kernel.after_each_cell(self._acting(lambda _: None))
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

    def save(
        self, path: str | PathLike[str], *, offline: bool = False, guide: str | PathLike[str] | None = None
    ) -> Path:
        """Write this explorer as a web page that needs no Python, with the settings and the data on screen.

        offline  put the runtime in a folder beside the page, which then loads nothing from elsewhere
        guide    a Markdown file, which stands beside the picture one heading at a time
        """
        from ..web.writing.page import write_page  # most explorers are never saved

        with self._changing():
            self._state.finish_search()
            if self._state.unfitted is not None:
                raise ValueError("the points on screen are too few to fit; spray more, or pick other data")
            opening = self._state.on_screen()
        return write_page(opening, path, offline=offline, guide=guide)

    def close(self) -> None:
        """Close every widget in it. `run` stays, and so does its last picture in the notebook."""
        if hasattr(self, "_stop_watching") and self.comm and not sys.is_finalizing():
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
            if self._took > SLOW or not self._state.is_live:
                self._announce(Notice(self._state.say("notice.fitting")))
            began = time.perf_counter()
            self._state.set(name, value)
            self._took = time.perf_counter() - began

    def _answer(self, request: Message) -> None:
        with self._changing():
            self._picture.send(self._feed.answer(request))
        if request.get("still"):
            self._keep_still()

    def _describe(self) -> None:
        """Bring the text round the picture up to date: the status, the data's report and the code."""
        state = self._state
        data = state.data
        self._announce(state.status())
        self._report.value = escape(data.report()) if data.notes or not data.source else ""
        if not state.finished:
            self.controls["undo"].disabled = not state.can_undo
            self.controls["pointer"].value = self._tools.tool
        if self._code.layout.display == "none":
            return
        command, why_none = recipes.shell(state)
        lines = filter(None, (recipes.python(state, self._variables.name_of), command))
        code = "".join(f"<code>{escape(line)}</code>" for line in lines) + escape(why_none)
        self._code.value = code if state.unfitted is None else ""

    def _announce(self, notice: Notice) -> None:
        css_class = "emviz-problem" if notice.problem else ""
        self._status.value = f"<span class='{css_class}'>{escape(notice.text)}</span>"

    def _add_buttons(self, wanted: Sequence[str]) -> None:
        """Add the controls that set nothing of the fit. Those that are not wanted are hidden."""
        state = self._state
        say = state.say
        added = {
            "future": widgets.Checkbox(state.look.future, description=say("button.future"), indent=False)
        }
        added["future"].observe(self._acting(lambda change: state.restyle(future=change.new)), "value")
        actions = {"save": lambda _: self._save_gif()}
        if not state.finished:
            tools = [(say(f"button.{tool}"), tool) for tool in RADII]
            tips = [say(f"button.{tool}.tip") for tool in RADII]
            added["pointer"] = widgets.ToggleButtons(options=tools, tooltips=tips)
            added["pointer"].observe(self._acting(self._pick), "value")
            actions["csv"] = lambda _: saving.save_csv(state)
            actions["undo"] = lambda _: state.undo()
            actions["clear"] = lambda _: self._tools.begin_drawing()
        for name, action in actions.items():
            added[name] = widgets.Button(description=say(f"button.{name}"), tooltip=say(f"button.{name}.tip"))
            added[name].on_click(self._acting(action))
        for name, widget in (*added.items(), ("code", self._code)):
            part = "pointer" if name in WITH_POINTER else name
            if part not in wanted:
                widget.layout.display = "none"
        self.controls |= added

    def _rows(self, wanted: Sequence[str]) -> list[Any]:
        """The widget's children, from the top down."""
        controls = self.controls
        say = self._state.say

        def row(name: str, *parts: Any) -> Any:
            """A part is a widget, or the name of a control, which is left out if there is none."""
            children = (controls.get(part) if isinstance(part, str) else part for part in parts)
            return widgets.HBox([child for child in children if child], _dom_classes=[f"emviz-{name}"])

        def unfold(change: Any) -> None:
            folded.layout.display = None if change.new else "none"

        folded = row("folded", *self._inputs.folded, row("actions", "future", "save", "csv"), self._code)
        more = widgets.ToggleButton(description=say("button.more"), tooltip=say("button.more.tip"))
        more.observe(unfold, "value")
        folded.layout.display = "none"
        if set(wanted) <= {*LEADING, "pointer"}:  # nothing is folded away
            more.layout.display = "none"
        for widget, name in ((self._status, "status"), (self._code, "code"), (self._report, "report")):
            widget.add_class(f"emviz-{name}")
        tool_row = row("tools", "pointer", "undo", "clear", self._status, more)
        return [row("leading", *self._inputs.leading), self._picture, tool_row, self._report, folded]

    def _acting(self, action: Callable[[Any], None]) -> Callable[[Any], None]:
        """A callback that does an action, and then shows what has changed."""

        def act(event: Any) -> None:
            with self._changing():
                action(event)

        return act

    def _pick(self, change: Any) -> None:
        if change.new != self._tools.tool:
            self._tools.pick(change.new)

    def _save_gif(self) -> None:
        state = self._state
        if state.unfitted is not None:
            state.notice = Notice(state.say("notice.no_run"), problem=True)
            return
        self._announce(Notice(state.say("notice.saving")))
        state.finish_search()
        film = animate(state.runs(), **recipes.drawing_options(state))
        saving.save(state, state.run.data.name, ".gif", film.save)

    def _still_bundle(self) -> Bundle:
        with self._lock:
            state = self._state
            moment = state.subject.lead.moment(state.step)
            speech = " ".join(state.subject.speech(moment))
            return self._still.bundle(
                self._tools.picture(moment), state.subject.lead, state.say("notice.dead"), speech
            )

    def _keep_still(self) -> None:
        if self._still.is_shown:
            self._still.update(self._still_bundle())

    def __repr__(self) -> str:
        return f"Explorer(step {self._state.step} of {self._state.run!r})"

    def _ipython_display_(self, **_: Any) -> None:
        """Show it as display_data: only to that does Colab add what a custom widget needs."""
        if self.comm:
            _, metadata = self._picture._repr_mimebundle_() or ({}, {})
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            display({VIEW: view, "text/plain": ""}, metadata=metadata, raw=True)
        self._still.display(self._still_bundle())
