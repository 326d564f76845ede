"""When EM stops: once no responsibility changes by much, or else once log L gains little."""

from typing import NamedTuple

DELTA = 1e-3  # the usual δ


class Tolerance(NamedTuple):
    """EM stops when Δg ≤ δ. With `tol` or `rtol` it stops instead when an iteration gains no more than that.

    Under a prior, the gain is that of the log posterior.
    """

    delta: float = DELTA
    tol: float | None = None
    rtol: float | None = None  # as a share of |log L|

    @property
    def is_on_gain(self) -> bool:
        return self.tol is not None or self.rtol is not None

    @property
    def is_patient(self) -> bool:
        """Whether it asks for the top itself, as the usual δ does. A rule on the gain is kept as it is."""
        return self.delta <= DELTA and not self.is_on_gain

    @property
    def is_relative(self) -> bool:
        return self.tol is None and self.rtol is not None

    def weighed(self, gain: float, objective: float) -> tuple[float, float]:
        """An iteration's gain, and the limit that it must beat for EM to go on. `objective` is its log L."""
        if self.is_relative:
            return gain / (abs(objective) or 1), self.rtol or 0
        return gain, max(self.tol or 0, (self.rtol or 0) * abs(objective))
