"""From a table to a Dataset: which columns are fitted, and which rows are points."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .. import limits, options
from ..engine import Dataset
from ..engine.arrays import Array, Indices
from .columns import Column, RawTable, Reading, place
from .labels import labels_of
from .roles import frequencies_in, holds_classes, is_mostly_empty, why_not_measured


def assemble(table: RawTable, reading: Reading, name: str = "") -> Dataset:
    """The Dataset that a table holds, with a note on everything that is left out."""
    columns = table.columns
    if not columns or not len(columns[0].values):
        raise ValueError("there are no points; give at least one row of numbers")
    if len(lengths := {len(column.values) for column in columns}) > 1:
        sizes = " and ".join(map(str, sorted(lengths)))
        raise ValueError(f"the columns differ in length ({sizes}); give one value in each for every point")

    listed = np.ndim(reading.classes) > 0
    classes = None if listed or reading.classes is None else _named(reading.classes, columns)
    counts = None if reading.counts is None else _numbers(_named(reading.counts, columns), "counts")
    if reading.columns is None:
        used, left_out = _measurements(table, classes, counts)
    else:
        used = _chosen(columns, reading.columns, counts)
        left_out = {column: "" for column in columns if column not in (*used, classes, counts)}
    if reading.classes is None:
        found = [column for column in left_out if column is table.classes or holds_classes(column, columns)]
        classes = max(found, key=lambda column: (column is table.classes, column.numeric), default=None)
    limits.check_table(len(columns[0].values), len(used), limits.COLUMNS)

    def called(column: Column) -> str:
        return column.name or f"number {columns.index(column)}"

    said = [
        f"{called(one)} ({why})" if why else called(one)
        for one, why in left_out.items()
        if one is not classes
    ]
    notes = [*table.notes, *([f"columns left out: {', '.join(said)}"] if said else [])]
    notes += [f"{role}: {called(one)}" for role, one in (("classes", classes), ("counts", counts)) if one]
    rows = _rows(table, used, counts, notes)

    labels = classes.values if classes else np.asarray(reading.classes) if listed else None
    if labels is not None:
        if labels.shape != columns[0].values.shape:
            raise ValueError(
                f"classes has shape {labels.shape}; give one label for each of {lengths.pop()} rows"
            )
        labels, about_labels = labels_of(labels[rows])
        notes += about_labels
    numbers = [columns.index(one) if table.all_measured else n for n, one in enumerate(used)]
    titles = tuple(column.title(n + 1) for column, n in zip(used, numbers, strict=True))
    return Dataset(np.array([one.values[rows] for one in used]).T, titles, labels, name, notes=tuple(notes))


def part_of(dataset: Dataset, reading: Reading) -> Dataset:
    """A Dataset with the options applied. Unless others are given, its classes stay as they are."""
    columns = [Column(name, values) for name, values in zip(dataset.columns, dataset.points.T, strict=True)]
    known = dataset.classes if reading.classes is None else None
    if known is not None:  # each row's number goes along as its label
        reading = replace(reading, classes=np.arange(len(dataset)))
    part = assemble(RawTable(columns, list(dataset.notes), all_measured=True, complete=True), reading)
    titles = [column.title(j + 1) for j, column in enumerate(columns)]
    same_rows = reading.counts is None
    return replace(
        dataset,
        points=part.points,
        columns=part.columns,
        classes=part.classes if known is None else known[part.classes],
        notes=part.notes,
        truth=dataset.truth.marginal([*map(titles.index, part.columns)])
        if dataset.truth and same_rows
        else None,
        pixels=dataset.pixels if same_rows else None,
    )


def _named(key: Any, columns: Sequence[Column]) -> Column:
    """The column with this index or name. Its unit may be left out."""
    titles = [column.title(j + 1) for j, column in enumerate(columns)]
    with_unit = {one.name.casefold(): title for one, title in zip(columns, titles, strict=True) if one.unit}
    return columns[options.column(with_unit.get(str(key).casefold(), key), titles)]


def _numbers(column: Column, option: str) -> Column:
    if not column.numeric:
        raise ValueError(
            f"column {column.name!r} is {'empty' if is_mostly_empty(column) else 'text'}, not numbers; "
            f"choose other {option} (a formula counts only if its value was saved with it)"
        )
    return column


def _chosen(columns: Sequence[Column], keys: Any, counts: Column | None) -> list[Column]:
    used = [_numbers(_named(key, columns), "columns") for key in options.several(keys)]
    if not used or len(set(used)) < len(used):
        raise ValueError("columns must name at least one column, and each only once")
    if counts in used:
        raise ValueError("the column of counts cannot be fitted too; leave it out of columns")
    return used


def _measurements(
    table: RawTable, classes: Column | None, counts: Column | None
) -> tuple[list[Column], dict[Column, str]]:
    """The columns that are fitted by default, and why each of the others is not."""
    reasons = {
        column: ""
        if table.all_measured and column.numeric
        else why_not_measured(table.columns, j, may_count_up=counts is not None)
        for j, column in enumerate(table.columns)
        if column not in (classes, counts)
    }
    used = [column for column, why in reasons.items() if not why] or [one for one in reasons if one.numeric]
    if not used:
        raise ValueError(
            "no column holds numbers to fit; check the data, or give a file's delimiter or decimal"
        )
    if not (counts or table.all_measured) and (found := frequencies_in(table.columns)) in used:
        raise ValueError(
            f"this looks like a frequency table; give the option counts={found.name!r} to repeat each row "
            "so many times, or name the columns to fit with the option columns"
        )
    return used, {column: why for column, why in reasons.items() if column not in used}


def _rows(table: RawTable, used: Sequence[Column], counts: Column | None, notes: list[str]) -> Indices:
    """The row of each point: those without a missing value, each as often as its count."""
    keep = np.ones(len(used[0].values), dtype=bool)
    for column in (*used, *([counts] if counts else [])):
        if column.fault:
            raise ValueError(column.fault)
        missing = np.isnan(column.values)
        for row in np.flatnonzero(np.isinf(column.values) | (missing & table.complete))[:1]:
            where = place(table.lines, int(row), column.title(table.columns.index(column) + 1))
            what = "NaN" if missing[row] else "infinity"
            raise ValueError(f"{where} is {what}; remove that row or give it a finite value")
        keep &= ~missing
    if not keep.any():
        raise ValueError("every row has an empty or NA cell; choose fuller columns with the columns option")
    if not keep.all():
        notes.append(f"rows left out for an empty or NA cell: {(~keep).sum()}")
    rows = np.flatnonzero(keep)
    if counts:
        return _repeated(rows, counts, table, len(used))
    if table.lines is not None and all(_ends_with_total(column.values[rows]) for column in used):
        notes.append(f"line {table.lines[rows[-1]]} left out, as the total of the others")
        return rows[:-1]
    return rows


def _ends_with_total(values: Array) -> bool:
    """Whether the last of ten or more values is the sum of the others."""
    total, largest = values[:-1].sum(), np.abs(values[:-1]).max(initial=0)
    return len(values) >= 10 and abs(total) > 2 * largest and abs(values[-1] - total) <= 1e-4 * abs(total)


def _repeated(rows: Indices, counts: Column, table: RawTable, d: int) -> Indices:
    times = counts.values[rows]
    for row in rows[(times < 0) | (times % 1 != 0)][:1]:
        raise ValueError(
            f"{place(table.lines, int(row), counts.name)} is {counts.values[row]:g}; "
            "counts must be whole numbers, 0 or more"
        )
    total = float(np.minimum(times, limits.ROWS + 1).sum())
    if not 0 < total <= limits.ROWS:
        raise ValueError(
            f"the counts must add up to between 1 and {limits.ROWS:,}, which is the limit of rows"
        )
    limits.check_table(int(total), d)
    return np.repeat(rows, times.astype(np.intp))
