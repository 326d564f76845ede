"""Numbers as people write them in cells: decimal commas, grouped thousands, a Unicode minus."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .columns import Column

BLANK = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "nat", "-", "–", "—", "?", "."}
BLANK |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}  # a spreadsheet's errors
SIGNS = {"−": "-", "–": "-", "－": "-", "＋": "+", "．": ".", "，": ","}
# A UTF-8 file of nothing but digits and such signs passes for cp1252 or cp1251, which garbles them.
SIGNS |= {s.encode().decode(page): SIGNS[s] for s in "−–" for page in ("cp1252", "cp1251")}
SIGN = re.compile("|".join(SIGNS))
NUMERAL = re.compile(r"[-+]?(?:[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?|nan|inf|infinity)", re.I)
GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?"),
}
DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}|\d{4}\.\d{1,2}\.\d{1,2}")


def is_blank(cell: str) -> bool:
    """Whether a cell says that it has no value."""
    return cell.casefold() in BLANK


def is_numeral(cell: str) -> bool:
    """Whether a cell looks like a number, whatever its decimal mark."""
    return bool(NUMERAL.fullmatch(_plain(cell))) and not DATE.fullmatch(cell)


def mostly_numerals(cells: Sequence[str]) -> bool:
    """Whether a column is one of numbers, judging by cells from all along it."""
    filled = [cell for cell in cells if not is_blank(cell)]
    sample = filled[:: 1 + len(filled) // 200]
    return bool(sample) and 2 * sum(map(is_numeral, sample)) >= len(sample)


def parse(cell: str, decimal: str) -> float | None:
    """The number in a cell, or None."""
    cell = _plain(cell)
    if GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    if "_" in cell or (decimal == "," and "." in cell):
        return None
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return None


def decimal_mark(columns: Iterable[Sequence[str]], delimiter: str) -> str | None:
    """The decimal mark that some columns use, if any. To leave it open, as 1,234 does, is an error."""
    votes = {".": 0, ",": 0}
    doubtful = fallback = None
    for column in columns:
        either = None
        for cell in islice((cell.strip() for cell in column if "." in cell or "," in cell), 2000):
            as_point, as_comma = parse(cell, "."), parse(cell, ",")
            if (as_point is None) != (as_comma is None):
                votes["," if as_point is None else "."] += 1
            elif as_point != as_comma:
                either = cell
        # Beside a bare 845, 1.313 is as likely to be over a thousand.
        if either and delimiter != "," and any(len(cell) > 1 and cell.isdecimal() for cell in column):
            doubtful = either
        elif either and "," in either:
            if delimiter == ";":  # spreadsheets write semicolons because the comma is their decimal mark
                votes[","] += 1
            else:
                doubtful = either
        elif either:
            fallback = "."
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if doubtful is None:
        return fallback
    mark = "comma" if "," in doubtful else "point"
    raise ValueError(
        f"{doubtful!r} may have a decimal {mark} or a thousands {mark}; "
        "settle it with the option decimal, as ',' or '.'"
    )


def read_column(name: str, cells: Sequence[str]) -> Column:
    """Text in memory, as a column of numbers if most cells are numbers."""
    return (
        read_numbers(name, cells, ".")
        if mostly_numerals(cells)
        else Column(name, np.array(cells, dtype=object))
    )


def read_numbers(name: str, cells: Sequence[str], decimal: str, lines: NDArray[Any] | None = None) -> Column:
    """A column of numbers. In a file, which has `lines`, cells may be blank."""
    blank = None if lines is None else np.zeros(len(cells), dtype=bool)
    joined = "\0".join(cells)
    if "_" not in joined and not (decimal == "," and "." in joined):
        with suppress(ValueError):  # nearly always, all are plain and numpy reads them at once
            return Column(
                name, np.array(joined.replace(decimal, ".").split("\0"), dtype=np.float64), lines, blank
            )

    cells = [cell.strip() for cell in cells]
    numbers = [parse(cell, decimal) for cell in cells]
    missing = np.array([number is None for number in numbers])
    column = Column(name, np.array(numbers, dtype=np.float64), lines, None if blank is None else missing)
    for row in np.flatnonzero(missing).tolist():
        if not is_blank(cell := cells[row]):
            remedy = (
                "give the options delimiter and decimal, or correct it"
                if is_numeral(cell)
                else "correct it, or leave the column out with the option columns"
                if cell.isascii()
                else "correct it, or give the option encoding if it is garbled here"
            )
            return replace(column, fault=f"{column.place(row)}: {cell[:60]!r} is not a number; {remedy}")
    return column


def _plain(cell: str) -> str:
    return cell if cell.isascii() else SIGN.sub(lambda sign: SIGNS[sign[0]], cell)
