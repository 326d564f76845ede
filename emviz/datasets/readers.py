"""Which reader a file goes to."""

import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from io import BufferedIOBase
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple, cast

from .. import limits
from ..results import Dataset
from .arff import read_arff
from .array_files import read_mat, read_npy, read_npz, read_octave
from .assembly import assemble, part_of
from .builtin import BUILT_IN
from .columns import RawTable, Reading
from .decoding import bytes_of, lines_of
from .rows import HEAD
from .text import read_delimited

STANDARD_INPUT = Path("standard input")
PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif", ".heic")
UNREADABLE = (".parquet", ".json", ".zip", ".rds", ".rdata", ".rda", ".pkl", ".pdf")


class Format(NamedTuple):
    read: Callable[[Path, Reading], RawTable]
    options: tuple[str, ...]  # those that apply, beside columns, classes and counts


def read_file(name: str | PathLike[str], reading: Reading) -> Dataset:
    """A file's data, under its name without suffixes."""
    path = STANDARD_INPUT if name == "-" else _existing(name)
    if path.suffix.lower() in PICTURES:
        from .pictures import read_picture  # its library is compiled, and not to be had everywhere

        reading.allow((), path.name)
        return part_of(read_picture(path), reading)
    kind = FORMATS.get(path.suffix.lower(), TEXT)
    if kind.read is read_mat and _begins_as_text(path):  # Octave's own .mat does, and MATLAB's with -ascii
        kind = TEXT
    reading.allow(kind.options, path.name)
    stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return assemble(kind.read(path, reading), reading, stem)


def _begins_as_text(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" not in file.read(128)


def _existing(name: str | PathLike[str]) -> Path:
    """The path of a file that is there, and that emviz may be able to read."""
    path = Path(name).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{fspath(name)!r} is a folder; give a file of points")
    if path.exists():
        if path.suffix.lower() in UNREADABLE or not path.is_file():
            raise ValueError(f"cannot read {path.name}; save the table as a .csv, .xlsx or .npy file")
        limits.check_bytes(path.name, path.stat().st_size)
        return path
    if isinstance(name, str) and not path.suffix and path.name == name:
        raise ValueError(f"unknown data set {name!r}; give a file's path, or one of {', '.join(BUILT_IN)}")
    raise FileNotFoundError(f"there is no file {fspath(name)!r}; check the path")


def _read_text(path: Path, reading: Reading) -> RawTable:
    """The table in a text file. Text has many suffixes, or none, so its first lines say which kind it is."""
    with nullcontext(sys.stdin.buffer) if path is STANDARD_INPUT else path.open("rb") as file:
        lines, notes = lines_of(bytes_of(cast(BufferedIOBase, file), path), path.name, reading.encoding)
    top = "\n".join(line[:80].rstrip() for line in lines[:HEAD])
    if re.search(r"^\s*@(relation|attribute)\s", top, re.I | re.M):
        reading.allow(("encoding",), path.name)
        table = read_arff(lines, path.name)
    elif re.search(r"^# name: .*\n# type: ", top, re.M):
        reading.allow(("encoding", "array"), path.name)
        table = read_octave(lines, path.name, reading)
    else:
        reading.allow(("encoding", "delimiter", "decimal", "header"), path.name)
        table = read_delimited(lines, path.name, reading)
    return replace(table, notes=notes + table.notes)


def _read_workbook(path: Path, reading: Reading) -> RawTable:
    from .workbook import read_workbook  # its library is compiled, and not to be had everywhere

    return read_workbook(path, reading)


TEXT = Format(_read_text, ("encoding", "delimiter", "decimal", "header", "array"))
WORKBOOK = Format(_read_workbook, ("decimal", "header", "sheet"))
FORMATS = {
    ".xlsx": WORKBOOK,
    ".xlsm": WORKBOOK,
    ".xls": WORKBOOK,
    ".ods": WORKBOOK,
    ".npy": Format(read_npy, ()),
    ".npz": Format(read_npz, ("array",)),
    ".mat": Format(read_mat, ("array",)),
}
