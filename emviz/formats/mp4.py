"""H.264 in MP4, as PowerPoint and Keynote play it. Frames go straight to the encoder."""

import subprocess
from contextlib import suppress
from tempfile import TemporaryFile
from typing import BinaryIO

import imageio_ffmpeg

from ..figures.camera import Camera
from .reel import Reel

RATE = 25  # frames a second
ENCODING = (
    "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,fps=25 "
    "-c:v libx264 -preset veryfast -crf 17 -profile:v high "
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart -f mp4"
)


def write(reel: Reel, file: BinaryIO) -> None:
    camera = Camera(reel.scene, reel.layout())
    source = "-f rawvideo -pix_fmt rgb0 -s {}x{} -r {} -i -".format(*reel.scene.look.size, RATE)
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-v", "error", *source.split(), *ENCODING.split()]
    with TemporaryFile() as log:
        with (
            suppress(BrokenPipeError),  # its log says why it stopped reading
            subprocess.Popen([*command, f"file:{file.name}"], stdin=subprocess.PIPE, stderr=log) as encoder,
        ):
            assert encoder.stdin
            elapsed = sent = 0
            for moment, milliseconds in reel.counted(reel.frames(rate=RATE), "frames"):
                elapsed += milliseconds
                due = round(elapsed * RATE / 1000)
                if due > sent:
                    pixels = camera.take(moment).data
                    encoder.stdin.writelines([pixels] * (due - sent))
                    sent = due
        log.seek(0)
        complaint = log.read().decode(errors="replace").strip()
    if encoder.wait() or complaint:
        raise OSError(
            f"ffmpeg could not write the film: {complaint[-300:] or f'status {encoder.returncode}'}"
        )
