"""Which panels a frame has, and the cell that each one owns. Cells never overlap."""

from dataclasses import dataclass
from typing import NamedTuple

from .contest import Contest
from .look import SIZE
from .panels import CHARTS, PLOTS, VIEWS
from .scene import Scene

MARGIN, BAND, COLUMN, KEY, WEIGHTS, ROW = 40, 80, 400, 42, 90, 32
NARROW = 1000  # the short side of a square or tall frame, whose type is therefore larger
WIDE_COLUMN, SLIM_COLUMN = 470, 330
LEAST_CHART = 98
GUTTER = 20  # on each side of the line between two cells
X_LABELS = {False: 58, True: 34}  # room under a chart, by whether the run is sequential


class Box(NamedTuple):
    """A rectangle, measured from the frame's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)


@dataclass(frozen=True)
class Layout:
    """A frame of `size` real pixels, each `1 / scale` design pixels wide."""

    size: tuple[int, int]
    scale: float
    frame: Box
    cells: dict[str, Box]  # the panels', and "title", "key" and "band"
    labelled: frozenset[str]  # the charts that label their x axis


def arrange(scene: Scene, size: tuple[int, int] | None = None) -> Layout:
    """Lay the panels out: beside the data in a wide frame, and under them in a square or tall one."""
    width, height = size or scene.look.size
    names = ["data" if name in VIEWS else name for name in scene.panels]
    upright = height >= 0.85 * width
    scale = min(width, height) / NARROW if upright else min(width / SIZE[0], height / SIZE[1])
    band = BAND + 44 * upright  # there the verdict has a line of its own
    frame = Box(0, 0, width / scale, height / scale)
    cells = {"title": frame._replace(bottom=BAND), "band": frame._replace(top=frame.bottom - band)}
    if scene.look.bare:
        cells = {"title": cells["title"]} if scene.look.title else {}
    data = side = frame.inset(
        MARGIN - GUTTER, BAND if cells else 12, MARGIN - GUTTER, band * ("band" in cells)
    )
    charts = [name for name in names if name in CHARTS]
    tables = {"weights": WEIGHTS}  # panels of a fixed height
    if "classes" in names:
        tables["classes"] = 56 + ROW * (1 + len(scene.against_classes(-1)[0]))
    tables = {name: tables[name] for name in names if name in tables}
    across = 1

    plots = [name for name in names if name in PLOTS]
    main = "data" if "data" in names else plots.pop(0) if plots else None
    contest = isinstance(scene, Contest)

    if main and len(names) > 1:
        # Two planes are larger beside their chart than over it.
        in_a_row = isinstance(scene, Contest) and len(scene.entries) in (
            (3,) if len(scene.dims) > 1 else (2, 3)
        )
        if in_a_row and not upright and not plots:
            side = side._replace(top=side.bottom - 180)  # the runs stand in a row, over their chart
            data = data._replace(bottom=side.top)
        elif not upright:
            side = side._replace(
                left=side.right - (WIDE_COLUMN if plots else SLIM_COLUMN if contest else COLUMN) - 2 * GUTTER
            )
            data = data._replace(right=side.left)
        else:
            across = 2 if len(charts) == 4 else max(1, min(3, len(charts)))
            rows = -(-len(charts) // across)
            spare = (frame.height - frame.width) / 3 * bool(rows or plots)
            tall = sum(tables.values()) + 150 * rows + 50 * bool(rows) + 340 * len(plots) + max(0, spare)
            side = side._replace(top=side.bottom - tall)
            data = data._replace(bottom=side.top)
    if main:
        cells[main] = data
        if main == "data" and not (scene.look.bare or contest or scene.view == "surface"):
            cells["key"], cells["data"] = data._replace(bottom=data.top + KEY), data.inset(top=KEY)
    for name, tall in tables.items():
        cells[name], side = side._replace(bottom=side.top + tall), side.inset(top=tall)
    each = side.height / (len(plots) + 0.55 * -(-len(charts) // across) or 1)
    for name in plots:
        cells[name], side = side._replace(bottom=side.top + each), side.inset(top=each)

    rows = -(-len(charts) // across)
    labels = X_LABELS[scene.sequential]
    if (
        side.height < (labels + LEAST_CHART * rows) * bool(rows)
        or data.height < 300
        or (plots and each < 220)
    ):
        raise ValueError(f"these panels do not all fit in a frame of {width}x{height}; leave one out")
    for n, name in enumerate(charts):
        row, column = divmod(n, across)
        w, h = side.width / across, (side.height - labels) / rows
        top, left = side.top + row * h, side.left + column * w
        cells[name] = Box(left, top, left + w, top + h + labels * (row == rows - 1))
    return Layout((width, height), scale, frame, cells, frozenset(charts[(rows - 1) * across :]))


def grid(box: Box, count: int, aspect: float) -> list[Box]:
    """Cells for `count` pictures, row by row, in the grid where pictures of this aspect come out largest."""

    def room(across: int) -> float:
        return min(box.width / across / aspect, box.height / -(-count // across))

    across = max(range(1, count + 1), key=room)
    width, height = box.width / across, box.height / -(-count // across)
    corners = ((box.left + n % across * width, box.top + n // across * height) for n in range(count))
    return [Box(left, top, left + width, top + height) for left, top in corners]
