"""The formulas of `formulas.catalogue` as outlines. `tools/typeset.py` makes the file that holds them."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from ..graphics.marks import Outline, Symbol


@cache
def stored() -> dict[str, Any]:
    """The outline of each glyph; and for each formula its width, and its glyphs' places and sizes."""
    return json.loads((files(__package__) / "typeset/formulas.json").read_text("utf-8"))


def formula_width(source: str, size: float) -> float:
    """The width of a formula of the catalogue, at a size."""
    return size * stored()["formulas"][source]["width"] / stored()["em"]


def formula(name: str, source: str, x: float, y: float, colour: str, size: float) -> Symbol:
    """A formula of the catalogue, which begins at x and stands on y."""
    return Symbol(name, formula_outline(source), x, y, size, colour)


@cache
def formula_outline(source: str) -> Outline:
    """All the glyphs of a formula as one outline, at a size of 1."""
    commands = ""
    vertices = []
    for glyph, x, y, size in stored()["formulas"][source]["glyphs"]:
        glyph_commands, coordinates = stored()["glyphs"][glyph]
        commands += glyph_commands
        vertices.append(size * np.reshape(coordinates, (-1, 2)) + (x, y))
    return Outline(commands, np.concatenate(vertices) / stored()["em"])
