"""What the panels for one column and for two share: their labels, badges, rings, and arrows at the edge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....engine.arrays import Array
from ....graphics import badges
from ....graphics.area import Area
from ....graphics.arrows import arrows, at_edge
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Points, Text
from ....graphics.point_labels import point_labels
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
    beyond: float = 1  # curves are this many times as long as the axes, for a user who may widen those


def badge_marks(scene: Scene, places: Array) -> Group:
    """Each component's number, at these pixels."""
    marks = []
    for (x, y), number, colour in zip(places.tolist(), scene.numbers, scene.theme.colours, strict=False):
        marks += badge(
            scene, str(number + 1), x, y, colour, 2 * (badges.SIZE if number < 9 else badges.WIDE), 2
        )
    return Group("badges", marks)


def point_numbers(scene: Scene, box: Box, places: Array, size: float, means: Array) -> tuple[Group, Array]:
    """Each point's number, beside it and clear of the means, if the scene has them; and where those stand."""
    theme = scene.theme
    width = scene.typesetter.width
    labels = point_labels(at_edge(box, places), size, box, width, means) if scene.numbers_points else []
    leaders = [
        label.point + np.outer([size / 2, gap - 12], (label.middle - label.point) / gap)
        for label in labels
        if label.is_far and (gap := np.hypot(*(label.middle - label.point)))
    ]
    marks: list[Mark] = [Path("leaders", leaders, theme.muted, 1.2)]
    for label in labels:
        x, y = label.middle.tolist()
        behind = Box(x, y, x, y).inset(-width(label.text) / 2, -9, -width(label.text) / 2, -9)
        marks.append(Path("behind", [behind.corners], fill=theme.paper, closed=True, opacity=0.7))
        marks.append(
            scene.typesetter.text("number", label.text, x, y, theme.text, align="center", middle=True)
        )
    return Group("point numbers", marks), np.reshape([label.middle for label in labels], (-1, 2))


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


def strays(scene: Scene, area: Area, places: Array, colours: Sequence[str]) -> Group:
    """An arrow at the edge for each of the points at these pixels that is out of view."""
    return arrows("strays", area.box, places, colours, scene.theme.paper)


def means_beyond(scene: Scene, area: Area, places: Array) -> Group:
    """An arrow at the edge for each of the means at these pixels that is out of view."""
    return arrows("means beyond", area.box, places, scene.theme.colours, scene.theme.text)


def note(scene: Scene, words: str, area: Area, room: float) -> Text:
    """Small print under an area's name. If it is too long, its first parts are dropped."""
    while " · " in words and scene.typesetter.width(words) > room:
        words = words.partition(" · ")[2]
    words = scene.typesetter.shortened(words, SMALL, room)
    baseline = area.box.bottom + LINE * (2 + max(1, len(area.x.name)))
    return scene.typesetter.text("notes", words, area.box.right, baseline, scene.theme.muted, align="right")
