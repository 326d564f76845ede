"""The E-step as a table on a slide."""

import numpy as np
import pytest
from awkward import blackboard
from numpy.testing import assert_allclose
from reading import Frame, frame, subject
from scipy.stats import norm

import emviz
from emviz.scene.moment import Moment

PANELS = ["data", "responsibilities"]
X = np.array([-2.1, -2, 0.5, 2, 3.5])
FIVE = emviz.fit(X, start=emviz.Mixture([0.3, 0.7], [-4, 3], 4))


def numbers(shown, block):
    return np.array(shown.text("cell", block).replace("−", "-").split(), float)


def test_it_has_the_E_steps_numbers_and_after_the_M_step_their_sums():
    phi = norm.pdf(X[:, None], [-4, 3], 2)
    terms = phi * [0.3, 0.7]
    g = terms / terms.sum(axis=1, keepdims=True)
    shown = frame(FIVE, 2, panels=PANELS)
    for block, expected in {"phi": phi, "term": terms, "p": terms.sum(axis=1)}.items():
        assert_allclose(numbers(shown, block), expected.ravel(), atol=5e-4)
    assert_allclose(numbers(shown, "g"), g.ravel(), atol=0.005)
    assert_allclose(numbers(shown, "N"), g.sum(axis=0), atol=0.005)


def test_counts_stand_in_the_table_and_a_large_N_keeps_a_decimal():
    counts = [0, 1, 1, 2] * 3 + [4, 6, 17]
    run = emviz.fit(counts, start=[1.0, 5.0], density="poisson")
    shown = frame(run, 2, panels=PANELS)
    assert shown.text("counts").split() == list(map(str, counts))
    assert_allclose(numbers(shown, "N"), run[1].responsibilities.sum(axis=0), atol=0.05)


def test_it_fills_in_as_the_film_plays():
    drawing = subject(FIVE, panels=PANELS).drawing()
    moments = [Moment(0), Moment(1, 0.3), Moment(1, 0.6), Moment(1), Moment(2)]
    assert [len(Frame(drawing, moment).all("cell")) for moment in moments] == [0, 10, 20, 35, 37]


def test_each_point_has_its_number_beside_it():
    shown = frame(FIVE, 1, panels=PANELS)
    labels = {mark.text: mark.x for mark in shown.all("number")}
    across = shown.areas["data"].pixels(X, 0)[:, 0]
    assert_allclose([labels[str(i)] for i in range(1, 6)], across, atol=24)
    assert not frame(FIVE, 1).all("number")


@pytest.mark.parametrize("seed", [seed for seed in range(36) if seed % 9 != 7])
def test_any_small_problem_can_be_read(seed):
    shown = frame(blackboard(seed), 2, panels=PANELS)
    for name in ("responsibilities", "point numbers"):
        shown.assert_readable(whole=name == "responsibilities", within=name)


def test_too_many_points_are_refused():
    with pytest.raises(ValueError, match="up to 30 points"):
        frame(emviz.fit("faithful", 2), panels=PANELS)
    many = emviz.fit(np.arange(28.0) ** 2, 2)
    with pytest.raises(ValueError, match="choose a taller size"):
        frame(many, panels=PANELS)
    assert len(frame(many, panels=PANELS, size=(1280, 960)).all("point")) == 28
