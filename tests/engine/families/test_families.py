"""The covariance families, against mclust, scikit-learn and their own definitions.

mclust.jsonl holds what mclust 6.0.0 gives from hard labels: iris by species, faithful by eruptions over 3.
"""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from awkward import mistyped, three, tilted
from numpy.testing import assert_allclose
from sklearn.mixture import GaussianMixture

import emviz
from emviz.engine import FAMILIES

MCLUST = [json.loads(line) for line in Path(__file__).with_name("mclust.jsonl").read_text().splitlines()]
FOURTEEN = [name for name in FAMILIES if len(name) == 3]


def assert_in_family(covariances, name):
    volume, shape, orientation = name
    variances = np.linalg.eigvalsh(covariances)
    volumes = np.exp(np.log(variances).mean(axis=1, keepdims=True))
    shapes = (covariances.diagonal(0, 1, 2) if orientation == "I" else variances) / volumes
    if volume == "E":
        assert_allclose(volumes, volumes[0, 0], rtol=1e-3)
    if shape != "V":
        assert_allclose(shapes / (shapes[0] if shape == "E" else 1), 1, rtol=1e-3)
    if orientation == "I":
        assert (covariances == covariances * np.eye(len(shapes[0]))).all()
    if orientation == "E":  # matrices with the same axes commute
        scaled = covariances / variances[:, -1:, None]
        assert_allclose(scaled @ scaled[0], scaled[0] @ scaled, atol=1e-7)


def assert_never_falls(run):
    for before, after in pairwise(run):
        if after.phase == "M":
            assert after.log_likelihood >= before.log_likelihood - 1e-6 * abs(before.log_likelihood)


@pytest.mark.parametrize("known", MCLUST, ids=lambda known: f"{known['data']}-{known['family']}")
def test_agreement_with_mclust(known):
    data, family = emviz.load(known["data"]), known["family"]
    labels = np.arange(150) // 50 if known["data"] == "iris" else (data.points[:, 0] > 3).astype(int)
    run = emviz.fit(data, start=labels, family=family, delta=1e-7, max_iter=5000)
    if family == "VVE":  # mclust's own step is not exact
        assert run[0].log_likelihood >= known["first"] - 1e-3 or run.log_likelihood > known["converged"]
        assert run.log_likelihood >= known["converged"] - 1e-3
    else:
        assert_allclose(run[0].mixture.covariances, known["covariances"], atol=1e-3, rtol=1e-4)
        assert run[0].log_likelihood == pytest.approx(known["first"], abs=1e-3)
        assert run.log_likelihood == pytest.approx(known["converged"], abs=1e-3)
    assert run.bic == pytest.approx(2 * run.log_likelihood - known["parameters"] * np.log(len(data)))
    assert min(np.diff([s.log_likelihood for s in run])) > -1e-9


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize("name", ["spherical", "diag", "tied", "full"])
def test_agreement_with_scikit_learn(name, d):
    points, _ = tilted(d, seed=2, apart=2)
    start = emviz.Mixture([0.2, 0.5, 0.3], points[[0, 150, -1]], [np.eye(d) * 4] * 3)
    precisions = {
        "spherical": np.ones(3),
        "diag": np.ones((3, d)),
        "tied": np.eye(d),
        "full": [np.eye(d)] * 3,
    }
    given = {
        "weights_init": start.weights,
        "means_init": start.means,
        "precisions_init": np.divide(precisions[name], 4),
    }
    peer = GaussianMixture(3, covariance_type=name, reg_covar=0, tol=0, max_iter=12, **given).fit(points)
    run = emviz.fit(points, start=start, family=name, delta=0, max_iter=12)
    assert_allclose(run.mixture.means, peer.means_, atol=1e-8)
    assert run.bic == pytest.approx(-peer.bic(points), abs=1e-7)


HARD = {
    "tilted": tilted(3, apart=2)[0],
    "mistyped": mistyped(),
    "copies": np.vstack([three(), [(20, 20)] * 10]),
    "on a line": np.vstack([three(), np.linspace((20, 20), (25, 22), 10)]),
    "ratings": np.random.default_rng(0).integers(1, 4, (90, 3)),
    "constant": np.column_stack([three(), np.full(300, 7)]),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("family", FOURTEEN)
@pytest.mark.slow
def test_every_step_is_in_the_family_and_climbs(family, name):
    points, limits = HARD[name], {"family": family, "max_iter": 12}
    for run in (
        emviz.fit(points, 4, **limits),
        emviz.fit(points, 4, start="article", **limits),
        emviz.grow(points, max_k=4, **limits),
    ):
        assert_never_falls(run)
        for snapshot in run[::4]:
            assert_in_family(snapshot.mixture.covariances, family)


@pytest.mark.parametrize("family", ["EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVV"])
def test_families_that_do_not_depend_on_units(family):
    points, _ = tilted(seed=3)
    plain, scaled = (emviz.fit(x, 3, family=family) for x in (points, points * [1e-9, 1e9]))
    assert scaled.log_likelihood == pytest.approx(plain.log_likelihood)


def test_names():
    assert emviz.fit("faithful", 2, family="vev").family == "VEV"
    assert emviz.grow("galaxies", family="tied").family == "E"
    assert emviz.fit("galaxies", 2).family == "V"
    with pytest.raises(ValueError, match="family E is for one dimension"):
        emviz.fit("faithful", 2, family="E")
    with pytest.raises(ValueError, match="unknown family 'VIV'"):
        emviz.grow("faithful", family="VIV")
