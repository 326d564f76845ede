"""The files that the explorer saves."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import isnan
from pathlib import Path
from typing import Any

from ..datasets import load
from ..formats.csv_file import as_spreadsheet
from ..formats.files import replacing
from ..results import Dataset
from .state import Notice, State


def save(state: State, name: str, suffix: str, write: Callable[[Path], object]) -> Path | None:
    """Write a file, and say in a notice how that went. Return its path, or None if it failed."""
    path = _free_path(name, suffix)
    try:
        write(path)
    except OSError as error:
        state.notice = Notice(state.say("notice.not_saved", path=path, error=error), problem=True)
        return None
    state.notice = Notice(state.say("notice.saved", path=path, folder=path.resolve().parent))
    return path


def save_csv(state: State) -> None:
    """Save the points. If they had no file, the code for them names this one from now on."""
    source = state.values["data"]

    def write(path: Path) -> None:
        with replacing(path) as file:
            file.write(as_csv(source.dataset))

    path = save(state, source.dataset.name or "drawn", ".csv", write)
    if path and not isinstance(source.origin, str):
        source.origin = str(path)
        source.reading = _reading_options(path, source.dataset)


def file_stem(name: str) -> str:
    """A data set's name, made safe as the name of a file."""
    return re.sub(r"\W+", "-", name.lower()).strip("-") or "em"


def _free_path(name: str, suffix: str) -> Path:
    """A file name in the working folder that is not taken."""
    stem = file_stem(name)
    paths = (Path(f"{stem}-{n}{suffix}" if n > 1 else f"{stem}{suffix}") for n in count(1))
    return next(path for path in paths if not (path.exists() or path.is_symlink()))


def as_csv(data: Dataset) -> bytes:
    """A CSV file of the points, with every digit, and their classes."""
    header = [*data.columns]
    rows = [["" if isnan(value) else value for value in row] for row in data.points.tolist()]
    if data.classes is not None:
        header.append("class")
        rows = [[*row, str(label)] for row, label in zip(rows, data.classes, strict=True)]
    return as_spreadsheet([header, *rows])


def _reading_options(path: Path, data: Dataset) -> dict[str, Any]:
    """What `load` must be told to get these data back from their CSV file: as a rule, nothing."""
    with suppress(ValueError):
        loaded = load(path)
        if as_csv(loaded) == as_csv(replace(data, columns=loaded.columns)):
            return {}
    d = len(data.columns)
    reading: dict[str, Any] = {"header": True, "columns": list(range(d))}
    if data.classes is not None:
        reading["classes"] = d
    return reading
