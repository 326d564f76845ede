"""The top for which a run of EM is heading, and the leaps that take it there."""

import numpy as np

from ..families.catalogue import family_called
from ..snapshot import Snapshot
from ..stack import stacked
from ..steps import Steps, e_pass_for
from .climber import Climber, Place, climb
from .coordinates import Coordinates

NEAR = 0.01  # in log L: a run that ends this near to its top has arrived
ASTRAY = 0.15  # standard errors


def steps_of(now: Snapshot) -> Steps:
    """The two steps of the run that a snapshot is in."""
    return Steps(e_pass_for(now.points, now.assumptions), family_called(now.family).shaper(now.floor))


def leap_to_top(now: Snapshot) -> Snapshot:
    """One step from a snapshot to the top for which EM is heading. It is made of many leaps."""
    return _leap(now, climb(stacked([now.mixture]), steps_of(now)))


def has_arrived(end: Snapshot, top: Snapshot) -> bool:
    """Whether a run ends so near to its top that a leap would change nothing worth having."""
    gain = top.objective - end.objective
    if gain < 0:  # only the rounding of a very thin Σ can put the top lower
        return True
    if max(gain, abs(top.log_likelihood - end.log_likelihood)) > NEAR:  # under a prior, the two differ
        return False
    if gain < NEAR / 100:
        return True
    # On a ridge that is all but level, the parameters can be far off although log L is not.
    coordinates = Coordinates(end.mixture.density, len(end.points))
    return bool(np.abs(coordinates.step(stacked([end.mixture]), stacked([top.mixture]))).max() < ASTRAY)


class Leaper:
    """The leaps of accelerated EM, from a run's first snapshot on."""

    def __init__(self, start: Snapshot, steps: Steps) -> None:
        self._climber = Climber(stacked([start.mixture]), steps)

    @property
    def has_arrived(self) -> bool:
        """Whether there is no more to gain."""
        return bool(self._climber.arrived.item())

    def after(self, now: Snapshot) -> Snapshot | None:
        """The leap that follows an M-step; none if it would not end higher."""
        if self.has_arrived:
            return None
        self._climber.leap()
        leap = _leap(now, self._climber.here)
        return leap if leap.objective > now.objective else None


def _leap(now: Snapshot, landing: Place) -> Snapshot:
    mixture = now.assumptions.unstacked(landing.stack)
    log_likelihood = landing.height.item() - now.assumptions.log_prior(mixture)
    aim = now.assumptions.unstacked(landing.source)
    return now.then("leap", mixture=mixture, log_likelihood=log_likelihood, aim=aim)
