"""`check`, and `fit` with a student's steps."""

import re

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import frame
from scipy.special import softmax
from scipy.stats import multivariate_normal

import emviz
from emviz import Mixture, lessons


def logs(x, mixture, sigma=lambda s: s):
    parts = zip(mixture.means, mixture.covariances, strict=True)
    return (
        np.log(mixture.weights) + np.array([multivariate_normal(mu, sigma(s)).logpdf(x) for mu, s in parts]).T
    )


def e_by_hand(x, mixture, middle=np.linalg.inv, half=0.5, root=0.5):
    rows = [
        [
            np.log(w) - half * (p - mu) @ middle(s) @ (p - mu) - root * np.log(np.linalg.det(s))
            for w, mu, s in zip(*mixture.parts, strict=True)
        ]
        for p in x
    ]
    return softmax(rows, axis=1).tolist()


def m_with(covariance):
    def m_step(x, g):
        means = [np.average(x, axis=0, weights=share) for share in g.T]
        return g.mean(axis=0), means, [covariance(x, share, mu) for share, mu in zip(g.T, means, strict=True)]

    return m_step


def scatter(x, share, centre):
    return (share * (x - centre).T) @ (x - centre)


def in_place(x, g):
    right = emviz.m_step(x, g)
    x[:], g[:] = 0, 0
    return right


def naive(x, mixture):
    terms = np.exp(logs(x, mixture))
    return terms / terms.sum(axis=1, keepdims=True)


RIGHT = [
    {"e_step": lambda x, m: softmax(logs(x, m), axis=1)},
    {"e_step": e_by_hand, "m_step": m_with(lambda x, s, mu: np.cov(x.T, aweights=s, ddof=0))},
    {"m_step": m_with(lambda x, s, mu: (s * x.T) @ x / s.sum() - np.outer(mu, mu) + 1e-6 * np.eye(len(mu)))},
    {"m_step": in_place},
]
WRONG_E = [
    ("weights left out", lambda x, m: softmax(logs(x, m) - np.log(m.weights), axis=1)),
    ("Σ for its inverse", lambda x, m: e_by_hand(x, m, middle=lambda s: s)),
    ("½ left out", lambda x, m: e_by_hand(x, m, half=1)),
    ("determinant left out", lambda x, m: e_by_hand(x, m, root=0)),
    ("root left out", lambda x, m: e_by_hand(x, m, root=1)),
    ("tilt ignored", lambda x, m: softmax(logs(x, m, np.diag), axis=1)),
    ("g not normalised", lambda x, m: np.exp(logs(x, m))),
    ("g not normalised", lambda x, m: softmax(logs(x, m), axis=0)),
    ("g transposed", lambda x, m: emviz.e_step(x, m).T),
    ("logarithms returned", lambda x, m: np.log(emviz.e_step(x, m))),
    ("hard labels", lambda x, m: np.eye(m.k)[logs(x, m).argmax(axis=1)]),
    ("underflow", naive),
    ("underflow", lambda x, m: np.nan_to_num(naive(x, m))),
    ("wrong shape", lambda x, m: logs(x, m).argmax(axis=1)),
    ("wrong shape", lambda x, m: None),
]
WRONG_M = [
    ("g² for g", m_with(lambda x, s, mu: scatter(x, s**2, mu) / s.sum())),
    ("N - 1", m_with(lambda x, s, mu: scatter(x, s, mu) / (s.sum() - 1))),
    ("N - 1", m_with(lambda x, s, mu: np.cov(x.T, aweights=s))),
    ("m for N", m_with(lambda x, s, mu: scatter(x, s, mu) / len(x))),
    ("division left out", m_with(scatter)),
    ("g left out", m_with(lambda x, s, mu: scatter(x, 1, mu) / len(x))),
    ("mean not subtracted", m_with(lambda x, s, mu: scatter(x, s, 0) / s.sum())),
    ("weights not normalised", lambda x, g: (g.sum(axis=0), *emviz.m_step(x, g).parts[1:])),
    (
        "weights not updated",
        lambda x, g: (np.full(g.shape[1], 1 / g.shape[1]), *emviz.m_step(x, g).parts[1:]),
    ),
    ("wrong shape", lambda x, g: vars(emviz.m_step(x, g))),
    ("wrong shape", m_with(lambda x, s, mu: np.diag(scatter(x, s, mu)))),
    ("wrong shape", lambda x, g: Mixture(g.mean(axis=0), x.T @ g, [np.eye(2)] * 3)),
]


@pytest.mark.parametrize("steps", RIGHT)
def test_right_steps_pass_and_run_like_the_engine(steps):
    assert emviz.check(**steps).passed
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
    run = emviz.fit("tilted", 3, max_iter=4, **{kind: step})  # whatever it does, there is a picture
    assert emviz.plot(run, size=(480, 270))._repr_png_()


def test_the_old_mean_in_sigma():
    seen = {}

    def e_step(x, mixture):
        seen["means"] = mixture.means
        return emviz.e_step(x, mixture)

    def m_step(x, g):
        old = [scatter(x, share, mu) / share.sum() for share, mu in zip(g.T, seen["means"], strict=True)]
        return Mixture(g.mean(axis=0), emviz.m_step(x, g).means, old)

    assert emviz.check(e_step=e_step, m_step=m_step).mistakes == ("the old mean in Σ",)


def test_the_report_gives_the_first_difference_and_text_stays_text():
    def fails(x, g):
        raise KeyError("<b>")

    report = emviz.check(e_step=lambda x, m: emviz.e_step(x, m)[::-1], m_step=fails)
    assert re.search(r"g\[0, \d\] is [\d.e-]+, and should be", str(report))
    assert not report.mistakes
    assert "KeyError" in report._repr_html_()
    assert "&lt;b&gt;" in report._repr_html_()
    with pytest.raises(ValueError, match="check needs a function"):
        emviz.check()


def test_a_students_output_is_copied_and_kept():
    buffer, given = np.empty((272, 2)), []

    def e_step(x, mixture):
        buffer[:] = 0.9 * emviz.e_step(x, mixture)
        given.append(buffer.copy())
        return buffer

    run = emviz.fit("faithful", 2, e_step=e_step)
    assert_allclose([s.responsibilities for s in run[1::2]], given)
    assert run.mixture.weights.sum() == pytest.approx(0.9)
    assert "they sum to 0.9" in frame(run).words


def test_a_falling_log_L_is_marked():
    run = emviz.fit("galaxies", start=[10.0, 20, 30], e_step=WRONG_E[0][1])
    fell = [
        b.iteration for a, b in zip(run[1::2], run[2::2], strict=True) if b.log_likelihood < a.log_likelihood
    ]
    assert fell
    assert_allclose(frame(run).places("falls", "log_likelihood")[:, 0], fell)


@pytest.mark.parametrize(
    ("sigma", "cause"),
    [
        (lambda s: s[5], "raised IndexError"),
        (lambda s: -s, "0 or negative"),
        (lambda s: s + np.array([[0, 1], [0, 0]]), "not symmetric"),
        (lambda s: s + np.array([[0, 99], [99, 0]]), "not positive definite"),
        (lambda s: s * np.nan, "NaN"),
    ],
)
def test_a_failure_ends_the_run_with_its_history_whole(sigma, cause):
    calls = []

    def m_step(x, g):
        calls.append(right := emviz.m_step(x, g))
        return right if len(calls) < 3 else Mixture(right.weights, right.means, sigma(right.covariances))

    run = emviz.fit("faithful", 2, start="article", m_step=m_step)
    assert ([s.phase for s in run], run.stop) == (["start", "E", "M", "E", "M", "E"], "error")
    assert cause in run.error
    (shown := frame(run)).assert_readable()
    assert cause in shown.text("verdict")


@pytest.mark.parametrize("step", ["e_step", "m_step"])
@pytest.mark.parametrize("panels", [None, ["data", "bound"], ["landscape", "log_likelihood"]])
@pytest.mark.slow
def test_a_run_that_fails_at_once_can_still_be_animated(step, panels, tmp_path):
    run = emviz.fit("fifteen", 2, **{step: lambda *_: 1 / 0})
    film = emviz.animate(run, size=(480, 270), panels=panels)
    assert film.save(tmp_path / "em.gif").stat().st_size > 1000
    assert "ZeroDivisionError" in film.save(tmp_path / "em.html").read_text("utf-8")


def test_the_exercises_folded_solutions_pass_and_its_drafts_do_not():
    cells = nbformat.read(
        next(path for path in lessons.originals() if "write-your-own" in path.name), 4
    ).cells
    names = {"np": np, "emviz": emviz}
    exec("\n".join(cell.source for cell in cells if cell.source.startswith("def my_")), names)
    assert emviz.check(m_step=names["my_m_step"]).mistakes == ("weights not normalised", "g² for g")
    exec("\n".join(re.findall(r"```python\n(.*?)```", "".join(cell.source for cell in cells), re.S)), names)
    assert emviz.check(e_step=names["my_e_step"], m_step=names["my_m_step"]).passed


@pytest.mark.parametrize("density", ["poisson", "bernoulli"])
def test_steps_for_another_density(density):
    def m_step(points, g):
        return g.mean(axis=0), g.T @ points / g.sum(axis=0)[:, None]

    assert emviz.check(m_step=m_step, density=density)
    assert emviz.check(m_step=lambda x, g: (g.mean(axis=0), g.T @ x / len(x)), density=density).mistakes == (
        "m for N",
    )
    theirs, ours = (
        emviz.fit("digits", 2, density=density, start="random", m_step=step) for step in (m_step, None)
    )
    assert theirs.log_likelihood == pytest.approx(ours.log_likelihood)
