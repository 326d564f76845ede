"""What each kind of snapshot holds, against the oracles."""

import dataclasses
import pickle
import re
import tracemalloc
from itertools import islice, pairwise

import numpy as np
import oracles
import pandas as pd
import pytest
from awkward import blobs, tilted
from numpy.testing import assert_allclose

import emviz
from emviz import engine

POINTS, _ = tilted(seed=3)
RUNS = {
    "basic": lambda: emviz.fit(POINTS, 3, start="article", delta=0.01),
    "bic": lambda: emviz.grow(POINTS, delta=0.03),
    "squared": lambda: emviz.grow(POINTS, rule="squared", R=0.6, delta=0.03),
    "article": lambda: emviz.grow(POINTS, rule="article", max_k=3, delta=0.03),
}


@pytest.fixture(params=RUNS, scope="module")
def run(request):
    return RUNS[request.param]()


def test_phases_come_in_order(run):
    story = " ".join(s.phase for s in run)
    em = "( E M)+"
    grammar = {
        None: f"start{em}",
        "bic": f"start flag( add{em} flag|( add{em} undo)? split{em} flag)*( add{em} undo)? split{em} undo",
    }.get(run.settings.rule, f"start flag( add{em} flag)*")
    assert re.fullmatch(grammar, story)


def test_counters(run):
    assert (run[0].iteration, run[0].stage) == (0, 0)
    for before, now in pairwise(run):
        assert now.iteration == before.iteration + (now.phase == "E")
        assert now.stage == before.stage + (now.phase in ("add", "split"))
        assert now.k == before.k + {"add": 1, "split": 1, "undo": -1}.get(now.phase, 0)


def test_mixtures_and_their_log_likelihoods(run):
    kept = run[0]
    for before, now in pairwise(run):
        assert now.log_likelihood == pytest.approx(oracles.log_density(POINTS, now.mixture).sum(), abs=1e-7)
        assert now.mixture.weights.sum() == pytest.approx(1)
        assert (now.mixture is before.mixture) == (now.phase in ("E", "flag"))
        kept = now if now.phase == "flag" else kept
        if now.phase == "undo":
            assert now.mixture is kept.mixture
    assert run.mixture is run[-1].mixture
    assert (run.labels == oracles.responsibilities(POINTS, run.mixture).argmax(axis=1)).all()


def test_responsibilities_delta_g_and_bound(run):
    last_g = None
    for step, now in enumerate(run):
        if now.phase in ("start", "add", "split"):
            assert (now.responsibilities, now.delta_g, now.lower_bound) == (None, None, None)
            last_g = None
            continue
        g = oracles.responsibilities(POINTS, run[step - (now.phase == "M")].mixture)
        assert_allclose(now.responsibilities, g, atol=1e-9)
        if now.phase == "E":
            assert now.delta_g == (None if last_g is None else pytest.approx(np.abs(g - last_g).max()))
            assert now.lower_bound == pytest.approx(now.log_likelihood, abs=1e-7)
            last_g = g
        elif now.phase == "M":
            assert now.delta_g == run[step - 1].delta_g
            assert now.lower_bound == pytest.approx(oracles.lower_bound(POINTS, g, now.mixture), abs=1e-7)
            assert run[step - 1].log_likelihood - 1e-8 <= now.lower_bound <= now.log_likelihood + 1e-8
            ends_stage = step == len(run) - 1 or run[step + 1].phase != "E"
            assert ends_stage == (now.delta_g is not None and now.delta_g <= run.settings.delta)
        else:
            assert (now.delta_g, now.lower_bound) == (None, None)


def test_low_density(run):
    for step, now in enumerate(run):
        if run.settings.rule is None:
            assert now.low_density is None
            continue
        mixture, R = run[step - (now.phase in ("add", "split"))].mixture, run.settings.R
        for _ in range(0 if run.settings.rule == "article" else mixture.k - 1):
            R = R**2
        U = oracles.low_density(POINTS, mixture, R)
        assert (now.low_density == U).all()
        assert now.flagged == (U.sum() if now.phase == "flag" else None)


def test_an_addition_sits_on_U():
    run = RUNS["squared"]()
    step = run.find(phase="add", k=3)
    before, after, U = run[step - 1].mixture, run[step].mixture, run[step - 1].low_density
    assert_allclose(after.weights, [*before.weights * (1 - U.mean()), U.mean()])
    assert_allclose(after.means, [*before.means, POINTS[U].mean(axis=0)])
    assert_allclose(after.covariances, [*before.covariances, np.cov(POINTS[U].T, bias=True)])


def test_a_split_halves_the_widest_component_along_its_long_axis():
    run = RUNS["bic"]()
    step = run.find(phase="split")
    before, after, spread = run[step - 1].mixture, run[step].mixture, POINTS.std(axis=0)
    widths = [np.linalg.eigvalsh(sigma / np.outer(spread, spread))[-1] for sigma in before.covariances]
    j = np.argmax(widths)
    v = after.means[-1] - before.means[j]
    assert_allclose(after.weights[[j, -1]], before.weights[j] / 2)
    assert_allclose(after.means[j], before.means[j] - v)
    assert_allclose(after.covariances[[j, -1]], [before.covariances[j] - np.outer(v, v)] * 2)
    assert np.sum((v / spread) ** 2) == pytest.approx(0.64 * widths[j])
    assert v @ np.linalg.solve(before.covariances[j], v) == pytest.approx(0.64)


def test_a_trial_is_kept_exactly_when_it_raises_bic():
    run = emviz.grow("article")
    kept = run[1]
    for before, now in pairwise(run[2:]):
        if now.phase in ("flag", "undo"):
            assert (before.bic > kept.bic) == (now.phase == "flag")
            kept = now


def test_every_stop_reason():
    assert RUNS["basic"]().stop == "converged"
    assert RUNS["bic"]().stop == "bic"
    assert RUNS["squared"]().stop == "m0"
    assert RUNS["article"]().stop == "max_k"
    assert emviz.fit(POINTS, 3, start="article", max_iter=2).stop == "max_iter"


def test_m0_is_a_strict_bound():
    size = emviz.grow(POINTS, max_k=1)[-1].flagged
    assert emviz.grow(POINTS, m0=size + 1).mixture.k == 1
    assert emviz.grow(POINTS, m0=size).mixture.k > 1


def test_the_article_example_has_the_articles_four_stages():
    run = emviz.grow("article", rule="squared", R=0.6)
    assert [s.k for s in run if s.phase == "flag"] == [1, 2, 3, 4]
    found = run.mixture.means[np.argsort(run.mixture.means[:, 0])]
    assert_allclose(found, [(3, 3), (4, 4), (7, 5), (8, 2)], atol=0.25)


def test_generators_yield_as_they_compute():
    start = RUNS["basic"]()[0].mixture
    endless = engine.basic_em(POINTS, start, delta=-1, max_iter=10**12)
    assert [s.phase for s in islice(endless, 3)] == ["start", "E", "M"]
    endless = engine.sequential_em(POINTS, delta=-1, max_iter=10**12)
    assert [s.phase for s in islice(endless, 4)] == ["start", "flag", "add", "E"]


def test_a_run_cannot_be_changed():
    points = POINTS.copy()
    run = emviz.fit(points, 3)
    g = run[1].responsibilities
    points[:] = 0
    assert (run[1].responsibilities == g).all()
    for array in (run.mixture.means, run.data.points, run[0].points):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    for record, field in (
        (run, "snapshots"),
        (run[0], "phase"),
        (run.mixture, "weights"),
        (run.data, "points"),
    ):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(record, field, None)


def test_a_run_survives_pickling(run):
    copy = pickle.loads(pickle.dumps(run))
    assert str(copy.table()) == str(run.table())
    assert (copy[-1].responsibilities == run[-1].responsibilities).all()


def test_memory_does_not_grow_with_iterations_times_points():
    points = blobs([(0, 0), (1, 0)], 10_000)
    tracemalloc.start()
    run = emviz.fit(points, 2, start="article", delta=0, max_iter=100)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(run) == 201
    assert held < 8 * points.nbytes  # one g is as large as the points


def test_table_and_find(run):
    table = pd.DataFrame(run.table())
    assert table["step"].tolist() == list(range(len(run)))
    assert table["log_likelihood"].tolist() == [s.log_likelihood for s in run]
    assert run.find(phase="M", iteration=2) == table.query("phase == 'M' and iteration == 2").index[0]
    assert len(str(run.table()).splitlines()) == len(run) + 1
    with pytest.raises(ValueError, match="no step of this run has k=9, phase='flag'"):
        run.find(k=9, phase="flag")


def test_reprs_are_short_and_html_is_escaped(run):
    for record in (run, run[1], run.mixture, run.data):
        assert len(repr(record)) < 120
        assert "<table>" in record._repr_html_()
    assert len(repr(run.table()).splitlines()) <= 32
    assert "<script>" not in emviz.Dataset(POINTS, ("<script>", "y"), name="<script>")._repr_html_()
