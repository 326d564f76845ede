"""`animate`: a run as a film."""

from base64 import b64encode
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from .. import options
from ..engine import Run
from ..figures.camera import Camera
from ..scene.layout import SIZE, Layout, arrange
from ..scene.scene import Scene
from .files import ANIMATIONS, output_path, replacing
from .gif import make_gif


class Animation:
    """A run's film. It is drawn when first saved or shown, and plays as a notebook cell's last value."""

    def __init__(self, scene: Scene, layout: Layout, speed: float) -> None:
        self._scene, self._layout, self._speed = scene, layout, speed
        self._gif: bytes | None = None

    @property
    def run(self) -> Run:
        """The run that it shows."""
        return self._scene.run

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._layout.size

    def save(self, path: str | PathLike[str], *, progress: bool = False) -> Path:
        """Write a GIF, whole or not at all, and return its path. `progress` shows a bar on a terminal."""
        target = output_path(path, ANIMATIONS)
        gif = self._as_gif(progress)
        with replacing(target) as file:
            file.write(gif)
        return target

    def _as_gif(self, progress: bool = False) -> bytes:
        if self._gif is None:
            self._gif = make_gif(Camera(self._scene, self._layout), self._speed, progress)
        return self._gif

    def __repr__(self) -> str:
        return f"Animation({self.size[0]}x{self.size[1]}, of {self.run!r})"

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{b64encode(self._as_gif()).decode()}"
        described = escape(f"EM fitting {self.run.mixture.k} Gaussians to {self.run.data.name or 'the data'}")
        return f'<img src="{source}" alt="{described}" style="max-width: 100%">'


def animate(
    run: Run,
    *,
    size: Any = SIZE,
    speed: float = 1.0,
    panels: Any = None,
    dims: Any = None,
    future: bool = True,
) -> Animation:
    """Make a run into a film; `.save("em.gif")` writes it.

    size    width and height in pixels
    speed   2 plays twice as fast, and 0.5 half as fast
    panels  some of "data" (or "classification", or "uncertainty"), "weights", "classes", "delta_g",
            "log_likelihood", "flagged" and "bic"
    dims    the columns to show, by name or index: one, a pair, or more (or "all") for a grid of pairs;
            by default the pair that parts the components best
    future  False hides the part of the charts that is still to come
    """
    scene = Scene(run, dims=dims, panels=panels, future=future)
    return Animation(scene, arrange(scene, size), options.speed(speed))
