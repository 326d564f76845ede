"""The outlines of points, each about 1 across."""

import numpy as np
from numpy.typing import ArrayLike

from .marks import Array, Outline


def _polygon(vertices: ArrayLike) -> Outline:
    corners = np.asarray(vertices, dtype=np.float64)
    return Outline("M" + "L" * (len(corners) - 1) + "Z", corners)


def _all_round(part: ArrayLike, times: int) -> Array:
    """Some vertices, repeated as they turn about the origin."""
    vertices = np.asarray(part) @ [1, 1j]  # as complex numbers, which a multiplication turns
    turns = np.exp(2j * np.pi * np.arange(times) / times)
    turned = np.outer(turns, vertices).ravel()
    return np.column_stack([turned.real, turned.imag])


_HANDLE = 0.2761  # of a cubic curve that is a quarter of a circle
CIRCLE = Outline("MCCCCZ", np.vstack([(0.5, 0), _all_round([(0.5, _HANDLE), (_HANDLE, 0.5), (0, 0.5)], 4)]))
PLUS = _polygon(_all_round([(1, 1), (1, 3), (-1, 3)], 4) / 6)
CROSS = _polygon(_all_round([(1, 0), (2, 1), (1, 2)], 4) / 4)
THIN_CROSS = _polygon(_all_round([(0.8, 0), (2.3, 1.5), (1.5, 2.3)], 4) / 4.6)
STAR = _polygon(_all_round([(0, -0.5), (0.112, -0.155)], 5))
_UP = np.array([(0, -0.625), (0.625, 0.625), (-0.625, 0.625)])
UP = _polygon(_UP)
DOWN = _polygon(-_UP)

# Shapes that tell groups of points apart, scaled to look equally large.
MARKERS = (
    CIRCLE,
    _polygon(_all_round([(0.44, 0.44)], 4)),  # a square
    UP,
    _polygon(_all_round([(0.636, 0)], 4)),  # a diamond
    DOWN,
    _polygon(1.25 * CROSS.vertices),
    _polygon(_all_round([(0, -0.575)], 5)),  # a pentagon
    _polygon(np.fliplr(_UP)),  # a triangle that points left
    _polygon(np.fliplr(-_UP)),  # and one that points right
)
