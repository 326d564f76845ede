"""The bars of an exponential density: their range, their widths and their notes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import frame

import emviz
from emviz.language import CATALOGUES

WAITS = np.random.default_rng(0).exponential(5, 500)
WITH_ZEROS = np.append(np.zeros(100), 1 + WAITS.round())


def fit(waits, k):
    return emviz.fit(waits, k, density="exponential")


def test_one_long_wait_is_counted_as_beyond_the_edge():
    shown = frame(fit(np.append(WAITS, 99999), 2))
    edge = shown.areas["data"].x.axis.limits[1]
    assert edge < WAITS.max()
    assert shown.text("notes") == f"points beyond the edge: {1 + (edge < WAITS).sum()}"
    shown.assert_readable()


def test_a_story_counts_only_the_points_that_it_has_made():
    data = emviz.Mixture([2, 1], [1, 9], density="exponential").sample(400)
    assert frame(data, 0).text("notes") == ""
    end = frame(data, -1)
    beyond = (data.points > end.areas["data"].x.axis.limits[1]).sum()
    assert end.text("notes") == f"points beyond the edge: {beyond}"


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_no_note_pushes_another_out(lang):
    captions = CATALOGUES[lang]
    run = fit(np.column_stack([WITH_ZEROS, WITH_ZEROS]), 2)
    shown = frame(run, dims=(0, 1), lang=lang)
    side_by_side = frame([run] * 3, dims=(0, 1), lang=lang)
    assert captions["note.beyond"].format(n="") in shown.text("notes")
    for one in (shown, side_by_side):
        assert captions["note.floor"] in one.text("notes")
        assert captions["note.marginal"].format(n=1, d=2) in one.text("notes")
        one.assert_readable()


@pytest.mark.parametrize("unit", [1, 0.1, 5])
def test_rounded_waits_stand_in_the_middle_of_their_bars(unit):
    counts = np.random.default_rng(0).exponential(3, 3000).round()
    bars = frame(fit(unit * counts, 1)).lines("layer 0")
    assert_allclose([bar[:, 0].min() for bar in bars[:3]], unit * np.array([0, 0.5, 1.5]), atol=1e-9)
    areas = [np.ptp(bar, axis=0).prod() for bar in bars]
    assert_allclose(areas, np.unique(counts, return_counts=True)[1] / 3000)
