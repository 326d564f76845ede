"""The bound and the landscape."""

from itertools import pairwise

import numpy as np
import oracles
import pytest
from awkward import blackboard
from numpy.testing import assert_allclose
from reading import Frame, frame, run_of, subject
from scipy.special import log_softmax

import emviz
from emviz.scene.panels.plots import bound_curves
from emviz.scene.panels.plots.landscape_heights import Landscape, parameters

FAITHFUL = emviz.fit("faithful", 2, start="article")


@pytest.mark.parametrize("name", ["faithful", "draws", "family", "empty component", "1-D copies"])
def test_the_bound_meets_log_L_after_every_E_and_never_falls(name):
    run = run_of(name)
    assert min(np.diff([s.lower_bound for s in run[1:]])) > -1e-7
    for step in range(2, min(len(run), 14), 2):
        section = bound_curves.section(run, 3, step)
        assert_allclose(section.at(0)[1:], run[step - 1].log_likelihood, rtol=1e-12)
        assert (section.bounds <= section.log_likelihood + 1e-8 * np.abs(section.log_likelihood)).all()
        g, logs = run[step].responsibilities, oracles.log_terms(run.data.points, run[step].mixture)
        some = g > 1e-30
        kl = g[some] @ (np.log(g[some]) - log_softmax(logs, axis=1)[some])
        assert section.gap(1) == pytest.approx(kl, abs=1e-7)
        if (
            name != "family" and not run[step].collapsed.any()
        ):  # a straight line leaves a family, or the floor
            assert section.at(1)[2] == pytest.approx(section.bounds[section.present].max(), abs=1e-9)


def height(line, x):
    """The pixel row at which a drawn curve crosses a column."""
    return np.interp(x, *line.T)


def test_each_drawn_bound_touches_log_L_where_the_one_before_it_peaks():
    shown = frame(FAITHFUL, 4, panels="bound")
    (likelihood,) = shown.one("likelihood").lines
    bounds = [shown.one(name).lines[0] for name in ("earlier bounds", "bound", "later bounds")]
    for before, bound in pairwise(bounds):
        peak = before[before[:, 1].argmin(), 0]
        assert height(bound, peak) == pytest.approx(height(likelihood, peak))
        assert height(before, peak) > height(likelihood, peak) + 8
    now = shown.one("now")
    assert_allclose((now.x, now.y), bounds[1][bounds[1][:, 1].argmin()])
    assert {f"KL = {FAITHFUL[4].log_likelihood - FAITHFUL[4].lower_bound:.3g}", "θ⁽¹⁾", "θ⁽²⁾"} <= shown.words
    assert not frame(FAITHFUL, 4, panels="bound", future=False).one("later bounds").lines


def test_from_a_far_start_the_gap_can_still_be_seen():
    points = FAITHFUL.data.points
    start = emviz.Mixture([1, 1], [(-1.5, 1), (1.5, -1)], [np.eye(2)] * 2)
    run = emviz.fit((points - points.mean(axis=0)) / points.std(axis=0), start=start)
    assert run[2].log_likelihood - run[2].lower_bound < 0.01 * (run[2].lower_bound - run[1].lower_bound)
    assert np.ptp(frame(run, 2, panels=["data", "bound"]).one("gap").lines[0][:, 1]) > 12
    for step in range(2, 20, 2):
        alone = frame(run, step, panels=["data", "one_bound"])
        (strip,) = alone.one("gaps").lines
        assert strip[0, 1] - height(strip[1:-1], alone.one("now").x) > 30
        assert not alone.one("earlier bounds").lines + alone.one("later bounds").lines


@pytest.mark.parametrize("panel", ["bound", "one_bound"])
@pytest.mark.parametrize("seed", range(18))
def test_the_bound_of_any_small_problem_can_be_read(seed, panel):
    run = blackboard(seed)
    shown = subject(run, panels=["data", panel, "log_likelihood"])
    drawing = shown.drawing()
    for step in {*range(min(len(run), 5)), len(run) - 1}:
        seen = Frame(drawing, shown.lead.moment(step))
        seen.assert_readable()
        assert all(np.isfinite(line).all() for mark in seen.all("likelihood") for line in mark.lines)


@pytest.mark.parametrize("over", [None, ["weight 1", "sigma 2 waiting"], ["Mean 2 1", "sigma 2"]])
def test_the_landscape_is_a_slice_through_the_result(over):
    land = Landscape([FAITHFUL], parameters(over, [FAITHFUL], 0))
    row, column = np.unravel_index(land.heights.argmax(), land.heights.shape)
    assert_allclose(sorted((land.x[column], land.y[row])), sorted(land.paths[0][-1]))
    assert land.heights.max() == pytest.approx(FAITHFUL.log_likelihood)
    if not over:
        means = FAITHFUL.mixture.means.copy()
        means[:, 0] = land.x[5], land.y[30]
        moved = emviz.Mixture(FAITHFUL.mixture.weights, means, FAITHFUL.mixture.covariances)
        assert land.heights[30, 5] == pytest.approx(oracles.log_density(FAITHFUL.data.points, moved).sum())
        assert (land.heights == land.heights.T).all()


def test_many_paths_end_on_a_peak_or_its_twin():
    data = emviz.load("faithful", columns="waiting")
    runs = [emviz.fit(data, start=[a, b], delta=1e-6) for a, b in [(45.0, 60.0), (95, 60), (70, 90)]]
    shown = frame(runs, panels="landscape")
    peak, twin = sorted(shown.places("peaks", "landscape").tolist())
    assert_allclose(shown.places("now", "landscape"), [peak, twin, peak], atol=0.01)
    for path, run in zip(shown.lines("paths", "landscape"), runs, strict=True):
        assert_allclose(path, [s.mixture.means[:, 0] for s in run])
    assert "w and σ fixed at the best fit" in shown.words


@pytest.mark.parametrize(
    "name", ["faithful", "draws", "k=1", "offset", "1-D copies", "one point", "mistyped"]
)
@pytest.mark.parametrize(("size", "lang"), [((1280, 720), "ru"), ((900, 900), "en")])
def test_both_are_legible(name, size, lang):
    run = run_of(name)
    for step in (0, 2, -1):
        frame(run, step, panels=["data", "bound"], size=size, lang=lang).assert_readable()
    basic = run.stage(3) if run.settings.rule else run
    frame(basic, panels=["data", "landscape"], size=size, lang=lang).assert_readable()


@pytest.mark.parametrize(
    ("run", "over", "message"),
    [
        ("squared", None, "basic EM with one k"),
        ("faithful", ["mean 1", "mean 3"], "from 1 to 2"),
        ("faithful", ["mean 1", "width 2"], "cannot read 'width 2'"),
        ("faithful", ["weight 1", "weight 2"], "at most one is a weight"),
    ],
)
def test_bad_landscapes(run, over, message):
    with pytest.raises(ValueError, match=message):
        emviz.plot(run_of(run), panels="landscape", over=over)


def test_rounding_is_no_gain():
    assert frame(emviz.fit([1, 2, 3, 7, 8, 9], start=[2.0, 8.0]), panels="bound").text("gain") == "+0"
