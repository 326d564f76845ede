"""Numbers from a textbook, from the articles, and from scikit-learn."""

import numpy as np
import pytest
from awkward import tilted
from numpy.testing import assert_allclose
from problems import FIFTEEN
from sklearn.mixture import GaussianMixture

import emviz


def test_textbook_table():
    """Deisenroth, Faisal and Ong, Mathematics for Machine Learning, chapter 11."""
    start = emviz.Mixture([1 / 3] * 3, [-4, 0, 8], [1, 0.2, 3])
    run = emviz.fit([-3, -2.5, -1, 0, 2, 4, 5], 3, start=start)
    first, fifth = (run[run.find(phase="M", iteration=n)] for n in (1, 5))
    assert run[0].log_likelihood == pytest.approx(-28.3, abs=0.05)
    assert first.log_likelihood == pytest.approx(-14.4, abs=0.05)
    assert_allclose(first.mixture.means.ravel(), [-2.7, -0.4, 3.7], atol=0.05)
    assert_allclose(first.mixture.covariances.ravel(), [0.14, 0.44, 1.53], atol=0.005)
    assert_allclose(first.mixture.weights, [0.29, 0.29, 0.42], atol=0.005)
    assert_allclose(fifth.mixture.means.ravel(), [-2.75, -0.50, 3.64], atol=0.005)
    assert_allclose(fifth.mixture.covariances.ravel(), [0.06, 0.25, 1.63], atol=0.005)
    assert_allclose(fifth.mixture.weights, [0.29, 0.28, 0.43], atol=0.005)


def test_fifteen_points_best_fit():
    run = emviz.fit(FIFTEEN, 2, delta=1e-9)
    order = np.argsort(run.mixture.means.ravel())
    assert_allclose(run.mixture.weights[order], [0.13317, 0.86683], atol=1e-5)
    assert_allclose(run.mixture.means.ravel()[order], [-57.511, 32.985], atol=1e-3)
    assert_allclose(run.mixture.covariances.ravel()[order], [90.250, 429.458], atol=1e-3)
    assert run.log_likelihood == pytest.approx(-71.0634, abs=1e-4)


def test_fifteen_points_one_step_with_and_without_weights():
    means, variances = [6.822826, 17.40323], np.square([0.9985392, 5.880087])

    def step(weights):
        return emviz.m_step(FIFTEEN, emviz.e_step(FIFTEEN, emviz.Mixture(weights, means, variances)))

    assert_allclose(step([0.08455481, 0.3154452]).means.ravel(), [6.912543, 22.63023], atol=1e-5)
    assert_allclose(step([0.5, 0.5]).means.ravel(), [6.972619, 22.93183], atol=1e-5)  # as the article prints


def test_fifteen_points_poor_optimum():
    start = emviz.Mixture([0.1252252, 0.8747748], [6.972619, 22.93183], np.square([0.9996251, 38.57418]))
    assert emviz.fit(FIFTEEN, start=start, delta=1e-9).log_likelihood == pytest.approx(-74.185, abs=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("d", "scale"), [(1, 1), (2, 1), (3, 1), (7, 1), (2, 60), (3, 90)])
def test_every_step_agrees_with_scikit_learn(d, scale):
    points, _ = tilted(d, seed=d, sizes=np.array([60, 140, 100]) * scale, apart=2)
    start = emviz.Mixture(
        [0.2, 0.5, 0.3], points[[0, len(points) // 2, -1]], [np.cov(points.T).reshape(d, d)] * 3
    )
    peer = GaussianMixture(
        3,
        reg_covar=0,
        max_iter=1,
        warm_start=True,
        init_params="random",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
    )
    run = emviz.fit(points, start=start, delta=0, max_iter=15)
    assert len(run) == 31
    for step in range(2, len(run), 2):
        peer.fit(points)
        assert_allclose(run[step].mixture.weights, peer.weights_, rtol=0, atol=1e-8)
        assert_allclose(run[step].mixture.means, peer.means_, rtol=0, atol=1e-8)
        assert_allclose(run[step].mixture.covariances, peer.covariances_, rtol=0, atol=1e-8)
        assert run[step].log_likelihood == pytest.approx(peer.score_samples(points).sum(), abs=1e-8)
        if step + 1 < len(run):
            assert_allclose(run[step + 1].responsibilities, peer.predict_proba(points), rtol=0, atol=1e-8)
    assert run.bic == pytest.approx(-peer.bic(points), abs=1e-7)
    assert (run.labels == peer.predict(points)).all()


@pytest.mark.parametrize(("name", "k", "best"), [("faithful", 2, -1130.264), ("iris", 3, -180.186)])
@pytest.mark.parametrize("seed", range(3))
def test_default_start_reaches_the_known_optimum(name, k, best, seed):
    assert emviz.fit(name, k, seed=seed).log_likelihood == pytest.approx(best, abs=0.01)
