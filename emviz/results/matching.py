"""Which component of one mixture stands for which of another."""

import numpy as np

from ..engine.arrays import Array


def matched(shared: Array) -> list[int]:
    """For each row of a table of shared points, the column that it shares most with; else a number left over.

    No number is given twice: the largest shares are served first.
    """
    numbers: dict[int, int] = {}
    for row, column in zip(*np.unravel_index(np.argsort(-shared, axis=None), shared.shape), strict=True):
        if row not in numbers and column not in numbers.values():
            numbers[int(row)] = int(column)
    spare = (n for n in range(sum(shared.shape)) if n not in numbers.values())
    return [numbers[row] if row in numbers else next(spare) for row in range(len(shared))]
