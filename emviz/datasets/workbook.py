"""A sheet of a workbook as columns."""

import re
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from .. import limits, options
from .columns import Column
from .headers import parts
from .numerals import decimal_mark, is_numeral
from .rows import HEAD, columns_of, tidy

FAR_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def read_workbook(
    path: Path, sheet: str | None, decimal: str | None, header: bool | None
) -> tuple[list[Column], list[str]]:
    """The columns of the named sheet, or of the first with numbers, and notes on what was skipped."""
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = book.sheet_names
            wanted = sheets if sheet is None else [options.choice("sheet", sheet, sheets)]
            for name in wanted:
                values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                if any(sum(map(_is_number, column)) > 1 for column in zip(*values[:HEAD], strict=True)):
                    break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{path.name} cannot be read as a workbook ({error}); save it again, or as CSV"
        ) from None

    # Only numbers that were typed as text have a decimal mark. The true ones are spelled to match.
    typed = [
        [cell for cell in column if isinstance(cell, str)] for column in zip(*values[:HEAD], strict=True)
    ]
    mark = decimal or decimal_mark(typed, "\t") or "."
    spelled = ((line, [_spell(cell, mark) for cell in row]) for line, row in enumerate(values, 1))
    rows = (row for row in spelled if any(row[1]))
    above, names, body = parts(tidy(islice(rows, HEAD)), "\t", header)
    notes = [f"sheet: {name}, of {', '.join(sheets)}"] * (len(sheets) > 1)
    return columns_of(names, body, rows, "\t", mark), notes + [
        f"rows skipped above the table: {above}"
    ] * bool(above)


def _check_size(path: Path) -> None:
    """A small workbook can unpack to a huge one, and one stray cell makes a sheet as large as its corner."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(f"{path.name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = FAR_CORNER.search(part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(corner[1])))
                limits.check_table(int(corner[2]), columns, most_cells=limits.WORKBOOK_CELLS)


def _is_number(cell: Any) -> bool:
    return is_numeral(cell) if isinstance(cell, str) else type(cell) in (int, float)


def _spell(cell: Any, mark: str) -> str:
    return repr(cell).removesuffix(".0").replace(".", mark) if isinstance(cell, float) else str(cell)
