"""Rows of results that print as a table, in text and in a notebook."""

from html import escape
from typing import Any

import numpy as np

from ..engine.arrays import Mask
from ..options import MOST_NAMES

MOST_ROWS = 30  # in a repr; print() shows them all
WIDTH = 100  # characters that a terminal is taken to hold


def show(value: Any) -> str:
    """A cell as text. An array of one number shows as that number."""
    if value is None:
        return ""
    if isinstance(value, np.ndarray) and value.ndim:
        if len(value) > MOST_NAMES:
            return f"[{show(value[0])}, …, {show(value[-1])}] ({len(value):,} in all)"
        return show(value.item()) if value.size == 1 else f"[{', '.join(map(show, value))}]"
    if isinstance(value, float):
        return f"{value:.3f}" if 1e3 <= abs(value) < 1e13 else f"{value:.6g}"
    return str(value)


class Table(list[dict[str, Any]]):
    """A list of dicts with the same keys. `pandas.DataFrame(table)` takes it as it is."""

    def without(self, *keys: str) -> "Table":
        """The same rows without some columns."""
        return Table({key: value for key, value in row.items() if key not in keys} for row in self)

    def rounded(self, decimals: int) -> "Table":
        """The same rows for reading, with each float as text of so many decimals."""
        return Table(
            {
                key: f"{value:.{decimals}f}" if isinstance(value, float) else value
                for key, value in row.items()
            }
            for row in self
        )

    def __str__(self) -> str:
        return _align(self._cells(len(self)))

    def __repr__(self) -> str:
        return _align(self._cells(MOST_ROWS))

    def html(self, caption: str = "") -> str:
        """The table as HTML, with the middle of a long one left out."""
        rows = [
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
            for number, row in enumerate(self._cells(MOST_ROWS))
            for tag in ["td" if number else "th"]
        ]
        heading = f"<p><b>{escape(caption)}</b></p>" if caption else ""
        return f"{heading}<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def _repr_html_(self) -> str:
        return self.html()

    def _cells(self, most: int) -> list[list[str]]:
        header = list(self[0]) if self else []
        rows = self[:]
        if len(rows) > most:
            rows[most * 2 // 3 : -(most // 3)] = [dict.fromkeys(header, "…")]
        return [header, *([show(row[key]) for key in header] for row in rows)]


def _align(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def components_in(which: Mask) -> str:
    """Some components by their numbers, which count from 1."""
    return "component " + ", ".join(str(j + 1) for j in which.nonzero()[0])
