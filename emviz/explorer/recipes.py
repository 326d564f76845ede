"""The Python and the shell command that reproduce what is on screen."""

import shlex
from typing import Any

import numpy as np

from .. import options
from .calls import Call, Given


def python(call: Call | str, drawing: dict[str, Any]) -> str:
    """A line of Python. A string stands for the name of a finished Run."""
    if isinstance(call, Call):
        function = "fit" if call.algorithm == "basic" else "grow"
        data, reading = call.source.python, _reading(call)
        data = f"emviz.load({_arguments(data, reading)})" if reading else data
        call = f"emviz.{function}({_arguments(data, dict(call.keywords))})"
    return f"emviz.plot({_arguments(call, drawing)})"


def shell(call: Call | str, drawing: dict[str, Any]) -> str | None:
    """A command, unless the run depends on something that only this notebook has."""
    if not isinstance(call, Call):
        return None
    given = (*_reading(call).items(), *call.keywords, *drawing.items())
    if any(isinstance(value, Given) for _, value in given):
        return None
    words = ["python", "-m", "emviz", "plot", call.source.shell or "points.csv"]
    for name, value in given:
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            words.append(flag if value else f"--no-{name}")
        else:
            words += [flag, ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
    return shlex.join(words) + ("" if call.source.shell else "  # with your data saved as points.csv")


def _reading(call: Call) -> dict[str, Any]:
    """The options of `load`. A label for each point is too long to spell out."""
    reading = dict(call.source.reading)
    for name in reading.keys() & {"columns", "array"}:
        reading[name] = [
            key.item() if isinstance(key, np.generic) else key for key in options.several(reading[name])
        ]
    if np.ndim(reading.get("classes", 0)):
        reading["classes"] = Given(reading["classes"])
    return reading


def _arguments(first: str, keywords: dict[str, Any]) -> str:
    rest = (f"{name}={_spelled(name, value)}" for name, value in keywords.items())
    return ", ".join([first, *rest])


def _spelled(name: str, value: Any) -> str:
    if isinstance(value, Given):
        return repr(value.value) if value.literal else name
    return repr(value)
