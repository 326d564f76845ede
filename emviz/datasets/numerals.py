"""Numbers as people write them in cells: decimal commas, grouped thousands, a Unicode minus."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from .columns import Column

BLANK = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "nat", "-", "–", "—", "?", "."}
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


def decimal_mark(columns: Iterable[Sequence[str]], delimiter: str) -> str:
    """The decimal mark that some columns use. Where they leave it open, as 1,234 does, it is an error."""
    votes = {".": 0, ",": 0}
    doubtful = None
    for column in columns:
        either = None
        for cell in column:
            as_point, as_comma = parse(cell, "."), parse(cell, ",")
            if (as_point is None) != (as_comma is None):
                votes["," if as_point is None else "."] += 1
            elif as_point != as_comma and ("," in cell or "." in cell):
                either = cell
        # Beside a bare 845, 1.313 is as likely to be over a thousand.
        if either and delimiter != "," and any(len(cell) > 1 and cell.isdecimal() for cell in column):
            doubtful = either
        elif either and "," in either:
            if delimiter == ";":  # spreadsheets write semicolons because the comma is their decimal mark
                votes[","] += 1
            else:
                doubtful = either
    if any(votes.values()) or doubtful is None:
        return max(votes, key=votes.__getitem__)
    mark = "comma" if "," in doubtful else "point"
    raise ValueError(
        f"{doubtful!r} may have a decimal {mark} or a thousands {mark}; "
        "settle it with the option decimal, as ',' or '.'"
    )


def read_column(name: str, cells: Sequence[str], decimal: str, lines: Sequence[int] | None = None) -> Column:
    """A column of numbers if most cells are numbers, and else one of text."""
    if not mostly_numerals(cells):
        return Column(name, np.array(cells, dtype=object).astype(str), lines)
    numbers = [parse(cell, decimal) for cell in cells]
    column = Column(name, np.array(numbers, dtype=np.float64), lines)
    blank = np.array([number is None for number in numbers])
    for row in np.flatnonzero(blank).tolist():
        if not is_blank(cells[row]):
            remedy = (
                "give the options delimiter and decimal, or correct it"
                if is_numeral(cells[row])
                else "correct it, or leave the column out with the option columns"
                if cells[row].isascii()
                else "correct it, or give the option encoding if it is garbled here"
            )
            return replace(column, fault=f"{column.place(row)}: {cells[row]!r} is not a number; {remedy}")
    return column if lines is None else replace(column, blank=blank)


def _plain(cell: str) -> str:
    return cell if cell.isascii() else SIGN.sub(lambda sign: SIGNS[sign[0]], cell)
