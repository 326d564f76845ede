"""What of a user's goes into a page. A page is handed to others, so that is no more than it needs."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from ... import options
from ...datasets import BUILT_IN
from ...engine import Dataset, Mixture, Run
from ..calls import Given, Source
from ..opening import Opening
from ..state import State
from .address import OWN

SHOW_CLASSES = {"classes", "classification"}  # panels


def published(state: State) -> Opening:
    """The settings and fitted columns on screen: no other data, no path, and no classes unless shown."""
    opening, with_classes = state.on_screen(), bool(SHOW_CLASSES & set(state.subject.panels))
    source, start = _source(opening.values["data"], with_classes), opening.values["start"]
    if isinstance(start, Given) and not (start.literal or isinstance(start.value, Mixture)):
        start = Given(np.array(np.asarray(start.value).tolist()))  # the page has no pandas
    values = opening.values | {"data": source, "sources": [source], "start": start}
    over = None if opening.look.over is None else options.several(opening.look.over)
    look = replace(opening.look, dims=values["dims"], over=over)
    return replace(opening, values=values, look=look, finished=_bare_runs(opening.finished, source.dataset))


def _source(source: Source, with_classes: bool) -> Source:
    is_named = isinstance(source.origin, str)
    if is_named and source.origin in BUILT_IN and not source.reading:
        return source
    label = PurePath(source.label).stem if is_named else source.label
    label = f"{label}*" if label in (*BUILT_IN, OWN) else label  # an address names it by this
    return Source(label, _bare(source.dataset, with_classes), None, rule=source.rule)


def _bare(data: Dataset, with_classes: bool) -> Dataset:
    classes = data.classes.astype(str) if with_classes and data.classes is not None else None
    return replace(data, classes=classes, notes=())


def _bare_runs(runs: Any, data: Dataset) -> Any:
    if runs is None:
        return None
    if isinstance(runs, Run):
        return replace(runs, data=data)
    if isinstance(runs, list | tuple):
        return [replace(run, data=data) for run in runs]
    return {str(label): replace(run, data=data) for label, run in runs.items()}
