"""Small data panels in a grid, on shared axes, each under a caption."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ....graphics.area import widest
from ....graphics.axis import Axis
from ....graphics.marks import Box, Group, Mark, Text
from ....graphics.theme import HEADING, LINE, SMALL
from ....language.words import listed
from ...geometry.one_column import density_ticks, tallest
from ...geometry.ranges import column_axes, count_beyond, fitted_pair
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


class Multiples(NamedTuple):
    """Small panels, their note, and the cell that is left for a chart."""

    panels: list[Panel]
    note: Text
    spare: Box


def small_panels(
    scenes: Sequence[Scene], cell: Box, caption: float, spare: int = 0, *, stretched: bool = False
) -> Multiples:
    """A panel for each scene, with `caption` pixels free above it. The grid may have a `spare` cell."""
    if not scenes[0].draws_gaussians:
        return _density_panels(scenes, cell, caption, spare)
    first = scenes[0]
    axes = column_axes(*scenes)
    top = tallest(*scenes, axis=axes[0]) if len(axes) == 1 else 0
    words = _left_out_of_any(scenes, axes, stretched)
    for room in range(13, 300, 13):  # for the numbers along y
        inner = cell.inset(GUTTER + LINE + 12 + room, 0, GUTTER - BETWEEN, LINE * (2 + bool(words)))
        cells = grid(inner, len(scenes) + spare, 1.5 if top else 1.2)
        boxes = [box.inset(0, caption, BETWEEN, 12) for box in cells[: len(scenes)]]
        pair = None if top else fitted_pair(scenes, axes, boxes[0].width, boxes[0].height)
        if pair:
            y_ticks = pair.y.ticks(boxes[0].height, first.typesetter, upright=True, tight=True)
        else:
            y_ticks = density_ticks(first, top)
        if widest(y_ticks, first.typesetter) <= room:
            break
    if pair and not (pair.equal or stretched) and any(scene.family.spherical for scene in scenes):
        return small_panels(scenes, cell, caption, spare, stretched=True)  # with room to say so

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
    rest = Box(cells[-1].left - BETWEEN / 2, cells[-1].top, cell.right, inner.bottom + 2 * LINE)
    if rest.top > boxes[-1].top:  # it has a row to itself, under the names of the x axes
        rest = rest.inset(top=2 * LINE)
    small_print = note(first, words, panels[-1].areas[0], cell.right - GUTTER - cell.left)
    if spare:
        small_print = replace(small_print, x=cell.right - GUTTER, y=cell.bottom - 6)
    elif small_print.length > boxes[-1].right - cell.left:  # the last row is not full
        small_print = replace(small_print, x=cell.right - GUTTER)
    return Multiples(panels, small_print, rest)


def _left_out_of_any(scenes: Sequence[Scene], axes: Sequence[Axis], stretched: bool = False) -> str:
    """The note under some panels: whatever holds for one of them."""
    notes = []
    for scene in dict.fromkeys(scenes):
        beyond = count_beyond(scene.run.data.points, scene.dims, axes)
        collapses = bool(scene.run[-1].collapsed.any()) and not scene.hides_values
        notes += left_out(scene, beyond, stretched, collapses).split(" · ")
    return listed(*dict.fromkeys(notes))


def _density_panels(scenes: Sequence[Scene], cell: Box, caption: float, spare: int) -> Multiples:
    """Small panels of any density but the Gaussian. Bars that have no room for notes share one."""

    def laid_out(words: str) -> Multiples:
        inner = cell.inset(GUTTER, 0, GUTTER - BETWEEN, LINE if words else 0)
        cells = grid(inner, len(scenes) + spare, 1.3)
        panels = [
            density_panel(scene, f"data {n}", box.inset(0, caption, BETWEEN, 6))
            for n, (scene, box) in enumerate(zip(scenes, cells, strict=False))
        ]
        small_print = note(scenes[0], words, panels[-1].areas[0], inner.width - BETWEEN)
        return Multiples(panels, replace(small_print, x=cell.right - GUTTER, y=cell.bottom - 6), cells[-1])

    multiples = laid_out("")
    last = multiples.panels[-1]
    if isinstance(last, BarsPanel) and not last.is_roomy:
        return laid_out(_left_out_of_any(scenes, [last.axis]))
    return multiples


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
        label = "" if scene.label == letter(n) else scene.label
        label = typesetter.shortened(label, HEADING, room - 36, bold=True)
        stands = "" if scene.hides_values else self._standing(scene, moment, room)
        return [
            *badge(scene, letter(n), box.left + 14, box.top - 44, theme.text, 28),
            typesetter.text("label", label, box.left + 36, box.top - 36, theme.text, HEADING, bold=True),
            typesetter.text("standing", stands, box.left, box.top - 8, theme.muted),
        ]

    def _standing(self, scene: Scene, moment: Moment, room: float) -> str:
        """As much as fits of how a run stands. The first to go is a log L that the chart has too."""
        label_is_k = scene.label == scene.words.say("where.k", k=scene.run[moment.step].k)
        with_k = not (self._has_chart or label_is_k)
        parts = standing(scene, moment, with_k=with_k)
        if scene.typesetter.width(listed(*parts)) > room and "log_likelihood" in self._subject.panels:
            parts = standing(scene, moment, with_k=with_k, with_value=False)
        while len(parts) > 1 and scene.typesetter.width(listed(*parts)) > room:
            parts.pop()
        return scene.typesetter.shortened(listed(*parts), SMALL, room)


def data_of_runs(subject: Subject, slot: Slot) -> Panel:
    """Each run's data panel."""
    panels, small_print, _ = small_panels(subject.scenes, slot.cell, CAPTION)
    return RunsPanel(subject, panels, [small_print])
