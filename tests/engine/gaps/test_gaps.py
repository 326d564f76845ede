"""Missing values, against a plain loop over the points."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.optimize import minimize

import emviz
from emviz import Mixture
from emviz.engine import FAMILIES

nan = np.nan
# Usually credited to Murray (1977).
TWELVE = np.array(
    [[1, 1, -1, -1, 2, 2, -2, -2, nan, nan, nan, nan], [1, -1, 1, -1, nan, nan, nan, nan, 2, 2, -2, -2]]
).T


def with_gaps(points, share, seed=0):
    """Each row keeps at least one value."""
    random = np.random.default_rng(seed)
    is_lost = random.random(points.shape) < share
    is_lost[np.arange(len(points)), random.integers(points.shape[1], size=len(points))] = False
    return np.where(is_lost, nan, points)


def phi(x, mean, sigma, density):
    if density == "gaussian":
        return stats.multivariate_normal(mean, sigma).pdf(x)
    if density == "exponential":
        return stats.expon.pdf(x, scale=mean).prod()
    if density == "poisson":
        return stats.poisson.pmf(x, mean).prod()
    trials = 1 if density == "bernoulli" else 8
    return stats.binom.pmf(x, trials, mean / trials).prod()


def by_a_loop(points, mixture):
    """Each point's terms, and each component's x̂ and C."""
    (m, d), k = points.shape, mixture.k
    terms, filled, doubts = np.zeros((m, k)), np.zeros((m, k, d)), np.zeros((m, k, d, d))
    for i, x in enumerate(points):
        o, u = np.flatnonzero(~np.isnan(x)), np.flatnonzero(np.isnan(x))
        for j, (w, mu, S) in enumerate(zip(*mixture.parts, strict=True)):
            terms[i, j] = w * phi(x[o], mu[o], S[np.ix_(o, o)], mixture.density.name)
            slopes = S[np.ix_(u, o)] @ np.linalg.inv(S[np.ix_(o, o)])
            filled[i, j] = x
            filled[i, j, u] = mu[u] + slopes @ (x[o] - mu[o])
            doubts[i, j][np.ix_(u, u)] = S[np.ix_(u, u)] - slopes @ S[np.ix_(o, u)]
    return terms, filled, doubts


def one_iteration(points, mixture):
    terms, filled, doubts = by_a_loop(points, mixture)
    g = terms / terms.sum(axis=1, keepdims=True)
    N = g.sum(axis=0)
    means = np.einsum("ij,ija->ja", g, filled) / N[:, None]
    products = np.einsum("ija,ijb->ijab", filled - means, filled - means) + doubts
    sigma = np.einsum("ij,ijab->jab", g, products) / N[:, None, None]
    return np.log(terms.sum(axis=1)).sum(), g, N / len(g), means, sigma


IRIS = with_gaps(emviz.load("iris").points[::2], 0.3)
MEANS = np.array([[0.2, 0.7, 0.4], [0.8, 0.3, 0.6]])
PROBLEMS = {
    "VVV": (IRIS, {"k": 3}),
    "VVI": (IRIS + 1e4, {"k": 3, "family": "VVI"}),
    **{
        name: (
            with_gaps(Mixture([1, 2], MEANS * scale, density=name, trials=trials).sample(60).points, 0.3),
            {"k": 2, "density": name, "trials": trials},
        )
        for name, scale, trials in (
            ("bernoulli", 1, None),
            ("binomial", 8, 8),
            ("poisson", 9, None),
            ("exponential", 5, None),
        )
    },
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_step_is_that_of_a_plain_loop(name):
    points, options = PROBLEMS[name]
    run = emviz.fit(points, missing=True, start="random", max_iter=3, **options)
    for e, m in zip(run[1::2], run[2::2], strict=True):
        log_l, g, weights, means, sigma = one_iteration(points, e.mixture)
        assert e.log_likelihood == pytest.approx(log_l, rel=1e-10)
        assert_allclose(e.responsibilities, g, atol=1e-9)
        assert_allclose(m.mixture.weights, weights, rtol=1e-9)
        assert_allclose(m.mixture.means, means, rtol=1e-9)
        if name in ("VVV", "VVI"):
            assert_allclose(m.mixture.covariances, sigma * (np.eye(4) if name == "VVI" else 1), atol=1e-9)

    terms, filled, _ = by_a_loop(points, run.mixture)
    g = terms / terms.sum(axis=1, keepdims=True)
    assert_allclose(run.mixture.impute(points), np.einsum("ij,ija->ia", g, filled), rtol=1e-9)
    assert_allclose(run.mixture.score_samples(points), np.log(terms.sum(axis=1)), rtol=1e-9)
    assert_array_equal(run.mixture.predict(points), g.argmax(axis=1))


@pytest.mark.parametrize(
    ("start", "variance", "covariance"), [(0, 5 / 2, 0), (0.3, 8 / 3, 4 / 3), (-0.9, 8 / 3, -4 / 3)]
)
def test_the_twelve_points(start, variance, covariance):
    first = Mixture([1], [[0, 0]], [[1, start], [start, 1]])
    for delta, error in ((1e-3, 0.02), (1e-10, 1e-8)):
        run = emviz.fit(TWELVE, start=first, fixed="means", missing=True, delta=delta)
        assert run.stop == "converged"
        assert_allclose(
            run.mixture.covariances[0], [[variance, covariance], [covariance, variance]], atol=error
        )


def test_one_component_ends_at_the_maximum_that_an_optimiser_finds():
    points = emviz.load("gaps", missing=True).points
    (x, y), has_y = points.T, ~np.isnan(points[:, 1])

    def loss(v):
        of_y = stats.norm.logpdf(y[has_y], v[2] + v[3] * x[has_y], np.exp(v[4]))
        return -stats.norm.logpdf(x, v[0], np.exp(v[1])).sum() - of_y.sum()

    top = -minimize(loss, np.zeros(5)).fun
    for run in (emviz.fit("gaps", 1, missing=True), emviz.grow("gaps", max_k=1, missing=True)):
        assert run.log_likelihood == pytest.approx(top, abs=0.01)


@pytest.mark.parametrize(
    "options",
    [
        *({"family": name} for name, family in FAMILIES.items() if len(name) == 3),
        {"noise": True},
        {"prior": True},
        {"fixed": "covariances"},
        {"known": [0, 0, *[-1] * 71, 2, 2]},
        {"method": "accelerated"},
        {"held_out": 0.2},
    ],
    ids=lambda options: str(options)[:20],
)
def test_the_objective_never_falls(options):
    run = emviz.fit(IRIS, 3, missing=True, start="random", max_iter=25, **options)
    assert all(b.objective >= a.objective - 1e-8 for a, b in pairwise(run))
    assert run.objective == pytest.approx(run.assumptions.objective(run.data.points, run.mixture))


def test_noise_is_as_dense_as_the_observed_sides_of_its_box_make_it():
    mixture = Mixture([0.5], [[0, 0]], np.eye(2), noise=emviz.engine.Noise(0.5, [0, 0], [4, 10]))
    assert np.exp(mixture.score_samples([[50, nan], [nan, 50], [nan, nan]])) == pytest.approx(
        [1 / 8, 1 / 20, 1]
    )
    assert_allclose(mixture.impute([[50, nan]]), [[50, 5]])


def test_units_and_offsets_change_no_label():
    for family in ("VVV", "VVI"):
        plain = emviz.fit(IRIS, 2, missing=True, family=family)
        moved = emviz.fit(IRIS * [1e-9, 1, 1e9, 1] + [0, 1e9, 0, 0], 2, missing=True, family=family)
        assert_array_equal(moved.labels, plain.labels)


def test_the_searches_find_the_truth():
    truth = emviz.load("tilted").truth
    points = with_gaps(truth.sample(300, seed=1).points, 0.5)
    for run in (
        emviz.grow(points, missing=True),
        emviz.select(points, range(1, 6), families="VVV", missing=True).best,
    ):
        assert run.mixture.k == 3
        assert run.log_likelihood > truth.score_samples(points).sum()


def test_impute_goes_by_names_and_changes_nothing_else():
    mixture = emviz.fit("gaps", 2, missing=True).mixture
    table = pd.DataFrame({"y": [nan, 3.0, nan], "x": [8.0, 2.0, nan]})
    filled = mixture.impute(table)
    assert_array_equal(filled[1], [2, 3])
    assert_allclose(filled[2], mixture.weights @ mixture.means)
    assert_array_equal(filled, mixture.impute(np.ma.masked_equal([[8, 0], [2, 3], [0, 0]], 0)))
    assert table.isna().sum().sum() == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"method": "kmeans"}, "k-means takes no missing"), ({"m_step": print}, "no place for gaps")],
)
def test_what_cannot_take_gaps_says_so(options, cause):
    with pytest.raises(ValueError, match=cause):
        emviz.fit("gaps", 2, missing=True, **options)


@pytest.mark.parametrize(
    "options", [{}, {"start": "article"}, {"prior": True}, {"prior": True, "family": "EEE"}]
)
def test_columns_that_are_never_together_get_no_correlation(options):
    points = np.random.default_rng(0).normal(size=(200, 2))
    points[::2, 0] = points[1::2, 1] = nan
    run = emviz.fit(points, 1, missing=True, **options)
    assert abs(run.mixture.covariances[0, 0, 1]) < 0.1
    assert "cannot tell their correlation: x1 and x2" in run.data.report()


def test_under_a_prior_they_are_linked_only_through_the_other_columns():
    random = np.random.default_rng(0)
    points = (random.normal(size=(200, 3)) + random.normal(size=(200, 1))) * [1e-4, 1, 1e4]
    points[::2, 0] = points[1::2, 1] = nan
    run = emviz.fit(points, 1, missing=True, prior=True)
    (sigma,) = run.mixture.covariances
    assert_allclose(sigma[0, 1], sigma[0, 2] * sigma[2, 1] / sigma[2, 2])
    assert np.diff([now.objective for now in run]).min() > -1e-9


def test_one_component_takes_a_flat_start_and_a_move_counts_as_1_at_most():
    points = [[0, 2], [1, 0], [2, 2], [nan, 4]]
    run = emviz.fit(points, 1, start=[0, 0], variances=[1, 2], family="diag", missing=True)
    assert run[0].mixture.variances.tolist() == [[1, 2]]
    assert_allclose(run[2].mixture.means, [[0.75, 2]])
    assert run[3].delta_g == 1
