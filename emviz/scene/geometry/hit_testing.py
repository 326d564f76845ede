"""What lies under the pointer. Places are design pixels of the frame, as a mark's are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...engine.arrays import Array, Mask
from ...graphics.area import Area
from ..moment import Moment
from ..scene import Scene

REACH = 30  # how near the pointer must be to a point


@dataclass(frozen=True, eq=False)
class HitTest:
    """The data panel of one column or two, as the pointer finds it."""

    scene: Scene
    area: Area
    places_at: Callable[[Moment], Array]  # of the points shown; NaN for one that has no place yet
    in_bars: bool = False  # whether a histogram stands for them, so that only x tells them apart

    def contains(self, places: Array) -> Mask:
        """Which of some places lie inside the area."""
        box = self.area.box
        return np.asarray(((places >= box[:2]) & (places <= box[2:])).all(axis=-1))

    def pixels(self, points: Array) -> Array:
        """Where rows of all the columns lie. In one dimension that is on the baseline."""
        x, *y = points[:, self.scene.dims].T
        return self.area.pixels(x, y[0] if y else 0)

    def distances(self, points: Array, place: Array) -> Array:
        """How far such rows lie from a place, along the columns shown."""
        return np.linalg.norm((self.pixels(points) - place)[:, : len(self.scene.dims)], axis=1)

    def values(self, places: ArrayLike) -> Array:
        """The columns shown, at the nearest places inside the area, with no more digits than a hand means."""
        box = self.area.box
        corner, next_pixel = self.area.values(np.array([box[:2], np.add(box[:2], 1)]))
        per_pixel = np.abs(next_pixel - corner)
        decimals = np.ceil(1 - np.log10(per_pixel + 1e-300)).astype(int)
        values = self.area.values(np.clip(np.reshape(places, (-1, 2)), box[:2], box[2:]))
        return np.column_stack([values[:, j].round(decimals[j]) for j in range(len(self.scene.dims))])

    def nearest(self, place: Array, step: int) -> int | None:
        """The index, among the points shown, of the one that is pointed at."""
        offsets = np.nan_to_num(self.places_at(Moment(step)) - place, nan=REACH)
        distances = np.abs(offsets[:, 0]) if self.in_bars else np.hypot(*offsets.T)
        return int(distances.argmin()) if distances.min() < REACH else None
