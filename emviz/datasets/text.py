"""A text file as rows of cells: its encoding, its delimiter and its comments."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import charset_normalizer
import clevercsv

from .. import limits
from .columns import Column
from .footers import without_footer
from .headers import Row, parts
from .numerals import is_numeral
from .rows import HEAD, columns_of, tidy

ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp950", "gb18030", "cp1252"]
DELIMITERS = ",;\t| "
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
# A label such as #12 or #ff0000, or an error such as #N/A, begins a row and not a comment.
COMMENT = re.compile(r"\s*(?:#(?![,;\t|]|N/A|[A-Z/0]+[!?])(?:[ #]|-?\d*\.\d|\D*$)|%%? [^,;\t]*$|//)")
LONGEST_LINE = 1_000_000


def read_text_table(
    path: Path, delimiter: str | None, decimal: str | None, encoding: str | None, header: bool | None
) -> tuple[list[Column], list[str]]:
    """The columns of a file, and notes on what was skipped. Its first lines settle how all are read."""
    notes: list[str] = []
    comments: list[int] = []
    lines = _lines(path, encoding, notes)
    top = list(islice(lines, HEAD))
    separator = _delimiter([line for line in top if not COMMENT.match(line)], delimiter, decimal)
    rows = without_footer(_rows(_without_comments(chain(top, lines), comments), separator), notes)
    above, names, body = parts(tidy(islice(rows, HEAD)), separator, header)
    over = top[body[0].line - 2] if 1 < body[0].line <= len(top) else ""
    if not names and header is not False:
        names = _commented_header(over, separator, len(body[0].cells))
    if separator == "," and not (delimiter or decimal):
        _check_commas(path.name, names, over, body)

    table = columns_of(names, body, rows, separator, decimal)
    among = sum(line > body[0].line for line in comments)
    notes += [f"lines skipped above the table: {above}"] * bool(above)
    return table, notes + [f"comment lines among the rows: {among}"] * bool(among)


def _lines(path: Path, encoding: str | None, notes: list[str]) -> Iterator[str]:
    _count_lines(path)
    raw = path.read_bytes()
    best = charset_normalizer.from_bytes(
        raw, steps=1, cp_isolation=[encoding] if encoding else ENCODINGS
    ).best()
    if best is None:
        tried = f"in the encoding {encoding!r}" if encoding else "in a known encoding"
        raise ValueError(
            f"{path.name} is not text {tried}; save it as UTF-8 CSV, or give the option encoding"
        )
    text = io.TextIOWrapper(io.BytesIO(raw), best.encoding)
    if not (encoding or best.encoding.startswith("utf") or raw.isascii()):
        notes.append(f"encoding taken to be {best.encoding}")
    del best  # it holds a decoded copy
    for number, line in enumerate(text, 1):
        if "\0" in line:
            raise ValueError(
                f"line {number} holds a NUL byte, so {path.name} is not plain text; "
                "save it as UTF-8 CSV, or give the option encoding, such as utf-16-le"
            )
        if len(line) > LONGEST_LINE:
            raise ValueError(
                f"line {number} has over {LONGEST_LINE:,} characters; give one line for each point"
            )
        yield line if number > 1 else line.removeprefix("\ufeff")


def _count_lines(path: Path) -> None:
    """Refuse too many rows without holding them. The slack is for titles and blank lines."""
    count = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            count += block.count(b"\n") or block.count(b"\r")
            limits.check_table(count - HEAD, 0)


def _without_comments(lines: Iterable[str], comments: list[int]) -> Iterator[str]:
    """Comments become empty lines, so that line numbers hold. Theirs are added to `comments`."""
    variables = 0
    for number, line in enumerate(lines, 1):
        if line.lstrip()[:1] not in "#%/" or not COMMENT.match(line):
            yield line
            continue
        comments.append(number)
        variables += line.startswith("# type: ")
        if variables > 1:
            raise ValueError("this file of Octave's holds several variables; save only the matrix of points")
        yield "\n"


def _delimiter(lines: Sequence[str], given: str | None, decimal: str | None) -> str:
    if given is not None:
        given = DELIMITER_NAMES.get(given, given)
        if len(given) != 1 or given in '"\r\n':
            raise ValueError(f"delimiter must be one character, 'tab' or 'space', not {given!r}")
        return given
    last = [line.strip(" \n") for line in lines if line.strip(DELIMITERS + "\n")][-50:]  # no title down there
    last = last[-max(1, 50_000 // max(map(len, last), default=1)) :]  # of long lines, a few are enough
    candidates = [character for character in DELIMITERS if character != decimal]
    dialect = clevercsv.Detector().detect("\n".join(last)[:100_000], delimiters=candidates) if last else None
    return dialect.delimiter if dialect and dialect.delimiter in candidates else " "


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything. A run of spaces and tabs is one delimiter where a space is."""
    if delimiter == " ":
        lines = (
            line.replace("\t", " ").partition(" # " if '"' not in line else "\0")[0].strip() + "\n"
            for line in lines
        )
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    began = 1
    try:
        for cells in reader:
            if reader.line_num > began + 20 or (reader.line_num > began and _swallows_rows(cells, delimiter)):
                raise csv.Error("a quote is never closed")
            if any(cells):
                yield began, cells
            began = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {began} cannot be read ({error}); check its quotes") from None


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a cell of several lines has rows of numbers in it."""
    later = (line.split(delimiter) for cell in cells for line in cell.splitlines()[1:])
    return any(sum(map(is_numeral, pieces)) >= max(1, len(pieces) / 2) for pieces in later)


def _commented_header(line: str, delimiter: str, width: int) -> list[str]:
    """The names in a comment just above the data, where numpy's savetxt puts them."""
    text = re.sub(r"^\s*#\s*(?!\s*of )", "", line) if COMMENT.match(line) else ""
    for rows in (tidy(_rows([text], between)) for between in (",", delimiter)):
        if rows and len(names := rows[0].cells) == width > 1 and not any(map(is_numeral, names)):
            return names
    return []


def _check_commas(name: str, names: Sequence[str], header: str, body: Sequence[Row]) -> None:
    """Whole numbers between commas may be halves of decimal numbers, unless a header fits them."""
    if not all(re.fullmatch(r"[-−+]?\d+,\d*(,[-−+]?\d*)*", ",".join(row.cells)) for row in body):
        return
    width, named = len(body[0].cells), sum(map(bool, names))
    padded = any(re.match(r"0\d", row.cells[1]) for row in body)
    if width == 2 and (
        not names or padded or (re.search(r", +(\S{1,3}|[(\[].*)\s*$", header) and len(names[0]) > 3)
    ):
        raise ValueError(
            f"{name} may be one column with decimal commas or two columns of whole numbers; "
            "settle it with the option decimal=',' for one or delimiter=',' for two"
        )
    if 0 < named < width - 1 and all(all(row.cells) for row in body):
        raise ValueError(
            f"{name} has {named} names over {width} cells, perhaps from decimal commas between commas; "
            "save it with semicolons, or give the option delimiter=',' if they are whole numbers"
        )
