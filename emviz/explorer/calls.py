"""The explorer's settings, as the call of `fit` or `grow` that they stand for."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..datasets import BUILT_IN, Data, load
from ..datasets.assembly import without_gaps
from ..datasets.builtin import ARTICLE, ARTICLES_RULE, NOT_IN_MENUS
from ..engine import DENSITIES, METHODS, Density, Method
from ..engine.densities import GAUSSIAN, takes_trials
from ..engine.families.catalogue import family_for
from ..fitting.assuming import density_for
from ..fitting.fit_and_grow import carry_out
from ..fitting.options.conditions import Situation
from ..fitting.options.option_table import OPTIONS, options_of
from ..fitting.plan import Plan, plan_fit, plan_grow
from ..results import Dataset, Run
from ..results.by_name import density_named

ALGORITHMS = {"sequential": options_of("grow"), "basic": options_of("fit")}  # with the options of each
DEFAULTS: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
OPENING = DEFAULTS | {"k": 2, "rule": None}  # what the controls open with; the rule follows the data
MOST_TRIALS = 1e9


@dataclass(eq=False)
class Source:
    """A data set in the menu."""

    label: str
    dataset: Dataset
    origin: Any  # what `load` makes it from: a name or a path as text, or else something in memory
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `load` that it was read with
    yours: bool = False  # whether the user passed it in, or opened it
    drawn: bool = False  # whether it was made with the pointer
    rule: str = DEFAULTS["rule"]  # until the user picks one


@dataclass(frozen=True, eq=False)
class Given:
    """A start, labels or held-out points that the user passed in. Unlike an array, it can be hashed."""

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
        values = values | {"rule": rule_of(values)}
        changed = tuple((name, values[name]) for name in applicable(values) if values[name] != DEFAULTS[name])
        return cls(values["data"], values["algorithm"], changed)

    @property
    def searches(self) -> bool:
        """Whether the run ends with a wider search, as it does under the rule bic."""
        return self.algorithm == "sequential" and dict(self.keywords).get("rule", DEFAULTS["rule"]) == "bic"

    def plan(self) -> Plan:
        """Check the call, and return its plan. Nothing is fitted yet."""
        data = self.source.dataset
        if self.source.drawn and self.algorithm == "sequential" and len(data) <= len(data.columns) + 1:
            raise ValueError("a drawing needs more points than one Gaussian passes through; spray more")
        keywords = {name: value.value if isinstance(value, Given) else value for name, value in self.keywords}
        if self.algorithm == "basic":
            return plan_fit(data, **keywords)
        return plan_grow(data, **keywords)

    def run(self, *, quick: bool = False) -> Run:
        """Carry the call out. A `quick` run leaves out the wider search."""
        return carry_out(self.plan(), searches=not quick)


def data_of(values: dict[str, Any]) -> Dataset:
    """The data that are chosen: with their gaps, if those are to be kept."""
    dataset: Dataset = values["data"].dataset
    keeps_gaps = values["missing"] and not _method_of(values).equal_spheres
    return dataset.with_gaps if keeps_gaps and dataset.with_gaps is not None else dataset


def _method_of(values: dict[str, Any]) -> Method:
    return METHODS[values["method"] if values["algorithm"] == "basic" else "em"]


def rule_of(values: dict[str, Any]) -> Any:
    """The rule that the user has picked, or else that of the data."""
    return values["rule"] or values["data"].rule


def applicable(values: dict[str, Any]) -> list[str]:
    """The settings that make a difference, given the others."""
    situation = Situation(values["data"].dataset, _method_of(values), density_of(values), values)
    return [name for name, option in ALGORITHMS[values["algorithm"]].items() if option.applies(situation)]


def density_of(values: dict[str, Any]) -> Density:
    """The density that the user has picked, or else that of the data."""
    return density_for(values["density"], values["trials"], values["data"].dataset.density)


def least_trials(data: Dataset) -> int:
    """The fewest tosses that could have given these counts."""
    return int(np.clip(np.nanmax(data.points, initial=1), 1, MOST_TRIALS))


@lru_cache(maxsize=4)
def densities_for(data: Dataset) -> list[str]:
    """The names of the densities that could have made some data."""
    names = []
    for name in DENSITIES:
        density = density_named(name, least_trials(data) if takes_trials(name) else None)
        if density == GAUSSIAN or (len(data) and density.allows(data.points).all()):
            names.append(name)
    return names


def for_any_data(family: str) -> str:
    """A name of this family that suits every data set: in one dimension, VVV comes to V."""
    return family_for(family, 2).name


def source_of(data: Data, reading: dict[str, Any]) -> Source:
    """The menu's entry for the data passed in, which are read with some options of `load`.

    Where it can, it holds the complete rows and those with gaps apart, so that their switch goes both ways.
    """
    plain = {name: value for name, value in reading.items() if name != "missing"}
    try:
        return _read(data, plain)
    except ValueError:
        if not reading.get("missing"):
            raise
    source = _read(data, reading)  # an array with NaN, or a table with no complete row
    if np.isnan(source.dataset.points).any(axis=1).all() or isinstance(source.origin, str):
        return source
    dataset = without_gaps(source.dataset)
    return replace(source, dataset=dataset, origin=dataset, reading={})


def _read(data: Data, reading: dict[str, Any]) -> Source:
    if data is None:
        return Source(ARTICLE, load(BUILT_IN[ARTICLE](), **reading), ARTICLE, reading, rule=ARTICLES_RULE)
    if isinstance(data, str) and data.casefold() in BUILT_IN:
        name = data.casefold()
        return Source(name, load(BUILT_IN[name](), **reading), name, reading)
    dataset = load(data, **reading)
    if isinstance(data, str | PathLike):
        return Source(Path(data).name, dataset, fspath(data), reading, yours=True)
    return Source(dataset.name or "data", dataset, data, reading, yours=True)


def with_built_in(sources: list[Source]) -> list[Source]:
    """The menu: some sources, and then the built-in sets that are not among them."""
    taken = {*NOT_IN_MENUS, *(source.label for source in sources if not source.yours)}
    built_in = [Source(name, make(), name) for name, make in BUILT_IN.items() if name not in taken]
    return sources + built_in
