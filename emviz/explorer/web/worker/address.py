"""The settings in a page's address, after the #. It holds those that differ from the page's opening ones.

Anyone can write an address, so each value is checked as an option is, and none is ever run as code.
"""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode
from zlib import crc32

from .... import options
from ....examples import EXAMPLES
from ....fitting.options.kinds import Kind, Number, Several, Share, Start, Switch, SwitchOrPair, Whole
from ....fitting.options.option_table import OPTIONS
from ....language import LANGUAGES
from ....scene.panels import PANELS, view_among
from ...calls import ALGORITHMS, OPENING, Given, Source, data_of
from ...choices import shows_a_pair_of_many, with_value
from ...controls import CONTROLS, OF_THE_LOOK, VIEWS, Values, checked
from ...opening import Opening
from ...pointer_tools import RADII
from .keeping import is_own

LONGEST = 50_000  # characters: room for 2,000 numbers of starting means
SETTINGS = [name for name in CONTROLS if name not in ("x", "y")]
AUTO = "auto"  # stands for a default that follows the data
GIVEN = "given"  # stands for what the page's author passed in, such as a start
OWN = "own"  # begins the name of points that a student brought
START, FAILURES, LECTURERS = GUIDES = ("start", "failures", "own")
POINTS_ALONE = "data"  # as a step
SWITCH = {"on": True, "off": False}


class MissingPointsError(ValueError):
    """The address was made with points that it does not hold."""


@dataclass(frozen=True)
class Address:
    """What an address asks for."""

    values: Values
    look: dict[str, Any]  # future, panels and bare
    lang: str
    step: int | str | None
    example: str | None
    tool: str | None


def written(
    opening: Opening, now: Opening, example: str | None, guide: str | None = None, **more: str
) -> str:
    """The address of what is on screen, but for its step and its card, which the browser adds."""
    fields = {"guide": guide} if guide else {}
    fields |= {"example": example} if example else _changes(opening, now) | more
    if now.look.lang != opening.look.lang:
        fields["lang"] = now.look.lang
    return urlencode(fields, safe=",;")


def guide_in(text: str) -> str | None:
    """The guide that an address belongs to, if any."""
    name = dict(parse_qsl(text[:LONGEST])).get("guide")
    return None if name is None else options.choice("guide", name, GUIDES)


def _changes(opening: Opening, now: Opening) -> dict[str, str]:
    """The settings that differ from the opening ones, as text."""
    changed = {}
    base = opening.values
    if _text("data", now.values) != _text("data", base):
        changed["data"] = _text("data", now.values)
        base = with_value(base, "data", now.values["data"])  # what that resets is no change
    for name in SETTINGS:
        if _text(name, now.values) != _text(name, base):
            changed[name] = _text(name, now.values)
    if shows_a_pair_of_many(now.values) and now.values["dims"] != base["dims"]:
        changed["dims"] = ",".join(map(str, now.values["dims"]))
    for name in ("future", "bare"):
        if getattr(now.look, name) != getattr(opening.look, name):
            changed[name] = "on" if getattr(now.look, name) else "off"
    if now.look.panels != opening.look.panels:
        changed["panels"] = ",".join(now.look.panels)
    return changed


def read(text: str, opening: Opening, values: Values, lang: str | None = None) -> Address:
    """What an address asks for, or a ValueError. `values` are the opening ones, with the present menu.

    If it names no language, it asks for `lang`, or else the opening one.
    """
    if len(text) > LONGEST:
        raise ValueError(f"it is over {LONGEST:,} characters long")
    given = dict(parse_qsl(text, keep_blank_values=True))
    examples = ["example"] if "examples" in opening.wanted else []
    known = [*(OF_THE_LOOK if opening.finished else SETTINGS), "dims", "future", "lang", *examples, "step"]
    known += ["panels", "bare", "tool", "guide", "card"]
    given = {options.choice("setting", name, known): value for name, value in given.items()}
    names = [name for name in SETTINGS if name in given]
    names.sort(key=lambda name: name == "start")  # last, since its means are checked against k and the data
    for name in names:
        value = _value(name, given[name], values, opening)
        values = with_value(values, name, value) if name == "data" else values | {name: value}
    if "dims" in given:
        columns = data_of(values).columns
        values = values | {"dims": [options.column(key, columns) for key in given["dims"].split(",")[:2]]}
    look = {name: getattr(opening.look, name) for name in ("future", "bare", "panels")}
    look |= {name: _read(name, given[name], Switch()) for name in ("future", "bare") if name in given}
    if "panels" in given:
        look["panels"] = [options.choice("panel", name, PANELS) for name in given["panels"].split(",")]
    if "panels" in given and "view" not in given:
        values = values | {"view": view_among(look["panels"]).name}
    return Address(
        values,
        look,
        options.choice("lang", given["lang"], LANGUAGES) if "lang" in given else lang or opening.look.lang,
        _step(given["step"]) if "step" in given else None,
        options.choice("example", given["example"], EXAMPLES) if "example" in given else None,
        options.choice("tool", given["tool"], RADII) if "tool" in given else None,
    )


def _step(text: str) -> int | str:
    return text if text == POINTS_ALONE else options.whole("step", _number(text), -1)


def _text(name: str, values: Values) -> str:
    """A setting's value, as an address spells it."""
    value = values[name]
    if name == "data":
        return _name_of(value)
    if isinstance(value, Given):
        return ";".join(",".join(map(repr, mean)) for mean in value.value) if value.literal else GIVEN
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return AUTO if value is None else str(value)


def _name_of(source: Source) -> str:
    """A data set's name in an address. A student's own gets a number, which hides its file's name."""
    return f"{OWN}-{crc32(source.label.encode()) % 10**6}" if is_own(source) else source.label


def with_data(text: str, source: Source) -> str:
    """An address, with other data in place of its own."""
    return urlencode(dict(parse_qsl(text, keep_blank_values=True)) | {"data": _name_of(source)})


def _value(name: str, text: str, values: Values, opening: Opening) -> Any:
    """The value that an address spells as some text, checked."""
    if name == "data":
        sources = {_name_of(one): one for one in values["sources"]}
        if text.startswith(OWN) and text not in sources:
            raise MissingPointsError
        return sources[options.choice("data set", text, sources)]
    if name == "algorithm":
        return options.choice(name, text, ALGORITHMS)
    if name == "view":
        return options.choice(name, text, [*VIEWS, opening.values[name]])
    if name == "truth":
        return _read(name, text, Switch())
    if text == AUTO and OPENING[name] is None:
        return None
    if text == GIVEN and isinstance(opening.values[name], Given):
        return opening.values[name]
    kind = OPTIONS[name].kind
    if isinstance(kind, Start) and any(map(str.isdigit, text)):
        return Given(_means(text, values["k"], len(data_of(values).columns)), literal=True)
    return checked(name, _read(name, text, kind), values)


def _read(name: str, text: str, kind: Kind) -> Any:
    """What some text stands for, as a value of a kind."""
    if isinstance(kind, SwitchOrPair) and "," in text:
        return [_number(part) for part in text.split(",")]
    if isinstance(kind, Switch):
        return SWITCH[options.choice(name, text, SWITCH)]
    if isinstance(kind, Share):  # which as an option may also name a file, but never in an address
        return options.number(name, _number(text), "a share above 0 and up to 1", 0, 1, ends="(]")
    if isinstance(kind, Several):
        return [_read(name, part, kind.each) for part in text.split(",")]
    if isinstance(kind, Number | Whole):
        return _number(text)
    return text


def _means(text: str, k: int, d: int) -> list[list[float]]:
    """Starting means, from a text such as "1,2;3,4"."""
    means = [
        [options.number("a mean", _number(x), "a number", -1e150, 1e150) for x in mean.split(",")]
        for mean in text.split(";")
    ]
    if [len(mean) for mean in means] != [d] * k:
        raise ValueError(f"start must be {k} means of {d} numbers each")
    return means


def _number(text: str) -> Any:
    """The number that this is, or else the text, for a check to refuse."""
    try:
        return int(text) if text.isdecimal() and len(text) < 16 else float(text)
    except ValueError:
        return text
