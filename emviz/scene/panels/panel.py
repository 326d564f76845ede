"""What every panel is, and the few marks that several of them use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ... import limits
from ...graphics.area import Area
from ...graphics.markers import CIRCLE
from ...graphics.marks import Box, Mark, Symbol, Text
from ...graphics.theme import HEADING, SMALL
from ...results import Settings
from ..geometry.hit_testing import HitTest
from ..moment import Moment
from ..narration.verdicts import Band
from ..scene import Scene
from .subject import Subject


@dataclass(frozen=True)
class Slot:
    """The room that a panel is given."""

    cell: Box
    exact: bool = False  # the cell is a user's axes: the panel plots on all of it, and writes round it
    indent: float = 0  # for the numbers along y, the same in all the charts so that they line up
    labelled: bool = True  # whether a chart labels its x axis

    def inset(self, left: float, top: float, right: float, bottom: float) -> Box:
        """Where to plot, given the margins that a panel wants."""
        return self.cell if self.exact else self.cell.inset(left, top, right, bottom)


class Panel(ABC):
    """A function from a moment to marks. What holds for the whole run is worked out when it is made."""

    areas: Sequence[Area] = ()
    hit_test: HitTest | None = None
    key: Sequence[str] = ()  # of a density's own view: the kinds of mark that the key names

    @abstractmethod
    def marks(self, moment: Moment) -> list[Mark]:
        """Its picture, which stays inside its cell."""


@dataclass(frozen=True)
class PanelType:
    """A row of the table of panels.

    A frame has at most one "view" of the points. A "table" has a fixed height, a "plot" has axes of its own,
    and the "chart"s share the run as their x axis.
    """

    role: Literal["view", "table", "plot", "chart"]
    make: Callable[[Subject, Slot], Panel]
    compared: Callable[[Subject, Slot], Panel] | None = None  # its form for several runs, if it has one
    check_settings: Callable[[Settings], None] = lambda settings: None  # refuses before any fitting
    check: Callable[[Subject], None] = lambda subject: None  # refuses what it cannot show
    opens: bool = False  # whether, like a view, it is on the opening picture
    height: Callable[[Scene], float] = lambda scene: 0  # of a table
    width: Callable[[Scene], float] = lambda scene: 0  # that a plot needs, if more than the usual
    numbers_points: bool = False  # whether it names the points by their numbers, which the view then shows
    indent: Callable[[Scene], float] = lambda scene: 0  # that a chart needs
    band: Callable[[Scene, Moment], Band | None] = lambda scene, moment: None  # in place of the step's


class Header:
    """A panel's heading, and at the other end of its line the current value."""

    def __init__(self, scene: Scene, words: str, left: float, right: float, baseline: float) -> None:
        self._scene = scene
        self._right = right
        self.heading = scene.typesetter.text(
            "heading", words, left, baseline, scene.theme.text, HEADING, bold=True
        )
        self.room = right - left - self.heading.length - 12

    def reading(self, words: str, size: float = SMALL, colour: str = "") -> Text:
        """The current value: smaller, and then shorter, if it does not fit."""
        typesetter = self._scene.typesetter
        colour = colour or self._scene.theme.text
        size = size if typesetter.width(words, size) <= self.room else SMALL
        words = typesetter.shortened(words, size, self.room)
        return typesetter.text("reading", words, self._right, self.heading.y, colour, size, align="right")


def badge(
    scene: Scene, label: str, x: float, y: float, colour: str, size: float, rim: float = 0
) -> list[Mark]:
    """A disc with a number or a letter on it."""
    paper = scene.theme.paper
    return [
        Symbol(f"badge {label}", CIRCLE, x, y, size, colour, paper if rim else "", rim),
        scene.typesetter.text(
            f"on badge {label}", label, x, y, paper, bold=True, align="center", middle=True
        ),
    ]


def letter(n: int) -> str:
    """The letter that stands for one of several runs, counted from 0."""
    return chr(ord("A") + n)


def check_few_points(subject: Subject) -> None:
    """Refuse data that are too many for a panel that works out log L hundreds of times."""
    if len(subject.lead.run.data) > limits.PLOT_POINTS:
        raise ValueError(
            f"the bound and the landscape take up to {limits.PLOT_POINTS:,} points; fit a sample"
        )


def check_gaussian(subject: Subject) -> None:
    """Refuse any density but the Gaussian, in a view that shows the space between the points."""
    if not subject.lead.draws_gaussians:
        raise ValueError(
            f"the view {subject.lead.view.name!r} is for Gaussians; use 'data' or 'classification'"
        )
