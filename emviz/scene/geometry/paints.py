"""The colours that a picture's points stand for."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Array
from ...results import Dataset


def paints(data: Dataset, values: Array) -> NDArray[np.uint8]:
    """Rows in the data's columns, as red, green and blue. A channel that is not fitted takes their mean."""
    channels = [
        values[:, data.columns.index(name)] if name in data.columns else values.mean(axis=1)
        for name in ("red", "green", "blue")
    ]
    return (np.column_stack(channels) * (255 / _white(data))).round().clip(0, 255).astype(np.uint8)


@lru_cache(maxsize=2)
def _white(data: Dataset) -> float:
    """The level that shows as white. With more than 8 bits it is the highest, so that a dim picture shows."""
    highest = float(np.nanmax(data.points))
    if highest > 255:
        return highest
    has_fractions = highest > 0 and (data.points % 1).any()
    return highest if has_fractions else 255


def as_hex(paint: NDArray[np.uint8]) -> str:
    return f"#{paint.tobytes().hex().upper()}"
