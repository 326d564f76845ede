"""Components against known classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Indices, Mask


def cross_counts(classes: NDArray[Any], labels: Indices, k: int) -> tuple[list[Any], Indices, Mask]:
    """The classes' names, how many of each are in each component, and which points are misclassified.

    A component stands for the class that is commonest in it. Its other points are the misclassified ones.
    """
    names, rows = np.unique(classes.astype(str) if classes.dtype == object else classes, return_inverse=True)
    counts = np.bincount(rows * k + labels, minlength=len(names) * k).reshape(-1, k)
    return names.tolist(), counts, counts.argmax(axis=0)[labels] != rows
