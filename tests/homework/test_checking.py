"""`check`."""

import re
from ast import literal_eval

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binom, norm, poisson
from students import (
    RIGHT,
    UNLISTED,
    WEAK,
    WRONG_E,
    WRONG_M,
    e_by_hand,
    in_loops,
    m_with,
    naive,
    normalised,
    scatter,
)

import emviz
from emviz import Mixture
from emviz.engine import textbook


@pytest.mark.parametrize("steps", RIGHT)
def test_right_steps_pass_and_run_like_the_engine(steps):
    assert emviz.check(**steps).passed
    assert emviz.check(**steps, strict=True).passed
    theirs, ours = (emviz.fit("faithful", 2, start="article", max_iter=5, **given) for given in (steps, {}))
    assert_allclose([s.log_likelihood for s in theirs], [s.log_likelihood for s in ours], rtol=1e-5)
    assert (theirs.stop, theirs.error) == ("max_iter", None)


@pytest.mark.parametrize(
    ("kind", "name", "step"), [*(("e_step", *row) for row in WRONG_E), *(("m_step", *row) for row in WRONG_M)]
)
def test_each_mistake_is_caught_and_named(kind, name, step):
    report = emviz.check(**{kind: step})
    assert (report.passed, bool(report), report.mistakes) == (False, False, (name,))
    assert name in str(report)
    assert "points = [[" in report.lead
    run = emviz.fit("tilted", 3, max_iter=4, **{kind: step})  # whatever it does, there is a picture
    assert emviz.plot(run, size=(480, 270))._repr_png_()


def test_the_old_mean_in_sigma():
    seen = {}

    def e_step(x, mixture):
        seen["means"] = mixture.means
        return e_by_hand(x, mixture)

    def m_step(x, g):
        old = [scatter(x, share, mu) / share.sum() for share, mu in zip(g.T, seen["means"], strict=True)]
        return Mixture(g.mean(axis=0), emviz.m_step(x, g).means, old)

    assert emviz.check(e_step=e_step, m_step=m_step).mistakes == ("the old mean in Σ",)


@pytest.mark.parametrize(("name", "steps"), WEAK)
def test_a_weakness_is_advice_unless_strict(name, steps):
    report, strict = emviz.check(**steps), emviz.check(**steps, strict=True)
    assert (report.passed, report.advice, report.mistakes) == (True, (name,), ())
    assert "Advice: " in str(report)
    assert (strict.passed, strict.mistakes) == (False, (name,))


@pytest.mark.parametrize(("breaks", "steps"), UNLISTED)
def test_any_slip_gets_a_small_case_whose_numbers_are_true(breaks, steps):
    report = emviz.check(**steps)
    assert not report.passed
    assert breaks in report.findings[0].difference
    given = {
        name: np.array(literal_eval(text), float)
        for name, text in re.findall(r"^(\w+) = (.*)$", report.lead, re.M)
    }
    assert given["points"].size <= 8
    part, at, wanted, found = re.search(
        r"So (\w+)\[(\d)\] should be (.*), and yours is (.*)\.", report.lead
    ).groups()
    if part == "g":
        mixture = Mixture(given["weights"] / given["weights"].sum(), given["means"], given["covariances"])
        right, theirs = (
            oracles.responsibilities(given["points"], mixture),
            steps["e_step"](given["points"], mixture),
        )
    else:
        n, result = (
            ("weights", "means", "covariances").index(part),
            steps["m_step"](given["points"], given["g"]),
        )
        right, theirs = in_loops(given["points"], given["g"]).parts[n], getattr(result, "parts", result)[n]
    assert_allclose(literal_eval(wanted), right[int(at)], rtol=1e-3, atol=1e-9)
    assert_allclose(eval(found, {"nan": np.nan}), theirs[int(at)], rtol=1e-3, atol=1e-9)


def spherical(x, g):
    weights, means, sigma = in_loops(x, g).parts
    return weights, means, sigma.diagonal(0, 1, 2).mean(axis=1)


def in_one_dimension(x, mixture):
    return normalised(
        mixture.weights * norm.pdf(x, mixture.means.ravel(), mixture.covariances.ravel() ** 0.5)
    )


def tied(x, g):
    weights, means, sigma = in_loops(x, g).parts
    return weights, means, np.tensordot(weights, sigma, 1)


@pytest.mark.parametrize(
    ("variant", "steps"),
    [
        ({"family": "spherical"}, {"m_step": spherical}),
        (
            {"family": "VII"},
            {"e_step": lambda x, m: e_by_hand(x, m, middle=lambda s: np.eye(len(s)) / s[0, 0])},
        ),
        (
            {"family": "diag"},
            {"m_step": lambda x, g: (*(p := in_loops(x, g).parts)[:2], p[2].diagonal(0, 1, 2))},
        ),
        ({"family": "tied", "d": 4}, {"m_step": tied}),
        ({"d": 1}, {"e_step": in_one_dimension, "m_step": spherical}),
        ({"density": "poisson"}, {"e_step": lambda x, m: normalised(m.weights * poisson.pmf(x, m.means.T))}),
        (
            {"density": "binomial", "trials": 10},
            {"e_step": lambda x, m: normalised(m.weights * binom.pmf(x, 10, m.means.T / 10))},
        ),
    ],
)
def test_a_courses_own_variant(variant, steps):
    assert emviz.check(**steps, **variant).passed
    assert not emviz.check(**steps).passed


def test_a_variant_is_not_passed_by_the_general_step():
    report = emviz.check(m_step=in_loops, family="spherical")
    assert "should be [[2.5, 0], [0, 2.5]], and yours is [[4, 0], [0, 1]]" in report.lead


def test_slips_that_belong_to_a_variant():
    def summed(x, g):
        weights, means, variances = spherical(x, g)
        return weights, means, variances * x.shape[1]

    def roots(x, g):
        weights, means, variances = spherical(x, g)
        return weights, means, variances**0.5

    def without_roots(x, w, mu, sigma):
        return normalised(w * norm.pdf(x, mu.ravel(), sigma.ravel()))

    assert emviz.check(m_step=summed, family="spherical").mistakes == ("division by d left out",)
    for steps in ({"m_step": roots}, {"e_step": without_roots}):
        assert emviz.check(**steps, d=1).mistakes == ("σ and σ² confused",)


@pytest.mark.parametrize(
    ("e_step", "lead"),
    [
        (in_one_dimension, "check with d=1"),
        (lambda x, m: e_by_hand(x, m, middle=lambda s: 1 / s), "numpy warns: divide by zero"),
        (lambda x, m: None, "points = [[1, 0]]\n"),
    ],
)
def test_a_lead_says_what_the_numbers_cannot(e_step, lead):
    report = emviz.check(e_step=e_step)
    assert lead in report.lead
    assert ("d=1" in report.lead) == (e_step is in_one_dimension)


def test_the_step_that_fails_is_reported_first():
    assert str(emviz.check(e_step=naive, m_step=spherical)).startswith("m_step does not agree")


def test_a_wrong_shape_names_its_part():
    flat = m_with(lambda x, s, mu: np.diag(scatter(x, s, mu)))
    for step in (flat, lambda x, g: Mixture(*flat(x, g))):
        assert "covariances of shape (1, 2), not (k, d, d) = (1, 2, 2)" in emviz.check(m_step=step).lead


def test_an_exception_shows_the_students_frames_and_text_stays_text():
    def helper(sigma):
        return np.linalg.inv(sigma - sigma)  # <b>

    def e_step(x, mixture):
        return helper(mixture.covariances[0])

    report = emviz.check(e_step=e_step)
    frames = re.findall(r"^in (\w+), line \d+: return (\w+)", report.lead, re.M)
    assert frames == [("e_step", "helper"), ("helper", "np")]
    assert "LinAlgError" in report.lead
    assert "&lt;b&gt;" in report._repr_html_()
    with pytest.raises(ValueError, match="check needs a function"):
        emviz.check()


@pytest.mark.parametrize(
    "steps",
    [
        {"e_step": emviz.e_step},
        {"m_step": lambda x, g: emviz.engine.m_step(x, g)},
        {"e_step": lambda x, m: m.predict_proba(x)},
        {"e_step": lambda x, m: emviz.engine.basic.bayes_rule(x, m)[0]},
        {"m_step": textbook.m_step},
    ],
)
def test_emvizs_own_step_does_not_pass(steps):
    assert emviz.check(**steps).mistakes == ("emviz's own step",)
    assert emviz.check(e_step=naive).passed


@pytest.mark.parametrize("density", ["poisson", "bernoulli", "exponential"])
def test_steps_for_another_density(density):
    def m_step(points, g):
        return g.mean(axis=0), g.T @ points / g.sum(axis=0)[:, None]

    assert emviz.check(m_step=m_step, density=density)
    assert emviz.check(m_step=lambda x, g: (g.mean(axis=0), g.T @ x / len(x)), density=density).mistakes == (
        "m for N",
    )
    as_theta = emviz.check(m_step=lambda x, g: m_step(x / 10, g), density="binomial", trials=10)
    assert as_theta.mistakes == ("θ for the mean",)
    theirs, ours = (
        emviz.fit("digits", 2, density=density, start="random", m_step=step) for step in (m_step, None)
    )
    assert theirs.log_likelihood == pytest.approx(ours.log_likelihood)
