"""The explorer's settings, as the call of `fit` or `grow` that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from .. import options
from ..datasets import BUILT_IN, READING, Data, load
from ..datasets.builtin import ARTICLE, ARTICLES_RULE
from ..engine import METHODS, Dataset, Run
from ..engine.families import family_for
from ..fitting import fit, grow
from ..fitting.checks import family_named
from ..fitting.runs import METHOD_NAMES, RULES
from ..fitting.starts import STARTS
from ..scene.scene import MOST_COMPONENTS
from . import kernel

KEYWORDS = {
    "sequential": ("R", "m0", "delta", "rule", "max_k", "family"),
    "basic": ("k", "start", "seed", "method", "delta", "family"),
}
DEFAULTS: dict[str, Any] = {"k": 2, **(grow.__kwdefaults__ or {}), **(fit.__kwdefaults__ or {})}


@dataclass(eq=False)
class Source:
    """A data set in the menu, and how Python and the shell would name it."""

    label: str
    dataset: Dataset
    python: str
    shell: str | None
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `load` that it was read with
    drawn: bool = False
    rule: str = DEFAULTS["rule"]  # until the user picks one


@dataclass(frozen=True, eq=False)
class Given:
    """A start that the user passed in. Arrays cannot be compared or hashed, as a menu and a cache need."""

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

    def run(self) -> Run:
        function: Callable[..., Run] = fit if self.algorithm == "basic" else grow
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


def menu(data: Data, reading: dict[str, Any]) -> list[Source]:
    """The menu: the data passed in, read with some options of `load`, then the built-in sets."""
    built_in = {name: Source(name, make(), repr(name), name) for name, make in BUILT_IN.items()}
    name = ARTICLE if data is None else data.casefold() if isinstance(data, str) else ""
    if name in built_in:
        first = built_in.pop(name)
        rule = ARTICLES_RULE if data is None else first.rule
        first = replace(first, dataset=load(first.dataset, **reading), rule=rule)
    elif isinstance(data, str | PathLike):
        first = Source(f"{Path(data).name} (yours)", load(data, **reading), repr(fspath(data)), fspath(data))
    else:
        name, dataset = kernel.name_of(data, "data"), load(data, **reading)
        first = Source(f"{dataset.name or name} (yours)", dataset, name, None)
    return [replace(first, reading=reading), *built_in.values()]


def opening_values(source: Source, given: dict[str, Any]) -> dict[str, Any]:
    """All the settings, with those given checked against what their sliders and menus can hold."""
    checks: dict[str, Callable[[Any], Any]] = {
        "R": lambda value: options.number("R", value, "above 0 and below 1", 0, 1),
        "m0": lambda value: options.whole("m0", value, 0, len(source.dataset)),
        "delta": lambda value: options.number("delta", value, "above 0 and below 1 on a slider", 0, 1),
        "rule": lambda value: options.choice("rule", value, RULES),
        "max_k": lambda value: options.whole("max_k", value, 1, MOST_COMPONENTS),
        "k": lambda value: options.whole("k", value, 1, MOST_COMPONENTS),
        "start": lambda value: (
            options.choice("start", value, STARTS) if isinstance(value, str) else Given(value)
        ),
        "family": lambda value: for_any_data(family_named(value, len(source.dataset.columns)).name),
        "method": lambda value: options.choice("method", value, METHOD_NAMES),
        "seed": lambda value: options.whole("seed", value, 0),
        "max_iter": lambda value: options.whole("max_iter", value, 1),
    }
    for name in given.keys() - checks.keys():
        raise ValueError(f"explore has no option {name!r}; it takes {', '.join([*checks, *READING])}")
    values = {name: checks[name](value) for name, value in given.items() if value is not None}
    if isinstance(values.get("start"), Given) and "k" not in values:
        values["k"] = fit(source.dataset, start=given["start"], max_iter=1).mixture.k
    algorithm = "basic" if values.keys() & {"k", "start", "seed", "method"} else "sequential"
    return DEFAULTS | {"rule": None} | values | {"data": source, "algorithm": algorithm}
