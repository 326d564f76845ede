"""The command `check`: from its flags to a table of marks."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import click

from .. import options
from ..formats.csv_file import as_spreadsheet
from ..formats.files import check_not_an_input, replacing
from ..language.words import one_line
from ..marking.assignment import assignment_for
from ..marking.gathering import hand_ins
from ..marking.mark_sheet import Limits, Mark, marks
from ..results.table import WIDTH


def mark(names: Sequence[str], output: Path | None, given: dict[str, Any]) -> None:
    """Print each mark as it comes. Every option is checked before any student's code runs."""
    assignment = assignment_for(given)
    seconds = options.number("seconds", given["seconds"], "from 1 to 3600", 1, 3600, ends="[]")
    allowed = Limits(seconds, options.whole("memory", given["memory"], 100))
    found, others = hand_ins(names, assignment.files, assignment.steps)
    if output:
        check_not_an_input(output, [*assignment.files, *(path for one in found for path in one.code)])
    click.echo(f"Running the code of {len(found)} hand-in{'s' if len(found) > 1 else ''}.", err=True)
    rows = []
    for row in marks(found, assignment, allowed):
        rows.append(row)
        _echo_mark(row, in_full=not output)
    for other in others:  # such as a student's .zip, which would otherwise be missed
        click.echo(f"skipped {one_line(str(other))}")
    if output:
        with replacing(output) as file:
            file.write(as_spreadsheet([Mark._fields, *rows]))
    passed = sum(row.passed for row in rows)
    wrote = f"; wrote {output}" if output else ""
    click.echo(f"{passed} of {len(rows)} passed{wrote}")


def _echo_mark(row: Mark, *, in_full: bool) -> None:
    click.echo(f"{'passed' if row.passed else 'FAILED'}  {row.file}")
    said = {"mistakes": row.mistakes, "advice": row.advice}
    if in_full:
        said = {"read as": row.reading, **said, "lead": row.lead}
    for label, words in said.items():
        if words:
            click.echo(fill(f"{label}: {words}", WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 10))
