"""A sheet of a workbook as a table."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .. import limits, options
from .beginnings import layout_of
from .columns import RawTable, Reading
from .memory import spelled
from .numerals import decimal_mark, is_quantity
from .rows import HEAD, filled, head_of, table_of

FILLED_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?:\w+:)?[vfi]')
TABLE_ROWS = 10  # a cover sheet has a few numbers too


def read_workbook(path: Path, reading: Reading) -> RawTable:
    """The named sheet, or else the first visible one with a table of numbers."""
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            name, values = _sheet(book, path, reading.sheet)
            sheets = book.sheet_names
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path.name} cannot be read as a workbook ({error}); save it again, or as CSV"
        ) from None

    # Only numbers that were typed as text have a decimal mark. The true ones are spelled to match.
    typed = [[cell for cell in column if type(cell) is str] for column in zip(*values[:HEAD], strict=True)]
    mark = reading.decimal or decimal_mark(typed, "") or "."
    rows = list(filled((n, [spelled(cell, mark) for cell in row]) for n, row in enumerate(values, 1)))
    layout = layout_of(head_of(rows), len(rows), "", reading.header)
    table = table_of(rows, layout, "", mark, bool(reading.missing))
    notes = [f"sheet: {name}, of {', '.join(sheets)}"] if len(sheets) > 1 else []
    return replace(table, notes=notes + table.notes)


def _sheet(book: CalamineWorkbook, path: Path, wanted: str | None) -> tuple[str, list[list[Any]]]:
    """The name and the cells of the sheet to read."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    every = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best = None
    most = 0
    candidates = visible if wanted is None else [options.choice("sheet", wanted, every)]
    for name in candidates:
        values = _values(book, name)
        rows = sum(any(is_quantity(spelled(cell)) for cell in row) for row in values[:HEAD])
        if rows > most:
            best = (name, values)
            most = rows
        if most >= TABLE_ROWS:
            break
    if best is None:
        lack = "no visible sheet has rows" if wanted is None else f"sheet {wanted!r} has no rows"
        raise ValueError(
            f"in {path.name}, {lack} of numbers; "
            f"check it, or pick one of {', '.join(every)} with the option sheet"
        )
    return best


def _values(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except OverflowError:
        raise ValueError(
            f"sheet {name!r} has a number too large for its format, a duration; format its cells as numbers"
        ) from None


def _check_size(path: Path) -> None:
    """Refuse a workbook that is too large, before it is opened. A small one can unpack to a huge one."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_archive(path.name, archive)
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as sheet:
                    _check_sheet(sheet)


def _check_sheet(xml: IO[bytes]) -> None:
    """Refuse a sheet with too many cells. One stray value makes it reach as far as that value."""
    rows = 0
    columns = 0
    block = b""
    while more := xml.read(1 << 22):
        block = block[-200:] + more  # a cell may straddle two blocks
        cells = FILLED_CELL.findall(block)
        rows = max([rows, *{int(row) for _, row in cells}])
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        limits.check_table(rows, columns, most_cells=limits.WORKBOOK_CELLS)


def _column_number(letters: bytes) -> int:
    """The number of a spreadsheet's column: A is 1, Z is 26, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
