"""Lines of text as a table: their delimiter, their comments and their quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from .beginnings import UNIT, Layout, Row, layout_of
from .columns import RawTable, Reading
from .numerals import is_numeral, is_quantity, unit_of
from .rows import HEAD, filled, head_of, table_of

DELIMITERS = "\t;|,"  # a tie goes to the earlier
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
# A label such as #12 or #ff0000, or an error such as #N/A, begins a row and not a comment.
COMMENT = re.compile(r"\s*(?:#(?![,;\t|]|N/A|[A-Z/0]+[!?])(?:[ #]|-?\d*\.\d|\D*$)|%+( [^,;\t]*)?$|//)")
SWITCH = re.compile(r"\b(?:(true)|false)\b", re.I)
QUOTED = re.compile(r'"([^"]*)"')
RULE = re.compile(r" *$|(?=[-=_+:|\s]*$).*[-=_]{2}")  # spaces, or a line as under a header in Markdown
# A line of whole numbers between commas, perhaps after a sign and before a unit.
WHOLE_NUMBERS = re.compile(r"\W{0,2}\d+(,[-−+]?\d*)*((?<=\d) ?[^\s\d,.]{1,3})?")


def read_delimited(written: Sequence[str], name: str, reading: Reading) -> RawTable:
    """The table in some lines. Comments become empty lines, so that line numbers hold."""
    comments = {n for n, line in enumerate(written, 1) if COMMENT.match(line)}
    lines = tuple("\n" if n in comments or RULE.match(line) else line for n, line in enumerate(written, 1))
    if not re.search(r"\d", "".join(lines[1:HEAD])):  # True and False may be all that it holds
        lines = tuple(SWITCH.sub(lambda word: "1" if word[1] else "0", line) for line in lines)
    delimiter = _delimiter(lines, reading)
    in_runs = delimiter == "\t" and _lined_up_by_tabs(head_of(_rows(lines, delimiter)))
    if in_runs:
        lines = tuple(re.sub("\t+", "\t", line.strip("\t\n")) + "\n" for line in lines)

    head = head_of(_rows(lines, delimiter))
    layout = layout_of(head, len(lines) - lines.count("\n"), delimiter, reading.header)
    begins = head[layout.first].line
    above = written[begins - 2] if begins > 1 else ""
    if not layout.names and reading.header is not False and begins - 1 in comments:
        layout = layout._replace(names=_commented_names(above, delimiter, len(layout.units)))
    if delimiter == "," and not (reading.delimiter or reading.decimal):
        _check_commas(name, head, layout, above)
    among = sum(line > begins for line in comments)
    if among:
        layout.notes.append(f"comment lines among the rows: {among}")
    between = " " if in_runs else delimiter
    return table_of(_rows(lines, delimiter), layout, between, reading.decimal, bool(reading.missing))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    return filled(_cells(lines, delimiter))


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells. Where a space is the delimiter, so is any run of spaces and tabs."""
    if delimiter == " ":
        lines = (line if '"' in line else line.partition(" # ")[0] for line in lines)
        lines = (line.replace("\t", " ").strip().rstrip(";") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    began = 1
    try:
        for cells in reader:
            if reader.line_num > began:  # a cell may have several lines, but no rows of numbers in it
                later = [line.split(delimiter) for cell in cells for line in cell.splitlines()[1:]]
                if len(later) > 20 or any(2 * sum(map(is_numeral, row)) >= len(row) for row in later):
                    raise csv.Error("a quote is never closed")
            yield began, cells
            began = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {began} cannot be read ({error}); check its quotes") from None


def _delimiter(lines: Sequence[str], reading: Reading) -> str:
    """The delimiter that the user has given, or else the likeliest."""
    if reading.delimiter is None:
        return _likeliest_delimiter(_sample_of(lines[:HEAD]), reading.decimal)
    delimiter = DELIMITER_NAMES.get(reading.delimiter, reading.delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValueError(f"delimiter must be one character, 'tab' or 'space', not {delimiter!r}")
    return delimiter


def _sample_of(lines: Sequence[str]) -> list[str]:
    """The beginnings of up to 100 lines, evenly spread. A quoted cell is 0 if it is a number, and else *."""
    lines = [line.strip(" \n")[:1000] for line in lines if line.strip(DELIMITERS + " \n")]
    stride = 1 + len(lines) // 100
    return [QUOTED.sub(lambda cell: "0" if is_quantity(cell[1]) else "*", line) for line in lines[::stride]]


def _likeliest_delimiter(lines: Sequence[str], decimal: str | None) -> str:
    """The mark that parts out the most numbers, unless it is spaces that stand between them."""
    cells = {mark: [cell.strip() for line in lines for cell in line.split(mark)] for mark in DELIMITERS}
    marks = [mark for mark in DELIMITERS if mark != decimal and len(cells[mark]) >= 1.5 * len(lines)]
    numbers = {mark: sum(map(is_quantity, cells[mark])) for mark in marks}
    best = max(marks, key=lambda mark: numbers[mark], default=",")
    most = numbers.get(best, 0)

    words = " ".join(lines).split()
    spaces_part = len(words) >= 1.5 * len(lines) and 2 * sum(map(is_numeral, words)) >= most
    # Spaces win if the mark leaves several numbers in one cell, or if every comma may be a decimal one.
    joined = any(cell and not is_numeral(cell) and all(map(is_numeral, cell.split())) for cell in cells[best])
    only_decimal = best == "," and all(is_numeral(word) and word[-1] != "," for word in words if "," in word)
    spaces_win = spaces_part and (joined or only_decimal)
    if most and not spaces_win:
        return best
    return "\t" if UNIT.fullmatch(unit_of(lines) or "") else " "  # lines like 171 cm are one column


def _lined_up_by_tabs(head: Sequence[Row]) -> bool:
    """Whether more rows agree in length once a run of tabs counts as one."""
    cells = Counter(len(row.cells) for row in head)
    values = Counter(sum(map(bool, row.cells)) for row in head)
    return max(values.values(), default=0) > max(cells.values(), default=0)


def _commented_names(comment: str, delimiter: str, width: int) -> Sequence[str]:
    """The names in a comment just above the data, where numpy's savetxt puts them."""
    text = re.sub(r"^\s*(#\s*(?!\s*of )|%+ )", "", comment)
    for between in (",", delimiter, "\t"):
        for row in head_of(_rows([text], between)):
            if width > 1 and len(row.cells) == width and not any(map(is_numeral, row.cells)):
                return row.cells
    return []


def _check_commas(name: str, head: Sequence[Row], layout: Layout, above: str) -> None:
    """Refuse whole numbers between commas that may be halves of decimal numbers."""
    body = [",".join(cell.replace(",", ".") for cell in row.cells) for row in head[layout.first :]]
    width = len(layout.units)
    if not all(WHOLE_NUMBERS.fullmatch(line) for line in body):
        return
    one_name = re.search(r"^[^,]{4,}, +(\S{1,3}|[(\[].*)\s*$", above)  # such as "height, cm"
    leading_zeros = any(re.search(r",0\d", line) for line in body)  # as in 3,05
    if width == 2 and (not layout.names or one_name or leading_zeros):
        raise ValueError(
            f"{name} may be one column with decimal commas or two columns of whole numbers; "
            "settle it with the option decimal=',' for one or delimiter=',' for two"
        )
    named = sum(map(bool, head[layout.first - 1].cells)) if layout.first else 0
    if 1 < named < width - 1 and all(all(row.cells) for row in head[layout.first :]):
        raise ValueError(
            f"{name} has {named} names over {width} cells, perhaps from decimal commas between commas; "
            "save it with semicolons, or give the option delimiter=',' if they are whole numbers"
        )
