"""Slips in the code itself, and the shapes on the line that fails."""

import linecache

import pytest

import emviz

RIGHT = """
import numpy as np

def log_phi(x, mean, sigma):
    log_det = np.linalg.slogdet(sigma)[1]
    offset = x - mean
    return -0.5 * (offset @ np.linalg.inv(sigma) @ offset + log_det)

def e_step(points, mixture):
    logs = np.empty((len(points), mixture.k))
    for i, x in enumerate(points):
        for j, w in enumerate(mixture.weights):
            logs[i, j] = np.log(w) + log_phi(x, mixture.means[j], mixture.covariances[j])
    terms = np.exp(logs - logs.max(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True)

def m_step(points, g):
    N = g.sum(axis=0)
    means = g.T @ points / N[:, None]
    sigma = [(g[:, [j]] * (points - mu)).T @ (points - mu) / N[j] for j, mu in enumerate(means)]
    return N / len(points), means, sigma
"""


def checked(right="", wrong=""):
    text = RIGHT.replace(right, wrong)
    linecache.cache["<cell>"] = (len(text), None, text.splitlines(keepends=True), "<cell>")
    names = {}
    exec(compile(text, "<cell>", "exec"), names)
    steps = {name: names[name] for name in ("e_step", "m_step")}
    report = emviz.check(**steps)
    assert emviz.check(**steps).mistakes == report.mistakes  # no edit has stayed in the student's function
    return report


@pytest.mark.parametrize(
    ("right", "wrong", "mistake", "where"),
    [
        ("(sigma)[1]", "(sigma)", "a pair for a number", "in log_phi, line 5"),
        ("(sigma)[1]", "(sigma)[0]", "the sign for ln det", "in log_phi, line 5"),
        (
            "log_det = np.linalg.slogdet(sigma)[1]",
            "log_det, _ = np.linalg.slogdet(sigma)",
            "the sign for ln det",
            "",
        ),
        (" @ np.linalg.inv(sigma) @ ", " * np.linalg.inv(sigma) * ", "* for @", "in log_phi, line 7"),
        ("g.T @ points", "g.T * points", "* for @", "in m_step, line 19"),
        (").T @ (", ").T * (", "* for @", "in m_step, line 20"),
        (" + log_det", "", "determinant left out", ""),
    ],
)
def test_a_slip_is_named_with_its_line(right, wrong, mistake, where):
    report = checked(right, wrong)
    assert (report.passed, report.mistakes) == (False, (mistake,))
    assert where in report.lead


def test_a_missing_axis_is_no_star_for_at_and_shows_its_shapes():
    assert checked().passed
    report = checked("g[:, [j]]", "g[:, j]")
    assert report.mistakes == ()
    assert "g[:, j] is (4,); points is (4, 2); mu is (2,)" in report.lead
