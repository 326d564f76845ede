"""What every panel draws with: text, lines and marks in design pixels, whatever the figure's size."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT, MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation, Transform

from ..scene.axis import Tick
from ..scene.scene import Moment, Scene
from ..scene.theme import HEADING, SMALL
from . import fonts
from .label import Label

A = TypeVar("A", bound=Artist)
TICK = 4
OWN = "emviz"  # the gid of the axes in emviz's own figures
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
        self.artists: list[Artist] = []
        self.moving: list[Artist] = []

    def state(self, moment: Moment) -> Hashable:
        """All that this panel's picture depends on. While it stays the same, nothing is redrawn."""
        raise NotImplementedError

    def show(self, state: Any) -> None:
        """Update the moving artists."""
        raise NotImplementedError

    def add(self, artist: A, *, moves: bool = True) -> A:
        """Put an artist on the panel, over all before it. Moving ones lie over still ones."""
        self.artists.append(self.host.add_artist(artist))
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
        text = Label(transform=transform, fontproperties=font, color=colour, parse_math=False, usetex=False)
        self.add(text, moves=moves).set(clip_on=False, **more)
        return text

    def lettering(self, transform: Transform, words: str, **more: Any) -> Text:
        """The number or letter on a badge."""
        return self.text(
            transform,
            SMALL,
            self.theme.paper,
            bold=True,
            ha="center",
            va="center_baseline",
            text=words,
            **more,
        )

    def line(self, colour: str, width: float, *, moves: bool = True, **more: Any) -> Line2D:
        """A line with round ends."""
        line = Line2D([], [], color=colour, linewidth=width * self.unit, solid_capstyle="round", **more)
        return self.add(line, moves=moves)

    def marks(self, path: Path, across: float, at: Transform, rim: float = 0, **more: Any) -> PathCollection:
        """Copies of a marker, `across` pixels wide, placed by offsets in `at`."""
        marks = PathCollection([path], [(across * self.unit) ** 2], linewidths=rim * self.unit, **more)
        # With two values, matplotlib does not measure the marker at every draw to choose a way of drawing it.
        marks.set(offset_transform=at, transform=IdentityTransform(), antialiased=[True, True])
        return self.add(marks)


class Group(Panel):
    """Data panels that share a cell."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        super().__init__(panels[0].scene, panels[0].host)
        self.panels = panels
        self.artists = [artist for panel in panels for artist in panel.artists]
        self.moving = [artist for panel in panels for artist in panel.moving]

    def state(self, moment: Moment) -> Moment:
        return moment

    def show(self, state: Moment) -> None:
        for panel in self.panels:
            panel.show(panel.state(state))


class AxesPanel(Panel):
    """A panel that lives in an Axes. One `borrowed` from a user gets real ticks, which they can change."""

    def __init__(self, scene: Scene, ax: Axes, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        self.ax, self.borrowed = ax, ax.get_gid() != OWN
        per_pixel = 72 / ax.figure.dpi / unit
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        self.width, self.height = float(box.width * per_pixel), float(box.height * per_pixel)

    def head(
        self, heading: str, left: float, right: float, size: float, lift: float = 0
    ) -> tuple[Text, float]:
        """Write a heading over the axes, overhanging them by `left`. Returns a text for the current value,
        which overhangs by `right`, and the room that it has.
        """
        corners = [self.pixels_from(x, 1, self.ax.transAxes) for x in (0, 1)]
        write(
            self.text(corners[0], HEADING, self.theme.text, bold=True, moves=False, x=-left, y=12 + lift),
            heading,
        )
        reading = self.text(corners[1], size, self.theme.text, ha="right", x=right, y=12 + lift)
        return reading, left + self.width + right - fonts.width(heading, HEADING, bold=True) - 12

    def rule_axes(self, x_ticks: Sequence[Tick], y_ticks: Sequence[Tick], x_pad: float = 4) -> None:
        """Two pale axes, with these ticks."""
        ax, theme = self.ax, self.theme
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set(color=theme.rule, linewidth=self.unit)
        if self.borrowed:
            size, width = SMALL * self.unit, self.unit
            ax.tick_params(
                color=theme.rule, labelcolor=theme.muted, labelsize=size, labelfontfamily=fonts.MAIN
            )
            ax.tick_params(length=TICK * width, width=width, pad=4 * width)
        for axis, ticks in ((ax.xaxis, x_ticks), (ax.yaxis, y_ticks)):
            axis.set_minor_locator(NullLocator())
            if self.borrowed:
                axis.set_ticks([value for value, _ in ticks], [label for _, label in ticks])
            else:
                axis.set_major_locator(NullLocator())
                self._rule(ticks, axis is ax.yaxis, x_pad)

    def name_axis(self, name: str, *, upright: bool, beyond: float, wrap: bool = False) -> None:
        """Name an axis, `beyond` pixels from it to clear its ticks. With `wrap` it may take two lines."""
        axis = self.ax.yaxis if upright else self.ax.xaxis
        axis.label.set(fontproperties=fonts.properties(SMALL * self.unit), color=self.theme.muted)
        axis.labelpad = (4 if self.borrowed else beyond) * self.unit
        room = self.height if upright else self.width
        lines = [
            fonts.shortened(line, SMALL, room)
            for line in (fonts.wrapped(name, SMALL, room) if wrap else [name])
        ]
        write(axis.label, " ".join(lines))  # which picks fonts for all of it
        axis.label.set_text("\n".join(fonts.writable(line)[0] for line in lines))

    def _rule(self, ticks: Sequence[Tick], upright: bool, x_pad: float) -> None:
        """Ticks as one line and some labels, which are several times quicker to make than matplotlib's."""
        along = self.ax.get_yaxis_transform() if upright else self.ax.get_xaxis_transform()
        places = [(0, value) if upright else (value, 0) for value, _ in ticks]
        marks = self.line(self.theme.rule, 0, moves=False, transform=along, clip_on=False)
        marks.set(marker=TICKLEFT if upright else TICKDOWN, markersize=TICK, markeredgewidth=1, linestyle="")
        marks.set_data(*np.reshape(places, (-1, 2)).T)
        beside: dict[str, Any] = {"ha": "right", "va": "center_baseline", "x": -TICK - 4}
        under: dict[str, Any] = {"ha": "center", "y": -TICK - x_pad - 0.76 * SMALL}
        for (x, y), (_, label) in zip(places, ticks, strict=True):
            if label:
                at = self.pixels_from(x, y, along)
                self.text(
                    at, SMALL, self.theme.muted, moves=False, text=label, **(beside if upright else under)
                )


def write(text: Text, words: str, *, math: bool = False) -> None:
    """Set a text to a formula, or to plain words in fonts that have them."""
    words, families = (f"${words}$", (fonts.MAIN,)) if math else fonts.writable(words)
    text.set_text(words)
    text.set_fontfamily(list(families))
    text.set_parse_math(math)
