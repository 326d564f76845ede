"""A sheet of a workbook as columns."""

import re
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from .. import limits, options
from .columns import Column
from .footers import without_footer
from .headers import parts
from .numerals import decimal_mark, is_numeral
from .rows import HEAD, columns_of, tidy

FAR_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def read_workbook(
    path: Path, sheet: str | None, decimal: str | None, header: bool | None
) -> tuple[list[Column], list[str]]:
    """The columns of the named sheet, or of the first with a table, and notes on what was skipped."""
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = book.sheet_names
            wanted = sheets if sheet is None else [options.choice("sheet", sheet, sheets)]
            read = ((name, book.get_sheet_by_name(name, load_merged_cells=False)) for name in wanted)
            filled = ((name, found.to_python(skip_empty_area=False)) for name, found in read)
            # A cover sheet has a few numbers too.
            name, values = max(
                filled, key=lambda pair: min(10, sum(any(map(_is_number, row)) for row in pair[1][:HEAD]))
            )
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
    notes = [f"sheet: {name}, of {', '.join(sheets)}"] * (len(sheets) > 1)
    rows = without_footer((row for row in spelled if any(row[1])), notes)
    above, names, body = parts(tidy(islice(rows, HEAD)), "\t", header)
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
