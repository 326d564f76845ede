"""The cell that each panel of a frame owns. Cells never overlap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

from ..graphics.marks import Box
from ..graphics.theme import SIZE
from .look import Look

MARGIN = 40
BAND = 80
COLUMN = 400
KEY = 42
UPRIGHT = 1000  # the short side of a square or tall frame, whose type is therefore larger
PHONE_WIDTH = 660
PHONE_HEIGHTS = (1020, 1300, 1700)  # the first height that holds the panels is taken
WIDE_COLUMN = 470  # for a plot
LEAST_MAIN = 300  # the least height of each kind of panel
LEAST_PLOT = 220
LEAST_CHART = 98
GUTTER = 20  # on each side of the line between two cells


@dataclass(frozen=True)
class Contents:
    """What a frame has to hold."""

    main: str | None = None  # the large panel
    tables: Mapping[str, float] = field(default_factory=dict)  # panels of a fixed height
    plots: Sequence[str] = ()  # with axes of their own
    charts: Sequence[str] = ()  # along the run, which share an x axis
    x_labels: float = 0  # the room under the lowest charts
    has_key: bool = False
    plot_width: float = WIDE_COLUMN
    legend: float = 0  # more height that the charts need in a narrow frame
    column: float | None = COLUMN  # the width of all but the main panel; with None, they lie under it


@dataclass(frozen=True)
class Page:
    """A frame of `size` real pixels, with `scale` of them to a design pixel, before it has any panels."""

    size: tuple[int, int]
    scale: float
    frame: Box
    strips: dict[str, Box]  # "title" and "band", unless the frame is bare
    body: Box


@dataclass(frozen=True)
class Layout:
    """The cell of each panel, by its name."""

    cells: dict[str, Box]
    labelled: Sequence[str]  # the charts that label their x axis


def is_upright(size: tuple[int, int]) -> bool:
    """Whether a frame is square or tall."""
    width, height = size
    return height >= 0.85 * width


def margin(cell: Box) -> float:
    """The room that is left free at each end of the title and the band."""
    return GUTTER if is_narrow(cell) else MARGIN


def is_narrow(cell: Box) -> bool:
    """Whether a frame is as narrow as a phone's, where the title and the formulas take two lines."""
    return cell.width < UPRIGHT - 1


def page_of(look: Look, size: tuple[int, int], scale: float | None = None) -> Page:
    """The title's and the formula's cells, and what is left between them. A `scale` overrules the usual."""
    width, height = size
    upright = is_upright(size)
    if not scale:
        scale = min(size) / UPRIGHT if upright else min(width / SIZE[0], height / SIZE[1])
    frame = Box(0, 0, width / scale, height / scale)
    title, band = _strip_heights(frame, upright)
    strips = {}
    if look.title or not look.bare:
        strips["title"] = frame._replace(bottom=title)
    if not look.bare:
        strips["band"] = frame._replace(top=frame.bottom - band)
    side = margin(frame) - GUTTER
    body = frame.inset(side, title if "title" in strips else 12, side, band if "band" in strips else 0)
    return Page(size, scale, frame, strips, body)


def _strip_heights(frame: Box, upright: bool) -> tuple[int, int]:
    """The heights of the title and of the band."""
    if frame.height < SIZE[1] - 1:  # as in a notebook's cell, where the data need all that can be spared
        return 60, 60
    if is_narrow(frame):
        return 108, BAND + 60
    if upright:  # the verdict has a line to itself
        return BAND, BAND + 44
    return BAND, BAND


def arrange(page: Page, contents: Contents) -> Layout:
    """Lay the panels out: beside the main one in a wide frame, and under it in a square or tall one."""
    count = len(contents.charts)
    most_across = 2 if count == 4 or is_narrow(page.frame) else 3
    across = max(1, min(most_across, count)) if contents.main and is_upright(page.size) else 1
    rows = ceil(count / across)
    main, rest = _main_and_rest(page, contents, rows)
    cells = {contents.main: main} if contents.main else {}
    if contents.main and contents.has_key:
        cells["key"], cells[contents.main] = _split(main, KEY)
    for name, height in contents.tables.items():
        cells[name], rest = _split(rest, height)
    plot_height = rest.height / (len(contents.plots) + 0.55 * rows or 1)
    for name in contents.plots:
        cells[name], rest = _split(rest, plot_height)
    plots_fit = not contents.plots or plot_height >= LEAST_PLOT
    least_rest = contents.x_labels + LEAST_CHART * rows if rows else -1
    if main.height < LEAST_MAIN or not plots_fit or rest.height < least_rest:
        raise ValueError("these panels do not all fit in a frame of {}x{}; leave one out".format(*page.size))
    lowest_charts = contents.charts[(rows - 1) * across :]
    return Layout(cells | _chart_cells(rest, contents, across, rows), lowest_charts)


def grid(box: Box, count: int, aspect: float) -> list[Box]:
    """Cells for `count` pictures, row by row, in the grid where pictures of this aspect come out largest."""

    def room(across: int) -> float:
        return min(box.width / across / aspect, box.height / ceil(count / across))

    across = max(range(1, count + 1), key=room)
    width = box.width / across
    height = box.height / ceil(count / across)
    corners = ((box.left + n % across * width, box.top + n // across * height) for n in range(count))
    return [Box(left, top, left + width, top + height) for left, top in corners]


def _main_and_rest(page: Page, contents: Contents, rows: int) -> tuple[Box, Box]:
    """The cell of the main panel, and the room for all the others."""
    body = page.body
    if not contents.main or not (contents.tables or contents.plots or rows):
        return body, body
    if is_upright(page.size):
        charts = 150 * rows + 50 + contents.legend if rows else 0
        height = sum(contents.tables.values()) + 340 * len(contents.plots) + charts
        spare = 0.0
        if rows or contents.plots:  # they get a third of what a tall frame has over a square one
            spare = max(0, page.frame.height - max(UPRIGHT, page.frame.width)) / 3
        return _split(body, body.height - height - spare)
    if contents.column is None:
        return _split(body, body.height - 216)
    edge = body.right - (contents.plot_width if contents.plots else contents.column) - 2 * GUTTER
    return body._replace(right=edge), body._replace(left=edge)


def _chart_cells(box: Box, contents: Contents, across: int, rows: int) -> dict[str, Box]:
    """Equal cells for the charts, row by row. The lowest also have the room for the x labels."""
    cells = {}
    for n, name in enumerate(contents.charts):
        row, column = divmod(n, across)
        width = box.width / across
        height = (box.height - contents.x_labels) / rows
        left = box.left + column * width
        top = box.top + row * height
        cells[name] = Box(left, top, left + width, box.bottom if row == rows - 1 else top + height)
    return cells


def _split(box: Box, height: float) -> tuple[Box, Box]:
    """The top of a box, and the rest."""
    return box._replace(bottom=box.top + height), box.inset(top=height)
