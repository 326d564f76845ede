"""What of a user's goes into a page. A page is handed to others, so that is no more than it needs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from .... import options
from ....datasets import BUILT_IN
from ....engine import Mixture
from ....fitting.assuming import known_components
from ....results import Dataset, Run
from ....results.dataset import Origin
from ....results.public_mixture import is_mixture
from ....scene.frames.story_frames import Story
from ...calls import Given, Source, data_of
from ...opening import Opening
from ...state import State
from ..worker.address import OWN

SHOW_CLASSES = {"classes", "classification"}  # panels


def published(state: State) -> Opening:
    """The opening for a page. It has no other columns or data, no path, and no hidden classes or truth."""
    opening = state.on_screen()
    with_truth = opening.look.truth or isinstance(state.subject, Story)
    with_classes = with_truth or bool(SHOW_CLASSES & set(state.subject.panels))
    source = _source(opening.values["data"], with_classes, with_truth)
    source = _with_gaps_on_offer(source, opening)
    given = {
        name: _plain(value)
        for name, value in opening.values.items()
        if isinstance(value, Given) and name != "known"
    }
    known = opening.values["known"]
    is_share_of_classes = isinstance(known, float) and source.dataset.classes is not None
    if known is not None and not is_share_of_classes:  # only the labels that are revealed go in
        labels = known.value if isinstance(known, Given) else known
        given["known"] = Given(known_components(labels, data_of(opening.values), opening.values["k"]))
    values = opening.values | given | {"data": source, "sources": [source], "truth": opening.look.truth}
    over = None if opening.look.over is None else options.several(opening.look.over)
    look = replace(opening.look, dims=values["dims"], over=over)
    finished = _bare_runs(
        opening.finished, lambda data: _bare(replace(data, with_gaps=None), with_classes, with_truth)
    )
    return replace(opening, values=values, look=look, finished=finished)


def _plain(given: Given) -> Given:
    """A user's value in emviz's own types and numpy's, since the page has no pandas or scikit-learn."""
    if isinstance(given.value, Dataset):
        return Given(Dataset(given.value.points, given.value.columns))
    if is_mixture(given.value):
        return Given(Mixture.of(given.value))
    return given if given.literal else Given(np.array(np.asarray(given.value).tolist()))


def _source(source: Source, with_classes: bool, with_truth: bool) -> Source:
    """The data set as a page holds it. A built-in one stays as it is."""
    is_named = isinstance(source.origin, str)
    if is_named and source.origin in BUILT_IN and not source.reading:
        return source
    label = PurePath(source.label).stem if is_named else source.label
    if label in (*BUILT_IN, OWN):  # an address names it by its label, which must differ from these
        label += "*"
    return Source(label, _bare(source.dataset, with_classes, with_truth), None, rule=source.rule)


def _bare(data: Dataset, with_classes: bool, with_truth: bool) -> Dataset:
    """The data without their notes, their file and their other columns."""
    classes = data.classes if with_classes else None
    if classes is not None and classes.dtype.kind != "i":
        classes = classes.astype(str)
    truth = data.truth if with_truth else None
    origin = Origin(columns_chosen=data.origin.columns_chosen)
    with_gaps = None if data.with_gaps is None else _bare(data.with_gaps, with_classes, with_truth)
    return replace(
        data, classes=classes, notes=(), truth=truth, label_columns={}, origin=origin, with_gaps=with_gaps
    )


def _with_gaps_on_offer(source: Source, opening: Opening) -> Source:
    """Rows that were left out for their gaps go in only with their switch, and columns only if on screen."""
    with_gaps = source.dataset.with_gaps
    if with_gaps is None or opening.values["missing"]:
        return source
    if "missing" in opening.wanted and not opening.finished and with_gaps.columns == source.dataset.columns:
        return source
    return replace(source, dataset=replace(source.dataset, with_gaps=None))


def _bare_runs(runs: Any, bare: Callable[[Dataset], Dataset]) -> Any:
    """Finished runs, each with its data made bare."""
    if runs is None or isinstance(runs, Mixture):
        return runs
    if isinstance(runs, Run):
        return replace(runs, data=bare(runs.data))
    if isinstance(runs, list | tuple):
        return [_bare_runs(run, bare) for run in runs]
    return {str(label): _bare_runs(run, bare) for label, run in runs.items()}
