"""The two steps, for the mixtures of a Stack. Runs, leaps and searches all make them through this."""

from dataclasses import replace
from typing import Self

from .arrays import Array, Indices
from .assumptions import Assumptions
from .e_pass import EPass
from .families.catalogue import Shaper
from .gaps.gap_pass import GapPass
from .gaps.observed import has_gaps
from .refit import constrained, refit
from .stack import Stack

AnyPass = EPass | GapPass


def e_pass_for(points: Array, assumptions: Assumptions, *, rough: bool = False) -> AnyPass:
    """The E-pass that suits some points."""
    kind = GapPass if has_gaps(points) else EPass
    return kind(points, assumptions, rough=rough)


class Steps:
    """EM on the points of an E-pass, with Σ kept in shape."""

    def __init__(self, e_pass: AnyPass, shape: Shaper) -> None:
        self.e_pass = e_pass
        self.assumptions = e_pass.assumptions
        self.m = len(e_pass.points)
        self._shape = shape

    def m_step(self, moments: Stack, old: Stack) -> Stack:
        """The mixtures that best fit the shares with these moments."""
        return refit(moments, old, self.m, self.assumptions, self._shape)

    def iterate(self, stack: Stack) -> tuple[Array, Stack]:
        """The objective of each mixture, and the mixtures after an E-step and an M-step."""
        shares, log_likelihoods = self.e_pass(stack)
        return log_likelihoods + self.assumptions.log_priors(stack), self.m_step(shares.moments, stack)

    def constrained(self, starts: Stack) -> Stack:
        """The nearest mixtures that are in their families and above the floor."""
        return constrained(starts, self.assumptions.density, self._shape)

    def allowed(self, stack: Stack, old: Stack) -> Stack:
        """The nearest such mixtures that also have the fixed parts of the old ones."""
        return refit(stack, old, self.m, replace(self.assumptions, prior=None), self._shape)

    def only(self, rows: Indices) -> Self:
        """The steps for some of the mixtures. They are the same, unless the mixtures differ in family."""
        return self
