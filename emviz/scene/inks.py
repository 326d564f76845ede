"""How each point is inked: by its likeliest component, faded by how close the next one is."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..engine.arrays import Array, Indices, Mask
from .theme import Theme, rgb

FLAGGED = -1  # the owner of a point in U


class Marks(NamedTuple):
    """How each point is drawn."""

    colours: Array
    markers: Indices  # 0 is a circle
    flagged: Mask
    sizes: Array | None  # against the usual size
    misclassified: Mask


@dataclass(frozen=True, eq=False)
class Inking:
    """For each point, whose ink it has and how strongly."""

    owners: Indices
    strengths: Array  # from 0, grey, to 1

    @classmethod
    def blank(cls, m: int) -> Self:
        """Before any E-step."""
        return cls(np.zeros(m, dtype=np.intp), np.zeros(m))

    @classmethod
    def of(cls, g: Array) -> Self:
        """The winner's ink, as strong as the gap between the two largest responsibilities."""
        ranked = np.sort(g, axis=1)
        return cls(g.argmax(axis=1), ranked[:, -1] - (ranked[:, -2] if g.shape[1] > 1 else 0))

    def flagging(self, U: Mask) -> Self:
        """The same, with U in yellow."""
        return type(self)(np.where(U, FLAGGED, self.owners), np.where(U, 1.0, self.strengths))

    def towards(self, other: Self, t: float) -> Self:
        """Part-way to another inking. A point that changes hands goes through grey, not a false colour."""
        same = self.owners == other.owners
        signed = (1 - t) * np.where(same, self.strengths, -self.strengths) + t * other.strengths
        return type(self)(np.where(signed >= 0, other.owners, self.owners), np.abs(signed))

    def colours(self, theme: Theme, shades: int) -> Array:
        """(m, 3), from 0 to 1, with `shades` steps from unsure to sure."""
        inks = np.array([rgb(colour) for colour in (*theme.inks, theme.flag)])
        strengths = np.round(self.strengths * shades)[:, None] / shades
        return np.round(255 * (strengths * inks[self.owners] + (1 - strengths) * rgb(theme.unsure))) / 255
