"""Arrows at the edge of a box, which stand for whatever lies beyond it."""

from collections.abc import Sequence

import numpy as np

from .marks import Array, Box, Group, Mark, Mask, Outline, Points

SIZE = 20
INSET = SIZE / 2 + 1  # from the edge to an arrow's middle
_SHAPE = np.array(
    [0.5, -0.05 + 0.45j, -0.05 + 0.16j, -0.5 + 0.16j, -0.5 - 0.16j, -0.05 - 0.16j, -0.05 - 0.45j]
)


def _pointing(right: int, down: int) -> Outline:
    turned = _SHAPE * np.exp(1j * np.arctan2(down, right))
    return Outline("MLLLLLLZ", np.column_stack([turned.real, turned.imag]))


ARROWS = {(right, down): _pointing(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1)}


def are_beyond(box: Box, places: Array) -> Mask:
    """Which of some places lie outside a box."""
    return np.asarray(_directions(box, places).any(axis=1))


def at_edge(box: Box, places: Array, inset: float = INSET) -> Array:
    """The same places, with those that lie outside a box moved to just inside it."""
    return np.where(are_beyond(box, places)[:, None], box.padded(-inset).nearest(places), places)


def arrows(name: str, box: Box, places: Array, colours: Sequence[str], rim: str) -> Group:
    """An arrow towards each of the places that lie outside a box, in that place's colour."""
    directions = _directions(box, places)
    alike: dict[tuple[int, int, str], list[int]] = {}
    for n in np.flatnonzero(directions.any(axis=1)).tolist():
        right, down = directions[n].tolist()
        alike.setdefault((right, down, colours[n]), []).append(n)
    marks: list[Mark] = [
        Points("arrows", ARROWS[right, down], at_edge(box, places[which]), SIZE, colour, rim, 1.2)
        for (right, down, colour), which in alike.items()
    ]
    return Group(name, marks)


def _directions(box: Box, places: Array) -> Array:
    """For each place, which way it lies from a box, across and down: as -1, 0 or 1. NaN lies inside."""
    left, top, right, bottom = box.padded(0.01)
    return (places > (right, bottom)) * 1 - (places < (left, top))
