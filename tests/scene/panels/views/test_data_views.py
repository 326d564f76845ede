"""One column, grids of pairs, classes and selections, read back from the marks."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from reading import frame, run_of, selection_frame
from scipy.stats import chi2, norm

import emviz


def bars(shown):
    """Left, right, area and colour of each piece of the histogram."""
    corners = np.array(shown.lines("bars"))
    areas = np.ptp(corners[..., 0], axis=1) * np.ptp(corners[..., 1], axis=1)
    colours = [layer.fill for layer in shown.one("bars", "data").marks for _ in layer.lines]
    return corners[:, 0, 0], corners[:, 1, 0], areas, np.array(colours)


def test_curves_are_the_weighted_densities():
    mixture = run_of("draws")[6].mixture
    shown = frame(run_of("draws"), 6)
    parts = zip(mixture.weights, mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0]), strict=True)
    for curve, (w, mu, sigma) in zip(shown.lines("components"), parts, strict=True):
        assert_allclose(curve[:, 1], w * norm.pdf(curve[:, 0], mu, sigma), atol=1e-12)
    x, y = shown.lines("mixture")[0].T
    assert_allclose(y, np.exp(oracles.log_density(x[:, None], mixture)), atol=1e-12)


def test_the_histogram_is_stacked_by_responsibility():
    run = run_of("draws")
    lefts, rights, areas, colours = bars(frame(run, 5))
    shares = [areas[colours == colour].sum() for colour in dict.fromkeys(colours)]
    assert_allclose(sorted(shares), sorted(run[5].responsibilities.mean(axis=0)), atol=1e-3)
    x, middle = run.data.points, len(lefts) // 2
    inside = ((x >= lefts[middle]) & (x < rights[middle])).mean()
    assert areas[lefts == lefts[middle]].sum() == pytest.approx(inside)


def test_a_flag_shows_the_threshold_and_U_on_the_axis():
    run = run_of("1-D rounded")
    step = run.find(k=2, phase="flag")
    shown, x, U = frame(run, step), run.data.points, run[step].low_density
    level = 0.6**2 * np.exp(oracles.log_density(x, run[step].mixture).max())
    assert_allclose(shown.lines("threshold")[0][:, 1], level)
    stretches = [corners[:2, 0] for corners in shown.lines("low")]
    assert (np.any([(x[:, 0] > a) & (x[:, 0] < b) for a, b in stretches], axis=0) == U).all()
    _, _, areas, colours = bars(shown)
    assert areas[colours == "#FFD60A"].sum() == pytest.approx(U.mean())


def test_few_points_are_drawn_as_points():
    shown = frame(emviz.fit("fifteen", 2))
    assert_allclose(np.sort(shown.places("points")[:, 0]), np.sort(emviz.load("fifteen").points[:, 0]))
    assert not shown.all("bars", "data")


def test_a_grid_shows_the_exact_marginal_on_every_pair():
    run = run_of("iris")
    step = run.find(k=2, phase="flag")
    shown, mixture = frame(run, step, dims="all"), run[step].mixture
    for pair in zip(*np.triu_indices(4, 1), strict=True):
        name = "data {} {}".format(*pair)
        offsets = shown.lines("ellipses", name)[1] - mixture.means[1, pair]
        squared = (offsets.T * np.linalg.solve(mixture.covariances[1][np.ix_(pair, pair)], offsets.T)).sum(
            axis=0
        )
        assert_allclose(squared, chi2.ppf(0.95, 2))
        flagged = [mark.places for mark in shown.one("points", name).marks if mark.fill == "#FFD60A"]
        U = shown.areas[name].pixels(*run.data.points[run[step].low_density][:, pair].T)
        assert sorted(np.concatenate(flagged).tolist()) == sorted(U.tolist())


def test_the_default_pair_is_the_one_that_separates():
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 5)) * [100, 1, 1, 1, 1]
    points[:100, 2] += 9
    points[200:, 4] += 9
    shown = frame(emviz.fit(points, 3, family="diag"))
    assert (shown.text("x name", "data"), shown.text("y name", "data")) == ("x3", "x5")


def test_classification_rings_the_misclassified_and_uncertainty_sizes_the_points():
    run = run_of("family")
    shown = frame(run, panels="classification", dims=[2, 3])
    assert_allclose(shown.places("misclassified"), run.data.points[run.misclassified, 2:])
    assert shown.text("title") == "Classification: 5 of 150 misclassified"
    run = emviz.fit("tilted", 4)
    areas = [mark.size**2 for mark in frame(run, panels="uncertainty").look_of(run.data.points)]
    doubt = 1 - oracles.responsibilities(run.data.points, run.mixture).max(axis=1)
    assert np.corrcoef(areas, doubt)[0, 1] == pytest.approx(1, abs=1e-3)


def test_round_families_look_round():
    (x0, y0), (x1, y1) = frame(emviz.fit("tilted", 3, family="EII")).areas["data"].pixels((0, 1), (0, 1))
    assert x1 - x0 == pytest.approx(y0 - y1)


@pytest.mark.parametrize("options", [{}, {"family": "EII"}, {"method": "kmeans"}])
@pytest.mark.parametrize("height", [0.15, 0.4, 0.7, 1.4, 2, 5])
def test_one_scale_never_wastes_most_of_the_panel(options, height):
    points = np.random.default_rng(0).uniform(size=(200, 2)) * (1, height)
    shown = frame(emviz.fit(points, 6, start="random", max_iter=5, **options))
    area = shown.areas["data"]
    assert (np.ptp(shown.pixels("points"), axis=0) / (area.box.width, area.box.height)).min() > 1 / 3
    assert ("differ in scale" in shown.text("notes")) == (bool(options) and not area.equal)


def test_many_misclassified_points_are_hollow_and_have_no_rings():
    points = np.random.default_rng(0).normal(size=(600, 2))
    run = emviz.fit(emviz.load(points, classes=np.arange(600) % 10), 3, start="random", max_iter=3)
    shown = frame(run, panels="classification")
    assert not len(shown.pixels("misclassified"))
    assert [mark.fill == "#FFFFFF" for mark in shown.look_of(points)] == run.misclassified.tolist()
    assert shown.text("hollow").startswith("hollow")


def test_a_badge_sits_where_its_curve_is_on_top():
    run = run_of("galaxies")
    step = run.find(k=2, phase="flag")
    places = frame(run, step).places("badges")[:, :1]
    assert oracles.responsibilities(places, run[step].mixture).argmax(axis=1).tolist() == [0, 1]


def test_the_band_says_what_a_family_constrains():
    shown = frame(run_of("family"), 2)
    assert "VEV: same shape" in shown.words
    assert r"\lambda_j\, D_j\, A\, D_j" in shown.formulas[-1]


@pytest.mark.parametrize("dims", ["all", [3, 0, 1], 2, None])
@pytest.mark.parametrize("panels", [None, ["classification", "classes", "bic"], "uncertainty"])
def test_every_view_is_legible(dims, panels):
    if (dims, panels) == (2, "uncertainty"):
        with pytest.raises(ValueError, match="name two in dims"):
            frame(run_of("iris"), dims=dims, panels=panels)
        return
    for step in (1, 4, -1):
        frame(run_of("iris"), step, dims=dims, panels=panels).assert_readable()


@pytest.mark.parametrize(("name", "k"), [("iris", 3), ("faithful", (1, 2)), ("galaxies", range(1, 10))])
def test_pictures_of_a_selection(name, k):
    selection = emviz.select(name, k)
    for view in ("bic", "families"):
        for size in ((1280, 720), (800, 800)):
            selection_frame(selection, view, size=size).assert_readable()
    assert tuple(selection_frame(selection, "families").areas) == tuple(selection.families)
    shown = selection_frame(selection, "bic")
    for family in selection.families:
        expected = [row[family] for row in selection.table() if row[family] is not None]
        assert_allclose(shown.places(family, "bic")[:, 1], expected)
    assert shown.places("best", "bic")[0, 1] == pytest.approx(selection.best.bic, abs=1e-3)
