"""`load`: whatever a user calls data, as a Dataset."""

from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from .. import options
from ..results import Dataset
from ..results.column_names import names_in
from .assembly import assemble, part_of
from .builtin import BUILT_IN
from .columns import Reading, ReadingAlike
from .memory import table_in_memory
from .readers import read_file

Data = Any  # a Dataset, a built-in name, a path, an array, a list, a dict of columns or a DataFrame
READING = tuple(option.name for option in fields(Reading))


def load(
    data: Data,
    *,
    columns: Any = None,
    classes: Any = None,
    counts: Any = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    array: Any = None,
    known: str | None = None,
    na: Any = None,
    missing: bool = False,
) -> Dataset:
    """Make a Dataset from a built-in name, a file ("-" is standard input), an array, a list or a DataFrame.

    Of a .jpg, a .png or another picture, the points are its pixels' colours.

    columns    the columns to fit, by name or index; by default every numeric one but identifiers and classes
    classes    true labels: a column's name or index, or one label for each point
    counts     in a frequency table, the column that says how often each row occurs
    delimiter, decimal, encoding
               settle how a text file is read, where emviz cannot tell
    header     whether a file's first row holds names, where emviz cannot tell
    sheet      the name of a workbook's sheet; by default the first visible one with a table of numbers
    array      the name of an array in a .mat or .npz, or several names to set side by side
    known      the name of a column of labels to set aside; give `fit` the same name as its `known`
    na         a number or a word that stands for a missing value, such as 0 or -999; or a list of them
    missing    keep the rows that lack some values, with NaN in their gaps
    """
    for name, value in (("delimiter", delimiter), ("encoding", encoding), ("known", known)):
        if not isinstance(value, str | None):
            raise ValueError(f"{name} must be text, not {value!r}")
    decimal = None if decimal is None else options.choice("decimal mark", decimal, ".,")
    header = None if header is None else bool(header)
    keeps_gaps = options.switch("missing", missing) or None
    reading = Reading(
        columns, classes, counts, delimiter, decimal, encoding, header, sheet, array, known, na, keeps_gaps
    )
    return _read(data, reading)


def load_alike(data: Data, model: Dataset) -> Dataset:
    """More data like some that are loaded. A file is read with all their options, a table with its counts."""
    used = model.origin.options
    if _is_file(data):
        return _read(data, ReadingAlike(**used, fitted=model.columns))
    of_gaps = {name: used[name] for name in ("na", "missing") if name in used}
    if isinstance(data, Dataset) or names_in(data) is None:
        return load(data, **of_gaps)
    return _read(data, ReadingAlike(counts=used.get("counts"), **of_gaps, fitted=model.columns))


def _is_file(data: Data) -> bool:
    return isinstance(data, PathLike) or (isinstance(data, str) and data.casefold() not in BUILT_IN)


def _read(data: Data, reading: Reading) -> Dataset:
    """The Dataset, with a record of the file and the options that it was read with."""
    dataset = _dataset_of(data, reading)
    files = dataset.origin.files
    if _is_file(data) and data != "-":
        files = (Path(data).expanduser().absolute(),)
    if isinstance(data, Dataset):  # its columns no longer stand where they stood in its source
        used = dict(data.origin.options)
        for name in ("counts", "na", "missing"):
            if getattr(reading, name) is not None:
                used[name] = getattr(reading, name)
    else:
        used = {name: getattr(reading, name) for name in READING if getattr(reading, name) is not None}
    return replace(dataset, origin=replace(dataset.origin, files=files, options=used))


def _dataset_of(data: Data, reading: Reading) -> Dataset:
    if _is_file(data):
        return read_file(data, reading)
    if isinstance(data, str):
        data = BUILT_IN[data.casefold()]()
    reading.allow((), "data in memory")
    if isinstance(data, Dataset):
        return part_of(data, reading)
    return assemble(table_in_memory(data), reading)
