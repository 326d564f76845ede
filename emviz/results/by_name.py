"""A density or a family, from the name that a user gives."""

from typing import Any

from .. import options
from ..engine.densities import DENSITIES, GAUSSIAN, Density, density_called, takes_trials
from ..engine.families.catalogue import FAMILIES, Family, family_called, family_for

SCIKIT_LEARN = {"spherical": "VII", "diag": "VVI", "tied": "EEE", "full": "VVV"}


def density_named(name: Any, trials: Any = None) -> Density:
    """The density of this name, or a Density as it is."""
    if isinstance(name, Density):
        return name
    name = options.choice("density", name, DENSITIES)
    if not takes_trials(name):
        if trials not in (None, density_called(name).trials):
            raise ValueError(f"the density {name} has no trials; choose binomial, or leave trials out")
        return density_called(name)
    if trials is None:
        raise ValueError(f"the density {name} needs trials, the number of tosses behind each count; give it")
    return density_called(name, options.whole("trials", trials, 1, 10**9))


def family_named(name: Any, d: int, density: Density = GAUSSIAN) -> Family:
    """The family with this name of mclust's or scikit-learn's. In one dimension only the volume is left."""
    if not density.has_covariances:
        if name not in (density.name, "VVV", "V"):
            raise ValueError(
                f"the density {density.name} has no covariance family; "
                "leave that out, or choose the density gaussian"
            )
        return family_called(density.name)
    name = options.choice("family", name, [*FAMILIES, *SCIKIT_LEARN])
    given = FAMILIES[SCIKIT_LEARN.get(name, name)]
    family = family_for(given.name, d)
    if d > 1 and given.one_dimensional:
        raise ValueError(f"family {name} is for one dimension, and these data have {d}; try {family.name}")
    return family


def word_for(family: str) -> str | None:
    """The word of scikit-learn's that a family's name is, if it is one."""
    word = family.casefold()
    return word if word in SCIKIT_LEARN else None
