"""Inspecting, spraying, erasing and dragging."""

import re

import numpy as np
import oracles
import pytest
from exploring import Session
from numpy.testing import assert_allclose, assert_array_equal
from reading import overlap

from emviz.graphics.marks import Text, bounds


def test_spray_and_erase_while_the_axes_hold_still_and_each_stroke_is_undone():
    state = (session := Session("faithful", k=2)).state
    before, corner = state.run.data.points, session.at((2, 90))
    session.stroke("spray", (2, 88), (2.3, 88), (2.6, 88))
    sprayed = state.run.data.points
    assert_array_equal(sprayed[:272], before)
    assert len(sprayed) > 272 + 12
    assert_allclose(sprayed[272:].mean(axis=0), (2.3, 88), rtol=0.05)
    assert session.at((2, 90)) == pytest.approx(corner)

    session.stroke("erase", (4.4, 80))
    left = state.run.data.points
    assert 200 < len(left) < len(sprayed)
    assert not (np.abs(left - (4.4, 80)) < (0.1, 2)).all(axis=1).any()
    for points in (sprayed, before):
        assert state.can_undo
        state.undo()
        assert_array_equal(state.run.data.points, points)
    assert (state.can_undo, state.values["data"].label) == (False, "faithful")


def test_a_second_drawing_keeps_the_first():
    state = (session := Session("faithful", k=2)).state
    session.stroke("spray", (2, 88))
    first = state.run.data.points
    state.set("data", dict(state.controls()["data"].holds)["tilted"])
    session.stroke("spray", (5, -2))
    assert state.values["data"].label == "drawn 2"
    state.set("data", dict(state.controls()["data"].holds)["drawn"])
    assert_array_equal(state.run.data.points, first)


def test_erasing_everything_leaves_an_empty_canvas():
    session = Session("faithful", k=4)
    session.tools.begin_drawing()
    session.stroke("spray", (3, 70), (3.3, 70))
    assert session.frame().all("ellipses")
    session.stroke("erase", *[(x, y) for y in (64, 67, 70, 73, 76) for x in (2.6, 3.7)])
    assert (len(session.frame().pixels("points")), session.frame().all("ellipses")) == (0, [])


@pytest.mark.parametrize(("data", "y"), [("faithful", 70), ("galaxies", 0.05)])
def test_a_new_drawing_is_empty_at_once_and_keeps_m0(data, y):
    state = (session := Session(data, rule="squared", m0=40)).state
    low, high = state.drawing.hit_test.area.x.axis.limits
    session.tools.begin_drawing()
    assert (len(session.frame().pixels("points")), state.status().text) == (0, "Spray to begin.")
    session.stroke("spray", ((low + high) / 2, y))
    assert len(session.frame().pixels("points")) == 3
    assert (state.controls()["m0"].value, state.controls()["m0"].holds.high) == (40, 40)
    assert "Too few points" in state.status().text
    session.stroke("spray", (0.7 * low + 0.3 * high, y), (0.3 * low + 0.7 * high, y))
    assert (state.unfitted, state.run.settings.m0) == (None, 40)
    assert 40 < len(state.run.data) < 80


@pytest.mark.parametrize(
    ("data", "options"), [("faithful", {}), ("iris", {"k": 3, "look": {"dims": [3, 0]}})]
)
def test_a_drag_moves_one_starting_mean_and_can_be_undone(data, options):
    state = (session := Session(data, **options)).state
    session.tools.pick("means")
    before, dims = state.run[0].mixture.means, list(state.subject.lead.dims)
    assert_allclose(session.frame().pixels("badge 2", "overlay"), [session.at(before[1, dims])])
    target = state.run.data.points[:, dims].mean(axis=0)
    session.stroke("means", before[1, dims], (before[1, dims] + target) / 2, target)
    expected = before.copy()
    expected[1, dims] = target
    assert_allclose(state.run[0].mixture.means, expected, rtol=2e-3)
    assert (state.step, state.run.settings.rule) == (0, None)
    state.undo()
    assert_allclose(state.run[0].mixture.means, before)
    state.set("k", 5)
    assert state.run.mixture.k == 5


def test_the_mean_that_is_grabbed_is_the_one_on_screen_and_a_chart_moves_none():
    state = (session := Session("faithful", start=[(2.0, 60.0), (1.7, 45.0)])).state
    session.tools.pick("means")
    state.go(-1)
    run, on_chart = state.run, state.drawing.areas[-1].box
    session.tools.handle(
        [("down", on_chart.left + 9, on_chart.top + 9), ("move", 500, 300), ("up", 500, 300)]
    )
    assert (state.run, state.can_undo) == (run, False)
    shown, starts = run.mixture.means, run[0].mixture.means
    nearest_start = np.linalg.norm((shown[:, None] - starts) / run.data.points.std(axis=0), axis=2).argmin(
        axis=1
    )
    j = int(np.flatnonzero(nearest_start != range(2))[0])  # it has ended nearer another's start than its own
    session.stroke("means", shown[j], (3, 90))
    assert (state.run[0].mixture.means != starts).any(axis=1).tolist() == [n == j for n in range(2)]


@pytest.mark.parametrize("k", [2, 8, 12])
@pytest.mark.parametrize("room", [(848, 422), (400, 300)])
def test_a_click_works_out_a_points_E_step(k, room):
    state = (session := Session("faithful", step=3, k=k, start="random")).state
    state.resize(room)
    point, mixture = state.run.data.points[7:8], state.run[3].mixture
    session.stroke("inspect", point[0])
    shown = session.frame()
    numbers = [cell.text.replace("−", "-").removeprefix("≈ ") for cell in shown.all("cell")]
    cells = np.reshape(numbers, (-1, 5))[:-1].astype(float)
    g, p = oracles.responsibilities(point, mixture)[0], np.exp(oracles.log_density(point, mixture))
    expected = np.column_stack([range(1, k + 1), mixture.weights, g * p / mixture.weights, g * p, g])
    assert_allclose(cells, expected[sorted(np.argsort(-g)[:8])], rtol=6e-3, atol=5e-4)

    assert_allclose(shown.pixels("ring", "overlay"), [session.at(point[0])])
    card = bounds(shown.one("card"))
    assert overlap(card, state.drawing.page.frame) == card
    assert min(*(inside := overlap(card, bounds(shown.one("ring")))).corners[2] - inside.corners[0]) < 0
    for text in (mark for mark in shown.all(within="overlay") if isinstance(mark, Text) and mark.text):
        assert overlap(bounds(text), card) == bounds(text)
        assert "…" not in text.text
    state.go(9)
    assert session.frame().text("cell") != shown.text("cell")


def test_the_table_of_the_rightmost_point_covers_the_charts_and_has_no_endless_exponent():
    state = (session := Session("article", k=8, start="random")).state
    state.resize((848, 422))
    points = state.run.data.points
    session.stroke("inspect", points[points[:, 0].argmax()])
    shown = session.frame()
    assert bounds(shown.one("card")).left > state.drawing.hit_test.pixels(points)[:, 0].max()
    assert "≈ 0" in shown.text("cell")
    assert not re.search(r"e−\d\d\d", shown.text("cell"))


def test_the_tool_for_the_means_shows_one_numbered_disc_for_each():
    session = Session("faithful", k=2)
    assert session.frame().all("badges")
    session.stroke("means", (3, 70))
    assert not session.frame().all("badges")
    assert [mark.text for mark in session.frame().all(within="overlay") if isinstance(mark, Text)] == [
        "1",
        "2",
    ]


def test_a_new_drawing_on_the_articles_data_is_judged_by_bic():
    state = (session := Session()).state
    assert state.run.settings.rule == "squared"
    session.tools.begin_drawing()
    for centre in ((3, 2), (5.5, 5.5), (8.5, 2)):
        session.stroke("spray", *(centre + np.random.default_rng(0).normal(0, 0.2, (8, 2))))
    state.finish_search()
    assert (state.run.settings.rule, state.run.mixture.k) == ("bic", 3)


def test_a_new_drawing_does_not_start_from_the_means_of_the_old_data():
    session = Session()
    session.tools.pick("means")
    dragged = session.state.values["start"]
    session.tools.begin_drawing()
    assert session.state.values["start"] == "best"
    session.state.undo()
    assert session.state.values["start"] is dragged
