"""A GIF: one palette, looping, and each frame only what has changed since the last."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from ..figures.camera import Camera
from ..scene.timeline import Frame
from .palette import UNCHANGED, Packed, Palette, pack
from .reel import Reel

MOST_BYTES = 4_000_000  # at 1280x720 and speed 1; a larger or slower one may take more in proportion
SAMPLES = 7  # frames from which the palette is chosen


@dataclass
class Patch:
    """The part of a frame that differs from the one before."""

    image: Image.Image
    corner: tuple[int, int]
    milliseconds: int


def write(reel: Reel, file: BinaryIO) -> None:
    """The film, with fewer frames if it would be too large."""
    camera, (width, height) = Camera(reel.scene, reel.layout()), reel.scene.look.size
    most_bytes = MOST_BYTES * max(1, width * height / (1280 * 720)) * max(1, 1 / reel.speed)
    frames = reel.frames()
    palette = _palette(camera, frames)
    count = len(replace(reel, speed=1).frames())
    while True:
        chunks, size, done = [], 0, 0
        for done, chunk in _encode(camera, reel.counted(frames, "frames"), palette):  # noqa: B007
            chunks.append(chunk)
            size += len(chunk)
            if size >= most_bytes:
                break
        else:
            file.writelines([*chunks, b";"])
            return
        count = int(count * 0.9 * done / len(frames))
        frames = reel.frames(most_frames=count)


def _palette(camera: Camera, frames: Sequence[Frame]) -> Palette:
    scene = camera.sheet.scene
    picks = np.unique(np.linspace(0, len(frames) - 1, SAMPLES).round().astype(int))
    flags = [frame.moment for frame in frames if scene.run[frame.moment.step].phase == "flag"]
    moments = [*(frames[n].moment for n in picks), *flags[-1:]]
    extra = 40 + 8 * scene.most_k  # more would only refine soft edges, and make the file larger
    return Palette((pack(camera.take(moment)) for moment in moments), scene.colours(), extra)


def _encode(camera: Camera, frames: Iterable[Frame], palette: Palette) -> Iterator[tuple[int, bytes]]:
    """The file piece by piece, each with how many frames it has taken so far."""
    canvas = Image.new("P", camera.sheet.layout.size)
    canvas.putpalette(bytes(palette))
    header, _ = GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})
    yield 0, b"".join(header)
    pictures = ((pack(camera.take(moment)), milliseconds) for moment, milliseconds in frames)
    for n, patch in enumerate(_patches(pictures, palette)):
        see_through = {"transparency": UNCHANGED} if n else {}
        data = GifImagePlugin.getdata(
            patch.image, patch.corner, duration=patch.milliseconds, disposal=1, **see_through
        )
        yield n, b"".join(data)


def _patches(pictures: Iterable[tuple[Packed, int]], palette: Palette) -> Iterator[Patch]:
    """What changes from picture to picture. One that changes nothing lengthens the one before."""
    pending, before, shown = None, None, None
    for picture, milliseconds in pictures:
        if before is None or shown is None:
            before, shown = ~picture, np.full(picture.shape, UNCHANGED, dtype=np.uint8)
        changed = np.flatnonzero(picture != before)
        indices = palette.indices(picture.ravel()[changed])
        differs = indices != shown.ravel()[changed]
        changed, indices, before = changed[differs], indices[differs], picture
        if pending and not len(changed):
            pending.milliseconds += milliseconds
            continue
        if pending:
            yield pending
        shown.ravel()[changed] = indices
        rows, columns = np.divmod(changed, picture.shape[1])
        top, left = int(rows[0]), int(columns.min())
        patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), UNCHANGED, dtype=np.uint8)
        patch[rows - top, columns - left] = indices
        pending = Patch(Image.fromarray(patch), (left, top), milliseconds)
    if pending:
        yield pending
