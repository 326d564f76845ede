"""The lower bound, along the line that one iteration travels: θ(t) = (1 − t) θ + t θ′."""

from dataclasses import dataclass

import numpy as np

from ....engine import Mixture, lower_bound
from ....engine.arrays import Array
from ....engine.snapshot import BEGINNINGS
from ....results import Run
from ...moment import Moment
from ...scene import Scene

ALONG = np.arange(-8, 37) / 20  # t, from before θ to past θ′; 0 and 1 are among them


@dataclass(frozen=True, eq=False)
class Section:
    """log L (with a prior, the log posterior) and F(g, θ(t)), where θ(t) is a mixture at all."""

    t: Array
    log_likelihood: Array
    bound: Array

    def at(self, t: float) -> tuple[float, float]:
        """The values of log L and of F at θ(t)."""
        return float(np.interp(t, self.t, self.log_likelihood)), float(np.interp(t, self.t, self.bound))

    def gap(self, t: float) -> float:
        """KL(g ‖ the responsibilities of θ(t)) = log L − F. What is only rounding is 0."""
        top, bound = self.at(t)
        return top - bound if abs(top - bound) > 1e-13 * abs(top) + 1e-12 else 0.0

    @property
    def limits(self) -> tuple[float, float]:
        """A range that shows the climb. Where the curves fall away they may leave it."""
        values = [*self.at(0), *self.at(1)]
        rise = max(float(np.ptp(values)), 1e-11 * abs(values[0]), 1e-11)
        summit = max(*values, float(self.log_likelihood.max()))
        top = min(summit, max(values) + rise)
        return min(values) - 0.35 * rise, top + 0.22 * rise

    def scaled(self, heights: Array) -> Array:
        """Heights as shares of the range. Those far outside it are brought nearer, but stay out of sight."""
        low, high = self.limits
        return np.clip((heights - low) / (high - low), -9, 9)


def iteration_shown(scene: Scene, moment: Moment) -> int | None:
    """The M-step of the iteration that a moment is in, is about to begin, or has last finished."""
    run = scene.run
    phase = scene.run[moment.step].phase
    if phase == "M":
        step = moment.step
    elif phase == "E":
        step = moment.step + 1
    elif phase in (*BEGINNINGS, "leap"):
        step = moment.step + 2
    else:
        step = scene.stages.shown(moment.step).fitted
    return step if step < len(run) and run[step].phase == "M" else None


def section(run: Run, step: int) -> Section:
    """The two curves for the iteration whose M-step this is."""
    now = run[step]
    g = run[step].responsibilities
    assert now.previous is not None
    assert g is not None
    rows = []
    assumed = now.assumptions
    for t in ALONG:
        mixture = now.previous.towards(now.mixture, t)
        is_past_the_ends = t < 0 or t > 1
        if is_past_the_ends and _is_out_of_range(mixture):
            continue
        if mixture.density.can_collapse and mixture.variances.min() <= 0:
            continue
        try:
            bound = lower_bound(now.points, g, mixture) + assumed.log_prior(mixture)
            rows.append((t, assumed.objective(now.points, mixture), bound))
        except np.linalg.LinAlgError:  # past its ends, the line may leave the covariances
            continue
    t, log_likelihood, bound = np.array(rows).T
    return Section(t, log_likelihood, np.maximum(bound, -1e300))  # −∞ cannot be interpolated


def _is_out_of_range(mixture: Mixture) -> bool:
    """Whether a weight is negative, or a mean lies where the density can have none."""
    low, high = mixture.density.limits
    return bool((mixture.all_weights < 0).any() or mixture.means.min() < low or mixture.means.max() > high)
