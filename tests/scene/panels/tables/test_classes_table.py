"""The table of classes, with as many components as there are digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading import assert_film_readable, frame, subject

import emviz

PANELS = ["data", "classes"]


def ten_classes(size, names=range(10), **options):
    """A run on ten classes of one size, and its table of counts."""
    classes = np.repeat(np.arange(10), size)
    means = np.column_stack([4.0 * np.arange(10), np.zeros(10)])
    points = means[classes] + np.random.default_rng(0).normal(size=(len(classes), 2))
    data = emviz.Dataset(points, classes=np.array(names)[classes])
    run = emviz.fit(data, 10, start=means, max_iter=2, **options)
    return run, subject(run).lead.class_counts(-1)[1]


def cells(shown):
    return np.reshape([float(mark.text.replace("<1", "0.25")) for mark in shown.all("count")], (-1, 10)).T


def test_ten_small_classes_fit_beside_the_data_as_counts():
    run, counts = ten_classes(60)
    shown = frame(run, panels=PANELS)
    assert "%" not in shown.text("heading", "classes")
    assert_array_equal(cells(shown), counts)
    shown.assert_readable(whole=True)


@pytest.mark.parametrize(("lang", "noise"), [("en", False), ("ru", True)])
def test_ten_large_classes_fit_as_percentages_of_each_class(lang, noise):
    run, counts = ten_classes(300, noise=noise)
    shown = frame(run, panels=PANELS, lang=lang)
    assert shown.text("heading", "classes").endswith("(%)")
    assert_allclose(cells(shown), counts / 3, atol=0.7)
    assert_array_equal(cells(shown) == 0, counts == 0)
    assert_film_readable(subject(run, panels=PANELS, lang=lang))
    assert_array_equal(cells(frame(run, panels="classes")), counts)


def test_names_that_would_look_alike_are_refused():
    run, _ = ten_classes(20, [f"patients of ward {n} by night" for n in range(10)])
    with pytest.raises(ValueError, match="no room"):
        frame(run, panels=PANELS)
