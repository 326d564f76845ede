"""Rows of cells to columns, a batch at a time, so that a large file never lies in memory as cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from .. import limits
from .columns import Column
from .headers import Row, to_width
from .numerals import decimal_mark, mostly_numerals, read_numbers

HEAD = 2000  # rows from which a table's layout is judged
BATCH = 100_000  # cells

Rows = Iterator[tuple[int, list[str]]]  # each with its line number


def tidy(rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """The rows that hold anything, without spaces round their cells."""
    tidied = []
    for line, cells in rows:
        limits.check_table(0, len(cells))
        if any(stripped := [" ".join(cell.split()) for cell in cells]):
            tidied.append(Row(line, stripped))
    return tidied


def columns_of(
    names: Sequence[str], head: list[Row], rest: Rows, delimiter: str, decimal: str | None
) -> list[Column]:
    """The columns of a table's first rows and all the rest. One without a name or any value is dropped."""
    width, count = len(head[0].cells), 0
    names = names or [""] * width
    numeric = [mostly_numerals([row.cells[j] for row in head]) for j in range(width)]
    pieces: list[list[Column]] = [[] for _ in range(width)]
    lines = []
    batch: Sequence[tuple[int, list[str]]] = head
    while batch:
        if any(len(cells) != width for _, cells in batch):
            batch = [to_width(row, width, delimiter) for row in tidy(batch)]
        limits.check_table(count := count + len(batch), width)
        lines.append(np.array([line for line, _ in batch], dtype=np.int32))
        cells = list(zip(*(cells for _, cells in batch), strict=True))
        decimal = decimal or decimal_mark([c for j, c in enumerate(cells) if numeric[j]], delimiter)
        for j, column in enumerate(cells):
            if numeric[j]:
                pieces[j].append(read_numbers(names[j], column, decimal or ".", lines[-1]))
            else:
                words = {cell: " ".join(cell.split()) for cell in set(column)}  # each is held once
                pieces[j].append(Column(names[j], np.array([words[cell] for cell in column], dtype=object)))
        batch = list(islice(rest, 1 + BATCH // width))

    table, all_lines = [], np.concatenate(lines)
    for name, own in zip(names, pieces, strict=True):
        values = np.concatenate([piece.values for piece in own])
        blanks = [piece.blank for piece in own if piece.blank is not None]
        fault = next((piece.fault for piece in own if piece.fault), "")
        if name or values.dtype != object or any(values):
            table.append(Column(name, values, all_lines, np.concatenate(blanks) if blanks else None, fault))
        own.clear()
    return table
