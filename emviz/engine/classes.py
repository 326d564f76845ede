"""Components against known classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Indices, Mask


def cross_counts(classes: NDArray[Any], labels: Indices, k: int) -> tuple[list[Any], Indices, Mask]:
    """The classes' names, how many of each are in each component, and which points are misclassified.

    A component stands for the class that is commonest in it. Its other points are the misclassified ones.
    A point whose label is "" or NaN has no class, and is not counted.
    """
    classes = classes.astype(str) if classes.dtype == object else classes
    known = classes != "" if classes.dtype.kind == "U" else classes == classes
    names, rows = np.unique(classes[known], return_inverse=True)
    counts = np.bincount(rows * k + labels[known], minlength=len(names) * k).reshape(-1, k)
    wrong = np.zeros(len(labels), dtype=bool)
    wrong[known] = counts.argmax(axis=0)[labels[known]] != rows if len(names) else False
    return names.tolist(), counts, wrong
