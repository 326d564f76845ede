"""Data as users hand them over."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import emviz

FAITHFUL = emviz.load("faithful")
POINTS = FAITHFUL.points[:40]
CLEAN = "eruptions,waiting\n" + "".join(f"{a:g},{b:g}\n" for a, b in POINTS)
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(saved_as))
        return emviz.load(path, **options)

    return read


def test_built_in_sets():
    iris = emviz.load("Iris")
    assert_allclose(FAITHFUL.points.mean(axis=0), [3.487783, 70.897059], atol=1e-6)  # R's colMeans
    assert_allclose(iris.points.mean(axis=0), [5.843333, 3.057333, 3.758, 1.199333], atol=1e-6)
    assert sorted(set(iris.classes)) == ["setosa", "versicolor", "virginica"]
    assert all(emviz.load(name).source for name in emviz.datasets.BUILT_IN)
    assert emviz.load("iris", columns=["PETAL length", 3]).columns == ("petal length", "petal width")


def test_arrays_lists_and_frames():
    assert emviz.load([1, 2, 3]).points.shape == (3, 1)
    assert emviz.load(np.arange(40).reshape(2, 20).T).columns == ("x1", "x2")
    assert emviz.load(pd.Series([1.5, 2], name="mass")).columns == ("mass",)
    frame = pd.DataFrame({"id": range(40), "a": POINTS[:, 0], "b": POINTS[:, 1], "kind": ["p", "q"] * 20})
    frame["day"] = pd.date_range("2020-01-01", periods=40)
    for table in (frame, frame.convert_dtypes(), frame.to_dict("list")):
        data = emviz.load(table)
        assert data.columns == ("a", "b")
        assert_array_equal(data.points, POINTS)
        assert data.classes[:2].tolist() == ["p", "q"]
        assert "columns left out: id (identifiers or dates), day (mostly not numbers)" in data.notes
    assert emviz.fit(frame, 2).data.columns == ("a", "b")


def test_classes_are_not_fitted():
    data = emviz.load([(1.5, 2, 0), (2.5, 3, 1)], classes=2)
    assert (data.points.shape, data.classes.tolist()) == ((2, 2), [0, 1])


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "aligned with spaces": "".join("  {:>9}   {:>7}\n".format(*row.split(",")) for row in [HEADER, *ROWS]),
    "spaces round values": CLEAN.replace(",", " , "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "title": "Old Faithful, August 1985, by day\n\n" + CLEAN,
    "padded title": "Old Faithful,\nYear,1985\n,\n" + CLEAN,
    "comments": "# made by hand\n% and checked\n" + CLEAN + "# the end\n",
    "a total": CLEAN + f"{POINTS[:, 0].sum():g},{POINTS[:, 1].sum():g}\n",
    "summaries": f"id,{HEADER}\n"
    + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS))
    + "\nMean,3.4,70\nSD,1,13\n",
    "a source": CLEAN + "Source: a survey, 1985\n",
    "labels with #": f"tag,{HEADER}\n" + "".join(f"#{n}f,{row}\n" for n, row in enumerate(ROWS)),
    "a row commented out": CLEAN + "#3.6,79\n",
    "errors of a spreadsheet": CLEAN + "#DIV/0!,70\n3.5,#VALUE!\n",
    "notes beside": "\n".join(
        [HEADER + ",,,", ROWS[0] + ",,mean,3.4", ROWS[1] + ",,sd,1.1", *(row + ",,," for row in ROWS[2:])]
    ),
    "a value missing between spaces": "\n".join([HEADER, "3.5", *ROWS]).replace(",", " "),
    "remarks after values": CLEAN.replace(",", " ").replace("54\n", "54 # check\n"),
    "shuffled row numbers": f"X,{HEADER}\n"
    + "".join(f"{7 * n % 40 + 1},{row}\n" for n, row in enumerate(ROWS)),
    "blank rows": CLEAN.replace("\n", "\n\n,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "quoted": "".join(
        '"{}","{}"\n'.format(*row.replace(".", "|").split(",")) for row in [HEADER, *ROWS]
    ).replace("|", ","),
    "R row names": '"eruptions" "waiting"\n'
    + "".join(f'"{n + 1}" {row.replace(",", " ")}\n' for n, row in enumerate(ROWS)),
    "pandas index": f",{HEADER}\n" + "".join(f"{3 * n},{row}\n" for n, row in enumerate(ROWS)),
    "dates": f"day,{HEADER}\n" + "".join(f"{n % 9 + 1}.08.1985,{row}\n" for n, row in enumerate(ROWS)),
}


@pytest.mark.parametrize("layout", SAME_TABLE)
def test_a_table_as_people_save_it(read, layout):
    data = read(SAME_TABLE[layout])
    assert data.columns == ("eruptions", "waiting")
    assert_array_equal(data.points, POINTS)
    assert data.classes is None


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "\n".join(["40,2", *ROWS]),
        "# Created by Octave\n# name: X\n# rows: 40\n# columns: 2\n"
        + "".join(f" {a} {b}\n" for a, b in POINTS),
        "".join(f"{a:.18e} {b:.18e}\n" for a, b in POINTS),
        pd.DataFrame(POINTS).to_csv(),
        pd.DataFrame(POINTS).to_csv(index=False),
    ],
    ids=["no header", "size line", "Octave", "savetxt", "pandas", "pandas without index"],
)
def test_a_table_without_names(read, text):
    assert_array_equal(read(text).points, POINTS)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-16", ("длина", "等待")),
        ("cp1251", ("длительность извержения", "время ожидания")),
        ("cp950", ("噴發持續時間", "等待時間")),
    ],
)
def test_encodings(read, encoding, names):
    text = "\n".join([",".join(names), *ROWS])
    assert read(text, encoding).columns == read(text, encoding, encoding=encoding).columns == names


def test_headers_that_do_not_look_like_one(read):
    years = read("\n".join(["country,2019,2020", *(f"c{n},{row}" for n, row in enumerate(ROWS))]))
    commented = read("\n".join(["# of visits,spend", *ROWS]))
    saved_by_numpy = read("\n".join(["# a b", *ROWS]).replace(",", " "))
    with_units = read("\n".join([HEADER, "min,[min]", *ROWS]))
    assert years.columns == ("2019", "2020")
    assert commented.columns == ("# of visits", "spend")
    assert saved_by_numpy.columns == ("a", "b")
    assert with_units.columns == ("eruptions (min)", "waiting (min)")
    for data in (years, commented, saved_by_numpy, with_units):
        assert_array_equal(data.points, POINTS)


def test_a_row_that_may_be_a_header_needs_an_option(read):
    text = "400,450,500\n" + "0.5,0.25,1.5\n" * 9
    with pytest.raises(ValueError, match="line 1 may be a header or a point"):
        read(text)
    assert read(text, header=True).columns == ("400", "450", "500")
    assert len(read(text, header=False)) == 10
    assert len(read("1990;1995\n" + "1961;2003\n" * 9)) == 10


def test_a_named_column_that_counts_the_rows_is_reported(read):
    text = "dose,response\n" + "".join(f"{n + 1},{n * n}.5\n" for n in range(12))
    assert "columns left out: dose (identifiers or dates)" in read(text).notes
    assert read(text, columns=["dose", "response"]).points.shape == (12, 2)


def test_a_class_called_average_is_no_summary(read):
    text = "grade,a\n" + "good,1.5\naverage,2.5\n" * 4
    assert len(read(text)) == 8
    assert len(read("grade,a\npoor,1.5\nfair,2\naverage,3\ngood,4\nbest,5\n")) == 5
    assert "lines left out under the table, as summaries: 10" in read(text + "Total,16\n").notes


def test_signs_and_thousands(read):
    text = "a;b\n−1,5;1.234,5\n2;1 000\n" + "0,25;7\n" * 20
    assert read(text).points[:3].tolist() == [[-1.5, 1234.5], [2, 1000], [0.25, 7]]
    assert read("a\n３．６\n－２\n", encoding="utf-8").points.tolist() == [[3.6], [-2]]


@pytest.mark.parametrize("header", ["", "a;b\n", "длина;ширина\n"])
def test_a_unicode_minus_however_rare(read, header):
    random = np.random.default_rng(0)
    for mean in np.linspace(-3, 8, 25):
        points = random.normal(mean, 3, (20, 2)).round(2)
        text = header + "".join(f"{a};{b}\n" for a, b in points).replace("-", "−")
        assert_array_equal(read(text).points, points)


def test_rows_with_blanks_are_counted(read):
    data = read("\n".join([HEADER, "NA,70", *ROWS, "3.5,", "3.5"]))
    assert_array_equal(data.points, POINTS)
    assert data.notes[0] == "rows left out for an empty or NA cell: 3"


def test_two_readings_need_an_option(read):
    text = "3,6\n1,8\n4,25\n"
    with pytest.raises(ValueError, match=r"decimal=',' for one or delimiter=',' for two"):
        read(text)
    assert read(text, decimal=",").points.tolist() == [[3.6], [1.8], [4.25]]
    assert read(text, delimiter=",").points.tolist() == [[3, 6], [1, 8], [4, 25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1.8,54", "1.8,fifty"), "line 3, column 'waiting': 'fifty' is not a number"),
        (CLEAN.replace("3.6,79", "about 3,79"), "line 2, column 'eruptions': 'about 3' is not a number"),
        (CLEAN.replace("1.8,54", "1.8,-inf"), "line 3, column 'waiting' is infinity"),
        (CLEAN.replace("1.8,54", "1,8,54"), "line 3 has 3 cells"),
        ("a\tb\n1,234\t5\n2,345\t6\n", "decimal comma or a thousands comma"),
        ("a;b\n845;7\n1.313;6\n", "decimal point or a thousands point"),
        ("a;b\n845;7\n1,313;6\n", "decimal comma or a thousands comma"),
        ("height, cm\n160,63\n171,5\n", "may be one column with decimal commas"),
        ("a,b\n160,63,54,34\n171,5,60,2\n", "2 names over 4 cells"),
        (CLEAN.replace("1.8,54", "1.8,\0"), "line 3 holds a NUL"),
        ("", "no rows of numbers"),
        ("a,b\n", "no rows of numbers"),
    ],
)
def test_a_bad_file_names_the_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("faithfull", "unknown data set 'faithfull'; give a file's path, or one of article"),
        ([], "no points"),
        ([[1, 2], [3]], "all of one length"),
        ([[1, 2], [3, np.nan]], "row 1, column 'x2' is NaN"),
        (np.ma.masked_equal([1, 2], 2), "is NaN"),
        (pd.DataFrame({"a": [1, np.inf]}), "row 1, column 'a' is infinity"),
        (np.array([1j]), "real numbers"),
        (np.zeros((2, 2, 2)), "one row a point"),
        (None, "cannot read this NoneType"),
    ],
)
def test_bad_data_name_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        emviz.load(data)
