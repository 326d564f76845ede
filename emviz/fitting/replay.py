"""A built-in worked example, run as its source ran it."""

from typing import Any

from ..datasets import READING
from ..datasets.builtin import WORKED
from ..engine import METHODS

SEQUENTIAL = ("R", "m0", "rule", "max_k")  # the options that only `grow` has
ANOTHER_PROBLEM = ("k", *SEQUENTIAL, *READING)


def replayed(data: Any, given: dict[str, Any]) -> dict[str, Any]:
    """A user's options, with those that the data bring.

    An option that sets another problem leaves nothing of the example, and another start leaves only its k.
    """
    example = WORKED.get(data.casefold(), {}) if isinstance(data, str) else {}
    chosen = {name: value for name, value in given.items() if value is not None}
    own_means = not isinstance(chosen.get("start", ""), str)
    if own_means or chosen.keys() & ANOTHER_PROBLEM:
        return given
    if chosen.keys() & {"start", "seed"}:
        example = {name: value for name, value in example.items() if name == "k"}
    method = METHODS.get(str(chosen.get("method")).casefold())
    if method and method.equal_spheres:  # which settles the weights itself
        example = {name: value for name, value in example.items() if name != "fixed"}
    return given | {name: value for name, value in example.items() if name not in chosen}
