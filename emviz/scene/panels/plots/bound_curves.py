"""The lower bound, along the line that one iteration travels: θ(t) = (1 − t) θ + t θ′."""

from dataclasses import dataclass

import numpy as np

from ....engine import lower_bound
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
        """log L and F at a place."""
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
        return min(values) - 0.35 * rise, min(
            max(*values, float(self.log_likelihood.max())), max(values) + rise
        ) + 0.22 * rise


def iteration_shown(scene: Scene, moment: Moment) -> int | None:
    """The M-step of the iteration that a moment is in, is about to begin, or has last finished."""
    run = scene.run
    phase = scene.run[moment.step].phase
    ahead = {"M": 0, "E": 1} | dict.fromkeys((*BEGINNINGS, "leap"), 2)
    step = moment.step + ahead[phase] if phase in ahead else scene.stages.shown(moment.step).fitted
    return step if step < len(run) and run[step].phase == "M" else None


def section(run: Run, step: int) -> Section:
    """The two curves for the iteration whose M-step this is."""
    now = run[step]
    g = run[step].responsibilities
    assert now.previous is not None
    assert g is not None
    rows = []
    assumed = now.assumptions
    (low, high) = now.mixture.density.limits
    for t in ALONG:
        mixture = now.previous.towards(now.mixture, t)
        if not 0 <= t <= 1 and (
            (mixture.all_weights < 0).any() or mixture.means.min() < low or mixture.means.max() > high
        ):
            continue
        if mixture.density.can_collapse and mixture.variances.min() <= 0:
            continue
        try:
            bound = lower_bound(now.points, g, mixture) + assumed.log_prior(mixture)
            rows.append((t, assumed.objective(now.points, mixture), bound))
        except np.linalg.LinAlgError:  # past its ends, the line may leave the covariances
            continue
    t, log_likelihood, bound = np.array(rows).T
    return Section(t, log_likelihood, np.maximum(bound, -1e300))
