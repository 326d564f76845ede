"""A GIF that loops."""

from typing import BinaryIO

from PIL import GifImagePlugin, Image

from .film import Film
from .palette import UNCHANGED
from .patches import Patch, encoded


def write(film: Film, file: BinaryIO) -> None:
    palette, frames = encoded(film, _frame)
    canvas = Image.new("P", film.scene.look.size)
    canvas.putpalette(bytes(palette))
    header, _ = GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})
    file.writelines([*header, *frames, b";"])


def _frame(patch: Patch, n: int) -> bytes:
    settings = {"duration": patch.milliseconds, "disposal": 1}  # a frame stays under the next
    if n > 0:
        settings["transparency"] = UNCHANGED
    return b"".join(GifImagePlugin.getdata(patch.image, patch.corner, **settings))
