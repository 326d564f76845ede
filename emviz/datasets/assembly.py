"""From a table to a Dataset: which columns are fitted, and which rows are points."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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


class Roles(NamedTuple):
    """What each column of a table is for."""

    used: list[Column]  # those that are fitted
    left_out: dict[Column, str]  # with the reason for each, if there is one
    classes: Column | None
    known: Column | None
    counts: Column | None
    found: list[Column]  # those that look like classes, though no option names them


def assemble(table: RawTable, reading: Reading, name: str = "") -> Dataset:
    """The Dataset that a table holds, with a note on everything that is left out."""
    _check_lengths(table.columns)
    reading = reading.for_table(_titles(table.columns))
    columns = with_switches_as_numbers(table.columns, reading)
    table = replace(table, columns=columns)
    titles = dict(zip(columns, _titles(columns), strict=True))

    roles = _roles(table, reading)
    notes = [*table.notes, *_notes(columns, roles)]
    rows = _rows(table, roles.used, roles.counts, notes)
    if np.ndim(reading.classes) > 0:
        labels = _listed_labels(reading.classes, len(columns[0].values), rows, notes)
    elif roles.classes is None:
        labels = None
    elif roles.classes is roles.known:
        labels = _labels(with_unknown_missing(roles.classes.values[rows]), notes)
    elif roles.classes in roles.found:
        labels = _found_labels(roles.classes, columns, titles[roles.classes], rows, notes)
    else:
        labels = _labels(roles.classes.values[rows], notes)

    # An array's unnamed columns are numbered by their places in it, and a table's among those fitted.
    names = [titles[one] for one in roles.used] if table.all_measured else _titles(roles.used)
    with_labels = [one for one in (*roles.found, roles.classes, roles.known) if one]
    return Dataset(
        np.array([one.values[rows] for one in roles.used]).T,
        tuple(names),
        labels,
        name,
        notes=tuple(notes),
        label_columns={titles[one]: one.values[rows] for one in with_labels},
        origin=Origin(columns_chosen=reading.columns is not None),
    )


def part_of(dataset: Dataset, reading: Reading) -> Dataset:
    """A Dataset with the options applied. Unless others are given, its classes stay as they are."""
    columns = [Column(name, values) for name, values in zip(dataset.columns, dataset.points.T, strict=True)]
    table = RawTable(columns, list(dataset.notes), all_measured=True, complete=True)
    if reading.known is not None and places_of([str(reading.known)], list(dataset.label_columns)):
        reading = replace(reading, known=None)  # it has been set aside already

    # Each row's number goes along as its label, and so tells which row each point has come from.
    part = assemble(table, replace(reading, classes=np.arange(len(dataset))))
    rows = part.classes
    if reading.classes is not None:
        part = assemble(table, reading)
        classes = part.classes
    elif dataset.classes is not None:
        classes = dataset.classes[rows]
    elif part.label_columns:  # known labels stand in for classes, as they do in a table
        known = next(iter(part.label_columns.values()))
        classes, _ = labels_of(with_unknown_missing(known))
    else:
        classes = None

    same_rows = reading.counts is None
    truth = None
    if same_rows and dataset.truth:
        titles = _titles(columns)
        truth = dataset.truth.marginal([titles.index(name) for name in part.columns])
    label_columns = {name: values[rows] for name, values in dataset.label_columns.items()}
    columns_chosen = dataset.origin.columns_chosen or part.origin.columns_chosen
    return replace(
        dataset,
        points=part.points,
        columns=part.columns,
        classes=classes,
        notes=part.notes,
        truth=truth,
        pixels=dataset.pixels if same_rows else None,
        label_columns={**label_columns, **part.label_columns},
        origin=replace(dataset.origin, columns_chosen=columns_chosen),
    )


def _check_lengths(columns: Sequence[Column]) -> None:
    if not columns or not len(columns[0].values):
        raise ValueError("there are no points; give at least one row of numbers")
    lengths = {len(column.values) for column in columns}
    if len(lengths) > 1:
        sizes = " and ".join(map(str, sorted(lengths)))
        raise ValueError(f"the columns differ in length ({sizes}); give one value in each for every point")


def _titles(columns: Sequence[Column]) -> list[str]:
    return [column.title(j + 1) for j, column in enumerate(columns)]


def _roles(table: RawTable, reading: Reading) -> Roles:
    """The roles that the options give to columns. Names and values settle the others."""
    columns = table.columns
    classes = None
    if reading.classes is not None and np.ndim(reading.classes) == 0:  # and not a label for each point
        classes = _named(reading.classes, columns)
    known = None if reading.known is None else _named(reading.known, columns)
    counts = None if reading.counts is None else _numbers(_named(reading.counts, columns), "counts")
    if reading.columns is None:
        used, left_out = _measurements(table, {classes, known}, counts)
    else:
        used = _chosen(columns, reading.columns, counts)
        left_out = {column: "" for column in columns if column not in (*used, classes, known, counts)}
    limits.check_table(len(columns[0].values), len(used), limits.COLUMNS)

    found = [column for column in left_out if column is table.classes or holds_classes(column, columns)]
    if reading.classes is None:  # the file's own classes come first, then codes, then text
        classes = max(found, key=lambda column: (column is table.classes, column.numeric), default=known)
    left_out = {column: why for column, why in left_out.items() if column is not classes}
    return Roles(used, left_out, classes, known, counts, found)


def _notes(columns: Sequence[Column], roles: Roles) -> list[str]:
    """What is said of the columns that are not fitted."""

    def called(column: Column) -> str:
        return column.name or f"number {columns.index(column)}"

    said = [f"{called(one)} ({why})" if why else called(one) for one, why in roles.left_out.items()]
    notes = [f"columns left out: {options.listed(said)}"] if said else []
    set_aside = {"classes": roles.classes, "labels for the option known": roles.known, "counts": roles.counts}
    return notes + [f"{role}: {called(one)}" for role, one in set_aside.items() if one]


def _labels(values: NDArray[Any], notes: list[str]) -> NDArray[Any] | None:
    """The labels that some values stand for. What there is to say of them is added to `notes`."""
    labels, about_labels = labels_of(values)
    notes += about_labels
    return labels


def _listed_labels(given: Any, count: int, rows: Indices, notes: list[str]) -> NDArray[Any] | None:
    """The classes that the user has given as one label for each row."""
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
    """The column that an option names, which must hold numbers."""
    if not column.numeric:
        raise ValueError(
            f"column {column.name!r} is {'empty' if is_mostly_empty(column) else 'text'}, not numbers; "
            f"choose other {option} (a formula counts only if its value was saved with it)"
        )
    return column


def _chosen(columns: Sequence[Column], keys: Any, counts: Column | None) -> list[Column]:
    """The columns that the option `columns` names."""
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
    reasons = {}
    for j, column in enumerate(table.columns):
        if column in labels or column is counts:
            continue
        if counts and restates(column, counts):
            reasons[column] = "shares or sums of the counts"
        elif table.all_measured and column.numeric:
            reasons[column] = ""
        else:
            reasons[column] = why_not_measured(table.columns, j, may_count_up=counts is not None)
    used = [column for column, why in reasons.items() if not why]
    if not used:  # doubtful numbers are better than none
        used = [column for column in reasons if column.numeric]
    if not used:
        raise ValueError(
            "no column holds numbers to fit; check the data, or give a file's delimiter or decimal"
        )
    if not (counts or table.all_measured):
        _ask_about_frequencies(table.columns, used)
    return used, {column: why for column, why in reasons.items() if column not in used}


def _ask_about_frequencies(columns: Sequence[Column], used: Sequence[Column]) -> None:
    """Refuse what looks like a frequency table, since its counts would be taken for something else."""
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
    needed = [*used, counts] if counts else used
    for column in needed:
        if column.fault:
            raise ValueError(column.fault)
        missing = np.isnan(column.values)
        refused = ~np.isfinite(column.values) if table.complete else np.isinf(column.values)
        if refused.any():
            row = int(refused.argmax())
            where = place(table.lines, row, column.title(table.columns.index(column) + 1))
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
    """Each row, as many times as its count says."""
    times = counts.values[rows]
    impossible = (times < 0) | (times % 1 != 0)
    if impossible.any():
        row = rows[impossible][0]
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
