"""Weka's ARFF: a list of attributes above rows of cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from .beginnings import Layout, Row
from .columns import RawTable
from .roles import is_named_as_classes
from .rows import table_of

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|\w+)", re.I)
VALUES = re.compile(rf"(?:{QUOTED}|[^%{{])*")  # a row, without the comment or the weight that may end it
BEFORE_COMMA = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*,")
WORD = re.compile(rf"{QUOTED}|\S+")
NUMERIC = ("numeric", "real", "integer")
NOMINAL = "{"  # such an attribute lists its values in braces


def read_arff(lines: Sequence[str], name: str) -> RawTable:
    """The table. Its classes are the nominal attribute that is named so, or else a nominal last one."""
    numbered = enumerate(lines, 1)
    names = list[str]()
    kinds = list[str]()
    for _, line in numbered:
        if attribute := ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            kinds.append(attribute[2].lower())
        elif line.strip().lower().startswith("@data"):
            break
    every_row = (_row(number, line, len(names)) for number, line in numbered)  # those after @data
    rows = (row for row in every_row if row.cells)
    first = next(rows, None) if names else None
    if first is None:
        raise ValueError(f"{name} has no rows; an ARFF file needs @attribute lines, then @data and the rows")
    layout = Layout(0, names, ["" if kind in NUMERIC else None for kind in kinds], [])
    table = table_of(chain([first], rows), layout, ",", ".")
    nominal = [column for column, kind in zip(table.columns, kinds, strict=True) if kind == NOMINAL]
    classes = [column for column in nominal if is_named_as_classes(column)]
    if kinds[-1] == NOMINAL:
        classes.append(nominal[-1])
    return replace(table, classes=classes[0] if classes else None)


def _row(number: int, line: str, width: int) -> Row:
    if line.lstrip().startswith("{"):
        raise ValueError(f"line {number} is in sparse ARFF, which emviz does not read; save every value")
    values = VALUES.findall(line)[0].strip().removesuffix(",")
    has_commas = "," in re.sub(QUOTED, "", values)
    written = BEFORE_COMMA.findall(values + ",") if has_commas else WORD.findall(values)
    cells = [_unquoted(cell) for cell in written]
    if len(cells) not in (0, width):
        raise ValueError(
            f"line {number} has {len(cells)} values for {width} attributes; correct or remove it"
        )
    return Row(number, cells)


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(r"(['\"]).*\1", cell) else cell
