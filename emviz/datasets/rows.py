"""Rows of cells to columns, a batch at a time, so that a large file never lies in memory as cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from .. import limits
from ..options import listed
from .beginnings import Layout, Row
from .columns import Column, RawTable, with_points_as_rows
from .footers import without_footer
from .numerals import decimal_mark, is_quantity, read_cells

HEAD = 2000  # rows from which a table's layout is judged
BATCH = 20_000  # cells


def filled(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """The numbered rows that hold anything."""
    set_apart = 0
    for line, cells in rows:
        if "".join(cells).strip():
            yield Row(line, cells, set_apart)
            set_apart = 0
        elif cells:  # a row of empty cells, and not merely a blank line
            set_apart += 1


def head_of(rows: Iterable[Row]) -> list[Row]:
    """The first rows, without spaces round their cells."""
    head = []
    for row in islice(rows, HEAD):
        limits.check_table(0, len(row.cells))
        head.append(row._replace(cells=[" ".join(cell.split()) for cell in row.cells]))
    return head


def table_of(
    rows: Iterable[Row], layout: Layout, delimiter: str, decimal: str | None, keeps_gaps: bool = False
) -> RawTable:
    """The table with this layout. A column without a name or any value is dropped."""
    width = len(layout.units)
    notes = [*layout.notes]
    count = 0
    lines = []
    names = layout.names or [""] * width
    pieces = [list[Column]() for _ in range(width)]
    rows = without_footer(islice(rows, layout.first, None), layout, bool(delimiter), keeps_gaps, notes)
    if keeps_gaps:
        rows = _with_empty_rows(rows, layout, delimiter, notes)
    while batch := list(islice(rows, 1 + BATCH // width)):
        count += len(batch)
        limits.check_table(count, width)
        lines.append(np.array([row.line for row in batch], dtype=np.int32))
        cells = (row.cells if len(row.cells) == width else _to_width(row, width, delimiter) for row in batch)
        columns = list(zip(*cells, strict=True))
        last = batch[-1]
        if decimal is None:
            numeric = [column for column, unit in zip(columns, layout.units, strict=True) if unit is not None]
            decimal = decimal_mark(numeric, delimiter)
        for piece, name, column, unit in zip(pieces, names, columns, layout.units, strict=True):
            piece.append(read_cells(name, column, unit, decimal or ".", lines[-1]))

    joined = (Column.joined(pieces.pop(0)) for _ in range(width))  # popped, to free their memory
    table = [column for column in joined if column.name or column.numeric or any(column.values)]
    if not names[0] and max(2, len(last.cells)) < len(table):
        raise ValueError(
            f"line {last.line}, the last, has {len(last.cells)} cells where most have {width}; if the "
            "numbers are one list, put each on a line of its own, and otherwise complete or remove it"
        )
    return with_points_as_rows(RawTable(table, notes, np.concatenate(lines)))


def _with_empty_rows(rows: Iterable[Row], layout: Layout, delimiter: str, notes: list[str]) -> Iterator[Row]:
    """The rows, and those of empty cells among them. A note names any whose gaps cannot be placed."""
    width = len(layout.units)
    short = []
    for n, row in enumerate(rows):
        if n or layout.names:  # or else they stand above the table
            yield from (Row(line, [""] * width) for line in range(row.line - row.set_apart, row.line))
        if delimiter == " " and len(row.cells) < width:
            short.append(str(row.line))
        yield row
    if short:
        notes.append(
            f"lines read as empty, since spaces do not tell which values they lack: {listed(short)}; "
            "write NA in their gaps"
        )


def _to_width(row: Row, width: int, delimiter: str) -> Sequence[str]:
    """A row's cells, with its missing ones blank. Between spaces, which are missing cannot be told."""
    cells = [cell.strip() for cell in row.cells]
    if any(cells[width:]) or (len(cells) < width and not any(map(is_quantity, cells))):
        raise ValueError(
            f"line {row.line} has {len(cells)} cells where most have {width}; "
            "correct or remove it, or give the options delimiter and decimal"
        )
    if len(cells) >= width:
        return cells[:width]
    if delimiter == " ":
        return [""] * width
    return cells + [""] * (width - len(cells))
