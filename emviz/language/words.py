"""Captions and names, in one language."""

from dataclasses import dataclass

from ..graphics.marks import Symbol
from ..results import Dataset
from . import CATALOGUES, NAMES
from .formula_outlines import formula, formula_width
from .notation import Notation


@dataclass(frozen=True, eq=False)
class Words:
    """What is written about one data set."""

    lang: str
    data: Dataset
    notation: Notation

    def say(self, key: str, **values: object) -> str:
        """The caption of a key, in the notation's letters, with its placeholders filled in."""
        return self.lettered(CATALOGUES[self.lang][key]).format(**values)

    def lettered(self, words: str) -> str:
        """Some words of emviz's own, such as "k = 3", in the notation's letters."""
        return self.notation.text(words)

    def formula(self, name: str, source: str, x: float, y: float, colour: str, size: float) -> Symbol:
        """A formula of the catalogue in the notation's letters, which begins at x and stands on y."""
        return formula(name, source, x, y, colour, size, self.notation)

    def formula_width(self, source: str, size: float) -> float:
        return formula_width(source, size, self.notation)

    def family_name(self, family: str) -> str:
        """A covariance family's name, or that of the density that stands in its place."""
        key = f"density.{family}"
        return self.say(key) if key in CATALOGUES[self.lang] else family

    @property
    def data_name(self) -> str:
        """The data set's name, as a frame shows it."""
        return self._translated(self.data.name)

    def column_name(self, column: int, *, unit: bool = True) -> str:
        """A column's name, with its unit if known."""
        name = self._translated(self.data.columns[column])
        measure = self._translated(self.data.unit)
        return f"{name} ({measure})" if measure and unit else name

    def _translated(self, name: str) -> str:
        """Only the names in a built-in set, and a picture's colours, are translated."""
        is_colour = self.data.pixels is not None and name != self.data.name
        if self.data.source or is_colour:
            return NAMES[self.lang].get(name, name)
        return one_line(name)


def one_line(text: str) -> str:
    """A user's text without line breaks or control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def listed(*parts: str) -> str:
    """Join some parts into one line, and leave out those that are empty."""
    return " · ".join(filter(None, parts))
