"""Points, with their names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.arrays import Array, Mask, as_points, frozen
from ..engine.densities import Density
from ..engine.gaps.observed import has_gaps
from ..engine.mixture import Mixture
from ..options import MOST_NAMES, listed
from .table import Table


@dataclass(frozen=True)
class Origin:
    """How some data were read."""

    files: tuple[Path, ...] = ()  # which no output may replace
    options: Mapping[str, Any] = field(default_factory=dict)  # of `load`, for another file of the same kind
    columns_chosen: bool = False  # whether the user has named the columns


@dataclass(frozen=True, eq=False)
class Dataset:
    """m points in d named columns. `emviz.load` makes one from a name, a file, an array or a DataFrame."""

    points: Array  # (m, d), with NaN in any gaps
    columns: tuple[str, ...] = ()  # x1, x2, … unless given
    classes: NDArray[Any] | None = None  # (m,) true labels, or "" for a point without one; never fitted
    name: str = ""  # shown on frames
    source: str = ""  # credit, for a built-in set
    unit: str = ""  # of every column, if known
    notes: tuple[str, ...] = ()  # what reading left out
    truth: Mixture | None = None  # that the points were drawn from, if that is known
    pixels: Mask | None = None  # (height, width): if they are a picture's colours, its pixels, row by row
    density: Density | None = None  # that they are fitted with, unless another is named
    # Columns of labels that are not fitted, by name. `known` can name one.
    label_columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    # If rows or columns have been left out for their gaps, the same data with them. `missing` fits those.
    with_gaps: "Dataset | None" = None

    def __post_init__(self) -> None:
        points = frozen(as_points(self.points))
        if points.ndim != 2:
            raise ValueError(f"points must have shape (m, d), one row a point; these have {points.shape}")
        m, d = points.shape
        columns = tuple(map(str, self.columns)) or tuple(f"x{j + 1}" for j in range(d))
        if len(columns) != d:
            raise ValueError(f"there are {d} columns but {len(columns)} names; give one name for each")
        classes = None if self.classes is None else frozen(self.classes, dtype=None)
        if classes is not None and classes.shape != (m,):
            raise ValueError(f"classes has shape {classes.shape}; give one label for each of the {m} points")
        truth = None if self.truth is None else Mixture.of(self.truth)
        if truth and truth.d != d:
            raise ValueError(f"the truth has {truth.d} dimensions but the points have {d}; match them")
        vars(self).update(points=points, columns=columns, classes=classes, truth=truth)

    def only(self, kept: Mask) -> "Dataset":
        """A Dataset of some of the points, with their classes."""
        classes = None if self.classes is None else self.classes[kept]
        pixels = None
        if self.pixels is not None:
            pixels = self.pixels.copy()
            pixels[self.pixels] = kept
        labels = {name: values[kept] for name, values in self.label_columns.items()}
        points = self.points[kept]
        return replace(
            self, points=points, classes=classes, pixels=pixels, label_columns=labels, with_gaps=None
        )

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any value is missing."""
        return has_gaps(self.points)

    def noting(self, *notes: str) -> "Dataset":
        """The same data, with more in their report."""
        return replace(self, notes=(*self.notes, *notes))

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        name = f"{self.name!r}, " if self.name else ""
        notes = f", notes={self.notes}" if self.notes else ""
        columns = self.columns if len(self.columns) <= MOST_NAMES else f"({listed(self.columns)})"
        return f"Dataset({name}{len(self)} points, columns={columns}{notes})"

    def report(self) -> str:
        """Which columns are used, and all that was left out."""
        return "; ".join([f"columns: {listed(self.columns)}", *self.notes])

    def _repr_html_(self) -> str:
        table = Table(
            {"column": name, "min": np.nanmin(values), "mean": np.nanmean(values), "max": np.nanmax(values)}
            for name, values in zip(self.columns, self.points.T, strict=True)
        )
        return table.html("; ".join([f"{self.name or 'Dataset'}: {len(self)} points", *self.notes]))
