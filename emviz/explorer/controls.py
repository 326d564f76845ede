"""The table of controls. A front end makes a slider or a menu of each, and options are checked by it."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from .. import options
from ..engine import DENSITIES
from ..engine.assumptions import PARTS
from ..engine.densities import GAUSSIAN
from ..engine.families import families_in, family_named
from ..fitting.assuming import fixed_parts
from ..fitting.held_out import in_the_same_columns
from ..fitting.runs import METHOD_NAMES, RULES
from ..fitting.starts import STARTS
from ..scene.scene import MOST_COMPONENTS
from .calls import KEYWORDS, Given, densities_for, for_any_data

Values = dict[str, Any]  # by control, and also "sources": the data sets of the menu
Say = Callable[[str], str]
OF_THE_LOOK = ("view", "truth")  # controls that stand for drawing options
OF_THE_PICTURE = ("x", "y", *OF_THE_LOOK)  # those that change no fit
VIEWS = ("data", "regions", "classification", "uncertainty")
MOST_IN_VIEW = 4  # controls; of more, only the leading ones are not folded away


@dataclass(frozen=True)
class Range:
    """What a slider can hold. If `logarithmic`, these are powers of ten."""

    low: float
    high: float
    step: float = 1
    logarithmic: bool = False


Menu = Sequence[tuple[str, Any]]  # labels, and what they stand for


@dataclass(frozen=True)
class Control:
    holds: Callable[[Values, Say], Range | Menu]
    check: Callable[[Any, Values], Any] | None = None  # of an opening value, if it is an option of `explore`
    leads: bool = False  # whether it stays in view when the others are folded away


def _named(key: str, names: Sequence[str]) -> Callable[[Values, Say], Menu]:
    return lambda _, say: [(say(f"{key}.{name}"), name) for name in names]


def _width(values: Values) -> int:
    return len(values["data"].dataset.columns)


def _sources(values: Values, say: Say) -> Menu:
    return [(f"{one.label} ({say('yours')})" if one.yours else one.label, one) for one in values["sources"]]


def _starts(values: Values, say: Say) -> Menu:
    yours = [(say("yours"), values["start"])] if isinstance(values["start"], Given) else []
    return [*yours, *((say(f"start.{name}"), name) for name in STARTS)]


def _switch(_values: Values, say: Say) -> Menu:
    return [(say("off"), False), (say("on"), True)]


def _trials(values: Values, _say: Say) -> Range:
    least = int(np.clip(values["data"].dataset.points.max(initial=1), 1, 1e9))
    return Range(min(least, values["trials"]), max(2 * least, values["trials"]))


def _fixed(values: Values, say: Say) -> Menu:
    choices: list[tuple[str, ...]] = [(part,) for part in PARTS[:2]]
    choices += [PARTS[2:], PARTS[::2]] if DENSITIES[values["density"]].has_covariances else []
    held = dict.fromkeys([*choices, *filter(None, [values["fixed"]])])
    return [
        (say("none"), None),
        *((", ".join(say(f"part.{part}") for part in parts), parts) for parts in held),
    ]


def _in_order(parts: frozenset[str]) -> tuple[str, ...] | None:
    return tuple(part for part in PARTS if part in parts) or None


def _checked_known(given: Any, _values: Values) -> Any:
    if isinstance(given, Real):
        return options.number("known", float(given), "a share above 0 and up to 1", 0, 1, ends="(]")
    return given if isinstance(given, str) else Given(given)


def _shares(name: str, usual: tuple[float, ...], values: Values, say: Say) -> Menu:
    now = values[name]
    yours = [(say("yours"), now)] if isinstance(now, Given | str) else []
    shares = sorted({*usual, *([now] if isinstance(now, float) else [])})
    return [*yours, (say("none"), None), *((f"{100 * share:g}%", share) for share in shares)]


def _checked_held_out(given: Any, values: Values) -> Any:
    if isinstance(given, Real):
        return options.number("held_out", given, "a share above 0 and below 1", 0, 1)
    return Given(in_the_same_columns(given, values["data"].dataset))


def _checked_start(start: Any, _values: Values) -> Any:
    if isinstance(start, str):
        return options.choice("start", start, STARTS)
    is_means = isinstance(start, list) and len(start) <= MOST_COMPONENTS and all(map(_is_mean, start))
    return Given(start, literal=is_means)


def _is_mean(row: Any) -> bool:
    return isinstance(row, list) and all(type(number) is float for number in row)


def _families(values: Values, say: Say) -> Menu:
    return [(f"{one.name}: {say(f'family.{one.name}')}", one.name) for one in families_in(_width(values))]


def _columns(values: Values, _say: Say) -> Menu:
    return [(name, j) for j, name in enumerate(values["data"].dataset.columns)]


def _m0(values: Values, _say: Say) -> Range:
    return Range(0 if values["rule"] == "bic" else 1, max(len(values["data"].dataset), values["m0"], 1))


def _delta(values: Values, _say: Say) -> Range:
    power = math.log10(values["delta"])
    return Range(min(-6, math.floor(power)), max(-0.25, power), 0.25, logarithmic=True)


CONTROLS = {
    "data": Control(_sources),
    "algorithm": Control(_named("algorithm", list(KEYWORDS))),
    "R": Control(
        lambda values, _: Range(min(0.01, values["R"]), max(0.99, values["R"]), 0.01),
        lambda R, _: options.number("R", R, "above 0 and below 1", 0, 1),
        leads=True,
    ),
    "m0": Control(
        _m0, lambda m0, values: options.whole("m0", m0, 0, len(values["data"].dataset)), leads=True
    ),
    "k": Control(
        lambda values, _: Range(1, max(10, values["k"])),
        lambda k, _: options.whole("k", k, 1, MOST_COMPONENTS),
        leads=True,
    ),
    "seed": Control(
        lambda values, _: Range(0, max(20, values["seed"])),
        lambda seed, _: options.whole("seed", seed, 0),
        leads=True,
    ),
    "delta": Control(
        _delta,
        lambda delta, _: options.number("delta", delta, "above 0 and below 1 on a slider", 0, 1),
        leads=True,
    ),
    "start": Control(_starts, _checked_start),
    "method": Control(
        _named("name", METHOD_NAMES), lambda name, _: options.choice("method", name, METHOD_NAMES)
    ),
    "rule": Control(_named("rule", RULES), lambda rule, _: options.choice("rule", rule, RULES)),
    "max_k": Control(
        lambda values, _: Range(1, MOST_COMPONENTS),
        lambda k, _: options.whole("max_k", k, 1, MOST_COMPONENTS),
    ),
    "family": Control(_families, lambda name, values: for_any_data(family_named(name, _width(values)).name)),
    "density": Control(
        lambda values, say: [
            (say(f"density.{name}"), name)
            for name in dict.fromkeys([*densities_for(values["data"].dataset), values["density"]])
        ],
        lambda name, _: options.choice("density", name, DENSITIES),
    ),
    "trials": Control(_trials, lambda trials, _: options.whole("trials", trials, 1, 10**9)),
    "prior": Control(_switch, lambda value, _: options.switch("prior", value)),
    "noise": Control(_switch, lambda value, _: options.switch("noise", value)),
    "known": Control(partial(_shares, "known", (0.02, 0.1, 0.5)), _checked_known),
    "fixed": Control(_fixed, lambda parts, _: _in_order(fixed_parts(parts, GAUSSIAN))),
    "held_out": Control(partial(_shares, "held_out", (0.25, 0.5, 0.75)), _checked_held_out),
    "view": Control(
        lambda values, say: [(say(f"view.{one}"), one) for one in dict.fromkeys([*VIEWS, values["view"]])]
    ),
    "truth": Control(lambda _, say: [(say("hidden"), False), (say("shown"), True)]),
    "x": Control(_columns),
    "y": Control(_columns),
}


def is_folded(name: str, wanted: Collection[str]) -> bool:
    """Whether a control is out of view until the user asks for more."""
    return not CONTROLS[name].leads and len(CONTROLS.keys() & wanted) > MOST_IN_VIEW
