"""A run's frames as images for the browser, remembered and drawn ahead."""

import asyncio
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from ..engine.arrays import Array
from ..figures.camera import Camera
from ..figures.ground import Ground
from ..figures.line import LinePanel
from ..scene.layout import Layout
from ..scene.scene import Moment, Scene

REMEMBERED = 32  # frames of one run, at about 300 kB each
PAUSE = 0.1  # seconds, in which the browser shows what it has been sent


class Studio:
    """The one camera that an explorer's runs share."""

    def __init__(self) -> None:
        self._camera: Camera | None = None

    def camera(self, scene: Scene, layout: Layout) -> Camera:
        if not self._camera or self._camera.sheet.scene is not scene:
            old, self._camera = self._camera, None  # an interrupt must not leave a used-up camera here
            self._camera = Camera(scene, layout, old)
        return self._camera

    def close(self) -> None:
        self._camera = None


class Projector:
    """Turns the moments of one scene into JPEGs, which are the quickest to encode."""

    def __init__(self, scene: Scene, layout: Layout, studio: Studio) -> None:
        self.scene, self.layout, self._studio = scene, layout, studio
        self.jpeg = lru_cache(maxsize=REMEMBERED)(self._jpeg)

    def data_axes(self) -> Axes | None:
        """The axes of the data panel, if there is just one."""
        panel = self._studio.camera(self.scene, self.layout).sheet.panels.get("data")
        return panel.ax if isinstance(panel, Ground) else None

    def dots(self) -> Array:
        """Where the points of one column are piled, if they are drawn one by one."""
        panel = self._studio.camera(self.scene, self.layout).sheet.panels.get("data")
        return panel.view.dots if isinstance(panel, LinePanel) else np.empty((0, 2))

    def png(self, moment: Moment) -> bytes:
        """A frame for readers without widgets."""
        return self._encoded(moment, "PNG")

    def _jpeg(self, moment: Moment) -> bytes:
        return self._encoded(moment, "JPEG", quality=90, subsampling=0)

    def _encoded(self, moment: Moment, format: str, **options: int) -> bytes:
        pixels = self._studio.camera(self.scene, self.layout).take(moment)
        image = Image.frombuffer("RGBX", self.layout.size, pixels, "raw", "RGBX", 0, 1)
        file = BytesIO()
        (image if format == "JPEG" else image.convert("RGB")).save(file, format, **options)
        return file.getvalue()


class SpareTime:
    """Works through a lazy iterable while the kernel is idle, an item at a time. A new one replaces it.

    It uses the kernel's own event loop, since matplotlib is not safe in threads. Without one it does nothing.
    """

    def __init__(self) -> None:
        self._next: asyncio.TimerHandle | None = None

    @property
    def busy(self) -> bool:
        return self._next is not None

    def spend_on(self, work: Iterable[object]) -> None:
        self.stop()
        self._schedule(iter(work), PAUSE)

    def stop(self) -> None:
        if self._next:
            self._next.cancel()
        self._next = None

    def _schedule(self, work: Iterator[object], delay: float) -> None:
        def step() -> None:
            self._next = None
            if next(work, work) is not work:
                self._schedule(work, 0.005)

        try:
            self._next = asyncio.get_running_loop().call_later(delay, step)
        except RuntimeError:
            self._next = None
