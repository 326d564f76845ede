"""Pictures as JSON, for marks.js to read. What several pictures share is written once."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graphics.marks import Array, Bitmap, Group, Mark, Outline, Picture, Text

FINE = 16  # places are rounded to this fraction of a design pixel
OUTLINE_FINE = 1000
FAR = 30_000  # design pixels; nothing beyond is seen, and a canvas is slow to dash a line that goes there


class MarkTable:
    """A growing list of marks and outlines. Each refers to those inside it by their numbers."""

    def __init__(self) -> None:
        self.entries: list[str] = []  # each as JSON
        self.characters: dict[bool, set[str]] = {False: set(), True: set()}  # in plain and in bold text
        self._numbers: dict[str, int] = {}
        self._last: dict[int, tuple[object, int]] = {}  # the objects of the picture before, by id
        self._current: dict[int, tuple[object, int]] = {}

    def add(self, picture: Picture) -> int:
        """Enter a picture, and return the number of the group that holds it."""
        self._last = self._current
        self._current = {}
        return self._number(Group("picture", picture.marks))

    def _number(self, item: Mark | Outline | Bitmap) -> int:
        """The number of an item's entry, which is added if there is none like it."""
        known = self._current.get(id(item)) or self._last.get(id(item))
        if known:
            self._current[id(item)] = known
            _, number = known
            return number
        if isinstance(item, Text):
            self.characters[item.bold].update(item.text)
        fine = OUTLINE_FINE if isinstance(item, Outline) else FINE
        fields = {name: self._plain(value, fine) for name, value in vars(item).items()}
        entry = json.dumps({"kind": type(item).__name__} | fields, ensure_ascii=False, separators=(",", ":"))
        number = self._numbers.setdefault(entry, len(self.entries))
        if number == len(self.entries):
            self.entries.append(entry)
        self._current[id(item)] = item, number
        return number

    def _plain(self, value: Any, fine: int) -> Any:
        """A field as JSON can hold it. Places become whole steps from each to the next, to compress well."""
        if isinstance(value, str | int | None):
            return value
        if isinstance(value, float):
            return round(min(max(value, -FAR), FAR), 2)
        if isinstance(value, np.ndarray):
            if value.dtype == np.uint8:
                return value.tobytes().hex()
            return _steps(value.reshape(-1, 2), fine).ravel().tolist()
        if isinstance(value, list | tuple):
            if _are_lines_alike(value):  # as the bars of a histogram are
                return _steps(np.array(value), fine).reshape(len(value), -1).tolist()
            return [self._plain(part, fine) for part in value]
        return self._number(value)


def _steps(places: Array, fine: int) -> NDArray[np.int_]:
    """Lines (…, n, 2) in whole numbers, with each place but the first as the step from the last."""
    whole = np.rint(places.clip(-FAR, FAR) * fine).astype(int)
    whole[..., 1:, :] -= whole[..., :-1, :].copy()
    return whole


def _are_lines_alike(values: Sequence[Any]) -> bool:
    """Whether these are several lines with one number of places, which can be written together."""
    if len(values) < 2 or not all(isinstance(value, np.ndarray) for value in values):
        return False
    return values[0].ndim == 2 and all(value.shape == values[0].shape for value in values)
