"""The table of controls. A front end makes a slider or a menu of each, and options are checked by it.

A fitting option gets its control from its row. Only those that depend on the data are written out here.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from .. import options
from ..engine import DENSITIES
from ..engine.assumptions import PARTS
from ..engine.families.catalogue import families_for
from ..fitting.held_out import in_the_same_columns
from ..fitting.options.given import names_a_column
from ..fitting.options.kinds import Choice, Number, Range, Share, Switch, Whole
from ..fitting.options.option_table import METHOD_NAMES, OPTIONS, Option
from ..fitting.starts import STARTS
from ..language import CATALOGUES
from ..results.by_name import family_named
from ..scene.scene import MOST_COMPONENTS
from .calls import ALGORITHMS, OPENING, Given, data_of, densities_for, for_any_data, least_trials

Values = dict[str, Any]  # by control, and also "sources": the data sets of the menu
Say = Callable[[str], str]
OF_THE_LOOK = ("view", "truth")  # controls that stand for drawing options
OF_THE_PICTURE = ("x", "y", *OF_THE_LOOK)  # those that change no fit
VIEWS = ("data", "regions", "classification", "uncertainty")
LEADING = ("R", "m0", "k", "seed", "delta", "missing")  # these stay in view when others are folded away
# The other controls, by what they do. One that is not listed is about the model.
GROUPS = {
    "data": ("data", "algorithm", "known", "held_out"),
    "model": (),
    "run": ("start", "method", "rule", "max_k", "tol", "rtol"),
    "picture": OF_THE_PICTURE,
}
MOST_IN_VIEW = 4  # controls; of more, only the leading ones are not folded away
STOPS = 6  # numbers in the menu of an option that may be left out

Menu = Sequence[tuple[str, Any]]  # labels, and what they stand for


@dataclass(frozen=True)
class Control:
    """A row of the table. It `holds` the range of a slider or the lines of a menu."""

    holds: Callable[[Values, Say], Range | Menu]
    check: Callable[[Any, Values], Any] | None = None  # of a fitting option's value
    is_offered: Callable[[Values], bool] = lambda values: True  # whether the data leave anything to choose


def _slider(usual: Range, value: float) -> Range:
    """A slider's range, made wide enough for its value."""
    if usual.logarithmic:
        power = math.log10(value)
        return replace(usual, low=min(usual.low, math.floor(power)), high=max(usual.high, power))
    return replace(usual, low=min(usual.low, value), high=max(usual.high, value))


def _stops(slider: Range) -> set[float]:
    """A few of the numbers that a slider can hold."""
    steps = np.linspace(0, (slider.high - slider.low) / slider.step, STOPS).round()
    places = slider.low + slider.step * steps
    if slider.logarithmic:
        places = 10**places
    return {float(f"{place:.6g}") for place in places}


def _holds(option: Option, values: Values, say: Say) -> Range | Menu:
    """What the control of an option holds, by its kind."""
    kind = option.kind
    value = values[option.name]
    if isinstance(kind, Switch):
        pair = [("Beta({:g}, {:g})".format(*value), value)] if isinstance(value, tuple) else []
        return [(say("menu.off"), False), (say("menu.on"), True), *pair]
    may_be_none = option.default is None and OPENING[option.name] is None
    none = [(say("menu.none"), None)] if may_be_none else []
    if isinstance(kind, Choice):
        return [*none, *_named(f"menu.{option.name}", kind.names, say)]
    if isinstance(kind, Share):
        yours = [] if isinstance(value, float | None) else [(say("menu.yours"), value)]
        shares = {*kind.usual, value} if isinstance(value, float) else kind.usual
        return [*yours, *none, *((f"{100 * share:g}%", share) for share in sorted(shares))]
    assert isinstance(kind, Number | Whole), f"{option.name} needs a control of its own"
    if not may_be_none:
        return _slider(kind.slider, value)
    # A slider has no place for None, so this is a menu of a few numbers.
    numbers = {*_stops(kind.slider), option.example, value} - {None}
    return [*none, *((f"{number:g}", option.check(number)) for number in sorted(numbers))]


def is_logarithmic(name: str) -> bool:
    """Whether a control is a slider of powers of ten."""
    kind = OPTIONS[name].kind if name in OPTIONS else None
    return isinstance(kind, Number) and kind.slider.logarithmic


def _checked(option: Option, given: Any, _values: Values) -> Any:
    value = option.check(given)
    if is_logarithmic(option.name) and value == 0 and option.default is not None:
        raise ValueError(f"{option.name} must be above 0 on a slider, not 0")
    return value


def _named(group: str, names: Iterable[str], say: Say) -> Menu:
    """A line for each name, and only one, labelled from a group of the language files."""
    return [(say(f"{group}.{name}"), name) for name in dict.fromkeys(names)]


def _width(values: Values) -> int:
    return len(data_of(values).columns)


def _sources(values: Values, say: Say) -> Menu:
    yours = say("menu.yours")
    return [(f"{one.label} ({yours})" if one.yours else one.label, one) for one in values["sources"]]


def _starts(values: Values, say: Say) -> Menu:
    yours = [(say("menu.yours"), values["start"])] if isinstance(values["start"], Given) else []
    return [*yours, *_named("menu.start", STARTS, say)]


def _trials(values: Values, _say: Say) -> Range:
    least = least_trials(data_of(values))
    return Range(min(least, values["trials"]), max(2 * least, values["trials"]))


def _fixed(values: Values, say: Say) -> Menu:
    """The usual sets of parts to hold fixed, and the chosen one."""
    choices: list[tuple[str, ...]] = [("weights",), ("means",)]
    if DENSITIES[values["density"]].has_covariances:
        choices += [("covariances",), ("weights", "covariances")]
    if values["fixed"] and values["fixed"] not in choices:
        choices.append(values["fixed"])
    lines = [(", ".join(say(f"part.{part}") for part in parts), parts) for parts in choices]
    return [(say("menu.none"), None), *lines]


def _checked_fixed(given: Any, _values: Values) -> tuple[str, ...] | None:
    """The parts in their usual order, so that they match a line of the menu."""
    parts = OPTIONS["fixed"].check(given)
    return tuple(part for part in PARTS if part in parts) or None


def _checked_known(given: Any, _values: Values) -> Any:
    if isinstance(given, Real) or names_a_column(given):
        return OPTIONS["known"].check(given)
    return Given(given)


def _has_labels(values: Values) -> bool:
    return values["data"].dataset.classes is not None or values["known"] is not None


def _checked_held_out(given: Any, values: Values) -> Any:
    if isinstance(given, Real):
        return OPTIONS["held_out"].check(given)
    return Given(in_the_same_columns(given, data_of(values)))


def _checked_start(start: Any, _values: Values) -> Any:
    """A start's name; or else the user's own, which code spells out if it is a short list of means."""
    if isinstance(start, str):
        return OPTIONS["start"].check(start)
    is_means = isinstance(start, list) and len(start) <= MOST_COMPONENTS and all(map(_is_mean, start))
    return Given(start, literal=is_means)


def _is_mean(row: Any) -> bool:
    return isinstance(row, list) and all(type(number) is float for number in row)


def _families(values: Values, say: Say) -> Menu:
    """The families that suit the data, and the chosen one even if the data are too wide for it."""
    names = dict.fromkeys([*(family.name for family in families_for(_width(values))), values["family"]])
    return [(f"{name}: {say(f'family.{name}')}", name) for name in names]


def _columns(values: Values, _say: Say) -> Menu:
    return [(name, j) for j, name in enumerate(data_of(values).columns)]


def _m0(values: Values, _say: Say) -> Range:
    least = 0 if values["rule"] == "bic" else 1  # only BIC can do without m₀
    return Range(least, max(len(data_of(values)), values["m0"], 1))


def _densities(values: Values, say: Say) -> Menu:
    return _named("density", [*densities_for(values["data"].dataset), values["density"]], say)


def _has_densities(values: Values) -> bool:
    return len(densities_for(values["data"].dataset)) > 1 or values["density"] is not None


# Where a fitting option's control is more than its row says: the fields of the Control that differ.
SPECIAL: dict[str, dict[str, Any]] = {
    "k": {"check": lambda k, _: options.whole("k", k, 1, MOST_COMPONENTS)},
    "start": {"holds": _starts, "check": _checked_start},
    "method": {"holds": lambda _, say: _named("name", METHOD_NAMES, say)},
    "m0": {"holds": _m0, "check": lambda m0, values: options.whole("m0", m0, 0, len(data_of(values)))},
    "max_k": {"check": lambda k, _: options.whole("max_k", k, 1, MOST_COMPONENTS)},
    "family": {
        "holds": _families,
        "check": lambda name, values: for_any_data(family_named(name, _width(values)).name),
    },
    "density": {
        "holds": _densities,
        "check": lambda name, _: options.choice("density", name, DENSITIES),
        "is_offered": _has_densities,
    },
    "trials": {"holds": _trials},
    "known": {"check": _checked_known, "is_offered": _has_labels},
    "missing": {"is_offered": lambda values: values["data"].dataset.with_gaps is not None},
    "fixed": {"holds": _fixed, "check": _checked_fixed},
    "held_out": {"check": _checked_held_out},
}


def _control_of(option: Option) -> Control:
    ordinary = Control(partial(_holds, option), partial(_checked, option))
    return replace(ordinary, **SPECIAL.get(option.name, {}))


CONTROLS = {
    "data": Control(_sources),
    "algorithm": Control(lambda _, say: _named("menu.algorithm", ALGORITHMS, say)),
    **{name: _control_of(option) for name, option in OPTIONS.items() if option.has_control},
    "view": Control(lambda values, say: _named("menu.view", [*VIEWS, values["view"]], say)),
    "truth": Control(lambda _, say: [(say("menu.hidden"), False), (say("menu.shown"), True)]),
    "x": Control(_columns),
    "y": Control(_columns),
}


def checked(name: str, value: Any, values: Values) -> Any:
    """The value of a fitting option, as its control holds it; or a ValueError."""
    check = CONTROLS[name].check if name in CONTROLS else None
    return check(value, values) if check else OPTIONS[name].check(value)


def words_for(lang: str, key: str) -> str:
    """The words for a control or a line of its menu. One that has none yet shows its own name."""
    _, _, name = key.rpartition(".")
    return CATALOGUES[lang].get(key, name)


def hint(name: str, lang: str) -> str:
    """The line under a control that says what it does. Most controls have none."""
    return CATALOGUES[lang].get(f"control.{name}.hint", "")


def group_of(name: str) -> str:
    """The group in which a control stands when it is folded away."""
    return next((group for group, names in GROUPS.items() if name in names), "model")


def is_folded(name: str, wanted: Collection[str]) -> bool:
    """Whether a control is out of view until the user asks for more."""
    return name not in LEADING and len(CONTROLS.keys() & wanted) > MOST_IN_VIEW
