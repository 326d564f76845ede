"""A text file as columns: its encoding, its delimiter, its header and what stands above it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import clevercsv

from .. import options
from .columns import Column
from .numerals import decimal_mark, is_blank, is_numeral, mostly_numerals, read_column

ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp950", "gb18030", "cp1252"]
DELIMITERS = ",;\t| "
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
NOT_TEXT = {".xlsx", ".xls", ".ods", ".npy", ".npz", ".mat", ".parquet", ".json", ".zip", ".gz"}
COMMENT = re.compile(r"\s*(?:#(?![,;\t|]|N/A)|%%? [^,;\t]*$|//)")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text_table(
    path: Path, delimiter: str | None, decimal: str | None, encoding: str | None
) -> tuple[list[Column], list[str]]:
    """The columns of a file, and notes on what was skipped."""
    if path.suffix.lower() in NOT_TEXT:
        raise ValueError(f"cannot read {path.suffix} files; save the table as CSV")
    decimal = decimal and options.choice("decimal mark", decimal, ".,")
    lines = _lines(path, encoding)
    separator = _delimiter(lines, delimiter, decimal)
    above, header, body = _parts(_rows(lines, separator), separator)

    if separator == "," and not (delimiter or decimal or header) and _could_be_one_column(body):
        raise ValueError(
            f"{path.name} may be one column with decimal commas or two columns of whole numbers; "
            "settle it with the option decimal=',' for one or delimiter=',' for two"
        )
    cells = list(zip(*(row.cells for row in body), strict=True))
    numerals = (cell for column in cells if mostly_numerals(column) for cell in column[:5000])
    mark = decimal or decimal_mark(numerals, separator)
    numbers = [row.line for row in body]
    table = [
        read_column(name, column, mark, numbers)
        for name, column in zip(header or [""] * len(cells), cells, strict=True)
        if name or any(column)
    ]
    return table, [f"lines skipped above the table: {above}"] if above else []


def _lines(path: Path, encoding: str | None) -> list[str]:
    """The file's lines, with comments blanked so that line numbers hold."""
    best = charset_normalizer.from_bytes(
        path.read_bytes(), steps=1, cp_isolation=[encoding] if encoding else ENCODINGS
    ).best()
    if best is None:
        tried = f"in the encoding {encoding!r}" if encoding else "in a known encoding"
        raise ValueError(
            f"{path.name} is not text {tried}; save it as UTF-8 CSV, or give the option encoding"
        )
    lines = list(io.StringIO(str(best), newline=None))
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise ValueError(
                f"line {number} holds a NUL byte, so {path.name} is not plain text; save it as CSV"
            )
    return ["\n" if COMMENT.match(line) else line for line in lines]


def _delimiter(lines: Sequence[str], given: str | None, decimal: str | None) -> str:
    if given is not None:
        given = DELIMITER_NAMES.get(given, given)
        if len(given) != 1 or given in '"\r\n':
            raise ValueError(f"delimiter must be one character, 'tab' or 'space', not {given!r}")
        return given
    last = [line.strip(" \n") for line in lines if line.strip(DELIMITERS + "\n")][-50:]  # no title down there
    candidates = [character for character in DELIMITERS if character != decimal]
    dialect = clevercsv.Detector().detect("\n".join(last), delimiters=candidates) if last else None
    return dialect.delimiter if dialect and dialect.delimiter in candidates else " "


def _rows(lines: Sequence[str], delimiter: str) -> list[Row]:
    """The rows that hold anything. A run of spaces and tabs is one delimiter where a space is."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} cannot be read ({error}); check its quotes") from None
    return [row for row in rows if any(row.cells)]


def _parts(rows: Sequence[Row], delimiter: str) -> tuple[int, list[str], list[Row]]:
    """How many rows stand above the table, its header (or none), and its rows, all of one width."""
    widths = Counter(len(row.cells) for row in reversed(rows) if any(map(is_numeral, row.cells)))
    if not widths:
        raise ValueError("the file has no rows of numbers; check it, or give the option delimiter")
    width = widths.most_common(1)[0][0]
    full = [row.cells for row in rows if len(row.cells) == width and any(map(is_numeral, row.cells))]
    numeric = [j for j in range(width) if mostly_numerals([cells[j] for cells in full])]

    def is_data(row: Row) -> bool:
        cells = [row.cells[j] for j in numeric if j < len(row.cells)]
        return len(cells) == len(numeric) and (any(map(is_numeral, cells)) or all(map(is_blank, cells)))

    first = next(n for n, row in enumerate(rows) if _all_numerals(row, numeric) or n == len(rows) - 1)
    while first and is_data(rows[first - 1]) and not _is_title(rows[first - 1], numeric):
        first -= 1
    if first == 0 and _numbers_the_columns(rows):
        first = 1
    body = [_to_width(row, width) for row in rows[first:]]
    header = _header(rows[first - 1].cells, width, numeric, delimiter) if first else []
    return first - bool(header), header, body


def _all_numerals(row: Row, numeric: Sequence[int]) -> bool:
    return all(j < len(row.cells) and is_numeral(row.cells[j]) for j in numeric)


def _is_title(row: Row, numeric: Sequence[int]) -> bool:
    """A spreadsheet pads a title with delimiters, so that it looks like a row whose numbers are missing."""
    return not any(row.cells[1:]) and not is_numeral(row.cells[0]) and not is_blank(row.cells[0])


def _numbers_the_columns(rows: Sequence[Row]) -> bool:
    """Whether the first row is pandas' header for unnamed columns: 0, 1, 2 …"""
    indexed = rows[0].cells[0] == ""
    names = rows[0].cells[indexed:]
    floats = len(rows) > 5 and all("." in cell for row in rows[1:50] for cell in row.cells)
    return names == [str(j) for j in range(len(names))] and (indexed or floats)


def _header(cells: list[str], width: int, numeric: Sequence[int], delimiter: str) -> list[str]:
    """The names in the row above the data, or none if that row is a title."""
    if width == 1:
        return [delimiter.join(cells)]
    while len(cells) > width and not cells[-1]:
        cells = cells[:-1]
    if len(cells) == width - 1 and len(cells) > 1 and numeric[-1:] == [width - 1]:
        cells = ["", *cells]  # R writes no name over its row names
    if len(cells) > width or sum(map(bool, cells)) < min(2, len(numeric)):
        return []
    return cells + [""] * (width - len(cells))


def _to_width(row: Row, width: int) -> Row:
    if len(row.cells) == width:
        return row
    if any(row.cells[width:]) or (len(row.cells) < width and not any(map(is_numeral, row.cells))):
        raise ValueError(
            f"line {row.line} has {len(row.cells)} cells where most have {width}; "
            "correct it, or give the options delimiter and decimal"
        )
    return Row(row.line, (row.cells + [""] * width)[:width])


def _could_be_one_column(body: Sequence[Row]) -> bool:
    return all(re.fullmatch(r"[-−+]?\d+,\d*", ",".join(row.cells)) for row in body)
