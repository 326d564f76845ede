"""How long a film stays on a step."""

from dataclasses import dataclass
from typing import NamedTuple

from .moment import Moment


class Timing(NamedTuple):
    """How a step is played: the picture moves to it, and then holds still."""

    move: float  # seconds
    hold: float  # seconds
    fps: float  # frames a second while it moves


# For each phase of a fit, when there is no hurry.
TIMINGS = {
    "start": Timing(0.0, 2.0, 0),
    "E": Timing(0.4, 1.0, 12),
    "M": Timing(0.7, 0.8, 16),
    "leap": Timing(0.9, 1.3, 16),
    "flag": Timing(0.0, 2.0, 0),
    "add": Timing(0.4, 1.4, 16),
    "split": Timing(0.6, 1.2, 16),
    "undo": Timing(0.4, 1.4, 16),
    "search": Timing(0.7, 2.0, 16),
}


@dataclass(frozen=True)
class Beat:
    """A moment of a film, with the seconds for which it is held, and those in which it is reached."""

    moment: Moment
    hold: float
    move: float = 0.0
    fps: float = 0

    @property
    def seconds(self) -> float:
        return self.move + self.hold

    def in_betweens(self, speed: float = 1.0) -> int:
        """How many frames the movement takes."""
        return round(self.move * self.fps / speed)
