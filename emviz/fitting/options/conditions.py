"""When a fitting option applies. Where it does not, the explorer hides its control."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...engine import Density, Method
from ...engine.densities import takes_trials
from ...results import Dataset


@dataclass(frozen=True)
class Situation:
    """All that decides whether an option applies."""

    data: Dataset
    method: Method
    density: Density
    options: Mapping[str, Any]  # by name

    @property
    def has_own_start(self) -> bool:
        return not isinstance(self.options["start"], str)


@dataclass(frozen=True)
class Condition:
    """What must hold for an option to apply. Without a `refusal`, it is harmless to give it anyway."""

    holds: Callable[[Situation], bool]
    refusal: str = ""


def _has_prior(now: Situation) -> bool:
    return now.density.has_covariances or now.density.prior(now.data.points[:0]) is not None


NOT_OF_THE_DENSITY = "the density {density} has no {name}; leave {name} out"

NOT_K_MEANS = Condition(
    lambda now: not now.method.equal_spheres,
    "k-means takes no {name}; leave {name} out, or use the method em",
)
HAS_COVARIANCES = Condition(lambda now: now.density.has_covariances, NOT_OF_THE_DENSITY)
HAS_TRIALS = Condition(lambda now: takes_trials(now.density.name), NOT_OF_THE_DENSITY)
HAS_PRIOR = Condition(_has_prior, NOT_OF_THE_DENSITY)
DRAWS_AT_RANDOM = Condition(lambda now: now.method.random or not now.has_own_start)
SHARES_POINTS = Condition(lambda now: not now.method.hard)  # or else Δg is always 0 or 1
CLIMBS = Condition(
    lambda now: not now.method.hard,
    "k-means and stochastic EM do not stop on a gain in log L; leave {name} out, or use the method em",
)
STOPS_ON_DELTA = Condition(
    lambda now: now.options["tol"] is None and now.options["rtol"] is None,
    "tol and rtol take the place of delta; give only one of the two rules",
)
IS_NOT_SEARCHED = Condition(
    lambda now: now.has_own_start or now.options["start"] != "best",
    "{name} is part of the start; give its means as start, or the start random or article",
)
