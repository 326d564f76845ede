"""The table of the means, on wide data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import assert_film_readable, frame, subject

import emviz

PANELS = ["data", "means"]


def with_blank_columns(k):
    """Rows of 0 and 1 whose first 60 columns are blank, as the top of an image is."""
    rng = np.random.default_rng(0)
    chances = np.hstack([np.zeros((k, 60)), rng.choice([0.1, 0.9], size=(k, 90))])
    return (rng.random((30 * k, 150)) < np.repeat(chances, 30, axis=0)).astype(float)


@pytest.mark.parametrize("k", [1, 4, 10])
def test_wide_means_are_given_in_named_columns_that_are_not_blank(k):
    run = emviz.fit(with_blank_columns(k), k, density="bernoulli", start="random", max_iter=5)
    shown = subject(run, panels=PANELS)
    last = frame(run, panels=PANELS)
    names = [shown.lead.words.column_name(c) for c in range(150)]
    columns = [names.index(mark.text) for mark in last.all("column name")]
    values = np.reshape([float(mark.text) for mark in last.all("mean", "means")], (-1, len(columns)))
    assert len(columns) >= 3
    assert min(columns) >= 60
    assert_allclose(values, run.mixture.means[:8, columns], atol=0.0051)
    assert frame(run, 0, panels=PANELS).text("column name", "means") == last.text("column name", "means")
    assert_film_readable(shown)


def test_a_column_that_repeats_others_gives_way_to_one_that_parts_the_rest():
    means = np.zeros((3, 120))
    means[0, 50:70] = 20
    means[1, 100] = 15
    points = np.repeat(means, 30, axis=0) + np.random.default_rng(0).normal(size=(90, 120))
    run = emviz.fit(points, 3, family="diag", start=means)
    name = subject(run).lead.words.column_name(100)
    assert name in [mark.text for mark in frame(run, panels=PANELS).all("column name")]


def test_the_usual_panels_of_a_wide_mixture_have_room_for_the_names():
    run = emviz.fit(with_blank_columns(10), 10, density="bernoulli", start="random", max_iter=2)
    shown = frame(run.mixture, 0)
    assert shown.all("column name")
    shown.assert_readable()
