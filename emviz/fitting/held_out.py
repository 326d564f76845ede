"""Points that a fit never sees, and is judged by."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..datasets import Data, load, load_alike
from ..datasets.gap_codes import codes_in
from ..engine import Density, Snapshot
from ..engine.arrays import Array, Indices, Mask, frozen
from ..options import listed
from ..results import Dataset, Run, Settings
from ..results.column_names import matching_columns
from ..results.new_points import check_range
from .data_checks import fittable


def split(
    dataset: Dataset, held_out: Any, density: Density, labelled: Mask | None = None
) -> tuple[Dataset, Array | None, Indices]:
    """The data to fit, the held-out points (those given, or a share), and the rows that are fitted.

    A share always takes the same rows, whatever the seed, so that fits can be compared on them. It passes
    over the rows that are `labelled`.
    """
    m = len(dataset)
    if held_out is None:
        return dataset, None, np.arange(m)
    if not isinstance(held_out, Real):
        return _beside_others(dataset, held_out, density)

    check_range(density, dataset)
    share = float(held_out)
    count = round(share * m)
    if not 0 < count < m:
        raise ValueError(f"held_out={share:g} takes {count} of the {m} points; leave some on each side")
    in_turn = np.argsort(np.random.RandomState(0).permutation(m))
    if labelled is not None:
        in_turn = in_turn[~labelled[in_turn]]
    if len(in_turn) < count:
        raise ValueError(
            f"held_out={share:g} takes {count} points, but only {len(in_turn)} have no known label, and "
            "known points are never set aside; hold out fewer, or give other points"
        )
    aside = np.isin(np.arange(m), in_turn[:count])
    training = dataset.only(~aside).noting(f"points held out: {count} of {m}")
    if np.isnan(training.points).all(axis=0).any():
        raise ValueError(f"held_out={share:g} takes all the values of some column; hold out fewer")
    return training, frozen(dataset.points[aside]), np.flatnonzero(~aside)


def _beside_others(dataset: Dataset, held_out: Data, density: Density) -> tuple[Dataset, Array, Indices]:
    """All the data, with other points held out. The data's report gains what was left out of those."""
    unseen = in_the_same_columns(held_out, dataset)
    check_range(density, unseen)
    origin = replace(dataset.origin, files=(*dataset.origin.files, *unseen.origin.files))
    facts = [note for note in unseen.notes if "--known" not in note and "the option" not in note]
    notes = [f"in the held-out points, {note}" for note in facts]
    return replace(dataset, origin=origin).noting(*notes), unseen.points, np.arange(len(dataset))


def in_the_same_columns(held_out: Data, dataset: Dataset) -> Dataset:
    """Other points, in the data's columns: by their names, or in their order if either has no names."""
    try:
        unseen = load_alike(held_out, dataset)
    except ValueError as error:
        raise ValueError(f"in the held-out points, {error}") from None
    places = matching_columns(dataset.columns, unseen.columns, ("the data have", "the held-out points have"))
    if places and places != list(range(len(unseen.columns))):
        unseen = load(unseen, columns=places)
    if len(unseen.columns) != len(dataset.columns):
        raise ValueError(
            f"the held-out points have the columns {listed(unseen.columns)}, "
            f"and the data {listed(dataset.columns)}; make them agree"
        )
    return fittable(unseen)


def run_of(snapshots: Iterable[Snapshot], data: Dataset, unseen: Array | None, settings: Settings) -> Run:
    """A run whose snapshots know the held-out points, and whose mixtures know how the data were read."""
    steps = tuple(one if unseen is None else replace(one, held_out_points=unseen) for one in snapshots)
    na = tuple(codes_in(data.origin.options.get("na", ())))
    for one in steps:  # no user has seen these mixtures yet
        vars(one.mixture).update(columns=data.columns, na=na)
    return Run(steps, data, settings)
