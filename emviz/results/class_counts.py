"""Components against known classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.arrays import Indices, Mask


def numbered(classes: NDArray[Any]) -> tuple[list[Any], Indices]:
    """The classes' names in order, and each point's index among them: -1 if its label is "" or NaN."""
    classes = classes.astype(str) if classes.dtype == object else classes
    known = classes != "" if classes.dtype.kind == "U" else classes == classes
    indices = np.full(len(classes), -1)
    names, indices[known] = np.unique(classes[known], return_inverse=True)
    return names.tolist(), indices


def cross_counts(classes: NDArray[Any], labels: Indices, k: int) -> tuple[list[Any], Indices, Mask]:
    """The classes' names, how many of each are in each component, and which points are misclassified.

    A component stands for the class that is commonest in it. Its other points are the misclassified ones.
    A point without a class is not counted. The label -1, of noise, is the last of the k.
    """
    names, rows = numbered(classes)
    known = rows >= 0
    rows = rows[known]
    labels = labels % k
    counts = np.bincount(rows * k + labels[known], minlength=len(names) * k).reshape(-1, k)
    wrong = np.zeros(len(labels), dtype=bool)
    wrong[known] = counts.argmax(axis=0)[labels[known]] != rows if len(names) else False
    return names, counts, wrong
