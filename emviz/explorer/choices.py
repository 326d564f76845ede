"""What the controls are set to, and how one bears on another."""

from dataclasses import dataclass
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
    data_of,
    density_of,
    for_any_data,
    least_trials,
    rule_of,
)
from .controls import CONTROLS, Menu, Say, Values, checked, is_logarithmic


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
    unknown = [name for name in given if name not in OPTIONS]
    if unknown:
        taken = ", ".join(dict.fromkeys([*OPTIONS, *READING]))
        raise ValueError(f"explore has no option {unknown[0]!r}; it takes {taken}, and those of plot")
    source = sources[0]
    defaults = default_values(sources) | pick(given, ("missing",))  # on which the data depend
    values = {name: checked(name, value, defaults) for name, value in pick(given, OPTIONS).items()}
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
    return defaults | values | {"algorithm": algorithm}


def with_value(values: Values, name: str, value: Any) -> Values:
    """The settings after the user has moved one control."""
    if name in ("x", "y"):
        return values | {"dims": _with_column(values["dims"], name, value)}
    if name == "data":
        return _with_data(values, value)
    if name == "density":
        return _with_density(values, value)
    if name == "family":
        return values | {"family": for_any_data(value)}
    if len(data_of(values | {name: value}).columns) != len(data_of(values).columns):  # gaps come or go
        values = without_given_start(values) | {"dims": None}
    if name == "missing":
        values = values | {"m0": None}
    if name == "k":
        values = without_given_start(values)
    if name == "rule" and values["m0"] == 0:
        values = values | {"m0": None}  # only BIC can do without m₀
    return values | {name: tidy(name, value)}


def _with_column(dims: tuple[int, ...], axis: str, column: int) -> tuple[int, int]:
    """The pair of columns, with a new one along an axis. If the other axis has it, the two swap."""
    x, y = dims
    if column == (y if axis == "x" else x):
        return y, x
    return (column, y) if axis == "x" else (x, column)


def _with_data(old: Values, source: Source) -> Values:
    """The settings on another data set. Those that mean little there go back to their defaults."""
    values = without_given_start(old) | {"data": source}
    values |= dict.fromkeys(("m0", "dims", "density", "trials", "known"), None)
    if "fixed" in WORKED.get(old["data"].label, ()):  # which belongs to that example
        values["fixed"] = None
    if isinstance(values["held_out"], Given):
        values["held_out"] = None
    if density_of(values).has_covariances != density_of(old).has_covariances:
        # These are folded away, and would puzzle.
        values |= {option: DEFAULTS[option] for option in ("prior", "noise", "held_out")}
    return _suited_to_the_density(values)


def _with_density(values: Values, name: str) -> Values:
    """The settings with another density. Unless the data know their trials, the largest count stands in."""
    data = values["data"].dataset
    is_of_the_data = data.density is not None and data.density.name == name
    trials = least_trials(data) if takes_trials(name) and not is_of_the_data else None
    return _suited_to_the_density(values | {"density": name, "trials": trials, "dims": None})


def _suited_to_the_density(values: Values) -> Values:
    """A density with covariances has no Beta. One without can hold only its weights fixed, or its means."""
    if density_of(values).has_covariances:
        values = values | {"prior": bool(values["prior"])}
    else:
        values = values | {"view": "data"}  # since it has no menu of views
    if density_of(values).has_covariances or values["fixed"] in [("weights",), ("means",)]:
        return values
    return values | {"fixed": None}


def without_given_start(values: Values) -> Values:
    """The settings without a start of the user's own, which suits only one k and one data set."""
    values = values | {"weights": None, "variances": None}
    return values | {"start": "best"} if has_own_start(values) else values


def with_drawing(values: Values, dataset: Dataset, lang: str, *, anew: bool = False) -> Values:
    """The settings with edited points: in place of the drawing in hand, or as one more in the menu."""
    if values["data"].drawn and not anew:
        label = values["data"].label
    else:
        label = _free_label(say(lang, "menu.drawn"), values["sources"])
    dataset = Dataset(
        dataset.points, dataset.columns, dataset.classes, source=dataset.source, unit=dataset.unit
    )
    drawn = Source(label, dataset, dataset, drawn=True)
    sources = [drawn if one.label == label else one for one in values["sources"]]
    if drawn not in sources:
        sources.append(drawn)
    known = values["known"] if isinstance(values["known"], float) else None  # labels are of other points
    return values | {"data": drawn, "sources": sources, "known": known}


def _free_label(word: str, sources: list[Source]) -> str:
    """The first of "drawn", "drawn 2", … that is not in the menu."""
    taken = {source.label for source in sources}
    labels = (f"{word} {n}" if n > 1 else word for n in count(1))
    return next(label for label in labels if label not in taken)


def shown(values: Values, say: Say, offered: set[str], *, fits: bool) -> dict[str, Shown]:
    """Every control. Unless the explorer `fits` its own runs, only the columns and those `offered` apply."""
    applying = set(offered)
    if fits:
        names = ("data", "algorithm", *applicable(values))
        applying |= {name for name in names if name in CONTROLS and CONTROLS[name].is_offered(values)}
    if shows_a_pair_of_many(values):
        applying |= {"x", "y"}
    settled = _settled(values)
    return {
        name: Shown(settled[name], control.holds(settled, say), name in applying)
        for name, control in CONTROLS.items()
    }


def shows_a_pair_of_many(values: Values) -> bool:
    """Whether two columns are on screen, and the data have others to choose from."""
    return len(values["dims"]) == 2 and len(data_of(values).columns) > 2


def _settled(values: Values) -> Values:
    """A value for each control to show. A setting that follows the data shows what it comes to."""
    dataset = data_of(values)
    density = density_of(values)
    settled = values | {
        "rule": rule_of(values),
        "density": density.name,
        "trials": density.trials or 1,
        "family": family_named(values["family"], len(dataset.columns)).name,
        "x": values["dims"][0],
        "y": values["dims"][-1],
    }
    if values["m0"] is None:  # until it is moved, m₀ follows the rule's default
        share = values["held_out"]
        held_out = round(share * len(dataset)) if isinstance(share, float) else 0
        settled["m0"] = default_m0(rule_of(values), len(dataset) - held_out)
    return settled


def tidy(name: str, value: Any) -> Any:
    """Round a slider's value, since 0.30000000000000004 would make an ugly call."""
    digits = 2 if is_logarithmic(name) else 6
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value
