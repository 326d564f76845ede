"""The talk with view/link.js: what a browser asks for, and the pictures that it is sent.

The browser holds pictures by key, and steps and plays through them by itself. A key is "STEP T KIND".
"""

import json
from collections.abc import Collection
from typing import Any

from ..painters.canvas import MarkTable
from ..scene.beats import BEATS
from ..scene.marks import Text, walk
from ..scene.moment import Moment
from ..scene.timeline import timeline
from .pointer_tools import RADII, PointerTools
from .state import State

Message = dict[str, Any]
RATE = 12  # frames a second in a film; the browser fills in those between
MOST_ENTRIES = 40_000  # marks that the browser holds, after which it begins again
KINDS = ("result", "closing", "hurried")  # of a film's moments; "told" is any other, and "step" a still


class Feed:
    """`answer` a request, or after a change from elsewhere send the `news`."""

    def __init__(
        self, state: State, tools: PointerTools, *, fixed: Collection[str], has_pointer: bool
    ) -> None:
        """`fixed` may name "size" and "theme", which otherwise follow the browser."""
        self._state, self._tools, self._fixed, self._has_pointer = state, tools, fixed, has_pointer
        self._table, self._told = MarkTable(), (-1, -1)

    def answer(self, request: Message) -> Message:
        state = self._state
        if "step" in request and request["jumps"] == state.jumps:  # else it is a step of a run that has gone
            state.step, state.rewound = state.subject.lead.moment(request["step"]).step, False
        if "dark" in request and "theme" not in self._fixed:
            state.restyle(theme="dark" if request["dark"] else "light")
        if "room" in request and "size" not in self._fixed:
            width, height = request["room"]
            state.resize((max(200, int(width)), max(200, int(height))))
        if self._has_pointer:
            self._tools.handle(request.get("events", ()))
            if request.get("undo"):
                state.undo()
        if request.get("search"):
            state.finish_search()
        if request.get("hello") or len(self._table.entries) > MOST_ENTRIES:
            state.revision += 1
        if news := self.news():
            return news
        current = request.get("jumps") == state.jumps
        film = {"film": self._film()} if current and request.get("film") else {}
        return self._pictures(request.get("want", ()) if current else ()) | film

    def news(self) -> Message | None:
        """The run and its picture, if the browser's are out of date."""
        state, run = self._state, self._state.run
        if self._told == (state.revision, state.jumps):
            return None
        self._table, self._told = MarkTable(), (state.revision, state.jumps)
        page, fitted = state.drawing.page, state.unfitted is None
        shown = {
            "jumps": state.jumps,
            "step": state.step if fitted else 0,
            "rewound": state.rewound,
            "glides": [BEATS[snapshot.phase][0] for snapshot in run] if fitted else [0],
            "stages": [stage.steps[-1] for stage in state.subject.lead.stages] if fitted else [0],
            "size": page.frame[2:],
            "width": page.size[0],
            "paper": state.drawing.paper,
            "tool": self._tools.tool if self._has_pointer and state.drawing.hit_test else "",
            "brush": RADII[self._tools.tool],
            "searching": state.searching,
        }
        return {"shown": shown} | self._pictures([f"{shown['step']} 1 step"])

    def _pictures(self, keys: Any) -> Message:
        sent, pictures = len(self._table.entries), {}
        for key in keys:
            picture = self._tools.picture(moment := self._moment(key))
            overlay = (
                mark for group in walk(picture.marks) if group.name == "overlay" for mark in walk([group])
            )
            words = [
                mark.text for mark in overlay if isinstance(mark, Text) and self._tools.tool == "inspect"
            ]
            fitted = self._state.unfitted is None
            speech = [*self._state.subject.speech(moment), *words] if fitted else [self._state.notice.text]
            pictures[key] = [self._table.add(picture), " ".join(speech) if moment.t == 1 else ""]
        # As text, the marks cost a fraction of the time to send.
        return {"marks": f"[{','.join(self._table.entries[sent:])}]", "pictures": pictures}

    def _moment(self, key: str) -> Moment:
        step, t, kind = key.split()
        still = self._state.subject.lead.moment(int(step))
        if kind == "step" and float(t) == 1:
            return still
        return Moment(
            still.step, float(t), kind == "hurried", kind in ("closing", "result"), kind == "result"
        )

    def _film(self) -> str:
        frames = []
        for moment, seconds in timeline(self._state.subject.lead, rate=RATE):
            kind = next((name for name in KINDS if getattr(moment, name)), "told")
            key = f"{moment.step} {moment.t:.4g} {kind}"
            frames.append({"key": key, "step": moment.step, "seconds": seconds, "moves": moment.t < 1})
        return json.dumps(frames)
