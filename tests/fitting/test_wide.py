"""Data with hundreds of columns, for which no (d, d) array may be made."""

import json
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import same_partition
from reading import assert_film_readable, frame, subject
from scipy import stats

import emviz
from emviz import Mixture, cli
from emviz.fitting.search import multistart
from emviz.scene.panels.views.images import SHADES

M, D = 60, 2000
LABELS = np.arange(M) % 3
CHANCES = np.random.default_rng(0).uniform(0.1, 0.9, (3, D))[LABELS]
RANDOM = np.random.default_rng(1)
KINDS = {
    "bernoulli": (RANDOM.binomial(1, CHANCES), {"density": "bernoulli"}),
    "binomial": (RANDOM.binomial(5, CHANCES), {"trials": 5, "prior": True}),
    "poisson": (RANDOM.poisson(9 * CHANCES), {"density": "poisson", "noise": True}),
    "exponential": (RANDOM.exponential(CHANCES**4), {"density": "exponential"}),
    "diag": (RANDOM.normal(9 * CHANCES), {"family": "diag"}),
    "spherical": (RANDOM.normal(9 * CHANCES), {"family": "spherical", "prior": True}),
}
ONE_MATRIX = 8 * D * D  # bytes


@pytest.fixture
def peak():
    """The most memory that has been in use at once."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_groups_are_found_and_shown_with_no_matrix(kind, peak):
    points, options = KINDS[kind]
    data = emviz.load(points, classes=LABELS)
    run = emviz.fit(data, 3, **options)
    assert same_partition(run.labels, LABELS)
    assert same_partition(run.mixture.predict(points), LABELS)
    assert run.mixture.sample(5).points.shape == (5, D)
    assert str(run.mixture.table()).count("(2,000 in all)") >= 3
    assert run.table()[-1]["variances"].shape == (3, D)
    assert emviz.fit(data, start=LABELS, **options).log_likelihood == pytest.approx(run.log_likelihood)
    assert emviz.fit(data, start=run.mixture, **options).objective >= run.objective - 1e-6
    frame(run, 2, truth=True).assert_readable()
    assert peak() < ONE_MATRIX


@pytest.mark.slow
def test_grow_select_and_k_means_need_no_matrix(peak, monkeypatch):
    """In small batches, the many mixtures of a search take less room than one matrix."""
    monkeypatch.setattr(multistart, "MOST_NUMBERS", 10_000)
    points = KINDS["diag"][0][:18]
    assert emviz.grow(points, family="spherical", max_k=4).mixture.k == 3
    assert same_partition(emviz.select(points, 3, families=["VEI", "EVI"]).best.labels, LABELS[:18])
    assert same_partition(emviz.fit(points, 3, method="kmeans").labels, LABELS[:18])
    assert peak() < ONE_MATRIX


def test_select_compares_the_families_that_wide_data_can_have():
    selection = emviz.select(KINDS["diag"][0][:, :101], [2, 3])
    assert selection.families == ["EII", "VII", "EEI", "VEI", "EVI", "VVI"]
    assert same_partition(selection.best.labels, LABELS)


def test_covariances_are_whole_matrices_when_asked_for():
    points = KINDS["diag"][0][:, :120]
    mixture = emviz.fit(points, start=LABELS, family="diag").mixture
    assert_allclose(mixture.covariances[1], np.diag(points[LABELS == 1].var(axis=0)))
    assert_allclose(pickle.loads(pickle.dumps(mixture)).variances, mixture.variances)
    assert_allclose(replace(mixture, weights=[1, 2, 3]).covariances, mixture.covariances)


def test_the_json_of_wide_data_has_variances(tmp_path, capsys):
    points = KINDS["bernoulli"][0][:, :200]
    np.savetxt(tmp_path / "wide.csv", points, fmt="%d", delimiter=",")
    cli.main(["fit", str(tmp_path / "wide.csv"), "-k", "1", "--density", "bernoulli", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert "covariances" not in result
    assert_allclose(result["variances"], [points.var(axis=0)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda x: emviz.fit(x[:, :101], 2),
            "101 columns, and the limit for VVV is 100; choose the family diag",
        ),
        (lambda x: emviz.grow(x[:, :101], family="tied"), "the limit for EEE is 100"),
        (lambda x: emviz.select(x[:, :101], families=["diag", "VEV"]), "the limit for VEV is 100"),
        (lambda x: emviz.fit(np.column_stack([x, LABELS]), 2, family="diag"), "the limit is 2,000"),
        (lambda x: emviz.fit(x[:, :784].reshape(M, 28, 28), 2), r"reshape\(60, -1\)"),
        (lambda x: Mixture([1], x[:1], variances=x[:2]), "variances need the shape of the means"),
    ],
)
def test_what_is_too_wide_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(KINDS["diag"][0])


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"density": "bernoulli"}, {"family": "diag"}, {"method": "kmeans"}])
def test_the_means_of_images_are_drawn_as_images(options):
    down, across = np.mgrid[:28, :28]
    shapes = np.array([abs(down - 14) < 4, abs(across - 14) < 4, abs(down - across) < 5]).reshape(3, -1)
    ink = 1 if "density" in options else 255
    points = ink * RANDOM.binomial(1, 0.05 + 0.9 * shapes[np.arange(300) % 3])
    run = emviz.fit(points, start=np.arange(300) % 3, **options)
    bitmap = frame(run).one("mean 2").bitmap
    assert_allclose(
        bitmap.values / SHADES, points[1::3].mean(axis=0).reshape(28, 28) / ink, atol=0.6 / SHADES
    )
    assert_film_readable(subject(run))
    if "family" in options:
        assert len(frame(run, dims=[400, 401]).lines("ellipse 1")) == 1


@pytest.mark.parametrize("family", ["diag", "spherical"])
def test_a_prior_leaves_the_variances_of_wide_data_near_their_own(family):
    points, _ = KINDS["diag"]
    run = emviz.fit(points[:, :500], start=LABELS, family=family, prior=True)
    assert run.mixture.variances.mean() == pytest.approx(1, abs=0.2)
    mean, variance = points[:, :500].mean(axis=0), points[:, :500].var(axis=0, ddof=1)
    of_variances = stats.invgamma(3 / 2, scale=variance / 3 ** (2 / 500) / 2).logpdf(run.mixture.variances)
    of_means = stats.norm(mean, np.sqrt(run.mixture.variances / 0.01)).logpdf(run.mixture.means)
    assert run.objective - run.log_likelihood == pytest.approx(of_variances.sum() + of_means.sum())


@pytest.mark.parametrize("kind", ["bernoulli", "spherical", "diag"])
def test_a_blank_border_does_not_hand_every_point_to_the_noise(kind):
    points, options = KINDS[kind]
    points = np.pad(points[:, :300], ((0, 0), (0, 400))) * (1 if kind == "bernoulli" else 50)
    run = emviz.fit(points, 3, noise=True, **options | {"prior": False})
    assert run.mixture.noise.weight < 0.01
