"""The kinds of value that a fitting option can have. Each checks all that it can without the data."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ... import options
from ...engine import Density


@dataclass(frozen=True)
class Range:
    """What a slider can hold. If `logarithmic`, these are powers of ten."""

    low: float
    high: float
    step: float = 1
    logarithmic: bool = False


class Kind:
    """What an option's values are like."""

    def check(self, name: str, value: Any) -> Any:
        """Return the value in its usual form, or raise a ValueError that names the option."""
        return value


class Name(Kind):
    """A name that can only be checked against the data."""


@dataclass(frozen=True)
class Number(Kind):
    """A number in an interval, which `allowed` puts in words."""

    allowed: str
    low: float
    high: float
    slider: Range
    ends: str = "()"

    def check(self, name: str, value: Any) -> float:
        return options.number(name, value, self.allowed, self.low, self.high, ends=self.ends)


@dataclass(frozen=True)
class Whole(Kind):
    """A whole number between two bounds, both allowed."""

    least: int
    most: int | None
    slider: Range = Range(0, 20)

    def check(self, name: str, value: Any) -> int:
        return options.whole(name, value, self.least, self.most)


class Switch(Kind):
    """True or False."""

    def check(self, name: str, value: Any) -> bool:
        return options.switch(name, value)


class SwitchOrPair(Switch):
    """True or False; or the two numbers of a Beta prior, which has no peak if one is below 1."""

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, list | tuple | np.ndarray):
            return super().check(name, value)
        if len(value) != 2:
            raise ValueError(f"{name} must be True, False, or the two numbers (a, b) of a Beta")
        allowed = "at least 1, or the posterior has no peak"
        return tuple(
            options.number(f"each number of {name}", one, allowed, 1, 1e9, ends="[]") for one in value
        )


@dataclass(frozen=True)
class Positive(Kind):
    """One positive number or a list of them; and if it `has_rows`, also a list of such lists."""

    has_rows: bool = False

    def check(self, name: str, value: Any) -> tuple[Any, ...]:
        each = options.several(value)
        if self.has_rows and each and all(isinstance(one, list | tuple | np.ndarray) for one in each):
            return tuple(Positive().check(name, row) for row in each)
        return tuple(options.number(f"each of the {name}", one, "above 0", 0, 1e150) for one in each)


@dataclass(frozen=True)
class Choice(Kind):
    """One of some names."""

    names: Collection[str]

    def check(self, name: str, value: Any) -> Any:
        return options.choice(name, value, self.names)


class DensityChoice(Choice):
    """The name of a density, or a Density itself."""

    def check(self, name: str, value: Any) -> Any:
        return value if isinstance(value, Density) else super().check(name, value)


class Start(Choice):
    """The name of a start, or a user's own means, labels or mixture."""

    def check(self, name: str, value: Any) -> Any:
        if value is None:
            raise ValueError(
                f"{name} must be one of {', '.join(self.names)}, or a start of your own, not None"
            )
        return super().check(name, value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Share(Kind):
    """A share of the points, or else what `other` calls it on the command line."""

    allowed: str
    other: str
    usual: tuple[float, ...]  # the shares in a menu
    ends: str = "()"

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, Real):
            return value
        return options.number(name, float(value), self.allowed, 0, 1, ends=self.ends)


@dataclass(frozen=True)
class Several(Kind):
    """One value of a kind, or a list of them."""

    each: Kind

    def check(self, name: str, value: Any) -> tuple[Any, ...]:
        return tuple(self.each.check(name, one) for one in options.several(value))
