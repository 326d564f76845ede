"""Several steps of a run in one frame: the data panel at each, on the same axes, lettered in order."""

from collections.abc import Sequence

import numpy as np

from ...graphics.marks import Array, Box, Group, Mark
from ...graphics.theme import SMALL
from ..layout import LEAST_CHART, page_of
from ..moment import Moment
from ..narration.headings import Heading, algorithm, brief, family_name
from ..panels import PANELS, with_role
from ..panels.charts.chart import LineChart, x_label_room
from ..panels.panel import Panel, Slot, badge
from ..panels.subject import Subject
from ..panels.views.multiples import OVERHANG, small_panels
from ..scene import Scene
from .drawing import Drawing, still

MOST_STEPS = 16
LEAST_WIDTH = 280  # of a chart
LETTER = 26  # the size of a letter on it


def storyboard(subject: Subject, moments: Sequence[Moment]) -> Drawing:
    """The data panel at each of some moments, in a grid; and last, any chart of the whole run."""
    scene = subject.lead
    charts = with_role("chart", subject.panels)
    has_its_panels = set(subject.panels) == {scene.view.name, *charts} and len(charts) <= 1
    if not 1 <= len(moments) <= MOST_STEPS or len(scene.dims) > 2 or not has_its_panels:
        raise ValueError(
            f"a storyboard shows 1 to {MOST_STEPS} steps of the data panel, in one or two dims, "
            "and at most one chart"
        )
    page = page_of(scene.look, scene.look.size)
    body = page.body._replace(bottom=page.frame.bottom - 8)
    panels, note, spare = small_panels([scene] * len(moments), body, 32, len(charts))
    areas = [panel.areas[0] for panel in panels]
    marks = list[Mark]([note])
    for n, (panel, area, moment) in enumerate(zip(panels, areas, moments, strict=True)):
        caption = _caption(scene, n, moment, area.box.width)
        text = scene.typesetter.text("caption", caption, area.box.left, area.box.top - 9, scene.theme.text)
        marks.append(Group(area.name, [*panel.marks(moment), text]))
    for name in charts:
        chart = _chart(subject, name, spare)
        marks.append(Group(name, [*chart.marks(scene.moment(-1)), *_letters(scene, chart, moments)]))
        areas += chart.areas
    heading = Heading(scene.look.title or algorithm(scene), scene.words.data_name, family_name(scene))
    return still(scene, page, body, marks, areas, heading)


def _chart(subject: Subject, name: str, cell: Box) -> Panel:
    if cell.width < LEAST_WIDTH or cell.height < LEAST_CHART + x_label_room(subject.lead):
        raise ValueError("the chart does not fit in this storyboard; show fewer steps, or leave it out")
    return PANELS[name].make(subject, Slot(cell, indent=PANELS[name].indent(subject.lead)))


def _letters(scene: Scene, chart: Panel, moments: Sequence[Moment]) -> list[Mark]:
    """On a chart's line, the letter of each picture. Where they would touch, only the first has one."""
    if not isinstance(chart, LineChart):
        return []
    taken: list[Array] = []
    marks = list[Mark]()
    for n, moment in enumerate(moments):
        place = None if moment.opening else chart.place_of(moment.step)
        if place is not None and all(np.hypot(*(place - other)) >= LETTER for other in taken):
            taken.append(place)
            x, y = place.tolist()
            marks += badge(scene, _letter(n), x, y, scene.theme.text, LETTER, 1.5)
    return marks


def _letter(n: int) -> str:
    return chr(ord("a") + n)


def _caption(scene: Scene, n: int, moment: Moment, width: float) -> str:
    words = f"({_letter(n)}) {brief(scene, moment)}"
    if width <= 290 or scene.typesetter.width(words) > width + OVERHANG:
        words = f"({_letter(n)}) {brief(scene, moment, terse=True)}"
    return scene.typesetter.shortened(words, SMALL, width + OVERHANG)
