"""Which panels a frame has, and the cell that each one owns. Cells never overlap."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import options
from .scene import Scene
from .traces import CHARTS

SIZE = (1280, 720)
PANELS = ("data", "weights", *CHARTS)
MARGIN, BAND, COLUMN, KEY, WEIGHTS = 40, 80, 400, 42, 90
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


def frame_size(size: Any) -> tuple[int, int]:
    """A width and height in pixels, from a pair or from text such as "1920x1080"."""
    advice = f"size must be a width and a height in pixels, such as 1280x720, not {size!r}"
    if isinstance(size, str):
        size = [int(part) if part.strip().isdecimal() else None for part in re.split("[xX×,]", size)]
    if not isinstance(size, list | tuple) or len(size) != 2 or None in size:
        raise ValueError(advice)
    width = options.whole("the width in size", size[0], 320, 4096)
    height = options.whole("the height in size", size[1], 180, 4096)
    if not 0.5 <= width / height <= 3:
        raise ValueError(f"size {width}x{height} is too narrow; keep width to height between 1:2 and 3:1")
    return width, height


def panel_names(panels: Any, rule: str | None) -> list[str]:
    """The panels that a user has asked for, or those that tell this kind of run best."""
    if panels is None:
        charts = ["delta_g", "log_likelihood"] if rule is None else ["flagged", "delta_g"]
        return ["data", "weights", *charts, *["bic"] * (rule == "bic")]
    names = list(dict.fromkeys(options.choice("panel", name, PANELS) for name in options.several(panels)))
    if not names:
        raise ValueError(f"panels must name at least one of {', '.join(PANELS)}")
    if "flagged" in names and rule is None:
        raise ValueError("the panel 'flagged' shows U, which only a sequential run has; leave it out")
    return names


def arrange(scene: Scene, size: Any = SIZE, panels: Any = None) -> Layout:
    """Lay the panels out: beside the data in a wide frame, and under them in a square or tall one."""
    width, height = frame_size(size)
    names = panel_names(panels, scene.run.settings.rule)
    scale = min(width / SIZE[0], height / SIZE[1])
    frame = Box(0, 0, width / scale, height / scale)
    cells = {"title": frame._replace(bottom=BAND), "band": frame._replace(top=frame.bottom - BAND)}
    data = side = frame.inset(MARGIN - GUTTER, BAND, MARGIN - GUTTER, BAND)
    charts = [name for name in names if name in CHARTS]
    across = 1

    if "data" in names and len(names) > 1:
        if height < 0.85 * width:
            side = side._replace(left=side.right - COLUMN - 2 * GUTTER)
            data = data._replace(right=side.left)
        else:
            across = 2 if len(charts) == 4 else max(1, len(charts))
            rows = -(-len(charts) // across)
            side = side._replace(top=side.bottom - WEIGHTS * ("weights" in names) - 240 * rows)
            data = data._replace(bottom=side.top)
    if "data" in names:
        cells["key"], cells["data"] = data._replace(bottom=data.top + KEY), data.inset(top=KEY)
    if "weights" in names:
        cells["weights"], side = side._replace(bottom=side.top + WEIGHTS), side.inset(top=WEIGHTS)

    rows = -(-len(charts) // across)
    labels = X_LABELS[scene.sequential]
    for n, name in enumerate(charts):
        row, column = divmod(n, across)
        w, h = side.width / across, (side.height - labels) / rows
        top, left = side.top + row * h, side.left + column * w
        cells[name] = Box(left, top, left + w, top + h + labels * (row == rows - 1))
    return Layout((width, height), scale, frame, cells, frozenset(charts[(rows - 1) * across :]))
