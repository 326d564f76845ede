"""The command line's options. None has a default: one that is not given is left to the function's own."""

from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any

import click

from ..fitting.replay import SEQUENTIAL
from ..look_options import described
from ..scene.look import Look

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

STOPPING = ("delta", "max_iter")
ASSUMING = ("density", "trials", "prior", "noise")
BASIC = ("start", "seed", "method", "known", "fixed")


def names(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    """A list, from names parted by commas."""
    return None if text is None else [name.strip() for name in text.split(",")]


def numbers(_context: click.Context, _option: click.Parameter, text: str | None) -> list[int] | None:
    """A list, from whole numbers and ranges such as 1,3-5."""
    if text is None:
        return None
    try:
        ends = [[int(end) for end in part.split("-", 1)] for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 3, 1-9 or 2,4,6.") from None
    return [n for pair in ends for n in range(pair[0], pair[-1] + 1)[:1000]]


def steps(_context: click.Context, _option: click.Parameter, text: str) -> Any:
    """One step, or a list of them."""
    try:
        chosen = [part if part == "data" else int(part) for part in text.replace(" ", "").split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 4, -1, data or 0,1,2,-1.") from None
    return chosen if len(chosen) > 1 else chosen[0]


def share_or_name(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    """A number if the text is one, and else the text."""
    try:
        return None if text is None else float(text)
    except ValueError:
        return text


def start(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    """A start's name; or its means, as 6,5 in one dimension and as 2,55/4,80 in more."""
    if text is None or not any(map(str.isdigit, text)):
        return text
    try:
        rows = [[float(number) for number in row.split(",")] for row in text.split("/")]
    except ValueError:
        rows = []
    if len({len(row) for row in rows}) != 1:
        raise click.BadParameter(f"{text!r} is not like best, 6,5 or 2,55/4,80.")
    return rows if len(rows) > 1 else rows[0]


def alternatives(
    context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> tuple[str, list[Any]] | None:
    """An option's name and its values, from text such as seed=0,9."""
    if not texts:
        return None
    if len(texts) > 1:
        raise click.BadParameter("one option can vary at a time; give it once.")
    name, _, values = (part.strip() for part in texts[0].partition("="))
    name = name.replace("-", "_")
    allowed = ("k", "family", "prior", "noise", *STOPPING, "start", "seed", "method", *SEQUENTIAL)
    if name not in allowed or not 2 <= len(values.split(",")) <= 50:
        raise click.BadParameter(
            f"write it like seed=0,9, with two or more values of one of {', '.join(allowed)}."
        )
    option = next(option for option in context.command.params if option.name == name)
    return name, [option.type.convert(value.strip(), option, context) for value in values.split(",")]


def flag(name: str, metavar: str, help: str, **more: Any) -> Decorator:
    """An option that takes a value."""
    return click.option(*name.split(), metavar=metavar, help=help, **more)


def _look_flag(option: Field[Any]) -> Decorator:
    name = f"--{option.name.replace('_', '-')}"
    metavar = option.metadata["metavar"]
    help = described()[option.name]
    if metavar:
        return flag(name, metavar, help, callback=names if "," in metavar else None)
    return click.option(
        f"{name}/--no{name[1:]}" if option.default else name, is_flag=True, default=None, help=help
    )


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


stopping = _together(
    flag("--delta", "D", "EM stops once Δg ≤ D (0.001).", type=float),
    flag("--max-iter", "N", "The most iterations of EM in a stage (500).", type=int),
)
assuming = _together(
    flag(
        "--density", "NAME", "gaussian (default), binomial, poisson or bernoulli; a built-in set has its own."
    ),
    flag("--trials", "N", "The number of tosses behind each binomial count.", type=int),
    click.option("--prior", is_flag=True, default=None, help="Fit under a prior, which stops a collapse."),
    click.option("--noise", is_flag=True, default=None, help="Add a uniform component, for outliers."),
)
held_out = flag(
    "--held-out",
    "SHARE|FILE",
    "Points that are not fitted, and by which the fit is judged: a share such as 0.25, or a file.",
    callback=share_or_name,
)
reading = _together(
    click.argument("data", required=False),
    flag("--columns", "A,B,…", "The columns to fit, by name or index from 0.", callback=names),
    flag("--classes", "COLUMN", "The column of true labels; it is not fitted."),
    flag("--counts", "COLUMN", "In a frequency table, the column that says how often each row occurs."),
    flag("--delimiter", "CHAR", "What parts a file's cells: a character, tab or space."),
    flag("--decimal", "CHAR", "A file's decimal mark: . or ,"),
    flag("--encoding", "NAME", "A file's encoding, such as cp1251."),
    click.option("--header/--no-header", default=None, help="Whether a file's first row holds names."),
    flag("--sheet", "NAME", "A workbook's sheet (the first visible one with a table of numbers)."),
    flag(
        "--array", "NAME", "The array to read from a .mat or .npz; A,B sets two side by side.", callback=names
    ),
)
fitting = _together(
    flag("-k --k", "K", "Run basic EM with K components. Without it, they are added one by one.", type=int),
    flag(
        "--start",
        "NAME",
        "With -k: best (default), article, random, or means such as 6,5; for coins, also chances.",
        callback=start,
    ),
    flag("--seed", "N", "With -k: the random seed (0).", type=int),
    flag("--method", "NAME", "With -k: em (default), accelerated, kmeans or stochastic."),
    flag(
        "--known",
        "COLUMN|SHARE",
        "For basic EM: a column of labels, empty or -1 where unknown; or a share of the classes to reveal.",
        callback=share_or_name,
    ),
    flag("--fixed", "A,B", "With -k: hold the weights, means or covariances at the start's.", callback=names),
    flag("--R R", "R", "Without -k: flag the points with p < R·p_max (0.6).", type=float),
    flag("--m0", "N", "Without -k: stop once fewer are flagged (0 under bic, else a third).", type=int),
    flag("--rule", "NAME", "Without -k: bic, squared or article (bic; with no DATA, squared)."),
    flag("--max-k", "K", "Without -k: the most components (20).", type=int),
    flag("--family", "NAME", "The covariances: EII … VVV (default), E, V, spherical, diag, tied or full."),
    assuming,
    held_out,
    stopping,
    reading,
)
drawing = _together(*map(_look_flag, fields(Look)))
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
