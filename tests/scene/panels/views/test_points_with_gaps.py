"""How points with missing values are drawn, and explored."""

import numpy as np
import pytest
from exploring import Session
from numpy.testing import assert_allclose
from reading import Frame, frame, subject

import emviz
from emviz.cli.summary import comparison_as_text
from emviz.explorer.web.writing.contents import published
from emviz.graphics.marks import Points
from emviz.scene.moment import Moment

START = emviz.Mixture([1, 1], [[1, 1], [5, 5]], [[2, 1], [1, 2]])
POINTS = [[1, 2], [0, 0], [2, 1], [6, 5], [5, 6], [4, 4], [6, np.nan], [np.nan, 0.5]]
RUN = emviz.fit(POINTS, start=START, missing=True, max_iter=3)


def hollow(shown):
    marks = [
        mark for mark in shown.all("alike", "data") if isinstance(mark, Points) and mark.fill == "#FFFFFF"
    ]
    return sorted(place for mark in marks for place in mark.places.tolist())


def test_a_point_slides_from_its_tick_to_where_it_is_expected_and_stays():
    drawing = subject(RUN).drawing()
    (area, *_) = drawing.areas
    start, begun, e_step, m_step = (Frame(drawing, Moment(*at)) for at in ((0,), (1, 0.0), (1,), (2, 0.5)))
    assert hollow(start) == []
    feet = [line[0].tolist() for line in start.one("ticks of gaps").lines]
    assert_allclose(feet, [(area.at(6, 0)[0], area.box.bottom), (area.box.left, area.at(0, 0.5)[1])])
    assert_allclose(hollow(begun), sorted(feet))
    assert_allclose(hollow(e_step), sorted(area.pixels(*START.impute(POINTS[6:]).T).tolist()))
    assert hollow(m_step) == hollow(e_step)

    g = START.predict_proba(POINTS[6:7])[0]
    means = np.array([1 + 5 / 2, 5 + 1 / 2])
    deviation = np.sqrt(1.5 + g @ means**2 - (g @ means) ** 2)
    assert_allclose(sorted(e_step.lines("whiskers")[0][:, 1]), g @ means + np.array([-1, 1]) * deviation)


def test_a_histogram_has_only_the_values_that_are_there():
    run = emviz.fit("gaps", 2, missing=True)
    shown = frame(run, dims="y")
    assert "points without this column: 59" in shown.text("notes")
    tops = shown.lines("between bars")
    assert (
        max(line[0, 0] for line in tops)
        < np.nanmax(run.data.points[:, 1]) + 0.6
        < run.mixture.impute(run.data).max(axis=0)[1]
    )


def test_the_hidden_half_of_a_digit_is_filled_in():
    points = emviz.load("digits").points.copy()
    points[::3, 32:] = np.nan
    run = emviz.fit(points, 3, density="bernoulli", missing=True)
    assert run.stop == "converged"
    before, after = (frame(run, step).one("points").bitmap.values[5:9, 1:9] for step in (0, -1))
    assert len(np.unique(before.reshape(-1, 3), axis=0)) == 1 < len(np.unique(after.reshape(-1, 3), axis=0))
    guess = run.mixture.impute(points)[::3, 32:].round()
    assert (guess == emviz.load("digits").points[::3, 32:]).mean() > 0.85


@pytest.mark.parametrize(
    "look", [{}, {"lang": "ru"}, {"notation": "cs229"}, {"panels": ["data", "responsibilities"]}]
)
def test_the_frames_are_readable(look):
    for step in ("data", 1, 2, -1):
        frame(RUN, step, **look).assert_readable(whole=True)


def test_the_explorer_offers_the_switch_only_where_there_are_gaps():
    session = Session("gaps", k=2)
    state = session.state
    assert (state.controls()["missing"].applies, len(state.data)) == (True, 121)
    assert published(state).values["data"].dataset.with_gaps is not None
    state.set("missing", True)
    assert len(state.data) == 180
    assert not Session("tilted", k=2).state.controls()["missing"].applies
    without_switch = Session(emviz.load("gaps"), k=2, controls="k").state
    assert published(without_switch).values["data"].dataset.with_gaps is None


def test_the_inspector_gives_what_each_component_expects():
    session = Session(POINTS, start=START, missing=True, step=1)
    session.stroke("inspect", START.impute(POINTS[6:7])[0])
    shown = session.frame()
    assert "(6, ?)" in shown.text("point")
    assert [cell.text for cell in shown.all("cell")][5::6][:2] == ["3.5 ± 1.2", "5.5 ± 1.2"]


def test_a_number_is_not_level_with_its_tick():
    shown = frame(RUN, 1, panels=["data", "responsibilities"])
    (number,) = (one for one in shown.all("number", "point numbers") if one.text == "8")
    assert abs(number.y - shown.one("ticks of gaps").lines[1][0, 1]) > 8


def test_in_a_strip_a_missing_cell_has_grey_round_it():
    points = np.repeat([[1.0, 1, 1], [0, 0, 1]], 4, axis=0)
    points[0, 2] = np.nan
    run = emviz.fit(points, 1, density="bernoulli", missing=True)
    seen, _, hidden = frame(run).one("points").bitmap.values[3]
    assert np.ptp(hidden) < 20 < np.ptp(seen)


def test_scores_of_different_data_do_not_stand_side_by_side(tmp_path):
    other = emviz.fit(POINTS[:6], start=START, max_iter=3)
    again = emviz.fit(POINTS, start=START, missing=True, max_iter=1)
    (path := tmp_path / "a.png").touch()
    for runs, has_scores in (({"a": RUN, "b": other}, False), ({"a": RUN, "b": again}, True)):
        assert ("log L" in frame(runs, panels="data").all("standing")[0].text) == has_scores
        assert ("BIC" in comparison_as_text(runs, path).splitlines()[0]) == has_scores


def test_k_means_says_that_it_leaves_out_the_rows_with_gaps():
    state = Session("gaps", k=2, missing=True).state
    state.set("method", "kmeans")
    assert "NA cell: 59; k-means cannot keep such rows" in state.data.report()
