"""The one custom widget: a clear sheet over the picture, which reports the pointer."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

Event = tuple[str, float, float]  # "down", "move" or "up", and where, in fractions from the top left


class Pointer(anywidget.AnyWidget):
    """Calls `on_events` with what has happened since the last call."""

    _esm = (files(__package__) / "pointer.js").read_text("utf-8")
    brush = traitlets.Float(0).tag(
        sync=True
    )  # the radius of a circle round the pointer, as a share of the width
    ring = traitlets.List(traitlets.Float()).tag(sync=True)  # where a point is ringed, if one is

    def __init__(self, on_events: Callable[[list[Event]], None]) -> None:
        super().__init__(layout={"grid_area": "1 / 1"})
        self._on_events = on_events
        self.on_msg(self._received)

    def _received(self, _widget: Any, content: dict[str, Any], _buffers: Any) -> None:
        try:
            self._on_events([(kind, float(x), float(y)) for kind, x, y in content["events"]])
        finally:
            self.send({})  # ready for more
