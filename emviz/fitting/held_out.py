"""Points that a fit never sees, and is judged by."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from .. import options
from ..datasets import load
from ..engine import Dataset, Density, Run, Settings, Snapshot
from ..engine.arrays import Array, Indices
from ..engine.uses import check_range
from .checks import fittable


def split(dataset: Dataset, held_out: Any, density: Density) -> tuple[Dataset, Array | None, Indices]:
    """The data to fit, the held-out points (those given, or a share), and the rows that are fitted.

    A share always takes the same rows, whatever the seed, so that fits can be compared on them.
    """
    if held_out is None:
        return dataset, None, np.arange(len(dataset))
    if not isinstance(held_out, Real):
        check_range(density, unseen := _in_the_same_columns(load(held_out), dataset))
        return dataset, unseen.points, np.arange(len(dataset))
    check_range(density, dataset)
    share = options.number("held_out", held_out, "points, or a share above 0 and below 1, such as 0.25", 0, 1)
    m = len(dataset)
    if not 0 < (count := round(share * m)) < m:
        raise ValueError(f"held_out={share:g} takes {count} of the {m} points; leave some on each side")
    aside = np.random.RandomState(0).permutation(m) < count
    training = replace(dataset.only(~aside), notes=(*dataset.notes, f"points held out: {count} of {m}"))
    return training, dataset.only(aside).points, np.flatnonzero(~aside)


def run_of(snapshots: Iterable[Snapshot], data: Dataset, unseen: Array | None, settings: Settings) -> Run:
    """A run whose snapshots know the held-out points, and whose mixtures know their columns' names."""
    steps = tuple(one if unseen is None else replace(one, held_out_points=unseen) for one in snapshots)
    for one in steps:  # no user has seen these mixtures yet
        vars(one.mixture).update(columns=data.columns)
    return Run(steps, data, settings)


def _in_the_same_columns(held_out: Dataset, dataset: Dataset) -> Dataset:
    """By their names, or in their order if either has no names."""
    theirs, ours = ([name.casefold() for name in one.columns] for one in (held_out, dataset))
    unnamed = [f"x{j + 1}" for j in range(len(ours))]
    if set(ours) <= set(theirs) and theirs != ours:
        held_out = load(held_out, columns=dataset.columns)
    elif len(theirs) != len(ours) or (theirs != ours and unnamed not in (theirs, ours)):
        raise ValueError(
            f"the held-out points have the columns {', '.join(held_out.columns)}, "
            f"and the data {', '.join(dataset.columns)}; make them agree"
        )
    return fittable(held_out)
