"""The command `check`: from its flags to a table of marks."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import click

from .. import options
from ..fitting.options.given import pick
from ..formats.csv_file import as_spreadsheet
from ..formats.files import check_not_an_input, replacing
from ..homework.checking import course_for
from ..language.words import one_line
from ..marking.mark_sheet import Limits, Mark, hand_ins, marks
from ..results.table import WIDTH

STEPS = ("e_step", "m_step")


def mark(names: Sequence[str], output: Path | None, given: dict[str, Any]) -> None:
    """Print each mark as it comes. Every option is checked before any student's code runs."""
    course = pick(given, ("family", "d", "density", "trials"))
    course_for(**course)  # only to check them
    steps = STEPS if given["only"] is None else [options.choice("step", given["only"], STEPS)]
    seconds = options.number("seconds", given["seconds"], "from 1 to 3600", 1, 3600, ends="[]")
    allowed = Limits(seconds, options.whole("memory", given["memory"], 100))
    paths, others = hand_ins(names)
    if output:
        check_not_an_input(output, paths)
    click.echo(f"Running the code of {len(paths)} hand-in{'s' if len(paths) > 1 else ''}.", err=True)
    rows = []
    for row in marks(paths, course | {"strict": given["strict"], "steps": steps}, allowed):
        rows.append(row)
        _echo_mark(row, with_lead=not output)
    for other in others:  # such as a student's .zip, which would otherwise be missed
        click.echo(f"skipped {one_line(str(other))}")
    if output:
        with replacing(output) as file:
            file.write(as_spreadsheet([Mark._fields, *rows]))
    passed = sum(row.passed for row in rows)
    wrote = f"; wrote {output}" if output else ""
    click.echo(f"{passed} of {len(rows)} passed{wrote}")


def _echo_mark(row: Mark, *, with_lead: bool) -> None:
    click.echo(f"{'passed' if row.passed else 'FAILED'}  {row.file}")
    said = {"mistakes": row.mistakes, "advice": row.advice, "lead": row.lead if with_lead else ""}
    for label, words in said.items():
        if words:
            click.echo(fill(f"{label}: {words}", WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 10))
