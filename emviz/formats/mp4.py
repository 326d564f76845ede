"""H.264 in MP4, as PowerPoint and Keynote play it."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import BinaryIO

from imageio_ffmpeg import get_ffmpeg_exe

from ..painters.raster import FrameRenderer
from .film import Film

RATE = 25  # frames a second
ENCODING = (
    *("-c:v", "libx264", "-pix_fmt", "yuv420p", "-profile:v", "high", "-preset", "veryfast", "-crf", "17"),
    *("-vf", "scale=out_color_matrix=bt709:out_range=tv"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
    *("-movflags", "+faststart"),
)


def write(film: Film, file: BinaryIO) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        log = Path(folder, "errors.txt")
        status = _encode(film, path, log)
        errors = log.read_text("utf-8", "replace").strip()
        if errors or status:
            why = errors.splitlines()[0] if errors else "it was stopped; is the disk full?"
            raise OSError(f"ffmpeg could not write the film: {why}")
        with path.open("rb") as finished:
            copyfileobj(finished, file)


def _encode(film: Film, path: Path, log: Path) -> int:
    """Run ffmpeg, and return its exit status. Through imageio it would print on the user's terminal."""
    width, height = film.scene.look.size
    frames = ("-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{width}x{height}", "-r", str(RATE), "-i", "-")
    command = [get_ffmpeg_exe(), "-loglevel", "error", *frames, *ENCODING, str(path)]
    with log.open("wb") as errors:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=errors, stderr=errors)
    assert ffmpeg.stdin
    try:
        for frame in _frames(film):
            try:
                ffmpeg.stdin.write(frame)
            except OSError:  # ffmpeg has ended early, and its status and its log say why
                break
        ffmpeg.communicate()
        return ffmpeg.returncode
    finally:
        ffmpeg.kill()  # after Ctrl-C it is still at work
        ffmpeg.wait()
        with suppress(OSError):
            ffmpeg.stdin.close()


def _frames(film: Film) -> Iterator[bytes]:
    """The pixels of each frame, at a steady rate."""
    drawing = film.subject.drawing()
    renderer = FrameRenderer()
    elapsed = 0.0
    sent = 0
    for moment, seconds in film.counted(film.frames(rate=RATE), "frames"):
        elapsed += seconds
        due = round(elapsed * RATE)
        if due > sent:
            pixels = renderer.render(drawing.picture(moment)).tobytes()
            for _ in range(due - sent):
                yield pixels
            sent = due
