"""What every format is made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any, TypeVar

from PIL import Image

from ..figures.camera import Camera
from ..progress import track
from ..scene.layout import Layout, arrange
from ..scene.scene import Moment, Scene
from ..scene.timeline import Frame, pages, timeline

T = TypeVar("T")
SHARP = (1920, 1080)  # a slide or a web page has no size in pixels, so its pictures have at least these


@dataclass(frozen=True)
class Reel:
    """A scene, and how it is to be played."""

    scene: Scene
    speed: float = 1.0
    opening: bool = False
    every_step: bool = False
    progress: bool = False

    def layout(self, *, sharp: bool = False) -> Layout:
        width, height = self.scene.look.size
        times = max(1.0, min(SHARP[0] / width, SHARP[1] / height)) if sharp else 1
        return arrange(self.scene, (int(width * times), int(height * times)))

    def frames(self, **more: Any) -> list[Frame]:
        """The frames of a film."""
        return timeline(self.scene, self.speed, opening=self.opening, **more)

    def pages(self) -> list[Moment]:
        """The pages of a document."""
        return pages(self.scene, opening=self.opening, every_step=self.every_step)

    def pictures(self, format: str, **options: Any) -> Iterator[tuple[Moment, bytes]]:
        """Each page, as a sharp image file."""
        camera = Camera(self.scene, self.layout(sharp=True))
        for moment in self.counted(self.pages(), "pages"):
            file = BytesIO()
            Image.fromarray(camera.take(moment)).convert("RGB").save(file, format, **options)
            yield moment, file.getvalue()

    def counted(self, items: Iterable[T], unit: str) -> Iterable[T]:
        return track(items, "Drawing", unit, self.progress)
