"""The exponential density, which is continuous, has a limit, and can collapse."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import frame
from scipy import optimize, stats

import emviz
from emviz import Mixture

TRUTH = Mixture([0.6, 0.4], [1.5, 12], density="exponential")
WAITS = TRUTH.sample(600).points[:, 0]


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_default_fit_is_the_maximum_that_scipy_finds(unit):
    def minus_log_likelihood(free):
        w, means = 1 / (1 + np.exp(free[0])), np.exp(free[1:])
        return -np.log(stats.expon(scale=means).pdf(WAITS[:, None]) @ [w, 1 - w]).sum()

    best = optimize.minimize(minus_log_likelihood, [0, 0, 2])
    run = emviz.fit(unit * WAITS, 2, density="exponential")
    assert run.log_likelihood + 600 * np.log(unit) == pytest.approx(-best.fun, abs=0.01)
    assert_allclose(run.mixture.means[:, 0] / unit, np.exp(best.x[1:]), rtol=0.02)
    assert_allclose([row["rate"] * row["mean"] for row in run.mixture.table()], 1)


def test_a_start_and_a_sample_bring_their_density():
    assert emviz.fit(WAITS, start=TRUTH).family == "exponential"
    assert emviz.grow(TRUTH.sample(600)).family == "exponential"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: emviz.fit([1.5, -0.2, 3], 1, density="exponential"),
            "values from 0 up, but column 'x1' has -0.2",
        ),
        (lambda: TRUTH.predict([-1.0]), "values from 0 up"),
        (lambda: emviz.fit(WAITS, start=[-1, 2], density="exponential"), "means must be from 0 up"),
        (lambda: emviz.fit(WAITS, 2, density="exponential", prior=True), "has no prior"),
    ],
)
def test_what_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("start", ["best", [0, 5]])
def test_a_component_on_waits_of_zero_is_held_at_the_floor(start):
    waits = np.append(np.zeros(100), 1 + np.random.default_rng(0).exponential(5, 200).round())
    run = emviz.fit(waits, 2, density="exponential", start=start)
    assert run[-1].collapsed.tolist() == [True, False]
    assert run.mixture.means[0, 0] == pytest.approx(
        0.5 if start == "best" else 0.0005
    )  # h / 2, or a thousandth
    assert (np.diff([now.log_likelihood for now in run]) > -1e-9).all()


@pytest.mark.parametrize("step", [1, 4])
@pytest.mark.parametrize("rounded", [np.round, np.floor])
def test_rounding_hides_no_component(rounded, step):
    waits = step * rounded(Mixture([0.6, 0.4], [2, 20], density="exponential").sample(500).points / step)
    run = emviz.grow(waits, density="exponential")
    assert run.mixture.k == emviz.select(waits, density="exponential").best.mixture.k == 2
    assert ("add half a step" in run.data.report()) == ((waits == 0).mean() > 0.15)


@pytest.mark.parametrize("mean", [1.5, 4, 15])
@pytest.mark.parametrize("rounded", [np.round, np.floor])
def test_rounding_makes_no_component(rounded, mean):
    waits = rounded(np.random.default_rng(0).exponential(mean, 2000))
    assert emviz.grow(waits, density="exponential").mixture.k == 1
    assert emviz.select(waits, density="exponential").best.mixture.k == 1


def test_waits_are_drawn_as_a_density():
    run = emviz.fit(WAITS / 100, 2, density="exponential")
    shown = frame(run)
    (curve,) = shown.lines("mixture")
    assert curve[0, 0] == pytest.approx(0, abs=1e-12)
    expected = stats.expon(scale=run.mixture.means[:, 0]).pdf(curve[:, :1]) @ run.mixture.weights
    assert_allclose(curve[:, 1], expected, rtol=1e-6)
    bars = [bar for name in ("layer 0", "layer 1") for bar in shown.lines(name)]
    assert len(bars) > 40
    assert sum(np.ptp(bar, axis=0).prod() for bar in bars) == pytest.approx(1)
    assert "density" in shown.words
    assert f"points beyond the edge: {(100 * curve[-1, 0] < WAITS).sum()}" in [
        one.text for one in shown.all("notes")
    ]
