"""The pictures of other densities, and of noise, priors, known labels and fixed parameters."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reading import assert_film_readable, frame, subject
from scipy import stats

import emviz
from emviz import Mixture
from emviz.graphics.markers import THIN_CROSS
from emviz.scene.panels.plots.landscape_heights import Landscape, parameters
from emviz.scene.panels.views.images import SHADES

ANSWERS = Mixture([3, 2], np.random.default_rng(0).uniform(size=(2, 25)), density="bernoulli")
SHORT = {"start": "random", "max_iter": 6}
RUNS = {
    "coins": lambda: emviz.fit("coins", start=[6, 5], fixed="weights"),
    "grown coins": lambda: emviz.grow("coins", prior=True),
    "many rounds": lambda: emviz.fit(
        Mixture([1, 1], [20, 70], density="binomial", trials=100).sample(300), 2
    ),
    "long rounds": lambda: emviz.fit([20, 31, 70, 66], 3, trials=100, noise=True, **SHORT),
    "notices": lambda: emviz.fit("notices", start=[1, 3]),
    "grown counts": lambda: emviz.grow([*range(9)] * 9 + [5000], density="poisson", noise=True, max_k=3),
    "waits": lambda: emviz.grow(Mixture([2, 1], [0.002, 0.03], density="exponential").sample(400), max_k=3),
    "few waits": lambda: emviz.fit([0, 0, 1.5, 7, 30], 2, density="exponential", noise=True, **SHORT),
    "zeros": lambda: emviz.fit([0, 0, 0], 1, density="poisson"),
    "digits": lambda: emviz.fit("digits", 8, known=0.02, noise=True, **SHORT),
    "answers": lambda: emviz.fit(ANSWERS.sample(200), 2, **SHORT),
    "one question": lambda: emviz.fit([0, 1, 1, 0, 1], 2, density="bernoulli", **SHORT),
    "noise": lambda: emviz.fit("outliers", 3, noise=True, prior=True),
    "grown noise": lambda: emviz.grow("galaxies", noise=True, max_k=4),
    "known": lambda: emviz.fit("draws", 2, known=0.002, fixed=["weights", "covariances"], **SHORT),
}
run_of = cache(lambda name: RUNS[name]())


@pytest.mark.parametrize("name", RUNS)
def test_every_frame_can_be_read(name):
    run = run_of(name)
    for lang in ("en", "ru", "zh-Hant"):
        assert_film_readable(
            subject(run, lang=lang, notation="bishop" if lang == "ru" else "article"), whole=True
        )
    assert_film_readable(shown := subject(run), drawing=shown.drawing((660, 1020), scale=1))
    assert_film_readable(subject([run, run]))
    assert_film_readable(subject(run, panels=["classification", "bound"]))
    assert_film_readable(subject(run.mixture))
    frame(run, [0, 1, 2, 3, -1]).assert_readable()


def test_the_coins_expect_what_the_paper_prints():
    shown = frame(run_of("coins"), 1)
    assert shown.text("expected heads", "coin 1") == "2.2 7.2 5.9 1.4 4.5 21.3"
    assert shown.text("expected tails", "coin 2") == "2.8 0.2 0.5 3.9 1.1 8.4"
    assert [len(mark.places) for mark in shown.all("heads", "data")[:5]] == [5, 9, 8, 4, 7]
    assert frame(run_of("coins"), 2).text("theta") == "θ₁ = 0.71 θ₂ = 0.58"


def test_counts_are_bars_under_each_components_probabilities():
    now = run_of("notices")[3]
    shown, x = frame(run_of("notices"), 3), np.arange(10)
    terms = now.mixture.weights * stats.poisson(now.mixture.means[:, 0]).pmf(x[:, None])
    assert_allclose(shown.places("component 2 dots"), np.column_stack([x, terms[:, 1]]), atol=1e-12)
    heights = [np.ptp(bar[:, 1]) for bar in shown.lines("layer 0")]
    days = np.bincount(now.points[:, 0].astype(int))
    assert_allclose(heights, days / 1096 * terms[:, 0] / terms.sum(axis=1), atol=1e-12)


def test_a_mean_is_an_image_or_else_a_strip():
    for name, shape in (("digits", (8, 8)), ("answers", (1, 25))):
        image = frame(run_of(name)).one("mean 2", "data")
        assert_allclose(
            image.bitmap.values / SHADES, run_of(name).mixture.means[1].reshape(shape), atol=0.021
        )
    assert (
        0.2
        < emviz.fit("digits", 3)[0].mixture.means.min()
        < emviz.fit("digits", 3)[0].mixture.means.max()
        < 0.8
    )


def test_noise_is_crosses_and_a_part_of_the_bar():
    run = run_of("noise")
    shown = frame(run)
    crosses = [mark.outline is THIN_CROSS for mark in shown.look_of(run.data.points)]
    assert_array_equal(crosses, run[-1].responsibilities.argmax(axis=1) == 3)
    assert np.ptp(shown.lines("weight 4", "weights")[0][:, 0]) == pytest.approx(run.mixture.noise.weight)
    assert shown.lines("past", "log_posterior")[0][-1, 1] == pytest.approx(run.objective)
    for view in ("regions", "uncertainty", "surface"):
        frame(run, panels=[view, "classes"], truth=True).assert_readable()


def test_known_points_are_marked_from_the_start():
    run = emviz.fit("tilted", known=0.05)
    rims = [mark.stroke != "#FFFFFF" for mark in frame(run, 0).look_of(run.data.points)]
    assert_array_equal(rims, run.assumptions.known >= 0)


@pytest.mark.parametrize(
    ("fixed", "made"),
    [("weights", ["N_j", "\\mu_j", "\\mathbf{\\Sigma}_j"]), (["means", "covariances"], ["N_j", "w_j"])],
)
def test_the_band_shows_only_the_updates_that_are_made(fixed, made):
    shown = frame(emviz.fit("faithful", 2, fixed=fixed), 2)
    assert [source.split(" = ")[0] for source in shown.formulas] == made


@pytest.mark.parametrize("name", ["noise", "known", "coins"])
def test_the_bound_touches_whatever_is_climbed(name):
    assert frame(run_of(name), 3, panels=["data", "bound"]).text("reading", "bound") == "KL = 0"


@pytest.mark.parametrize(("data", "letter"), [("coins", "θ"), ("notices", "λ"), ("galaxies", "μ")])
def test_the_landscape_names_a_mean_as_the_formulas_do(data, letter):
    assert {f"{letter}₁", f"{letter}₂"} <= set(frame(emviz.fit(data, 2), panels="landscape").words)


def test_the_landscape_of_coins_is_over_their_chances():
    run = emviz.fit("coins", start=[0.6, 0.5], fixed="weights")
    land = Landscape([run], parameters(None, [run], 0))
    assert land.paths[0][[0, -1]] == pytest.approx(np.array([(0.6, 0.5), (0.797, 0.520)]), abs=1e-3)
    assert land.heights.max() == pytest.approx(run.log_likelihood)
    assert 0.3 < land.x.min() < land.x.max() < 1


def test_runs_under_one_prior_share_the_chart_that_never_falls():
    runs = [emviz.fit("faithful", 4, start="random", seed=seed, prior=True) for seed in (0, 1)]
    shown = frame(runs)
    for n, run in enumerate(runs):
        heights = shown.lines(f"past {n}", "log_posterior")[0][:, 1]
        assert heights[-1] == pytest.approx(run.objective)
        assert np.diff(heights).min() > -1e-9
    for other in (emviz.fit("faithful", 4), emviz.fit("faithful", 2, prior=True)):
        assert "log_likelihood" in frame([runs[0], other]).areas


@pytest.mark.parametrize("m", [40, 300])
def test_images_fill_the_panel_while_there_are_no_means(m):
    run = emviz.fit(emviz.load("digits").points[:m], 2, density="bernoulli", **SHORT)
    for shown in (frame(run, "data"), frame(run.mixture.sample(m), -1)):
        panel, sheet = shown.areas["data"].box, shown.one("points").box
        assert 0.7 < sheet.width * sheet.height / (panel.width * panel.height) <= 1
