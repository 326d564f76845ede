"""The default frame: positions, colours and words, read back from the marks."""

import re

import numpy as np
import oracles
import pytest
from awkward import named, three
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from numpy.testing import assert_allclose
from reading import Frame, frame, run_of, subject
from scipy.stats import chi2

import emviz
from emviz.datasets import BUILT_IN
from emviz.graphics.marks import same
from emviz.graphics.theme import THEMES
from emviz.scene.moment import Moment
from emviz.scene.timeline import timeline

COLOURS = ["#0072B2", "#D55E00", "#2AA88F", "#661144"]


@pytest.mark.parametrize(
    ("name", "dims"), [("faithful", (0, 1)), ("units", (0, 1)), ("far apart", (0, 1)), ("iris", (3, 1))]
)
def test_ellipses_and_ghosts_hold_95_percent(name, dims):
    run = run_of(name)
    step = run.find(phase="M")
    shown = frame(run, step, dims=dims)
    for kind, mixture in (("ellipses", run[step].mixture), ("ghosts", run[step - 1].mixture)):
        for outline, mean, covariance in zip(
            shown.lines(kind), mixture.means, mixture.covariances, strict=True
        ):
            offsets = outline - mean[list(dims)]
            squared = (offsets.T * np.linalg.solve(covariance[np.ix_(dims, dims)], offsets.T)).sum(axis=0)
            assert_allclose(squared, chi2.ppf(0.95, 2), rtol=1e-3 if name == "far apart" else 1e-8)
            assert_allclose(np.ptp(outline, axis=0), 2 * 2.448 * np.sqrt(covariance[dims, dims]), rtol=1e-3)
        assert [path.stroke for path in shown.one(kind).marks[:2]] == COLOURS[:2]
    assert len(shown.look_of(run.data.points[:, dims])) == len(run.data)


def test_colour_fades_to_grey_by_the_gap_between_the_two_likeliest():
    run = run_of("article")
    step = run.find(k=4, phase="E", iteration=80)
    g = oracles.responsibilities(run.data.points, run[step].mixture)
    gap = np.diff(np.sort(g)[:, -2:])
    expected = gap * np.array([to_rgb(c) for c in COLOURS])[g.argmax(axis=1)] + (1 - gap) * to_rgb("#6E6E6E")
    points = frame(run, step).look_of(run.data.points)
    assert_allclose([to_rgb(point.fill) for point in points], expected, atol=0.03)
    assert oracles.same_partition([id(point.outline) for point in points], g.argmax(axis=1))


def test_between_two_components_an_unsure_point_is_purple_and_before_any_E_step_grey():
    run = emviz.fit([(-1, 0), (0, 0), (1, 0), (0, 3)], start=[(-1, 0), (1, 0)])
    assert run[1].responsibilities[1] == pytest.approx([0.5, 0.5])
    red, green, blue = to_rgb(frame(run, 1).look_of(run.data.points)[1].fill)
    assert min(red, blue) > green + 0.3
    assert {np.ptp(to_rgb(point.fill)) for point in frame(run, 0).look_of(run.data.points)} == {0}


@pytest.mark.parametrize("theme", THEMES.values())
def test_an_unsure_point_stands_out_from_the_densest_band(theme):
    def luminance(colour):
        return np.array(to_rgb(colour)) ** 2.2 @ [0.2126, 0.7152, 0.0722] + 0.05

    def contrast(colour):
        return np.exp(abs(np.log(luminance(colour) / luminance(theme.densities[-1]))))

    assert max(contrast(theme.unsure), contrast(theme.unsure_rim)) > 3
    assert contrast(theme.between) > 3


def test_pixels_keep_their_own_colours():
    run = emviz.fit("photo", 3, start="random", max_iter=2)
    shown = subject(run)
    rows = shown.lead.points
    marks = Frame(shown.drawing(), Moment(1)).look_of(rows[:, shown.lead.dims])
    drawn = 255 * np.array([to_rgb(mark.fill) for mark in marks])
    assert np.abs(drawn - rows)[:, shown.lead.dims].max() <= 7.5


def test_names_give_no_answer_away_and_a_family_is_called_as_it_was_asked_for():
    names = " ".join(emviz.load(name).name for name in BUILT_IN)
    assert not re.search("(?i)two|three|four", names)
    asked = frame(emviz.fit("faithful", 2, family="Spherical", start="random"), 2)
    assert "spherical" in asked.text("where")
    assert not any("VII" in words for words in asked.words)
    assert "VII" in frame(emviz.fit("faithful", 2, family="VII")).text("where")
    assert "higher is better" in frame(run_of("article")).text("value", "band")


def test_E_changes_only_colour_and_M_only_shapes():
    m, e, following = (frame(run_of("faithful"), step) for step in (2, 3, 4))
    for shapes in ("ellipses", "ghosts", "badges", "density 0"):
        assert same(m.one(shapes), e.one(shapes))
        assert not same(e.one(shapes), following.one(shapes))
    assert not same(m.one("points"), e.one("points"))
    assert same(e.one("points"), following.one("points"))


def test_U_is_yellow_and_its_contour_is_the_threshold():
    run = run_of("squared")
    step = run.find(k=3, phase="flag")
    shown, mixture, R = frame(run, step), run[step].mixture, 0.6**4
    flagged = np.array([point.fill == "#FFD60A" for point in shown.look_of(run.data.points)])
    assert (flagged == oracles.low_density(run.data.points, mixture, R)).all()
    level = np.log(R) + oracles.log_density(run.data.points, mixture).max()
    assert_allclose(oracles.log_density(np.vstack(shown.lines("threshold")), mixture), level, atol=0.03)
    bars = [bar[:, 1].max() for bar in shown.lines("bars", "flagged")]
    assert_allclose(bars, [s.low_density.sum() for s in run[: step + 1] if s.phase == "flag"])
    assert_allclose(shown.lines("limit", "flagged")[0][:, 1], 133)
    assert shown.text("verdict") == f"|U| = {flagged.sum()} ≥ 133: add component 4"


def test_bands_hold_their_share_of_the_final_mixture():
    run = run_of("faithful")
    random, mixture, shown = np.random.default_rng(0), run.mixture, frame(run)
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    draws = np.concatenate(
        [random.multivariate_normal(mu, sigma, round(20_000 * w)) for w, mu, sigma in parts]
    )
    held = [
        sum(Path(line).contains_points(draws).mean() for line in shown.lines(f"density {n}"))
        for n in range(3)
    ]
    assert_allclose(held, [0.95, 0.75, 0.5], atol=0.012)


def test_traces_show_the_run_so_far():
    run = run_of("faithful")
    shown = frame(run, 8)
    assert_allclose(shown.lines("past", "delta_g")[0][:, 1], [run[step].delta_g for step in (3, 5, 7)])
    assert_allclose(shown.lines("limit", "delta_g")[0][:, 1], 1e-3)
    assert_allclose(shown.places("now", "log_likelihood"), [[4, run[8].log_likelihood]], 1e-12)
    assert_allclose([np.ptp(part[:, 0]) for part in shown.lines("parts", "weights")], run[8].mixture.weights)


def test_an_undo_puts_the_dot_back_on_the_fit_that_is_kept():
    shown = frame(run := run_of("article"))
    assert_allclose(shown.places("now", "bic")[0, 1], run.bic, 1e-12)
    assert_allclose(shown.lines("to beat", "bic")[0][:, 1], run.bic, 1e-12)


def test_a_hidden_future_shows_nothing_of_later_stages():
    run = run_of("squared")
    shown = frame(run, run.find(k=2, phase="flag"), future=False)
    assert not shown.lines("future", "delta_g") + shown.lines("future", "flagged")
    assert len(shown.lines("bars", "flagged")) == 2
    assert "2" in shown.text("x tick", "delta_g")
    assert not shown.words & {"k=3", "k=4", str(run[-1].flagged)}


@pytest.mark.parametrize(
    ("name", "title", "verdict"),
    [
        ("faithful", "Converged", r"Δg = 0\.000\d+ ≤ δ: stop"),
        ("max_iter", "not converged", "iteration 3 is the limit"),
        ("squared", "too few points", r"\|U\| = \d+ < 133: stop"),
        ("article", "no other trial", r"trial's BIC −\d+\.\d ≤ −\d+\.\d: keep k = 4"),
        ("printed rule", "limit of components", "k = 20 is the limit"),
    ],
)
def test_the_last_frame_says_why_the_run_stopped(name, title, verdict):
    shown = frame(run_of(name))
    assert title in shown.text("title")
    assert re.search(verdict, shown.text("verdict"))


@pytest.mark.parametrize("name", ["offset", "units", "many points"])
def test_every_point_is_in_view_and_no_cluster_is_a_dot(name):
    run = run_of(name)
    area = frame(run).areas["data"]
    places = area.pixels(*run.data.points.T)
    assert ((places > area.box[:2]) & (places < area.box[2:])).all()
    for j in np.flatnonzero(np.bincount(run.labels) > 1):
        assert np.ptp(places[run.labels == j], axis=0).min() > 80


@pytest.mark.parametrize("name", ["faithful", "article", "squared", "iris", "mistyped"])
def test_badges_cover_no_point(name):
    shown = frame(run_of(name))
    assert np.linalg.norm(shown.pixels("points")[:, None] - shown.pixels("badges"), axis=2).min() > 15


def test_circles_are_round():
    (x0, y0), (x1, y1) = frame(run_of("article")).areas["data"].pixels((0, 1), (0, 1))
    assert x1 - x0 == pytest.approx(y0 - y1)


def test_a_long_name_takes_two_lines():
    name = "Concentration of dissolved nitrogen at station B (mg per litre)"
    shown = frame(emviz.fit(named(three(), f"{name}, at noon", name), 3))
    assert (shown.text("x name", "data"), shown.text("y name", "data")) == (f"{name}, at noon", name)
    shown.assert_readable(whole=True)


@pytest.mark.parametrize("name", ["squared", "draws"])
def test_the_key_names_a_dashed_line_just_when_there_is_one(name):
    shown = subject(run_of(name))
    drawing = shown.drawing()
    frames = [Frame(drawing, moment) for moment, _ in timeline(shown.lead) if moment.t == 1]
    assert {("before" in one.words, bool(one.lines("ghosts"))) for one in frames} == {
        (True, True),
        (False, False),
    }


def test_no_weight_is_written_on_a_part_that_is_still_on_its_way():
    shown = subject(run := run_of("squared"))
    drawing, step = shown.drawing(), run.find(k=2, phase="add")
    assert [Frame(drawing, Moment(step, t)).text("label 1") for t in (0.1, 1)] == ["", "0.23"]
