"""Tables that mean more than they say: coded classes, shares, heads and tails, True and False."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import emviz

RANDOM = np.random.default_rng(0)
CODES = np.arange(90) % 3
POINTS = (RANDOM.normal(size=(90, 2)) + 8 * np.eye(3, 2)[CODES]).round(3)
PARTLY = np.where(np.arange(90) < 9, CODES, -1)


@pytest.fixture
def saved(tmp_path):
    def saved(*columns, header=False):
        table = pd.concat(map(pd.DataFrame, columns), axis=1)
        table.to_csv(tmp_path / "t.csv", index=False, header=header)
        return tmp_path / "t.csv"

    return saved


@pytest.mark.parametrize(
    "codes", [CODES, CODES + 1, 10.0 * CODES, np.arange(90) % 10, np.arange(90) % 5 - 2, CODES % 2 * 2 - 1]
)
@pytest.mark.parametrize("header", [False, ["z", "a", "b"], ["b", "a", "weight"]])
@pytest.mark.parametrize("first", [True, False])
def test_coded_classes_are_known_by_their_values_and_their_place(saved, codes, header, first):
    data = emviz.load(saved(*((codes, POINTS) if first else (POINTS, codes)), header=header))
    assert_array_equal(data.points, POINTS)
    assert_array_equal(data.classes, codes)


@pytest.mark.parametrize("first", [True, False])
def test_row_numbers_and_remarks_do_not_hide_coded_classes(saved, first):
    inner = (CODES, POINTS) if first else (POINTS, CODES)
    data = emviz.load(
        saved(np.arange(90), *inner, [f"seen {n}" for n in range(90)], header=[*"nabc", "remark"])
    )
    assert_array_equal(data.points, POINTS)
    assert_array_equal(data.classes, CODES)


def test_an_accent_is_the_same_however_it_is_stored():
    assert emviz.load([1, 2, 3], classes=["é", "e\u0301", "é"]).classes.tolist() == ["é"] * 3


@pytest.mark.parametrize(
    "columns",
    [
        (POINTS[:29], CODES[:29]),
        (POINTS[:, 0], CODES, POINTS[:, 1]),
        (POINTS, np.arange(90) % 11),
        (POINTS, np.r_[CODES[1:], 7]),
        (POINTS[:, 0], POINTS[:, 1].round(), CODES),
        (POINTS, CODES, np.repeat(["ill", "well"], 45)),
    ],
    ids=[
        "few rows",
        "in the middle",
        "eleven values",
        "one does not recur",
        "beside whole numbers",
        "before classes",
    ],
)
def test_other_whole_numbers_are_measurements(saved, columns):
    assert emviz.load(saved(*columns)).points.shape[1] == 3


def test_coded_classes_are_fitted_if_they_are_asked_for(saved):
    assert_array_equal(emviz.load(saved(POINTS, CODES), columns=[0, 1, 2]).points[:, 2], CODES)


@pytest.mark.parametrize(("header", "name"), [(["x_1", "x_2", "z"], "z"), (False, "x3")])
def test_minus_one_is_no_label_and_the_advice_can_be_followed(saved, command, header, name):
    data = emviz.load(saved(POINTS, PARTLY, header=header))
    assert data.classes.tolist() == [*"012012012", *[""] * 81]
    assert f"give --known {name}" in data.report()
    assert emviz.grow(data).mixture.k == 3
    assert_array_equal(emviz.fit(data, known=name)[-1].responsibilities[:9], np.eye(3)[CODES[:9]])
    status, out, _ = command(f"fit t.csv --known {name}")
    assert status == 0
    assert "known     9 points" in out
    assert "points without a label: 81" in out


HEADS = np.array([3, 9, 10, 4, 5, 11, 8])


@pytest.mark.parametrize(
    "fitter", [emviz.grow, emviz.select, lambda data, **more: emviz.fit(data, 2, **more)]
)
@pytest.mark.parametrize("more", [{}, {"sixes": [0, 1, 2, 1, 2, 0, 5]}])
def test_heads_and_tails_get_a_question(fitter, more):
    with pytest.raises(ValueError, match=r"heads and tails always sum to the 12 trials.*columns"):
        fitter({"heads": HEADS, "tails": 12 - HEADS} | more, density="binomial", trials=12)


def test_rounds_and_tosses_are_no_coins():
    table, coins = {"round": range(1, 8), "heads": HEADS}, {"density": "binomial", "trials": 12}
    assert emviz.fit(table, 2, **coins).data.columns == ("heads",)
    with pytest.raises(ValueError, match=r"tosses is always the 12 trials.*columns='heads'"):
        emviz.fit(table | {"tosses": [12] * 7}, 2, **coins)


def test_the_answer_about_heads_and_tails_is_taken():
    table, coins = {"heads": HEADS, "tails": 12 - HEADS}, {"density": "binomial", "trials": 12}
    heads = emviz.fit(emviz.load(table, columns="heads"), 2, **coins)
    assert_array_equal(heads.mixture.means, emviz.fit(HEADS, 2, **coins).mixture.means)
    assert emviz.fit(emviz.load(table, columns=[0, 1]), 2, **coins).mixture.d == 2
    assert emviz.fit(table, 2, density="binomial", trials=13).mixture.d == 2


SHARES = np.array([2, 7, 15, 18, 11, 6, 9, 14, 12, 6]) / 100


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("share", SHARES),
        ("w", SHARES),
        ("p", 1.03 * SHARES),
        ("%", 100 * SHARES),
        ("Percentage of all", 100 * SHARES),
        ("percent", 100 * SHARES),
        ("density", SHARES / 2.5),
    ],
)
def test_a_table_of_shares_gets_the_question_of_a_frequency_table(saved, name, values):
    path = saved(150 + 2.5 * np.arange(10), values, header=["height", name])
    with pytest.raises(ValueError, match=f"frequency table.*counts='{name}'"):
        emviz.load(path)
    assert emviz.load(path, columns=[0, 1]).points.shape == (10, 2)


@pytest.mark.parametrize(
    "more",
    [
        {"percent": (100 * SHARES).round()},
        {"Rel. frequency": SHARES, "Cumulative frequency": (300 * SHARES).round().cumsum()},
        {"cum %": 100 * SHARES.cumsum()},
    ],
)
def test_shares_and_sums_beside_counts_are_no_measurements(more):
    table = {"goals": np.arange(10), "freq": (300 * SHARES).round()} | more
    with pytest.raises(ValueError, match=r"frequency table.*counts='freq'"):
        emviz.load(table)
    data = emviz.load(table, counts="freq")
    assert (data.columns, len(data)) == (("goals",), 300)
    assert "shares or sums of the counts" in data.report()


def test_true_and_false_alone_or_chosen_are_fitted(saved):
    bits = RANDOM.integers(0, 2, (40, 3))
    assert_array_equal(emviz.load(saved(bits.astype(bool), header=["q1", "q2", "q3"])).points, bits)
    path = saved(bits[:, 0], bits[:, 1] == 1, POINTS[:40, 0], header=["a", "b", "age"])
    assert_array_equal(emviz.load(path, columns=["a", "B"]).points, bits[:, :2])


@pytest.mark.parametrize("row", ["absent,absent", "<0.1,<0.2", ",absent"])
def test_a_first_row_of_words_does_not_replace_the_header(tmp_path, row):
    (path := tmp_path / "t.csv").write_text(f"x,y\n{row}\n" + "".join(f"{a},{b}\n" for a, b in POINTS[:20]))
    with pytest.raises(ValueError, match="line 2"):
        emviz.load(path)


def test_true_and_false_beside_0_and_1_are_fitted(saved):
    bits = RANDOM.integers(0, 2, (40, 4))
    table = pd.DataFrame(bits, columns=[*"abcd"]).astype({"b": bool, "d": bool})
    for source in (table, table.to_dict("list"), saved(table, header=True)):
        assert_allclose(emviz.fit(source, 1, density="bernoulli").mixture.means, [bits.mean(axis=0)])
    assert emviz.load(table.assign(a=POINTS[:40, 0])).columns == ("a", "c")


@pytest.mark.parametrize("header", ["x,y\n", ""])
@pytest.mark.parametrize("word", ["oops", "1.5.2", "O.5"])
def test_a_word_in_the_first_row_is_an_error_as_in_any_other(tmp_path, header, word):
    rows = "".join(f"{a},{b}\n" for a, b in POINTS[:20])
    (path := tmp_path / "t.csv").write_text(f"{header}1.25,{word}\n{rows}")
    with pytest.raises(ValueError, match=f"line {1 + bool(header)}.*{word}"):
        emviz.load(path)
