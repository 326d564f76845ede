"""The state of EM after one step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from .arrays import Array, Mask
from .assumptions import PLAIN, Assumptions
from .basic import expected_log_likelihood, log_density, lower_bound, m_step
from .criteria import low_density
from .families.catalogue import family_called
from .families.floor import Floor
from .methods import METHODS, assign, plain_distances
from .mixture import Mixture
from .soundness import are_sound, have_spikes
from .stack import stacked

Phase = Literal["start", "E", "M", "leap", "flag", "add", "split", "undo", "search"]
Stop = Literal["converged", "max_iter", "m0", "bic", "max_k", "error"]
BEGINNINGS = ("start", "add", "split", "search")  # the phases with which a stage begins
CLIMBING = ("E", "M", "leap")  # the phases of EM itself
BELONG_TO_ONE_STEP = dict.fromkeys(("aim", "delta_g", "flagged", "stop"))
NO_POINTS = 0.01  # a share of one point


@dataclass(frozen=True, eq=False, repr=False)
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
    stage: int = 0  # rises at each add, split or search
    previous: Mixture | None = None  # the mixture of the step before
    aim: Mixture | None = None  # where a leap pointed; an E-step and an M-step from there gave `mixture`
    delta_g: float | None = None
    R: float | None = None  # the one behind `low_density`; None in basic EM
    flagged: int | None = None  # |U|, at a flag
    stop: Stop | None = None  # set where basic EM, or the whole run, ends
    method: str = "em"
    seed: int = 0  # of stochastic EM's draws
    reassigned: float | None = None  # the share of points that changed hands, in k-means and stochastic EM
    kept: Array | None = None  # a student's own g, which cannot be worked out again
    error: str | None = None  # what went wrong in a student's step
    held_out_points: Array | None = None  # that the fit never sees; shared by the whole run
    assumptions: Assumptions = PLAIN  # likewise

    def then(self, phase: Phase, **changes: Any) -> Self:
        """The next step: this one with some changes, and without what belongs to this step alone."""
        step = object.__new__(type(self))  # `dataclasses.replace` would take a tenth of a small iteration
        fields = vars(self) | BELONG_TO_ONE_STEP | changes
        fields["phase"] = phase
        fields["previous"] = self.mixture
        object.__setattr__(step, "__dict__", fields)
        return step

    @property
    def k(self) -> int:
        """The number of components."""
        return self.mixture.k

    @property
    def g_source(self) -> Mixture | None:
        """The mixture that gave this step's g. An M-step or a leap holds the g that it has just used."""
        if self.phase in BEGINNINGS:
            return None
        if self.phase == "M":
            return self.previous
        return self.aim or self.mixture

    @property
    def responsibilities(self) -> Array | None:
        """g as (m, k); None until the first E of a stage."""
        if self.g_source is None or self.kept is not None:
            return self.kept
        return assign(self.points, self.g_source, self.method, (self.seed, self.iteration), self.assumptions)

    @property
    def Q(self) -> float | None:
        """The expected complete-data log-likelihood, at an E or an M. With a prior it includes ln p(θ)."""
        return self._with_prior(expected_log_likelihood)

    @property
    def lower_bound(self) -> float | None:
        """F(g, θ) = Q + the entropy of g, at an E or an M: the bound on the `objective`."""
        return self._with_prior(lower_bound)

    def _with_prior(self, formula: Callable[[Array, Array, Mixture], float]) -> float | None:
        """A function of g and θ, plus any ln p(θ). Only an E and an M have one."""
        g = self.responsibilities if self.phase in ("E", "M") else None
        if g is None:
            return None
        return formula(self.points, g, self.mixture) + self.assumptions.log_prior(self.mixture)

    @property
    def objective(self) -> float:
        """What EM raises: log L, and with a prior the log posterior, log L + ln p(θ)."""
        return self.log_likelihood + self.assumptions.log_prior(self.mixture)

    @property
    def log_posterior(self) -> float | None:
        """The objective if there is a prior, and else None."""
        return self.objective if self.assumptions.prior else None

    @property
    def low_density(self) -> Mask | None:
        """Which points are in U, as (m,); None in basic EM. An add or a split holds the U that led to it."""
        mixture = self.previous if self.phase in ("add", "split") else self.mixture
        if self.R is None or mixture is None:
            return None
        return low_density(self.points, mixture, self.R)

    @property
    def collapsed(self) -> Mask:
        """Which components have shrunk to the floor, as (k,)."""
        if isinstance(self.floor.held, np.ndarray) and self.floor.held.any():  # some are known to collapse
            return self.collapsing()
        return self.floor.collapsed(self.mixture) & ~self.empty

    def to_hold(self) -> Mask:
        """The components that are held at the floor, with those that need to be.

        Where they share any part of Σ, one cannot be held without the others.
        """
        collapsing = self.collapsing()
        one_by_one = family_called(self.family).shares_nothing
        return self.floor.held | (collapsing if one_by_one else np.full(self.k, collapsing.any()))

    def collapsing(self) -> Mask:
        """Which components only the floor keeps from a collapse. To tell may take a pass over the points."""

        def scatters() -> Array:
            g, _ = self.assumptions.e_step(self.points, self.mixture)
            diagonal = self.assumptions.diagonal
            return m_step(self.points, g[:, : self.k], diagonal=diagonal, before=self.mixture).sigma

        if not self.mixture.density.can_collapse:
            return np.zeros(self.k, dtype=bool)
        if self.assumptions.prior or "covariances" in self.assumptions.fixed:  # Σ does not follow the points
            return self.floor.collapsed(self.mixture) & ~self.empty
        return family_called(self.family).collapsing(self.mixture, self.floor, scatters) & ~self.empty

    @property
    def empty(self) -> Mask:
        """Which components have lost all their points, as (k,)."""
        return self.mixture.weights * len(self.points) < NO_POINTS

    @property
    def parameters(self) -> int:
        """ν: how many numbers are fitted."""
        unfitted = self.k - 1 if METHODS[self.method].equal_spheres else 0  # the weights
        return self.assumptions.parameters(self.k, self.mixture.d, family_called(self.family)) - unfitted

    @property
    def bic(self) -> float:
        """2 log L − ν ln m. Higher is better."""
        return 2 * self.log_likelihood - self.parameters * float(np.log(len(self.points)))

    @property
    def aic(self) -> float:
        """2 log L − 2 ν. Higher is better."""
        return 2 * self.log_likelihood - 2 * self.parameters

    @property
    def held_out(self) -> float | None:
        """The mean of ln p(x) over the held-out points; None if there are none."""
        if self.held_out_points is None:
            return None
        return float(log_density(self.held_out_points, self.mixture).mean())

    @property
    def distortion(self) -> float:
        """J = Σᵢ Σⱼ gᵢⱼ |xᵢ − μⱼ|², which k-means lowers. Before any E-step, to the nearest means."""
        g = self.responsibilities
        distances = plain_distances(self.points, self.mixture)
        return float(distances.min(axis=1).sum() if g is None else (g * distances).sum())

    @property
    def has_spike(self) -> bool:
        """Whether a component owes its place to a few points that happen to coincide or line up."""
        return bool(have_spikes(stacked([self.mixture]), self.floor, len(self.points), self.assumptions)[0])

    @property
    def is_sound(self) -> bool:
        """Whether it may win a comparison: it has no spike, and every component has points of its own."""
        return bool(are_sound(stacked([self.mixture]), self.floor, len(self.points), self.assumptions)[0])
