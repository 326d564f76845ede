"""What the options that a user has given ask for. An option that is None has not been given."""

from collections.abc import Collection, Mapping
from typing import Any

from ...datasets import READING
from .option_table import OPTIONS, options_of

ONLY_BASIC = [name for name in OPTIONS if name not in options_of("grow")]
ONLY_SEQUENTIAL = [name for name in OPTIONS if name not in options_of("fit")]


def pick(given: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """The options with these names, as far as they were given."""
    return {name: given[name] for name in names if given.get(name) is not None}


def is_basic(given: Mapping[str, Any]) -> bool:
    """Whether the options ask for basic EM, by an option that sequential EM does not have."""
    return bool(pick(given, ONLY_BASIC))


def has_own_start(given: Mapping[str, Any]) -> bool:
    """Whether the start is means, labels or a mixture, and not a name."""
    return not isinstance(given.get("start"), str | None)


def shows_k(given: Mapping[str, Any]) -> bool:
    """Whether k is given, or follows from the start or from known labels."""
    return bool(pick(given, ("k", "known"))) or has_own_start(given)


def names_a_column(known: Any) -> bool:
    """Whether `known` is the name of a column, and not labels or a share."""
    return isinstance(known, str)


def reading_in(given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options that are for `load`. It has to set aside a column of known labels."""
    reading = pick(given, READING)
    if not names_a_column(given.get("known")):
        reading.pop("known", None)
    if not reading.get("missing"):
        reading.pop("missing", None)
    return reading
