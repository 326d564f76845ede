"""What every panel draws with: text, lines and marks in design pixels, whatever the figure's size."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation, Transform

from ..scene.axis import Tick
from ..scene.scene import Moment, Scene
from ..scene.theme import HEADING, SMALL
from . import fonts

A = TypeVar("A", bound=Artist)
DASHES = (0, (3.5, 2.2))


def marker(symbol: str, scale: float = 1.0) -> Path:
    """The outline of a matplotlib marker, `scale` across."""
    style = MarkerStyle(symbol)
    return style.get_path().transformed(style.get_transform() + Affine2D().scale(scale))


CIRCLE = marker("o")


class Panel:
    """A part of a frame. It makes its artists once; `show` then updates those in `moving`.

    `unit` is the length of a design pixel in points: 1 in emviz's own figures, less in a user's axes.
    """

    def __init__(self, scene: Scene, host: Axes | Figure, unit: float = 1.0) -> None:
        self.scene, self.theme, self.host, self.unit = scene, scene.theme, host, unit
        self.moving: list[Artist] = []

    def state(self, moment: Moment) -> Hashable:
        """All that this panel's picture depends on. While it stays the same, nothing is redrawn."""
        raise NotImplementedError

    def show(self, state: Any) -> None:
        """Update the moving artists."""
        raise NotImplementedError

    def add(self, artist: A, *, moves: bool = True) -> A:
        """Put an artist on the panel, over all before it. Moving ones lie over still ones."""
        self.host.add_artist(artist)
        artist.set_zorder(3 + len(self.moving) / 1000 if moves else 2.8)
        if moves:
            self.moving.append(artist)
        return artist

    def pixels_from(self, x: float, y: float, within: Transform) -> Transform:
        """Design pixels, right and up from the point (x, y) of another transform."""
        inches = self.host.figure.dpi_scale_trans
        return Affine2D().scale(self.unit / 72) + inches + ScaledTranslation(x, y, within)  # type: ignore[arg-type]

    def text(
        self,
        transform: Transform,
        size: float,
        colour: str,
        *,
        bold: bool = False,
        moves: bool = True,
        **more: Any,
    ) -> Text:
        """A text, on its baseline unless told otherwise. Dollar signs in it are only dollar signs."""
        font = fonts.properties(size * self.unit, bold=bold)
        text = Text(transform=transform, fontproperties=font, color=colour, parse_math=False, usetex=False)
        self.add(text, moves=moves).set(clip_on=False, **more)
        return text

    def line(self, colour: str, width: float, *, moves: bool = True, **more: Any) -> Line2D:
        """A line with round ends."""
        line = Line2D([], [], color=colour, linewidth=width * self.unit, solid_capstyle="round", **more)
        return self.add(line, moves=moves)

    def marks(self, path: Path, across: float, at: Transform, rim: float = 0, **more: Any) -> PathCollection:
        """Copies of a marker, `across` pixels wide, placed by offsets in `at`."""
        marks = PathCollection([path], [(across * self.unit) ** 2], linewidths=rim * self.unit, **more)
        marks.set(offset_transform=at, transform=IdentityTransform())
        return self.add(marks)


class AxesPanel(Panel):
    """A panel that lives in an Axes, which may be the user's own."""

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        self.ax = ax
        per_pixel = 72 / ax.figure.dpi / unit
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        self.width, self.height = box.width * per_pixel, box.height * per_pixel

    def head(self, heading: str, left: float, right: float, size: float) -> tuple[Text, float]:
        """Write a heading over the axes, overhanging them by `left`. Returns a text for the current value,
        which overhangs by `right`, and the room that it has.
        """
        corners = [self.pixels_from(x, 1, self.ax.transAxes) for x in (0, 1)]
        write(self.text(corners[0], HEADING, self.theme.text, bold=True, moves=False, x=-left, y=12), heading)
        reading = self.text(corners[1], size, self.theme.text, ha="right", x=right, y=12)
        return reading, left + self.width + right - fonts.width(heading, HEADING, bold=True) - 12

    def rule_axes(self, x_ticks: Sequence[Tick], y_ticks: Sequence[Tick]) -> None:
        """Two pale axes, with these ticks."""
        self.ax.spines[["top", "right"]].set_visible(False)
        self.ax.spines[["left", "bottom"]].set(color=self.theme.rule, linewidth=self.unit)
        self.ax.tick_params(
            color=self.theme.rule,
            labelcolor=self.theme.muted,
            labelsize=SMALL * self.unit,
            labelfontfamily=fonts.MAIN,
            length=4 * self.unit,
            width=self.unit,
            pad=4 * self.unit,
        )
        for axis, ticks in ((self.ax.xaxis, x_ticks), (self.ax.yaxis, y_ticks)):
            axis.set_minor_locator(NullLocator())
            axis.set_ticks([value for value, _ in ticks], [label for _, label in ticks])


def write(text: Text, words: str, *, math: bool = False) -> None:
    """Set a text to a formula, or to plain words in fonts that have them."""
    words, families = (f"${words}$", (fonts.MAIN,)) if math else fonts.writable(words)
    text.set_text(words)
    text.set_fontfamily(list(families))
    text.set_parse_math(math)
