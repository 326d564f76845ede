"""One column, grids of pairs, classes and selections, read back from the artists."""

import numpy as np
import oracles
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from reading import assert_legible, assert_readable, drawn_texts, part, pixels, run_of
from scipy.stats import chi2, norm

import emviz
from emviz.figures.camera import Camera
from emviz.figures.sheet import Sheet
from emviz.scene.layout import arrange
from emviz.scene.look import Look
from emviz.scene.scene import Scene
from emviz.scene.timeline import timeline


def bars(figure):
    """Left, right, area and colour of each piece of the histogram."""
    pieces = part(figure, "bars", "data")
    corners = np.array([path.vertices[:4] for path in pieces.get_paths()])
    areas = np.ptp(corners[..., 0], axis=1) * np.ptp(corners[..., 1], axis=1)
    return corners[:, 0, 0], corners[:, 1, 0], areas, np.array([to_hex(c) for c in pieces.get_facecolors()])


def test_curves_are_the_weighted_densities():
    mixture = run_of("draws")[6].mixture
    figure = emviz.plot(run_of("draws"), 6)
    parts = zip(mixture.weights, mixture.means[:, 0], np.sqrt(mixture.covariances[:, 0, 0]), strict=True)
    for curve, (w, mu, sigma) in zip(part(figure, "components").get_segments(), parts, strict=True):
        assert_allclose(curve[:, 1], w * norm.pdf(curve[:, 0], mu, sigma), atol=1e-12)
    x, y = part(figure, "mixture").get_data()
    assert_allclose(np.log(y), oracles.log_density(x[:, None], mixture))


def test_the_histogram_is_stacked_by_responsibility():
    run = run_of("draws")
    lefts, rights, areas, colours = bars(emviz.plot(run, 5))
    shares = [areas[colours == colour].sum() for colour in dict.fromkeys(colours)]
    assert_allclose(sorted(shares), sorted(run[5].responsibilities.mean(axis=0)), atol=1e-3)
    x, middle = run.data.points, len(lefts) // 2
    inside = ((x >= lefts[middle]) & (x < rights[middle])).mean()
    assert areas[lefts == lefts[middle]].sum() == pytest.approx(inside)


def test_a_flag_shows_the_threshold_and_U_on_the_axis():
    run = run_of("1-D rounded")
    step = run.find(k=2, phase="flag")
    figure, x, U = emviz.plot(run, step), run.data.points, run[step].low_density
    level = 0.6**2 * np.exp(oracles.log_density(x, run[step].mixture).max())
    assert_allclose(part(figure, "threshold").get_ydata(), level)
    stretches = [path.vertices[:2, 0] for path in part(figure, "low").get_paths()]
    assert (np.any([(x[:, 0] > a) & (x[:, 0] < b) for a, b in stretches], axis=0) == U).all()
    _, _, areas, colours = bars(figure)
    assert areas[colours == "#ffd60a"].sum() == pytest.approx(U.mean())


def test_few_points_are_drawn_as_points():
    figure = emviz.plot(emviz.fit("fifteen", 2))
    assert_allclose(part(figure, "points").get_offsets()[:, 0], emviz.load("fifteen").points[:, 0])
    assert not part(figure, "bars", "data").get_paths()


def test_a_grid_shows_the_exact_marginal_on_every_pair():
    run = run_of("iris")
    step = run.find(k=2, phase="flag")
    figure, mixture = emviz.plot(run, step, dims="all"), run[step].mixture
    for pair in zip(*np.triu_indices(4, 1), strict=True):
        name = "data {} {}".format(*pair)
        offsets = part(figure, "ellipses", name).get_segments()[1] - mixture.means[1, pair]
        squared = (offsets.T * np.linalg.solve(mixture.covariances[1][np.ix_(pair, pair)], offsets.T)).sum(
            axis=0
        )
        assert_allclose(squared, chi2.ppf(0.95, 2))
        yellow = [to_hex(c) == "#ffd60a" for c in part(figure, "points", name).get_facecolors()]
        assert yellow == run[step].low_density.tolist()


def test_the_default_pair_is_the_one_that_separates():
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 5)) * [100, 1, 1, 1, 1]
    points[:100, 2] += 9
    points[200:, 4] += 9
    ax = emviz.plot(emviz.fit(points, 3, family="diag")).axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x3", "x5")


def test_classification_rings_the_misclassified_and_uncertainty_sizes_the_points():
    run = run_of("family")
    figure = emviz.plot(run, panels="classification", dims=[2, 3])
    assert_allclose(part(figure, "misclassified").get_offsets(), run.data.points[run.misclassified, 2:])
    assert part(figure, "title").get_text() == "Classification: 5 of 150 misclassified"
    areas = part(emviz.plot(run, panels="uncertainty"), "points").get_sizes()
    doubt = 1 - oracles.responsibilities(run.data.points, run.mixture).max(axis=1)
    assert np.corrcoef(areas, doubt)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("galaxies", {}),
        ("draws", {"panels": ["data", "bound"]}),
        ("family", {"dims": "all", "panels": ["classification", "classes"]}),
        ("faithful", {"panels": ["surface", "landscape"], "theme": "dark"}),
    ],
)
def test_playing_leaves_no_trail(name, options):
    scene = Scene(run_of(name), Look((640, 360), **options))
    camera = Camera(scene, arrange(scene))
    for moment, _ in timeline(scene, opening=True)[::3]:
        camera.take(moment)
    assert (camera.take(scene.moment(-1)) == pixels(emviz.plot(scene.run, size=(640, 360), **options))).all()


def test_round_families_look_round():
    (x0, y0), (x1, y1) = (
        emviz.plot(emviz.fit("iris", 3, family="EII")).axes[0].transData.transform([(0, 0), (1, 1)])
    )
    assert x1 - x0 == pytest.approx(y1 - y0)


def test_a_badge_sits_where_its_curve_is_on_top():
    run = run_of("galaxies")
    step = run.find(k=2, phase="flag")
    places = part(emviz.plot(run, step), "badges").get_offsets()[:, :1]
    assert oracles.responsibilities(places, run[step].mixture).argmax(axis=1).tolist() == [0, 1]


def test_the_band_says_what_a_family_constrains(monkeypatch):
    words = [text.get_text() for text, _ in drawn_texts(emviz.plot(run_of("family"), 2), monkeypatch)]
    assert "VEV: same shape" in words
    assert any(r"\lambda_j\, D_j\, A\, D_j" in text for text in words)


@pytest.mark.parametrize("dims", ["all", [3, 0, 1], 2, None])
@pytest.mark.parametrize("panels", [None, ["classification", "classes", "bic"], "uncertainty"])
def test_every_view_is_legible(dims, panels, monkeypatch):
    if (dims, panels) == (2, "uncertainty"):
        with pytest.raises(ValueError, match="name two in dims"):
            emviz.plot(run_of("iris"), dims=dims, panels=panels)
        return
    scene = Scene(run_of("iris"), Look(dims=dims, panels=panels))
    sheet = Sheet(scene, arrange(scene))
    for step in (1, 4, -1):
        assert_legible(sheet, scene.moment(step), monkeypatch)


@pytest.mark.parametrize(("name", "k"), [("iris", 3), ("faithful", (1, 2)), ("galaxies", range(1, 10))])
def test_pictures_of_a_selection(name, k, monkeypatch):
    selection = emviz.select(name, k)
    for view in ("bic", "families"):
        for size in ((1280, 720), (800, 800)):
            assert_readable(emviz.plot(selection, panels=view, size=size), monkeypatch)
    assert len(emviz.plot(selection, panels="families").axes) == len(selection.families)
    ax = Figure().subplots()
    emviz.plot(selection, ax=ax)
    for line in ax.lines:
        assert_allclose(
            line.get_ydata(), np.array([row[line.get_label()] for row in selection.table()], float)
        )
    assert part(ax, "best").get_offsets()[0, 1] == pytest.approx(selection.best.bic, abs=1e-3)
