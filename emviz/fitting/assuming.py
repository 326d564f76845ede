"""From the options density, trials, prior, noise, known and fixed to the engine's Assumptions."""

from collections.abc import Collection, Iterator
from numbers import Real
from typing import Any

import numpy as np

from .. import options
from ..datasets.labels import labels_of, with_unknown_missing
from ..engine import Assumptions, Density, Family, Floor, Noise
from ..engine.arrays import Array, Indices
from ..engine.covariances import MOST_TILTED
from ..engine.densities import GAUSSIAN, Prior, takes_trials
from ..engine.densities.binomial import Beta
from ..engine.densities.gaussian import NormalInverseWishart
from ..engine.gaps.apart import never_together
from ..engine.gaps.filling import stand_in
from ..results import Dataset
from ..results.by_name import density_named
from ..results.class_counts import numbered
from ..results.new_points import check_range
from .options.given import names_a_column

FIRST_NOISE = 0.1  # the weight that it starts from
MANY_ZEROS = 0.15  # of the values


def density_for(name: Any, trials: Any, usual: Density | None) -> Density:
    """The density that is named. What is left out is as in the `usual` one, that of the data or the start."""
    usual = usual or GAUSSIAN
    if name is None:
        name = "binomial" if trials is not None and not takes_trials(usual.name) else usual.name
    is_usual = isinstance(name, str) and name.casefold() == usual.name
    return density_named(name, usual.trials if trials is None and is_usual else trials)


def assumptions_for(
    data: Dataset,
    floor: Floor,
    density: Density,
    prior: bool | tuple[float, float],
    noise: bool,
    known: Indices | None,
    fixed: Collection[str] | None,
) -> Assumptions:
    """The Assumptions for some options, which are checked against the data and each other."""
    check_range(density, data)
    _ask_about_tails(data, density)
    belief = _belief(prior, density, data)
    box = _box(data, floor, density) if noise else None
    return Assumptions(density, box, belief, known, _fixed_parts(fixed, density))


def _belief(prior: bool | tuple[float, float], density: Density, data: Dataset) -> Prior | None:
    """The density's usual prior, or a Beta that the user has chosen, or none."""
    belief = density.prior(stand_in(data.points)) if prior else None
    if isinstance(belief, NormalInverseWishart) and data.has_gaps:
        belief = belief.knowing(data.points)
    if isinstance(prior, bool) or belief is None:
        return belief
    if not isinstance(belief, Beta):
        raise ValueError(
            f"two numbers choose a Beta, which is for coins and 0/1 data; for the {density.name}, "
            "give prior=True"
        )
    return Beta(belief.trials, *prior)


def notes_on_zeros(data: Dataset, density: Density) -> list[str]:
    """What to say of many values at the limit of a density that can collapse there."""
    if not density.can_collapse:
        return []
    low, _ = density.limits
    share = (data.points == low).mean()
    if share < MANY_ZEROS:
        return []
    return [
        f"{share:.0%} of the values are {low:g}, where a component can collapse; "
        "if they were rounded down, add half a step to every value"
    ]


def notes_on_pairs(data: Dataset, density: Density, family: Family) -> list[str]:
    """What to say of columns whose correlation is fitted, though no row has both."""
    is_tilted = density.has_covariances and not family.is_diagonal and len(data.columns) <= MOST_TILTED
    if not (is_tilted and data.has_gaps):
        return []
    places = np.argwhere(np.triu(never_together(data.points)))
    pairs = [f"{data.columns[a]} and {data.columns[b]}" for a, b in places]
    note = f"never in one row, so the data cannot tell their correlation: {options.listed(pairs)}"
    return [note] if pairs and note not in data.notes else []


def _fixed_parts(fixed: Collection[str] | None, density: Density) -> frozenset[str]:
    """The parameters that are held."""
    parts = frozenset(fixed or ())
    if "covariances" in parts and not density.has_covariances:
        raise ValueError(f"the density {density.name} has no covariances to hold; leave them out of fixed")
    if len(parts) == 2 + density.has_covariances:
        raise ValueError("with every parameter fixed, EM has nothing to fit; leave one free")
    return parts


def known_components(known: Any, data: Dataset, k: int | None) -> Indices:
    """Each point's component, or -1, from a label for each, a column's name, or a share of the classes.

    Whole numbers from 0 to k - 1 are the components' indices. Other labels are numbered in order.
    """
    if isinstance(known, Real) and data.classes is None:
        raise ValueError(
            "these data have no classes to reveal; give classes, or as known a label for each point"
        )
    if names_a_column(known):
        columns = list(data.label_columns)
        known = data.label_columns[columns[options.column(known, columns)]]
    labels = np.asarray(data.classes if isinstance(known, Real) else known, dtype=object)
    if labels.shape != (len(data),):
        raise ValueError(
            f"known has shape {labels.shape}; "
            f"give a label for each of the {len(data)} points, or a column's name"
        )
    spelled = np.array([str(label).strip().removesuffix(".0") for label in labels.tolist()])
    tidied, _ = labels_of(with_unknown_missing(spelled))
    if tidied is None:
        raise ValueError("known has no label but -1 or missing ones; label some points, or leave known out")
    names, indices = numbered(tidied)
    if k is not None and len(names) > k:
        raise ValueError(f"known has {len(names)} different labels but k is {k}; raise k")
    if all(str(name).isdecimal() for name in names):
        numbers = np.array([int(name) for name in names])
        numbers = numbers if numbers.max() < (k or len(names)) else numbers.argsort().argsort()
        indices = np.append(numbers, -1)[indices]
    return _a_share_of(indices, float(known)) if isinstance(known, Real) else indices


def _a_share_of(indices: Indices, share: float) -> Indices:
    """Keep the labels of a share of each class, and at least one. They are always the same points."""
    order = np.random.RandomState(1).permutation(len(indices))
    kept = np.full(len(indices), -1)
    for j in np.unique(indices[indices >= 0]):
        members = order[indices[order] == j]
        kept[members[: max(1, round(share * len(members)))]] = j
    return kept


def _ask_about_tails(data: Dataset, density: Density) -> None:
    """Columns that always sum to the trials are one variable: heads, and the tails that follow from them."""
    m, d = data.points.shape
    if not takes_trials(density.name) or data.origin.columns_chosen or min(m, d) < 2:
        return
    group = next(_summing_to(data.points, density.limits[1]), None)
    if group is None:
        return
    names = " and ".join(data.columns[a] for a in group)
    if len(group) == 1:
        what = f"{names} is always the {density.trials} trials"
        example = data.columns[group[0] - 1]
    else:
        what = f"{names} always sum to the {density.trials} trials, as heads and tails do"
        example = data.columns[group[0]]
    raise ValueError(f"{what}; say which to fit with the option columns, such as columns={example!r}")


def _summing_to(points: Array, total: float) -> Iterator[list[int]]:
    """One column, a pair of columns or all of them, whose sum is the same total in every row."""
    yield from ([a] for a in np.flatnonzero((points == total).all(axis=0)).tolist())
    earlier: dict[int, int] = {}  # the place of each column, by a hash of what it leaves of the total
    for a, column in enumerate(points.T):
        if (other := earlier.get(hash((column + 0.0).tobytes()))) is not None:
            yield [other, a]
        earlier.setdefault(hash((total - column).tobytes()), a)
    if (points.sum(axis=1) == total).all():
        yield list(range(points.shape[1]))


def _box(data: Dataset, floor: Floor, density: Density) -> Noise:
    """The data's own box. Along a constant column it is about as dense as a component is."""
    low = np.nanmin(data.points, axis=0)
    high = np.nanmax(data.points, axis=0)
    if density.whole_numbers:
        return Noise(FIRST_NOISE, low - 0.5, high + 0.5)
    half_widths = np.maximum(np.sqrt(np.pi / 2) * floor.deviations_where_flat, np.abs(np.spacing(low)))
    margins = np.where(low == high, half_widths, 0)
    return Noise(FIRST_NOISE, low - margins, high + margins)
