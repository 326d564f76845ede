"""The named examples show what they claim."""

from functools import cache

import numpy as np
import pypdf
import pytest
from reading import frame

import emviz
from emviz import cli
from emviz.examples import EXAMPLES

example = cache(lambda name: list(emviz.example(name).values()))


def test_slow():
    plain, accelerated = example("slow")
    assert plain[-1].iteration > 10 * accelerated[-1].iteration
    assert plain.log_likelihood < accelerated.log_likelihood < plain.log_likelihood + 0.05


@pytest.mark.parametrize("name", ["start", "local-optimum"])
def test_starts_end_on_different_peaks(name):
    *unlucky, best = runs = example(name)
    assert min(np.diff(sorted(run.log_likelihood for run in runs))) > 10
    for run in unlucky:
        onward = emviz.fit(run.data, start=run.mixture, delta=1e-9, max_iter=5000)
        assert onward.log_likelihood < run.log_likelihood + 0.1 < best.log_likelihood


def test_collapse():
    free, tied, believed = example("collapse")
    assert (free[0].collapsed.any(), free[-1].collapsed.any(), tied[-1].collapsed.any()) == (
        False,
        True,
        False,
    )
    assert not any(now.collapsed.any() for now in believed)
    assert free.log_likelihood > emviz.fit("fifteen", 2).log_likelihood


def test_plateau():
    early, patient = example("plateau")
    assert early.stop == "converged"
    assert early.left_to_gain == pytest.approx(patient.log_likelihood - early.log_likelihood, abs=0.01)
    assert patient[len(early) - 1].log_likelihood == early.log_likelihood < patient.log_likelihood - 600


def test_wrong_k():
    few, many, right = example("wrong-k")
    assert many.log_likelihood > right.log_likelihood > few.log_likelihood
    assert right.bic == pytest.approx(emviz.select("article", range(1, 9), families="VVV").best.bic, abs=0.1)


def test_kmeans_fails_on_tilted_clusters():
    kmeans, em = example("kmeans")
    assert em.misclassified.mean() < 0.02
    assert min(kmeans.misclassified.mean(), emviz.fit(em.data, 2, method="kmeans").misclassified.mean()) > 0.3


def test_outliers():
    plain, robust = example("outliers")
    assert robust.misclassified.mean() < 0.05 < 0.2 < plain.misclassified.mean()


def test_missing():
    dropped, by_means, em = example("missing")
    truth = em.data.truth
    misses = [np.abs(run.mixture.means - truth.means).max() for run in (dropped, by_means, em)]
    assert misses[2] < 0.3 < 0.5 < min(misses[:2])


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_legible(name):
    frame(emviz.example(name), title=EXAMPLES[name].title).assert_readable(whole=True)


def test_the_commands(tmp_path, capsys):
    cli.main(["example", "collapse", "-o", str(tmp_path / "a.html")])
    assert "remedy: one variance" in (tmp_path / "a.html").read_text("utf-8")
    cli.main(["plot", "tilted", "-k", "3", "--versus", "method=em,kmeans", "-o", str(tmp_path / "b.pdf")])
    assert "method = kmeans" in pypdf.PdfReader(tmp_path / "b.pdf").pages[0].extract_text()
    assert "no point reassigned" in capsys.readouterr().out
