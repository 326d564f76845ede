"""The share of the points that each component has, as a bar like that of the weights."""

from functools import lru_cache

import numpy as np

from ....engine.arrays import Array
from ....graphics.marks import Mark
from ...at_a_step import points_made, responsibilities
from ...moment import Moment
from ...narration.notes import troubles
from ..panel import PanelType, Slot
from ..subject import Subject
from .weights import WeightsPanel


class SharesPanel(WeightsPanel):
    """A bar of the mean responsibilities of the points so far. While there are none, it shows nothing."""

    name = "shares"

    def __init__(self, subject: Subject, slot: Slot) -> None:
        super().__init__(subject, slot)
        self._at = lru_cache(maxsize=4)(self._shares_at)

    def shares(self, moment: Moment) -> Array:
        return self._at(moment.step, points_made(self._scene, moment))

    def reading(self, moment: Moment) -> str:
        return troubles(self._scene, self._scene.run[moment.step])

    def marks(self, moment: Moment) -> list[Mark]:
        return super().marks(moment) if len(self.shares(moment)) else []

    def _shares_at(self, step: int, made: int) -> Array:
        """Each component's share of the first `made` points at a step."""
        if not made:
            return np.empty(0)
        g = responsibilities(self._scene, step, np.arange(made))
        return np.empty(0) if g is None else g.mean(axis=0)


PANEL = PanelType("table", SharesPanel, height=lambda scene: 90)
