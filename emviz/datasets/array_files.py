"""Files of arrays: numpy's .npy and .npz, and the .mat of MATLAB and Octave. No pickle is ever read."""

import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import limits, options
from .columns import RawTable, Reading, with_points_as_rows
from .memory import column_of, table_in_memory

OCTAVE_VARIABLE = re.compile(
    r"^# name: (.*)\n# type: (?:\w+ )?(?:matrix|scalar)\n(?:# [rc].*\n)*([^#]*)", re.M
)


def read_npy(path: Path, reading: Reading) -> RawTable:
    """The one array of an .npy."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # which reads no numbers yet
    except ValueError as error:
        raise ValueError(
            f"{path.name} is not an array of numbers ({error}); save one with numpy.save"
        ) from None
    return _table_of(array)


def read_npz(path: Path, reading: Reading) -> RawTable:
    """The chosen arrays of an .npz."""
    arrays: dict[str, Any] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_archive(path.name, archive)
            for name in archive.namelist():
                arrays[name.removesuffix(".npy")] = None
                with archive.open(name) as part, suppress(ValueError):
                    arrays[name.removesuffix(".npy")] = np.lib.format.read_array(part, allow_pickle=False)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError) as error:
        raise ValueError(f"{path.name} cannot be read ({error}); save it with numpy.savez") from None
    return _chosen(arrays, path.name, reading)


def read_mat(path: Path, reading: Reading) -> RawTable:
    """The chosen arrays of a binary .mat."""
    from scipy.io import loadmat, whosmat

    def read(function: Any, **more: bool) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
                return function(file, **more)
        except MemoryError:
            raise
        except Exception as error:  # scipy raises a dozen kinds
            why = "it is in version 7.3" if isinstance(error, NotImplementedError) else error
            raise ValueError(f"{path.name} cannot be read ({why}); save it again with -v7") from None

    with suppress(TypeError):  # an object has no shape
        numbers = sum(math.prod(shape) for _, shape, _ in read(whosmat))
        limits.check_bytes(f"{path.name}, unpacked,", 8 * numbers)
    return _chosen(dict(_flattened(read(loadmat, simplify_cells=True))), path.name, reading)


def read_octave(lines: Sequence[str], name: str, reading: Reading) -> RawTable:
    """The chosen matrices of a text file of Octave's."""
    arrays = {}
    for variable, rows in OCTAVE_VARIABLE.findall("".join(lines)):
        with suppress(ValueError):
            arrays[variable] = np.loadtxt(rows.replace("NA", "nan").splitlines()) if rows.strip() else None
    return _chosen(arrays, name, reading)


def _flattened(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each variable, with a struct's fields as struct.field."""
    for name, value in variables.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value.toarray() if hasattr(value, "toarray") else value


def _chosen(found: Mapping[str, Any], file: str, reading: Reading) -> RawTable:
    """The arrays that `array` names, or the only one of numbers, with those of labels and counts."""
    arrays = {name: one for name, one in found.items() if type(one) is np.ndarray and one.size > 1}
    roles = [
        key.casefold() for key in (reading.classes, reading.counts, reading.known) if isinstance(key, str)
    ]
    for name, one in found.items():
        if one is None and name.casefold() in roles:
            raise ValueError(
                f"array {name!r} holds objects, which are never read; save it as numbers or text"
            )
    beside = [name for name in arrays if name.casefold() in roles]
    if reading.array is not None and arrays:
        names = [options.choice("array", name, arrays) for name in options.several(reading.array)]
    else:
        names = [name for name, one in arrays.items() if one.dtype.kind in "iufbV" and name not in beside]
        if len(names) > 1:
            sizes = ", ".join(f"{name} ({'x'.join(map(str, arrays[name].shape))})" for name in names)
            raise ValueError(
                f"{file} holds several arrays: {sizes}; pick one with the option array (--array)"
            )
    if not names:
        raise ValueError(f"{file} holds no array of numbers; save the points as a plain matrix")

    tables = []
    for name in names:
        lends_its_name = len(names) > 1 or arrays[name].ndim == 1
        tables.append(_table_of(arrays[name], name if lends_its_name else ""))
    columns = [column for table in tables for column in table.columns]
    columns += [column_of(name, arrays[name].squeeze()) for name in beside if name not in names]
    notes = [f"array: {', '.join(names)}, of {', '.join(found)}"] if len(found) > 1 else []
    return replace(tables[0], columns=columns, notes=notes + tables[0].notes)


def _table_of(array: Any, name: str = "") -> RawTable:
    """An array as a table. Its columns are called by `name`, with a number if there are several."""
    table = with_points_as_rows(table_in_memory(array))
    columns = []
    for j, column in enumerate(table.columns, 1):
        numbered = f"{name}{j}" if name and len(table.columns) > 1 else name
        columns.append(replace(column, name=column.name or numbered))
    return replace(table, columns=columns, complete=False)
