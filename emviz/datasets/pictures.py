"""A picture as data: each pixel is a point, and its colour the columns."""

import sys
import warnings
from pathlib import Path
from typing import Any

import imageio.v3 as imageio
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .. import limits
from ..engine.arrays import Mask
from ..results import Dataset

MOST_PIXELS = limits.PLOT_POINTS  # that are fitted
DEEP = ("I", "F", "I;16", "I;16B", "I;16L")  # Pillow's modes for grey of more than 8 bits
# Of 16-bit colour Pillow keeps each upper byte. Told that the bytes lie the other way, it keeps the lower.
OTHER_BYTE = {"16B": "16L", "16L": "16B", "16N": "16B" if sys.byteorder == "little" else "16L"}


def read_picture(path: Path) -> Dataset:
    """Red, green and blue in the file's own levels, or grey alone. Of a large picture, an even grid."""
    whole, opaque = _decoded(path)
    height, width = whole.shape[:2]
    notes = []
    shrink = np.sqrt(MOST_PIXELS / (height * width))
    if shrink < 1:
        rows = int(np.clip(height * shrink, 1, MOST_PIXELS))
        columns = min(max(1, int(width * shrink)), MOST_PIXELS // rows)
        grid = np.ix_(_spread(rows, height), _spread(columns, width))
        whole = whole[grid]
        opaque = opaque[grid]
        notes.append(f"pixels used: {columns}x{rows} of {width}x{height}")
    if not opaque.any():
        raise ValueError(f"{path.name} is transparent all over; give a picture that shows something")
    if not opaque.all():
        notes.append(f"transparent pixels left out: {(~opaque).sum()}")
    points = whole[opaque].astype(np.float64)
    grey = (points == points[:, :1]).all()
    names = ("grey",) if grey else ("red", "green", "blue")
    return Dataset(points[:, : len(names)], names, name=path.stem, notes=tuple(notes), pixels=opaque)


def _decoded(path: Path) -> tuple[NDArray[Any], Mask]:
    """The first frame as (height, width, channels), turned as the camera says; and which pixels show."""
    try:
        with warnings.catch_warnings(action="ignore"), imageio.imopen(path, "r", plugin="pillow") as file:
            height, width = file.properties(index=0).shape[:2]
            if height * width > limits.PIXELS:
                raise OverflowError
            deep = file.metadata(index=0)["mode"] in DEEP
            pixels = file.read(index=0, mode=None if deep else "RGBA")  # type: ignore[call-arg]
            orientation = file.metadata(index=0, exclude_applied=False).get("Orientation")
            if deep:
                levels = pixels[..., None]
                opaque = np.isfinite(pixels)
            else:
                levels = _with_lower_bytes(path, pixels[..., :3])
                opaque = pixels[..., 3] >= 128
        return _upright(levels, orientation), _upright(opaque, orientation)
    except (OSError, SyntaxError, ValueError, OverflowError):
        raise ValueError(
            f"cannot read {path.name}; save it as a whole .jpg or .png of up to "
            f"{limits.PIXELS / 1e6:g} megapixels"
        ) from None


def _with_lower_bytes(path: Path, colours: NDArray[Any]) -> NDArray[Any]:
    """The colours that Pillow has read, with all 16 bits if the file has them."""
    with Image.open(path) as picture:
        # Each tile has the arguments of its decoder. The first is a raw mode, such as "RGB;16B".
        settings = [tile[3] if isinstance(tile[3], tuple) else (tile[3],) for tile in picture.tile]
        raw_mode = str(settings[0][0]) if settings and settings[0] else ""
        channels, _, depth = raw_mode.partition(";")
        if depth not in OTHER_BYTE:
            return colours
        if channels == "LA":  # grey with transparency has no such mode, but can be read as four channels
            mode = "RGBA"
            kept = [1]
        else:
            mode = f"{channels};{OTHER_BYTE[depth]}"
            kept = [0, 1, 2]
        picture.tile = [
            tile._replace(args=(mode, *rest)) for tile, (_, *rest) in zip(picture.tile, settings, strict=True)
        ]
        return 256 * colours.astype(np.uint16) + np.asarray(picture)[..., kept]


def _upright(pixels: NDArray[Any], orientation: object) -> NDArray[Any]:
    """The pixels, turned and flipped as EXIF's code of orientation says.

    imageio's own `rotate` flips the wrong axis once it has converted grey or a palette.
    """
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (3, 4, 7, 8):
        pixels = np.flipud(pixels)
    if orientation in (2, 3, 6, 7):
        pixels = np.fliplr(pixels)
    return pixels


def _spread(count: int, length: int) -> NDArray[np.intp]:
    """So many indices, evenly spread along a side of this length."""
    return ((np.arange(count) + 0.5) * length / count).astype(np.intp)
