"""log L and the bounds under it, along the way that a run takes through a few iterations.

The way goes straight from each θ to the next. Distance along such a leg is the square root of how far its
bound lies under its top. That makes each bound a parabola over its own leg, and all of them equally curved.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ....engine import Mixture, Snapshot, entropy
from ....engine.arrays import Array
from ....engine.basic import EMPTY, log_terms
from ....engine.snapshot import BEGINNINGS
from ....results import Run
from ...moment import Moment
from ...scene import Scene

# Shares t of a leg, at which its own bound is first worked out. It may turn sharply near either end.
NEAR_AN_END = np.geomspace(1e-4, 0.5, 9)
ALONG = np.unique([0, *NEAR_AN_END, *(1 - NEAR_AN_END), 1])
BEFORE = -np.geomspace(0.9, 1e-4, 12)
AFTER = 1 + np.geomspace(1e-4, 6, 14)
# The distances from a leg's end, in its lengths, at which the curves are then drawn: closer near the end.
DRAWN = np.concatenate(
    [
        np.linspace(-1.8, -1, 9),
        -np.linspace(1, 0.3, 15),
        -np.geomspace(0.3, 0.002, 36),
        np.geomspace(0.003, 6, 40),
    ]
)

LOWEST = -1e100  # in place of −∞, which cannot be interpolated
NEIGHBOURS = 2.0  # the most that is shown on each side of the present leg, in lengths of that leg
GAPS = 6  # the view reaches no lower than this many gaps under log L, but for the present leg's sake
HIDDEN = 0.025  # of a leg's rise; if the gap is smaller, the view closes in on it


class View(NamedTuple):
    """A part of the way, and a range of heights."""

    left: float
    right: float
    low: float
    high: float

    def towards(self, other: "View", t: float) -> "View":
        """A share t of the way to another view."""
        return View(*((1 - t) * mine + t * theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class Section:
    """The curves at some places along the way. With a prior, log L stands for the log posterior."""

    stops: Array  # the place of each θ
    iterations: list[int]  # after which each θ stands
    present: int  # the leg of the iteration that is shown, which runs from this stop to the next
    places: Array  # (n,)
    log_likelihood: Array  # (n,)
    bounds: Array  # (legs, n): F(g, θ) with the g of each leg

    def at(self, t: float) -> tuple[float, float, float]:
        """The place, log L and the present bound, a share t of the way along the present leg."""
        place = float((1 - t) * self.stops[self.present] + t * self.stops[self.present + 1])
        return place, self._on(self.log_likelihood, place), self._on(self.bounds[self.present], place)

    @property
    def gaps(self) -> Array:
        """KL(g ‖ the responsibilities of θ) = log L − F, for the present g. What is only rounding is 0."""
        gaps = self.log_likelihood - self.bounds[self.present]
        return np.where(np.abs(gaps) > _rounding(self.log_likelihood), gaps, 0.0)

    @property
    def rise(self) -> float:
        """What the present bound gains in its M-step. What is only rounding is 0."""
        _, _, before = self.at(0)
        _, _, after = self.at(1)
        if before < LOWEST * EMPTY:  # some points went to a component that had no weight
            return np.inf
        return after - before if abs(after - before) > _rounding(after) else 0.0

    def gap(self, t: float) -> float:
        """The gap, a share t of the way along the present leg."""
        place, _, _ = self.at(t)
        return self._on(self.gaps, place)

    @cached_property
    def whole(self) -> View:
        """A view of the present leg, and of as much of its neighbours as leaves the gap in sight."""
        begin, _, _ = self.at(0)
        end, top, _ = self.at(1)
        reach = NEIGHBOURS * (end - begin)
        left = max(self.stops[0], begin - reach, self._first_above(top - GAPS * self.gap(1)))
        return self._view(min(left, begin), min(self.stops[-1], end + reach))

    @cached_property
    def close(self) -> View:
        """The view at the end of the M-step. If the leg dwarfs its gap, it has only the bound's top."""
        _, before, _ = self.at(0)
        end, top, _ = self.at(1)
        is_hidden = 1e3 * _rounding(top) < self.gap(1) < HIDDEN * (top - before)
        if not is_hidden or len(self.bounds) == 1:
            return self.whole
        left = min(self._first_above(top - GAPS * self.gap(1)), end - np.sqrt(self.gap(1)))
        return self._view(left, min(self.stops[-1], end + (end - left)))

    def _view(self, left: float, right: float) -> View:
        """A view of a part of the way, with margins. It holds log L there, and the present bound."""
        end, top, peak = self.at(1)
        values = [top, peak, *(self._on(self.log_likelihood, place) for place in (left, right))]
        values.append(self._on(self.bounds[self.present], max(left, self.stops[self.present])))
        rise = max(float(np.ptp(values)), 100 * _rounding(top))
        if self.present > 0:  # the top of the bound before, unless that is far down
            earlier = self._on(self.bounds[self.present - 1], self.stops[self.present])
            values.append(max(earlier, min(values) - rise))
        width = right - left
        right = max(right + 0.15 * width, end + 0.45 * width)
        return View(left - 0.2 * width, right, min(values) - 0.25 * rise, max(values) + 0.25 * rise)

    def _first_above(self, height: float) -> float:
        """The first place at which log L has reached a height."""
        return float(np.interp(height, np.maximum.accumulate(self.log_likelihood), self.places))

    def _on(self, curve: Array, place: float) -> float:
        return float(np.interp(place, self.places, curve))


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


def section(run: Run, most_legs: int, step: int) -> Section:
    """The curves round the iteration whose M-step this is."""
    m_steps = _successive(run, step, most_legs)
    gs = [g for n in m_steps if (g := run[n].responsibilities) is not None]
    stops = [0.0]
    legs = []
    for leg, n in enumerate(m_steps):
        before = BEFORE if leg == 0 else np.empty(0)
        after = AFTER if n == m_steps[-1] else np.empty(0)
        t, heights = _sampled(run[n], gs[leg : leg + 1], np.concatenate([before, ALONG, after]))
        from_top = _distances(t, heights[:, 1])
        even = np.interp(-np.interp(0, t, from_top) * DRAWN, from_top, t)
        t, heights = _sampled(run[n], gs, np.unique([0, 1, *even]))
        from_top = _distances(t, heights[:, 1 + leg])
        stops.append(stops[-1] - float(np.interp(0, t, from_top)))
        is_new = (t > 0) | (leg == 0)  # a leg begins where the one before it ends
        legs.append(np.column_stack([stops[-1] + from_top, heights])[is_new])
    places, log_likelihood, *bounds = np.concatenate(legs).T
    iterations = [run[m_steps[0]].iteration - 1, *(run[n].iteration for n in m_steps)]
    return Section(np.array(stops), iterations, m_steps.index(step), places, log_likelihood, np.array(bounds))


def _successive(run: Run, step: int, count: int) -> list[int]:
    """Up to `count` M-steps with only E-steps between them: this one, and those nearest to it."""
    steps = [step]
    for _ in range(count - 1):
        may_go_back = steps[0] > 2 and run[steps[0] - 2].phase == "M"
        may_go_on = steps[-1] + 2 < len(run) and run[steps[-1] + 1].phase == "E"
        if may_go_back and (steps[0] == step or not may_go_on):
            steps.insert(0, steps[0] - 2)
        elif may_go_on:
            steps.append(steps[-1] + 2)
    return steps


def _sampled(now: Snapshot, gs: list[Array], shares: Array) -> tuple[Array, Array]:
    """Those shares t of an M-step at which θ is a mixture at all; and for each, log L and every bound."""
    assert now.previous is not None
    assumed = now.assumptions
    entropies = [entropy(g) for g in gs]
    rows = []
    for t in shares.tolist():
        mixture = now.previous.towards(now.mixture, t)
        if not 0 <= t <= 1 and _is_out_of_range(mixture):
            continue
        try:
            logs = np.maximum(log_terms(now.points, mixture), LOWEST)  # once, for all the bounds
            expected = [np.sum(g * logs, where=g > EMPTY) for g in gs]
            bounds = np.add(expected, entropies) + assumed.log_prior(mixture)
            rows.append([t, assumed.objective(now.points, mixture), *bounds])
        except np.linalg.LinAlgError:  # past its ends, the line may leave the covariances
            continue
    table = np.maximum(rows, LOWEST)
    return table[:, 0], table[:, 1:]


def _distances(t: Array, bound: Array) -> Array:
    """How far each sample of a leg lies from its end, negative before it. They always rise with t."""
    top = float(np.interp(1, t, bound))
    falls = np.minimum(np.abs(top - bound), 1e10)  # beside a longer leg, the next would be rounded away
    falls[t >= 1] = np.maximum.accumulate(falls[t >= 1])
    falls[t < 1] = np.maximum.accumulate(falls[t < 1][::-1])[::-1]
    least = 100 * _rounding(top) + 1e-3 * float(np.interp(0, t, falls))  # for a bound that is level
    return np.sign(t - 1) * np.sqrt(falls + least * (t - 1) ** 2)


def _rounding(height: Any) -> Any:
    """By how much a value of log L, or each of several, may be off in its last digits."""
    return 1e-13 * abs(height) + 1e-12


def _is_out_of_range(mixture: Mixture) -> bool:
    """Whether a weight or a variance is negative, or a mean lies where the density can have none."""
    low, high = mixture.density.limits
    if mixture.density.can_collapse and mixture.variances.min() <= 0:
        return True
    return bool((mixture.all_weights < 0).any() or mixture.means.min() < low or mixture.means.max() > high)
