"""What the explorer asks of the notebook's kernel: who made it, and what the user calls things."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython import get_ipython

MOST_OPEN = 12  # a deleted cell sends no word, so its explorer closes once this many are newer


class Opened(NamedTuple):
    cell: object
    execution: object
    widget: widgets.Widget


_open: list[Opened] = []


def adopt(widget: widgets.Widget) -> None:
    """Note a new explorer, and close those that earlier runs of its cell made: widgets live until closed."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    metadata = request.get("metadata", {})
    # Front ends name a cell in their own ways. Where one does not, the cell's code stands for it.
    cell = (
        metadata.get("cellId")
        or metadata.get("colab", {}).get("cell_id")
        or request.get("content", {}).get("code")
    )
    execution = request.get("header", {}).get("msg_id")
    stale = [o for o in _open if o.cell == cell and o.execution != execution]
    for old in stale or _open[: 1 - MOST_OPEN]:
        old.widget.close()
    _open.append(Opened(cell, execution, widget))


def forget(widget: widgets.Widget) -> None:
    """Drop a closed explorer."""
    _open[:] = [opened for opened in _open if opened.widget is not widget]


def parts(widget: widgets.Widget) -> Iterator[widgets.Widget]:
    """Every widget inside one, layouts and styles too. Closing a box closes none of them."""
    for part in (
        *getattr(widget, "children", ()),
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
    ):
        if part is not None:
            yield from parts(part)
            yield part


def name_of(value: Any, otherwise: str) -> str:
    """The user's variable that holds a value."""
    variables = getattr(get_ipython(), "user_ns", {})
    return next((name for name, held in variables.items() if held is value and name[0] != "_"), otherwise)
