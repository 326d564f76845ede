"""Regions, k-means, held-out points, a selection's blanks, and a picture."""

import numpy as np
import oracles
import pytest
from matplotlib.path import Path as Polygon
from numpy.testing import assert_allclose, assert_array_equal
from reading import assert_film_readable, frame, selection_frame, subject
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import emviz


def painted(shown, points):
    """For each point, the number from 0 of the last region that is painted over it."""
    winners, pixels = np.full(len(points), -1), shown.areas["data"].pixels(*points.T)
    for j, region in enumerate(shown.one("regions", "data").marks[-20:]):
        winners[
            sum((Polygon(line).contains_points(pixels) for line in region.lines), 0 * winners) % 2 == 1
        ] = j
    return winners


def anywhere_in(area):
    low, high = np.transpose([area.x.axis.limits, area.y.axis.limits])
    return np.random.default_rng(0).uniform(low, high, (3000, 2))


def number(text):
    return float(text.split()[-1].replace("−", "-"))


@pytest.mark.parametrize(("name", "k"), [("tilted", 3), ("faithful", 5)])
def test_regions_show_the_likeliest_component_everywhere(name, k):
    run = emviz.fit(name, k)
    shown = frame(run, panels=["regions", "weights"])
    points = anywhere_in(shown.areas["data"])
    assert (painted(shown, points) != oracles.log_terms(points, run.mixture).argmax(axis=1)).mean() < 0.002


def test_in_one_column_a_boundary_is_where_two_terms_are_equal():
    run = emviz.fit("galaxies", 3)
    edges = [line[0, 0] for line in frame(run, panels="regions").lines("boundaries")]
    x = np.linspace(*frame(run).areas["data"].x.axis.limits, 5000)
    assert (
        len(edges) >= np.count_nonzero(np.diff(oracles.log_terms(np.c_[x], run.mixture).argmax(axis=1))) > 1
    )
    assert_allclose(np.sort(oracles.responsibilities(np.c_[edges], run.mixture))[:, -2:], 0.5, atol=0.02)


def test_k_means_has_cells_and_J_and_no_density():
    run = emviz.fit("article", 4, method="kmeans", start="random")
    theirs = KMeans(4, init=run[0].mixture.means, n_init=1, tol=0).fit(run.data.points)
    assert run[-1].distortion == pytest.approx(theirs.inertia_)
    assert (np.diff([now.distortion for now in run]) <= 1e-9).all()
    shown = frame(run, 4)
    points = anywhere_in(shown.areas["data"])
    assert (painted(shown, points) != cdist(points, run[4].mixture.means).argmin(axis=1)).mean() < 0.002
    assert_allclose(shown.lines("past", "distortion")[0][:, 1], [now.distortion for now in run[:5]])
    assert not shown.all("ellipses") + shown.all("density 0") + shown.all("responsibility")
    assert {"mean", "cell boundary", "Distortion J"} <= shown.words


def test_the_held_out_chart_has_both_means():
    run = emviz.fit("faithful", 4, start="random", held_out=0.5, max_iter=20)
    shown, fits = frame(run, future=False), [now.mixture for now in run[::2]]
    for name, points in (("past", run.data.points), ("held out", run[0].held_out_points)):
        expected = [oracles.log_density(points, mixture).mean() for mixture in fits]
        assert_allclose(shown.lines(name, "held_out")[0][:, 1], expected)
    assert number(shown.text("held out value")) == pytest.approx(expected[-1], abs=5e-4)
    assert_allclose(shown.places("held out"), run[0].held_out_points)


def test_a_selection_shows_overfitting_by_k():
    selection = emviz.select("faithful", (1, 2, 3), families="VVV", held_out=0.5, criterion="held_out")
    shown, runs = selection_frame(selection, "held_out"), [selection.run(k, "VVV") for k in (1, 2, 3)]
    assert_allclose(shown.lines("line VVV", "held_out")[0][:, 1], [run.held_out for run in runs], atol=1e-3)
    training = [run.log_likelihood / 136 for run in runs]
    assert_allclose(shown.lines("training", "held_out")[0][:, 1], training, atol=1e-3)


def test_blanks_are_marked_and_explained():
    selection = emviz.select("fifteen", range(1, 6))
    shown = selection_frame(selection, "bic")
    marks = {
        round(shown.areas["bic"].values(np.array([[one.x, 0]]))[0, 0]): one.text for one in shown.all("blank")
    }
    assert marks == {3: "×", 4: "×2", 5: "×2"}
    assert shown.text("notes") == "left blank: × too many parameters"
    shown.assert_readable(whole=True)


def test_a_picture_is_repainted_with_the_means():
    run = emviz.fit("photo", 4, start="random", max_iter=3)
    original = frame(run, "data").one("picture", "picture")
    assert_array_equal(original.bitmap.values.reshape(-1, 3), run.data.points)
    for step in (1, 2, 5):
        image = frame(run, step).one("picture", "picture")
        expected = run[step].mixture.means[run[step].responsibilities.argmax(axis=1)]
        assert_allclose(image.palette[image.bitmap.values].reshape(-1, 3), expected, atol=0.5)


@pytest.mark.parametrize("lang", ["en", "ru", "zh-Hant"])
def test_these_frames_can_be_read(lang):
    for run, look in (
        (emviz.fit("photo", 8, start="random", max_iter=2), {}),
        (emviz.fit("tilted", 8, method="kmeans", start="random"), {"truth": True}),
        (emviz.fit("draws", 3, method="kmeans"), {}),
        (emviz.fit("iris", 3, held_out=0.3), {"truth": True}),
        (emviz.grow("galaxies", held_out=0.3), {}),
        (emviz.fit("tilted", 3), {"panels": ["regions", "means", "weights"]}),
    ):
        assert_film_readable(subject(run, lang=lang, **look), whole=True)


@pytest.mark.parametrize(
    "data",
    [emviz.load("digits"), emviz.Mixture([1, 1], [(0, 3), (5, 9)], density="poisson").sample(80)],
    ids=["classes", "a true mixture"],
)
def test_the_truth_of_counts_lies_under_a_gaussian_fit(data):
    run = emviz.fit(data, 2, density="gaussian", start="article", max_iter=2)
    truth = subject(run, truth=True).lead.truth
    assert np.linalg.eigvalsh(truth.covariances).min() > 0
    assert len(frame(run, truth=True).one("truth", "data").lines) == truth.k


def test_with_held_out_points_a_prior_keeps_its_chart():
    run = emviz.fit("faithful", 2, prior=True, held_out=0.5)
    assert {"held_out", "log_posterior"} <= set(frame(run).areas)
