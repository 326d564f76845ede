"""The option `na`: a code, such as 0 or -999, that stands for a missing value."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ..results.missing_codes import are_codes
from .columns import Column
from .numerals import parse


def codes_in(na: Any) -> list[str | float]:
    """The codes that the option names: one or several, each a number or a word."""
    codes: list[str | float] = []
    for code in na if isinstance(na, list | tuple) else [na]:
        if isinstance(code, bool) or not isinstance(code, str | Real):
            raise ValueError(
                f"na must be the number or the word that stands for a missing value, not {code!r}"
            )
        if isinstance(code, np.float32):
            code = str(code)  # as it was written, and not as it was rounded
        number = parse(code.strip(), ".") if isinstance(code, str) else float(code)
        codes.append(str(code).strip().casefold() if number is None else number)
    return codes


def with_gaps_for(na: Any, column: Column) -> Column:
    """A column of numbers, with NaN in place of the codes."""
    if na is None:
        return column
    codes = codes_in(na)
    values = np.where(are_codes(column.values, codes), np.nan, column.values)
    return replace(column, values=values, fault="" if column.words <= set(codes) else column.fault)
