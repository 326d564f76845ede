"""Any run, size and choice of panels gives a frame that can be read."""

from itertools import combinations

import numpy as np
import pytest
from awkward import RUNS
from reading import Frame, assert_film_readable, frame, overlap, run_of, subject

from emviz.graphics.marks import bounds
from emviz.graphics.typesetter import Typesetter, dejavu_width
from emviz.scene.frames.subjects import subject_of
from emviz.scene.look import Look


@pytest.mark.parametrize("name", RUNS)
def test_no_text_overlaps_or_leaves_its_cell(name):
    assert_film_readable(subject(run_of(name)))


@pytest.mark.parametrize(
    "size", [(640, 360), (1024, 768), (901, 900), (720, 1280), (3840, 2160), (1500, 500)]
)
@pytest.mark.parametrize("name", ["article", "long names"])
def test_any_size_is_legible_and_its_cells_are_apart(name, size):
    for step in (1, 4, -1):
        (shown := frame(run_of(name), step, size=size)).assert_readable()
    for a, b in combinations(shown.picture.cells, 2):
        assert min(overlap(a.box, b.box).width, overlap(a.box, b.box).height) < 1e-9
    for box, group in shown.picture.cells:
        assert overlap(box.padded(1), bounds(group)) == bounds(group), group.name


@pytest.mark.parametrize("lang", ["en", "ru", "zh-Hant"])
@pytest.mark.parametrize("name", ["squared", "article", "family", "galaxies"])
def test_a_phone_gets_large_type_and_whole_words(name, lang):
    shown = subject(run_of(name), lang=lang)
    assert_film_readable(shown, whole=True, drawing=shown.drawing((660, 1020), scale=1))


@pytest.mark.parametrize(
    "panels",
    [
        "data",
        "weights",
        ["delta_g", "bic"],
        ["data", "weights", "delta_g", "log_likelihood", "flagged", "bic"],
    ],
)
def test_any_choice_of_panels(panels):
    shown = frame(run_of("squared"), panels=panels)
    assert set(shown.areas) == set(np.atleast_1d(panels))
    shown.assert_readable()


def test_text_is_fitted_with_the_measurer_that_is_given():
    wider = Typesetter(lambda text, bold: 1.4 * dejavu_width(text, bold))
    shown = subject_of(run_of("faithful"), Look(), wider)
    usual, other = frame(shown.lead.run, 3), Frame(shown.drawing(), shown.lead.moment(3))
    assert other.one("title", "title").size < usual.one("title", "title").size
    assert other.one("verdict").length == pytest.approx(1.4 * usual.one("verdict").length)
    assert other.one("title", "title").length + other.one("where").length < 1200
