"""The commands, and their help."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

import emviz

from .. import options
from ..datasets import BUILT_IN
from ..engine import DENSITIES
from ..examples import EXAMPLES
from ..explorer.opening import PARTS, Opening
from ..fitting.fit_and_grow import carry_out
from ..fitting.options.given import pick
from ..fitting.options.option_table import OPTIONS
from ..formats.files import ANIMATIONS, STILLS, output_path
from ..lessons import copy_to
from ..results import Run
from ..scene.look import Look
from . import actions, flags, marking, summary
from .flags import flag


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="DATA is a text table (also in .gz, or - for standard input), a workbook, an .arff, .mat, .npy or "
    f".npz file, a picture such as a .jpg, or one of {', '.join(BUILT_IN)}.",
)
@click.version_option(emviz.__version__, message="emviz %(version)s")
@click.pass_context
def commands(context: click.Context) -> None:
    """See the EM algorithm fit a Gaussian mixture, step by step.

    \b
    Examples:
      python -m emviz animate
      python -m emviz animate faithful -k 2 --start article -o faithful.gif
      python -m emviz plot points.csv -k 3 -o result.png
      python -m emviz fit iris -k 3 --json
      python -m emviz worksheet textbook -o answers.html
      python -m emviz select iris
      python -m emviz page -o lab.html
      python -m emviz lessons
      python -m emviz check hand-ins -o marks.csv
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@commands.command()
@flag("-o --output", "FILE", "The .gif, .mp4, .pdf, .pptx or .html to write (em.gif).", default="em.gif")
@flags.fitting
@flags.drawing
@flags.playing
@flags.versus
@click.option(
    "--story", is_flag=True, help="Show the mixture making points: the data's true one, or else their fit."
)
def animate(output: str, story: bool, **given: Any) -> None:
    """Write a run of EM as a film, slides or a web page.

    DATA is a file or a built-in name. Without it, the article's example is replayed as its author ran it,
    and so are coins, textbook and digits by their names alone.

    \b
    Examples:
      python -m emviz animate
      python -m emviz animate faithful -k 2 --start article -o faithful.gif
      python -m emviz animate points.txt --rule squared --R 0.5 --m0 100
      python -m emviz animate two-clusters -k 2 --start article --size 1920x1080 --speed 0.5
      python -m emviz animate iris -k 3 --theme dark --lang ru --opening -o iris.pptx
      python -m emviz animate tilted -k 3 --versus method=em,kmeans
      python -m emviz animate tilted --story
      python -m emviz animate photo -k 4
      python -m emviz animate coins
    """
    path = actions.output_file(output, ANIMATIONS, given)
    actions.check_output(path, given)
    if story:
        data = actions.story(given)
        actions.write(data, path, given, still=False)
        click.echo(summary.story_as_text(data, path))
        return
    runs = actions.drawn(actions.plans_of(given), path, given, still=False)
    _report(runs, path)


@commands.command()
@flag("-o --output", "FILE", "The .png, .svg or .pdf to write (em.png).", default="em.png")
@flag(
    "--step",
    "N",
    "The step, from 0, or from the end (-1); data for the points alone; 0,1,2 for a storyboard.",
    type=flags.steps,
)
@flag(
    "--iteration",
    "N",
    "In place of --step: the state after N iterations, from 0 for the start; 0,1,5 for a storyboard.",
    type=flags.steps,
)
@flags.fitting
@flags.drawing
@click.option("--transparent", is_flag=True, help="Leave out the background.")
@flags.versus
def plot(output: str, **given: Any) -> None:
    """Write one step of a run as a picture, or several as a storyboard.

    DATA is a file or a built-in name. Without it, the article's example is replayed as its author ran it,
    and so are coins, textbook and digits by their names alone.

    \b
    Examples:
      python -m emviz plot faithful -k 2 -o faithful.png
      python -m emviz plot textbook --iteration 0,1,2,5 -o iterations.png
      python -m emviz plot --step 1 -o first-flag.pdf
      python -m emviz plot faithful -k 2 --start article --step data,0,1,2,10,-1 -o story.svg
      python -m emviz plot iris -k 3 --dims "petal length,petal width" --panels data
    """
    path = actions.output_file(output, STILLS, given)
    runs = actions.drawn(actions.plans_of(given), path, given, still=True)
    _report(runs, path)


@commands.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every digit and each point's label.")
@click.option("--steps", is_flag=True, help="Also list every step, as numbered for plot --step.")
@flags.fitting
def fit(as_json: bool, steps: bool, **given: Any) -> None:
    """Fit a mixture and print it.

    DATA is a file or a built-in name. Without it, the article's example is replayed as its author ran it,
    and so are coins, textbook and digits by their names alone.

    \b
    Examples:
      python -m emviz fit faithful -k 2
      python -m emviz fit points.csv --columns height,weight --json
    """
    if as_json and steps:
        raise ValueError("--steps lists text, so it cannot go with --json; leave one out")
    run = carry_out(actions.plans_of(given)[actions.ALONE])
    if steps:
        click.echo(f"{run.table().without('weights', 'means', 'covariances', 'variances')}\n")
    click.echo(summary.as_json(run) if as_json else summary.fit_as_text(run))


@commands.command()
@flag("-o --output", "FILE", "The .md, .tex or .html to write. By default, Markdown is printed.")
@flag("--iterations", "N", "How many to write out (1).", type=int)
@flag("--digits", "N", "The decimals to which numbers are printed (3).", type=int, default=3)
@click.option("--answers/--no-answers", default=True, help="Without them, the sheet has blanks.")
@flags.fitting
@flags.wording
def worksheet(output: str | None, **given: Any) -> None:
    """Write EM out as it is done by hand, as a problem or with its answers.

    DATA is a file or a built-in name, with up to 30 points. coins and textbook alone replay their worked
    examples.

    \b
    Examples:
      python -m emviz worksheet textbook --notation mml -o answers.html
      python -m emviz worksheet points.txt --start=-4,3 --variances 4 --no-answers -o problem.tex
      python -m emviz worksheet coins --iterations 2
    """
    from ..sheets.worksheet import SUFFIXES, checked_pen  # it loads the libraries for Markdown

    path = None if output is None else actions.output_file(output, SUFFIXES, given)
    plan = actions.plans_of(given)[actions.ALONE]
    wording = pick(given, flags.WORDING)
    checked_pen(plan.stand_in(), given["digits"], Look(**wording))
    run = carry_out(plan)
    sheet = emviz.worksheet(run, **pick(given, ("iterations", "digits", "answers")), **wording)
    click.echo(summary.sheet_as_text(run.data, sheet.save(path)) if path else sheet)


@commands.command()
@flags.selecting
@flag("-o --output", "FILE", "Also write their chart, or as .gif, .mp4, .pptx or .html the best run.")
@flags.drawing
@click.option("--json", "as_json", is_flag=True, help="Print JSON: every model, and the best in full.")
def select(output: str | None, as_json: bool, **given: Any) -> None:
    """Choose k and the covariance family by BIC, as mclust does; or by AIC, or on held-out points.

    \b
    Examples:
      python -m emviz select iris -k 3
      python -m emviz select faithful -o bic.png
      python -m emviz select article -k 4 --panels families -o families.pdf
      python -m emviz select faithful --families VVV --held-out 0.5 --criterion held_out -o k.png
    """
    path = None if output is None else actions.output_file(output, (*STILLS, *ANIMATIONS), given)
    if path:
        actions.check_output(path, given)
    selection = actions.selected(given, path)
    click.echo(
        summary.as_json(selection.best, selection) if as_json else summary.selection_as_text(selection, path)
    )


@commands.command()
@flag("-o --output", "FILE", "The .html to write (lab.html).", default="lab.html")
@click.option(
    "--offline", is_flag=True, help="Put the runtime in a folder beside the page. It needs npm and pip."
)
@flag("--guide", "FILE", "Your own Markdown, to stand beside the picture one heading at a time.")
@flag("--controls", "A,B,…", f"Which to show (all): {options.in_words(PARTS)}.", type=flags.names)
@flag("--step", "N", "The step to open on, from 0, or from the end (-1).", type=int)
@flags.fitting
@flags.drawing
def page(output: str, offline: bool, guide: str | None, data: str | None, **given: Any) -> None:
    """Write the explorer as one web page, for a class that has no Python.

    DATA is a file or a built-in name. Without it, the page opens on the guide "Start here", and Explore
    replays the article's example as its author ran it. Coins, textbook and digits are replayed too.

    \b
    Examples:
      python -m emviz page -o lab.html
      python -m emviz page faithful -k 2 --start article --controls k,seed,pointer --title "Lab 3"
      python -m emviz page faithful -k 2 --guide lab.md
    """
    from ..explorer.web.writing.page import write_page  # it loads matplotlib

    actions.output_file(output, (".html",), given | {"data": data})  # only to check it
    opening = Opening.of(data, **_without_none(given))
    asks_for_a_picture = data is not None or any(
        given[name] is not None for name in (*OPTIONS, "controls", "step")
    )
    path = write_page(opening, output, offline=offline, guide=guide, for_beginners=not asks_for_a_picture)
    click.echo(summary.page_as_text(opening.values["data"].dataset, path, offline))


@commands.command()
@click.argument("name", required=False)
@flag("-o --output", "FILE", "An animation, or the last frame as .png, .svg or .pdf (NAME.gif).")
@flags.drawing
@flags.playing
def example(name: str | None, output: str | None, **given: Any) -> None:
    """Show one of EM's weaknesses beside its remedy. Without NAME, list them.

    \b
    Examples:
      python -m emviz example local-optimum
      python -m emviz example collapse -o collapse.png
    """
    if name is None:
        click.echo("\n".join(f"{known:<15}{about.title}" for known, about in EXAMPLES.items()))
        return
    name = options.choice("example", name, EXAMPLES)
    path = output_path(output or f"{name}.gif", dict.fromkeys((*ANIMATIONS, *STILLS)))
    given = {"title": EXAMPLES[name].title, **EXAMPLES[name].look} | _without_none(given)
    actions.check_output(path, given)
    runs = actions.drawn(EXAMPLES[name].plans(), path, given, still=actions.is_still(path))
    _report(runs, path)


@commands.command()
@click.argument("hand_ins", metavar="FILE_OR_FOLDER...", nargs=-1, required=True)
@flag("-o --output", "FILE", "Also write the marks as a .csv.")
@flag("--only", "STEP", "Ask only for e_step, m_step or log_likelihood.")
@flag("--e-step", "NAME", "The E-step's function, if its name is no spelling of E-step or expectation.")
@flag("--m-step", "NAME", "Likewise for the M-step.")
@flag("--log-likelihood", "NAME", "Ask for this function too, which returns log L.")
@click.option(
    "--with", "course_files", metavar="FILE", multiple=True, help="A file or folder that all may use."
)
@flag("--adapter", "FILE", "Your own e_step and m_step, which call the hand-in as the module student.")
@click.option("--strict", is_flag=True, help="Ask for emviz's signatures, and fail what would be advice.")
@flag("--family", "NAME", "The covariances that the steps are for, such as spherical (VVV).")
@flag("-d --d", "D", "Check in D dimensions only.", type=int)
@flag("--density", "NAME", f"One of {options.in_words(DENSITIES)}. By default gaussian.")
@flags.of_option(OPTIONS["trials"], OPTIONS["trials"].described)
@flag("--seconds", "S", "The time that each hand-in may take (60).", type=float, default=60)
@flag("--memory", "MB", "The memory that each hand-in may take (2000).", type=int, default=2000)
def check(hand_ins: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Mark the E-step and the M-step in students' .py files, notebooks and folders.

    This runs the students' code, with your rights. Each hand-in gets a process and a folder of its own, which
    guards against accidents and not against malice.

    \b
    Examples:
      python -m emviz check hand-ins -o marks.csv
      python -m emviz check ada.ipynb ben.py --family spherical --only m_step
      python -m emviz check hand-ins --with common.py --adapter course.py
    """
    marking.mark(hand_ins, None if output is None else output_path(output, (".csv",)), given)


@commands.command()
@click.argument("folder", default="emviz-lessons", type=Path)
@click.option("--no-answers", is_flag=True, help="Leave out the folded answers and solutions.")
def lessons(folder: Path, no_answers: bool) -> None:
    """Copy the lesson notebooks into FOLDER (emviz-lessons).

    A notebook that is already there is kept as it is.

    \b
    Example:
      python -m emviz lessons week-7
    """
    folder = folder.expanduser()
    for path, is_new in copy_to(folder, answers=not no_answers).items():
        click.echo(f"{'copied' if is_new else 'kept':<8}{path}")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    click.echo("\nOpen them with:")
    if not find_spec("jupyterlab"):
        click.echo(f"  {join([sys.executable, '-m', 'pip', 'install', 'jupyterlab'])}")
    click.echo(f"  {join([sys.executable, '-m', 'jupyterlab', str(folder)])}")


@commands.command()
@click.argument("folder", default="gallery", type=Path)
def gallery(folder: Path) -> None:
    """Draw every figure of both articles, and more, into FOLDER (gallery).

    \b
    Example:
      python -m emviz gallery
    """
    from ..gallery.building import build  # it loads matplotlib

    pictures = build(folder.expanduser(), progress=True)
    click.echo(
        f"wrote {len(pictures)} pictures; {folder / 'index.html'} shows them, and leads to the explorer"
    )


def _without_none(given: dict[str, Any]) -> dict[str, Any]:
    """The options that the user has given a value."""
    return {name: value for name, value in given.items() if value is not None}


def _report(runs: Run | dict[str, Run], path: Path) -> None:
    click.echo(
        summary.as_text(runs, path) if isinstance(runs, Run) else summary.comparison_as_text(runs, path)
    )
