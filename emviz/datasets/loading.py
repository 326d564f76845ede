"""`load`: whatever a user calls data, as a Dataset."""

from dataclasses import fields
from os import PathLike
from typing import Any

from .. import options
from ..engine import Dataset
from .assembly import assemble, part_of
from .builtin import BUILT_IN
from .columns import Reading
from .memory import table_in_memory

Data = Any  # a Dataset, a built-in name, a path, an array, a list, a dict of columns or a DataFrame
READING = tuple(option.name for option in fields(Reading))


def load(
    data: Data,
    *,
    columns: Any = None,
    classes: Any = None,
    counts: Any = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    array: Any = None,
) -> Dataset:
    """Make a Dataset from a built-in name, a file ("-" is standard input), an array, a list or a DataFrame.

    Of a .jpg, a .png or another picture, the points are its pixels' colours.

    columns    the columns to fit, by name or index; by default every numeric one but identifiers and classes
    classes    true labels: a column's name or index, or one label for each point
    counts     in a frequency table, the column that says how often each row occurs
    delimiter, decimal, encoding
               settle how a text file is read, where emviz cannot tell
    header     whether a file's first row holds names, where emviz cannot tell
    sheet      the name of a workbook's sheet; by default the first visible one with a table of numbers
    array      the name of an array in a .mat or .npz, or several names to set side by side
    """
    for name, value in (("delimiter", delimiter), ("encoding", encoding)):
        if not isinstance(value, str | None):
            raise ValueError(f"{name} must be text, not {value!r}")
    decimal = None if decimal is None else options.choice("decimal mark", decimal, ".,")
    header = None if header is None else bool(header)
    reading = Reading(columns, classes, counts, delimiter, decimal, encoding, header, sheet, array)

    if isinstance(data, str) and data.casefold() in BUILT_IN:
        data = BUILT_IN[data.casefold()]()
    if isinstance(data, str | PathLike):
        from .formats import read_file  # the readers would add a tenth to the time of importing emviz

        return read_file(data, reading)
    reading.allow((), "data in memory")
    return part_of(data, reading) if isinstance(data, Dataset) else assemble(table_in_memory(data), reading)
