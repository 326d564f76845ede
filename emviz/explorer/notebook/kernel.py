"""What the explorer asks of the notebook's kernel: who made it, and what the user calls things."""

import sys
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

import ipywidgets as widgets
from IPython import get_ipython

MOST_OPEN = 12  # a deleted cell sends no word, so its explorer closes once this many are newer


class Opened(NamedTuple):
    """An open explorer, with the cell that made it, and which run of that cell."""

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
    stale = [opened for opened in _open if opened.cell == cell and opened.execution != execution]
    surplus = max(0, len(_open) + 1 - MOST_OPEN)
    for old in stale or _open[:surplus]:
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


def namespace() -> dict[str, Any]:
    """The user's variables."""
    variables: dict[str, Any] = getattr(get_ipython(), "user_ns", vars(sys.modules["__main__"]))
    return variables


class Variables:
    """Names for what an explorer's code refers to: the user's own, or else variables that it makes."""

    def __init__(self) -> None:
        self._made: dict[str, str] = {}

    def name_of(self, value: Any, word: str) -> str:
        """The name of a variable that holds a value. If the user has none, one is named after the word."""
        variables = namespace()
        for name, held in list(variables.items()):
            if held is value and not name.startswith("_"):
                return name
        if word not in self._made:
            names = (f"explorer_{word}_{n}" for n in count(1))
            self._made[word] = next(name for name in names if name not in variables)
        variables[self._made[word]] = value
        return self._made[word]

    def close(self) -> None:
        """Delete the variables that were made here."""
        for name in self._made.values():
            namespace().pop(name, None)


def after_each_cell(callback: Callable[[Any], None]) -> Callable[[], None]:
    """Call something whenever a cell has run. Return a function that stops the calls."""
    shell = get_ipython()
    if shell is None:
        return lambda: None
    shell.events.register("post_run_cell", callback)
    return lambda: shell.events.unregister("post_run_cell", callback)
