"""H.264 in MP4, as PowerPoint and Keynote play it."""

from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import imageio.v2 as imageio

from ..painters.raster import FrameRenderer
from .film import Film

RATE = 25  # frames a second
ENCODING: dict[str, Any] = {
    "codec": "libx264",
    "pixelformat": "yuv420p",
    "quality": None,  # which leaves it to -crf
    "macro_block_size": 2,  # with more, imageio would stretch 1080 rows to 1088
    "ffmpeg_log_level": "error",
    "output_params": [
        *("-vf", "scale=out_color_matrix=bt709:out_range=tv", "-preset", "veryfast", "-crf", "17"),
        *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
        *("-profile:v", "high", "-movflags", "+faststart"),
    ],
}


def write(film: Film, file: BinaryIO) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        try:
            seconds = _encode(film, path) / RATE
            with imageio.get_reader(path, "FFMPEG") as written:
                if written.get_meta_data()["duration"] < seconds - 0.1:  # ffmpeg can fail without a word
                    raise OSError("it is cut short")
        except OSError as error:
            raise OSError(f"ffmpeg could not write the film: {str(error).splitlines()[0]}") from error
        with path.open("rb") as finished:
            copyfileobj(finished, file)


def _encode(film: Film, path: Path) -> int:
    """Returns how many frames it has sent."""
    drawing, renderer, elapsed, sent = film.subject.drawing(), FrameRenderer(), 0.0, 0
    with imageio.get_writer(path, "FFMPEG", fps=RATE, **ENCODING) as writer:
        for moment, seconds in film.counted(film.frames(rate=RATE), "frames"):
            elapsed += seconds
            if (due := round(elapsed * RATE)) > sent:
                pixels = renderer.render(drawing.picture(moment))
                for _ in range(due - sent):
                    writer.append_data(pixels)
                sent = due
    return sent
