"""Drawing from a mixture, and judging points by it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.mixture import GaussianMixture

import emviz
from emviz import engine

TILTED = emviz.load("tilted")


@pytest.mark.parametrize("kind", ["full", "tied", "diag", "spherical"])
@pytest.mark.parametrize("name", ["iris", "galaxies"])
def test_a_fitted_GaussianMixture_is_taken_as_a_mixture(name, kind):
    points = emviz.load(name).points
    theirs = GaussianMixture(3, covariance_type=kind, random_state=0).fit(points)
    ours, others = emviz.Mixture.of(theirs), 1.1 * points[::3]
    assert_array_equal(ours.predict(others), theirs.predict(others))
    assert_allclose(ours.predict_proba(others), theirs.predict_proba(others), atol=1e-10)
    assert_allclose(ours.score_samples(others), theirs.score_samples(others), rtol=1e-10)
    assert_allclose(ours.score(others), theirs.score(others), rtol=1e-10)
    assert_allclose(emviz.e_step(others, theirs), theirs.predict_proba(others), atol=1e-10)
    assert_allclose(engine.log_density(others, theirs), theirs.score_samples(others), rtol=1e-10)
    assert_allclose(next(engine.basic_em(points, theirs)).mixture.means, theirs.means_)
    start = emviz.fit(points, start=theirs, family=kind, max_iter=1)[0]
    assert_allclose([start.bic, start.aic], [-theirs.bic(points), -theirs.aic(points)], rtol=1e-9)


def test_a_sample_has_the_mixtures_moments():
    truth = TILTED.truth
    data = truth.sample(200_000, seed=1)
    found = emviz.m_step(data.points, np.eye(3)[data.classes - 1])
    assert data.truth is truth
    assert_allclose(found.weights, truth.weights, atol=0.004)
    assert_allclose(found.means, truth.means, atol=0.02)
    assert_allclose(found.covariances, truth.covariances, atol=0.04)
    assert_array_equal(truth.sample(5, 1).points, truth.sample(5, 1).points)
    assert not np.isin(truth.sample(5, 1).points, truth.sample(5, 2).points).any()


@pytest.mark.parametrize("name", ["article", "two-clusters", "tilted", "draws"])
def test_a_seeded_set_is_a_sample_of_its_truth(name):
    data = emviz.load(name)
    classes = np.unique(data.classes, return_inverse=True)[1]
    assert_allclose(np.bincount(classes) / len(data), data.truth.weights)
    L = np.linalg.cholesky(data.truth.covariances)[classes]
    z = np.linalg.solve(L, (data.points - data.truth.means[classes])[..., None])
    assert stats.kstest(z.ravel(), "norm").pvalue > 0.01


def test_the_truth_follows_the_columns():
    assert_allclose(emviz.load("tilted", columns=["y", "x"]).truth.means, TILTED.truth.means[:, ::-1])
    assert_allclose(emviz.load("tilted", columns="y").truth.covariances.ravel(), [1.9225, 0.3025, 0.65])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TILTED.truth.predict([1, 2]), r"give \(m, 2\)"),
        (lambda: TILTED.truth.predict([[1, np.inf]]), "infinity"),
        (lambda: TILTED.truth.sample(0), "m must be"),
        (lambda: TILTED.truth.sample(10**9), "limit"),
        (lambda: emviz.Mixture([1], [0], [-1]).sample(3), "positive definite"),
        (lambda: emviz.fit(TILTED, start=GaussianMixture(2)), "has not been fitted"),
        (lambda: emviz.fit(TILTED, start=TILTED.classes - 2), "the label -1"),
    ],
)
def test_what_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_new_points_go_by_their_columns_names():
    table = pd.DataFrame(TILTED.points, columns=["a", "b"])
    for mixture in (
        emviz.fit(table, 3).mixture,
        emviz.Mixture.of(GaussianMixture(3, random_state=0).fit(table)),
    ):
        assert_array_equal(
            mixture.predict(table.assign(c="text")[["b", "c", "a"]]), mixture.predict(TILTED.points)
        )
