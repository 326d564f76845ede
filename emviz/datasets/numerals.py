"""Numbers as people write them in cells: decimal commas, grouped thousands, a Unicode minus, a unit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .columns import Column, QuestionError, place

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "nat", "?"}
MISSING |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}  # a spreadsheet's errors
BLANK = MISSING | {"none", "-", "–", "—", "."}  # among words, these may be labels
SIGNS = str.maketrans("−–－＋．，", "---+.,")
# For each decimal mark, a number as it may be written. The other mark or a space may group its thousands.
NUMERALS = {
    mark: re.compile(
        rf"[-+]?(((\d+|[1-9]\d?\d?([{other}'’\s]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|inf(inity)?)",
        re.I,
    )
    for mark, other in ((".", ","), (",", "."))
}
MOST_WORDS = 100  # that are kept of a column of numbers, for the option na to match
REMEDY = "correct it, leave the column out with the option columns, or give delimiter, decimal or encoding"
# A lone capital right after a number, as in 7A or 4G, makes a label.
UNIT = re.compile(r"[A-Z]{0,2}[$€£¥￥₽₹₩]|((?<=\s)|(?<=\d)(?![A-ZА-Я]$))([^\W\d_]|[%％‰°℃])[^\s\d,;|]*[23]?$")


def is_blank(cell: str) -> bool:
    """Whether a cell among numbers says that it has no value."""
    return cell.casefold() in BLANK


def unit_in(cell: str) -> str | None:
    """The sign or unit with a cell's number: "" if it has none, and None for a word."""
    if is_numeral(cell):
        return ""
    found = UNIT.search(cell[:40])
    return found[0] if found and is_numeral(without(found[0], cell)) else None


def is_numeral(cell: str) -> bool:
    """Whether a cell is a bare number, whatever its decimal mark."""
    cell = cell if cell.isascii() else cell.translate(SIGNS)
    return bool(NUMERALS["."].fullmatch(cell) or NUMERALS[","].fullmatch(cell))


def is_quantity(cell: str) -> bool:
    """Whether a cell is a number, with or without a unit."""
    return unit_in(cell) is not None


def without(unit: str, cell: str) -> str:
    """A cell without its column's unit."""
    return cell.replace(unit, "", 1).strip()


def unit_of(cells: Sequence[str]) -> str | None:
    """The unit that nearly all of a column's cells share; "" if most are bare numbers; None for text."""
    filled = [cell for cell in cells if not is_blank(cell)]
    stride = 1 + len(filled) // 200
    sample = filled[::stride]
    not_zero = len(sample) - sample.count("0")  # a 0 is often written without its unit
    units = Counter(map(unit_in, sample))
    for unit, count in units.items():
        if unit and count >= 0.9 * not_zero and 2 * count >= len(sample):
            return unit
    return "" if sample and 2 * units[""] >= len(sample) else None


def parse(cell: str, decimal: str) -> float | None:
    """The bare number in a cell, or None."""
    cell = cell.translate(SIGNS)
    if not NUMERALS[decimal].fullmatch(cell):
        return None
    return float(re.sub(rf"[^-\w{decimal}]", "", cell).replace(decimal, "."))


def decimal_mark(columns: Iterable[Sequence[str]], delimiter: str) -> str | None:
    """The decimal mark that some columns use, if any. To leave it open, as 1,234 does, is an error."""
    votes = Counter[str]()
    doubtful = None  # a cell that only the user can settle
    usual = None  # the mark to take if no cell decides
    for column in columns:
        either = None  # a cell that is a number with either mark
        for cell in islice((cell.strip() for cell in column if "." in cell or "," in cell), 500):
            cell = without(unit_in(cell) or "", cell)
            marks = [mark for mark in ".," if parse(cell, mark) is not None]
            if len(marks) == 1:
                votes[marks[0]] += 1
            elif len(marks) == 2:
                either = cell
        if either is None:
            continue
        # Beside a bare 845, 1.313 is as likely to be over a thousand.
        bare = delimiter != "," and any(re.fullmatch(r"\D*\d\d+\D*", cell) for cell in column)
        if bare or ("," in either and delimiter != ";"):
            doubtful = either
        elif "," in either:
            votes[","] += 1  # spreadsheets write semicolons because the comma is their decimal mark
        else:
            usual = "."
    if votes:
        return "," if votes[","] > votes["."] else "."
    if doubtful is None:
        return usual
    mark = "comma" if "," in doubtful else "point"
    raise QuestionError(
        f"{doubtful!r} may have a decimal {mark} or a thousands {mark}; "
        "settle it with the option decimal, as ',' or '.'",
        "decimal",
        doubtful,
        comma={"decimal": ","},
        point={"decimal": "."},
    )


def read_cells(
    name: str, cells: Sequence[str], unit: str | None, decimal: str = ".", lines: NDArray[Any] | None = None
) -> Column:
    """A column of numbers in this unit, or of text if the unit is None."""
    if unit is None:
        words = {cell: " ".join(cell.split()) for cell in set(cells)}  # each is held once
        return Column(name, np.array([words[cell] for cell in cells], dtype=object))
    joined = "\0".join(["nan" if cell in ("", "NA", "?") else cell for cell in cells])
    if not (unit or "_" in joined or (decimal == "," and "." in joined)):
        with suppress(ValueError):  # nearly always, all are plain and numpy reads them at once
            return Column(name, np.array(joined.replace(decimal, ".").split("\0"), dtype=np.float64))

    values = np.full(len(cells), np.nan)
    fault = ""
    unread: set[str] = set()
    for row, cell in enumerate(cells):
        bare = without(unit, cell)
        number = parse(bare, decimal)
        if number is not None and (unit in cell or number == 0):
            values[row] = number
        elif not is_blank(bare) and len(unread) < MOST_WORDS:
            what = f"a number in {unit}" if unit else "a number"
            fault = fault or f"{place(lines, row, name)}: {cell.strip()[:60]!r} is not {what}; {REMEDY}"
            unread.add(cell.strip().casefold())
    return Column(name, values, unit, fault, frozenset(unread))
