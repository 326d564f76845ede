"""The densities that a component can have, one to a file."""

from dataclasses import fields
from typing import Any

from ... import options
from .base import Density, Prior
from .binomial import Bernoulli, Binomial
from .exponential import Exponential
from .gaussian import GAUSSIAN, Gaussian
from .poisson import Poisson

__all__ = ["DENSITIES", "GAUSSIAN", "Density", "Prior", "density_named", "takes_trials"]

DENSITIES: dict[str, Any] = {
    kind.name: kind for kind in (Gaussian, Binomial, Poisson, Bernoulli, Exponential)
}


def takes_trials(name: str) -> bool:
    """Whether a density has to be told the number of trials."""
    return any(field.name == "trials" and field.default != 1 for field in fields(DENSITIES[name]))


def density_named(name: Any, trials: Any = None) -> Density:
    """The density of this name, or a Density as it is."""
    if isinstance(name, Density):
        return name
    name = options.choice("density", name, DENSITIES)
    if not takes_trials(name):
        if trials not in (None, DENSITIES[name]().trials):
            raise ValueError(f"the density {name} has no trials; choose binomial, or leave trials out")
        return DENSITIES[name]()
    if trials is None:
        raise ValueError(f"the density {name} needs trials, the number of tosses behind each count; give it")
    return DENSITIES[name](options.whole("trials", trials, 1, 10**9))
