"""Several runs in one frame."""

import numpy as np
import oracles
import pytest
from awkward import three
from numpy.testing import assert_allclose
from reading import assert_film_readable, frame, run_of, subject

import emviz
from emviz.graphics.numbers import short
from emviz.scene.timeline import timeline

COMPARISONS = {
    "methods": lambda: [
        emviz.fit("tilted", 3, start="random", method=m, max_iter=12) for m in ("em", "kmeans", "stochastic")
    ],
    "rules": lambda: [run_of("article"), run_of("squared")],
    "mixed": lambda: [run_of("squared"), emviz.fit("article", 2)],
    "six families": lambda: [
        emviz.fit("iris", 3, family=f, max_iter=9) for f in ("EII", "VII", "EEE", "VEV", "EVV", "VVV")
    ],
    "1-D": lambda: list(emviz.example("collapse").values()),
}


@pytest.mark.parametrize("name", COMPARISONS)
def test_runs_play_in_step_on_shared_axes(name):
    shown = subject(runs := COMPARISONS[name]())
    steps = np.array([[at.step for at in shown.moments(moment)] for moment, _ in timeline(shown.lead)])
    assert (np.diff(steps, axis=0) >= 0).all()
    assert steps[-1].tolist() == [len(run) - 1 for run in runs]
    assert_film_readable(shown)
    end = frame(runs)
    limits = [
        (*area.x.axis.limits, *area.y.axis.limits) for name, area in end.areas.items() if "data" in name
    ]
    assert_allclose(limits, [limits[0]] * len(runs))
    for n, run in enumerate(runs):
        assert end.lines(f"past {n}", "log_likelihood")[0][-1, 1] == pytest.approx(run.log_likelihood, 1e-12)
        assert end.text("k", f"run {n}") == f"k = {run.mixture.k}"
        assert end.text("value", f"run {n}") == f"{run.log_likelihood:.1f}".replace("-", "−")
    assert end.areas["log_likelihood"].box.height > 150
    assert len({scene.label for scene in shown.scenes}) == len(runs)


@pytest.mark.parametrize("rule", ["squared", "bic"])
def test_runs_that_differ_in_R_show_U_and_its_size(rule):
    runs = [emviz.grow("article", rule=rule, R=R, max_k=7) for R in (0.3, 0.6, 0.9)]
    end = frame(runs)
    assert "k" not in end.text("where")
    for n, run in enumerate(runs):
        flags = [now for now in run if now.phase == "flag"]
        U = oracles.low_density(run.data.points, flags[-1].mixture, flags[-1].R)
        assert [mark.fill == "#FFD60A" for mark in end.look_of(run.data.points, f"data {n}")] == U.tolist()
        assert_allclose(end.lines(f"past {n}", "flagged")[0], [(s.k, s.flagged) for s in flags], atol=1e-9)
        assert end.text("value", f"run {n}") == str(U.sum())
        assert flags[-1].k == 1 or end.text("standing", f"data {n}").endswith(f"≈ {short(flags[-1].R)}")
    assert_film_readable(subject(runs))


def test_colours_are_matched():
    starts = [(0, 0), (5, 2), (9, -1)]
    runs = [emviz.fit("tilted", start=starts[n:] + starts[:n]) for n in (0, 1)]
    shown = frame(dict(zip(("one", "$two$"), runs, strict=True)))
    first, second = (shown.look_of(runs[0].data.points, f"data {n}") for n in (0, 1))
    assert (runs[0].labels != runs[1].labels).all()
    assert [(mark.fill, mark.outline) for mark in first] == [(mark.fill, mark.outline) for mark in second]
    assert shown.text("label", "data 1") == "$two$"


def test_runs_on_other_rows_of_the_same_columns_share_their_axes():
    whole = run_of("faithful")
    part = emviz.fit(whole.data.points[:60] + np.array([0, 30]), 2)
    shown = frame([part, whole])
    for n, run in enumerate((part, whole)):
        assert len(shown.look_of(run.data.points, f"data {n}")) == len(run.data)
        assert shown.areas[f"data {n}"].y.axis.holds(np.array([43, 123])).all()
        assert shown.text("x name", f"data {n}") == "eruptions"
    assert shown.text("label") == "m = 60 m = 272"
    assert "log_likelihood" not in shown.areas  # the two sums cannot be compared
    assert frame([part, whole], "data").text("title") == "The data"
    with pytest.raises(ValueError, match="that of one data set"):
        frame([part, whole], panels="landscape")
    with pytest.raises(ValueError, match="in one order"):
        frame([whole, emviz.fit(emviz.load("faithful", columns=["waiting", "eruptions"]), 2)])


@pytest.mark.parametrize("data", ["faithful", "fifteen", "notices", "coins"])
def test_a_bare_comparison_has_no_values(data):
    runs = {"A": emviz.fit(data, 2, start="random"), "B": emviz.fit(data, 3, start="random")}
    shown = frame(runs, bare=True)
    assert not shown.text("standing").strip() + shown.text("caption") + shown.text("label").strip()
    assert not shown.text("theta") + shown.text("g").strip()
    assert {"A", "B"} <= shown.words


def test_a_cluster_that_two_subsets_share_has_one_colour():
    points = three()
    shown = frame([emviz.fit(points[:200], 2), emviz.fit(points[100:], 2)])
    assert shown.look_of(points[:200], "data 0")[150].fill == shown.look_of(points[100:], "data 1")[50].fill


def test_a_comparison_says_the_iteration_and_the_phase():
    runs = [emviz.fit("faithful", 2, start="random", seed=seed) for seed in (0, 1)]
    assert frame(runs, 3).text("standing").count("iteration 2 · E-step") == 2
    assert f"ended at iteration {runs[1][-1].iteration}" in frame(runs).text("standing", "data 1")


def test_what_cannot_stand_side_by_side():
    with pytest.raises(ValueError, match="on the same columns"):
        emviz.plot([run_of("faithful"), run_of("draws")])
    with pytest.raises(ValueError, match="6 runs can stand side by side"):
        emviz.animate([run_of("faithful")] * 7)
    with pytest.raises(ValueError, match="side by side, panels may have"):
        emviz.plot([run_of("faithful")] * 2, panels=["data", "weights"])


def test_with_the_future_hidden_the_highest_value_is_named_only_at_the_end():
    runs = emviz.example("wrong-k")
    best = f"−{-max(run.bic for run in runs.values()):.0f}"
    first, last = (frame(runs, step, panels=["data", "bic"], future=False).words for step in (0, -1))
    assert best in last
    assert best not in first


def test_with_the_future_hidden_the_chart_holds_the_starts_and_hides_the_length():
    runs = emviz.example("local-optimum")
    words = frame(runs, 0, future=False).words
    assert f"−{-min(run[0].log_likelihood for run in runs.values()):.0f}" in words
    assert max(int(word) for word in words if word.isdecimal()) > 1.5 * max(
        run[-1].iteration for run in runs.values()
    )
