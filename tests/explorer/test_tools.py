"""The pointer's tools, driven from Python."""

import re

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import emviz
from emviz.explorer import notebook as module


def fractions(explorer, point):
    x, y = explorer.player.images.drawing.hit_test.area.at(*point)
    return x / 1280, y / 720


def stroke(explorer, tool, *points):
    explorer.controls["pointer"].value = tool
    kinds = ["down", *["move"] * (len(points) - 1), "up"]
    places = [fractions(explorer, point) for point in (*points, points[-1])]
    explorer.touch.handle([(kind, *place) for kind, place in zip(kinds, places, strict=True)])


def test_spray_and_erase_while_the_axes_hold_still(explore, tmp_path):
    explorer = explore("faithful", 2)
    before, corner = explorer.run.data.points, fractions(explorer, (2, 90))
    stroke(explorer, "spray", (2, 88), (2.6, 88))
    added = explorer.run.data.points[272:]
    assert_array_equal(explorer.run.data.points[:272], before)
    assert len(added) > 12
    assert_allclose(added.mean(axis=0), (2.3, 88), rtol=0.05)
    assert fractions(explorer, (2, 90)) == pytest.approx(corner)

    stroke(explorer, "erase", (4.4, 80))
    left = explorer.run.data.points
    assert 200 < len(left) < 272 + len(added)
    assert not (np.abs(left - (4.4, 80)) < (0.1, 2)).all(axis=1).any()
    explorer.controls["csv"].click()
    assert_array_equal(emviz.load(tmp_path / "drawn.csv").points, left)
    assert emviz.load(tmp_path / "drawn.csv").columns == ("eruptions", "waiting")


def test_a_second_drawing_keeps_the_first(explore):
    explorer = explore("faithful", 2)
    stroke(explorer, "spray", (2, 88))
    first, menu = explorer.run.data.points, explorer.controls["data"]
    menu.label = "tilted"
    stroke(explorer, "spray", (5, -2))
    assert menu.label == "drawn 2"
    menu.label = "drawn"
    assert_array_equal(explorer.run.data.points, first)


def test_drawing_from_nothing_in_one_dimension(explore):
    explorer = explore("galaxies", m0=60)
    explorer.controls["clear"].click()
    stroke(explorer, "spray", (14, 0.05), (16, 0.05))
    assert_allclose(explorer.run.data.points, 15, atol=3)


@pytest.mark.parametrize(("data", "options"), [("faithful", {}), ("iris", {"k": 3, "dims": [3, 0]})])
def test_a_drag_moves_one_starting_mean(explore, data, options):
    explorer = explore(data, **options)
    explorer.controls["pointer"].value = "means"
    before, dims = explorer.run[0].mixture.means, list(explorer.player.images.scene.dims)
    target = explorer.run.data.points[:, dims].mean(axis=0)
    stroke(explorer, "means", before[1, dims], target)
    expected = before.copy()
    expected[1, dims] = target
    assert_allclose(explorer.run[0].mixture.means, expected, rtol=2e-3)
    assert (explorer.step, explorer.run.settings.rule) == (0, None)
    explorer.controls["k"].value = 5
    assert explorer.run.mixture.k == 5


def test_a_click_works_out_a_points_E_step(explore):
    explorer = explore("faithful", 2, start="article", step=3)
    point, mixture = explorer.run.data.points[7:8], explorer.run[3].mixture
    stroke(explorer, "inspect", point[0])
    cells = re.findall(r"<td[^>]*>(.*?)</td>", explorer.touch.worked.value)
    table = np.array(cells[5:15]).reshape(2, 5)[:, 1:].astype(float)
    g, p = oracles.responsibilities(point, mixture)[0], np.exp(oracles.log_density(point, mixture))
    assert_allclose(table, np.column_stack([mixture.weights, g * p / mixture.weights, g * p, g]), rtol=6e-3)
    assert explorer.touch.pointer.ring == pytest.approx(fractions(explorer, point[0]))
    explorer.step = 9
    assert cells != re.findall(r"<td[^>]*>(.*?)</td>", explorer.touch.worked.value)


def test_without_anywidget_the_sliders_work_as_before(explore, monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda _: None)
    explorer = explore("faithful", 2)
    explorer.controls["method"].value = "kmeans"
    assert (explorer.touch, explorer.run.settings.method) == (None, "kmeans")
    assert "pointer" not in explorer.controls
