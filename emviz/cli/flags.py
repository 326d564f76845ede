"""The command line's options. None has a default: one that is not given is left to the function's own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import Field, fields
from itertools import pairwise
from typing import Any

import click

from .. import options
from ..datasets.builtin import ARTICLES_RULE
from ..fitting.options.given import ONLY_BASIC, ONLY_SEQUENTIAL
from ..fitting.options.kinds import Kind, Number, Positive, Several, Share, Start, Switch, SwitchOrPair, Whole
from ..fitting.options.option_table import OPTIONS, Option, options_of
from ..look_options import described
from ..scene.look import Look

Command = Callable[..., None]
Decorator = Callable[[Command], Command]
PAIR = re.compile(r"[-+.\de ]+(,[-+.\de ]*)+")  # or any list of numbers, which is then refused as a prior
LONGEST_RANGE = 1000  # far past any limit, so that 1-999999999 is refused without filling the memory


def names(text: str) -> list[str]:
    """A list, from names parted by commas."""
    return [name.strip() for name in text.split(",")]


def numbers(text: str) -> list[int]:
    """A list, from whole numbers and ranges such as 1,3-5."""
    try:
        ends = [[int(end) for end in part.split("-", 1)] for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 3, 1-9 or 2,4,6.") from None
    ranges = [range(pair[0], pair[-1] + 1) for pair in ends]
    return [n for one in ranges for n in one[:LONGEST_RANGE]]


def steps(text: str) -> Any:
    """One step, or a list of them."""
    try:
        chosen = [part if part == "data" else int(part) for part in text.replace(" ", "").split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 4, -1, data or 0,1,2,-1.") from None
    return chosen if len(chosen) > 1 else chosen[0]


def share_or_name(text: str) -> Any:
    """A number if the text is one, and else the text."""
    try:
        return float(text)
    except ValueError:
        return text


def start(text: str) -> Any:
    """A start's name; or its means, as 6,5 in one dimension and as 2,55/4,80 in more."""
    if not any(map(str.isdigit, text)):
        return text
    return _rows_of_numbers(text, "best, 6,5 or 2,55/4,80")


def positive(text: str) -> Any:
    """Weights or variances, as 1,3; or rows of them, as 1,30/2,40."""
    return _rows_of_numbers(text, "0.3,0.7 or 1,30/2,40")


def switch_or_pair(text: Any) -> Any:
    """The two numbers of a Beta; or else whether a prior is on."""
    if isinstance(text, str) and PAIR.fullmatch(text):
        return _rows_of_numbers(text, "2,5")
    return click.BOOL.convert(text, None, None)


def with_switches_spelled(arguments: Sequence[str]) -> list[str]:
    """A command line in which a --prior that no pair follows is --prior=true, so that DATA may follow it."""
    switches = {options.flag(row.name) for row in OPTIONS.values() if isinstance(row.kind, SwitchOrPair)}
    return [
        f"{word}=true" if word in switches and not PAIR.fullmatch(following) else word
        for word, following in pairwise([*arguments, ""])
    ]


def _rows_of_numbers(text: str, examples: str) -> Any:
    """Numbers parted by commas or spaces as a list; or as a list of lists, if slashes part them into rows."""
    try:
        rows = [
            [float(number) for number in re.split(r"\s*,\s*|\s+", row.strip())] for row in text.split("/")
        ]
    except ValueError:
        rows = []
    if len({len(row) for row in rows}) != 1:
        raise click.BadParameter(f"{text!r} is not like {examples}.")
    return rows if len(rows) > 1 else rows[0]


def alternatives(
    context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, dict[str, Any]] | None:
    """What sets each run apart, by its label, from text such as seed=0,9."""
    if not texts:
        return None
    if len(texts) > 1:
        raise click.BadParameter("one option can vary at a time; give it once.")
    name, _, values = (part.strip() for part in texts[0].partition("="))
    name = name.replace("-", "_")
    if name not in OPTIONS or not 2 <= len(names(values)) <= 50:
        raise click.BadParameter(
            f"write it like seed=0,9, with two or more values of one of {', '.join(OPTIONS)}."
        )
    option = next(option for option in context.command.params if option.name == name)
    variants = {}
    for text in names(values):
        value = option.type.convert(text, option, context)
        shown = text if isinstance(value, list) else value
        variants[f"{name} = {shown}"] = {name: value}
    return variants


def flag(name: str, metavar: str, help: str, **more: Any) -> Decorator:
    """An option that takes a value."""
    return click.option(*name.split(), metavar=metavar, help=help, **more)


def _switch(name: str, is_on: bool, help: str) -> Decorator:
    """An option that takes no value. If it is on by default, --no-NAME turns it off."""
    spelled = options.flag(name)
    if is_on:
        spelled += "/" + options.flag(f"no_{name}")
    return click.option(spelled, name, is_flag=True, default=None, help=help)


def _look_flag(option: Field[Any]) -> Decorator:
    metavar = option.metadata["metavar"]
    help = described()[option.name]
    if not metavar:
        return _switch(option.name, bool(option.default), help)
    return flag(options.flag(option.name), metavar, help, type=names if "," in metavar else str)


def _spelling(kind: Kind) -> tuple[str, Callable[[str], Any]]:
    """How the help shows a kind of value, and the function that reads one."""
    if isinstance(kind, Number):
        return "X", float
    if isinstance(kind, Whole):
        return "N", int
    if isinstance(kind, SwitchOrPair):
        return "[A,B]", switch_or_pair
    if isinstance(kind, Positive):
        return "A,B,…", positive
    if isinstance(kind, Share):
        return f"SHARE|{kind.other}", share_or_name
    if isinstance(kind, Start):
        return "NAME|A,B,…", start
    if isinstance(kind, Several):
        return ("A,B,…|A-B", numbers) if isinstance(kind.each, Whole) else ("A,B,…", names)
    return "NAME", str


def of_option(option: Option, help: str) -> Decorator:
    """The flag of a fitting option."""
    if type(option.kind) is Switch:
        return _switch(option.name, option.default, help)
    metavar, read = _spelling(option.kind)
    spelled = "-k --k" if option.name == "k" else options.flag(option.name)
    return flag(f"{spelled} {option.name}", metavar, help, type=read)


def _help_in_a_run(option: Option) -> str:
    """An option's help in a command that has both basic and sequential EM."""
    if option.name == "k":
        return "Run basic EM with N components. Without it, they are added one by one."
    if option.name == "rule":
        return f"[sequential EM] {option.described} With no DATA, {ARTICLES_RULE}."
    if option.name in ONLY_BASIC:
        return f"[basic EM] {option.described}"
    if option.name in ONLY_SEQUENTIAL:
        return f"[sequential EM] {option.described}"
    return option.described


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


reading = _together(
    click.argument("data", required=False),
    flag("--columns", "A,B,…", "The columns to fit, by name or index from 0.", type=names),
    flag("--classes", "COLUMN", "The column of true labels; it is not fitted."),
    flag("--counts", "COLUMN", "In a frequency table, the column that says how often each row occurs."),
    flag("--na", "CODE", "A number or word that stands for a missing value; A,B gives two.", type=names),
    flag("--delimiter", "CHAR", "What parts a file's cells: a character, tab or space."),
    flag("--decimal", "CHAR", "A file's decimal mark: . or ,"),
    flag("--encoding", "NAME", "A file's encoding, such as cp1251."),
    click.option("--header/--no-header", default=None, help="Whether a file's first row holds names."),
    flag("--sheet", "NAME", "A workbook's sheet (the first visible one with a table of numbers)."),
    flag("--array", "NAME", "The array to read from a .mat or .npz; A,B sets two side by side.", type=names),
)
fitting = _together(*(of_option(row, _help_in_a_run(row)) for row in OPTIONS.values()), reading)
selecting = _together(*(of_option(row, row.described) for row in options_of("select").values()), reading)
drawing = _together(*map(_look_flag, fields(Look)))
WORDING = ("lang", "notation", "title")  # the drawing options that a worksheet has too
wording = _together(*(_look_flag(field) for field in fields(Look) if field.name in WORDING))
versus = flag(
    "--versus",
    "NAME=A,B",
    "Side by side: a run for each value of one option.",
    callback=alternatives,
    multiple=True,
)
playing = _together(
    flag("--speed", "X", "2 plays twice as fast (1).", type=float),
    click.option("--opening", is_flag=True, help="Begin with the data alone."),
    click.option("--every-step", is_flag=True, help="In .pdf, .pptx and .html, a page for every step."),
)
