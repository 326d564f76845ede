"""The one custom widget: the picture and its player, which view/ draws."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from ...painters import canvas
from ...painters.canvas.typeface import font_file
from .. import view
from ..feed import Message

HERE = files(__package__)


class PictureWidget(anywidget.AnyWidget):
    """Passes the browser's requests to `on_request`, which is to `send` an answer."""

    _esm = canvas.script(*view.MODULES, HERE / "widget.js")
    _css = view.STYLE + (HERE / "widget.css").read_text("utf-8")
    words = traitlets.Dict().tag(sync=True)
    token = traitlets.Unicode().tag(sync=True)  # by which it finds the still picture

    def __init__(self, on_request: Callable[[Message], None], **traits: Any) -> None:
        super().__init__(**traits)
        self.add_class("emviz-picture")
        self._on_request = on_request
        self.on_msg(self._received)

    def _received(self, _widget: Any, request: Message, _buffers: Any) -> None:
        if request.get("fonts"):
            self.send({"fonts": True}, [font_file(bold=bold).read_bytes() for bold in (False, True)])
        try:
            self._on_request(request)
        finally:
            self.send({"done": request.get("id")})  # the browser holds its next request until then
