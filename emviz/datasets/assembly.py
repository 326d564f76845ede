"""From a table to a Dataset: which columns are fitted, and which rows are points."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import limits, options
from ..engine.arrays import Array, Indices
from ..results import Dataset
from ..results.column_names import places_of
from ..results.dataset import Origin
from .columns import Column, RawTable, Reading, place
from .labels import labels_of, with_unknown_missing
from .roles import (
    are_counts,
    frequencies_in,
    holds_classes,
    is_coded,
    is_mostly_empty,
    is_named_as_classes,
    restates,
    why_not_measured,
    with_switches_as_numbers,
)


def assemble(table: RawTable, reading: Reading, name: str = "") -> Dataset:
    """The Dataset that a table holds, with a note on everything that is left out."""
    columns = table.columns
    if not columns or not len(columns[0].values):
        raise ValueError("there are no points; give at least one row of numbers")
    if len(lengths := {len(column.values) for column in columns}) > 1:
        sizes = " and ".join(map(str, sorted(lengths)))
        raise ValueError(f"the columns differ in length ({sizes}); give one value in each for every point")

    reading = reading.for_table(_titles(columns))
    table = replace(table, columns=(columns := with_switches_as_numbers(columns, reading)))
    listed = np.ndim(reading.classes) > 0
    classes = None if listed or reading.classes is None else _named(reading.classes, columns)
    known = None if reading.known is None else _named(reading.known, columns)
    counts = None if reading.counts is None else _numbers(_named(reading.counts, columns), "counts")
    if reading.columns is None:
        used, left_out = _measurements(table, {classes, known}, counts)
    else:
        used = _chosen(columns, reading.columns, counts)
        left_out = {column: "" for column in columns if column not in (*used, classes, known, counts)}
    limits.check_table(len(columns[0].values), len(used), limits.COLUMNS)
    found = [column for column in left_out if column is table.classes or holds_classes(column, columns)]
    if reading.classes is None:
        classes = max(found, key=lambda column: (column is table.classes, column.numeric), default=known)

    left_out = {column: why for column, why in left_out.items() if column is not classes}
    notes = [
        *table.notes,
        *_notes(
            columns, left_out, {"classes": classes, "labels for the option known": known, "counts": counts}
        ),
    ]
    rows = _rows(table, used, counts, notes)
    titles = dict(zip(columns, _titles(columns), strict=True))
    if listed:
        labels = _listed_labels(reading.classes, len(columns[0].values), rows, notes)
    elif known and classes is known:
        labels = _labels(with_unknown_missing(known.values[rows]), notes)
    elif classes in found:
        labels = _found_labels(classes, columns, titles[classes], rows, notes)
    else:
        labels = _labels(classes.values[rows], notes) if classes else None

    numbers = [columns.index(one) if table.all_measured else n for n, one in enumerate(used)]
    return Dataset(
        np.array([one.values[rows] for one in used]).T,
        tuple(column.title(n + 1) for column, n in zip(used, numbers, strict=True)),
        labels,
        name,
        notes=tuple(notes),
        label_columns={titles[one]: one.values[rows] for one in (*found, classes, known) if one},
        origin=Origin(columns_chosen=reading.columns is not None),
    )


def part_of(dataset: Dataset, reading: Reading) -> Dataset:
    """A Dataset with the options applied. Unless others are given, its classes stay as they are."""
    columns = [Column(name, values) for name, values in zip(dataset.columns, dataset.points.T, strict=True)]
    if reading.known is not None and places_of([str(reading.known)], list(dataset.label_columns)):
        reading = replace(reading, known=None)  # it has been set aside already
    carried = reading.classes is None
    numbered = replace(reading, classes=np.arange(len(dataset)))  # each row's number goes along as its label
    table = RawTable(columns, list(dataset.notes), all_measured=True, complete=True)
    part = assemble(table, numbered if carried else reading)
    rows = part.classes if carried else assemble(table, numbered).classes
    classes = part.classes
    if carried and dataset.classes is not None:
        classes = dataset.classes[rows]
    elif carried:  # known labels stand in for them, as they do in a table
        known = map(with_unknown_missing, part.label_columns.values())
        classes = next((labels_of(values)[0] for values in known), None)
    same_rows = reading.counts is None
    titles = _titles(columns)
    truth = dataset.truth if same_rows else None
    return replace(
        dataset,
        points=part.points,
        columns=part.columns,
        classes=classes,
        notes=part.notes,
        truth=truth and truth.marginal([*map(titles.index, part.columns)]),
        pixels=dataset.pixels if same_rows else None,
        label_columns={name: values[rows] for name, values in dataset.label_columns.items()}
        | {**part.label_columns},
        origin=replace(
            dataset.origin, columns_chosen=dataset.origin.columns_chosen or part.origin.columns_chosen
        ),
    )


def _titles(columns: Sequence[Column]) -> list[str]:
    return [column.title(j + 1) for j, column in enumerate(columns)]


def _notes(
    columns: Sequence[Column], left_out: dict[Column, str], roles: dict[str, Column | None]
) -> list[str]:
    """What is said of the columns that are not fitted."""

    def called(column: Column) -> str:
        return column.name or f"number {columns.index(column)}"

    said = [f"{called(one)} ({why})" if why else called(one) for one, why in left_out.items()]
    notes = [f"columns left out: {options.listed(said)}"] if said else []
    return notes + [f"{role}: {called(one)}" for role, one in roles.items() if one]


def _labels(values: NDArray[Any], notes: list[str]) -> NDArray[Any] | None:
    labels, about_labels = labels_of(values)
    notes += about_labels
    return labels


def _listed_labels(given: Any, count: int, rows: Indices, notes: list[str]) -> NDArray[Any] | None:
    values = np.asarray(given)
    if values.shape != (count,):
        raise ValueError(f"classes has shape {values.shape}; give one label for each of {count} rows")
    return _labels(values[rows], notes)


def _found_labels(
    column: Column, table: Sequence[Column], title: str, rows: Indices, notes: list[str]
) -> NDArray[Any] | None:
    """The classes that nobody has named. Where they are coded, -1 means none, unless it is on a scale."""
    values = column.values[rows]
    if not is_coded(column, table):
        return _labels(values, notes)
    if np.nanmin(values) == -1 and set(values.tolist()) != {-1, 1}:
        labels = _labels(with_unknown_missing(values), notes)
        notes.append(f"to let the labels guide the fit, give --known {title}")
        return labels
    if not is_named_as_classes(column):
        notes.append(f"if {title} is a measurement, name the columns to fit with the option columns")
    return _labels(values, notes)


def _named(key: Any, columns: Sequence[Column]) -> Column:
    """The column with this index or name. Its unit may be left out."""
    titles = _titles(columns)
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
    table: RawTable, labels: Collection[Column | None], counts: Column | None
) -> tuple[list[Column], dict[Column, str]]:
    """The columns that are fitted by default, and why each of the others is not."""
    reasons = {
        column: ""
        if table.all_measured and column.numeric
        else why_not_measured(table.columns, j, may_count_up=counts is not None)
        for j, column in enumerate(table.columns)
        if column not in (*labels, counts)
    }
    reasons |= {one: "shares or sums of the counts" for one in reasons if counts and restates(one, counts)}
    used = [column for column, why in reasons.items() if not why] or [one for one in reasons if one.numeric]
    if not used:
        raise ValueError(
            "no column holds numbers to fit; check the data, or give a file's delimiter or decimal"
        )
    if not (counts or table.all_measured):
        _ask_about_frequencies(table.columns, used)
    return used, {column: why for column, why in reasons.items() if column not in used}


def _ask_about_frequencies(columns: Sequence[Column], used: Sequence[Column]) -> None:
    found = frequencies_in(columns)
    if not found or not (found in used or is_coded(found, columns)):
        return
    name = found.title(columns.index(found) + 1)
    first = "" if are_counts(found) else f"turn the shares in {name!r} into whole numbers of points and "
    raise ValueError(
        f"this looks like a frequency table; {first}give the option counts={name!r} to repeat each row "
        "so many times, or name the columns to fit with the option columns"
    )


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
    total = values[:-1].sum()
    largest = np.abs(values[:-1]).max(initial=0)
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
