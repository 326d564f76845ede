"""A progress bar, for a terminal."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], doing: str, unit: str, wanted: bool, *, delay: float = 0.0) -> Iterable[T]:
    """The items, counted off on a bar if one is wanted and standard error is a terminal."""
    if not wanted:
        return items
    from tqdm import tqdm

    return tqdm(items, desc=doing, unit=f" {unit}", leave=False, disable=None, delay=delay)
