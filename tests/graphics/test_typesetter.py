"""The stored widths and outlines, against matplotlib's own typesetting."""

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath, text_to_path

from emviz.graphics.typesetter import dejavu_width
from emviz.language import CATALOGUES
from emviz.language.formula_outlines import set_formula, stored
from emviz.language.formulas import catalogue
from emviz.language.notation import notation_of
from emviz.painters.painter import outline_path


@pytest.mark.parametrize("bold", [False, True])
def test_widths_are_those_of_the_font(bold):
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal", size=100)
    for text in [*CATALOGUES["en"].values(), *CATALOGUES["ru"].values(), "AVATAR To 0.6⁴ ≈ −1e−7"]:
        drawn = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100
        assert dejavu_width(text, bold) == pytest.approx(drawn, abs=0.25, rel=0.005), text


def test_the_stored_formulas_are_the_catalogue():
    assert list(stored()["formulas"]) == catalogue(), "run: python -m tools.typeset"


@pytest.mark.parametrize(
    "letters", ["article", "bishop", "cs229", "responsibility=W,weight=α,points=M,point_index=m,mixture=f"]
)
@pytest.mark.parametrize("source", catalogue()[::4])
def test_an_outline_is_the_formula_as_matplotlib_sets_it(source, letters):
    notation = notation_of(letters)
    in_letters = notation.formula(source).replace(r"\vert ", "|")
    expected = TextPath((0, 0), f"${in_letters}$", size=1, prop=FontProperties(math_fontfamily="stix"))
    drawn = outline_path(set_formula(source, notation).outline)
    assert len(drawn.vertices) == len(expected.vertices)
    is_vertex = drawn.codes != drawn.CLOSEPOLY
    np.testing.assert_allclose(drawn.vertices[is_vertex], expected.vertices[is_vertex], rtol=0.04, atol=0.2)
