"""What wins where emviz compares fits: no empty component, no poor optimum, and no false "none is better"."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import clusters
from reading import assert_film_readable, frame, subject
from scipy.stats import binom
from sklearn.mixture import GaussianMixture

import emviz
from emviz.cli.summary import as_text, why_stopped


@pytest.mark.parametrize(("d", "k", "apart"), [(2, 3, 146), (1, 2, 60), (3, 4, 500)])
def test_a_prior_adds_no_empty_components_and_no_copies(d, k, apart):
    points, _ = clusters(np.random.default_rng(0), apart * np.eye(k, d), 100)
    selection = emviz.select(points, families="VVV", prior=True)
    assert emviz.grow(points, prior=True).mixture.k == selection.best.mixture.k == k
    assert {model.blank for model in selection.models if model.k > k} == {"empty component"}


def test_an_empty_component_is_named_in_a_fit_and_in_an_undo():
    points, _ = clusters(np.random.default_rng(0), 100 * np.eye(3, 2), 100)
    run = emviz.fit(points, 4, prior=True)
    assert run[-1].empty.sum() == 1
    assert "empty     component" in as_text(run)
    assert frame(emviz.grow(points, prior=True)).text("verdict") == "an empty component: keep k = 3"


def test_an_empty_cluster_of_k_means_is_called_empty():
    points = [(0, 0), (1, 0), (0, 1), (5, 5), (6, 5), (5, 6)]
    run = emviz.fit(points, start=[(0, 0), (5, 5), (9, 0)], method="kmeans")
    assert run.mixture.weights.tolist() == [0.5, 0.5, 0]
    assert {"shares    0.5, 0.5, 0", "empty     component 3"} <= set(as_text(run).splitlines())
    assert "empty: no. 3" in frame(run).words


@pytest.mark.slow
def test_a_better_fit_past_the_limit_is_not_denied():
    points, labels = clusters(np.random.default_rng(1), 8 * np.argwhere(np.ones((3, 9))), 20)
    run = emviz.grow(points)
    truth = emviz.fit(points, start=labels).bic
    assert truth > run.bic
    assert (run.mixture.k < 20, run.stop) == (True, "max_k")
    assert "--max-k" in why_stopped(run)
    assert frame(run).text("verdict") == "a k above the limit of 20 has a higher BIC"
    assert_film_readable(subject(run), whole=True)
    whole = emviz.grow(points, max_k=40)
    assert (whole.bic > truth - 0.1, whole.stop) == (True, "bic")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_rows_of_0_and_1_are_searched_as_well_as_gaussians(seed):
    random = np.random.default_rng(seed)
    labels = np.arange(100) % 7
    points = random.random((100, 48)) < random.beta(0.5, 0.8, (7, 48))[labels]
    truth = emviz.fit(points, start=labels, density="bernoulli")
    assert emviz.fit(points, 7, density="bernoulli").log_likelihood > truth.log_likelihood - 0.01
    best = emviz.select(points, density="bernoulli").best.bic
    assert emviz.grow(points, density="bernoulli").bic > max(truth.bic, best) - 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_no_entry_of_a_selection_is_blank_or_far_below_fits(seed):
    points, _ = clusters(np.random.default_rng(seed), [(-2, 1), (4, 0), (7, 0)], [90, 60, 50], 1.2)
    for model in emviz.select(points, range(2, 6), families=["VII", "VVV"]).models:
        run = emviz.fit(points, model.k, family=model.family)
        assert run[-1].is_sound
        assert model.log_likelihood > run.log_likelihood - 3, model


@pytest.mark.parametrize(
    ("points", "k"),
    [
        ([1, 2, 3, 101, 102, 103], 2),
        ([1, 2, 11, 12, 21, 22], 3),
        ([1, 2, 3, 4, 101, 102, 103, 104, 201, 202, 203, 204], 3),
        ([(0, 0), (1, 0), (0, 1), (9, 9), (10, 9), (9, 11), (20, 0), (21, 1), (20, 2)], 3),
    ],
)
def test_groups_that_are_plain_on_a_blackboard_are_found(points, k):
    assert emviz.grow(points).mixture.k == emviz.select(points).best.mixture.k == k


@pytest.mark.parametrize(
    "points", [[1, 2, 3, 11, 12, 13, 21, 22, 23], [1, 2, 10, 14, 18, 22], [3, 3, 3, 3, 4, 5, 5, 6, 8, 10]]
)
def test_a_small_group_is_no_spike_and_ties_inside_a_group_are(points):
    column = np.c_[points].astype(float)
    peer = GaussianMixture(2, reg_covar=0, tol=1e-10, max_iter=5000, random_state=0).fit(column)
    assert emviz.fit(points, 2).log_likelihood == pytest.approx(len(points) * peer.score(column), abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_a_narrow_peak_on_a_wide_background(seed):
    points, labels = clusters(
        np.random.default_rng(seed), [(0,), (1,)], [300, 30], np.c_[[1] * 300 + [0.03] * 30]
    )
    assert emviz.grow(points).bic == pytest.approx(emviz.fit(points, start=labels).bic, abs=0.05)


def test_millions_of_trials():
    heads, trials = np.array([1, 2, 900, 990]), 2**21
    run = emviz.fit(heads, 2, trials=trials)
    assert_allclose(run.mixture.means.ravel(), [1.5, 945])
    terms = binom.pmf(heads[:, None], trials, run.mixture.means.T / trials) @ run.mixture.weights
    assert run.log_likelihood == pytest.approx(np.log(terms).sum(), abs=1e-6)


@pytest.mark.parametrize("value", [1e15, 1e40])
def test_noise_beside_a_huge_constant_column(value):
    points = np.column_stack([np.arange(12.0), np.full(12, value)])
    assert np.isfinite(emviz.fit(points, 2, noise=True).log_likelihood)
