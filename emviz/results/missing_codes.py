"""Which values are codes, such as -999, that stand for a missing one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..engine.arrays import Array, Mask

Codes = Sequence[str | float]  # words are in lower case


def are_codes(values: Array, codes: Codes) -> Mask:
    """Whether each number is one of the codes, also if it has been rounded to a float32."""
    numbers = [code for code in codes if not isinstance(code, str)]
    with np.errstate(over="ignore"):
        rounded = np.array(numbers, dtype=np.float32)
        were_float32 = np.array_equal(values.astype(np.float32), values, equal_nan=True)
    # Whole numbers prove nothing: beside them, 100000000 may be a true value and no rounded 99999999.
    is_sure = were_float32 and (values[np.isfinite(values)] % 1).any()
    alike = [
        float(one) for one, code in zip(rounded, numbers, strict=True) if is_sure or float(str(one)) == code
    ]
    return np.isin(values, [*numbers, *alike])


def decoded(values: Any, codes: Codes) -> Array:
    """Any values as floats, with NaN for those that are masked or are codes."""
    cells: Any = np.ma.asarray(values)
    if codes and cells.dtype.kind in "OU":
        is_word = np.isin(np.char.lower(np.char.strip(cells.data.astype(str))), [str(code) for code in codes])
        cells = cells.astype(object)
        cells[is_word] = np.nan
    numbers = np.asarray(cells.astype(np.float64).filled(np.nan))
    return np.where(are_codes(numbers, codes), np.nan, numbers) if codes else numbers
