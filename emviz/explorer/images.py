"""A run's frames as images for the browser, remembered and drawn ahead."""

import asyncio
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO

from PIL import Image

from ..painters.raster import FrameRenderer, png
from ..scene.moment import Moment
from ..scene.subjects import Runs

REMEMBERED = 32  # frames of one run, at about 300 kB each
PAUSE = 0.1  # seconds, in which the browser shows what it has been sent


class FrameImages:
    """Turns the moments of one subject into JPEGs, which are the quickest to encode."""

    def __init__(self, subject: Runs, renderer: FrameRenderer) -> None:
        self.subject, self.scene, self.drawing, self._renderer = (
            subject,
            subject.lead,
            subject.drawing(),
            renderer,
        )
        self.jpeg = lru_cache(maxsize=REMEMBERED)(self._jpeg)

    def png(self, moment: Moment) -> bytes:
        """A frame for readers without widgets."""
        return png(self.drawing.picture(moment), self._renderer)

    def _jpeg(self, moment: Moment) -> bytes:
        pixels = self._renderer.render(self.drawing.picture(moment))
        image = Image.frombuffer("RGBX", self.drawing.page.size, pixels, "raw", "RGBX", 0, 1)
        image.save(file := BytesIO(), "JPEG", quality=90, subsampling=0)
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
