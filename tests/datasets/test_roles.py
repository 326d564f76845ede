"""Which columns are measurements, identifiers, classes or counts; and missing values."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import emviz

RANDOM = np.random.default_rng(0)
HEIGHTS = RANDOM.normal(170, 9, 40).round(1)
WHOLE = RANDOM.choice(np.arange(100, 900), 40, replace=False)
CODES = np.arange(40) % 3


def beside_heights(name, values, **options):
    return emviz.load({"h": HEIGHTS, name: values}, **options)


@pytest.mark.parametrize(
    "name",
    [
        *("id", "ID", "customerid", "CUSTOMERID", "CustomerID", "ID_patient", "Patient Id"),
        *("idpatient", "IDNumber", "userid", "jobid", "videoid", "itemid", "subject.id"),
        *("id2", "uid", "Student no.", "номер"),
    ],
)
def test_names_of_identifiers(name):
    assert beside_heights(name, WHOLE).notes == (f"columns left out: {name} (identifiers or dates)",)
    assert beside_heights(name, WHOLE, columns=["h", name]).columns == ("h", name)


@pytest.mark.parametrize(
    "name",
    [
        *("lipid", "LIPID", "uric_acid", "Total Lipid", "thyroid", "humid", "valid"),
        *("paid", "bid", "mid", "grid", "fluid", "width", "idle"),
        *("humidity", "NO", "resid"),
    ],
)
def test_names_of_measurements(name):
    assert beside_heights(name, WHOLE).columns == ("h", name)


def test_counting_up_from_any_start():
    for counting in (np.arange(40) + 1001, np.arange(40) - 5, np.delete(np.arange(42), [7, 20])):
        assert beside_heights("subject", counting).columns == ("h",)
    assert emviz.load({"subject": RANDOM.permutation(40) + 1001, "h": HEIGHTS}).columns == ("h",)
    assert beside_heights("mass", np.sort(WHOLE)).columns == ("h", "mass")
    assert len(emviz.load({"age": np.arange(40)})) == 40


@pytest.mark.parametrize("name", ["class", "Label", "TARGET", "cluster", "true_label", "classId", "Group"])
def test_coded_classes(name):
    data = beside_heights(name, CODES)
    assert (data.columns, data.classes.tolist(), data.notes) == (
        ("h",),
        CODES.tolist(),
        (f"classes: {name}",),
    )
    fitted = beside_heights(name, CODES, columns=["h", name])
    assert (fitted.columns, fitted.classes) == (("h", name), None)
    assert beside_heights(name, HEIGHTS / 2).classes is beside_heights(name, WHOLE).classes is None


def test_what_else_has_few_whole_values():
    assert emviz.load({"h": HEIGHTS, "class size": CODES, "w": -HEIGHTS}).columns == ("h", "class size", "w")
    assert emviz.load({"x1": HEIGHTS, "x2": WHOLE, "y": CODES}).columns == ("x1", "x2")
    assert emviz.load({"x": HEIGHTS, "y": CODES, "z": WHOLE}).columns == ("x", "y", "z")
    both = emviz.load({"sex": ["f", "m"] * 20, "h": HEIGHTS, "target": CODES, "cluster": CODES[::-1]})
    assert both.notes == (
        "columns left out: sex (mostly not numbers), cluster (class labels)",
        "classes: target",
    )
    assert emviz.load({"a": HEIGHTS[:5], "class": [1, 1, 2, 3, 3]}).columns == ("a",)
    assert emviz.load(np.column_stack([np.arange(40), CODES]), classes=1).points.shape == (40, 1)


TALLY = {"goals": np.arange(10), "freq": [12, 27, 31, 25, 14, 9, 5, 0, 2, 1]}


def test_a_frequency_table():
    with pytest.raises(ValueError, match="frequency table; give the option counts='freq'"):
        emviz.load(TALLY)
    data = emviz.load(TALLY | {"kind": list("ab") * 5}, counts="FREQ")
    assert np.bincount(data.points[:, 0].astype(int)).tolist() == TALLY["freq"]
    assert (data.columns, (data.classes == "a").sum()) == (("goals",), 12 + 31 + 14 + 5 + 2)
    assert emviz.load(TALLY, columns=["goals", "freq"]).points.shape == (10, 2)
    assert emviz.fit(emviz.load(TALLY, columns=["goals", "freq"]), 1).mixture.d == 2
    assert len(emviz.load([(1.5, 2), (2.5, 0), (4, 3)], counts=1)) == 5
    assert beside_heights("Frequency", WHOLE).columns == ("h", "Frequency")


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([1, 2.5], {}, "row 1, column 'n' is 2.5; counts must be whole"),
        ([1, -1], {}, "is -1; counts must be whole"),
        ([0, 0], {}, "add up to between 1 and 5,000,000"),
        ([1e300, 1e300], {}, "add up to between 1 and 5,000,000"),
        (["a", "b"], {}, "'n' is text"),
        ([1, 2], {"columns": ["x", "n"]}, "cannot be fitted too"),
    ],
)
def test_bad_counts(counts, options, message):
    with pytest.raises(ValueError, match=message):
        emviz.load({"x": [1.5, 2.5], "n": counts}, counts="n", **options)


def test_nan_leaves_a_row_out(tmp_path):
    frame = pd.DataFrame({"a": [*HEIGHTS, np.nan], "b": [*WHOLE, 5]})
    frame.to_csv(tmp_path / "t.csv", na_rep="NaN")
    np.savetxt(tmp_path / "t.txt", frame)
    np.save(tmp_path / "t.npy", frame)
    tables = [frame, frame.convert_dtypes(), frame.astype(object), frame["a"], pa.Table.from_pandas(frame)]
    for table in [*tables, *tmp_path.iterdir()]:
        data = emviz.load(table)
        assert_array_equal(data.points[:, 0], HEIGHTS)
        assert "rows left out for an empty or NA cell: 1" in data.notes


@pytest.mark.parametrize(
    "kind", [list, pd.Series, pd.Categorical, lambda labels: pa.array(labels, from_pandas=True)]
)
@pytest.mark.parametrize(("labels", "names"), [(["a", "b"], ["a", "b"]), ([1, 2], ["1", "2"])])
@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_missing_label_is_no_class(kind, labels, names, missing):
    column = kind([missing, missing, *labels * 19])
    for data in (beside_heights("label", column), emviz.load(HEIGHTS, classes=column)):
        assert (len(data), data.notes[-1]) == (40, "points without a label: 2")
        run = emviz.fit(data, 1)
        assert run.confusion() == [{"class": name, "1": 19} for name in names]
        assert run.misclassified.sum() == 19


def test_spellings_of_one_label():
    data = beside_heights("kind", ["red fox", "Red Fox", "red fox ", "redfox", "none"] * 8)
    assert data.classes[:5].tolist() == ["red fox"] * 4 + ["none"]
    assert data.notes[-1] == "labels read 'Red Fox' as 'red fox', 'redfox' as 'red fox'"
    genotypes = emviz.Dataset(HEIGHTS, classes=np.array(["AA", "Aa"] * 20))
    assert len(emviz.fit(genotypes, 1).confusion()) == 2


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_numpys_other_arrays():
    assert (
        emviz.load(np.matrix([HEIGHTS, WHOLE]).T, columns=np.array(1)).points[:, 0].tolist() == WHOLE.tolist()
    )


def test_an_arrow_table():
    table = pa.table({"h": HEIGHTS, "kind": pa.array(["p", "q"] * 20).dictionary_encode(), "w": WHOLE})
    for data in map(emviz.load, (table, table.to_batches()[0])):
        assert_array_equal(data.points, np.column_stack([HEIGHTS, WHOLE]))
        assert (data.columns, data.classes[1]) == (("h", "w"), "q")


class HasColumns:
    columns = 3


@pytest.mark.parametrize(
    "data",
    [
        {1, 2},
        iter([1, 2]),
        object(),
        HasColumns(),
        len,
        b"1,2",
        {"a": 1},
        [{"a": 1}],
        sparse.eye(3),
        [10**400],
        5,
    ],
    ids=lambda data: type(data).__name__,
)
def test_anything_else_is_a_value_error(data):
    with pytest.raises(ValueError, match=r"cannot read this|one value for each point"):
        emviz.load(data)


def images(levels, pixels=64):
    """Forty rows of pixels, of which the first and the last are nearly always background."""
    values = np.random.default_rng(1).integers(0, levels, (40, pixels))
    values[:, [0, -1]] = 0
    values[:2, [0, -1]] = 1
    return values


def load_rows(path, rows, header=""):
    np.savetxt(path / "wide.csv", rows, fmt="%d", delimiter=",", header=header, comments="")
    return emviz.load(path / "wide.csv")


@pytest.mark.parametrize("place", ["first", "last"])
@pytest.mark.parametrize(
    ("pixels", "labels"),
    [(images(2), CODES), (images(256), CODES), (images(2), CODES % 2), (images(2, 70), CODES)],
    ids=["black and white", "grey", "two classes", "not square"],
)
def test_labels_beside_the_pixels_of_a_wide_table(tmp_path, pixels, labels, place):
    data = load_rows(tmp_path, np.c_[labels, pixels] if place == "first" else np.c_[pixels, labels])
    assert_array_equal(data.points, pixels)
    assert_array_equal(data.classes, labels)
    assert "is a measurement, name the columns to fit" in data.report()


def test_labels_of_a_wide_table_under_any_name(tmp_path):
    header = ",".join(["id", *(f"pixel{n}" for n in range(64)), "digit"])
    data = load_rows(tmp_path, np.c_[np.arange(40), images(256), CODES], header)
    assert len(data.columns) == 64
    assert "classes: digit" in data.notes


@pytest.mark.parametrize(
    "rows",
    [
        images(2),
        images(2, 65),
        np.random.default_rng(2).integers(1, 6, (40, 65)),
        np.c_[CODES, images(2, 16)],
    ],
    ids=["no labels", "one pixel too many", "65 ratings", "not wide"],
)
def test_a_wide_table_keeps_a_column_that_is_like_the_others(tmp_path, rows):
    data = load_rows(tmp_path, rows)
    assert_array_equal(data.points, rows)
    assert data.classes is None


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("labelled", [False, True])
def test_a_first_row_that_counts_the_columns_is_a_header(tmp_path, index, first, labelled):
    pixels = images(2, 10)
    frame = pd.DataFrame(pixels, columns=range(first, first + 10))
    (frame.assign(label=CODES) if labelled else frame).to_csv(tmp_path / "counted.csv", index=index)
    data = emviz.load(tmp_path / "counted.csv")
    assert_array_equal(data.points, pixels)
    assert data.columns == tuple(map(str, frame.columns))


@pytest.mark.parametrize("spelling", ["%.1f", "%.18e"])
def test_columns_may_be_counted_in_any_spelling(tmp_path, spelling):
    np.savetxt(tmp_path / "counted.txt", np.r_[[range(10)], images(2, 10)], fmt=spelling)
    assert_array_equal(emviz.load(tmp_path / "counted.txt").points, images(2, 10))


def test_a_first_row_that_counts_may_be_a_point(tmp_path):
    narrow = np.r_[[range(4)], images(5, 4)]
    assert_array_equal(load_rows(tmp_path, narrow).points, narrow)
    rankings = [np.roll(np.arange(1, 11), 3 * n) for n in range(8)]
    assert_array_equal(load_rows(tmp_path, rankings).points, rankings)
    sideways = np.array([np.arange(40), WHOLE])
    assert_array_equal(load_rows(tmp_path, sideways).points, sideways.T)
    load_rows(tmp_path, np.r_[[range(10)], images(2, 10)])
    assert len(emviz.load(tmp_path / "wide.csv", header=False)) == 41


def test_many_counted_columns_go_by_their_order():
    pixels = images(2, 120)
    named = pd.DataFrame(pixels).add_prefix("pixel")
    run = emviz.fit(named, k=1, density="bernoulli")
    assert len(run.mixture.predict(pd.DataFrame(pixels))) == 40
