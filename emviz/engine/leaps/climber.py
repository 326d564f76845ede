"""Leaps: a quicker way up where EM crawls.

EM's step points uphill, but on a long, flat ridge it is far too short. From how the step has changed along
the way, the quasi-Newton method L-BFGS (Nocedal 1980) tells how long it should be, and in which direction. A
leap goes there, makes one E-step and one M-step, and counts only if log L has not fallen. It knows of a
density, a family or a prior only through those two steps.

Everything here works on a Stack, with a row for each mixture.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask
from ..stack import Stack
from ..steps import Steps
from .coordinates import Coordinates

MEMORY = 20  # steps, two to a leap
GROWTH = 4  # where log L does not curve down, a leap is this many times the one before
REACH = 0.25  # of a component's width: no leap changes it by more
FLAT = 1e-10  # the square of EM's step at a top; so little can remain that no printed digit changes
LEAST_TRUST = 1e-4  # with less a leap is a plain iteration, and only rounding can make it fail
MOST_LEAPS = 1000


class Place(NamedTuple):
    """Where some mixtures stand."""

    stack: Stack
    height: Array  # (n,): the objective
    slope: Array  # (n, p): the step that EM takes from here
    source: Stack  # whose E-step and M-step led here

    def only(self, rows: Indices | Mask) -> "Place":
        """The Place of some of the mixtures."""
        return Place(self.stack.only(rows), self.height[rows], self.slope[rows], self.source.only(rows))

    def put(self, rows: Indices | Mask, others: "Place") -> "Place":
        """A copy in which some rows are those of another Place."""
        height = self.height.copy()
        slope = self.slope.copy()
        height[rows] = others.height
        slope[rows] = others.slope
        return Place(self.stack.put(rows, others.stack), height, slope, self.source.put(rows, others.source))


def after_iteration(source: Stack, steps: Steps) -> Place:
    """Where one iteration takes some mixtures."""
    _, stack = steps.iterate(source)
    height, following = steps.iterate(stack)
    return Place(stack, height, _coordinates(steps).step(stack, following), source)


class Climber:
    """Makes one leap after another, and learns the shape of the hill as it goes."""

    def __init__(self, start: Stack, steps: Steps, flat: float = FLAT) -> None:
        self._flat = flat
        self.here = after_iteration(start, steps)
        self._steps = steps
        self._trust = np.ones(len(start.ks))  # the share of the extrapolation that is dared
        # Each has a step s; y, by how much the slope fell along it; and s / (s · y).
        self._memory: list[tuple[Array, Array, Array]] = []

    @property
    def arrived(self) -> Mask:
        """Which mixtures are at their tops."""
        return (_dot(self.here.slope, self.here.slope)[:, 0] < self._flat) | (self._trust < LEAST_TRUST)

    def leap(self) -> None:
        """Try one leap for each mixture. Where it does not end higher, the mixture stays."""
        here = self.here
        coordinates = _coordinates(self._steps)
        beyond = self._newton_step() - here.slope  # beyond where EM would go
        too_far = np.maximum(1, coordinates.reach(here.stack, beyond) / REACH)
        aim = coordinates.moved(here.stack, here.slope + beyond * (self._trust / too_far)[:, None])
        there = after_iteration(self._steps.allowed(aim, here.stack), self._steps)

        last_step = coordinates.step(there.source, there.stack)  # it was EM's own, and so the slope there
        self._learn(last_step, last_step, there.slope)
        self._learn(coordinates.step(here.stack, there.stack), here.slope, there.slope)
        rose = there.height > here.height
        self._trust = np.where(rose, np.minimum(1, 2 * self._trust), self._trust / 4)
        self.here = here.put(rose, there.only(rose))

    def keep(self, rows: Indices) -> None:
        """Go on with only some of the mixtures."""
        self.here = self.here.only(rows)
        self._steps = self._steps.only(rows)
        self._trust = self._trust[rows]
        self._memory = [(s[rows], y[rows], scaled[rows]) for s, y, scaled in self._memory]

    @np.errstate(all="ignore")  # as below
    def _learn(self, s: Array, old_slope: Array, new_slope: Array) -> None:
        """Remember how the slope has changed along a step s.

        Near a saddle it does not fall, and L-BFGS would turn back. It is then taken to fall a little.
        """
        y = old_slope - new_slope
        least = np.maximum(np.abs(_dot(s, new_slope)) / GROWTH, 1e-9 * _dot(s, s))
        y += s * _over(np.maximum(0, least - _dot(s, y)), _dot(s, s))
        self._memory = [*self._memory[1 - MEMORY :], (s, y, s * _over(np.ones(1), _dot(s, y)))]

    @np.errstate(all="ignore")  # steps that are only rounding can overflow; EM's own is then taken
    def _newton_step(self) -> Array:
        """The slope over the curvature, by the two loops of L-BFGS. With no memory, it is EM's own step."""
        step = self.here.slope
        shares = []
        for _, y, scaled in reversed(self._memory):
            shares.append(_dot(scaled, step))
            step = step - shares[-1] * y
        for s, y, scaled in self._memory:
            step = step + shares.pop() * s - _dot(y, step) * scaled
        return np.where(_dot(step, step) < 1e200, step, self.here.slope)


def climb(start: Stack, steps: Steps, flat: float = FLAT) -> Place:
    """The tops for which EM is heading from some mixtures."""
    climber = Climber(start, steps, flat)
    tops = climber.here
    rows = np.arange(len(start.ks))  # that are still on their way
    for _ in range(MOST_LEAPS):
        if (arrived := climber.arrived).all():
            break
        if arrived.any():
            tops = tops.put(rows, climber.here)
            climber.keep(np.flatnonzero(~arrived))
            rows = rows[~arrived]
        climber.leap()
    return tops.put(rows, climber.here)


def _coordinates(steps: Steps) -> Coordinates:
    return Coordinates(steps.assumptions.density, steps.m)


def _dot(a: Array, b: Array) -> Array:
    """The dot product of each row of a with that of b, as (n, 1)."""
    return np.einsum("np,np->n", a, b)[:, None]


def _over(a: Array, b: Array) -> Array:
    """a / b, and 0 where a mixture has not moved."""
    return np.divide(a, b, out=np.zeros_like(b), where=b > 0)
