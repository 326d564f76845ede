"""What a sheet is made of, and all that its writers know."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise


@dataclass(frozen=True)
class Math:
    """A piece of a formula, in TeX. A line may break between two pieces."""

    source: str
    is_answer: bool = False


Piece = str | Math  # a str is plain text, and may be the user's
BLANK = Math(r"\underline{\hspace{5em}}")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Line:
    """A short paragraph. One that `tells` something of the answers is left out with them."""

    pieces: Sequence[Piece]
    tells: bool = False


@dataclass(frozen=True)
class Table:
    header: Sequence[Piece]
    rows: Sequence[Sequence[Piece]]


Block = Heading | Line | Table


def without_answers(blocks: Sequence[Block]) -> list[Block]:
    """The same sheet with a blank for each answer, however long that is."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [["" if _is_answer(cell) else cell for cell in row] for row in block.rows]
            kept.append(replace(block, rows=rows))
        elif isinstance(block, Heading):
            kept.append(block)
        elif not block.tells:
            given = [piece for piece in block.pieces if not _is_answer(piece)]
            kept.append(Line(given if len(given) == len(block.pieces) else [*given, BLANK]))
    return kept


def _is_answer(piece: Piece) -> bool:
    return isinstance(piece, Math) and piece.is_answer


def joined(pieces: Sequence[Piece], written: Callable[[Piece], str]) -> str:
    """The pieces of a line as a writer has them, with a space between two formulas."""
    text = ""
    for before, piece in pairwise(list[Piece](["", *pieces])):
        text += " " if isinstance(before, Math) and isinstance(piece, Math) else ""
        text += written(piece)
    return text
