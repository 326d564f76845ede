"""What `grow`, `select` and the best start find, judged by EM from the true labels."""

from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from awkward import blobs, tilted
from numpy.testing import assert_allclose
from oracles import same_partition
from problems import CLEAR, circle, clusters, separated_clusters
from reading import selection_frame

import emviz
from emviz import engine
from emviz.engine import Assumptions, Floor
from emviz.engine.families.catalogue import families_for, family_called
from emviz.fitting.search.multistart import Multistart
from emviz.fitting.search.seeding import Seeder


def problem(name, seed=0):
    points, labels = CLEAR[name](np.random.default_rng(seed))
    return points, labels, emviz.fit(points, start=labels).bic


@cache
def ring():
    return emviz.grow(problem("two rings")[0])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", CLEAR)
@pytest.mark.slow
def test_grow_finds_clear_clusters(name, seed):
    points, _, truth = problem(name, seed)
    assert emviz.grow(points).bic > truth - 10


@pytest.mark.parametrize("seed", range(18))
@pytest.mark.slow
def test_grow_finds_the_true_k(seed):
    points, k = separated_clusters(seed)
    assert emviz.grow(points).mixture.k == k


@pytest.mark.parametrize(("m", "d"), [(30, 2), (100, 1), (60, 4), (300, 3)])
def test_one_gaussian_stays_one(m, d):
    assert [emviz.grow(blobs([[0] * d], m, seed)).mixture.k for seed in range(4)] == [1] * 4


def test_a_search_that_wins_is_a_stage_of_its_own():
    run = ring()
    step = run.find(phase="search")
    before, now = run[step - 1], run[step]
    assert (before.phase, now.stage, now.k, now.responsibilities) == ("undo", before.stage + 1, 12, None)
    assert run.stage(now.stage).bic == run.bic > before.bic + 100
    assert (run.stop, [s.phase for s in run].count("search")) == ("bic", 1)
    assert "search" not in [s.phase for s in emviz.grow("article")]


def test_the_engine_alone_is_greedy():
    *_, end = engine.sequential_em(ring().data.points)
    assert (end.stop, end.k) == ("bic", 1)


def test_a_search_that_loses_on_all_the_points_leaves_no_trace():
    points = blobs([(0, 0)])
    worse = emviz.Mixture([0.5, 0.5], [(-1, 0), (1, 0)], [np.eye(2)] * 2)
    phases = [s.phase for s in engine.sequential_em(points, search=lambda now: worse)]
    assert phases == [s.phase for s in engine.sequential_em(points)]


def test_the_search_keeps_to_max_k_and_the_family():
    run = emviz.grow(ring().data, max_k=6, family="VII")
    assert max(s.k for s in run) <= 6
    assert_allclose(run.mixture.covariances, run.mixture.covariances[:, :1, :1] * np.eye(2))
    assert run.bic > emviz.fit(ring().data, 6, family="VII").bic - 10


def test_large_data_are_searched_on_a_sample_and_fitted_in_full():
    points, labels = clusters(np.random.default_rng(0), circle(7, 25), 900)
    run = emviz.grow(points, max_iter=40)
    assert same_partition(run.labels, labels)
    assert run.log_likelihood == pytest.approx(emviz.fit(points, start=labels).log_likelihood)


def test_spikes_do_not_win_in_grow():
    runs = [emviz.grow(blobs([(0, 0), (9, 9)], 10, seed)) for seed in range(20)]
    assert not any(run[-1].has_spike for run in runs)
    # Among so few points, six now and then line up well enough for BIC.
    assert sum(same_partition(run.labels, np.arange(20) // 10) for run in runs) >= 18


def test_a_trial_that_raises_bic_by_a_spike_is_undone():
    run = emviz.grow(blobs([(0, 0), (9, 9)], 10, seed=1))
    assert any(
        now.phase == "undo" and trial.bic > now.bic and trial.has_spike for trial, now in pairwise(run)
    )
    assert run.mixture.k == 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["4 stripes", "3 stripes in 4-D", "proportions"])
def test_the_best_start_looks_across_correlated_columns(name, seed):
    points, labels, truth = problem(name, seed)
    assert emviz.fit(points, labels.max() + 1).bic > truth - 10
    assert emviz.select(points, labels.max() + 1, families=["VEE", "VVV"]).best.bic > truth - 10


@pytest.mark.parametrize("name", ["10 on a line", "two rings", "3 x 5 grid"])
def test_select_goes_on_past_nine(name):
    points, labels, _ = problem(name)
    selection = emviz.select(points, families=["spherical", "full"], max_iter=60)
    assert selection.best.mixture.k == labels.max() + 1 < selection.ks[-1]
    assert selection.ks == list(range(1, selection.ks[-1] + 1))
    assert emviz.select(points, range(1, 10), families="spherical", max_iter=20).ks[-1] == 9


@pytest.mark.parametrize("far", [0, 1e7], ids=["products", "formulas"])
def test_a_batch_ends_where_a_run_does(far):
    points, labels = tilted(3, seed=1)
    points += far * (labels == 0)[:, None]
    floor, random = Floor.coarse(points), np.random.default_rng(0)
    multistart = Multistart(points, floor, Assumptions())
    starts = [
        emviz.fit(points, start=labels, max_iter=1).mixture,
        *Seeder.standardised(points).starts(2, 1, random),
    ]
    attempts = multistart.attempts(product(starts, families_for(3)))
    multistart.advance(attempts, 2000)
    for one in attempts:
        *_, end = engine.basic_em(
            points, one.start, delta=1e-6, max_iter=2000, floor=floor, family=one.family.name
        )
        assert one.log_likelihood == pytest.approx(end.log_likelihood, abs=0.02), one.family


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("outliers", {"noise": True}),
        ("faithful", {"prior": True, "family": "EEE"}),
        ("faithful", {"prior": True, "noise": True, "fixed": "means"}),
        ("iris", {"known": 0.1, "fixed": "weights"}),
        ("notices", {"noise": True}),
        ("digits", {"prior": True}),
    ],
)
def test_a_batch_knows_every_density_and_option(data, options):
    """Mixtures of two sizes share it, so one of them is padded."""
    ks = (3, 3) if "known" in options else (2, 4)
    runs = [emviz.fit(data, k, start="random", seed=k, delta=0, max_iter=6, **options) for k in ks]
    first = runs[0][0]
    multistart = Multistart(first.points, first.floor, first.assumptions)
    attempts = multistart.attempts((run[0].mixture, family_called(first.family)) for run in runs)
    multistart.advance(attempts, 6)
    for attempt, run in zip(attempts, runs, strict=True):
        assert attempt.score == pytest.approx(run.objective, abs=1e-7)
        assert_allclose(attempt.mixture.all_weights, run.mixture.all_weights, atol=1e-9)


@pytest.mark.parametrize(("k", "seed"), [(8, 1), (12, 0), (12, 2)])
@pytest.mark.slow
def test_fit_and_select_find_many_thin_stripes(k, seed):
    labels = np.repeat(range(k), 60)
    points = np.random.default_rng(seed).normal(size=(60 * k, 2)) * [20, 1] + np.outer(labels, [0, 8])
    assert emviz.fit(points, k).bic > emviz.fit(points, start=labels).bic - 1
    truth = emviz.fit(points, start=labels, family="EEI").bic
    for ks in (None, k):
        assert emviz.select(points, ks, families=["EEI", "VVV"]).best.bic > truth - 1


@pytest.mark.parametrize("seed", range(4))
def test_a_search_among_columns_of_zeros_and_ones(seed):
    random = np.random.default_rng(seed)
    points = np.column_stack([random.normal(size=(32, 8)), random.integers(2, size=(32, 3))])
    assert emviz.grow(points).bic >= emviz.fit(points, 1).bic - 1e-9


def test_bic_is_plotted_for_more_components_than_a_picture_holds():
    selection = emviz.select(blobs([(9 * n,) for n in range(22)], 20), [21, 22], families="E")
    ring = selection_frame(selection, "bic").places("best", "bic")
    np.testing.assert_allclose(ring, [[22, selection.best.bic]])
    assert emviz.plot(selection).axes[0].get_xlim()[1] > 22
