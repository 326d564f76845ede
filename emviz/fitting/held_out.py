"""Points that a fit never sees, and is judged by."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from .. import options
from ..datasets import load
from ..engine import Dataset, Snapshot
from ..engine.arrays import Array
from .checks import fittable


def split(dataset: Dataset, held_out: Any) -> tuple[Dataset, Array | None]:
    """The data to fit, and the held-out points: those given, or a share of the data.

    A share always takes the same rows, whatever the seed, so that fits can be compared on them.
    """
    if held_out is None:
        return dataset, None
    if not isinstance(held_out, Real):
        return dataset, _in_the_same_columns(load(held_out), dataset)
    share = options.number("held_out", held_out, "points, or a share above 0 and below 1, such as 0.25", 0, 1)
    m = len(dataset)
    if not 0 < (count := round(share * m)) < m:
        raise ValueError(f"held_out={share:g} takes {count} of the {m} points; leave some on each side")
    aside = np.random.RandomState(0).permutation(m) < count
    training = replace(dataset.only(~aside), notes=(*dataset.notes, f"points held out: {count} of {m}"))
    return training, dataset.only(aside).points


def judged_on(points: Array | None, snapshots: Iterable[Snapshot]) -> Iterator[Snapshot]:
    """The same snapshots, which know the held-out points."""
    return (one if points is None else replace(one, held_out_points=points) for one in snapshots)


def _in_the_same_columns(held_out: Dataset, dataset: Dataset) -> Array:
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
    return fittable(held_out).points
