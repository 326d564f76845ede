"""A built-in worked example, run as its source ran it."""

from typing import Any

from ..datasets.builtin import WORKED
from ..engine import METHODS
from .options.conditions import NOT_K_MEANS
from .options.given import ONLY_SEQUENTIAL, pick, reading_in, shows_k
from .options.option_table import OPTIONS


def replayed(data: Any, given: dict[str, Any]) -> dict[str, Any]:
    """A user's options, with those that the data bring.

    An option that sets another problem leaves nothing of the example, and another start leaves only its k.
    """
    example = WORKED.get(data.casefold(), {}) if isinstance(data, str) else {}
    if shows_k(given) or pick(given, ONLY_SEQUENTIAL) or reading_in(given):
        return given
    if pick(given, ("start", "seed")):
        example = pick(example, ("k",))
    method = METHODS.get(str(given.get("method")).casefold())
    if method and method.equal_spheres:
        example = {name: value for name, value in example.items() if NOT_K_MEANS not in OPTIONS[name].when}
    return given | {name: value for name, value in example.items() if given.get(name) is None}
