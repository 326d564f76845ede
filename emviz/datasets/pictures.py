"""A picture as data: each pixel is a point, and its colour the columns."""

import warnings
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..engine import Dataset

MOST_PIXELS = limits.PLOT_POINTS  # that are fitted
DEEP = ("I", "I;16", "I;16B", "I;16L")  # Pillow's modes for 16-bit grey, which it would clip and not scale


def read_picture(path: Path) -> Dataset:
    """Red, green and blue from 0 to 255, or grey alone. Of a large picture, an even grid of its pixels."""
    whole = _decoded(path)
    (height, width), notes = whole.shape[:2], []
    if (shrink := np.sqrt(MOST_PIXELS / (height * width))) < 1:
        rows = int(np.clip(height * shrink, 1, MOST_PIXELS))
        columns = min(max(1, int(width * shrink)), MOST_PIXELS // rows)
        whole = whole[_spread(rows, height)][:, _spread(columns, width)]
        notes.append(f"pixels used: {columns}x{rows} of {width}x{height}")
    if whole.ndim == 2:
        colours, opaque = np.round(whole / 257).astype(np.uint8)[..., None], np.ones(whole.shape, dtype=bool)
    else:
        colours, opaque = whole[..., :3], whole[..., 3] >= 128
    if not opaque.any():
        raise ValueError(f"{path.name} is transparent all over; give a picture that shows something")
    if not opaque.all():
        notes.append(f"transparent pixels left out: {(~opaque).sum()}")
    points = colours[opaque].astype(np.float64)
    grey = (points == points[:, :1]).all()
    names = ("grey",) if grey else ("red", "green", "blue")
    return Dataset(points[:, : len(names)], names, name=path.stem, notes=tuple(notes), pixels=opaque)


def _decoded(path: Path) -> NDArray[np.uint8]:
    """The first frame, turned as the camera says: RGBA, or if it is 16-bit grey as (height, width)."""
    try:
        with warnings.catch_warnings(action="ignore"), imageio.imopen(path, "r", plugin="pillow") as file:
            height, width = file.properties(index=0).shape[:2]
            if height * width > limits.PIXELS:
                raise OverflowError
            deep = file.metadata(index=0)["mode"] in DEEP
            pixels = file.read(index=0, mode=None if deep else "RGBA")  # type: ignore[call-arg]
            return _upright(pixels, file.metadata(index=0, exclude_applied=False).get("Orientation"))
    except (OSError, SyntaxError, ValueError, OverflowError):
        raise ValueError(
            f"cannot read {path.name}; save it as a whole .jpg or .png of up to "
            f"{limits.PIXELS / 1e6:g} megapixels"
        ) from None


def _upright(pixels: NDArray[np.uint8], orientation: object) -> NDArray[np.uint8]:
    """By EXIF's code. imageio's own `rotate` flips the wrong axis once it has converted grey or a palette."""
    turned = pixels.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else pixels
    return turned[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def _spread(count: int, length: int) -> NDArray[np.intp]:
    return ((np.arange(count) + 0.5) * length / count).astype(np.intp)
