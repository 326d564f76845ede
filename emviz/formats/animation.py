"""`animate`: a run as a film, a deck or a web page."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from importlib import import_module
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from .. import options
from ..engine import Run
from ..figures import fonts
from ..scene import narration
from ..scene.contest import scene_of
from ..scene.look import SIZE, Look
from . import gif
from .files import ANIMATIONS, check_format, output_path, replacing
from .reel import Reel


class Animation:
    """A run's film. It is drawn when saved or shown, and plays as a notebook cell's last value."""

    def __init__(self, reel: Reel) -> None:
        fonts.require(reel.scene.look.lang)
        self._reel, self._size = reel, reel.layout().size

    @property
    def run(self) -> Run:
        """The run that it shows; of several, the longest."""
        return self._reel.scene.run

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._size

    def save(self, path: str | PathLike[str], *, every_step: bool = False, progress: bool = False) -> Path:
        """Write a .gif, .mp4, .pdf, .pptx or .html, whole or not at all, and return its path.

        every_step  in the last three, a page for every step, and not only for the beats that matter
        progress    show a bar on a terminal
        """
        target = output_path(path, ANIMATIONS)
        check_format(target, self.size, every_step)
        reel = replace(self._reel, every_step=every_step, progress=progress)
        with replacing(target) as file:
            import_module(target.suffix.lower(), __package__).write(reel, file)
        return target

    @cached_property
    def _gif(self) -> bytes:
        gif.write(self._reel, file := BytesIO())
        return file.getvalue()

    def __repr__(self) -> str:
        return f"Animation({self.size[0]}x{self.size[1]}, of {self.run!r})"

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{b64encode(self._gif).decode()}"
        return (
            f'<img src="{source}" alt="{escape(narration.name(self._reel.scene))}" style="max-width: 100%">'
        )


def animate(
    run: Run | Sequence[Run] | Mapping[str, Run],
    *,
    speed: float = 1.0,
    opening: bool = False,
    size: Any = SIZE,
    panels: Any = None,
    dims: Any = None,
    future: bool = True,
    theme: str = "light",
    lang: str = "en",
    title: str | None = None,
    bare: bool = False,
    over: Any = None,
) -> Animation:
    """Make a run into a film. `.save("em.gif")` writes it, in the format that the suffix names.

    A list of runs, or a dict of them by their labels, plays side by side.

    speed    2 plays twice as fast, and 0.5 half as fast
    opening  begin with the data alone

    The other options are those of `plot`.
    """
    look = Look(size, panels, dims, future, theme, lang, title, bare, over)
    return Animation(Reel(scene_of(run, look), options.speed(speed), bool(opening)))
