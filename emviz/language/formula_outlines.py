"""The formulas of `formulas.catalogue` as outlines. `tools/typeset.py` makes the file that holds them.

They are stored in the article's letters. For another notation, each of those glyphs is swapped for that of
the new letter, and what follows it moves along by the difference in width.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ..graphics.marks import Outline, Symbol
from .notation import USUAL, Notation

ROOM_BEFORE_BAR = 0.17  # as a share of the size


class SetFormula(NamedTuple):
    """A formula at a size of 1."""

    outline: Outline
    width: float


@cache
def stored() -> dict[str, Any]:
    """Each glyph's outline; each letter's glyph and width; each formula's width, and its placed glyphs."""
    return json.loads((files(__package__) / "typeset/formulas.json").read_text("utf-8"))


def formula_width(source: str, size: float, notation: Notation = USUAL) -> float:
    """The width of a formula of the catalogue, at a size."""
    return size * set_formula(source, notation).width


def formula(
    name: str, source: str, x: float, y: float, colour: str, size: float, notation: Notation = USUAL
) -> Symbol:
    """A formula of the catalogue, which begins at x and stands on y."""
    return Symbol(name, set_formula(source, notation).outline, x, y, size, colour)


@cache
def set_formula(source: str, notation: Notation) -> SetFormula:
    """All the glyphs of a formula as one outline, in some letters."""
    em = stored()["em"]
    swaps = _swaps(notation)
    commands = ""
    vertices = []
    shift = 0.0  # by how much the letters so far have grown
    base_shift = 0.0  # and those up to the last on the line, over which a superscript stands
    for glyph, x, y, size in stored()["formulas"][source]["glyphs"]:
        glyph, indent, growth = swaps.get(glyph, (glyph, 0, 0))
        is_superscript = size < 1 and y < 0
        x += (base_shift if is_superscript else shift) + size * indent
        shift += size * growth
        base_shift = shift if size >= 1 else base_shift
        glyph_commands, coordinates = stored()["glyphs"][glyph]
        commands += glyph_commands
        vertices.append(size * np.reshape(coordinates, (-1, 2)) + (x, y))
    width = stored()["formulas"][source]["width"] + shift
    return SetFormula(Outline(commands, np.concatenate(vertices) / em), width / em)


def _swaps(notation: Notation) -> dict[int, tuple[int, float, float]]:
    """For each glyph that changes: the new one, the room before it, and how much wider that all is."""
    changes = notation.changes | ({";": "|"} if notation.has_bar else {})
    swaps = {}
    for old, new in changes.items():
        old_glyph, old_width = stored()["letters"][old]
        new_glyph, new_width = stored()["letters"][new]
        indent = ROOM_BEFORE_BAR * stored()["em"] if new == "|" else 0
        swaps[old_glyph] = new_glyph, indent, indent + new_width - old_width
    return swaps
