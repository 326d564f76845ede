"""Model choice, against mclust 6.0.0 and mixtools 2.0.0."""

import json
from functools import cache

import numpy as np
import pytest
from awkward import mistyped, three
from numpy.testing import assert_allclose
from oracles import same_partition

import emviz
from emviz import cli

selected = cache(emviz.select)


def test_iris_with_three_components():
    best = selected("iris", 3).best
    assert (best.family, best.mixture.k) == ("VEV", 3)
    assert best.log_likelihood == pytest.approx(-186.074, abs=2e-3)
    assert best.bic == pytest.approx(-562.552, abs=4e-3)
    rows = [list(row.values()) for row in best.confusion()]
    assert rows == [["setosa", 50, 0, 0], ["versicolor", 0, 45, 5], ["virginica", 0, 0, 50]]
    assert best.data.classes[best.misclassified].tolist() == ["versicolor"] * 5
    assert "<td>versicolor</td><td>0</td><td>45</td><td>5</td>" in best.confusion()._repr_html_()


def test_the_full_sweep_on_iris():
    selection = emviz.select("iris")
    best = selection.best
    assert selection.ks == list(range(1, 10))
    assert (best.family, best.mixture.k) == ("VEV", 2)
    assert best.bic == pytest.approx(-561.728, abs=2e-3)


@pytest.mark.parametrize(("name", "mclust"), [("faithful", -2314.316), ("galaxies", -446.983)])
def test_a_full_sweep_is_no_worse_than_mclusts(name, mclust):
    best = emviz.select(name).best
    assert best.bic >= mclust - 0.05
    assert not best[-1].collapsed.any()


def test_every_entry_is_the_bic_of_a_real_run():
    selection = selected("iris", 3)
    for model in selection.models:
        run = selection.run(model.k, model.family)
        assert (run.family, run.stop) == (model.family, "converged")
        assert run.bic == pytest.approx(selection.table()[0][model.family], abs=1e-3)
    assert selection.ranking()[0]["family"] == "VEV"


def test_large_data_are_judged_on_all_their_points():
    points = np.random.default_rng(0).normal(np.arange(12_000) % 2 * 5, 1)
    selection = emviz.select(points, k=[1, 2, 3], max_iter=40)
    assert (selection.best.family, selection.best.mixture.k) == ("E", 2)
    assert selection.ranking()[0]["bic"] == pytest.approx(selection.best.bic)


def test_too_many_parameters_leave_a_blank():
    selection = emviz.select(three()[::25], k=[1, 2, 13], families=["EII", "full"])
    assert [[row[name] is None for name in ("EII", "VVV")] for row in selection.table()] == [
        [False, False],
        [False, False],
        [True, True],
    ]
    with pytest.raises(ValueError, match="VVV with k = 13 is blank"):
        selection.run(13, "VVV")
    with pytest.raises(ValueError, match="every model has too many parameters"):
        emviz.select([(0, 1), (2, 3)])


def test_a_spike_on_repeated_rows_never_wins():
    points = np.random.default_rng(0).normal(size=(120, 4))
    points[:5] = points[0]
    spiked = emviz.fit(points, start=(np.arange(120) < 5).astype(int), family="VII")
    assert spiked[-1].has_spike
    assert emviz.select(points, k=range(1, 6), families=["VII", "VVI", "VVV"]).best.mixture.k == 1


def test_a_far_outlier_is_no_spike():
    best = emviz.select(mistyped(), k=range(1, 6), families=["VII", "VVV"]).best
    assert sorted(np.bincount(best.labels)) == pytest.approx([1, 100, 100, 100], abs=2)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x * [1e-9, 1e9],
        lambda x: x + 1e9,
        np.float32,
        lambda x: np.column_stack([x, np.full(300, 7)]),
        lambda x: np.column_stack([x, 2.5 * x[:, 0]]),
        lambda x: x + 1e6 * (np.arange(300) // 100)[:, None],
    ],
    ids=["units", "offset", "float32", "constant", "multiple", "far apart"],
)
def test_awkward_data(change):
    best = emviz.select(change(three()), k=[2, 3, 4], max_iter=60).best
    assert same_partition(best.labels, np.arange(300) // 100)


def test_the_5000_draws_give_back_their_parameters():
    mixture = emviz.fit("draws", 2, delta=1e-6).mixture
    # Three standard errors, with room for the overlap.
    assert_allclose(mixture.weights, [0.6, 0.4], atol=0.025)
    assert_allclose(mixture.means[:, 0], [-2, 3], atol=0.15)
    assert_allclose(np.sqrt(mixture.covariances[:, 0, 0]), [2, 1], rtol=0.06)


def test_waiting_times_agree_with_mixtools():
    run = emviz.fit(emviz.load("faithful", columns="waiting"), 2, delta=1e-9)
    assert_allclose(run.mixture.weights, [0.36088609, 0.63911391], atol=1e-6)
    assert_allclose(run.mixture.means[:, 0], [54.614857, 80.091070], atol=1e-4)
    assert_allclose(np.sqrt(run.mixture.covariances[:, 0, 0]), [5.871220, 5.867734], atol=1e-4)
    assert run.log_likelihood == pytest.approx(-1034.00175, abs=1e-5)


def test_the_command(capsys, tmp_path):
    cli.main(["select", "iris", "-k", "3", "-o", str(tmp_path / "bic.png")])
    out = capsys.readouterr().out
    assert "family    VEV" in out
    assert "versicolor  0   45  5" in out
    assert (tmp_path / "bic.png").exists()
    cli.main(["select", "galaxies", "-k", "1,3-4", "--families", "V", "--json"])
    assert [model["k"] for model in json.loads(capsys.readouterr().out)["models"]] == [1, 3, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": []}, "nothing to compare"),
        ({"k": range(10**9)}, "k must be"),
        ({"families": "X"}, "unknown family"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        emviz.select("iris", **options)
