"""Points that lack one of the two columns shown.

Such a point is a tick on the other column's axis. An E-step slides it along its line to where the mixture
expects it. It is hollow there, with a whisker of one standard deviation to each side.
"""

from functools import lru_cache

import numpy as np

from ....engine.arrays import Array
from ....engine.gaps.filling import expected
from ....graphics.area import Area
from ....graphics.marks import Group, Path
from ...at_a_step import g_source, responsibilities
from ...moment import Moment
from ...scene import Scene

TICK = 13  # pixels
AFTER = 34  # pixels from its tip, to the middle of the room that is kept free
WHISKER = 1.8
FAINT = 0.45  # the opacity of whiskers, of which there may be hundreds


class Gaps:
    """Where the points of one panel are at each moment."""

    def __init__(self, scene: Scene, area: Area, dims: tuple[int, ...], places: Array) -> None:
        self._scene = scene
        self._area = area
        self._dims = dims
        self._places = places
        self._lacks = scene.gaps[:, dims]  # (m, 2)
        self.which = self._lacks.sum(axis=1) > 0
        self.on_axes = np.where(self._lacks, (area.box.left, area.box.bottom), places)
        self._has_tick = self._lacks.sum(axis=1) == 1
        self.tips = self.on_axes + (self._lacks & self._has_tick[:, None]) * (TICK, -TICK)
        # A number just right of a level tick would read as negative.
        self.after_ticks = self.tips[self._has_tick & self._lacks[:, 0]] + (AFTER, 0)
        self._at_step = lru_cache(maxsize=4)(self._places_and_doubts)

    def places(self, moment: Moment) -> Array:
        """The place of each point shown. One with a gap has NaN while nothing is expected of it."""
        return self._at(moment)[0] if self.which.any() else self._places

    def marks(self, moment: Moment) -> list[Group]:
        """The ticks on the axes, and the whiskers."""
        if not self.which.any():
            return []
        theme = self._scene.theme
        ticks = np.stack([self.on_axes, self.tips], axis=1)[self._has_tick]
        places, doubts = self._at(moment)
        rows, axes = np.nonzero(self._lacks & ~np.isnan(places))
        arms = doubts[rows] * np.eye(2)[axes]
        whiskers = np.stack([places[rows] - arms, places[rows] + arms], axis=1)
        marks = [
            Path("ticks of gaps", list(ticks), theme.muted, WHISKER, cap="butt"),
            Path("whiskers", list(whiskers), theme.muted, WHISKER, cap="butt", opacity=FAINT),
        ]
        return [Group("gaps", marks)]

    def _at(self, moment: Moment) -> tuple[Array, Array]:
        """The places and the whiskers' lengths, part of the way from the step before."""
        places, doubts = self._at_step(None if moment.opening else moment.step)
        if moment.t >= 1 or moment.opening:
            return places, doubts
        old_places, old_doubts = self._at_step(moment.step - 1)
        old_places = np.where(np.isnan(old_places), self.on_axes, old_places)
        return old_places + moment.t * (places - old_places), old_doubts + moment.t * (doubts - old_doubts)

    def _places_and_doubts(self, step: int | None) -> tuple[Array, Array]:
        scene = self._scene
        mixture = None if step is None else g_source(scene, step)
        g = None if step is None else responsibilities(scene, step, scene.shown)
        if mixture is None or g is None:
            return np.where(self.which[:, None], np.nan, self._places), np.zeros(self._places.shape)
        values, doubts = (part[:, self._dims] for part in expected(scene.as_observed, mixture, g))
        places = self._area.pixels(*values.T)
        return places, np.abs(self._area.pixels(*(values + doubts).T) - places)
