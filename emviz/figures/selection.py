"""The pictures of a Selection: BIC against k, and the families side by side."""

import numpy as np
from matplotlib.axes import Axes

from ..engine import FAMILIES, Selection
from ..scene import narration
from ..scene.comparison import bic_axis, bic_series
from ..scene.formulas import BIC, constraint, formulas
from ..scene.layout import COLUMN, GUTTER, KEY, Box, Layout, grid
from ..scene.numbers import fixed, label_width
from ..scene.plane import column_axes, fitted_view, is_round
from ..scene.scene import Scene
from ..scene.theme import HEADING, SMALL
from . import fonts
from .data import DataPanel
from .ground import LINE, MARKERS, Trim
from .line import LinePanel
from .panel import CIRCLE, AxesPanel, Panel, write
from .sheet import FrameFigure, Sheet, plain_style
from .strips import BandStrip, Strip, TitleStrip

LEADERS = 4  # families in bold inks
VIEWS = ("bic", "families")


class BicPanel(AxesPanel):
    """A line for each family, with the best model ringed."""

    def __init__(self, scene: Scene, ax: Axes, selection: Selection, unit: float = 1.0) -> None:
        super().__init__(scene, ax, unit)
        series, ks, theme = bic_series(selection), selection.ks, self.theme
        axis = bic_axis(series)
        places = [(k, str(k)) for k in ks] if len(ks) > 1 else list(enumerate(selection.families))
        span = places[-1][0] - places[0][0] + 1
        every = int(np.ceil((max(fonts.width(label, SMALL) for _, label in places) + 4) * span / self.width))
        y_ticks = axis.ticks(self.height, upright=True)
        self.rule_axes([tick for tick in places if (tick[0] - places[0][0]) % every == 0], y_ticks)
        ax.set(xlim=(places[0][0] - 0.5, places[-1][0] + 0.5), ylim=axis.limits)
        self.name_axis(scene.say("selection.k") if len(ks) > 1 else f"k = {ks[0]}", upright=False, beyond=32)
        self.name_axis(scene.say("bic"), upright=True, beyond=12 + max(label_width(s) for _, s in y_ticks))
        for rank, one in reversed(list(enumerate(series))):
            ink, leads = _ink(self, rank), rank < LEADERS
            self.line(ink, 3.4 if leads else 1.5, label=one.best.family).set_data(one.x, one.y)
            marks = self.marks(
                MARKERS[rank % len(MARKERS)], 14 if leads or len(ks) == 1 else 10, ax.transData, 1
            )
            marks.set(offsets=np.column_stack([one.x, one.y]), facecolor=ink, edgecolor=theme.paper)
        top = np.nanargmax(series[0].y)
        ring = self.marks(CIRCLE, 30, ax.transData, 2.6, facecolors="none", edgecolors=theme.text, gid="best")
        ring.set(offsets=[(series[0].x[top], series[0].y[top])], clip_on=False)


class Ranking(Strip):
    """The key to the lines: each family's best k and BIC, best first."""

    def __init__(self, sheet: Sheet, box: Box, selection: Selection) -> None:
        super().__init__(sheet.scene, sheet.figure, sheet.layout, box)
        series, theme = bic_series(selection), self.theme
        write(
            self.text(self.at, HEADING, theme.text, bold=True, y=box.height - 32),
            self.scene.say("selection.ranking"),
        )
        for rank, one in enumerate(series):
            y = box.height - 68 - rank * min(40, (box.height - 78) / max(1, len(series) - 1))
            self.marks(
                MARKERS[rank % len(MARKERS)], 14, self.at, facecolors=_ink(self, rank), offsets=[(8, y + 7)]
            )
            cells = (
                (one.best.family, 30, "left"),
                (f"k = {one.best.k}", 104, "left"),
                (fixed(one.best.bic or 0), box.width, "right"),
            )
            for words, x, side in cells:
                self.text(self.at, HEADING, theme.text, bold=rank == 0, x=x, y=y, ha=side, text=words)


class SelectionSheet(Sheet):
    """A whole frame about a Selection. Its scene is that of the best run."""

    def __init__(self, scene: Scene, layout: Layout, selection: Selection, view: str) -> None:
        self._selection, self._view = selection, view
        self._body = layout.cells["data"].inset(-GUTTER, -KEY * ("key" in layout.cells), -GUTTER)
        super().__init__(scene, layout)

    def finished(self) -> FrameFigure:
        """The figure, with its title and formula."""
        scene, best = self.scene, self._selection.best
        title = scene.say(
            "title.selection" if self._view == "bic" else "title.families",
            family=best.family,
            k=best.mixture.k,
        )
        family = FAMILIES[best.family]
        count = len(self._selection.models if self._view == "bic" else self._selection.families)
        if self._view == "bic":
            band = narration.Band(
                (BIC,) if family.one_dimensional and family.unconstrained else (BIC, constraint(family)),
                narration.family_words(scene, best.family),
            )
        elif family.one_dimensional:
            band = narration.Band(formulas("result", family), "")
        else:
            band = narration.Band((constraint(FAMILIES["VVV"]),), scene.say("family.letters"))
        with plain_style():
            if "title" in self.panels:
                where = scene.say("selection.models", n=count)
                self.panels["title"].show(
                    narration.Heading(scene.look.title or title, scene.named(best.data.name), where)
                )
            if "band" in self.panels:
                self.panels["band"].show(band)
        return self.figure

    def _panels(self) -> dict[str, Panel]:
        panels = self._bic() if self._view == "bic" else self._families()
        strips = {"title": TitleStrip, "band": BandStrip}
        return panels | {
            name: strip(self.scene, self.figure, self.layout)
            for name, strip in strips.items()
            if name in self.layout.cells
        }

    def _bic(self) -> dict[str, Panel]:
        body = self._body.inset(2 * GUTTER, 0, 2 * GUTTER)
        side = body._replace(left=body.right - 0.8 * COLUMN)
        ticks = bic_axis(bic_series(self._selection)).ticks(body.height - 80, upright=True)
        left = LINE + 12 + max(label_width(label) for _, label in ticks)
        ax = self._axes("bic", body._replace(right=side.left).inset(left, 16, 2 * GUTTER, 12 + 2 * LINE))
        return {
            "bic": BicPanel(self.scene, ax, self._selection),
            "ranking": Ranking(self, side, self._selection),
        }

    def _families(self) -> dict[str, Panel]:
        selection, k = self._selection, self._selection.best.mixture.k
        fitted = [model.family for model in selection.models if model.k == k and not model.blank]
        scenes = {family: self.scene.of(selection.run(k, family)) for family in fitted}
        axes = column_axes(*scenes.values())
        panels: dict[str, Panel] = {}
        cells = grid(self._body.inset(GUTTER + 8, 0, GUTTER - 8, 4), len(selection.families), 1.3)
        for family, cell in zip(selection.families, cells, strict=False):
            box = cell.inset(8, 2 * LINE + 4, 8, 8)
            strip = panels[f"{family} name"] = Strip(
                self.scene, self.figure, self.layout, cell._replace(bottom=box.top).inset(8)
            )
            words = self.scene.say(f"family.{family}" if family in scenes else "selection.blank")
            strip.text(strip.at, HEADING, self.scene.theme.text, bold=True, y=LINE + 5, text=family)
            write(
                strip.text(strip.at, SMALL, self.scene.theme.muted, y=7),
                fonts.shortened(words, SMALL, cell.width - 4),
            )
            if scene := scenes.get(family):
                bic = strip.text(strip.at, SMALL, scene.theme.text, x=66, y=LINE + 5)
                bic.set(
                    text=f"BIC {fixed(scene.run.bic, 0)}",
                    fontweight="bold" if family == selection.best.family else "normal",
                )
                ax, bare = (
                    self._axes(family, box if len(axes) > 1 else box.inset(30, 0, 8, 2 * LINE)),
                    Trim(False, False, False, False),
                )
                if len(axes) == 1:
                    panels[family] = LinePanel(scene, ax, 1.0, axes[0], Trim(notes=False))
                else:
                    panels[family] = DataPanel(
                        scene,
                        ax,
                        1.0,
                        fitted_view(scene.dims, axes, box.width, box.height, insist=is_round(scene)),
                        bare,
                    )
                panels[family].show(scene.moment(-1))
        return panels


def _ink(panel: Panel, rank: int) -> str:
    return panel.theme.inks[rank] if rank < LEADERS else panel.theme.tints(0.6)[rank]
