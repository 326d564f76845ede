"""A film in one palette, with each frame only what has changed since the last, as GIF and APNG hold it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ..graphics.theme import rgb
from ..painters.raster import FrameRenderer
from ..scene.geometry.colouring import flat_colours
from ..scene.moment import Moment
from ..scene.timeline import Frame
from .film import Film
from .palette import UNCHANGED, Packed, Palette, pack

MOST_BYTES = 4_000_000  # at 1280x720 and speed 1; a larger or slower one may take more in proportion
TICK, LEAST_TICKS = 10, 2  # a GIF counts in hundredths of a second, and browsers slow down a single one
HEADER = 1000  # bytes, at most
SAMPLES = 7  # frames from which the palette is chosen


@dataclass
class Patch:
    """The part of a frame that differs from the one before."""

    image: Image.Image
    corner: tuple[int, int]
    milliseconds: int


def encoded(film: Film, encode: Callable[[Patch, int], bytes]) -> tuple[Palette, list[bytes]]:
    """The palette, and each patch encoded with its number: of fewer frames, if all would be too large."""
    drawing = film.subject.drawing()
    renderer = FrameRenderer()
    (width, height) = film.scene.look.size

    def painted(moment: Moment) -> Packed:
        return pack(renderer.render(drawing.picture(moment)))

    most_bytes = MOST_BYTES * max(1, width * height / (1280 * 720)) * max(1, 1 / film.speed)
    frames = in_ticks(film.frames())
    palette = _palette(film, map(painted, _samples(film, frames)))
    share = 1.0  # of the frames
    while True:
        pictures = ((painted(moment), time) for moment, time in film.counted(frames, "frames"))
        chunks = []
        size = HEADER
        for n, patch in enumerate(_patches(pictures, palette)):
            chunks.append(encode(patch, n))
            if (size := size + len(chunks[-1])) >= most_bytes:
                break
        else:
            return palette, chunks
        share *= 0.9 * n / len(frames)
        frames = in_ticks(film.frames(most_frames=int(share * len(replace(film, speed=1).frames()))))


def in_ticks(frames: Iterable[Frame]) -> list[tuple[Moment, int]]:
    """Frames with the milliseconds that a GIF can hold.

    Rounding the running total keeps the length true. A frame too brief to show gives its time to the next.
    """
    timed = []
    elapsed = 0.0
    shown = 0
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
    # More would only refine soft edges, at a price in bytes.
    extra = 40 + 8 * max(scene.most_k for scene in scenes)
    extra = 255 if film.scene.run.data.pixels is not None else extra  # a photograph needs all there are
    return Palette(
        samples, np.array([rgb(colour) for scene in scenes for colour in flat_colours(scene)]), extra
    )


def _patches(pictures: Iterable[tuple[Packed, int]], palette: Palette) -> Iterator[Patch]:
    """What changes from picture to picture. One that changes nothing lengthens the one before."""
    pending = None
    before = None
    shown = None
    for picture, milliseconds in pictures:
        width = picture.shape[1]
        colours = picture.ravel()
        if before is None or shown is None:
            before = ~colours
            shown = np.full(len(colours), UNCHANGED, dtype=np.uint8)
        changed = np.flatnonzero(colours != before)
        before[changed] = new = colours[changed]
        indices = palette.indices(new)
        differs = np.flatnonzero(indices != shown[changed])
        changed = changed[differs]
        indices = indices[differs]
        if pending and not len(changed):
            pending.milliseconds += milliseconds
            continue
        if pending:
            yield pending
        shown[changed] = indices
        top = int(changed[0]) // width
        bottom = int(changed[-1]) // width + 1
        rows = np.full((bottom - top, width), UNCHANGED, dtype=np.uint8)
        rows.ravel()[changed - top * width] = indices
        left, right = np.flatnonzero(rows.max(axis=0))[[0, -1]].tolist()
        pending = Patch(Image.fromarray(rows[:, left : right + 1]), (left, top), milliseconds)
    if pending:
        yield pending
