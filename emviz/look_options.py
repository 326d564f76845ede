"""The fields of Look as the keywords of a public function."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from textwrap import fill
from typing import Any, TypeVar

from .scene import panels
from .scene.look import Look

Function = TypeVar("Function", bound=Callable[..., Any])
NAMES = tuple(field.name for field in fields(Look))


def described() -> dict[str, str]:
    """What each option does."""
    return {field.name: field.metadata["help"].format(panels=panels.in_words()) for field in fields(Look)}


def look_from(given: dict[str, Any], function: str) -> Look:
    """The Look that a public function's keywords describe. An unknown one is refused in Python's words."""
    for name in given:
        if name not in NAMES:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    return Look(**given)


def takes_look(function: Function) -> Function:
    """Spell out the options that a function gathers in `**look`, in its signature and its help."""
    signature = inspect.signature(function)
    listed = [parameter for parameter in signature.parameters.values() if parameter.name != "look"]
    options = [field for field in fields(Look) if field.name not in signature.parameters]
    listed += [
        inspect.Parameter(one.name, inspect.Parameter.KEYWORD_ONLY, default=one.default) for one in options
    ]
    listed.sort(key=lambda one: one.kind)  # a signature must end with its ** parameter
    function.__signature__ = signature.replace(parameters=listed)  # type: ignore[attr-defined]
    lines = (
        fill(f"{one.name:<13}{described()[one.name]}", 100, subsequent_indent=" " * 13) for one in options
    )
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
    return function
