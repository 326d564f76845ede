"""Marks: what a frame is made of, and all that a painter knows.

Places are design pixels, right and down from the frame's top left corner. Colours are "#rrggbb", and an
empty one paints nothing. A mark keeps its name from frame to frame. Later marks lie over earlier ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

ASCENT = 0.76  # how far letters reach above the baseline, as a share of their size
DESCENT = 0.21  # and below it


class Box(NamedTuple):
    """A rectangle."""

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

    @property
    def corners(self) -> Array:
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=np.float64)

    @property
    def diagonal(self) -> Array:
        """Its lower left and upper right corners."""
        return np.array([(self.left, self.bottom), (self.right, self.top)], dtype=np.float64)

    def nearest(self, places: Array) -> Array:
        """For each place, the nearest one inside the box."""
        return np.clip(places, (self.left, self.top), (self.right, self.bottom))

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def padded(self, by: float) -> "Box":
        return self.inset(-by, -by, -by, -by)


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape of size 1, such as a marker or a formula, with y downwards."""

    commands: str  # as in SVG: M and L take one vertex, Q two, C three, and Z none
    vertices: Array  # (n, 2)


@dataclass(frozen=True, eq=False)
class Path:
    """Broken lines. If filled, a line that runs the other way round inside another makes a hole."""

    name: str
    lines: Sequence[Array]  # each (n, 2)
    stroke: str = ""
    width: float = 1.0
    fill: str = ""
    closed: bool = False
    dashes: tuple[float, ...] = ()  # lengths drawn and left out in turn, in line widths
    cap: Literal["round", "butt"] = "round"
    opacity: float = 1.0
    crisp: bool = False  # its edges are level and upright, and move to the nearest whole pixels


@dataclass(frozen=True, eq=False)
class Symbol:
    """One outline, with its origin at (x, y)."""

    name: str
    outline: Outline
    x: float
    y: float
    size: float
    fill: str = ""
    stroke: str = ""
    width: float = 1.0


@dataclass(frozen=True, eq=False)
class Points:
    """The same symbol at many places."""

    name: str
    outline: Outline
    places: Array  # (n, 2)
    size: float
    fill: str = ""
    stroke: str = ""
    width: float = 1.0


@dataclass(frozen=True, eq=False)
class Tiles:
    """Four-sided shapes, each with colours of its own."""

    name: str
    corners: Array  # (n, 4, 2)
    fills: NDArray[np.uint8]  # (n, 3): red, green and blue
    strokes: NDArray[np.uint8]
    width: float


@dataclass(frozen=True, eq=False)
class Bitmap:
    """Pixels, row by row from the top."""

    width: int
    values: NDArray[np.uint8]  # (height, width, 3): red, green and blue; or (height, width), in a palette


@dataclass(frozen=True, eq=False)
class Image:
    """A bitmap, stretched over a box. Frames that differ only in their palettes share it."""

    name: str
    box: Box
    bitmap: Bitmap
    palette: NDArray[np.uint8] | None = None  # (n, 3)
    smooth: bool = False  # whether its pixels blend into each other


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text, whose baseline lies `drop` under the place (x, y) that it stands for."""

    name: str
    text: str
    x: float
    y: float
    size: float
    fill: str
    length: float  # as it was measured
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    upright: bool = False  # it reads from the bottom up
    drop: float = 0

    @property
    def start(self) -> float:
        """The distance along the line from (x, y) to where the text begins."""
        return -self.length * {"left": 0, "center": 0.5, "right": 1}[self.align]


@dataclass(frozen=True, eq=False)
class Group:
    """Marks that belong together. What lies outside `clip` is not painted."""

    name: str
    marks: Sequence["Mark"]
    clip: Box | None = None


Mark = Path | Symbol | Points | Tiles | Image | Text | Group


class Cell(NamedTuple):
    """A part of a frame, and the marks that lie in it."""

    box: Box
    group: Group


@dataclass(frozen=True, eq=False)
class Picture:
    """A whole frame: `size` real pixels, with `scale` of them to a design pixel. Its cells do not overlap."""

    size: tuple[int, int]
    scale: float
    paper: str
    cells: Sequence[Cell]

    @property
    def marks(self) -> list[Mark]:
        return [cell.group for cell in self.cells]


def walk(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Every mark, and all those inside it, in the order of painting."""
    for mark in marks:
        yield mark
        if isinstance(mark, Group):
            yield from walk(mark.marks)


def same(a: object, b: object) -> bool:
    """Whether two marks, or two parts of marks, are equal."""
    if a is b:
        return True
    if type(a) is not type(b):
        return isinstance(a, float | int) and a == b
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, Mark):
        return all(map(same, vars(a).values(), vars(b).values()))
    return a == b


def bounds(mark: Mark) -> Box | None:
    """The box that a mark paints in, or None if it paints nothing."""
    reach = 0.0
    match mark:
        case Text() if not mark.text:
            return None
        case Text():
            box = Box(mark.start, -ASCENT * mark.size, mark.start + mark.length, DESCENT * mark.size)
            if mark.upright:
                box = Box(box.top, -box.right, box.bottom, -box.left)
            places = np.add(box.corners, (mark.x, mark.y + mark.drop))
        case Symbol():
            places = mark.outline.vertices * mark.size + (mark.x, mark.y)
            reach = mark.width / 2 if mark.stroke else 0
        case Points():
            places = mark.places
            reach = mark.size * np.abs(mark.outline.vertices).max() + mark.width / 2
        case Tiles():
            places = mark.corners.reshape(-1, 2)
            reach = mark.width / 2
        case Image():
            places = mark.box.corners
        case Path():
            places = np.concatenate([np.empty((0, 2)), *mark.lines])
            reach = mark.width / 2 if mark.stroke else 0
        case Group():
            boxes = [bounds(inner) for inner in mark.marks]
            places = np.concatenate([np.empty((0, 2)), *(box.corners for box in boxes if box)])
            if mark.clip:
                places = mark.clip.nearest(places)
    if not len(places):
        return None
    return Box(*places.min(axis=0), *places.max(axis=0)).padded(reach)
