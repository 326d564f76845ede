"""Rows as a CSV file that a spreadsheet opens, and in which it runs nothing."""

import csv
import io
import re
from collections.abc import Iterable, Sequence


def as_spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    """The bytes of a CSV file, in which numbers keep every digit and text stays text."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in row])
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # the mark by which Excel knows UTF-8


def _as_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would take it for a formula."""
    is_number = re.fullmatch(r"[+-]?\d+(\.\d+)?", cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not is_number else cell
