"""The Python and the shell command that reproduce what is on screen."""

import os
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np

from .. import options
from ..datasets.builtin import WORKED
from ..scene.look import Look
from .calls import DEFAULTS, Call, Given
from .state import State

NameOf = Callable[[Any, str], str]  # a variable that holds a value; a new one is named after the word
PLAIN = re.compile(r"[\w./=:+-]+", re.ASCII)  # needs no quotes in any shell
UNQUOTABLE = re.compile(r'["$`%!\\\x00-\x1f“”„]')  # in double quotes, some shell still acts on these


def drawing_options(state: State) -> dict[str, Any]:
    """The options of `plot` and `animate` that are not at their defaults. The size is the screen's own."""
    scene = state.subject.lead
    usual = Look()
    given = {field.name: getattr(scene.look, field.name) for field in fields(Look) if field.name != "size"}
    d = scene.run.mixture.d
    shows_all_in_order = d <= 2 and scene.dims == tuple(range(d))
    given["dims"] = None if shows_all_in_order else list(scene.dims)
    given["panels"] = None if scene.look.panels is None else list(state.subject.panels)
    given["over"] = None if state.look.over is None else options.several(state.look.over)
    return {name: value for name, value in given.items() if value != getattr(usual, name)}


def python(state: State, name_of: NameOf) -> str:
    """The line of Python that plots what is on screen."""

    def call(function: str, first: str, keywords: dict[str, Any]) -> str:
        spelled = (f"{name}={_spelled(name, value, name_of)}" for name, value in keywords.items())
        return f"emviz.{function}({', '.join([first, *spelled])})"

    if state.finished:
        runs = name_of(state.finished, "run")
    else:
        source = state.call.source
        reading = _reading(state.call)
        data = repr(source.origin) if isinstance(source.origin, str) else name_of(source.origin, "points")
        if reading:
            data = call("load", data, reading)
        function = "fit" if state.call.algorithm == "basic" else "grow"
        runs = call(function, data, dict(state.call.keywords))
    return call("plot", runs, {"step": state.step} | drawing_options(state))


def shell(state: State) -> tuple[str, str]:
    """A command for sh, cmd and PowerShell alike, and why if there is none. One of the two is empty."""
    call = state.call
    given = {**_reading(call), **dict(call.keywords), "step": state.step, **drawing_options(state)}
    if state.finished or any(isinstance(value, Given) for value in given.values()):
        return "", state.say("notice.no_shell.python")
    if not isinstance(call.source.origin, str):
        return "", state.say("notice.no_shell.data")
    if call.source.origin in WORKED and call.algorithm == "sequential":
        given = {"rule": DEFAULTS["rule"]} | given  # the name alone would replay the worked example
    if call.source.dataset.pixels is not None and call.algorithm == "sequential":
        given = {"max_k": DEFAULTS["max_k"]} | given  # for a picture, the commands have a lower default
    path = call.source.origin.replace(os.sep, "/")
    words = ["python", "-m", "emviz", "plot", f"./{path}" if path.startswith("-") else path]
    for name, value in given.items():
        if isinstance(value, list | tuple) and any(isinstance(part, str) and "," in part for part in value):
            return "", state.say("notice.no_shell.name")
        words += _as_arguments(name, value)
    if any(UNQUOTABLE.search(word) for word in words):
        return "", state.say("notice.no_shell.name")
    return " ".join(word if PLAIN.fullmatch(word) else f'"{word}"' for word in words), ""


def _as_arguments(name: str, value: Any) -> list[str]:
    """An option as the command line takes it."""
    if isinstance(value, bool):
        return [options.flag(name if value else f"no_{name}")]
    if isinstance(value, tuple) and value and isinstance(value[0], tuple):
        return [options.flag(name), "/".join(",".join(map(str, row)) for row in value)]
    if isinstance(value, list | tuple) and value:
        return [options.flag(name), ",".join(map(str, value))]
    return [options.flag(name), "tab" if value == "\t" else str(value)]


def _spelled(name: str, value: Any, name_of: NameOf) -> str:
    """An option's value as Python: a literal, or else the name of a variable that holds it."""
    if isinstance(value, Given):
        return repr(value.value) if value.literal else name_of(value.value, name)
    return repr(value)


def _reading(call: Call) -> dict[str, Any]:
    """The options of `load`. A value for each point is too long to spell out."""
    reading = dict(call.source.reading)
    for name in reading.keys() & {"columns", "array"}:
        keys = options.several(reading[name])
        reading[name] = [key.item() if isinstance(key, np.generic) else key for key in keys]
    for name in reading.keys() & {"classes", "counts"}:
        if np.ndim(reading[name]) > 0:
            reading[name] = Given(reading[name])
    return reading
