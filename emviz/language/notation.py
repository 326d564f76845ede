"""The letters of a course. Captions and formulas are written in the article's, and translated from those."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

# What is passed over (a placeholder, or a word such as k-means), or else a letter that stands alone.
IN_TEXT = re.compile(r"\{\w+\}|k[- ](?:means|средних|平均)|k-|m₀|(?<![A-Za-z'’_])[gwmk](?![A-Za-z_])")
IN_FORMULA = re.compile(r"\\mathrm\{\w+\}|m_0|\\[A-Za-z]+|[a-z;]")


@dataclass(frozen=True, eq=False)
class Notation:
    """What stands for each of the article's letters."""

    in_text: Mapping[str, str] = field(default_factory=dict)
    in_formulas: Mapping[str, str] = field(default_factory=dict)

    def text(self, words: str) -> str:
        """emviz's own words in these letters. A user's must not go through this."""
        return _translated(self, IN_TEXT, words)

    def formula(self, source: str) -> str:
        """A formula's mathtext in these letters."""
        return _translated(self, IN_FORMULA, source)


@lru_cache(maxsize=2048)
def _translated(notation: Notation, pattern: re.Pattern[str], source: str) -> str:
    letters = notation.in_text if pattern is IN_TEXT else notation.in_formulas
    return pattern.sub(lambda found: letters.get(found[0], found[0]), source)


NOTATIONS = {
    "article": Notation(),
    "bishop": Notation(
        {"g": "γ", "w": "π", "m": "N", "k": "K"},
        {
            "g": r"\gamma",
            "w": r"\pi",
            "m": "N",
            "k": "K",
            r"\varphi": r"\mathcal{N}",
            "i": "n",
            "j": "k",
            "s": "j",
            ";": r"\,|",
        },
    ),
}
