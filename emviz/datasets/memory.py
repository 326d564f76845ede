"""Arrays, lists, dicts of columns, DataFrames and Arrow tables, as columns."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np

from .. import limits
from ..results.column_names import names_in
from .columns import Column, RawTable
from .numerals import read_cells, unit_of


def table_in_memory(data: Any) -> RawTable:
    """The table that an object holds."""
    try:
        names = names_in(data)
        return _from_array(data) if names is None else _from_columns(data, names)
    except (TypeError, LookupError, OverflowError):
        raise ValueError(
            f"cannot read this {type(data).__name__} as points; "
            "give rows of real numbers, all of one length, or a file's path or a DataFrame"
        ) from None


def column_of(name: str, cells: Any) -> Column:
    """A column of numbers if most cells are numbers and none is a category, and otherwise of text."""
    values = np.asarray(cells)
    if values.ndim != 1:
        raise ValueError(f"column {name!r} has shape {values.shape}; give one value for each point")
    is_category = str(getattr(cells, "dtype", "")) == "category"
    if values.dtype.kind in "iuf" and not is_category:
        masked: Any = np.ma.asarray(cells if np.ma.isMA(cells) else values, float)
        return Column(name, np.ma.filled(masked, np.nan))
    words = as_text(values)
    may_be_numbers = values.dtype.kind in "OUST" and not is_category  # objects or strings
    return read_cells(name, words, unit_of(words) if may_be_numbers else None)


def as_text(values: Any) -> list[str]:
    """Each of an array's values as text."""
    are_times = values.dtype.kind in "mM"
    cells = values.astype(str) if are_times else values.tolist()
    return list(map(spelled, cells))


def spelled(value: Any, decimal: str = ".") -> str:
    """A value as a cell's text. None is empty, and a whole number has no decimal mark."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace(".", decimal)
    if type(value) is bytes:
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _from_columns(data: Any, names: Any) -> RawTable:
    limits.check_table(0 if isinstance(data, Mapping) else len(data), len(names))
    if len(set(names)) < len(names):
        raise ValueError("two columns have the same name; rename one")
    return RawTable([column_of(str(name), data[name]) for name in names])


def _from_array(data: Any) -> RawTable:
    shape = getattr(data, "shape", [len(data)] if isinstance(data, Sized) else [])
    rows = shape[0] if len(shape) > 0 else 1
    width = shape[1] if len(shape) > 1 else 1
    limits.check_table(rows, width)  # before anything is copied
    if hasattr(data, "name") and len(shape) == 1:  # a Series is a DataFrame's column
        return RawTable([column_of(data.name if isinstance(data.name, str) else "", data)], all_measured=True)
    try:
        if np.iscomplexobj(data) or np.asarray(data).dtype.kind in "mM" or np.ndim(data) == 0:
            raise TypeError
        points = np.asarray(np.ma.filled(np.ma.asarray(data, dtype=np.float64), np.nan))
    except ValueError:
        raise TypeError from None
    if points.ndim > 2:
        raise ValueError(
            f"points must have shape (m, d), one row a point; these have {points.shape}. "
            f"If they are images, give points.reshape({len(points)}, -1)"
        )
    columns = points.T if points.ndim == 2 else [points]
    limits.check_table(0, len(columns))
    return RawTable([Column("", values) for values in columns], all_measured=True, complete=True)
