"""What the panels for one column and for two share: their labels, badges, rings, and cuts in an axis."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....engine.arrays import Array
from ....graphics import badges
from ....graphics.area import Area
from ....graphics.axis import Axis
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Points, Text
from ....graphics.theme import DOTS, LINE, SMALL, TRUTH
from ...at_a_step import known_components
from ...scene import Scene
from ..panel import badge


@dataclass(frozen=True)
class Labels:
    """What a panel has besides its picture. One of a grid has only some of it."""

    x: bool = True  # the x axis's numbers and name
    y: bool = True
    badges: bool = True
    tight: bool = False  # whether other panels stand close by
    y_room: float = 0  # for the y axis's numbers, where several names must line up


def badge_marks(scene: Scene, places: Array) -> Group:
    """Each component's number, at these pixels."""
    marks = []
    for (x, y), number, colour in zip(places.tolist(), scene.numbers, scene.theme.colours, strict=False):
        marks += badge(
            scene, str(number + 1), x, y, colour, 2 * (badges.SIZE if number < 9 else badges.WIDE), 2
        )
    return Group("badges", marks)


def rings(scene: Scene, places: Array, size: float, width: float) -> Points:
    """A ring round each misclassified point, at these pixels."""
    return Points("misclassified", CIRCLE, places, size, stroke=scene.theme.text, width=width)


def known_marks(
    scene: Scene, truth: list[Array], held_out: Array, size: float, fineness: float = 1
) -> list[Mark]:
    """What the fit does not see: the outlines of the truth, and the held-out points."""
    theme = scene.theme
    marks = list[Mark]()
    if truth:
        marks.append(Path("truth", truth, theme.earlier, TRUTH * fineness, dashes=DOTS))
    if len(held_out):
        marks.append(Points("held out", CIRCLE, held_out, 0.85 * size, stroke=theme.bound, width=size / 7))
    return marks


def known_dots(scene: Scene, area: Area) -> Group:
    """In a histogram, the points whose components are known, on its baseline."""
    known = known_components(scene, scene.shown)
    theme = scene.theme
    places = area.pixels(scene.points[:, scene.dims[0]], 0) - (0, 8)
    dots = [
        Points("known", CIRCLE, places[known == j], 14, theme.colours[j], theme.text, 2.4)
        for j in np.unique(known[known >= 0])
    ]
    return Group("known points", dots)


def cut_marks(scene: Scene, area: Area, axis: Axis, *, upright: bool) -> list[Mark]:
    """For each cut a blank strip over every shape, with a slash and a dotted line on each side."""
    size = np.array([area.box.width, area.box.height])
    theme = scene.theme

    def line(places: list[tuple[float, float]], shift: Array | float = 0) -> Array:
        """A line in pixels, from shares along the cut axis and across it, and pixels to add to them."""
        shares = np.array(places)
        shifts = np.broadcast_to(shift, shares.shape)
        if upright:  # then "along" is y
            return area.on_frame(np.fliplr(shares) * size + np.fliplr(shifts))
        return area.on_frame(shares * size + shifts)

    marks: list[Mark] = []
    for (_, start), (stop, _) in pairwise(axis.places.tolist()):  # from one stretch to the next
        # A line that is squeezed into the cut runs along its sides, so the strip is a little wider.
        gap = line([(start, 0), (stop, 0), (stop, 1), (start, 1)], 2.5 * Box(-1, -1, 1, 1).corners)
        sides = [line([(at, 0), (at, 1)]) for at in (start, stop)]
        slashes = [line([(at, 0), (at, 0)], np.array([(-3, -7), (3, 7)])) for at in (start, stop)]
        marks += [
            Path("cut", [gap], fill=theme.paper, closed=True, crisp=True),
            Path("sides of cut", sides, theme.future, 1.2, dashes=(1, 4), cap="butt", crisp=True),
            Path("slashes", slashes, theme.muted, 1.6),
        ]
    return [area.plotted(marks, 8)]


def note(scene: Scene, words: str, area: Area, room: float) -> Text:
    """Small print under an area's name. If it is too long, its first parts are dropped."""
    while " · " in words and scene.typesetter.width(words) > room:
        words = words.partition(" · ")[2]
    words = scene.typesetter.shortened(words, SMALL, room)
    baseline = area.box.bottom + LINE * (2 + max(1, len(area.x.name)))
    return scene.typesetter.text("notes", words, area.box.right, baseline, scene.theme.muted, align="right")
