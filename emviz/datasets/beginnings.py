"""Where a table begins among a file's rows, which of its columns hold numbers, and what they are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .numerals import is_blank, is_numeral, is_quantity, parse, unit_in, unit_of

UNIT = re.compile(
    r"[(\[].*[)\]]|([kmcµμn]?[gms]|m?l|min|h|k?hz|°[cf]?|[%$€£])[23²³]?|\S+/\w+[23²³]?|[кмс]?[гм]|мин|с", re.I
)
MISTYPED = re.compile(r"[-+]?(\d[\d.,]*[^\W\d_]?[\d.,]*|[lIoO]\d*[.,]\d+)\W?")  # such as 1.2.3, 5x or l2.5
COUNTED_NAMES = 10  # so many numbers in a row do not count up by accident


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    set_apart: int = 0  # how many rows of empty cells stand just above it


class Layout(NamedTuple):
    first: int  # the index of the first row of data
    names: Sequence[str]  # empty without a header
    units: list[str | None]  # for each column: "" for bare numbers, None for text
    notes: list[str]


def layout_of(head: Sequence[Row], count: int, delimiter: str, header: bool | None) -> Layout:
    """The layout of `count` rows that begin so. The data are the rows of numbers of the commonest width."""
    rows = [row.cells for row in head]
    numbered = [cells for cells in rows if any(map(is_quantity, cells))]
    if not numbered:
        raise ValueError("the file has no rows of numbers; check it, or give the option delimiter")
    width = Counter(map(len, reversed(numbered))).most_common(1)[0][0]
    # In a short file of whole numbers, a first value may equal the count of rows by chance.
    may_give_size = count >= 10 or (count > 0 and "." in "".join(rows[-1]))
    if may_give_size and _gives_size(rows[0], count - 1, rows[1:], width):
        rest = layout_of(head[1:], 0, delimiter, header)
        return rest._replace(
            first=rest.first + 1, notes=[f"line {head[0].line} left out, as the table's size"]
        )

    columns = list(zip(*(cells for cells in numbered if len(cells) == width), strict=True))
    units = [unit_of(column) for column in columns]
    numeric = [j for j in range(width) if units[j] is not None]
    mostly_filled = [j for j in numeric if 2 * columns[j].count("") <= len(columns[j])]
    numeric = mostly_filled or numeric

    def names_above(n: int) -> list[str]:
        return _names(rows[n - 1], columns, numeric, delimiter) if n > 0 and header is not False else []

    first = _first_row_of_data(rows, columns, units, numeric, header)
    if not names_above(first) and first + 1 < len(rows):
        is_header = _numbers_are_names(head[first:], numeric) if header is None else header
        if is_header:
            first += 1
    names = names_above(first)
    skipped = first - 1 if names else first  # the rows above the header, or above the data
    upper_names = names_above(skipped) if names else []
    if names and header is None and _may_be_a_point([names[j] for j in numeric]):
        _check_one_header(head[:first], upper_names)
    if upper_names and width > 1 and all(UNIT.fullmatch(names[j]) for j in numeric):  # a row of units
        pairs = zip(upper_names, names, strict=True)
        names = [f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in pairs]
        skipped -= 1
    return Layout(first, names, units, [f"lines skipped above the table: {skipped}"] if skipped else [])


def _first_row_of_data(
    rows: Sequence[Sequence[str]],
    columns: Sequence[Sequence[str]],
    units: Sequence[str | None],
    numeric: Sequence[int],
    header: bool | None,
) -> int:
    """The index of the first row with all its numbers, or of the incomplete rows just above it."""

    def numbers_in(cells: Sequence[str]) -> int:
        return sum(j < len(cells) and unit_in(cells[j]) == units[j] for j in numeric)

    def is_incomplete_data(cells: Sequence[str]) -> bool:
        if len(cells) <= max(numeric, default=0):
            return all(map(is_numeral, cells)) and "." in "".join(cells)
        if numbers_in(cells) > 0 or all(is_blank(cells[j]) for j in numeric):
            return True
        return not header and _is_point_with_a_word(cells, columns, numeric)

    first = next((n for n, cells in enumerate(rows) if numbers_in(cells) == len(numeric)), len(rows) - 1)
    while first > 0 and is_incomplete_data(rows[first - 1]):
        first -= 1
    return first


def _is_point_with_a_word(
    cells: Sequence[str], columns: Sequence[Sequence[str]], numeric: Sequence[int]
) -> bool:
    """Whether a row without numbers is no header: they are mistyped, or its text is like that below it."""
    if len(cells) != len(columns):
        return False
    if all(MISTYPED.fullmatch(cells[j]) for j in numeric):
        return True
    texts = [j for j in range(len(columns)) if j not in numeric and cells[j] and any(columns[j])]
    return bool(texts) and all(_pattern(cells[j]) in map(_pattern, columns[j]) for j in texts)


def _pattern(text: str) -> str:
    """A text with each number replaced by 0, so that p7 and p12 look alike."""
    return re.sub(r"\d+", "0", text)


def _may_be_a_point(names: Sequence[str]) -> bool:
    """Whether words above the numbers make a doubtful header: only one, repeated, or without letters."""
    if all(UNIT.fullmatch(name) for name in names if name):
        return False
    have_letters = all(re.search(r"[^\W\d_]", name) for name in names)
    return len(names) < 2 or len(set(names)) < len(names) or not have_letters


def _check_one_header(above: Sequence[Row], upper_names: Sequence[str]) -> None:
    """Refuse two rows of words that may be a title and a header, or a header and a point."""
    is_title = len(upper_names) == 1 and (" " in upper_names[0] or not upper_names[0][-1].isalnum())
    if upper_names and all(upper_names) and not is_title and above[-1].line == above[-2].line + 1:
        raise ValueError(
            f"line {above[-1].line} ({', '.join(above[-1].cells)[:60]!r}) may be a header, or a point with a "
            "word for a number; correct it, or if it is the header give the option header"
        )


def _gives_size(cells: Sequence[str], m: int, below: Sequence[Sequence[str]], d: int) -> bool:
    """Whether a row states the table's size: m, or m and d, where d may leave out a label."""
    size = [cell for cell in cells if cell]
    if size == [str(m)]:  # above one column of whole numbers, it is just another of them
        return d > 1 or not all(row[0].isdecimal() for row in below)
    return size[:2] == [str(m), str(d)] or (d > 2 and size[:2] == [str(m), str(d - 1)])


def _names(
    cells: Sequence[str], columns: Sequence[Sequence[str]], numeric: Sequence[int], delimiter: str
) -> list[str]:
    """A name for each column, or none if this row leaves half the numbers unnamed, as a title does."""
    if len(columns) == 1:
        return [delimiter.join(cells)]
    if len(cells) == len(columns) - 1 and any(columns[-1]) and _are_row_names(columns[0], len(cells)):
        cells = ["", *cells]
    width = len(columns)
    if any(cells[width:]):
        return []
    names = list(cells[:width]) + [""] * (width - len(cells))
    needed = [j for j in numeric if j > 0 or names[0]]  # a first column of row numbers needs no name
    named = [j for j in needed if names[j]]
    return names if 2 * len(named) > len(needed) else []


def _are_row_names(cells: Sequence[str], names: int) -> bool:
    """Whether a first column holds row names, for which R writes no name in the header."""
    if names == 1:  # one word above two columns is more often a title
        return all(cell == str(n) for n, cell in enumerate(cells, 1))
    whole_or_times = all(map(str.isdecimal, cells)) or list(cells) == sorted(cells)
    return unit_of(cells) is None or (whole_or_times and len(set(cells)) == len(cells))


def _numbers_are_names(rows: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Whether a first row of numbers is a header: years, or pandas' 0, 1, 2 … Doubt is an error."""
    if _counts_the_columns(rows):
        return True
    top, *below = ([row.cells[j] for j in numeric if j < len(row.cells)] for row in rows[:50])
    fractions = len(below) > 4 and all(re.search("[.,]", "".join(cells)) for cells in below)
    numbers = [int(cell) for cell in top if cell] if "".join(top).isdecimal() else []
    indexed = rows[0].cells[0] == ""  # pandas writes no name over its index
    names = rows[0].cells[1:] if indexed else rows[0].cells
    if numbers == list(range(len(names))) and (indexed or fractions):
        return True
    steps = {b - a for a, b in pairwise(numbers)}
    in_order = bool(steps) and (min(steps) > 0 or max(steps) < 0)
    if not in_order or len(below) < 5:
        return False
    if min(numbers) >= 1800 and max(numbers) <= 2100:  # years, unless the rows below hold years too
        return not any(all(re.fullmatch(r"[12]\d{3}", cell) for cell in cells[-2:]) for cells in below)
    if len(numbers) > 2 and len(steps) == 1 and fractions:
        raise ValueError(f"line {rows[0].line} may be a header or a point; settle it with the option header")
    return False


def _counts_the_columns(rows: Sequence[Row]) -> bool:
    """Whether the first row counts 0, 1, 2, … or 1, 2, 3, … across many columns, beside any words."""
    if len(rows) < 5:  # so few rows may each be a variable, and the first of them a time
        return False
    top = _bare_numbers(rows[0])
    counted = list(range(len(top) + 1))
    if len(top) < COUNTED_NAMES or top not in (counted[:-1], counted[1:]):
        return False
    # In a table of rankings every row holds these numbers, and the first may have them in order.
    return not all(set(top) <= set(_bare_numbers(row)) for row in rows[1:5])


def _bare_numbers(row: Row) -> list[float | None]:
    """The values of a row's bare numbers. A lone comma in one is taken for its decimal mark."""
    return [parse(cell.replace(",", "."), ".") for cell in row.cells if is_numeral(cell)]
