"""A built-in worked example replays as its source ran it."""

import json

import pytest
from exploring import Session
from numpy.testing import assert_allclose, assert_array_equal

import emviz


@pytest.fixture
def fitted(command):
    def fitted(line):
        status, out, err = command(f"fit {line} --json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return fitted


def test_the_coins_end_as_published(fitted):
    """Do and Batzoglou (2008) print 0.80 and 0.52."""
    found = fitted("coins")
    assert_allclose(found["means"], [[8.0], [5.2]], atol=0.05)
    assert found["weights"] == [0.5, 0.5]


def test_the_textbook_ends_as_published(fitted):
    """Deisenroth, Faisal and Ong, equation 11.57."""
    found = fitted("textbook")
    assert_allclose(found["means"], [[-2.75], [-0.50], [3.64]], atol=0.005)
    assert_allclose(found["weights"], [0.29, 0.28, 0.43], atol=0.005)


@pytest.mark.parametrize(
    ("name", "k", "start"), [("coins", 2, [6, 5]), ("textbook", 3, [-4, 0, 8]), ("digits", 3, None)]
)
def test_the_explorer_and_the_page_open_on_the_example(name, k, start):
    run = Session(name).state.run
    assert run[0].mixture.k == k
    assert start is None or run[0].mixture.means[:, 0].tolist() == start


@pytest.mark.parametrize(
    ("line", "run"),
    [
        ("coins -k 2", lambda: emviz.fit("coins", 2)),
        ("coins --rule bic", lambda: emviz.grow("coins")),
        ("textbook -k 2", lambda: emviz.fit("textbook", 2)),
        ("textbook --start 0,4", lambda: emviz.fit("textbook", start=[0, 4])),
        ("textbook --start random", lambda: emviz.fit("textbook", 3, start="random")),
        ("coins --trials 10", lambda: emviz.fit("coins", start=[6, 5], fixed="weights")),
        ("coins --max-iter 2", lambda: emviz.fit("coins", start=[6, 5], fixed="weights", max_iter=2)),
    ],
)
def test_an_option_overrides_the_example(fitted, line, run):
    assert_array_equal(fitted(line)["means"], run().mixture.means)


def test_a_start_of_chances(command):
    status, out, _ = command("fit coins --start 0.6,0.5")
    assert status == 0
    assert "the start is read as chances" in out
    assert emviz.fit("coins", start=[0.6, 0.5])[0].mixture.means.tolist() == [[6], [5]]


def test_small_means_of_small_counts_are_means():
    run = emviz.fit([0, 0, 1, 0, 2, 1, 0], start=[0.2, 0.9], density="binomial", trials=10)
    assert run[0].mixture.means.tolist() == [[0.2], [0.9]]
    assert not run.data.notes
