"""A course's own stopping rule, start and prior; and Q."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from reading import Frame, frame, subject, telling_moments
from scipy import optimize, stats
from sklearn.mixture import GaussianMixture

import emviz
from emviz import Mixture

START = Mixture([1, 1], [(2, 80), (4, 60)], [[1, 0], [0, 100]])


def gains(run):
    heights = [oracles.log_density(run.data.points, now.mixture).sum() for now in run[::2]]
    return np.diff(heights), np.abs(heights[1:])


@pytest.mark.parametrize("rule", [{"tol": 1e-2}, {"tol": 50}, {"rtol": 1e-6}, {"tol": 1e-9, "rtol": 1e-4}])
def test_em_stops_at_the_first_iteration_that_gains_too_little(rule):
    run = emviz.fit("faithful", start=START, **rule)
    gained, heights = gains(run)
    is_small = gained <= np.maximum(rule.get("tol", 0), rule.get("rtol", 0) * heights)
    assert (is_small.tolist(), run.stop) == ([False] * (len(gained) - 1) + [True], "converged")
    assert_allclose([row["gain"] for row in run.table()[2::2]], gained, atol=1e-9)


def test_tol_is_scikit_learns_times_the_number_of_points():
    run = emviz.fit("faithful", start=START, tol=272 * 1e-3)
    start = {"weights_init": [0.5, 0.5], "means_init": START.means}
    theirs = GaussianMixture(2, tol=1e-3, precisions_init=np.linalg.inv(START.covariances), **start)
    assert theirs.fit(run.data.points).n_iter_ == run[-1].iteration + 1  # it sees a gain one iteration later


def test_a_rule_on_the_gain_is_kept_to_even_where_emviz_would_leap():
    run = emviz.fit("notices", 2, tol=1e-3)
    assert "leap" not in {now.phase for now in run}
    assert run.gain(-1) <= 1e-3 < run.gain(-3)


@pytest.mark.parametrize("lang", ["en", "ru", "zh-Hant"])
def test_delta_g_appears_nowhere(lang):
    runs = [
        emviz.fit("faithful", start=START, tol=1e-3),
        emviz.fit("notices", start=[1, 3], rtol=1e-6),
        emviz.fit("faithful", start=START, tol=1e-3, prior=True),
        emviz.grow("article", rule="squared", tol=0.01),
    ]
    for one in (*runs, runs[::2][:2]):
        shown = subject(one, lang=lang)
        drawing = shown.drawing()
        for moment in telling_moments(shown.lead):
            seen = Frame(drawing, moment)
            seen.assert_readable(whole=True)
            said = " ".join([*seen.words, *seen.formulas, *shown.speech(moment)])
            assert not any(sign in said for sign in ("Δg", r"\Delta g", "δ"))


def test_the_chart_and_the_band_have_the_gain_against_the_tolerance():
    run = emviz.fit("faithful", start=START, tol=0.01)
    gained, _ = gains(run)
    shown = frame(run, 7)
    assert_allclose(shown.lines("past", "gain")[0][:, 1], gained[:3])
    assert_allclose(shown.lines("limit", "gain")[0][:, 1], 0.01)
    assert shown.text("verdict") == f"gain = {float(f'{gained[2]:.2g}'):g} > 0.01: go on"
    assert frame(run).text("verdict").endswith("≤ 0.01: stop")


def test_the_command_says_which_rule_stopped_it(command):
    printed = command("fit faithful -k 2 --start article --rtol 1e-6")[1]
    assert "a relative gain of" in printed
    assert "Δg" not in printed


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"tol": 1, "delta": 0.1}, "take the place of delta"),
        ({"tol": 1, "method": "kmeans"}, "do not stop on a gain"),
        ({"tol": -1}, "at least 0"),
        ({"weights": [1, 2]}, "is part of the start"),
        ({"start": "random", "weights": [1, 2, 3]}, "must be 2 numbers"),
        ({"start": "random", "variances": [1, 0]}, "above 0"),
        ({"start": "random", "variances": [[1, 2, 3], [1, 2, 3]]}, "2 rows of 2"),
        ({"prior": (2, 5)}, "for coins and 0/1 data"),
        ({"prior": (0.5, 0.5)}, "at least 1"),
    ],
)
def test_what_is_refused(options, why):
    with pytest.raises(ValueError, match=why):
        emviz.fit("faithful", 2, **options)


@pytest.mark.parametrize("prior", [False, True])
def test_F_is_Q_and_the_entropy_and_the_M_step_raises_Q(prior):
    run = emviz.fit("faithful", start=START, prior=prior)
    assert run[0].Q is None
    for e_step, m_step in zip(run[1:9:2], run[2:9:2], strict=True):
        g = m_step.responsibilities
        expected = np.sum(g * oracles.log_terms(run.data.points, m_step.mixture))
        assert m_step.Q - (m_step.objective - m_step.log_likelihood) == pytest.approx(expected)
        assert m_step.lower_bound == pytest.approx(m_step.Q + stats.entropy(g, axis=1).sum())
        assert m_step.Q > e_step.Q


def test_one_covariance_or_one_variance_serves_all_the_components():
    assert_allclose(START.covariances, [np.diag([1, 100])] * 2)
    assert_allclose(Mixture([1, 1, 1], [-4, 0, 8], 4).covariances.ravel(), [4, 4, 4])
    assert_allclose(Mixture([1, 1], [(0, 0), (1, 1)], variances=3).covariances, [3 * np.eye(2)] * 2)
    with pytest.raises(ValueError, match="these have shapes"):
        Mixture([1, 1], [(0, 0), (1, 1)], np.eye(3))


def test_a_books_start_in_one_line(command, tmp_path):
    (tmp_path / "t.txt").write_text("-3\n-2.5\n-1\n0\n2\n4\n5\n")
    flags = "--start=-4,0,8 --weights 1,1,1 --variances 1,0.2,3 --max-iter 1"
    printed = command(f"fit {tmp_path / 't.txt'} {flags}")[1]
    assert printed.split()[:4] == ["component", "weight", "mean", "variance"]
    rows = np.array([line.split() for line in printed.splitlines()[1:4]], float)
    assert_allclose(rows[:, 1:].T, [[0.29, 0.29, 0.42], [-2.7, -0.4, 3.7], [0.14, 0.44, 1.53]], atol=0.006)
    start = emviz.fit("faithful", start=[(2, 55), (4, 80)], weights=[1, 3], variances=[(1, 30), (2, 40)])[0]
    assert_allclose(start.mixture.weights, [0.25, 0.75])
    assert_allclose(start.mixture.covariances, [np.diag([1, 30]), np.diag([2, 40])])


@pytest.mark.parametrize("beta", [(1, 1), (3, 7), (1, 12.5)])
def test_a_beta_of_ones_own_ends_at_the_top_of_its_posterior(beta):
    run = emviz.fit("coins", start=[6, 5], fixed="weights", prior=beta, delta=1e-10)

    def log_posterior(theta):
        likelihoods = stats.binom.pmf(run.data.points, 10, theta).mean(axis=1)
        return np.log(likelihoods).sum() + stats.beta.logpdf(theta, *beta).sum()

    theta = run.mixture.means[:, 0] / 10
    assert run.objective == pytest.approx(log_posterior(theta))
    top = optimize.minimize(lambda one: -log_posterior(one), theta, method="Nelder-Mead")
    assert -top.fun < run.objective + 1e-6


def test_prior_on_the_command_line_takes_a_pair_or_nothing(command):
    assert command("fit --prior coins")[1] == command("fit coins --prior 2,2")[1]
    assert command("fit --prior 3,7 coins")[1] != command("fit coins --prior")[1]
    assert "two numbers (a, b)" in command("fit coins --prior 1,2,3")[2]
