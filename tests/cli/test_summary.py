"""Results as a terminal shows them."""

import re

import numpy as np
import pytest

import emviz
from emviz.cli import summary

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("d", [1, 2, 4, 13, 40])
def test_a_printed_mixture_fits_a_terminal_and_loses_no_number(d):
    names = [f"measurement_{a}" for a in range(d)]
    run = emviz.fit(emviz.Dataset(RANDOM.normal(size=(300, d)), tuple(names)), 2, max_iter=3)
    text = summary.fit_as_text(run)
    assert max(map(len, f"{text}\n{run.mixture.table()!r}".splitlines())) <= 100
    printed = np.array(re.findall(r"-?\d+\.\d*(?:e-\d+)?", text), dtype=float)
    for value in (*run.mixture.weights, *run.mixture.means.flat, *run.mixture.covariances.flat):
        assert np.abs(printed - value).min() < 1e-5


@pytest.mark.parametrize("spread", [1e-3, 1, 50])
def test_means_under_an_offset_keep_their_digits(spread):
    mixture = emviz.fit(1e9 + spread * RANDOM.normal(size=50), 1).mixture
    for text in (str(mixture.table()), mixture._repr_html_()):
        (printed,) = re.findall(r"\d{9,}\.?\d*", text)
        assert float(printed) == pytest.approx(mixture.means.item(), abs=spread / 1000, rel=0)


def test_flat_columns_are_named():
    a, c, e = RANDOM.normal(size=(3, 50))
    assert "flat      b is constant;" in summary.as_text(emviz.fit({"a": a, "b": np.ones(50)}, 1))
    tied = {"a": a, "c": 1e6 * c, "e": e, "sum": a + c}
    assert "flat      a, c, sum depend exactly on each other;" in summary.as_text(emviz.fit(tied, 1))
