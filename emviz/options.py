"""Checks on the options that users pass. Each error names the option and what it may be."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from numbers import Integral, Real
from typing import Any

MOST_NAMES = 100  # in a list


def is_whole(value: Any) -> bool:
    """Whether this is a whole number, such as 3 or 3.0. True and False are not."""
    if isinstance(value, float):
        return value.is_integer()
    return isinstance(value, Integral) and not isinstance(value, bool)


def whole(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as an int between two bounds, both allowed."""
    if not is_whole(value) or value < least or (most is not None and value > most):
        allowed = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {_quote(value)}")
    return int(value)


def number(name: str, value: Any, allowed: str, low: float, high: float, *, ends: str = "()") -> float:
    """`value` as a float in an interval, whose `ends` are written as in mathematics: "[)", "()" …"""
    x = float(value) if isinstance(value, Real) and not isinstance(value, bool) else float("nan")
    above_low = x >= low if ends[0] == "[" else x > low
    below_high = x <= high if ends[1] == "]" else x < high
    if not (above_low and below_high):
        raise ValueError(f"{name} must be {allowed}, not {_quote(value)}")
    return x


def switch(name: str, value: Any) -> bool:
    """`value`, which must be True or False. None is False."""
    if value is not None and (isinstance(value, Iterable) or value not in (True, False)):
        raise ValueError(f"{name} must be True or False, not {_quote(value)}")
    return bool(value)


def speed(value: Any) -> float:
    """How many times faster than usual an animation plays."""
    return number("speed", value, "from 0.1 to 10", 0.1, 10, ends="[]")


def choice(name: str, value: Any, choices: Collection[str]) -> Any:
    """The one of `choices` that `value` names, letter case aside."""
    for known in choices:
        if isinstance(value, str) and value.casefold() == known.casefold():
            return known
    raise ValueError(f"unknown {name} {_quote(value)}; choose from {', '.join(choices)}")


def column(key: Any, names: Sequence[str]) -> int:
    """The index of a column given by name (letter case aside) or by index (from 0)."""
    text = str(key).strip()
    if isinstance(key, str):
        if key in names:
            return names.index(key)
        folded = [name.casefold() for name in names]
        if text.casefold() in folded:
            return folded.index(text.casefold())
    if text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names):
        return int(text) % len(names)
    raise ValueError(
        f"there is no column {_quote(key)}; give one of {listed(map(repr, names))}, "
        f"or an index from 0 to {len(names) - 1}"
    )


def several(value: Any, most: int = 10_000) -> list[Any]:
    """A list of what was given, be it one thing or many. Past `most`, only one more is taken."""
    many = isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) != 0
    return list(islice(value, most + 1)) if many else [value]


def flag(name: str) -> str:
    """What a keyword is called on the command line."""
    return "-k" if name == "k" else f"--{name.replace('_', '-')}"


def listed(names: Iterable[str]) -> str:
    """Names, parted by commas. Of very many, only the first few and the last."""
    names = list(names)
    if len(names) <= MOST_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[:5])}, …, {names[-1]} ({len(names):,} in all)"


def in_words(names: Iterable[str]) -> str:
    """Some names as "a, b or c"."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def _quote(value: Any) -> str:
    return repr(value) if isinstance(value, str) else str(value)
