"""The points that a student has drawn or opened, as text that the browser keeps across a reload.

It is JSON and no pickle, since other pages of the same site can write where it is kept.
"""

import json
from functools import lru_cache
from typing import Any

import numpy as np

from ....results import Dataset
from ...calls import Source


def is_own(source: Source) -> bool:
    """Whether the student has brought a data set, so that neither the page nor its address holds it."""
    return source.yours or source.drawn


def kept(sources: list[Source]) -> str:
    """The student's own data sets as text."""
    texts = [_as_text(source) for source in sources if is_own(source)]
    return f"[{','.join(texts)}]"


def sources_in(text: str) -> list[Source]:
    """The data sets in a text that `kept` has made. Any other text has none."""
    try:
        return [_source(**fields) for fields in json.loads(text)]
    except (TypeError, ValueError):
        return []


@lru_cache(maxsize=16)
def _as_text(source: Source) -> str:
    return json.dumps({"label": source.label, "drawn": source.drawn} | _fields(source.dataset))


def _fields(data: Dataset) -> dict[str, Any]:
    return {
        "name": data.name,
        "notes": data.notes,
        "columns": data.columns,
        "points": data.points.tolist(),
        "classes": None if data.classes is None else data.classes.tolist(),
        "with_gaps": None if data.with_gaps is None else _fields(data.with_gaps),
    }


def _source(label: str, drawn: bool, **fields: Any) -> Source:
    data = _dataset(**fields)
    return Source(str(label), data, data if drawn else str(label), yours=not drawn, drawn=bool(drawn))


def _dataset(
    name: str, notes: Any, columns: Any, points: Any, classes: Any, with_gaps: Any = None
) -> Dataset:
    points = np.reshape(points, (-1, len(columns)))
    whole = None if with_gaps is None else _dataset(**with_gaps)
    return Dataset(points, tuple(columns), classes, str(name), notes=tuple(map(str, notes)), with_gaps=whole)
