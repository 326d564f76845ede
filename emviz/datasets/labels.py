"""Class labels as people type them: in any letter case, with stray spaces, or not at all."""

from collections import Counter
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from .memory import as_text
from .numerals import MISSING


def spellings(words: NDArray[Any]) -> dict[str, str]:
    """For each label, the commonest of those that differ from it only in letter case or spaces."""
    usual = dict.fromkeys(MISSING, "")
    found = {}
    for word, _ in Counter(words.tolist()).most_common():
        is_sodium = word == "Na"  # and not NA
        plain = "".join(normalize("NFC", word).split()).casefold()  # é has two spellings in Unicode
        found[word] = word if is_sodium else usual.setdefault(plain, word.strip())
    return found


def labels_of(values: NDArray[Any]) -> tuple[NDArray[Any] | None, list[str]]:
    """The labels with one spelling for each class and "" for a missing one, and notes on both."""
    if values.dtype.kind in "iub":
        return values, []
    if values.dtype.kind == "f" and np.isfinite(values).all():
        whole = not (values % 1).any() and np.abs(values).max() < 2**53
        return (values.astype(np.int64) if whole else values), []
    words = np.array(as_text(values), dtype=object)
    usual = spellings(words)
    labels = np.array([usual[word] for word in words])
    notes = []
    merged = [f"{word!r} as {label!r}" for word, label in usual.items() if label not in ("", word.strip())]
    if merged:
        more = ", …" if len(merged) > 5 else ""
        notes.append(f"labels read {', '.join(merged[:5])}{more}")
    missing = int((labels == "").sum())
    if missing:
        notes.append(f"points without a label: {missing}")
    if missing == len(labels):
        return None, notes
    return labels, notes


def with_unknown_missing(values: NDArray[Any]) -> NDArray[Any]:
    """The labels of a partly labelled table, in which -1 means none."""
    words = np.char.strip(as_text(values))
    unknown = np.isin(words, ("-1", "None", "<NA>"))
    return np.where(unknown, "", words) if unknown.any() else values
