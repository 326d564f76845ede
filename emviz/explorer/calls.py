"""The explorer's settings, as the call of `fit` or `grow` that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from ..datasets import BUILT_IN, Data, load
from ..datasets.builtin import ARTICLE, ARTICLES_RULE, NOT_IN_MENUS
from ..engine import METHODS, Dataset, Run
from ..engine.families import family_for
from ..fitting import fit, grow
from ..fitting.runs import grow_without_search

KEYWORDS = {
    "sequential": ("R", "m0", "delta", "rule", "max_k", "family", "held_out"),
    "basic": ("k", "start", "seed", "method", "delta", "family", "held_out"),
}
DEFAULTS: dict[str, Any] = {"k": 2, **(grow.__kwdefaults__ or {}), **(fit.__kwdefaults__ or {})}


@dataclass(eq=False)
class Source:
    """A data set in the menu."""

    label: str
    dataset: Dataset
    origin: Any  # what `load` makes it from: a name or a path as text, or else something in memory
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `load` that it was read with
    yours: bool = False
    drawn: bool = False
    rule: str = DEFAULTS["rule"]  # until the user picks one


@dataclass(frozen=True, eq=False)
class Given:
    """A start, or held-out points, that the user passed in. Unlike an array, it can be hashed."""

    value: Any
    literal: bool = False  # whether code can show it as it is


@dataclass(frozen=True)
class Call:
    """One call of `fit` or `grow`."""

    source: Source
    algorithm: str
    keywords: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        """The call for some settings. Those that do not apply, or are at their defaults, are left out."""
        names, values = (*applicable(values), "max_iter"), values | {"rule": rule_of(values)}
        changed = tuple(
            (name, values[name]) for name in names if name == "k" or values[name] != DEFAULTS[name]
        )
        return cls(values["data"], values["algorithm"], changed)

    @property
    def searches(self) -> bool:
        """Whether it ends with a wider search."""
        return self.algorithm == "sequential" and dict(self.keywords).get("rule", DEFAULTS["rule"]) == "bic"

    def run(self, *, quick: bool = False) -> Run:
        """Its result; if `quick`, without that search."""
        function: Callable[..., Run] = (
            fit if self.algorithm == "basic" else grow_without_search if quick else grow
        )
        keywords = {name: value.value if isinstance(value, Given) else value for name, value in self.keywords}
        return function(self.source.dataset, **keywords)


def rule_of(values: dict[str, Any]) -> Any:
    """The rule that the user has picked, or else that of the data."""
    return values["rule"] or values["data"].rule


def applicable(values: dict[str, Any]) -> list[str]:
    """The settings that make a difference, given the others."""
    method = METHODS[values["method"] if values["algorithm"] == "basic" else "em"]
    idle = {
        "seed": isinstance(values["start"], Given) and not method.random,
        "delta": method.hard,
        "family": method.equal_spheres,
    }
    return [name for name in KEYWORDS[values["algorithm"]] if not idle.get(name)]


def for_any_data(family: str) -> str:
    """A name of this family that suits every data set: in one dimension, VVV comes to V."""
    return family_for(family, 2).name


def source_of(data: Data, reading: dict[str, Any]) -> Source:
    """The data passed in, read with some options of `load`."""
    name = ARTICLE if data is None else data.casefold() if isinstance(data, str) else ""
    if name in BUILT_IN:
        rule = ARTICLES_RULE if data is None else DEFAULTS["rule"]
        return Source(name, load(BUILT_IN[name](), **reading), name, reading, rule=rule)
    dataset = load(data, **reading)
    if isinstance(data, str | PathLike):
        return Source(Path(data).name, dataset, fspath(data), reading, yours=True)
    return Source(dataset.name or "data", dataset, data, reading, yours=True)


def with_built_in(sources: list[Source]) -> list[Source]:
    """The menu: some sources, and then the built-in sets that are not among them."""
    taken = {*NOT_IN_MENUS, *(source.label for source in sources if not source.yours)}
    return [*sources, *(Source(name, make(), name) for name, make in BUILT_IN.items() if name not in taken)]
