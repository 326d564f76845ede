"""Reading data with gaps: the options `missing` and `na`."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import emviz
from emviz import cli

nan = np.nan
POINTS = [[1.5, 2, nan], [2.5, nan, nan], [nan, 1, nan], [4.5, 5, 7], [5.5, 3, nan], [6.5, 8, 9]]


@pytest.fixture
def file_with(tmp_path):
    def file_with(code):
        rows = [
            [code if np.isnan(x) else f"{x:g}" for x in row] + [str(n % 2)] for n, row in enumerate(POINTS)
        ]
        (path := tmp_path / "a.csv").write_text("\n".join(map(",".join, [["a", "b", "c", "label"], *rows])))
        return path

    return file_with


@pytest.mark.parametrize(
    ("code", "na"), [("", None), ("?", None), ("0", 0), ("-999", "-999"), ("-9", [0, -9])]
)
def test_a_code_is_a_gap_in_the_fitted_columns_alone(file_with, code, na):
    data = emviz.load(file_with(code), classes="label", na=na, missing=True)
    assert_array_equal(data.points, POINTS)
    assert data.classes.tolist() == [0, 1, 0, 1, 0, 1]
    assert data.report().count("missing values: 6, in 4 rows") == 1
    assert emviz.fit(data, 1, family="diag").data.report() == data.report()


def test_a_word_can_be_the_code(file_with):
    with pytest.raises(ValueError, match="is not a number"):
        emviz.load(file_with("lost"), columns=["a", "b"], missing=True)
    assert_array_equal(
        emviz.load(file_with("lost"), columns=["a", "b"], na="Lost", missing=True).points,
        np.array(POINTS)[:, :2],
    )


def test_without_the_option_rows_are_left_out_and_can_be_had_back(file_with):
    data = emviz.load(file_with(""), classes="label")
    assert data.points.shape == (4, 2)
    assert "NA cell: 2; the option missing keeps such rows" in data.report()
    assert_array_equal(emviz.fit(data, 1, family="diag", missing=True).data.points, POINTS)
    part = emviz.load(data, columns="b")
    assert len(emviz.fit(part, 1, missing=True).data) == 5


def test_an_array():
    assert_array_equal(emviz.load(POINTS, missing=True).points, POINTS)
    assert len(emviz.load(np.nan_to_num(POINTS), na=0)) == 2
    for points, options, cause in (
        (POINTS, {}, "or give missing=True"),
        ([[1, 0], [0, 2]], {"na": 0}, "keep such rows with the option missing"),
        ([[1, nan], [2, nan]], {"missing": True}, "column 'x2' has no values"),
        ([[1, np.inf], [2, nan]], {"missing": True}, "infinity"),
        (POINTS, {"na": {}}, "na must be"),
    ):
        with pytest.raises(ValueError, match=cause):
            emviz.load(points, **options)


def test_the_command_and_its_held_out_file(file_with, capsys):
    path = str(file_with("-999"))
    cli.main(
        [
            "fit",
            path,
            "-k",
            "1",
            "--family",
            "diag",
            "--na",
            "-999",
            "--missing",
            "--held-out",
            path,
            "--json",
        ]
    )
    fitted = json.loads(capsys.readouterr().out)
    assert fitted["means"][0] == pytest.approx(np.nanmean(POINTS, axis=0), abs=0.02)
    assert fitted["held_out"] == pytest.approx(fitted["log_likelihood"] / 6)


@pytest.mark.parametrize("code", [-999.9, 99999999, 1e30, np.float32(-9.9)])
def test_a_code_is_found_in_float32(code):
    coded = np.float32(np.nan_to_num(np.add(POINTS, 0.5), nan=code))
    coded[0, 0] = 0.5
    for data in (coded, pd.DataFrame(coded, columns=["a", "b", "c"])):
        assert_array_equal(np.isnan(emviz.load(data, na=code, missing=True).points), np.isnan(POINTS))
    assert not emviz.load([1, 2, 1e8], na=99999999, missing=True).has_gaps


@pytest.mark.parametrize("code", [-999, "lost"])
def test_a_fitted_mixture_reads_the_code_of_its_data(code):
    table = pd.DataFrame(POINTS, columns=["a", "b", "c"])[["a", "b"]]
    coded = table.astype(object).where(table.notna(), code)
    mixture = emviz.fit(emviz.load(coded, na=code, missing=True), 1, family="diag").mixture
    assert_array_equal(mixture.impute(coded), mixture.impute(table))
    assert_array_equal(mixture.score_samples(coded), mixture.score_samples(table))


def test_a_row_with_no_value_is_not_fitted_but_is_filled_in():
    data = emviz.load([[nan] * 3, *POINTS], missing=True)
    run = emviz.fit(data, 2, family="spherical")
    assert_array_equal(run.data.points, POINTS)
    assert "rows left out, with no value at all: 1" in run.data.notes
    assert run.mixture.impute(data)[0] == pytest.approx(run.mixture.weights @ run.mixture.means)
    assert len(run.mixture.predict(data)) == 7


def test_an_empty_row_near_the_end_costs_no_others(tmp_path):
    rows = [f"{n},{n % 7}.5,{n % 5}.5" for n in range(1, 41)]
    (path := tmp_path / "a.csv").write_text(
        "\n".join(["n,a,b", *rows[:36], ",,", *rows[36:], "Mean,3,2", ",,"])
    )
    data = emviz.load(path, missing=True)
    assert data.points.shape == (41, 2)
    assert np.isnan(data.points[36]).all()

    path.write_text("\n".join(["n,a,b", "0,,1.5", *rows[:36], ",,", *rows[36:]]))
    assert len(emviz.load(path)) == 40
    path.write_text("\n".join(["n,a,b", *rows, ",,", "taken by,Ann,", "on,Monday,"]))
    assert len(emviz.load(path, missing=True)) == 40


def test_between_spaces_a_short_row_is_reported(tmp_path):
    (path := tmp_path / "a.txt").write_text("a b\n1.5 2.5\n    3.5\n2.5 1.5\n4.5 0.5\n")
    assert "spaces do not tell which values they lack: 3" in emviz.load(path, missing=True).report()
