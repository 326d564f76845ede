"""Where EM crawls: the leap that finishes a run, accelerated EM, and runs that say that they stop short."""

from functools import cache
from itertools import pairwise

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from reading import assert_film_readable, frame, need_font, scene, subject

import emviz
from emviz.cli.summary import why_stopped
from emviz.scene.timeline import pages, timeline

RANDOM = np.random.default_rng(4)
OVERLAPPING = np.concatenate([RANDOM.normal(0, 1, 20_000), RANDOM.normal(1.5, 1, 10_000)])


@cache
def finished():
    return emviz.fit(OVERLAPPING, 2)


@cache
def accelerated():
    return emviz.fit("notices", start=[0.5, 6], method="accelerated")


def phases(run):
    return [now.phase for now in run]


def assert_climbs(run):
    assert all(now.objective > before.objective - 1e-8 for before, now in pairwise(run))


def test_the_best_start_ends_at_the_maximum():
    run = finished()
    assert_allclose(run.mixture.weights, [0.82, 0.18], atol=0.005)
    assert run.log_likelihood == pytest.approx(oracles.top_of_one_column(OVERLAPPING, run.mixture), abs=1e-3)
    assert (run.stop, run.left_to_gain) == ("converged", 0)


def test_it_is_plain_em_and_then_one_leap_an_e_and_an_m():
    run = finished()
    plain = emviz.fit(OVERLAPPING, start=run[0].mixture)
    assert phases(run) == [*phases(plain), "leap", "E", "M"]
    assert [now.log_likelihood for now in run[:-3]] == pytest.approx([now.log_likelihood for now in plain])
    assert [now.stop for now in run if now.stop] == ["converged"]
    leap, e_step = run[-3], run[-2]
    assert leap.log_likelihood == pytest.approx(oracles.log_density(leap.points, leap.mixture).sum())
    assert_allclose(emviz.m_step(leap.points, leap.responsibilities).means, leap.mixture.means)
    assert e_step.delta_g == pytest.approx(np.abs(e_step.responsibilities - leap.responsibilities).max())


@pytest.mark.parametrize(
    "choose",
    [emviz.grow, lambda data: emviz.fit(data, 2), lambda data: emviz.select(data).best],
    ids=["grow", "fit", "select"],
)
def test_the_published_rates_of_the_notices(choose):
    run = choose("notices")
    assert_allclose(np.sort(run.mixture.means.ravel()), [1.25610, 2.66340], atol=5e-5)
    assert run.log_likelihood == pytest.approx(-1989.9459, abs=1e-4)


ONE_HUMP = np.random.default_rng(1).normal(size=(300, 2))
TOSSES = np.random.default_rng(1).binomial(12, np.repeat([0.4, 0.5], 400))


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (ONE_HUMP, {"family": "EII"}),
        (ONE_HUMP, {"family": "VVE"}),
        (ONE_HUMP, {"family": "VEV", "noise": True}),
        (ONE_HUMP[:, 0], {"family": "E", "prior": True}),
        (ONE_HUMP[:, 0], {"fixed": "weights"}),
        (ONE_HUMP[:, 0], {"known": [0, 1, *[-1] * 298]}),
        (TOSSES, {"density": "binomial", "trials": 12}),
        (TOSSES, {"density": "binomial", "trials": 12, "prior": True}),
        (ONE_HUMP.reshape(100, 6) > 0, {"density": "bernoulli"}),
    ],
)
@pytest.mark.parametrize("method", ["em", "accelerated"])
@pytest.mark.slow
def test_plain_em_finds_nothing_left_with_any_density_family_and_option(data, options, method):
    run = emviz.fit(data, 2, method=method, **options)
    onward = emviz.fit(data, start=run.mixture, delta=1e-9, max_iter=1500, **options)
    assert onward.objective - run.objective < 0.01
    assert onward[0].objective == pytest.approx(run.objective, abs=1e-4)  # so it has kept to its family
    assert_climbs(run)
    if "fixed" in options:
        assert all(now.mixture.weights.tolist() == [0.5, 0.5] for now in run)


@pytest.mark.parametrize(("data", "k"), [("faithful", 2), ("iris", 3), ("article", 4), ("galaxies", 3)])
def test_most_runs_get_no_leap(data, k):
    assert "leap" not in phases(emviz.fit(data, k)) + phases(emviz.grow(data, max_k=k + 1))


@pytest.mark.parametrize("options", [{"delta": 0.002}, {"max_iter": 499}])
def test_a_coarser_limit_is_obeyed(options):
    selection = emviz.select("notices", [1, 2, 3], **options)
    for run in (emviz.fit("notices", 2, **options), emviz.grow("notices", **options), selection.best):
        assert "leap" not in phases(run)
    assert selection.table()[2]["poisson"] == pytest.approx(selection.run(3, "poisson").bic, abs=0.01)


def test_a_crawl_that_reaches_max_iter_leaps_within_it():
    run = emviz.fit(OVERLAPPING[::10], 2, delta=1e-6)
    assert (run[-3].phase, run[-1].iteration, run.stop) == ("leap", 500, "converged")
    assert_climbs(run)


def test_every_entry_of_a_selection_is_at_its_top():
    points = OVERLAPPING[::20]
    selection = emviz.select(points, [2, 3], families="V")
    for model in selection.models:
        top = oracles.top_of_one_column(points, selection.run(model.k, "V").mixture)
        assert model.log_likelihood == pytest.approx(top, abs=0.01)


def test_a_start_of_ones_own_stays_plain_em_and_says_that_it_stops_short():
    run = emviz.fit("notices", start=[1, 3])
    assert (run[-1].iteration, run.stop) == (13, "converged")
    assert run.left_to_gain == pytest.approx(-1989.9459 - run.log_likelihood, abs=1e-4)
    assert "log L can still rise by 0.0844" in why_stopped(run)
    assert "left_to_gain=0.0844" in repr(run)
    assert "0.0844 below the top" in run._repr_html_()
    last = frame(run)
    assert last.text("title") == "Stopped short of the top: EM is crawling"
    assert last.text("verdict") == "Δg ≤ δ, but the top is 0.084 higher"
    assert frame(emviz.fit("faithful", 2, start="article")).text("title").startswith("Converged")


def test_the_articles_rules_stay_plain_em():
    run = emviz.grow("notices", rule="squared", max_k=2)
    assert "leap" not in phases(run)
    assert "short of the top" in why_stopped(run)


def test_accelerated_em_takes_a_tenth_of_the_iterations():
    run = accelerated()
    plain = emviz.fit("notices", start=[0.5, 6], delta=1e-6, max_iter=5000)
    assert run.log_likelihood >= plain.log_likelihood
    assert plain[-1].iteration > 10 * run[-1].iteration
    assert_allclose(run.mixture.means.ravel(), [1.25610, 2.66340], atol=5e-5)
    assert set(pairwise(phases(run))) <= {
        ("start", "E"),
        ("E", "M"),
        ("M", "E"),
        ("M", "leap"),
        ("leap", "E"),
    }
    assert_climbs(run)


def test_accelerated_em_does_not_depend_on_units():
    points = emviz.load("faithful").points
    plain, scaled = (
        emviz.fit(x, 3, start="random", method="accelerated") for x in (points, (points + 1e3) * [1e-6, 1e6])
    )
    assert_allclose(scaled.mixture.weights, plain.mixture.weights, atol=1e-5)


def test_a_film_and_its_pages_show_the_leap_and_say_why_em_goes_on():
    run = finished()
    step = run.find(phase="leap")
    assert step in {moment.step for moment, _ in timeline(scene(run))}
    assert [moment.step for moment in pages(scene(run))][-4:] == [step - 1, step, step + 2, step + 2]
    assert frame(run, step).text("title") == "Leap: skip ahead where EM would crawl"
    assert frame(run, step).text("verdict") == "log L rises by 12"
    assert frame(run, step - 2).text("verdict").endswith("≤ δ, yet it still climbs")


@pytest.mark.parametrize("lang", ["en", "ru", "zh-Hant"])
@pytest.mark.slow
def test_leaps_are_legible(lang):
    need_font(lang)
    short = emviz.fit("notices", start=[1, 3])
    for runs in (accelerated(), emviz.grow("notices"), short, [short, accelerated()]):
        assert_film_readable(subject(runs, lang=lang), whole=True)
    assert_film_readable(subject(accelerated(), lang=lang, panels=["data", "bound"]))


def test_runs_side_by_side_keep_to_one_iteration():
    shown = subject([emviz.fit("notices", start=[0.5, 6], delta=1e-5), accelerated()])
    for step in range(1, 12):
        plain, leaping = shown.moments(shown.lead.moment(step))
        assert accelerated()[leaping.step].iteration == shown.lead.run[plain.step].iteration


@pytest.mark.parametrize("seed", range(12))
def test_no_leap_goes_down_beside_a_far_outlier(seed):
    points = np.random.default_rng(seed).normal(size=(12, 3))
    points[0] = 1e7
    run = emviz.fit(points, 1, prior=True)
    assert all(
        now.objective >= run[step - 1].objective for step, now in enumerate(run) if now.phase == "leap"
    )
