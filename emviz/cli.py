"""The command line. A flag has the name of its keyword in Python."""

import io
import os
import shlex
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import click

import emviz

from . import options, summary
from .datasets import BUILT_IN
from .engine import Dataset, Run
from .formats.files import ANIMATIONS, STILLS, output_path
from .lessons import copy_to

Command = Callable[..., None]
Given = dict[str, Any]

READING = ("columns", "classes", "delimiter", "decimal", "encoding", "header")
BASIC = ("start", "seed")
SEQUENTIAL = ("R", "m0", "rule", "max_k")
DRAWING = ("size", "panels", "dims", "future")


def _names(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


# No option has a default here: one that is not given is left to the function's own.
fitting_options = _together(
    click.argument("data", default="article"),
    click.option(
        "-k",
        "--k",
        type=int,
        metavar="K",
        help="Run basic EM with K components. Without it, they are added one by one.",
    ),
    click.option("--start", metavar="NAME", help="With -k: best (default), article or random."),
    click.option("--seed", type=int, metavar="N", help="With -k: the start's random seed (0)."),
    click.option(
        "--R", "R", type=float, metavar="R", help="Without -k: flag the points with p < R·p_max (0.5)."
    ),
    click.option(
        "--m0",
        type=int,
        metavar="N",
        help="Without -k: stop once fewer are flagged (0 under bic, else a third).",
    ),
    click.option("--rule", metavar="NAME", help="Without -k: bic (default), squared or article."),
    click.option("--max-k", type=int, metavar="K", help="Without -k: the most components (20)."),
    click.option("--delta", type=float, metavar="D", help="EM stops once Δg ≤ D (0.001)."),
    click.option("--max-iter", type=int, metavar="N", help="The most iterations of EM in a stage (500)."),
    click.option(
        "--columns", callback=_names, metavar="A,B,…", help="The columns to fit, by name or index from 0."
    ),
    click.option("--classes", metavar="COLUMN", help="The column of true labels; it is not fitted."),
    click.option("--delimiter", metavar="CHAR", help="What parts a file's cells: a character, tab or space."),
    click.option("--decimal", metavar="CHAR", help="A file's decimal mark: . or ,"),
    click.option("--encoding", metavar="NAME", help="A file's encoding, such as cp1251."),
    click.option("--header/--no-header", default=None, help="Whether a file's first row holds names."),
)
drawing_options = _together(
    click.option(
        "--future/--no-future", default=None, help="Show or hide what is to come in the charts (shown)."
    ),
    click.option("--size", metavar="WxH", help="In pixels (1280x720)."),
    click.option("--dims", callback=_names, metavar="A,B", help="The two columns to show."),
    click.option(
        "--panels",
        callback=_names,
        metavar="A,B,…",
        help="Of data, weights, delta_g, log_likelihood, flagged, bic.",
    ),
)


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=f"DATA is a CSV or whitespace file, or one of {', '.join(BUILT_IN)}.",
)
@click.version_option(emviz.__version__, message="emviz %(version)s")
@click.pass_context
def commands(context: click.Context) -> None:
    """See the EM algorithm fit a Gaussian mixture, step by step.

    \b
    Examples:
      python -m emviz animate
      python -m emviz animate faithful -k 2 -o faithful.gif
      python -m emviz plot points.csv -k 3 -o result.png
      python -m emviz fit iris -k 3 --json
      python -m emviz lessons
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@commands.command()
@click.option("-o", "--output", default="em.gif", metavar="FILE", help="The GIF to write (em.gif).")
@fitting_options
@drawing_options
@click.option("--speed", type=float, metavar="X", help="2 plays twice as fast (1).")
def animate(output: str, **given: Any) -> None:
    """Write a run of EM as a GIF.

    DATA is a file or a built-in name; by default, the article's four clusters.

    \b
    Examples:
      python -m emviz animate
      python -m emviz animate faithful -k 2 -o faithful.gif
      python -m emviz animate points.txt --rule squared --R 0.6 --m0 133
      python -m emviz animate two-clusters -k 2 --start article --size 1920x1080 --speed 0.5
    """
    path = output_path(output, ANIMATIONS)
    if given["speed"] is not None:
        options.speed(given["speed"])
    run = _run(given, drawn=True)
    emviz.animate(run, **_pick(given, (*DRAWING, "speed"))).save(path, progress=True)
    click.echo(summary.as_text(run, path))


@commands.command()
@click.option(
    "-o", "--output", default="em.png", metavar="FILE", help="The .png, .svg or .pdf to write (em.png)."
)
@click.option(
    "--step", default=-1, metavar="N", help="The step to draw, from 0; negative counts from the end (-1)."
)
@fitting_options
@drawing_options
def plot(output: str, step: int, **given: Any) -> None:
    """Write one step of a run as a picture.

    DATA is a file or a built-in name; by default, the article's four clusters.

    \b
    Examples:
      python -m emviz plot faithful -k 2 -o faithful.png
      python -m emviz plot --step 1 -o first-flag.pdf
      python -m emviz plot iris -k 3 --dims "petal length,petal width" --panels data
    """
    path = output_path(output, STILLS)
    run = _run(given, drawn=True)
    from .formats.picture import save_picture

    save_picture(emviz.plot(run, step, **_pick(given, DRAWING)), path)
    click.echo(summary.as_text(run, path))


@commands.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every digit and each point's label.")
@click.option("--steps", is_flag=True, help="Also list every step, as numbered for plot --step.")
@fitting_options
def fit(as_json: bool, steps: bool, **given: Any) -> None:
    """Fit a mixture and print it.

    DATA is a file or a built-in name; by default, the article's four clusters.

    \b
    Examples:
      python -m emviz fit faithful -k 2
      python -m emviz fit points.csv --columns height,weight --json
    """
    if as_json and steps:
        raise ValueError("--steps lists text, so it cannot go with --json; leave one out")
    run = _run(given, drawn=False)
    if steps:
        click.echo(f"{run.table().without('weights', 'means', 'covariances')}\n")
    click.echo(summary.as_json(run) if as_json else f"{run.mixture.table()}\n\n{summary.as_text(run)}")


@commands.command()
@click.argument("folder", default="emviz-lessons", type=Path)
def lessons(folder: Path) -> None:
    """Copy the lesson notebooks into FOLDER (emviz-lessons).

    A notebook that is already there is kept as it is.

    \b
    Example:
      python -m emviz lessons week-7
    """
    folder = folder.expanduser()
    for path, is_new in copy_to(folder).items():
        click.echo(f"{'copied' if is_new else 'kept':<8}{path}")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    click.echo("\nOpen them with:")
    if not find_spec("jupyterlab"):
        click.echo(f"  {join([sys.executable, '-m', 'pip', 'install', 'jupyterlab'])}")
    click.echo(f"  {join([sys.executable, '-m', 'jupyterlab', str(folder)])}")


def _pick(given: Given, names: Sequence[str]) -> Given:
    return {name: given[name] for name in names if given[name] is not None}


def _run(given: Given, *, drawn: bool) -> Run:
    """The run that the options describe. All that can be checked beforehand is."""
    basic = given["k"] is not None
    for name in _pick(given, SEQUENTIAL if basic else BASIC):
        flag = "--" + name.replace("_", "-")
        raise ValueError(
            f"{flag} is for sequential EM, and -k asks for basic EM; leave one of them out"
            if basic
            else f"{flag} is for basic EM; add -k, or leave {flag} out"
        )
    data = emviz.load(given["data"], **_pick(given, READING))
    if drawn:
        _check_picture(given, data)
    fitter: Callable[..., Run] = emviz.fit if basic else emviz.grow
    return fitter(data, progress=True, **_pick(given, ("k", "delta", "max_iter", *BASIC, *SEQUENTIAL)))


def _check_picture(given: Given, data: Dataset) -> None:
    from .scene import layout, scene

    scene.check_drawable(given["k"] or given["max_k"] or 1, len(data.columns))
    layout.frame_size(layout.SIZE if given["size"] is None else given["size"])
    layout.panel_names(given["panels"], None if given["k"] else "bic")
    if given["dims"] is not None:
        scene.chosen_dims(given["dims"], data.columns)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. An error that the user caused is one line, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has δ
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: click.echo(f"emviz: {message}", err=True)
            commands.main(arguments, "emviz", standalone_mode=False)
    except click.ClickException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    except (ValueError, OSError) as error:
        _fail(str(error), 2)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"emviz: {' '.join(message.split())}", err=True)
    sys.exit(status)
