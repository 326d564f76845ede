"""A text file as columns: its encoding, its delimiter and its comments."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import charset_normalizer
import clevercsv

from .. import options
from .columns import Column
from .headers import Row, parts
from .numerals import decimal_mark, is_numeral, mostly_numerals, read_column

ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp950", "gb18030", "cp1252"]
DELIMITERS = ",;\t| "
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
NOT_TEXT = {".xlsx", ".xls", ".ods", ".npy", ".npz", ".mat", ".parquet", ".json", ".zip", ".gz"}
COMMENT = re.compile(r"\s*(?:#(?![,;\t|]|N/A)|%%? [^,;\t]*$|//)")


def read_text_table(
    path: Path, delimiter: str | None, decimal: str | None, encoding: str | None, header: bool | None
) -> tuple[list[Column], list[str]]:
    """The columns of a file, and notes on what was skipped."""
    if path.suffix.lower() in NOT_TEXT:
        raise ValueError(f"cannot read {path.suffix} files; save the table as CSV")
    decimal = decimal and options.choice("decimal mark", decimal, ".,")
    whole = _lines(path, encoding)
    lines = ["\n" if COMMENT.match(line) else line for line in whole]  # blanked, so that line numbers hold
    separator = _delimiter(lines, delimiter, decimal)
    above, names, body = parts(_rows(lines, separator), separator, header)
    if not names and header is not False and body[0].line > 1:
        names = _commented_header(whole[body[0].line - 2], separator, len(body[0].cells))

    if separator == "," and not (delimiter or decimal or names) and _could_be_one_column(body):
        raise ValueError(
            f"{path.name} may be one column with decimal commas or two columns of whole numbers; "
            "settle it with the option decimal=',' for one or delimiter=',' for two"
        )
    cells = list(zip(*(row.cells for row in body), strict=True))
    mark = decimal or decimal_mark([column[:5000] for column in cells if mostly_numerals(column)], separator)
    numbers = [row.line for row in body]
    table = [
        read_column(name, column, mark, numbers)
        for name, column in zip(names or [""] * len(cells), cells, strict=True)
        if name or any(column)
    ]
    return table, [f"lines skipped above the table: {above}"] if above else []


def _lines(path: Path, encoding: str | None) -> list[str]:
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
    return lines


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


def _commented_header(line: str, delimiter: str, width: int) -> list[str]:
    """The names in a comment just above the data, where numpy's savetxt puts them."""
    rows = _rows([re.sub(r"^\s*#\s*(?!\s*of )", "", line)], delimiter) if COMMENT.match(line) else []
    names = rows[0].cells if rows else []
    return names if len(names) == width > 1 and not any(map(is_numeral, names)) else []


def _could_be_one_column(body: Sequence[Row]) -> bool:
    return all(re.fullmatch(r"[-−+]?\d+,\d*", ",".join(row.cells)) for row in body)
