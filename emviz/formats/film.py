"""What every format is made from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from ..graphics.marks import Picture
from ..graphics.typesetter import Typesetter
from ..language import alphabet
from ..painters import fonts
from ..painters.raster import FrameRenderer, png
from ..progress import track
from ..scene.frames.subjects import Runs
from ..scene.moment import Moment
from ..scene.narration.headings import document_name
from ..scene.scene import Scene
from ..scene.timeline import Frame, pages, timeline

T = TypeVar("T")
SHARP = (1920, 1080)  # a slide has no size in pixels, so its picture has at least these


@dataclass(frozen=True)
class Film:
    """A subject, and how it is to be played."""

    subject: Runs
    speed: float = 1.0
    opening: bool = False
    every_step: bool = False
    progress: bool = False

    @property
    def scene(self) -> Scene:
        return self.subject.lead

    @property
    def name(self) -> str:
        return document_name(self.scene)

    def frames(self, **more: Any) -> list[Frame]:
        """The frames of a film."""
        return timeline(self.scene, self.speed, opening=self.opening, **more)

    def pages(self) -> list[Moment]:
        """The pages of a document."""
        return pages(self.scene, opening=self.opening, every_step=self.every_step)

    def sharp_pages(self) -> Iterator[tuple[Moment, bytes]]:
        """Each page, as a PNG."""
        width, height = self.scene.look.size
        times = max(1.0, min(SHARP[0] / width, SHARP[1] / height))
        drawing = self.subject.drawing((int(width * times), int(height * times)))
        renderer = FrameRenderer()
        for moment in self.counted(self.pages(), "pages"):
            yield moment, png(drawing.picture(moment), renderer)

    def result(self) -> Picture:
        """The last frame."""
        return self.subject.drawing().picture(self.pages()[-1])

    def counted(self, items: Iterable[T], unit: str) -> Iterable[T]:
        """The same items, with a progress bar if one was asked for."""
        return track(items, "Drawing", unit, self.progress)


@cache
def typesetter_for(lang: str) -> Typesetter:
    """The typesetter for frames in a language, which measures with the fonts on this machine."""
    return fonts.typesetter(lang, alphabet(lang))
