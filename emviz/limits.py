"""How much emviz takes on. Past these it refuses at once, before memory runs out."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zipfile import ZipFile

FILE_BYTES = 2_000_000_000  # of a file, and also once it is unpacked
ROWS = 5_000_000
COLUMNS = 2000  # that are fitted; a tilted Σ has the engine's own limit, MOST_TILTED
TABLE_COLUMNS = 20_000  # that a file may have
CELLS = 100_000_000  # rows times columns, and also rows times k
WORKBOOK_CELLS = 20_000_000
PIXELS = 120_000_000  # of a picture that is read
K = 100
ITERATIONS = 100_000
SIDE = 4096  # of a frame, in pixels
PAGES = 1200
PLOT_POINTS = 50_000  # for the bound and the landscape, which evaluate log L hundreds of times


def check_table(rows: int, columns: int, most_columns: int = TABLE_COLUMNS, most_cells: int = CELLS) -> None:
    """Refuse a table that is too large."""
    if rows > ROWS:
        raise ValueError(f"there are over {ROWS:,} rows, which is emviz's limit; take a sample of them")
    if columns > most_columns:
        raise ValueError(
            f"there are {columns:,} columns, and the limit is {most_columns:,}; "
            "give one row for each point, and only the columns that matter"
        )
    if rows * columns > most_cells:
        raise ValueError(
            f"there are over {most_cells:,} cells, which is the limit; keep fewer rows or columns"
        )


def check_bytes(name: str, size: int) -> None:
    """Refuse a file that is too large."""
    if size > FILE_BYTES:
        raise ValueError(
            f"{name} holds {size / 1e9:.1f} GB, and the limit is {FILE_BYTES / 1e9:g}; take a sample of it"
        )


def check_archive(name: str, archive: "ZipFile") -> None:
    """Refuse a zip archive that is too large once unpacked."""
    check_bytes(f"{name}, unpacked,", sum(part.file_size for part in archive.infolist()))
