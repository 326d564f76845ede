"""The densities that a component can have, one to a file."""

from dataclasses import fields
from typing import Any

from .binomial import Bernoulli, Binomial
from .density import Density, Prior
from .exponential import Exponential
from .gaussian import GAUSSIAN, Gaussian
from .poisson import Poisson

__all__ = ["DENSITIES", "GAUSSIAN", "Density", "Prior", "density_called", "takes_trials"]

DENSITIES: dict[str, Any] = {
    kind.name: kind for kind in (Gaussian, Binomial, Poisson, Bernoulli, Exponential)
}


def takes_trials(name: str) -> bool:
    """Whether a density has to be told the number of trials."""
    return any(field.name == "trials" and field.default != 1 for field in fields(DENSITIES[name]))


def density_called(name: str | Density, trials: int | None = None) -> Density:
    """The density of this name, or a Density as it is."""
    if isinstance(name, Density):
        return name
    name = name.casefold()
    return DENSITIES[name](trials) if takes_trials(name) else DENSITIES[name]()
