"""`load`: whatever a user calls data, as a Dataset."""

from collections.abc import Mapping, Sized
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .. import limits, options
from ..engine import Dataset
from .builtin import BUILT_IN
from .columns import Column, assemble

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
UNREADABLE = (".npz", ".mat", ".parquet", ".json", ".zip", ".gz", ".rds", ".rdata", ".pkl", ".pdf")
TEXT_OPTIONS, WORKBOOK_OPTIONS = (
    ("delimiter", "decimal", "encoding", "header"),
    ("decimal", "header", "sheet"),
)

Data = Any  # a Dataset, a built-in name, a path, an array, a list, a dict of columns or a DataFrame


def load(
    data: Data,
    *,
    columns: Any = None,
    classes: Any = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Make a Dataset from a built-in name, a file, an array, a list or a DataFrame.

    columns    the columns to fit, by name or index; by default every numeric one but row numbers
    classes    true labels: a column's name or index, or one label for each point
    delimiter, decimal, encoding
               settle how a text file is read, where emviz cannot tell
    header     whether a file's first row holds names, where emviz cannot tell
    sheet      the name of a workbook's sheet; by default the first with a table of numbers
    """
    if isinstance(data, str) and data.casefold() in BUILT_IN:
        data = BUILT_IN[data.casefold()]()

    given = {
        "delimiter": delimiter,
        "decimal": decimal,
        "encoding": encoding,
        "header": header,
        "sheet": sheet,
    }
    path = _existing(data) if isinstance(data, str | PathLike) else None
    suffix = path.suffix.lower() if path else ".npy"  # an array, like an .npy, takes none of these options
    applicable = () if suffix == ".npy" else WORKBOOK_OPTIONS if suffix in WORKBOOKS else TEXT_OPTIONS
    if unused := [name for name, value in given.items() if value is not None and name not in applicable]:
        raise ValueError(
            f"{unused[0]} does not apply to {path.name if path else 'data in memory'}; leave it out"
        )
    decimal = decimal and options.choice("decimal mark", decimal, ".,")
    header = None if header is None else bool(header)

    if path and suffix == ".npy":
        return replace(load(_read_npy(path), columns=columns, classes=classes), name=path.stem)
    if path:
        # Their libraries are slow to import.
        from .text import read_text_table
        from .workbook import read_workbook

        if suffix in WORKBOOKS:
            table, notes = read_workbook(path, sheet, decimal, header)
        else:
            table, notes = read_text_table(path, delimiter, decimal, encoding, header)
        return assemble(table, columns, classes, name=path.stem, notes=notes)

    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping) or (hasattr(data, "columns") and not isinstance(data, Dataset)):
        names = data if isinstance(data, Mapping) else data.columns
        limits.check_table(0 if isinstance(data, Mapping) else len(data), len(names))
        if len(set(names)) < len(names):
            raise ValueError("two columns have the same name; rename one")
        return assemble([_column(str(name), data[name]) for name in names], columns, classes)

    dataset = data if isinstance(data, Dataset) else _from_array(data)
    table = [Column(name, values) for name, values in zip(dataset.columns, dataset.points.T, strict=True)]
    if columns is None and not (classes is not None and np.ndim(classes) == 0):
        columns = range(len(table))  # an array has no row numbers to leave out
    chosen = assemble(table, columns, dataset.classes if classes is None else classes)
    return replace(
        dataset,
        points=chosen.points,
        columns=chosen.columns,
        classes=chosen.classes,
        notes=dataset.notes + chosen.notes,
    )


def _existing(name: str | PathLike[str]) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{str(name)!r} is a folder; give a file of points")
    if path.exists():
        if path.suffix.lower() in UNREADABLE or not path.is_file():
            raise ValueError(f"cannot read {path.name}; save the table as a .csv, .xlsx or .npy file")
        limits.check_bytes(path.name, path.stat().st_size)
        return path
    if isinstance(name, str) and not path.suffix and path.name == name:
        raise ValueError(f"unknown data set {name!r}; give a file's path, or one of {', '.join(BUILT_IN)}")
    raise FileNotFoundError(f"there is no file {str(name)!r}; check the path")


def _read_npy(path: Path) -> Any:
    try:
        return np.lib.format.open_memmap(path, mode="r")  # which reads no pickles, and no numbers yet
    except ValueError as error:
        raise ValueError(
            f"{path.name} is not an array of numbers ({error}); save one with numpy.save"
        ) from None


def _from_array(data: Any) -> Dataset:
    advice = "give rows of real numbers, all of one length, or a file's path or a DataFrame"
    shape = (*getattr(data, "shape", [len(data)] if isinstance(data, Sized) else []), 1, 1)
    limits.check_table(shape[0], shape[1])
    try:
        if np.iscomplexobj(data) or np.asarray(data).dtype.kind in "mM" or np.ndim(data) == 0:
            raise TypeError
        points = np.ma.filled(np.ma.asarray(data, dtype=np.float64), np.nan)
    except (TypeError, ValueError):
        raise ValueError(f"cannot read this {type(data).__name__} as points; {advice}") from None
    name = getattr(data, "name", None)  # a pandas Series has one
    return Dataset(points, (name,) if isinstance(name, str) and name and points.ndim == 1 else ())


def _column(name: str, cells: Any) -> Column:
    values = np.asarray(cells)
    if values.ndim != 1:
        raise ValueError(f"column {name!r} has shape {values.shape}; give one value for each point")
    categorical = str(getattr(cells, "dtype", "")) == "category"
    if values.dtype.kind in "iuf" and not categorical:
        return Column(name, values.astype(np.float64))
    if values.dtype.kind in "OU" and not categorical:
        from .numerals import read_column

        return read_column(name, [str(value) for value in values])
    return Column(name, values.astype(str))
