"""When a fitting option applies. Where it does not, the explorer hides its control."""

from collections.abc import Callable
from dataclasses import dataclass

from ...engine import Density, Method
from ...engine.densities import takes_trials
from ...results import Dataset


@dataclass(frozen=True)
class Situation:
    """All that decides whether an option applies."""

    data: Dataset
    method: Method
    density: Density
    has_own_start: bool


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
