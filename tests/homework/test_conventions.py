"""Steps in a course's own convention: found, and then judged by their mathematics."""

import courses
import numpy as np
import pytest
from courses import E_STEPS, M_STEPS, Gmm
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax
from scipy.stats import binom, expon, norm, poisson
from students import WRONG_E, WRONG_M, in_loops, logs, naive, normalised

import emviz
from emviz import Mixture
from emviz.homework.names import names_for, steps_among


def right_e(x, mixture):
    """It is quick, since it is called very often."""
    offsets = x[:, None] - mixture.means
    distances = np.einsum("ija,jab,ijb->ij", offsets, np.linalg.inv(mixture.covariances), offsets)
    return softmax(np.log(mixture.weights) - (distances + np.log(np.linalg.det(mixture.covariances))) / 2, 1)


CONVENTIONS = [
    *(pytest.param("e_step", way, right_e, WRONG_E, id=f"E: {name}") for name, way in E_STEPS.items()),
    *(pytest.param("m_step", way, in_loops, WRONG_M, id=f"M: {name}") for name, way in M_STEPS.items()),
]


@pytest.mark.parametrize(("kind", "way", "right", "wrong"), CONVENTIONS)
def test_a_right_step_passes_and_runs(kind, way, right, wrong):
    report = emviz.check(**{kind: way(right)})
    assert (report.passed, report.advice) == (True, ())
    assert f"Read as {report.reading}." in str(report)
    for data, k in (("faithful", 2), ("iris", 4)):  # in both, k is d
        theirs, ours = (
            emviz.fit(data, k, start="random", max_iter=3, **steps) for steps in ({kind: way(right)}, {})
        )
        assert theirs.error is None
        assert_allclose([s.log_likelihood for s in theirs], [s.log_likelihood for s in ours], rtol=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "way", "right", "wrong"), CONVENTIONS)
def test_every_mistake_is_named_under_every_convention(kind, way, right, wrong):
    for name, step in wrong:
        report = emviz.check(**{kind: way(step)})
        assert not report.passed, name
        assert report.mistakes == (name,) or name == "wrong shape", (name, str(report))


def test_a_wrong_step_runs_with_its_bug_in_its_own_convention():
    _, wrong = WRONG_E[0]
    theirs, ours = (
        emviz.fit("faithful", 2, start="random", max_iter=4, e_step=step)
        for step in (E_STEPS["points in columns"](wrong), wrong)
    )
    assert_allclose(theirs.mixture.means, ours.mixture.means)


def test_the_reading_says_what_each_thing_is():
    report = emviz.check(e_step=E_STEPS["lists and columns"](right_e))
    assert report.reading == (
        "gm_e_step(data: points (m, d), Mu: means (d, k), Sigma: covariances (k, d, d) as a list, "
        "Pi: weights (k, 1)) → g (m, k)"
    )


def test_strict_asks_for_emvizs_signatures():
    for kind, ways, right in (("e_step", E_STEPS, right_e), ("m_step", M_STEPS, in_loops)):
        passed = [name for name, way in ways.items() if emviz.check(**{kind: way(right)}, strict=True)]
        assert passed == (["lists"] if kind == "m_step" else [])
    assert emviz.check(e_step=lambda x, m: right_e(x, m).T, strict=True).mistakes == ("g transposed",)
    assert "arguments must be (points, g)" in emviz.check(m_step=lambda x, g, k: None, strict=True).lead


def round_e(x, w, mu, var):
    return right_e(x, Mixture(w, mu, np.multiply.outer(var, np.eye(x.shape[1]))))


def round_m(x, g):
    w, mu, sigma = in_loops(x, g).parts
    return w, mu, sigma.diagonal(0, 1, 2).mean(axis=1)


def test_things_of_one_shape_are_told_apart_by_trial_but_never_against_their_names():
    def passes(**steps):
        return emviz.check(**steps, family="spherical").passed

    assert passes(e_step=lambda x, a, b, q1: round_e(x, q1, b, a))
    assert not passes(e_step=lambda x, weights, means, variances: round_e(x, variances, means, weights))
    assert passes(m_step=lambda x, g: round_m(x, g)[::-1])
    assert not passes(m_step=lambda x, g: Gmm(*np.array(round_m(x, g), object)[[1, 0, 2]]))


def test_no_step_is_handed_its_answer():
    assert not emviz.check(e_step=lambda x, g, w, mu, sigma: g)
    assert not emviz.check(m_step=lambda x, g, w, mu, sigma: (w, mu, sigma))
    assert not emviz.check(m_step=lambda x, g, w, mu: (w, mu), density="poisson")
    assert not emviz.check(m_step=lambda x, g, K: (g.sum(axis=0) / K, *in_loops(x, g).parts[1:]))


@pytest.mark.parametrize(
    ("family", "whole"),
    [
        ("spherical", lambda v, k: np.multiply.outer(courses.sized(v, k), np.eye(2))),
        ("diag", lambda v, k: [np.diag(courses.sized(row, 2)) for row in v]),
        ("tied", lambda v, k: [v.reshape(2, 2)] * k),
        ("EII", lambda v, k: [float(v) * np.eye(2)] * k),
    ],
)
def test_a_familys_short_form(family, whole):
    def e_step(x, mu, sigma, pi):
        return right_e(x, Mixture(pi, mu, whole(sigma, len(pi))))

    assert emviz.check(e_step=e_step, family=family)
    theirs, ours = (
        emviz.fit("faithful", 3, start="random", max_iter=3, family=family, e_step=step)
        for step in (e_step, None)
    )
    assert_allclose(theirs.mixture.means, ours.mixture.means)


def test_steps_for_another_family_are_told_so():
    assert "check with family='spherical'" in emviz.check(e_step=round_e).lead
    assert "written for family='spherical'" in emviz.fit("faithful", 2, m_step=round_m).error
    theirs, ours = (
        emviz.fit("faithful", 2, start="random", family="spherical", **steps)
        for steps in ({"e_step": round_e, "m_step": round_m}, {})
    )
    assert (theirs.log_likelihood, theirs.bic) == pytest.approx((ours.log_likelihood, ours.bic))


def by_deviation(x, pi, mu, sigma):
    return normalised(pi * norm.pdf(x[:, None], mu, sigma))


def to_deviation(x, g):
    pi, mu, var = round_m(x[:, None], g)
    return pi, mu[:, 0], np.sqrt(var)


def test_sigma_may_be_a_deviation_if_its_name_or_both_steps_say_so():
    confused = ("σ and σ² confused",)
    assert emviz.check(e_step=by_deviation, d=1).mistakes == confused
    assert emviz.check(e_step=lambda x, pi, mu, sd: by_deviation(x, pi, mu, sd), d=1)
    assert "standard deviations (k,)" in emviz.check(e_step=by_deviation, m_step=to_deviation, d=1).reading
    for e_step in (lambda x, pi, mu, var: by_deviation(x, pi, mu, var), right_e):
        assert emviz.check(e_step=e_step, m_step=to_deviation, d=1).mistakes == confused
    one_wrong = emviz.check(e_step=by_deviation, m_step=lambda x, g: to_deviation(x, g**2), d=1)
    assert [bool(finding.difference) for finding in one_wrong.findings] == [False, True]
    theirs, ours = (
        emviz.fit("galaxies", start=[10.0, 20, 30], variances=1, **steps)
        for steps in ({"e_step": by_deviation, "m_step": to_deviation}, {})
    )
    assert_allclose(theirs.mixture.covariances, ours.mixture.covariances)


@pytest.mark.parametrize(
    ("variant", "e_step"),
    [
        ({"density": "poisson"}, lambda x, lam, pi: normalised(pi * poisson.pmf(x[:, None], lam))),
        ({"density": "exponential"}, lambda x, rate, w: normalised(w * expon.pdf(x[:, None], 0, 1 / rate))),
        (
            {"density": "binomial", "trials": 10},
            lambda heads, n, theta, w: normalised(w * binom.pmf(heads[:, None], n, theta)),
        ),
    ],
)
def test_other_densities_in_their_own_parameters(variant, e_step):
    assert emviz.check(e_step=e_step, **variant)


def log_p(x, mixture):
    return logsumexp(np.atleast_2d(logs(x, mixture)), axis=1)


WRONG_LOG_L = [
    ("the mean for the sum", lambda x, m: log_p(x, m).mean()),
    ("the sum inside the logarithm", lambda x, m: logsumexp(logs(x, m))),
    ("the logarithm inside the sum", lambda x, m: logs(x, m).sum()),
    ("Q for log L", lambda x, m: (right_e(x, m) * logs(x, m)).sum()),
    ("logarithm left out", lambda x, m: np.exp(log_p(x, m)).sum()),
    ("−log L for log L", lambda x, m: -log_p(x, m).sum()),
    ("a constant left out", lambda x, m: (log_p(x, m) + np.log(2 * np.pi)).sum()),
    ("weights left out", lambda x, m: log_p(x, m.reweighted(np.ones(m.k))).sum()),
]


@pytest.mark.parametrize(("name", "log_l"), WRONG_LOG_L)
def test_a_wrong_log_l_is_named_alone_and_beside_g(name, log_l):
    for steps in (
        {"log_likelihood": log_l},
        {"log_likelihood": E_STEPS["a NamedTuple"](log_l)},
        {"e_step": lambda x, m: (log_l(x, m), right_e(x, m).T)},
    ):
        report = emviz.check(**steps)
        assert (report.passed, report.mistakes) == (False, (name,))
        assert "So log L, their sum, should be" in report.lead


def test_a_right_log_l_passes():
    def with_nll(x, mixture):
        nll = -log_p(x, mixture).sum()
        return right_e(x, mixture), nll

    def guarded(x, mixture):
        return np.log(np.exp(log_p(x, mixture)) + 1e-6).sum()

    for way in ("weights last", "a dict"):
        report = emviz.check(log_likelihood=E_STEPS[way](lambda x, m: log_p(x, m).sum()))
        assert (report.passed, report.advice) == (True, ())
    assert emviz.check(e_step=with_nll).reading.endswith("→ g (m, k), −log L")
    assert emviz.check(e_step=lambda x, m: (right_e(x, m), log_p(x, m)))
    assert emviz.check(log_likelihood=guarded).advice == ("underflow",)
    assert emviz.check(log_likelihood=lambda x, m: emviz.engine.log_density(x, m).sum()).mistakes == (
        "emviz's own step",
    )


def test_seterr_changes_nothing():
    def careful(x, mixture):
        np.seterr(all="raise")
        return naive(x, mixture)

    before = np.geterr()
    assert emviz.check(e_step=careful)
    assert np.geterr() == before
    with np.errstate(all="raise"):
        assert emviz.check(e_step=right_e, m_step=in_loops, strict=True)
        assert emviz.fit("galaxies", 4, e_step=right_e).error is None


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("e_step", "e_step E_step estep EStep eStep ESTEP _e_step gm_e_step do_E_Step2 Expectation step_e"),
        ("m_step", "MStep mstep m_step_gmm maximization maximisation_step Maximize runMStep"),
        ("log_likelihood", "log_likelihood loglik computeLogLikelihood get_log_L"),
    ],
)
def test_any_spelling_of_a_name(step, names):
    others = ["em_step", "expectation_maximization", "test_e_step", "one_step", "the_step", "plot_log_l"]
    for name in names.split():
        assert names_for(step, [*others, name]) == [name]
    assert names_for("e_step", ["e_step_old", "_e_step", "E_step"]) == ["E_step"]


def test_a_right_copy_hides_no_wrong_step():
    _, wrong = WRONG_E[0]
    functions = [("km_e_step", print), ("e_step_slow", right_e), ("e_step_fast", wrong)]
    assert steps_among(functions, {"e_step": None}, {}) == {"e_step": wrong}
    assert steps_among(functions[:2], {"e_step": None}, {}) == {"e_step": right_e}


def test_what_shows_only_on_other_data():
    def floored(x, g):
        w, mu, var = round_m(x, g)
        return w, mu, np.maximum(var, 0.25)

    def like_the_points(x, g):
        w, mu, sigma = in_loops(x, g).parts
        return w, mu.astype(x.dtype), sigma

    assert emviz.check(m_step=floored, family="spherical").advice == ("a fixed limit",)
    assert emviz.check(m_step=like_the_points).advice == ("integer points",)
    assert not emviz.check(m_step=lambda x, g: in_loops(x[:100], g[:100]))
