"""The talk with view/link.js: what a browser asks for, and the pictures that it is sent.

The browser holds pictures by key, and steps and plays through them by itself. A key is "STEP T KIND".
"""

import json
from collections.abc import Iterable
from typing import Any

from ..graphics.marks import Picture, Text, walk
from ..painters.canvas import MarkTable
from ..scene.moment import OPENING, Moment
from ..scene.narration.headings import position
from ..scene.timeline import Frame, timeline
from .pointer_tools import RADII, PointerTools
from .state import State

Message = dict[str, Any]
RATE = 12  # frames a second in a film; the browser fills in those between
MOST_ENTRIES = 40_000  # marks that the browser holds, after which it begins again
LEAST_ROOM = 200  # of the browser's pixels, each way
KINDS = ("result", "closing", "hurried")  # of a film's moments; "told" is any other, and "step" a still


class Feed:
    """One browser's line to a state. It can `answer` a request, or give the `news` of a change."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.tools = PointerTools(state)
        self._has_pointer = "pointer" in state.opening.wanted
        self._table = MarkTable()
        self._told = (-1, -1)  # the state's revision and jumps, as the browser last heard them

    def take_step(self, request: Message) -> None:
        """Go where the browser has gone, unless that is a step of an earlier run."""
        state = self.state
        if "step" in request and request.get("jumps") == state.jumps:
            state.step = state.subject.lead.moment(request["step"]).step
            state.rewound = False

    def answer(self, request: Message) -> Message:
        """Do what a request asks. Return the news if there is any, or else the pictures that it wants."""
        self._act_on(request)
        if news := self.news():
            return news
        if request.get("jumps") != self.state.jumps:  # it wants pictures of an earlier run
            return self._pictures(())
        message = self._pictures(request.get("want", ()))
        if request.get("film"):
            message["film"] = json.dumps(film_of(timeline(self.state.subject.lead, rate=RATE)))
        return message

    def _act_on(self, request: Message) -> None:
        state = self.state
        fixed = state.opening.fixed
        self.take_step(request)
        if "dark" in request and "theme" not in fixed:
            state.restyle(theme="dark" if request["dark"] else "light")
        if "room" in request and "size" not in fixed:
            width, height = request["room"]
            state.resize((max(LEAST_ROOM, int(width)), max(LEAST_ROOM, int(height))))
        if self._has_pointer:
            self.tools.handle(request.get("events", ()))
            if request.get("undo"):
                state.undo()
        if request.get("search"):
            state.finish_search()
        if request.get("hello") or len(self._table.entries) > MOST_ENTRIES:
            state.revision += 1

    def news(self) -> Message | None:
        """The run and its picture, if the browser's are out of date."""
        state = self.state
        if self._told == (state.revision, state.jumps):
            return None
        self._table = MarkTable()
        self._told = (state.revision, state.jumps)
        shown = self.shown()
        return {"shown": shown} | self._pictures([key_of_step(shown["step"])])

    def shown(self) -> Message:
        """What the player needs to know of the run on screen."""
        state = self.state
        page = state.drawing.page
        scene = state.subject.lead
        fitted = state.unfitted is None
        return {
            "jumps": state.jumps,
            "step": state.step if fitted else 0,
            "rewound": state.rewound,
            "glides": [scene.timing(step).move for step in range(len(state.run))] if fitted else [0],
            "stages": [stage.steps[-1] for stage in scene.stages] if fitted else [0],
            "size": page.frame[2:],
            "width": page.size[0],
            "paper": state.drawing.paper,
            "tool": self.tools.tool if self._has_pointer and state.drawing.hit_test else "",
            "brush": RADII[self.tools.tool],
            "searching": state.searching,
        }

    def picture(self, key: str) -> tuple[Picture, str]:
        """A picture, and its words for a screen reader."""
        state = self.state
        moment = self._moment(key)
        picture = self.tools.picture(moment)
        if moment.t < 1:
            return picture, ""
        if state.unfitted is not None:
            return picture, state.notice.text
        speech = [*state.subject.speech(moment)]
        if self.tools.tool == "inspect":  # the table of a point's E-step is read out too
            overlay = [group for group in walk(picture.marks) if group.name == "overlay"]
            speech += [mark.text for mark in walk(overlay) if isinstance(mark, Text)]
        return picture, " ".join(speech)

    def _pictures(self, keys: Any) -> Message:
        """The pictures of some keys, with those of their marks that the browser does not hold yet."""
        sent = len(self._table.entries)
        pictures = {}
        for key in keys:
            picture, speech = self.picture(key)
            pictures[key] = [self._table.add(picture), speech, self.position(key)]
        # As text, the marks cost a fraction of the time to send.
        return {"marks": f"[{','.join(self._table.entries[sent:])}]", "pictures": pictures}

    def position(self, key: str) -> str:
        """The iteration and the phase of a picture, for the player."""
        state = self.state
        return position(state.subject.lead, self._moment(key)) if state.unfitted is None else ""

    def _moment(self, key: str) -> Moment:
        step, t, kind = key.split()
        still = self.state.subject.lead.moment(int(step))
        if self.state.shows_points_alone and not still.step:
            return OPENING
        if kind == "step" and float(t) == 1:
            return still
        closing = kind in ("closing", "result")
        return Moment(
            still.step, float(t), hurried=kind == "hurried", closing=closing, result=kind == "result"
        )


def key_of_step(step: int) -> str:
    """The key of a step's still picture."""
    return f"{step} 1 step"


def film_of(frames: Iterable[Frame]) -> list[Message]:
    """A timeline, as the player takes it."""
    film = []
    for moment, seconds in frames:
        kind = next((name for name in KINDS if getattr(moment, name)), "told")
        key = f"{moment.step} {moment.t:.4g} {kind}"
        film.append({"key": key, "step": moment.step, "seconds": seconds, "moves": moment.t < 1})
    return film
