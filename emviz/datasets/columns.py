"""Which columns of a table are features, which holds the classes, and which rows are usable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import limits, options
from ..engine import Dataset
from ..engine.arrays import Mask
from .footers import unlabelled

MOST_CLASSES = 20
IDENTIFIER = re.compile(
    r"|#|№|(?-i:[Nn][or])\.?|index|row(\W?names?)?|unnamed: \d+|(.*[\W_])?(id|zip|postcode|date|timestamp)"
    r"|.*(?-i:[a-z]I[Dd])|.*[\W_]n[or]\.?|номер|дата|№.*|.*(編號|编号|學號|学号|序號|序号|日期)",
    re.I,
)


@dataclass(frozen=True)
class Column:
    """A column of floats or of text."""

    name: str
    values: NDArray[Any]
    lines: NDArray[Any] | None = None  # where each value stands in its file
    blank: Mask | None = None  # a file's empty and NA cells
    fault: str = ""  # why this column of numbers cannot be used

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    def place(self, row: int) -> str:
        """Where a cell is, in words."""
        where = f"row {row}" if self.lines is None else f"line {self.lines[row]}"
        return f"{where}, column {self.name!r}" if self.name else where


def assemble(
    table: Sequence[Column], columns: Any, classes: Any, *, name: str = "", notes: Sequence[str] = ()
) -> Dataset:
    """The Dataset that a table holds, with a note on everything that is left out."""
    if not table or not len(table[0].values):
        raise ValueError("there are no points; give at least one row of numbers")
    if len({len(column.values) for column in table}) > 1:
        raise ValueError("the columns differ in length; give one value in each for every point")
    names = [column.name or f"x{j + 1}" for j, column in enumerate(table)]

    label = None
    if classes is None:
        label = next((j for j, column in enumerate(table) if _holds_classes(column)), None)
    elif np.ndim(classes) == 0:
        label = options.column(classes, names)
    labels = classes if label is None else _labels(table[label])

    used = _features(table, label) if columns is None else _chosen(table, columns, names)
    limits.check_table(len(table[0].values), len(used), limits.COLUMNS)
    keep = _complete_rows([table[j] for j in used])
    if labels is not None and np.shape(labels) != keep.shape:
        raise ValueError(f"classes has shape {np.shape(labels)}; give one label for each of {len(keep)} rows")

    notes = [*notes, *_left_out(table, used, label, chosen=columns is not None)]
    if not keep.all():
        notes.append(f"rows left out for an empty or NA cell: {(~keep).sum()}")
    rows = slice(None) if keep.all() else keep  # a slice copies nothing
    points = np.array([table[j].values[rows] for j in used]).T
    lines = table[0].lines
    if lines is not None and (extra := unlabelled(points, keep, any(column.name for column in table))):
        notes.append(f"line {lines[extra[0]]} left out, as {extra[1]}")
        points, keep[extra[0]] = points[np.flatnonzero(keep) != extra[0]], False
    return Dataset(
        points,
        tuple(table[j].name or f"x{n + 1}" for n, j in enumerate(used)),
        None if labels is None else np.asarray(labels)[keep],
        name,
        notes=tuple(notes),
    )


def _left_out(table: Sequence[Column], used: Sequence[int], label: int | None, *, chosen: bool) -> list[str]:
    """Notes on the columns that are not fitted, and why."""

    def called(j: int) -> str:
        return table[j].name or f"number {j}"

    def why(column: Column) -> str:
        if _mostly_empty(column):
            return "mostly empty"
        return "identifiers or dates" if column.numeric else "mostly not numbers"

    others = [j for j in range(len(table)) if j not in used and j != label]
    said = ", ".join(called(j) if chosen else f"{called(j)} ({why(table[j])})" for j in others)
    return [f"columns left out: {said}"] * bool(others) + (
        [] if label is None else [f"classes: {called(label)}"]
    )


def _mostly_empty(column: Column) -> bool:
    empty = column.values == "" if not column.numeric else column.blank
    return empty is not None and not column.fault and bool(empty.mean() > 0.5)


def _features(table: Sequence[Column], label: int | None) -> list[int]:
    numeric = [j for j, column in enumerate(table) if column.numeric and j != label]
    if not numeric:
        raise ValueError("no column holds numbers; check the file, or give its delimiter or decimal mark")
    named = any(column.name for column in table)
    return [
        j
        for j in numeric
        if not (
            _counts_rows(table[j], j == 0 or (j, table[0].name, table[j].name) == (1, "", "X"), named)
            or _mostly_empty(table[j])
        )
    ] or numeric


def _chosen(table: Sequence[Column], columns: Any, names: Sequence[str]) -> list[int]:
    used = [options.column(key, names) for key in options.several(columns)]
    if not used or len(set(used)) < len(used):
        raise ValueError("columns must name at least one column, and each only once")
    for j in used:
        if not table[j].numeric:
            raise ValueError(
                f"column {names[j]!r} is {'empty' if _mostly_empty(table[j]) else 'text'}, not numbers; "
                "choose other columns (a formula counts only if its value was saved with it)"
            )
    return used


def _complete_rows(features: Sequence[Column]) -> Mask:
    """The rows without a blank cell. Any other value that is not a finite number is an error."""
    keep = np.ones(len(features[0].values), dtype=bool)
    for column in features:
        if column.fault:
            raise ValueError(column.fault)
        present = np.ones_like(keep) if column.blank is None else ~column.blank
        for row in np.flatnonzero(present & ~np.isfinite(column.values))[:1]:
            what = "NaN" if np.isnan(column.values[row]) else "infinity"
            raise ValueError(f"{column.place(int(row))} is {what}; remove that row or give it a finite value")
        keep &= present
    if not keep.any():
        raise ValueError("every row has an empty or NA cell; choose fuller columns with the columns option")
    return keep


def _counts_rows(column: Column, first: bool, named: bool) -> bool:
    """Whether a column holds identifiers: by its name, by counting from 0 or 1, or as dates."""
    values = column.values[~np.isnan(column.values)]
    if not len(values) or not np.array_equal(values, np.round(values)) or np.isinf(values).any():
        return False
    if named and IDENTIFIER.fullmatch(column.name) and (first or column.name):
        return True
    order = np.sort(values) if first else values  # a first column of row numbers may have been shuffled
    counts = (first or named) and order[0] in (0, 1) and (np.diff(order) == 1).all()
    return len(values) >= 10 and bool(counts or _are_dates(values))


def _are_dates(values: NDArray[Any]) -> bool:
    """Whether whole numbers are all like 20240131."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return bool(
        ((year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all()
    )


def _holds_classes(column: Column) -> bool:
    if column.numeric or _mostly_empty(column):
        return False
    distinct = set(column.values.tolist()) - {""}
    dates = all(re.match(r"\d+[-/.]\d+[-/.]\d+", value) for value in distinct)
    return 2 <= len(distinct) <= min(MOST_CLASSES, len(column.values) // 2) and not dates


def _labels(column: Column) -> NDArray[Any]:
    if not column.numeric:
        return column.values.astype(str)
    whole = np.isfinite(column.values).all() and not (column.values % 1).any()
    return column.values.astype(np.int64) if whole else column.values
