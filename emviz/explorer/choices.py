"""What the controls are set to, and how one bears on another."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from ..datasets import READING
from ..datasets.builtin import PICTURES_MAX_K, WORKED
from ..engine.densities import GAUSSIAN, takes_trials
from ..engine.sequential import default_m0
from ..fitting.options.given import has_own_start, is_basic, pick, shows_k
from ..fitting.options.kinds import Range
from ..fitting.options.option_table import OPTIONS
from ..language import say
from ..results import Dataset
from ..results.by_name import family_named
from .calls import (
    ALGORITHMS,
    DEFAULTS,
    OPENING,
    Call,
    Given,
    Source,
    applicable,
    density_of,
    for_any_data,
    rule_of,
)
from .controls import CONTROLS, Menu, Values, checked, is_logarithmic


@dataclass(frozen=True)
class Shown:
    """One control, as a front end is to show it."""

    value: Any
    holds: Range | Menu
    applies: bool


def default_values(sources: list[Source]) -> Values:
    """All the settings at their defaults, on the first of these data sets."""
    return OPENING | {"data": sources[0], "sources": sources, "algorithm": "sequential", "dims": None}


def opening_values(sources: list[Source], given: Values) -> Values:
    """All the settings, with those given checked against what their sliders and menus can hold."""
    for name in given.keys() - OPTIONS.keys():
        taken = ", ".join(dict.fromkeys([*OPTIONS, *READING]))
        raise ValueError(f"explore has no option {name!r}; it takes {taken}, and those of plot")
    source = sources[0]
    data = {"data": source, "sources": sources}
    values = {name: checked(name, value, data) for name, value in pick(given, OPTIONS).items()}
    algorithm = "basic" if is_basic(values) else "sequential"
    if algorithm == "basic" and not shows_k(values):
        values["k"] = OPENING["k"]
    # The plan refuses an option that does not apply, which a control would only hide.
    plan = Call(source, algorithm, tuple(pick(values, ALGORITHMS[algorithm]).items())).plan()
    if algorithm == "basic":
        values["k"] = plan.k
    density = plan.assumptions.density
    if has_own_start(values) and density not in (GAUSSIAN, source.dataset.density):  # a start may bring one
        values |= {"density": density.name, "trials": density.trials}
    if source.dataset.pixels is not None:
        values.setdefault("max_k", PICTURES_MAX_K)
    return default_values(sources) | values | {"algorithm": algorithm}


def with_value(values: Values, name: str, value: Any) -> Values:
    """The settings after the user has moved one control."""
    if name in ("x", "y"):
        x, y = values["dims"]
        dims = (value, x if value == y else y) if name == "x" else (y if value == x else x, value)
        return values | {"dims": dims}
    had_covariances = density_of(values).has_covariances
    if name == "data" and "fixed" in WORKED.get(values["data"].label, ()):  # which belongs to that example
        values = values | {"fixed": None}
    values = values | {name: for_any_data(value) if name == "family" else tidy(name, value)}
    if name == "rule" and values["m0"] == 0:
        values["m0"] = None  # only BIC can do without m₀
    if name in ("data", "k"):
        values = without_given_start(values)
    if name == "data":
        values |= {"m0": None, "dims": None}  # a count of points means little in another data set
        values |= {"density": None, "trials": None, "known": None}
        values["held_out"] = None if isinstance(values["held_out"], Given) else values["held_out"]
        if density_of(values).has_covariances != had_covariances:  # these are folded away, and would puzzle
            values |= {option: DEFAULTS[option] for option in ("prior", "noise", "held_out")}
    if name == "density":
        data = values["data"].dataset
        own = data.density and data.density.name == value
        values["trials"] = int(data.points.max(initial=1)) if takes_trials(value) and not own else None
    if name in ("data", "density") and not density_of(values).has_covariances:
        values["fixed"] = values["fixed"] if values["fixed"] in [("weights",), ("means",)] else None
    return values | {"dims": None} if name == "density" else values


def without_given_start(values: Values) -> Values:
    """Means that were given fit one k, and one data set."""
    return values | {"start": "best"} if has_own_start(values) else values


def with_drawing(values: Values, dataset: Dataset, lang: str, *, anew: bool = False) -> Values:
    """The settings with edited points: in place of the drawing in hand, or as one more in the menu."""
    source = values["data"]
    sources = values["sources"]
    taken = {one.label for one in sources}
    labels = (f"{say(lang, 'menu.drawn')} {n}" if n > 1 else say(lang, "menu.drawn") for n in count(1))
    label = source.label if source.drawn and not anew else next(name for name in labels if name not in taken)
    dataset = Dataset(
        dataset.points, dataset.columns, dataset.classes, source=dataset.source, unit=dataset.unit
    )
    drawn = Source(label, dataset, dataset, drawn=True)
    sources = (
        [drawn if one.label == label else one for one in sources] if label in taken else [*sources, drawn]
    )
    known = values["known"] if isinstance(values["known"], float) else None  # labels are of other points
    return values | {"data": drawn, "sources": sources, "known": known}


def shown(values: Values, lang: str, offered: set[str], *, fits: bool) -> dict[str, Shown]:
    """Every control. Unless the explorer `fits` its own runs, only the columns and those `offered` apply."""
    dataset = values["data"].dataset
    dims = values["dims"]
    settled = values | {"rule": rule_of(values), "x": dims[0], "y": dims[-1]}
    settled |= {"density": (density := density_of(values)).name, "trials": density.trials or 1}
    settled["family"] = family_named(values["family"], len(dataset.columns)).name
    if values["m0"] is None:  # until it is moved, m₀ follows the rule's default
        aside = round(share * len(dataset)) if isinstance(share := values["held_out"], float) else 0
        settled["m0"] = default_m0(settled["rule"], len(dataset) - aside)
    applying = {"data", "algorithm", *applicable(values)} if fits else set()
    applying -= {name for name, control in CONTROLS.items() if not control.is_offered(values)}
    applying |= offered
    if len(dims) == 2 < len(dataset.columns):
        applying |= {"x", "y"}
    return {
        name: Shown(settled[name], control.holds(settled, partial(say, lang)), name in applying)
        for name, control in CONTROLS.items()
    }


def tidy(name: str, value: Any) -> Any:
    """0.30000000000000004 would make an ugly call."""
    digits = 2 if is_logarithmic(name) else 6
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value
