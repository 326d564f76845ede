"""From a table to a Dataset: which columns are fitted, and which rows are points."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits, options
from ..engine.arrays import Array, Indices
from ..results import Dataset
from ..results.column_names import places_of
from ..results.dataset import Origin
from .columns import Column, QuestionError, RawTable, Reading, place
from .gap_codes import with_gaps_for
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

KEPT = "missing values:"  # these two begin notes
LEFT_OUT = "rows left out for an empty or NA cell:"
TO_KEEP = "the option missing keeps such rows"


class EveryRowHasGapsError(ValueError):
    """Without the option `missing`, no row is left."""


class Roles(NamedTuple):
    """What each column of a table is for."""

    used: list[Column]  # those that are fitted
    left_out: dict[Column, str]  # with the reason for each, if there is one
    classes: Column | None
    known: Column | None
    counts: Column | None
    found: list[Column]  # those that look like classes, though no option names them


def assemble(table: RawTable, reading: Reading, name: str = "") -> Dataset:
    """The Dataset that a table holds. If gaps cost it anything, it also holds the data with them."""
    dataset = _assembled(table, reading, name)
    has_nan = any(column.numeric and np.isnan(column.values).any() for column in table.columns)
    if reading.missing or not (has_nan or reading.na is not None):
        return dataset
    with suppress(ValueError):  # as from a column that was left out, and cannot be read
        return keeping(dataset, _assembled(table, replace(reading, missing=True), name))
    return dataset


def keeping(dataset: Dataset, with_gaps: Dataset) -> Dataset:
    """A Dataset that holds the same data with their gaps, if those are any more."""
    return replace(dataset, with_gaps=None if with_gaps.points.shape == dataset.points.shape else with_gaps)


def without_gaps(dataset: Dataset) -> Dataset:
    """The complete rows of a Dataset, which hold the whole."""
    is_complete = np.isnan(dataset.points).sum(axis=1) == 0
    notes = tuple(note for note in dataset.notes if not note.startswith(KEPT))
    complete = replace(dataset.only(is_complete), notes=notes)
    complete = complete.noting(f"{LEFT_OUT} {(~is_complete).sum()}", TO_KEEP)
    return keeping(complete, dataset)


def _assembled(table: RawTable, reading: Reading, name: str) -> Dataset:
    """The Dataset that a table holds, with a note on everything that is left out."""
    _check_lengths(table.columns)
    reading = reading.for_table(_titles(table.columns))
    columns = with_switches_as_numbers(table.columns, reading)
    table = replace(table, columns=columns)
    titles = dict(zip(columns, _titles(columns), strict=True))

    roles = _roles(table, reading)
    notes = [*table.notes, *_notes(columns, roles)]
    values, rows = _rows(table, roles.used, roles.counts, reading, notes)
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
        np.array([column[rows] for column in values]).T,
        tuple(names),
        labels,
        name,
        notes=tuple(notes),
        label_columns={titles[one]: one.values[rows] for one in with_labels},
        origin=Origin(columns_chosen=reading.columns is not None),
    )


def part_of(dataset: Dataset, reading: Reading) -> Dataset:
    """A Dataset with the options applied. Unless others are given, its classes stay as they are."""
    if dataset.has_gaps or (dataset.with_gaps is None and (reading.na is None or reading.missing)):
        return _part_of(dataset, replace(reading, missing=reading.missing or dataset.has_gaps))
    with_gaps = replace(dataset.with_gaps or dataset, name=dataset.name)
    if reading.missing:
        origin = replace(dataset.origin, columns_chosen=with_gaps.origin.columns_chosen)
        return _part_of(replace(with_gaps, origin=origin), reading)
    part = _part_of(replace(dataset, with_gaps=None), reading)
    with suppress(ValueError):  # as from classes that are given for the complete rows alone
        return keeping(part, _part_of(with_gaps, replace(reading, missing=True)))
    return part


def _part_of(dataset: Dataset, reading: Reading) -> Dataset:
    columns = [Column(name, values) for name, values in zip(dataset.columns, dataset.points.T, strict=True)]
    notes = [note for note in dataset.notes if not note.startswith(KEPT)]  # which is said anew
    table = RawTable(columns, notes, all_measured=True, complete=True)
    if reading.known is not None and places_of([str(reading.known)], list(dataset.label_columns)):
        reading = replace(reading, known=None)  # it has been set aside already

    # Each row's number goes along as its label, and so tells which row each point has come from.
    part = _assembled(table, replace(reading, classes=np.arange(len(dataset))), "")
    rows = part.classes
    if reading.classes is not None:
        part = _assembled(table, reading, "")
        classes = part.classes
    elif dataset.classes is not None:
        classes = dataset.classes[rows]
    elif part.label_columns:  # known labels stand in for classes, as they do in a table
        known = next(iter(part.label_columns.values()))
        classes, _ = labels_of(with_unknown_missing(known))
    else:
        classes = None

    same_rows = reading.counts is None and len(part) == len(dataset)
    truth = None
    if reading.counts is None and dataset.truth:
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
        used, left_out = _measurements(table, {classes, known}, counts, bool(reading.missing))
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
    table: RawTable, labels: Collection[Column | None], counts: Column | None, keeps_gaps: bool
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
            reasons[column] = why_not_measured(
                table.columns, j, may_count_up=counts is not None, may_be_sparse=keeps_gaps
            )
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
    answers: dict[str, dict[str, Any]] = {"yes": {"counts": name}} if are_counts(found) else {}
    answers["no"] = {"columns": [n for n, column in enumerate(columns) if column in (*used, found)]}
    raise QuestionError(
        f"this looks like a frequency table; {first}give the option counts={name!r} to repeat each row "
        "so many times, or name the columns to fit with the option columns",
        "counts",
        name,
        **answers,
    )


def _rows(
    table: RawTable, used: Sequence[Column], counts: Column | None, reading: Reading, notes: list[str]
) -> tuple[list[Array], Indices]:
    """The values of the columns that are used, and the row of each point: each as often as its count."""
    values = [_values(table, column, reading.na, bool(reading.missing)) for column in used]
    gaps = np.isnan(values).T
    has_count = ~np.isnan(_values(table, counts, None, bool(reading.missing))) if counts else True
    keep = has_count & (~gaps.any(axis=1) | bool(reading.missing))
    if not (keep.any() or reading.missing):
        raise EveryRowHasGapsError(
            "every row has an empty or NA cell; keep such rows with the option missing, or choose fuller "
            "columns with the columns option"
        )
    for column, is_gap in zip(used, gaps[keep].T, strict=True):
        if is_gap.all():
            name = column.title(table.columns.index(column) + 1)
            raise ValueError(f"column {name!r} has no values; leave it out with the columns option")
    if gaps[keep].any():
        notes.append(f"{KEPT} {gaps[keep].sum()}, in {gaps[keep].any(axis=1).sum()} rows")
    if not keep.all():
        notes.append(f"{LEFT_OUT} {(~keep).sum()}")
    if (has_count & ~keep & ~gaps.all(axis=1)).any():
        notes.append(TO_KEEP)
    rows = np.flatnonzero(keep)
    if counts:
        return values, _repeated(rows, counts, table, len(used))
    if table.lines is not None and all(_ends_with_total(column[rows]) for column in values):
        notes.append(f"line {table.lines[rows[-1]]} left out, as the total of the others")
        return values, rows[:-1]
    return values, rows


def _values(table: RawTable, column: Column, na: Any, keeps_gaps: bool) -> Array:
    """A column's numbers, with NaN in its gaps; or an error that says which cell is at fault."""
    decoded = with_gaps_for(na, column)
    if decoded.fault:
        raise ValueError(decoded.fault)
    refused = ~np.isfinite(column.values) if table.complete and not keeps_gaps else np.isinf(column.values)
    if refused.any():
        row = int(refused.argmax())
        where = place(table.lines, row, column.title(table.columns.index(column) + 1))
        if np.isnan(column.values[row]):
            raise ValueError(
                f"{where} is NaN; remove that row or give it a finite value, or give missing=True"
            )
        raise ValueError(f"{where} is infinity; remove that row or give it a finite value")
    return decoded.values


def _ends_with_total(values: Array) -> bool:
    """Whether the last of ten or more values is the sum of the others."""
    total = np.nansum(values[:-1])
    largest = np.nanmax(np.abs(values[:-1]), initial=0)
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
