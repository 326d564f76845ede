"""Where the number of each of a few points goes, so that none covers a point or another number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .marks import Array, Box
from .theme import SMALL

_ANGLES = np.radians([90, 45, 135, 0, 180, 67, 113, 22, 158, 315, 225, 270])  # above is best
DIRECTIONS = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])
DISC = 17  # the radius of one
STEPS = np.arange(0, 200, 11)  # how much farther than next to its point a label may go, in pixels


class Label(NamedTuple):
    text: str
    middle: Array
    point: Array
    is_far: bool  # so that it needs a line to its point


def point_labels(
    places: Array, size: float, box: Box, width_of: Callable[[str], float], discs: Array
) -> list[Label]:
    """A label for each place, from 1, clear of some `discs`. Points that lie on each other share one."""
    sharing: dict[tuple[float, ...], list[int]] = {}
    for i, place in enumerate(places.round().tolist(), 1):
        sharing.setdefault(tuple(place), []).append(i)
    middles = np.vstack([places, discs])  # of all that is to stay uncovered, with half the sides of each
    halves = np.vstack([np.full(places.shape, size / 2), np.full(discs.shape, DISC)])
    labels = []
    for numbers in sharing.values():
        text = ",".join(map(str, numbers)) if len(numbers) <= 4 else f"{numbers[0]},{numbers[1]},…"
        point = places[numbers[0] - 1]
        half = np.array([width_of(text) / 2 + 2, SMALL / 2])
        spots = (point + DIRECTIONS * (half + size / 2 + 3 + STEPS[:, None, None])).reshape(-1, 2)
        covered = (np.abs(spots[:, None] - middles) < half + halves).all(axis=2).sum(axis=1)
        is_outside = ((spots - half < box[:2]) | (spots + half > box[2:])).any(axis=1)
        best = int(np.argmin(covered + 100 * is_outside))
        labels.append(Label(text, spots[best], point, is_far=best >= len(DIRECTIONS)))
        middles = np.vstack([middles, spots[best]])
        halves = np.vstack([halves, half])
    return labels
