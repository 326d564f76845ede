"""What holds for any data."""

from itertools import pairwise

import numpy as np
import pytest
from awkward import tilted
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import emviz

seeds, dimensions = st.integers(0, 10**6), st.integers(1, 4)
fitters = st.sampled_from(
    [
        lambda x: emviz.fit(x, 3, delta=0.01),
        lambda x: emviz.fit(x, 4, start="random", max_iter=30),
        lambda x: emviz.fit(x, 2, start="article", max_iter=30),
        lambda x: emviz.grow(x, max_iter=20, max_k=4),
        lambda x: emviz.grow(x, rule="squared", max_iter=20),
        lambda x: emviz.grow(x, rule="article", max_iter=10, max_k=4),
    ]
)


def assert_sound(run, slack=1e-8):
    for before, now in pairwise(run):
        assert np.isfinite(now.log_likelihood)
        if now.phase in ("E", "M"):
            assert now.log_likelihood >= before.log_likelihood - slack
            assert_allclose(now.responsibilities.sum(axis=1), 1, atol=1e-12)


@given(seeds, dimensions, fitters)
def test_rows_sum_to_one_and_log_likelihood_never_falls(seed, d, fitter):
    assert_sound(fitter(tilted(d, seed)[0]))


@given(seeds, dimensions, fitters)
def test_it_never_falls_on_the_floor_either(seed, d, fitter):
    """Rounded data make components collapse. A Σ that thin holds fewer digits, hence the slack."""
    assert_sound(fitter(np.round(tilted(d, seed, sizes=(9, 12, 20))[0] / 2)), slack=1e-5)


@pytest.mark.parametrize("family", ["EVE", "VVE", "EEV", "VEV", "VEE", "EVV"])
@settings(max_examples=12)
@given(seeds, st.lists(st.sampled_from([1e-9, 1, 1, 1e4, 1e7, 1e12]), min_size=2, max_size=4), st.booleans())
def test_it_never_falls_whatever_the_units(family, seed, units, clustered):
    d = len(units)
    points = (
        tilted(d, seed, (20, 25, 35))[0] if clustered else np.random.default_rng(seed).normal(size=(80, d))
    )
    assert_sound(emviz.fit(points * units, 3, start="random", family=family, max_iter=15), slack=1e-7)


@pytest.mark.parametrize("family", ["EVE", "VVE", "EEV", "VEV"])
@pytest.mark.parametrize("scale", [1e7, 1e20])
def test_one_component_is_the_plain_estimate_whatever_the_units(family, scale):
    points, units = tilted(3)[0], np.array([1, scale, 1e-3])
    fitted = emviz.fit(points * units, 1, family=family).mixture.covariances[0]
    assert_allclose(fitted / np.outer(units, units), np.cov(points.T, bias=True), rtol=1e-8)


@given(seeds, dimensions, fitters, st.data())
def test_units_and_offsets_change_nothing(seed, d, fitter, data):
    points, _ = tilted(d, seed)
    units = 10.0 ** data.draw(arrays(float, d, elements=st.floats(-9, 9)))
    offsets = data.draw(arrays(float, d, elements=st.floats(-1e4, 1e4)))
    plain, moved = fitter(points), fitter((points + offsets) * units)
    assert [s.phase for s in moved] == [s.phase for s in plain]
    assert (moved.labels == plain.labels).all()
    assert_allclose(moved.mixture.means / units - offsets, plain.mixture.means, atol=1e-5)
    assert_allclose(moved.mixture.covariances / np.outer(units, units), plain.mixture.covariances, atol=1e-4)
    assert moved.log_likelihood + len(points) * np.log(units).sum() == pytest.approx(
        plain.log_likelihood, abs=1e-3
    )


@given(seeds, fitters)
def test_the_same_call_gives_the_same_result(seed, fitter):
    points, _ = tilted(2, seed)
    assert (fitter(points).mixture.covariances == fitter(points).mixture.covariances).all()


@given(
    arrays(float, st.tuples(st.integers(1, 12), st.integers(1, 3)), elements=st.floats(-1e30, 1e30)), fitters
)
def test_any_finite_table_gives_a_finite_run_or_names_the_cause(points, fitter):
    try:
        run = fitter(points)
    except ValueError as error:
        cause = str(error)
    else:
        assert np.isfinite([s.log_likelihood for s in run]).all()
        assert np.isfinite(run[-1].responsibilities).all()
        return
    assert "distinct point" in cause or "rescale" in cause


@pytest.mark.parametrize(("family", "apart"), [("VEV", 1e8), ("EVV", 1e8), ("VEE", 1e7), ("VVV", 1e8)])
def test_the_log_posterior_never_falls_beside_distant_clusters(family, apart):
    points = np.random.default_rng(0).normal(size=(300, 2)) + np.repeat([0, 1, 2], 100)[:, None] * apart
    run = emviz.fit(points, 3, family=family, prior=True, start="random", max_iter=30)
    assert np.diff([now.objective for now in run]).min() > -1e-5
