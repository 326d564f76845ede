"""Controls, steps, and the room on screen."""

import json

import numpy as np
import pytest
from exploring import Session
from reading import assert_film_readable, run_of

import emviz
from emviz.language import LANGUAGES
from emviz.scene.moment import Moment
from emviz.scene.timeline import timeline


def steps(run):
    return [(s.phase, s.log_likelihood) for s in run]


def test_the_quick_result_comes_first_and_then_the_search():
    state = Session(run_of("ring").data).state
    state.set("delta", 0.002)
    quick, whole = state.run, emviz.grow(state.run.data, delta=0.002)
    assert (state.searching, state.status().text) == (True, "Searching more widely…")
    assert quick.bic < whole.bic
    state.finish_search()
    assert (steps(state.run), state.step, state.searching) == (steps(whole), len(whole) - 1, False)
    assert steps(quick) == steps(whole)[: len(quick)]


def test_a_search_leaves_an_earlier_step_alone():
    state = Session(run_of("ring").data).state
    state.set("delta", 0.002)
    state.go(1)
    state.finish_search()
    assert state.step == 1


def test_R_brings_U_into_view_at_the_result():
    state = Session("article", rule="squared", R=0.6, m0=133).state
    for R in np.arange(0.65, 0.91, 0.05):
        state.set("R", float(R))
        assert state.step == len(state.run) - 1
    assert state.run[state.step].k == 6


@pytest.mark.parametrize("opening", [{}, {"rule": "bic"}, {"k": 3}])
@pytest.mark.parametrize("step", [None, 3, -1])
def test_a_hidden_future_gives_no_answer_away(opening, step):
    state = Session(None, {"future": False}, step, **opening).state
    assert ("Ends at" in state.status().text, state.step == 0) == (step == -1, step is None)
    state.set("delta", 0.01)
    state.finish_search()
    assert state.step < 10
    assert state.status().text == "How will it end?"


def test_the_pair_of_columns_stays_until_another_is_chosen():
    random = np.random.default_rng(0)
    state = Session(random.normal(size=(200, 5)) + 4 * random.integers(2, size=(200, 5)), k=2).state
    pair = state.subject.lead.dims
    for name, value in [("k", 5), ("family", "EII"), ("k", 3), ("algorithm", "sequential"), ("R", 0.3)]:
        state.set(name, value)
        assert state.subject.lead.dims == pair
    run, other = state.run, next(j for j in range(5) if j not in pair)
    assert (state.controls()["x"].applies, state.controls()["y"].value) == (True, pair[1])
    state.set("y", other)
    state.set("x", other)
    assert (state.subject.lead.dims, state.run) == ((other, pair[0]), run)
    assert not Session("faithful", k=2).state.controls()["x"].applies


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(
    ("room", "least"), [((848, 422), 14), ((660, 370), 12.9), ((1500, 780), 21), ((360, 200), 10.5)]
)
def test_a_picture_is_laid_out_for_its_room(room, least, lang):
    state = Session(None, {"lang": lang}).state
    state.resize(room)
    page = state.drawing.page
    assert page.size[0] == room[0]
    assert page.size[1] == pytest.approx(room[1], abs=1) or room[0] < 560
    assert 20 * page.scale >= least
    assert_film_readable(state.subject, drawing=state.drawing)


def test_panels_that_need_more_height_get_it():
    state = Session(
        None, {"panels": ["data", "weights", "flagged", "delta_g", "bic", "log_likelihood"]}
    ).state
    state.resize((848, 422))
    assert state.drawing.page.size == (848, 504)


def test_a_step_of_a_run_that_has_gone_is_ignored():
    session = Session()
    jumps = session.feed.answer({"hello": True})["shown"]["jumps"]
    session.feed.answer({"step": 7, "jumps": jumps})
    assert session.state.step == 7
    session.state.set("m0", 300)
    step = session.state.step
    answer = session.feed.answer({"step": 250, "jumps": jumps, "want": ["250 1 step"]})
    assert (session.state.step, list(answer["pictures"])) == (step, [f"{step} 1 step"])


def test_the_keys_of_a_film_name_its_moments():
    session = Session(None, rule="article", max_k=3)
    jumps = session.feed.answer({"hello": True})["shown"]["jumps"]
    film = json.loads(session.feed.answer({"film": True, "jumps": jumps})["film"])
    for frame, (moment, seconds) in zip(film, timeline(session.state.subject.lead, rate=12), strict=True):
        named = session.feed._moment(frame["key"])
        assert (named.t, frame["seconds"]) == pytest.approx((moment.t, seconds), abs=1e-4)
        assert named == Moment(**(vars(moment) | {"t": named.t}))
    assert named.result
