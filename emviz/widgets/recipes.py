"""The Python and the shell command that reproduce what is on screen."""

import shlex
from typing import Any

from .calls import Call, Given


def python(call: Call | str, drawing: dict[str, Any]) -> str:
    """A line of Python. A string stands for the name of a finished Run."""
    if isinstance(call, Call):
        function = "fit" if call.algorithm == "basic" else "grow"
        call = f"emviz.{function}({_arguments(call.source.python, dict(call.keywords))})"
    return f"emviz.plot({_arguments(call, drawing)})"


def shell(call: Call | str, drawing: dict[str, Any]) -> str | None:
    """A command, unless the run depends on something that only this notebook has."""
    if not isinstance(call, Call) or any(isinstance(value, Given) for _, value in call.keywords):
        return None
    words = ["python", "-m", "emviz", "plot", call.source.shell or "points.csv"]
    for name, value in (*call.keywords, *drawing.items()):
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        if value is False:
            words.append(f"--no-{name}")
        else:
            words += [flag, ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]
    return shlex.join(words) + ("" if call.source.shell else "  # with your data saved as points.csv")


def _arguments(first: str, keywords: dict[str, Any]) -> str:
    rest = (f"{name}={_spelled(name, value)}" for name, value in keywords.items())
    return ", ".join([first, *rest])


def _spelled(name: str, value: Any) -> str:
    if isinstance(value, Given):
        return repr(value.value) if value.literal else name
    return repr(value)
