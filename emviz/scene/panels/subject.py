"""What a frame is about: one run, several side by side, or a story."""

from collections.abc import Sequence
from typing import Protocol

from ..moment import Moment
from ..narration.headings import Heading
from ..narration.verdicts import Band
from ..scene import Scene


class Subject(Protocol):
    """What a panel, a film or a format may ask of a SingleRun, a Comparison or a Story."""

    @property
    def lead(self) -> Scene:
        """The scene whose steps a Moment counts."""

    @property
    def scenes(self) -> Sequence[Scene]:
        """The scene of each run."""

    @property
    def panels(self) -> Sequence[str]:
        """The names of its panels."""

    def moments(self, moment: Moment) -> list[Moment]:
        """Where each run is at a moment."""

    def heading(self, moment: Moment) -> Heading:
        """The words at the top of a frame."""

    def band(self, moment: Moment) -> Band:
        """The formulas at the foot of a frame."""

    def speech(self, moment: Moment) -> list[str]:
        """What happens in a beat, as short paragraphs."""
