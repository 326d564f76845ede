"""A table as it was read, before any column has been given a role."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..options import listed, several
from ..results.column_names import are_stand_ins, places_of


class QuestionError(ValueError):
    """A table can be read in several ways. Each of the `answers` is some options of `load`."""

    def __init__(self, message: str, option: str = "", about: str = "", **answers: dict[str, Any]) -> None:
        super().__init__(message)
        self.option = option  # that would settle it
        self.about = about  # the cell or the column
        self.answers = answers


@dataclass(frozen=True)
class Reading:
    """The options of `load`."""

    columns: Any = None
    classes: Any = None
    counts: Any = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    array: Any = None
    known: Any = None
    na: Any = None
    missing: bool | None = None

    def allow(self, options: Collection[str], source: str) -> None:
        """Refuse the options that are for other kinds of source."""
        for name, value in vars(self).items():
            if value is not None and name not in (
                "columns",
                "classes",
                "counts",
                "known",
                "na",
                "missing",
                *options,
            ):
                raise ValueError(f"{name} does not apply to {source}; leave it out")

    def for_table(self, titles: Sequence[str]) -> "Reading":
        """The options for a table whose columns are called so."""
        return self


@dataclass(frozen=True)
class ReadingAlike(Reading):
    """The options that one file was read with, for another. Those that find nothing to act on are dropped."""

    fitted: Sequence[str] = ()  # the names of the first file's columns

    def allow(self, options: Collection[str], source: str) -> None:
        pass

    def for_table(self, titles: Sequence[str]) -> Reading:
        def found(key: Any) -> Any:
            """The key, if it is an index or a name that this table has; otherwise None."""
            if key is None or np.ndim(key):
                return None
            is_index = str(key).removeprefix("-").isdecimal()
            return key if is_index or places_of([str(key)], titles) else None

        counts = self.counts if len(titles) > len(self.fitted) else None  # or else each row is one point
        if counts is not None and found(counts) is None:
            raise ValueError(
                f"there is no column {self.counts!r}, which holds the data's counts; give the counts that "
                f"name, or keep only the columns {listed(self.fitted)}"
            )
        columns = self.columns
        places = None if are_stand_ins(self.fitted) else places_of(self.fitted, titles)
        if places:
            columns = places
        elif columns is not None and not all(found(str(key)) for key in several(columns)):
            columns = None
        return Reading(
            columns, found(self.classes), counts, known=found(self.known), na=self.na, missing=self.missing
        )


@dataclass(frozen=True, eq=False)
class Column:
    """A column of floats, with NaN for a missing one, or of text."""

    name: str
    values: NDArray[Any]
    unit: str = ""
    fault: str = ""  # why this column of numbers cannot be used
    words: frozenset[str] = frozenset()  # the first few cells that are to blame for that, in lower case

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @staticmethod
    def joined(pieces: Sequence["Column"]) -> "Column":
        """One column from consecutive pieces of it."""
        first_fault = next((piece for piece in pieces if piece.fault), pieces[0])
        words = frozenset[str]().union(*(piece.words for piece in pieces))
        return replace(first_fault, values=np.concatenate([piece.values for piece in pieces]), words=words)

    def title(self, number: int) -> str:
        """Its name, or x and its number, with its unit unless the name has that already."""
        name = self.name or f"x{number}"
        if not self.unit:
            return name
        unit_as_a_word = rf"(?<![^\W\d_]){re.escape(self.unit)}(?![^\W\d_])"
        return name if re.search(unit_as_a_word, name) else f"{name} ({self.unit})"


@dataclass(frozen=True)
class RawTable:
    """Columns, and notes on what was passed over in reading them."""

    columns: Sequence[Column]
    notes: list[str] = field(default_factory=list)
    lines: NDArray[Any] | None = None  # where each row stands in its file
    classes: Column | None = None  # where the format itself says which they are
    all_measured: bool = False  # an array has no identifiers to leave out
    complete: bool = False  # NaN is an error, unless gaps are asked for


def place(lines: NDArray[Any] | None, row: int, column: str) -> str:
    """Where a cell is, in words."""
    where = f"row {row}" if lines is None else f"line {lines[row]}"
    return f"{where}, column {column!r}" if column else where


def with_points_as_rows(table: RawTable) -> RawTable:
    """A file's table. One without names that is very low and wide is turned, so that a row is a point."""
    numbers = [column for column in table.columns if column.numeric and not column.name and not column.fault]
    m = len(numbers[0].values) if numbers else 0
    fewest_columns = 2 if m == 1 else 10 * m
    if not 0 < m <= 4 or len(numbers) < fewest_columns:
        return table
    has_row_names = not table.columns[0].numeric
    beside_names = table.columns[1:] if has_row_names else table.columns
    if numbers != list(beside_names):
        return table
    names = table.columns[0].values if has_row_names else [""] * m
    rows = np.array([column.values for column in numbers]).T
    columns = [Column(name, values, numbers[0].unit) for name, values in zip(names, rows, strict=True)]
    return RawTable(columns, [*table.notes, "each row is taken as a variable"], all_measured=True)
