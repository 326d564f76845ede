"""Whatever a lecturer puts on the blackboard, each frame shows it truly."""

import numpy as np
import pytest
from awkward import blackboard, mistyped
from reading import Frame, frame, run_of, subject

import emviz
from emviz.graphics.marks import Points, Symbol, walk

CHARTS = {
    "log_likelihood": lambda now: now.log_likelihood,
    "bic": lambda now: now.bic,
    "delta_g": lambda now: now.delta_g,
    "distortion": lambda now: now.distortion,
}
FIVE = emviz.fit([-2.1, -2, 0.5, 2, 3.5], start=emviz.Mixture([0.5, 0.5], [-4, 3], [4, 4]))


def in_view(area, rows):
    sides = (area.x, area.y)
    return np.all([side.axis.holds(column) for side, column in zip(sides, rows.T, strict=False)], axis=0)


def arrow_count(shown, name):
    return sum(len(mark.places) for mark in walk(shown.all(name, "data")) if isinstance(mark, Points))


def assert_points_and_means_are_in_view_or_marked(shown, now):
    area = shown.areas["data"]
    strays = np.count_nonzero(~in_view(area, now.points))
    assert arrow_count(shown, "strays") == strays <= len(now.points) / 4
    assert (f"beyond the edge: {strays}" in shown.text("notes")) == (strays > 0)
    assert arrow_count(shown, "means beyond") == np.count_nonzero(~in_view(area, now.mixture.means))
    assert in_view(area, area.values(shown.pixels("badges"))).all()


def assert_no_curve_is_flat(shown, now):
    """Each curve that has points, and whose mean is in view, rises by a twentieth of the panel."""
    area = shown.areas["data"]
    matter = in_view(area, now.mixture.means) & (now.mixture.weights > 0.1)
    for curve, matters in zip(shown.one("components").marks, matter, strict=True):
        assert not matters or np.ptp(curve.lines[0][:, 1]) > area.box.height / 20


def assert_headings_are_on_their_charts(shown, now):
    for name in CHARTS.keys() & shown.areas.keys():
        if not any(character.isdigit() for character in shown.text("reading", name)):
            continue
        area = shown.areas[name]
        (mark,) = (mark for mark in shown.all("now", name) if isinstance(mark, Symbol))
        low, high = area.y.axis.limits
        value = CHARTS[name](now)
        if value is None:  # a flag shows how its stage ended
            continue
        _, down = area.at(0, np.clip(value, low, high))
        assert mark.y == pytest.approx(down, abs=0.01)
        assert ("C" in mark.outline.commands) == (low <= value <= high)  # a dot, or else an arrow


def frames(run):
    shown = subject(run)
    drawing = shown.drawing()
    beginnings = [step for step, now in enumerate(run) if now.phase in ("add", "split", "search")]
    for step in sorted({*range(min(len(run), 4)), *beginnings, len(run) // 2, len(run) - 1}):
        yield Frame(drawing, shown.lead.moment(step)), run[step]


@pytest.mark.parametrize("seed", range(72))
def test_a_small_lopsided_or_tied_problem(seed):
    run = blackboard(seed)
    for shown, now in frames(run):
        shown.assert_readable()
        assert_points_and_means_are_in_view_or_marked(shown, now)
        assert_headings_are_on_their_charts(shown, now)
        if now.mixture.d == 1 and run.settings.method == "em" and not run.settings.rule:
            assert_no_curve_is_flat(shown, now)


@pytest.mark.parametrize("name", ["mistyped", "1-D mistyped", "empty component", "far apart", "squared"])
def test_a_large_problem(name):
    for shown, now in frames(run_of(name)):
        assert_points_and_means_are_in_view_or_marked(shown, now)
        assert_headings_are_on_their_charts(shown, now)


def test_five_points_have_both_bells_of_their_start_and_a_scale():
    shown = frame(FIVE, 1)
    low, high = shown.areas["data"].x.axis.limits
    assert -12 < low < -4 - 2 * 2
    assert 11 > high > 3 + 2 * 2
    assert [np.ptp(curve.lines[0][:, 1]) > 80 for curve in shown.one("components").marks] == [True, True]
    assert shown.text("y tick", "data") == "0.0 0.1 0.2 0.3"
    assert shown.text("strip tick") == "1 0"


@pytest.mark.parametrize("seed", range(30))
def test_four_to_six_plain_points_and_their_start_need_no_arrow(seed):
    random = np.random.default_rng(seed)
    points = random.uniform(-5, 5, random.integers(4, 7)).round(1)
    run = emviz.fit(points, start=emviz.Mixture([1, 1], random.uniform(-8, 8, 2), random.uniform(1, 4, 2)))
    start = run[0].mixture
    rims = start.means + np.sqrt(start.variances) * [-2, 2]
    assert frame(run).areas["data"].x.axis.holds(np.append(points, rims)).all()


def test_a_mistyped_value_is_an_arrow_at_its_own_height_and_squashes_nothing():
    points = mistyped()
    shown = frame(run_of("mistyped"))
    ((x, y),) = shown.places("strays")
    assert x == pytest.approx(shown.areas["data"].x.axis.high, abs=0.5)
    assert y == pytest.approx(points[5, 1])
    assert np.ptp(shown.areas["data"].pixels(*points[6:].T), axis=0).min() > 300


@pytest.mark.parametrize("density", ["poisson", "exponential"])
def test_a_mistyped_count_or_wait_is_an_arrow(density):
    values = np.append(np.random.default_rng(0).poisson(np.repeat([2, 9], 30)), 10**6)
    shown = frame(emviz.fit(values, 3, density=density))
    assert shown.areas["data"].x.axis.high < 40
    assert (arrow_count(shown, "strays"), arrow_count(shown, "means beyond")) == (1, 1)
    assert "beyond the edge: 1" in shown.text("notes")


def test_one_wide_ellipse_does_not_empty_the_panel():
    runs = emviz.example("outliers")
    shown = frame(runs)
    box = shown.areas["data 0"].box
    assert (np.ptp(shown.pixels("points", "data 0"), axis=0) / (box.width, box.height)).prod() > 0.45


def test_a_short_run_shows_its_first_jump_and_a_long_one_marks_it_at_the_edge():
    start = emviz.Mixture([1, 1, 1], [-4, 0, 8], [1, 0.2, 3])
    short = emviz.fit("textbook", start=start)
    assert frame(short, 0).places("now", "log_likelihood")[0, 1] == pytest.approx(-28.3, abs=0.05)
    long = emviz.fit("draws", start=emviz.Mixture([1, 1], [-30, 30], [1, 1]), delta=1e-6)
    shown = frame(long, 0)
    assert shown.areas["log_likelihood"].y.axis.low > long[0].log_likelihood
    assert_headings_are_on_their_charts(shown, long[0])


def test_tied_points_can_all_be_seen():
    pile = frame(emviz.fit([2] * 19 + [3, 3, 8], start=[1.0, 6.0]), 2).pixels("points")
    assert len(np.unique(pile.round(), axis=0)) == 22
    points = [(1, 1)] * 4 + [(2, 3), (8, 8), (9, 7)]
    shown = frame(emviz.fit(points, start=[(0, 0), (5, 5)]), 0)
    first, *_, last = shown.look_of(points)
    assert (first.size / last.size, shown.text("notes")) == (2, "larger: repeated points")


def test_a_start_as_wide_as_a_stray_squashes_nothing():
    low, high = frame(emviz.fit([1, 2, 3, 4, 8, 9, 10, 1e6], start=[2.0, 9.0])).areas["data"].x.axis.limits
    assert high - low < 30
