"""A GIF: one palette, looping, and each frame only what has changed since the last."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from ..painters.raster import FrameRenderer
from ..scene.colouring import flat_colours
from ..scene.moment import Moment
from ..scene.theme import rgb
from ..scene.timeline import Frame
from .film import Film
from .palette import UNCHANGED, Packed, Palette, pack

MOST_BYTES = 4_000_000  # at 1280x720 and speed 1; a larger or slower one may take more in proportion
TICK, LEAST_TICKS = 10, 2  # a GIF counts in hundredths of a second, and browsers slow down a single one
SAMPLES = 7  # frames from which the palette is chosen


@dataclass
class Patch:
    """The part of a frame that differs from the one before."""

    image: Image.Image
    corner: tuple[int, int]
    milliseconds: int


def write(film: Film, file: BinaryIO) -> None:
    """The film, with fewer frames if it would be too large."""
    drawing, renderer, (width, height) = film.subject.drawing(), FrameRenderer(), film.scene.look.size

    def painted(moment: Moment) -> Packed:
        return pack(renderer.render(drawing.picture(moment)))

    most_bytes = MOST_BYTES * max(1, width * height / (1280 * 720)) * max(1, 1 / film.speed)
    frames = in_ticks(film.frames())
    palette = _palette(film, map(painted, _samples(film, frames)))
    share = 1.0  # of the frames
    while True:
        chunks = [_header((width, height), palette)]
        pictures = (
            (painted(moment), milliseconds) for moment, milliseconds in film.counted(frames, "frames")
        )
        size = 0
        for n, patch in enumerate(_patches(pictures, palette)):
            chunks.append(_encoded(patch, is_first=n == 0))
            if (size := size + len(chunks[-1])) + len(chunks[0]) >= most_bytes:
                break
        else:
            file.writelines([*chunks, b";"])
            return
        share *= 0.9 * n / len(frames)
        frames = in_ticks(film.frames(most_frames=int(share * len(replace(film, speed=1).frames()))))


def in_ticks(frames: Iterable[Frame]) -> list[tuple[Moment, int]]:
    """Frames with the milliseconds that a GIF can hold.

    Rounding the running total keeps the length true. A frame too brief to show gives its time to the next.
    """
    timed, elapsed, shown = [], 0.0, 0
    for moment, seconds in frames:
        elapsed += seconds * 1000 / TICK
        if round(elapsed) - shown >= LEAST_TICKS:
            timed.append((moment, (round(elapsed) - shown) * TICK))
            shown = round(elapsed)
    return timed


def _samples(film: Film, frames: Sequence[tuple[Moment, int]]) -> list[Moment]:
    picks = np.unique(np.linspace(0, len(frames) - 1, SAMPLES).round().astype(int))
    flags = [moment for moment, _ in frames if film.scene.run[moment.step].phase == "flag"]
    return [*(frames[n][0] for n in picks), *flags[-1:]]


def _palette(film: Film, samples: Iterable[Packed]) -> Palette:
    scenes = film.subject.scenes
    extra = 40 + 8 * max(
        scene.most_k for scene in scenes
    )  # more would only refine soft edges, at a price in bytes
    return Palette(
        samples, np.array([rgb(colour) for scene in scenes for colour in flat_colours(scene)]), extra
    )


def _header(size: tuple[int, int], palette: Palette) -> bytes:
    canvas = Image.new("P", size)
    canvas.putpalette(bytes(palette))
    return b"".join(GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})[0])


def _encoded(patch: Patch, *, is_first: bool) -> bytes:
    see_through = {} if is_first else {"transparency": UNCHANGED}
    return b"".join(
        GifImagePlugin.getdata(
            patch.image, patch.corner, duration=patch.milliseconds, disposal=1, **see_through
        )
    )


def _patches(pictures: Iterable[tuple[Packed, int]], palette: Palette) -> Iterator[Patch]:
    """What changes from picture to picture. One that changes nothing lengthens the one before."""
    pending, before, shown = None, None, None
    for picture, milliseconds in pictures:
        width, colours = picture.shape[1], picture.ravel()
        if before is None or shown is None:
            before, shown = ~colours, np.full(len(colours), UNCHANGED, dtype=np.uint8)
        changed = np.flatnonzero(colours != before)
        before[changed] = new = colours[changed]
        indices = palette.indices(new)
        differs = np.flatnonzero(indices != shown[changed])
        changed, indices = changed[differs], indices[differs]
        if pending and not len(changed):
            pending.milliseconds += milliseconds
            continue
        if pending:
            yield pending
        shown[changed] = indices
        top, bottom = int(changed[0]) // width, int(changed[-1]) // width + 1
        rows = np.full((bottom - top, width), UNCHANGED, dtype=np.uint8)
        rows.ravel()[changed - top * width] = indices
        left, right = np.flatnonzero(rows.max(axis=0))[[0, -1]].tolist()
        pending = Patch(Image.fromarray(rows[:, left : right + 1]), (left, top), milliseconds)
    if pending:
        yield pending
