"""What of a user's goes into a page. A page is handed to others, so that is no more than it needs."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from ...datasets import BUILT_IN
from ...engine import Dataset, Mixture, Run
from ..calls import Given, Source
from ..opening import Opening
from ..state import State

SHOW_CLASSES = {"classes", "classification"}  # panels


def published(state: State) -> Opening:
    """The settings and fitted columns on screen: no other data, no path, and no classes unless shown."""
    opening, with_classes = state.on_screen(), bool(SHOW_CLASSES & set(state.subject.panels))
    source: Source = opening.values["data"]
    if not (isinstance(source.origin, str) and source.origin in BUILT_IN and not source.yours):
        label = PurePath(source.label).stem if isinstance(source.origin, str) else source.label
        label = f"{label}*" if label in (*BUILT_IN, "own") else label  # an address names it by this
        source = Source(label, _bare(source.dataset, with_classes), None, rule=source.rule)
    start = opening.values["start"]
    if isinstance(start, Given) and not (start.literal or isinstance(start.value, Mixture)):
        start = Given(np.array(np.asarray(start.value).tolist()))  # the page has no pandas
    values = opening.values | {"data": source, "sources": [source], "start": start}
    panels = opening.look.panels and list(state.subject.panels)
    look = replace(opening.look, dims=values["dims"], panels=panels)
    return replace(opening, values=values, look=look, finished=_bare_runs(opening.finished, source.dataset))


def _bare(data: Dataset, with_classes: bool) -> Dataset:
    classes = data.classes.astype(str) if with_classes and data.classes is not None else None
    return replace(data, classes=classes, notes=())


def _bare_runs(runs: Any, data: Dataset) -> Any:
    if runs is None or isinstance(runs, Run):
        return runs and replace(runs, data=data)
    if isinstance(runs, list | tuple):
        return [replace(run, data=data) for run in runs]
    return {str(label): replace(run, data=data) for label, run in runs.items()}
