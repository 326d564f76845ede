"""Positions, colours and words, read back from the artists."""

import io
import re

import matplotlib
import numpy as np
import oracles
import pytest
from awkward import RUNS, named, three
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from reading import assert_legible, assert_readable, drawn_texts, part, pixels, run_of, telling_moments
from scipy.stats import chi2

import emviz
from emviz.figures import fonts
from emviz.figures.camera import Camera
from emviz.figures.sheet import Sheet
from emviz.scene.layout import arrange
from emviz.scene.look import Look
from emviz.scene.panels import CHARTS, PANELS
from emviz.scene.scene import Moment, Scene
from emviz.scene.timeline import timeline

INKS = ["#0072b2", "#d55e00", "#2aa88f", "#661144"]


@pytest.mark.parametrize("name", RUNS)
def test_no_text_overlaps_or_leaves_the_frame(name, monkeypatch):
    scene = Scene(run_of(name))
    sheet = Sheet(scene, arrange(scene))
    for moment in telling_moments(scene):
        assert_legible(sheet, moment, monkeypatch)


@pytest.mark.parametrize(
    "size", [(640, 360), (1024, 768), (901, 900), (720, 1280), (3840, 2160), (1500, 500)]
)
@pytest.mark.parametrize("name", ["article", "long names"])
def test_any_size_is_exact_and_legible(name, size, monkeypatch):
    scene = Scene(run_of(name))
    sheet = Sheet(scene, arrange(scene, size))
    for step in (1, 4, -1):
        assert_legible(sheet, scene.moment(step), monkeypatch)
    assert pixels(sheet.figure).shape[1::-1] == size


@pytest.mark.parametrize("panels", ["data", "weights", ["delta_g", "bic"], ["data", "weights", *CHARTS[:4]]])
def test_any_choice_of_panels(panels, monkeypatch):
    scene = Scene(run_of("squared"), Look(panels=panels))
    sheet = Sheet(scene, arrange(scene))
    assert {ax.get_label() for ax in sheet.figure.axes} == set(np.atleast_1d(panels))
    assert_legible(sheet, scene.moment(-1), monkeypatch)


@pytest.mark.parametrize(
    ("name", "dims"), [("faithful", (0, 1)), ("units", (0, 1)), ("far apart", (0, 1)), ("iris", (3, 1))]
)
def test_ellipses_and_ghosts_hold_95_percent(name, dims):
    run = run_of(name)
    step = run.find(phase="M")
    figure = emviz.plot(run, step, dims=dims)
    for gid, mixture in (("ellipses", run[step].mixture), ("ghosts", run[step - 1].mixture)):
        outlines = part(figure, gid).get_segments()
        for outline, mean, covariance in zip(outlines, mixture.means, mixture.covariances, strict=True):
            offsets = outline - mean[list(dims)]
            squared = (offsets.T * np.linalg.solve(covariance[np.ix_(dims, dims)], offsets.T)).sum(axis=0)
            assert_allclose(squared, chi2.ppf(0.95, 2), rtol=1e-3 if name == "far apart" else 1e-8)
            assert_allclose(np.ptp(outline, axis=0), 2 * 2.448 * np.sqrt(covariance[dims, dims]), rtol=1e-3)
        assert [to_hex(c) for c in part(figure, gid).get_colors()[:2]] == INKS[:2]
    assert_allclose(part(figure, "points").get_offsets(), run.data.points[:, dims])


def test_ink_fades_to_grey_by_the_gap_between_the_two_likeliest():
    run = run_of("article")
    step = run.find(k=4, phase="E", iteration=80)
    g = oracles.responsibilities(run.data.points, run[step].mixture)
    gap = np.diff(np.sort(g)[:, -2:])
    expected = gap * np.array([to_rgb(ink) for ink in INKS])[g.argmax(axis=1)] + (1 - gap) * to_rgb("#a6a6a6")
    points = part(emviz.plot(run, step), "points")
    assert_allclose(points.get_facecolors()[:, :3], expected, atol=0.03)
    assert oracles.same_partition([id(path) for path in points.get_paths()], g.argmax(axis=1))


def test_E_changes_only_ink_and_M_only_shapes():
    def look(step):
        figure = emviz.plot(run_of("faithful"), step)
        shapes = [*part(figure, "ellipses").get_segments(), *part(figure, "ghosts").get_segments()]
        return part(figure, "points").get_facecolors(), np.vstack(
            [*shapes, part(figure, "badges").get_offsets()]
        )

    (ink_m, shapes_m), (ink_e, shapes_e), (ink_next, shapes_next) = map(look, (2, 3, 4))
    assert (shapes_e == shapes_m).all()
    assert (ink_e != ink_m).any()
    assert (ink_next == ink_e).all()
    assert (shapes_next != shapes_e).any()


def test_U_is_yellow_and_its_contour_is_the_threshold():
    run = run_of("squared")
    step = run.find(k=3, phase="flag")
    figure, mixture, R = emviz.plot(run, step), run[step].mixture, 0.6**4
    yellow = np.array([to_hex(c) == "#ffd60a" for c in part(figure, "points").get_facecolors()])
    assert (yellow == oracles.low_density(run.data.points, mixture, R)).all()
    level = np.log(R) + oracles.log_density(run.data.points, mixture).max()
    assert_allclose(
        oracles.log_density(part(figure, "threshold").get_path().vertices, mixture), level, atol=0.03
    )
    bars = [path.vertices[:, 1].max() for path in part(figure, "bars").get_paths()]
    assert bars == [s.low_density.sum() for s in run[: step + 1] if s.phase == "flag"]
    assert part(figure, "limit", "flagged").get_ydata()[0] == 133
    assert part(figure, "verdict").get_text() == f"|U| = {yellow.sum()} ≥ 133: add component 4"


def test_bands_hold_their_share_of_the_final_mixture():
    run = run_of("faithful")
    random, mixture = np.random.default_rng(0), run.mixture
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    draws = np.concatenate(
        [random.multivariate_normal(mu, sigma, round(20_000 * w)) for w, mu, sigma in parts]
    )
    bands = emviz.plot(run).axes[0].patches[:3]
    assert_allclose(
        [band.get_path().contains_points(draws).mean() for band in bands], [0.95, 0.75, 0.5], atol=0.012
    )


def test_traces_show_the_run_so_far():
    run = run_of("faithful")
    figure = emviz.plot(run, 8)
    assert list(part(figure, "past", "delta_g").get_ydata()) == [run[step].delta_g for step in (3, 5, 7)]
    assert part(figure, "limit", "delta_g").get_ydata()[0] == 1e-3
    assert part(figure, "now", "log_likelihood").get_offsets().tolist() == [[4, run[8].log_likelihood]]
    widths = [np.ptp(path.vertices[:, 0]) for path in part(figure, "weights").get_paths()]
    assert_allclose(widths, run[8].mixture.weights)


def test_an_undo_puts_the_dot_back_on_the_fit_that_is_kept():
    run = run_of("article")
    figure = emviz.plot(run)
    assert part(figure, "now", "bic").get_offsets()[0, 1] == run.bic
    assert set(part(figure, "to beat", "bic").get_ydata()) == {run.bic}


def test_a_hidden_future_shows_nothing_of_later_stages(monkeypatch):
    run = run_of("squared")
    figure = emviz.plot(run, run.find(k=2, phase="flag"), future=False)
    words = {text.get_text() for text, _ in drawn_texts(figure, monkeypatch)}
    assert not part(figure, "future", "delta_g").get_visible()
    assert len(part(figure, "bars").get_paths()) == 2
    assert "2" in words
    assert not words & {"k=3", "k=4", str(run[-1].flagged)}


@pytest.mark.parametrize(
    ("name", "title", "verdict"),
    [
        ("faithful", "Converged", r"Δg = 0\.000\d+ ≤ δ: stop"),
        ("max_iter", "not converged", "iteration 3 is the limit"),
        ("squared", "too few points", r"\|U\| = \d+ < 133: stop"),
        ("article", "no other trial", r"BIC −\d+\.\d ≤ −\d+\.\d: keep k = 4"),
        ("printed rule", "limit of components", "k = 20 is the limit"),
    ],
)
def test_the_last_frame_says_why_the_run_stopped(name, title, verdict):
    figure = emviz.plot(run_of(name))
    assert title in part(figure, "title").get_text()
    assert re.search(verdict, part(figure, "verdict").get_text())


@pytest.mark.parametrize("name", ["mistyped", "far apart", "offset", "units", "many points"])
def test_every_point_is_in_view_and_no_cluster_is_a_dot(name):
    run = run_of(name)
    ax = emviz.plot(run).axes[0]
    places = ax.transData.transform(run.data.points)
    assert ax.bbox.count_contains(places) == len(places)
    for j in np.flatnonzero(np.bincount(run.labels) > 1):
        assert np.ptp(places[run.labels == j], axis=0).min() > 80


@pytest.mark.parametrize("name", ["faithful", "article", "squared", "iris", "mistyped"])
def test_badges_cover_no_point(name):
    figure = emviz.plot(run_of(name))
    points, badges = (
        figure.axes[0].transData.transform(part(figure, gid).get_offsets()) for gid in ("points", "badges")
    )
    assert np.linalg.norm(points[:, None] - badges, axis=2).min() > 15


def test_circles_are_round():
    (x0, y0), (x1, y1) = emviz.plot(run_of("article")).axes[0].transData.transform([(0, 0), (1, 1)])
    assert x1 - x0 == pytest.approx(y1 - y0)


@pytest.mark.parametrize(
    ("name", "size"),
    [("article", (1280, 720)), ("faithful", (1001, 701)), ("mistyped", (640, 640)), ("ratings", (640, 360))],
)
def test_jumping_to_a_frame_gives_the_same_pixels_as_playing_up_to_it(name, size):
    scene = Scene(run_of(name))
    layout = arrange(scene, size)
    moments = [frame.moment for frame in timeline(scene)]
    playing = Camera(scene, layout)
    for n, moment in enumerate(moments):
        played = playing.take(moment)
        if n % 61 == 9 or moment.closing:
            assert (Camera(Scene(scene.run), layout).take(moment) == played).all()
    assert (pixels(emviz.plot(scene.run, size=size)) == played).all()
    assert (Camera(scene, layout).take(Moment(2)) == playing.take(Moment(2))).all()


def test_a_users_style_neither_changes_a_frame_nor_is_changed():
    plain = pixels(emviz.plot(run_of("faithful")))
    style = {
        "font.family": "serif",
        "axes.grid": True,
        "lines.marker": "x",
        "xtick.direction": "in",
        "text.usetex": True,
    }
    with matplotlib.rc_context(style):
        before = {key: matplotlib.rcParams[key] for key in style}
        assert (pixels(emviz.plot(run_of("faithful"))) == plain).all()
        assert {key: matplotlib.rcParams[key] for key in style} == before


@pytest.mark.parametrize("panel", PANELS)
def test_one_panel_goes_into_a_users_axes(panel):
    figure = Figure()
    other, ax = figure.subplots(1, 2)
    blank = pixels(figure)
    run = run_of("squared") if panel == "flagged" else emviz.fit("tilted", 3, method="kmeans")
    assert emviz.plot(run, 4, panels=panel, ax=ax) is figure
    assert figure.axes == [other, ax]
    changed = (pixels(figure) != blank).any(axis=2)
    assert changed[:, 340:].any()
    assert not changed[:, :270].any()


def test_a_long_name_along_y_takes_two_lines(monkeypatch):
    name = "Concentration of dissolved nitrogen at station B (mg per litre)"
    figure = emviz.plot(emviz.fit(named(three(), "x", name), 3))
    assert figure.axes[0].get_ylabel().replace("\n", " ") == name
    assert_readable(figure, monkeypatch, whole=True)


def test_a_users_text_stays_text():
    run = emviz.fit(named(three(), "cost $ per_$", r"$\alpha$"), 3)
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        emviz.plot(run).savefig(svg, format="svg")
    assert ">cost $ per_$<" in svg.getvalue()
    assert r">$\alpha$<" in svg.getvalue()


def test_characters_without_a_font_are_announced_once(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    fonts._warn_of_boxes.cache_clear()
    run = emviz.fit(named(three(), "長度", "寬度"), 3)
    with pytest.warns(UserWarning, match="Noto Sans CJK") as caught:
        pixels(emviz.plot(run))
    assert len(caught) == 1


def test_another_font_supplies_missing_characters(monkeypatch):
    stix = f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneral.ttf"
    monkeypatch.setattr(fonts, "_installed", lambda: [stix])
    figure = emviz.plot(emviz.fit(named(three(), "x の", "y"), 3))
    pixels(figure)  # a missing glyph would warn, and warnings fail tests
    assert figure.axes[0].xaxis.label.get_fontfamily() == ["DejaVu Sans", "STIXGeneral"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step": 99}, "step must be a whole number from -15 to 14"),
        ({"panels": "ellipse"}, "unknown panel"),
        ({"panels": "flagged"}, "only a sequential run"),
        ({"dims": ["waiting", 1]}, "different columns"),
        ({"dims": ["wait", 1]}, "no column 'wait'"),
        ({"size": (12, 7)}, "width in size must be"),
        ({"size": 1280}, "such as 1280x720"),
        ({"ax": Figure().subplots(), "panels": ["data", "weights"]}, "one panel"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        emviz.plot(run_of("faithful"), **options)
