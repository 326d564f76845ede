"""The rows of words across a frame: the title, the key and the formula band."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..scene import narration
from ..scene.inks import Inking
from ..scene.layout import BAND, GUTTER, MARGIN, Box, Layout
from ..scene.scene import Moment, Scene
from ..scene.theme import FORMULA, HEADING, SMALL, TITLE, VERDICT
from . import fonts
from .ground import ELLIPSE, GHOST, MIXTURE, RING, THRESHOLD
from .panel import CIRCLE, DASHES, Panel, write


class Strip(Panel):
    """A panel drawn straight on the figure, in pixels from the lower left corner of `box`."""

    def __init__(self, scene: Scene, figure: Figure, layout: Layout, box: Box) -> None:
        super().__init__(scene, figure)
        self.width = box.width
        frame = layout.frame
        self.at = self.pixels_from(box.left / frame.width, 1 - box.bottom / frame.height, figure.transFigure)


class TitleStrip(Strip):
    """What this step does, and where in the run it is."""

    def __init__(self, scene: Scene, figure: Figure, layout: Layout) -> None:
        super().__init__(scene, figure, layout, layout.cells["title"].inset(MARGIN, 0, MARGIN))
        self.title = self.text(self.at, TITLE, self.theme.text, bold=True, y=23, gid="title")
        self.where = self.text(self.at, HEADING, self.theme.muted, ha="right", x=self.width, y=23)

    def state(self, moment: Moment) -> narration.Heading:
        return narration.heading(self.scene, moment)

    def show(self, state: narration.Heading) -> None:
        room = self.width - fonts.width(state.where, HEADING) - 24
        size = float(
            np.clip(int(TITLE * room / max(1, fonts.width(state.title, TITLE, bold=True))), VERDICT, TITLE)
        )
        title = fonts.shortened(state.title, size, room, bold=True)
        self.title.set_fontsize(size)
        write(self.title, title)
        name = fonts.shortened(state.name, HEADING, 290)
        if fonts.width(name, HEADING) > room - fonts.width(title, size, bold=True) - 24:
            name = ""
        write(self.where, f"{name} · {state.where}" if name else state.where)


class BandStrip(Strip):
    """The step's formulas, and what follows from them."""

    def __init__(self, scene: Scene, figure: Figure, layout: Layout) -> None:
        cell = layout.cells["band"]
        super().__init__(scene, figure, layout, cell.inset(MARGIN, 0, MARGIN))
        ground = Rectangle((-MARGIN - 1, -1), cell.width + 2, cell.height + 1, transform=self.at, linewidth=0)
        self.add(ground, moves=False).set_facecolor(self.theme.band)
        self.two_lines = cell.height > BAND + 1
        self.formulas = [
            self.text(self.at, FORMULA, self.theme.text, y=cell.height - 49, gid="formula") for _ in range(4)
        ]
        self.verdict = self.text(
            self.at,
            VERDICT,
            self.theme.text,
            bold=True,
            ha="right",
            x=self.width,
            y=22 if self.two_lines else 31,
        )
        self.verdict.set_gid("verdict")

    def state(self, moment: Moment) -> narration.Band:
        return narration.band(self.scene, moment)

    def show(self, state: narration.Band) -> None:
        widths = [fonts.width(formula, FORMULA, math=True) for formula in state.formulas]
        if not widths:  # a student's error, which may be long
            self.verdict.set_fontsize(HEADING)
            write(self.verdict, fonts.shortened(state.verdict, HEADING, self.width, bold=True))
            for text in self.formulas:
                text.set_visible(False)
            return
        verdict = 0 if self.two_lines else fonts.width(state.verdict, VERDICT, bold=True)
        gaps = max(1, len(widths) - (not verdict))
        shrink = min(1.0, (self.width - 36 * gaps) / (sum(widths) + verdict))
        gap = min(110 if not verdict else 70, (self.width - shrink * (sum(widths) + verdict)) / gaps)
        for n, text in enumerate(self.formulas):
            text.set_visible(n < len(widths))
            if n < len(widths):
                text.set(x=shrink * sum(widths[:n]) + n * gap, fontsize=FORMULA * shrink)
                write(text, state.formulas[n], math=True)
        self.verdict.set_fontsize(VERDICT * (shrink if verdict else 1))
        write(self.verdict, state.verdict)


class KeyStrip(Strip):
    """What the marks mean. It has a row to itself, so that it covers no point whatever the data."""

    def __init__(self, scene: Scene, figure: Figure, layout: Layout) -> None:
        super().__init__(scene, figure, layout, layout.cells["key"].inset(GUTTER, 0, 10))
        theme, at = self.theme, self.at
        fading = Inking(np.zeros(4, dtype=np.intp), np.linspace(1, 0, 4)).colours(theme, scene.shades)
        self.lines = {
            "ellipse": self.line(theme.inks[0], ELLIPSE, transform=at),
            "ghost": self.line(theme.inks[0], GHOST, alpha=0.55, linestyle=DASHES, transform=at),
            "density": self.line(theme.densities[-1], 16, transform=at),
        }
        self.lines["mixture"] = self.line(theme.mixture, MIXTURE, transform=at)
        self.lines["mixture"].set_solid_capstyle("butt")
        self.lines["component"] = self.lines["ellipse"]
        self.lines["level"] = self.lines["doubt"] = self.line(theme.text, THRESHOLD, transform=at)
        self.lines["density"].set_solid_capstyle("butt")
        self.dots = {
            "ink": (self.marks(CIRCLE, 12, at, facecolors=fading), 4),
            "threshold": (
                self.marks(CIRCLE, 17, at, THRESHOLD, facecolors=theme.densities[1], edgecolors=theme.text),
                1,
            ),
            "flagged": (self.marks(CIRCLE, 13, at, 1.1, facecolors=theme.flag, edgecolors=theme.flag_rim), 1),
        }
        self.dots["misclassified"] = (
            self.marks(CIRCLE, 19, at, RING, facecolors="none", edgecolors=theme.text),
            1,
        )
        self.dots["size"] = (self.marks(CIRCLE, 1, at, facecolors=theme.inks[0]), 2)
        self.dots["size"][0].set_sizes([5**2, 18**2])
        self.labels = [self.text(at, SMALL, theme.text, y=10) for _ in range(4)]

    def state(self, moment: Moment) -> tuple[tuple[str, str], ...]:
        return narration.key(self.scene, moment)

    def show(self, state: tuple[tuple[str, str], ...]) -> None:
        for artist in self.moving:
            artist.set_visible(False)
        x = 2.0
        for (kind, words), label in zip(state, self.labels, strict=False):
            math = kind in ("threshold", "level")
            size = VERDICT if math else SMALL
            if (
                x
                + (42 if kind in self.lines else 13 * self.dots[kind][1] + 12)
                + fonts.width(words, size, math=math)
                > self.width + 8
            ):
                break  # the entries that matter least come last
            if kind in self.lines:
                self.lines[kind].set(data=([x, x + 32], [17, 17]), visible=True)
                x += 42
            else:
                dots, count = self.dots[kind]
                dots.set(offsets=[(x + 6 + 13 * n, 17) for n in range(count)], visible=True)
                x += 13 * count + 12
            label.set(x=x, fontsize=size, visible=True)
            write(label, words, math=math)
            x += fonts.width(words, size, math=math) + 24
