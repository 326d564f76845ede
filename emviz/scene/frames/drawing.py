"""A frame that has been laid out: from a moment to its picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ...graphics.area import Area
from ...graphics.marks import Box, Cell, Group, Mark, Picture
from ..geometry.hit_testing import HitTest
from ..layout import WIDE_COLUMN, Contents, Page, arrange
from ..moment import Moment
from ..narration.headings import Heading
from ..narration.verdicts import Band
from ..panels import PANELS, with_role
from ..panels.band import band_marks
from ..panels.charts.chart import x_label_room
from ..panels.key import KeyPanel
from ..panels.panel import Panel, Slot
from ..panels.subject import Subject
from ..panels.title import title_marks
from ..scene import Scene

Part = tuple[Box, Callable[[Moment], list[Mark]]]  # a cell, and what fills it


@dataclass(frozen=True, eq=False)
class Drawing:
    """The parts of a frame, by name."""

    page: Page
    paper: str
    parts: Mapping[str, Part]
    areas: Sequence[Area]
    hit_test: HitTest | None = None  # if it has just one data panel

    def picture(self, moment: Moment) -> Picture:
        """All the marks of a moment, each part's in its cell."""
        cells = [Cell(box, Group(name, marks(moment))) for name, (box, marks) in self.parts.items()]
        return Picture(self.page.size, self.page.scale, self.paper, cells)


def contents_of(scene: Scene, names: Sequence[str]) -> Contents:
    """Some panels, sorted by their roles. Without a view of the points, the first plot is the main panel."""
    views = with_role("view", names)
    plots = with_role("plot", names)
    main = None
    if views:
        main = views[0]
    elif plots:
        main = plots.pop(0)
    tables = {name: PANELS[name].height(scene) for name in with_role("table", names)}
    width = max([WIDE_COLUMN, *(PANELS[name].width(scene) for name in plots)])
    return Contents(main, tables, plots, with_role("chart", names), x_label_room(scene), plot_width=width)


def compose(subject: Subject, contents: Contents, make: Callable[[str, Slot], Panel], page: Page) -> Drawing:
    """A subject's panels in their cells, between its title and its band."""
    scene = subject.lead
    layout = arrange(page, contents)
    indent = max((PANELS[name].indent(scene) for name in contents.charts), default=0)
    panels = {
        name: make(name, Slot(cell, False, indent, name in layout.labelled))
        for name, cell in layout.cells.items()
        if name != "key"
    }
    views = with_role("view", subject.panels)
    if "key" in layout.cells:
        panels = {"key": KeyPanel(scene, layout.cells["key"], panels[views[0]].key)} | panels
    parts: dict[str, Part] = {}
    for name, panel in panels.items():
        opens = name == "key" or name in views or PANELS[name].opens
        parts[name] = layout.cells[name], panel.marks if opens else _after_the_opening(panel)
    if title := page.strips.get("title"):
        parts["title"] = title, lambda moment: title_marks(scene, title, subject.heading(moment))
    if band := page.strips.get("band"):
        parts["band"] = band, lambda moment: band_marks(scene, band, subject.band(moment))
    areas = [area for panel in panels.values() for area in panel.areas]
    return Drawing(page, scene.theme.paper, parts, areas, panels[views[0]].hit_test if views else None)


def still(
    scene: Scene,
    page: Page,
    body: Box,
    marks: list[Mark],
    areas: Sequence[Area],
    heading: Heading,
    band: Band | None = None,
) -> Drawing:
    """A frame that is the same at every moment."""
    parts: dict[str, Part] = {"body": (body, lambda _: marks)}
    if title := page.strips.get("title"):
        parts["title"] = title, lambda _: title_marks(scene, title, heading)
    foot = page.strips.get("band")
    if band and foot:
        parts["band"] = foot, lambda _: band_marks(scene, foot, band)
    return Drawing(page, scene.theme.paper, parts, areas)


def _after_the_opening(panel: Panel) -> Callable[[Moment], list[Mark]]:
    """A panel's marks, with none on the opening picture."""
    return lambda moment: [] if moment.opening else panel.marks(moment)
