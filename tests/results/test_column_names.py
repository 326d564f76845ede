"""Columns go by their names: in `predict`, in a start, in a held-out file and as known labels."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import emviz

POINTS = emviz.load("faithful").points
FRAME = pd.DataFrame(POINTS, columns=["eruptions", "waiting"])
TURNED = FRAME[["waiting", "eruptions"]]
RUN = emviz.fit("faithful", 2)
USES = ["predict", "predict_proba", "score_samples"]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    "table",
    [
        TURNED,
        TURNED.set_axis([" WAITING", "Eruptions "], axis=1),
        TURNED.assign(ranger="Kim"),
        TURNED.to_dict("list"),
        TURNED.to_records(index=False),
        pa.table(TURNED.to_dict("list")),
        pd.DataFrame(POINTS),
    ],
    ids=["turned", "letter case", "one more", "dict", "records", "Arrow", "no names"],
)
def test_new_points_go_by_name(use, table):
    assert_array_equal(getattr(RUN.mixture, use)(table), getattr(RUN.mixture, use)(POINTS))


@pytest.mark.parametrize(
    "use",
    [
        *(getattr(RUN.mixture, name) for name in USES),
        lambda table: emviz.fit(table, start=RUN.mixture),
        lambda table: emviz.fit("faithful", start=table.iloc[:2]),
        lambda table: emviz.fit("faithful", 2, held_out=table),
    ],
)
def test_other_names_are_refused_and_both_sets_are_named(use):
    with pytest.raises(ValueError, match=r"(?=.*wait, eruptions)(?=.*eruptions, waiting)"):
        use(TURNED.set_axis(["wait", "eruptions"], axis=1))


def test_a_start_goes_by_name():
    run = emviz.fit(TURNED, start=RUN.mixture)
    assert_allclose(run[0].mixture.means, RUN.mixture.means[:, ::-1])
    assert_allclose(run[0].mixture.covariances, RUN.mixture.covariances[:, ::-1, ::-1])
    assert_allclose(run.mixture.weights, [0.356, 0.644], atol=0.001)
    assert_array_equal(emviz.fit("faithful", start=TURNED.iloc[:2])[0].mixture.means, POINTS[:2])


def test_means_in_a_table_bring_their_names():
    start = emviz.Mixture([1, 1], TURNED.iloc[:2], [np.diag([30, 1])] * 2)
    assert_array_equal(emviz.fit("faithful", start=start)[0].mixture.means, POINTS[:2])


def test_noise_without_its_box_is_refused():
    with pytest.raises(ValueError, match="needs its box"):
        emviz.Mixture([0.9], [0], [1], noise=0.1)


@pytest.fixture
def table(tmp_path):
    """Rows of a, b, c and a count n. One row lacks its c."""
    rows = np.c_[np.random.default_rng(0).normal(size=(12, 3)).round(2), 1 + np.arange(12) % 4]
    rows[5, 2] = np.nan
    pd.DataFrame(rows, columns=[*"abcn"]).to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    return tmp_path / "t.csv", np.delete(rows, 5, axis=0)


@pytest.mark.parametrize("header", [True, False])
def test_a_held_out_file_is_read_as_the_data_were(table, header):
    path, rows = table
    if not header:
        path.write_text(path.read_text().partition("\n")[2])
    counted = emviz.fit(emviz.load(path, counts=3), 1, held_out=path)
    assert_array_equal(counted[0].held_out_points, np.repeat(rows[:, :3], rows[:, 3].astype(int), axis=0))
    chosen = emviz.fit(emviz.load(path, columns=[2, 0]), 1, held_out=path)
    assert_array_equal(chosen[0].held_out_points, rows[:, [2, 0]])
    assert "in the held-out points, rows left out for an empty or NA cell: 1" in chosen.data.notes


@pytest.mark.parametrize("source", ["file", "dict"])
def test_a_held_out_table_has_its_counts_and_loses_no_row_to_another_column(table, source):
    path, rows = table
    data = emviz.load(path if source == "file" else dict(zip("abcn", rows.T, strict=True)), counts="n")
    unseen = pd.DataFrame(rows, columns=[*"abcn"]).assign(age=[np.nan, *np.linspace(20, 60, 10)])
    assert_array_equal(emviz.fit(data, 1, held_out=unseen)[0].held_out_points, data.points)
    assert_array_equal(emviz.fit(data, 1, held_out=unseen[[*"cba"]])[0].held_out_points, rows[:, :3])
    with pytest.raises(ValueError, match="no column 'n', which holds the data's counts"):
        emviz.fit(data, 1, held_out=unseen.rename(columns={"n": "times"}))


def test_the_command_line_reads_a_held_out_file_as_the_data(table, command):
    status, out, _ = command("fit t.csv -k 1 --counts n --held-out t.csv")
    assert status == 0
    assert "in the held-out points, rows left out" in out


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_known_points_are_never_held_out(share):
    iris, known = emviz.load("iris"), np.full(150, -1)
    known[[0, 50, 100]] = 0, 1, 2
    run = emviz.fit(iris, 3, known=known, held_out=share, family="EII")
    assert len(run.data) == round(150 * (1 - share))
    for j, point in enumerate(iris.points[[0, 50, 100]]):
        assert run[-1].responsibilities[(run.data.points == point).all(axis=1), j].tolist() == [1]


def test_too_few_unknown_points_to_hold_out():
    with pytest.raises(ValueError, match="known points are never set aside"):
        emviz.fit("iris", 3, known=1.0, held_out=0.2)


def test_known_and_classes_both_hold(tmp_path, command):
    iris = emviz.load("iris")
    lab = np.where(np.arange(150) % 10, -1, np.arange(150) // 50)
    pd.DataFrame(iris.points).assign(lab=lab, species=iris.classes).to_csv("t.csv", index=False)
    status, out, _ = command("fit t.csv --known lab --classes species --header")
    assert status == 0
    for words in ("classes: species", "the option known: lab", "versicolor", "known     15 points"):
        assert words in out
    assert f"{emviz.fit(iris, known=lab).log_likelihood:.3f}" in out
