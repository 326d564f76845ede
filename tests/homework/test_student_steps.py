"""`fit` with a student's steps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import frame
from students import WRONG_E, right_m

import emviz
from emviz import Mixture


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


@pytest.mark.parametrize("more", [lambda x: np.full(len(x), 2020), lambda x: x.sum(axis=1)])
def test_a_right_m_step_is_not_blamed_for_flat_data(more):
    points = np.column_stack([x := emviz.load("faithful").points, more(x)])
    theirs, ours = (
        emviz.fit(points, 2, start="article", max_iter=4, m_step=step) for step in (right_m, None)
    )
    assert theirs.error is None
    assert_allclose(theirs.mixture.means, ours.mixture.means, rtol=1e-6)
