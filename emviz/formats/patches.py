"""A film in one palette, with each frame only what has changed since the last, as GIF and APNG hold it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..graphics.marks import Indices
from ..graphics.theme import rgb
from ..painters.raster import FrameRenderer
from ..scene.geometry.colouring import flat_colours
from ..scene.moment import Moment
from ..scene.timeline import Frame
from .film import Film
from .palette import UNCHANGED, Packed, Palette, pack

MOST_BYTES = 4_000_000  # at 1280x720 and speed 1; a larger or slower one may take more in proportion
TICK = 10  # milliseconds: a GIF counts in hundredths of a second
LEAST_TICKS = 2  # browsers slow down a frame of a single tick
HEADER = 1000  # bytes, at most
AT_ONCE = 50  # frames
SAMPLES = 4  # frames from which the palette is chosen


@dataclass
class Patch:
    """The part of a frame that differs from the one before."""

    image: Image.Image
    corner: tuple[int, int]
    milliseconds: int


def encoded(film: Film, encode: Callable[[Patch, int], bytes]) -> tuple[Palette, list[bytes]]:
    """The palette, and each patch as `encode` writes it. If they are too large, fewer frames are tried."""
    drawing = film.subject.drawing()
    renderer = FrameRenderer()
    width, height = film.scene.look.size

    def painted(moments: Sequence[Moment]) -> Iterator[Packed]:
        # Painting drives all else out of the processor's cache, so the marks of many frames are made first.
        for first in range(0, len(moments), AT_ONCE):
            pictures = [drawing.picture(moment) for moment in moments[first : first + AT_ONCE]]
            for picture in pictures:
                yield pack(renderer.render(picture))

    most_bytes = MOST_BYTES * max(1, width * height / (1280 * 720)) * max(1, 1 / film.speed)
    frames = in_ticks(film.frames())
    palette = _palette(film, painted(_samples(film, frames)))
    share = 1.0  # of the frames
    while True:
        pictures = zip(
            painted([moment for moment, _ in frames]),
            film.counted([time for _, time in frames], "frames"),
            strict=True,
        )
        chunks = []
        size = HEADER
        for n, patch in enumerate(_patches(pictures, palette)):
            chunks.append(encode(patch, n))
            size += len(chunks[-1])
            if size >= most_bytes:
                break
        if size < most_bytes:
            return palette, chunks
        share *= 0.9 * n / len(frames)  # a little less than did fit
        usual_count = len(replace(film, speed=1).frames())
        frames = in_ticks(film.frames(most_frames=int(share * usual_count)))


def in_ticks(frames: Iterable[Frame]) -> list[tuple[Moment, int]]:
    """Frames with the milliseconds that a GIF can hold.

    Rounding the running total keeps the length true. A frame too brief to show gives its time to the next.
    """
    timed = []
    elapsed = 0.0
    shown = 0
    for moment, seconds in frames:
        elapsed += seconds * 1000 / TICK
        ticks = round(elapsed) - shown
        if ticks >= LEAST_TICKS:
            timed.append((moment, ticks * TICK))
            shown += ticks
    return timed


def _samples(film: Film, frames: Sequence[tuple[Moment, int]]) -> list[Moment]:
    """The moments from which the palette is chosen: some evenly spread, and the last flag for its yellow."""
    picks = np.unique(np.linspace(0, len(frames) - 1, SAMPLES).round().astype(int))
    flags = [moment for moment, _ in frames if film.scene.run[moment.step].phase == "flag"]
    return [*(frames[n][0] for n in picks), *flags[-1:]]


def _palette(film: Film, samples: Iterable[Packed]) -> Palette:
    scenes = film.subject.scenes
    exact = np.array([rgb(colour) for scene in scenes for colour in flat_colours(scene)])
    if film.scene.run.data.pixels is not None:
        return Palette(samples, exact, extra=255)  # a photograph needs all there are
    # More would only refine soft edges, at a price in bytes.
    return Palette(samples, exact, extra=40 + 8 * max(scene.most_k for scene in scenes))


def _patches(pictures: Iterable[tuple[Packed, int]], palette: Palette) -> Iterator[Patch]:
    """What changes from picture to picture. One that changes nothing lengthens the one before."""
    pending = None
    before = None  # the colour of each pixel in the last picture
    shown = None  # and its index in the palette
    for picture, milliseconds in pictures:
        width = picture.shape[1]
        colours = picture.ravel()
        if before is None or shown is None:
            before = ~colours  # so that every pixel of the first picture has changed
            shown = np.full(len(colours), UNCHANGED, dtype=np.uint8)
        changed = np.flatnonzero(colours != before)
        new = colours.take(changed)
        before[changed] = new
        indices = palette.indices(new)
        differs = np.flatnonzero(indices != shown.take(changed))  # a slight change may keep its index
        changed = changed.take(differs)
        indices = indices.take(differs)
        if pending and not len(changed):
            pending.milliseconds += milliseconds
            continue
        if pending:
            yield pending
        shown[changed] = indices
        pending = _patch(changed, indices, width, milliseconds)
    if pending:
        yield pending


def _patch(changed: Indices, indices: NDArray[np.uint8], width: int, milliseconds: int) -> Patch:
    """The least rectangle that holds some pixels, which are numbered row by row in a frame of this width."""
    top = int(changed[0]) // width
    bottom = int(changed[-1]) // width + 1
    rows = np.full((bottom - top, width), UNCHANGED, dtype=np.uint8)
    rows.ravel()[changed - top * width] = indices
    columns = np.flatnonzero(rows.max(axis=0) != UNCHANGED)
    left = int(columns[0])
    right = int(columns[-1]) + 1
    return Patch(Image.fromarray(rows[:, left:right]), (left, top), milliseconds)
