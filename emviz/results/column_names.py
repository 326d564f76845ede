"""Which columns of some points answer to those of a fit."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..options import MOST_NAMES, listed

STAND_IN = re.compile(r"x\d+|\d\d?")  # emviz calls columns without names x1, x2, …, and pandas 0, 1, …


def names_in(data: Any) -> Any:
    """The names of the columns of a dict, a DataFrame, an Arrow table or an array with fields; or None."""
    if isinstance(data, Mapping):
        return list(data)
    if isinstance(data, np.ndarray):
        return data.dtype.names
    return data.column_names if hasattr(type(data), "column_names") else getattr(data, "columns", None)


def places_of(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """Where each wanted name is among the given ones, if all are. Letter case and outer spaces aside."""
    return _exact_places(wanted, given) or _exact_places(_folded(wanted), _folded(given))


def _exact_places(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    if list(wanted) == list(given):  # even if a name recurs
        return list(range(len(wanted)))
    if len(set(wanted)) == len(wanted) and all(given.count(name) == 1 for name in wanted):
        return [given.index(name) for name in wanted]
    return None


def _folded(names: Sequence[str]) -> list[str]:
    return [name.strip().casefold() for name in names]


def matching_columns(wanted: Sequence[str], given: Sequence[str], whose: tuple[str, str]) -> list[int] | None:
    """The places of the wanted columns; None if either side has no names, so that their order has to do.

    Names that do not agree are refused. `whose` begins what is said of each side, as in "the fit has".
    """
    places = places_of(wanted, given)
    if places:
        return places
    if are_stand_ins(wanted) or are_stand_ins(given):
        return None
    advice = "give them the same names"
    present = set(_folded(given))
    missing = [name for name, folded in zip(wanted, _folded(wanted), strict=True) if folded not in present]
    if missing and max(len(wanted), len(given)) > MOST_NAMES:  # shortened lists may hide the difference
        advice += f", beginning with {missing[0]}"
    raise ValueError(f"{whose[1]} the columns {listed(given)}, but {whose[0]} {listed(wanted)}; {advice}")


def are_stand_ins(names: Sequence[str]) -> bool:
    """Whether some names only number their columns. An empty list of names counts as such."""
    counted = [str(n) for n in range(len(names) + 1)]
    return list(names) in (counted[:-1], counted[1:]) or all(STAND_IN.fullmatch(name) for name in names)
