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
    given["dims"] = (
        None if scene.dims == (0, 1)[: scene.run.mixture.d] and scene.run.mixture.d < 3 else list(scene.dims)
    )
    given["panels"] = None if scene.look.panels is None else list(state.subject.panels)
    given["over"] = None if state.look.over is None else options.several(state.look.over)
    return {name: value for name, value in given.items() if value != getattr(usual, name)}


def python(state: State, name_of: NameOf) -> str:
    """A line of Python."""

    def call(function: str, first: str, keywords: dict[str, Any]) -> str:
        spelled = (f"{name}={_spelled(name, value, name_of)}" for name, value in keywords.items())
        return f"emviz.{function}({', '.join([first, *spelled])})"

    if state.finished:
        runs = name_of(state.finished, "run")
    else:
        source = state.call.source
        reading = _reading(state.call)
        data = repr(source.origin) if isinstance(source.origin, str) else name_of(source.origin, "points")
        data = call("load", data, reading) if reading else data
        runs = call("fit" if state.call.algorithm == "basic" else "grow", data, dict(state.call.keywords))
    return call("plot", runs, {"step": state.step} | drawing_options(state))


def shell(state: State) -> tuple[str, str]:
    """A command for sh, cmd and PowerShell alike; or else none, and why."""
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
        flag = options.flag(name)
        parts = [str(part) for part in value] if isinstance(value, list | tuple) else []
        if any("," in part for part in parts):
            return "", state.say("notice.no_shell.name")
        if isinstance(value, bool):
            words.append(flag if value else options.flag(f"no_{name}"))
        else:
            words += [flag, ",".join(parts) if parts else "tab" if value == "\t" else str(value)]
    if any(UNQUOTABLE.search(word) for word in words):
        return "", state.say("notice.no_shell.name")
    return " ".join(word if PLAIN.fullmatch(word) else f'"{word}"' for word in words), ""


def _spelled(name: str, value: Any, name_of: NameOf) -> str:
    if isinstance(value, Given):
        return repr(value.value) if value.literal else name_of(value.value, name)
    return repr(value)


def _reading(call: Call) -> dict[str, Any]:
    """The options of `load`. A value for each point is too long to spell out."""
    reading = dict(call.source.reading)
    for name in reading.keys() & {"columns", "array"}:
        keys = options.several(reading[name])
        reading[name] = [key.item() if isinstance(key, np.generic) else key for key in keys]
    return reading | {
        name: Given(reading[name]) for name in ("classes", "counts") if np.ndim(reading.get(name, 0))
    }
