"""Small data panels in a grid, on shared axes, each under a caption."""

from collections.abc import Sequence

from ....graphics.area import widest
from ....graphics.marks import Box, Group, Mark, Text
from ....graphics.theme import HEADING, LINE, SMALL
from ....language.words import listed
from ...geometry.one_column import tallest
from ...geometry.ranges import column_axes, fitted_pair
from ...layout import GUTTER, grid
from ...moment import Moment
from ...narration.notes import left_out
from ...narration.speech import standing
from ...scene import Scene
from ..panel import Panel, Slot, badge, letter
from ..subject import Subject
from .bars import BarsPanel
from .by_density import density_panel
from .cells import plane_panel
from .line import LinePanel
from .points import Labels, note

ROOM_FOR_BADGES = 9000  # square pixels for each
BETWEEN = 22
CAPTION = 66
OVERHANG = 14  # of a caption


def small_panels(scenes: Sequence[Scene], cell: Box, caption: float) -> tuple[list[Panel], Text]:
    """A panel for each scene, with `caption` pixels free above it, and their note."""
    if not scenes[0].draws_gaussians:
        return _density_panels(scenes, cell, caption)
    first = scenes[0]
    axes = column_axes(*scenes)
    top = tallest(*scenes, axis=axes[0]) if len(axes) == 1 else 0
    is_cut = any(axis.is_cut for axis in axes)
    collapses = any(scene.run[-1].collapsed.any() for scene in scenes)
    words = left_out(first, is_cut, False, collapses)
    for room in range(13, 300, 13):  # for the numbers along y
        inner = cell.inset(GUTTER + LINE + 12 + room, 0, GUTTER - BETWEEN, LINE * (2 + bool(words)))
        boxes = [box.inset(0, caption, BETWEEN, 12) for box in grid(inner, len(scenes), 1.5 if top else 1.2)]
        pair = None if top else fitted_pair(scenes, axes, boxes[0].width, boxes[0].height)
        if not pair:
            break
        y_ticks = pair.y.ticks(boxes[0].height, first.typesetter, upright=True, tight=True)
        if widest(y_ticks, first.typesetter) <= room:
            break

    panels: list[Panel] = []
    for n, (scene, box) in enumerate(zip(scenes, boxes, strict=True)):
        numbered = box.width * box.height > ROOM_FOR_BADGES * scene.most_k
        in_last_row = box.top == boxes[-1].top
        in_first_column = box.left == boxes[0].left
        labels = Labels(x=in_last_row, y=in_first_column, badges=numbered, tight=True, y_room=room)
        if pair:
            panels.append(plane_panel(scene, f"data {n}", box, pair, labels))
        else:
            panels.append(LinePanel(scene, f"data {n}", box, axes[0], labels, top))
    return panels, note(first, words, panels[-1].areas[0], boxes[-1].right - cell.left)


def _density_panels(scenes: Sequence[Scene], cell: Box, caption: float) -> tuple[list[Panel], Text]:
    """Small panels of any density but the Gaussian. Bars that have no room for notes share one."""
    first = scenes[0]

    def panels_over(foot: float) -> list[Panel]:
        cells = grid(cell.inset(GUTTER, 0, GUTTER - BETWEEN, foot), len(scenes), 1.3)
        return [
            density_panel(scene, f"data {n}", box.inset(0, caption, BETWEEN, 6))
            for n, (scene, box) in enumerate(zip(scenes, cells, strict=True))
        ]

    panels = panels_over(0)
    collapses = any(scene.run[-1].collapsed.any() for scene in scenes)
    has_no_room = isinstance(panels[-1], BarsPanel) and not panels[-1].is_roomy
    words = ""
    if has_no_room and (collapses or first.run.mixture.d > 1):
        words = left_out(first, False, False, collapses)
        panels = panels_over(LINE)
    last = panels[-1].areas[0]
    return panels, note(first, words, last, last.box.right - cell.left)


class RunsPanel(Panel):
    """Each run's panel, under its letter, its label and how it stands."""

    def __init__(self, subject: Subject, panels: Sequence[Panel], notes: list[Mark]) -> None:
        self._subject = subject
        self._panels = panels
        self._notes = notes
        charts = set(subject.panels) - {subject.lead.view.name, "landscape", "picture"}
        self._has_chart = bool(charts)  # which states each k
        self.areas = [panel.areas[0] for panel in self._panels]

    def marks(self, moment: Moment) -> list[Mark]:
        runs = enumerate(zip(self._panels, self._subject.moments(moment), strict=True))
        groups = [
            Group(self.areas[n].name, [*panel.marks(at), *self._caption(n, at)]) for n, (panel, at) in runs
        ]
        return [*groups, *self._notes]

    def _caption(self, n: int, moment: Moment) -> list[Mark]:
        scene = self._subject.scenes[n]
        box = self.areas[n].box
        typesetter = scene.typesetter
        theme = scene.theme
        room = box.width + OVERHANG
        label = typesetter.shortened(scene.label, HEADING, room - 36, bold=True)
        label_is_k = scene.label == scene.words.say("where.k", k=scene.run[moment.step].k)
        parts = standing(scene, moment, with_k=not (self._has_chart or label_is_k))
        while len(parts) > 1 and typesetter.width(listed(*parts)) > room:
            parts.pop()
        stands = typesetter.shortened(listed(*parts), SMALL, room)
        return [
            *badge(scene, letter(n), box.left + 14, box.top - 44, theme.text, 28),
            typesetter.text("label", label, box.left + 36, box.top - 36, theme.text, HEADING, bold=True),
            typesetter.text("standing", stands, box.left, box.top - 8, theme.muted),
        ]


def data_of_runs(subject: Subject, slot: Slot) -> Panel:
    """Each run's data panel."""
    panels, small_print = small_panels(subject.scenes, slot.cell, CAPTION)
    return RunsPanel(subject, panels, [small_print])
