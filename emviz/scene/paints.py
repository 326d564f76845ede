"""The colours that a picture's points stand for."""

import numpy as np
from numpy.typing import NDArray

from ..engine import Dataset
from ..engine.arrays import Array


def paints(data: Dataset, values: Array) -> NDArray[np.uint8]:
    """Rows in the data's columns, as red, green and blue. A channel that is not fitted takes their mean."""
    channels = [
        values[:, data.columns.index(name)] if name in data.columns else values.mean(axis=1)
        for name in ("red", "green", "blue")
    ]
    return np.column_stack(channels).round().clip(0, 255).astype(np.uint8)


def as_hex(paint: NDArray[np.uint8]) -> str:
    return f"#{paint.tobytes().hex().upper()}"
