"""Hard data, starts and bad input."""

import numpy as np
import pytest
from awkward import blobs, mistyped, three, tilted
from numpy.testing import assert_allclose
from oracles import same_partition
from problems import FIFTEEN

import emviz
from emviz.engine.families.grain import column_step

THIRDS = np.repeat([0, 1, 2], 100)


def test_a_far_start_does_not_underflow():
    run = emviz.fit(FIFTEEN, start=emviz.Mixture([0.5, 0.5], [0.3, 0.7], [0.25, 0.64]))
    for snapshot in run[1:]:
        assert_allclose(snapshot.responsibilities.sum(axis=1), 1)
        assert snapshot.mixture.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("start", ["best", [0.0, 9.0]])
def test_copies_form_a_collapsed_component(start):
    points = np.append(np.random.default_rng(0).normal(size=100), [10.0] * 10)
    run = emviz.fit(points, 2, start=start)
    assert np.isfinite(run.log_likelihood)
    assert run[-1].collapsed.tolist() == [j == run.labels[-1] for j in (0, 1)]
    assert (run.labels == run.labels[-1]).sum() == 10
    least = (column_step(points) / 2) ** 2 * (1 if start == "best" else 1e-6)
    assert run.mixture.covariances[run.labels[-1]].item() == pytest.approx(least)


def test_too_few_distinct_points():
    points = [(0, 0), (1, 1)] * 500
    with pytest.raises(ValueError, match="only 2 distinct points"):
        emviz.fit(points, 5)
    assert emviz.grow(points, rule="squared", m0=1).mixture.k <= 2


@pytest.mark.parametrize("far", [(0, 0), (530, 500), (-1e6, 1e6)])
def test_an_empty_component_stays_put(far):
    run = emviz.fit(blobs([(500, 500)]), start=[(500, 500), far])
    assert run.mixture.weights.tolist() == [1, 0]
    assert run.mixture.means[1].tolist() == list(far)
    assert (run.mixture.covariances[1] == run[0].mixture.covariances[1]).all()
    assert np.isfinite([run.log_likelihood, run[2].lower_bound]).all()


@pytest.mark.parametrize("change", [lambda x: x * [1e-9, 1e9], lambda x: x + 1e9, np.float32])
@pytest.mark.parametrize("fitter", [lambda x: emviz.fit(x, 3), emviz.grow])
def test_extreme_units_give_the_same_labels(change, fitter):
    points, _ = tilted(seed=3)
    assert (fitter(change(points)).labels == fitter(points).labels).all()


@pytest.mark.parametrize("far", [(1e6, 0), (1e6, 1e6)])
def test_distant_clusters(far):
    points = blobs([(0, 0), far])
    for run in (emviz.fit(points, 2), emviz.grow(points)):
        assert same_partition(run.labels, np.repeat([0, 1], 100))
        assert_allclose(run.mixture.covariances, [np.eye(2)] * 2, atol=0.35)
        assert not run[-1].collapsed.any()


@pytest.mark.parametrize("seed", range(8))
def test_one_mistyped_value(seed):
    for run in (emviz.fit(mistyped(seed), 4), emviz.grow(mistyped(seed))):
        assert sorted(np.bincount(run.labels)) == pytest.approx([1, 100, 100, 100], abs=2)
        for centre in [(0, 0), (8, 0), (4, 7)]:
            assert np.abs(run.mixture.means - centre).max(axis=1).min() < 0.5


def test_an_outlier_among_many_points_does_not_spoil_the_start():
    points = blobs([(0, 0), (9, 0), (4, 9)], 8000)
    points[5, 0] = 1e6
    assert sorted(np.bincount(emviz.fit(points, 4).labels)) == pytest.approx([1, 8000, 8000, 8000], abs=3)


@pytest.mark.parametrize(
    "extra", [lambda x: np.full(300, 7.0), lambda x: np.full(300, 1.7e18), lambda x: 2.5 * x[:, 0]]
)
def test_a_column_that_adds_nothing(extra):
    points = np.column_stack([three(), extra(three())])
    for run in (emviz.fit(points, 3), emviz.grow(points)):
        assert same_partition(run.labels, THIRDS)
        assert not run[-1].collapsed.any()


def test_ratings_give_no_spikes():
    random = np.random.default_rng(0)
    points = np.clip(np.round([*random.normal(1.8, 0.7, (150, 2)), *random.normal(4.2, 0.7, (150, 2))]), 1, 5)
    for run in (emviz.fit(points, 2), emviz.grow(points)):
        assert_allclose(np.sort(run.mixture.means[:, 0]), [1.8, 4.2], atol=0.2)
        assert np.linalg.eigvalsh(run.mixture.covariances).min() >= 0.25 - 1e-12


def test_one_component_is_the_plain_estimate():
    points = np.column_stack([np.arange(100) < 11, np.random.default_rng(0).normal(size=100)])
    assert_allclose(emviz.fit(points, 1).mixture.covariances[0], np.cov(points.T, bias=True))


@pytest.mark.parametrize("noise", [0.2, 0.02, 1e-3, 1e-5])
@pytest.mark.parametrize("family", ["VVV", "EEE", "EVV", "VEV"])
def test_the_floor_does_not_widen_thin_data(noise, family):
    x, wobble = np.random.default_rng(0).normal(size=(2, 20))
    points = np.column_stack([x, x + noise * wobble])
    plain = -10 * (np.linalg.slogdet(2 * np.pi * np.cov(points.T, bias=True))[1] + 2)
    for start in (emviz.grow(points, family=family)[0], emviz.select(points, 1, families=family).best[-1]):
        assert start.log_likelihood == pytest.approx(plain, abs=1e-3)
        assert not start.collapsed.any()


def test_thin_clusters_get_their_own_width():
    random, labels = np.random.default_rng(0), np.arange(60) // 20
    x = random.normal(8 * labels)
    points = np.column_stack([x, x + random.normal(0, 0.002, 60)])
    run = emviz.grow(points)
    assert run.log_likelihood == pytest.approx(emviz.fit(points, start=labels).log_likelihood, abs=1e-3)
    assert not run[-1].collapsed.any()


@pytest.mark.parametrize("family", ["VVV", "VVI", "EVI", "VII"])
def test_the_floor_does_not_widen_rare_values(family):
    points = np.random.default_rng(0).random((100, 2)) < 0.1
    start = emviz.grow(points.astype(float), family=family, max_k=1).mixture
    assert np.trace(start.covariances[0]) == pytest.approx(points.var(axis=0).sum())


def test_max_iter_is_never_called_converged():
    run = emviz.fit("faithful", 2, start="article", max_iter=3)
    assert (run.stop, run.cut_short, run[-1].iteration) == ("max_iter", True, 3)
    assert emviz.grow("article", rule="squared", max_iter=3).cut_short
    assert not emviz.grow("article").cut_short


def test_the_step_of_a_column():
    assert column_step(np.array([0.3, 0.1 + 0.2, 0.5, 0.7, 5.0])) == pytest.approx(0.2)
    assert column_step(np.array([4.0, 4.0])) == 1


def test_the_articles_start():
    points = emviz.load("two-clusters").points
    start = emviz.fit(points, 3, start="article")[0].mixture
    assert_allclose(start.means[0], points.mean(axis=0))
    assert_allclose(start.covariances, [np.cov(points.T, bias=True)] * 3)
    assert (emviz.fit(points, 3, start="article", seed=1)[0].mixture.means[1:] != start.means[1:]).all()


def test_a_start_from_labels():
    points, labels = tilted()
    start = emviz.fit(points, start=labels + 1)[0].mixture
    assert_allclose(start.weights, [60 / 300, 140 / 300, 100 / 300])
    assert_allclose(start.covariances[2], np.cov(points[labels == 2].T, bias=True))


def test_a_start_from_means():
    start = emviz.fit([(0, 0), (2, 0), (10, 4), (10, 6)], start=[(0, 0), (10, 6)])[0].mixture
    assert_allclose(start.means, [(0, 0), (10, 6)])
    assert_allclose(start.covariances, [np.eye(2)] * 2)


def test_the_best_start_is_shown_from_its_beginning():
    run = emviz.fit("faithful", 2)
    rows = set(map(tuple, run.data.points))
    assert all(tuple(mean) in rows for mean in run[0].mixture.means)
    assert run[0].mixture.weights.tolist() == [0.5, 0.5]


FLAT = emviz.Mixture([1], [(0, 0)], [[[1, 1], [1, 1]]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: emviz.grow("faithful", R=1), "R must be above 0 and below 1"),
        (lambda: emviz.grow("faithful", R=float("nan")), "R must be"),
        (lambda: emviz.grow("faithful", m0=273), "m0 must be a whole number from 0 to 272"),
        (lambda: emviz.grow("faithful", m0=0.3), "m0 must be a whole number"),
        (lambda: emviz.grow("faithful", m0=0, rule="squared"), "m0 must be a whole number from 1"),
        (lambda: emviz.grow("faithful", rule="aic"), "unknown rule 'aic'; choose from bic"),
        (lambda: emviz.grow("faithful", max_k=0), "max_k must be"),
        (lambda: emviz.fit("faithful"), "fit needs k"),
        (lambda: emviz.fit("faithful", 0), "k must be"),
        (lambda: emviz.fit("faithful", "2"), "k must be"),
        (lambda: emviz.fit("faithful", 2, delta=-1), "delta must be"),
        (lambda: emviz.fit("faithful", 2, max_iter=0), "max_iter must be"),
        (lambda: emviz.fit("faithful", 2, seed=None), "seed must be"),
        (lambda: emviz.fit("faithful", 2, start="kmeans"), "unknown start"),
        (lambda: emviz.fit("faithful", 2, start=None), "start must be"),
        (lambda: emviz.fit("faithful", 3, start=[(2, 50), (4, 80)]), "k is 3 but the start has 2"),
        (lambda: emviz.fit("faithful", start=[2, 4]), r"means of shape \(k, 2\)"),
        (lambda: emviz.fit("faithful", start=FLAT), "positive definite"),
        (lambda: emviz.fit("iris", start=FLAT), "2 dimensions but the data have 4"),
        (lambda: emviz.fit([1, 2], start=emviz.Mixture([-1, 2], [1, 2], [1, 1])), "must not be negative"),
        (lambda: emviz.fit([1, 2], start=emviz.Mixture([1], [1e200], [1])), "too far from the data"),
        (lambda: emviz.fit([1e200, 0], 1), "rescale"),
        (lambda: emviz.Mixture([1], [(0, 0)], [1]), "shapes"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
