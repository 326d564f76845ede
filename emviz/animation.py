"""`animate`: a run as a film, a deck or a web page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from . import options
from .engine import Mixture
from .formats.apng import animated_png
from .formats.files import ANIMATIONS, check_format, output_path, replacing
from .formats.film import Film, typesetter_for
from .look_options import look_from, takes_look
from .results import Dataset, Run
from .scene.frames.subjects import subject_of


class Animation:
    """A run's film. It is drawn when saved or shown, and plays as a notebook cell's last value."""

    def __init__(self, film: Film) -> None:
        self._film = film
        film.subject.drawing()  # which refuses panels that do not fit

    @property
    def run(self) -> Run:
        """The run that it shows; of several, the longest."""
        return self._film.scene.run

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._film.scene.look.size

    def save(self, path: str | PathLike[str], *, every_step: bool = False, progress: bool = False) -> Path:
        """Write a .gif, .mp4, .pdf, .pptx or .html, whole or not at all, and return its path.

        every_step  in the last three, a page for every step, and not only for the beats that matter
        progress    show a bar on a terminal
        """
        target = output_path(path, ANIMATIONS, self.run.data.origin.files)
        check_format(target, self.size, every_step)
        film = replace(self._film, every_step=every_step, progress=progress)
        with replacing(target) as file:
            # Each format's module is named for its suffix, and is loaded only when it is needed.
            import_module(target.suffix.lower(), "emviz.formats").write(film, file)
        return target

    @cached_property
    def _png(self) -> bytes:
        return animated_png(self._film)

    def __repr__(self) -> str:
        return f"Animation({self.size[0]}x{self.size[1]}, of {self.run!r})"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, bytes], dict[str, Any]]:
        """The film, for a notebook. From `_repr_png_`, marimo could not take a description."""
        return {"image/png": self._png}, {"image/png": {"alt": self._film.name}}


@takes_look
def animate(
    run: Run | Mixture | Dataset | Sequence[Run] | Mapping[str, Run],
    *,
    speed: float = 1.0,
    opening: bool = False,
    **look: Any,
) -> Animation:
    """Make a run into a film. `.save("em.gif")` writes it, in the format that the suffix names.

    A list of runs, or a dict of them by their labels, plays side by side. A Mixture makes its points, one
    by one and then faster; pass `mixture.sample(m, seed)` to choose them.

    speed        2 plays twice as fast, and 0.5 half as fast.
    opening      Begin with the data alone.
    """
    chosen = look_from(look, "animate")
    subject = subject_of(run, chosen, typesetter_for(chosen.lang))
    return Animation(Film(subject, options.speed(speed), bool(opening)))
