"""The state of EM after one step."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from emviz import engine  # the formulas yield snapshots, so they are looked up late, through the package

from .arrays import Array, Mask
from .floor import Floor
from .mixture import Mixture
from .table import show

Phase = Literal["start", "E", "M", "flag", "add", "split", "undo"]
Stop = Literal["converged", "max_iter", "m0", "bic", "max_k", "error"]
Method = Literal["em", "kmeans", "stochastic"]


@dataclass(frozen=True, eq=False, slots=True)
class Snapshot:
    """One step of a run.

    It keeps parameters and scalars only. Whatever has a value for each point (g, U) is worked out again
    when asked for, so a long run on many points stays small.
    """

    phase: Phase
    mixture: Mixture
    log_likelihood: float  # of this snapshot's own mixture
    points: Array  # shared by the whole run
    floor: Floor  # likewise
    family: str = "VVV"
    iteration: int = 0  # rises at each E
    stage: int = 0  # rises at each add or split
    previous: Mixture | None = None  # the mixture of the step before
    delta_g: float | None = None
    R: float | None = None  # the one behind `low_density`; None in basic EM
    flagged: int | None = None  # |U|, at a flag
    stop: Stop | None = None  # set where basic EM, or the whole run, ends
    method: Method = "em"
    seed: int = 0  # of stochastic EM's draws
    reassigned: float | None = None  # the share of points that changed hands, in k-means and stochastic EM
    kept: Array | None = None  # a student's own g, which cannot be worked out again
    error: str | None = None  # what went wrong in a student's step

    def then(self, phase: Phase, **changes: Any) -> Self:
        """The next step: this one with some changes, and without what belongs to this step alone."""
        fresh: dict[str, Any] = {"delta_g": None, "flagged": None, "stop": None}
        return replace(self, phase=phase, previous=self.mixture, **(fresh | changes))

    @property
    def k(self) -> int:
        """The number of components."""
        return self.mixture.k

    @property
    def g_source(self) -> Mixture | None:
        """The mixture that gave this step's g. An M-step holds the g that it has just used."""
        if self.phase in ("start", "add", "split"):
            return None
        return self.previous if self.phase == "M" else self.mixture

    @property
    def responsibilities(self) -> Array | None:
        """g as (m, k); None until the first E of a stage."""
        if self.g_source is None or self.kept is not None:
            return self.kept
        return engine.assign(self.points, self.g_source, self.method, (self.seed, self.iteration))

    @property
    def lower_bound(self) -> float | None:
        """F(g, θ), at an E or an M."""
        g = self.responsibilities if self.phase in ("E", "M") else None
        return None if g is None else engine.lower_bound(self.points, g, self.mixture)

    @property
    def low_density(self) -> Mask | None:
        """Which points are in U, as (m,); None in basic EM. An add or a split holds the U that led to it."""
        mixture = self.previous if self.phase in ("add", "split") else self.mixture
        if self.R is None or mixture is None:
            return None
        return engine.low_density(self.points, mixture, self.R)

    @property
    def collapsed(self) -> Mask:
        """Which components have shrunk to the floor, as (k,)."""
        return self.floor.collapsed_directions(self.mixture) > 0

    @property
    def bic(self) -> float:
        """2 log L − p ln m. Higher is better."""
        m, unfitted = len(self.points), (self.k - 1) * (self.method == "kmeans")  # its weights are fixed
        return engine.bic(self.log_likelihood, self.mixture, m, self.family) + unfitted * math.log(m)

    def __repr__(self) -> str:
        return (
            f"Snapshot(phase={self.phase!r}, iteration={self.iteration}, stage={self.stage}, k={self.k}, "
            f"log_likelihood={show(self.log_likelihood)})"
        )

    def _repr_html_(self) -> str:
        return self.mixture.table().html(
            f"Snapshot: {self.phase}, iteration {self.iteration}, log L = {show(self.log_likelihood)}"
        )
