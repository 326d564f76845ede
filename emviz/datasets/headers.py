"""Where a table begins among a file's rows, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .numerals import is_blank, is_numeral, mostly_numerals

UNIT = re.compile(
    r"[(\[].*[)\]]|([kmcµμn]?[gms]|m?l|min|h|k?hz|°[cf]?|[%$€£])[²³]?(/\w+)?|[кмс]?[гм]|мин|с", re.I
)


class Row(NamedTuple):
    line: int
    cells: list[str]


def parts(rows: Sequence[Row], delimiter: str, header: bool | None) -> tuple[int, list[str], list[Row]]:
    """How many rows stand above the table, its header (or none), and its rows, all of one width."""
    widths = Counter(len(row.cells) for row in reversed(rows) if any(map(is_numeral, row.cells)))
    if not widths:
        raise ValueError("the file has no rows of numbers; check it, or give the option delimiter")
    width = widths.most_common(1)[0][0]
    full = [row.cells for row in rows if len(row.cells) == width and any(map(is_numeral, row.cells))]
    numeric = [j for j in range(width) if mostly_numerals([cells[j] for cells in full])]

    def is_data(row: Row) -> bool:
        cells = [row.cells[j] for j in numeric if j < len(row.cells)]
        if delimiter == " " and 1 <= len(row.cells) < width and any("." in cell for cell in row.cells):
            return all(map(is_numeral, row.cells))  # a value is missing
        return len(cells) == len(numeric) and (any(map(is_numeral, cells)) or all(map(is_blank, cells)))

    first = next(n for n, row in enumerate(rows) if _all_numerals(row, numeric) or n == len(rows) - 1)
    while first and is_data(rows[first - 1]) and not _is_title(rows[first - 1], numeric):
        first -= 1

    def names_in(n: int) -> list[str]:
        return _header(rows[n].cells, width, numeric, delimiter) if n >= 0 and header is not False else []

    if not names_in(first - 1) and first + 1 < len(rows):
        first += _numbers_name_the_columns(rows[first:], numeric) if header is None else header
    body = [to_width(row, width, delimiter) for row in rows[first:]]
    names = names_in(first - 1)
    if names and all(UNIT.fullmatch(names[j]) for j in numeric) and width > 1 and names_in(first - 2):
        units = (unit.strip("()[]") for unit in names)
        pairs = zip(names_in(first - 2), units, strict=True)
        return first - 2, [f"{name} ({unit})" if unit else name for name, unit in pairs], body
    return first - bool(names), names, body


def _all_numerals(row: Row, numeric: Sequence[int]) -> bool:
    return all(j < len(row.cells) and is_numeral(row.cells[j]) for j in numeric)


def _is_title(row: Row, numeric: Sequence[int]) -> bool:
    """A spreadsheet pads a title with delimiters, so that it looks like a row whose numbers are missing."""
    return not any(row.cells[1:]) and not is_numeral(row.cells[0]) and not is_blank(row.cells[0])


def _numbers_name_the_columns(rows: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Whether a first row of numbers is a header: years, or pandas' 0, 1, 2 … Doubt is an error."""

    def whole_numbers(row: Row) -> list[int]:
        cells = [row.cells[j] for j in numeric if j < len(row.cells)]
        return list(map(int, cells)) if all(cell.isdecimal() for cell in cells) else []

    top, below = rows[0], rows[1:50]
    indexed = top.cells[0] == ""
    floats = len(below) > 4 and all(any("." in cell or "," in cell for cell in row.cells) for row in below)
    if top.cells[indexed:] == [str(j) for j in range(len(top.cells) - indexed)] and (indexed or floats):
        return True
    numbers = whole_numbers(top)
    steps = {b - a for a, b in pairwise(numbers)}
    if not steps or min(steps) * max(steps) <= 0 or len(below) < 5:
        return False
    if min(numbers) >= 1800 and max(numbers) <= 2100:
        return not any(1000 <= n <= 3000 for row in below for n in whole_numbers(row))
    if len(numbers) > 2 and len(steps) == 1 and floats:
        raise ValueError(
            f"line {top.line} may be a header or a point; settle it with the option header, as true or false"
        )
    return False


def _header(cells: list[str], width: int, numeric: Sequence[int], delimiter: str) -> list[str]:
    """The names in the row above the data, or none if that row is a title."""
    if width == 1:
        return [delimiter.join(cells)]
    while len(cells) > width and not cells[-1]:
        cells = cells[:-1]
    if len(cells) == width - 1 and len(cells) > 1 and numeric[-1:] == [width - 1]:
        cells = ["", *cells]  # R writes no name over its row names
    if len(cells) > width or sum(map(bool, cells)) < min(2, len(numeric) - (cells[0] == "")):
        return []
    return cells + [""] * (width - len(cells))


def to_width(row: Row, width: int, delimiter: str) -> Row:
    """A row with its missing cells blank, and without trailing empty ones."""
    if len(row.cells) == width:
        return row
    if any(row.cells[width:]) or (len(row.cells) < width and not any(map(is_numeral, row.cells))):
        raise ValueError(
            f"line {row.line} has {len(row.cells)} cells where most have {width}; "
            "correct or remove it, or give the options delimiter and decimal"
        )
    if delimiter == " ":  # which of its values is missing cannot be told
        return Row(row.line, [""] * width)
    return Row(row.line, (row.cells + [""] * width)[:width])
