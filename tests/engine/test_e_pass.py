"""The E-pass on sufficient statistics, against SciPy's densities and numpy's weighted averages."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp
from sklearn.mixture import GaussianMixture

import emviz
from emviz import Mixture
from emviz.engine import Assumptions, Noise, e_pass
from emviz.engine.stack import stacked


def clusters(m, d, apart):
    random = np.random.default_rng(m + d)
    centres = apart * random.normal(size=(3, d))
    return centres, centres[np.arange(m) % 3] + random.normal(size=(m, d))


def mixture_on(centres, k, diagonal, noise):
    d = centres.shape[1]
    sigma = np.array([(1 + j) * (np.eye(d) + (0 if diagonal else 0.4)) for j in range(k)])
    weights = np.arange(1, k + 1) / (k * (k + 1) / 2)
    return Assumptions(noise=noise, diagonal=diagonal).start_from(Mixture(weights, centres[:k] + 0.3, sigma))


@pytest.mark.parametrize("m", [40, 30_000], ids=["one block", "many"])
@pytest.mark.parametrize("apart", [2, 1e7], ids=["products", "formulas"])
@pytest.mark.parametrize(("d", "diagonal"), [(1, True), (2, False), (3, True), (4, False)])
@pytest.mark.parametrize("with_noise", [False, True])
def test_a_pass_over_mixtures_of_two_sizes(m, apart, d, diagonal, with_noise):
    centres, points = clusters(m, d, apart)
    noise = Noise(0.1, points.min(axis=0), points.max(axis=0)) if with_noise else None
    mixtures = [mixture_on(centres, k, diagonal, noise) for k in (2, 3)]
    a_pass = e_pass.EPass(points, Assumptions(noise=noise, diagonal=diagonal))
    shares, log_likelihoods = a_pass(stacked(mixtures))

    for n, mixture in enumerate(mixtures):
        parts = zip(*mixture.parts, strict=True)
        logs = [np.log(w) + stats.multivariate_normal(mu, S).logpdf(points) for w, mu, S in parts]
        if noise:
            logs.append(np.full(m, np.log(0.1 / np.ptp(points, axis=0).prod())))
        log_p = logsumexp(logs, axis=0)
        assert log_likelihoods[n] == pytest.approx(log_p.sum(), rel=1e-11)
        for j, g in enumerate(np.exp(logs - log_p)[: mixture.k]):
            assert_allclose(shares.g[n, j], g, atol=1e-10)
            assert shares.moments.weights[n, j] == pytest.approx(g.mean())
            assert_allclose(shares.moments.means[n, j], np.average(points, axis=0, weights=g), rtol=1e-10)
            S = np.atleast_2d(np.cov(points.T, aweights=g, ddof=0))
            assert_allclose(shares.moments.sigma[n, j], S.diagonal()[None] if diagonal else S, rtol=1e-7)


def test_a_component_that_becomes_thin_in_one_step_keeps_its_digits():
    random = np.random.default_rng(0)
    near, far = random.normal(0, 1, 300), random.normal(1e8, 1, 100)
    run = emviz.fit([*near, *far], start=Mixture([1, 1], [0, 1e8], [1e14, 1e14]), max_iter=2)
    assert_allclose(run.mixture.variances[:, 0], [near.var(), far.var()], rtol=1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kept", [0, e_pass.MOST_KEPT], ids=["made in each pass", "kept"])
@pytest.mark.parametrize(("family", "d"), [("full", 5), ("diag", 5), ("diag", 150), ("spherical", 150)])
def test_each_iteration_on_many_points_is_scikit_learns(family, d, kept, monkeypatch):
    monkeypatch.setattr(e_pass, "MOST_KEPT", kept)
    _, points = clusters(60_000 // d, d, 1 / np.sqrt(d))
    means = points[:3] / 4
    run = emviz.fit(
        points, start=Mixture([1] * 3, means, variances=np.ones((3, d))), family=family, max_iter=5
    )
    precisions = {"full": [np.eye(d)] * 3, "diag": np.ones((3, d)), "spherical": np.ones(3)}[family]
    start = {"weights_init": [1 / 3] * 3, "means_init": means, "precisions_init": precisions}
    for n in (1, 5):
        theirs = GaussianMixture(3, covariance_type=family, reg_covar=0, tol=0, max_iter=n, **start).fit(
            points
        )
        for ours, same in zip(run[2 * n].mixture.parts, Mixture.of(theirs).parts, strict=True):
            assert_allclose(ours, same, atol=1e-8)
        assert run[2 * n].log_likelihood == pytest.approx(theirs.score_samples(points).sum(), rel=1e-11)
