"""A mixture making its points, and the truth under a fit."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reading import Frame, assert_film_readable, frame, subject
from sklearn.mixture import GaussianMixture

import emviz
from emviz.graphics.marks import same
from emviz.graphics.theme import COLOURS, Theme
from emviz.scene.timeline import timeline

TRUTH = emviz.load("tilted").truth
STORIES = {
    "2-D": TRUTH,
    "1-D": emviz.load("draws").truth,
    "dots": emviz.load("draws").truth.sample(40),
    "one point": TRUTH.sample(1),
    "built in": emviz.load("article"),
    "scikit-learn": GaussianMixture(8, random_state=0).fit(emviz.load("iris").points),
}


@pytest.mark.parametrize("lang", ["en", "ru", "zh-Hant"])
@pytest.mark.parametrize("name", STORIES)
def test_a_story_can_be_read(name, lang):
    shown = subject(STORIES[name], lang=lang)
    assert_film_readable(shown, whole=shown.lead.run.mixture.d < 3)  # a long mean ends in "…"
    assert 6 < sum(seconds for _, seconds in timeline(shown.lead)) < 30


def test_each_point_comes_from_the_component_that_is_picked_and_at_last_loses_its_colour():
    data = TRUTH.sample(60, seed=3)
    shown = subject(data)
    drawing, edges = shown.drawing(), np.append(0, TRUTH.weights.cumsum())
    for step, now in enumerate(shown.lead.script):
        seen, made = Frame(drawing, shown.lead.moment(step)), now.made
        hidden = now.act in ("forget", "problem")
        expected = [Theme().blank if hidden else COLOURS[j - 1] for j in data.classes[:made]]
        assert [mark.fill for mark in seen.look_of(data.points[:made])] == expected
        assert bool(seen.all("ellipses")) == (now.act != "problem")
        if now.act == "pick":
            bar, j = seen.areas["weights"].box, data.classes[made]
            assert edges[j - 1] < (seen.one("pointer").x - bar.left) / bar.width < edges[j]
            assert max(seen.one("ellipses").marks, key=lambda mark: mark.width).name == f"ellipse {j}"
    assert [now.act for now in shown.lead.script[:3]] == ["model", "pick", "draw"]
    assert made == 60


def test_no_snapshot_knows_of_the_story():
    assert {(now.phase, now.iteration) for now in subject(TRUTH).lead.run} == {("start", 0)}


def test_a_histogram_grows_to_an_area_of_one():
    shown = subject(STORIES["1-D"])
    for step in (0, 20, -3):
        bars = Frame(shown.drawing(), shown.lead.moment(step)).lines("bars")
        area = sum(np.ptp(bar, axis=0).prod() for bar in bars)
        assert area == pytest.approx(shown.lead.script[step].made / 400)


def test_a_mixture_is_plotted_without_data():
    drawn = emviz.plot(TRUTH).artists[0].marks
    assert same(drawn, frame(TRUTH, 0).picture.marks)
    assert not len(frame(TRUTH, 0).pixels("points"))


def test_the_truth_lies_under_a_fit_and_classes_keep_their_colours():
    run = emviz.fit("tilted", start=TRUTH.means[::-1])
    for outline, mean, sigma in zip(
        frame(run, truth=True).lines("truth"), TRUTH.means, TRUTH.covariances, strict=True
    ):
        assert_allclose(
            np.einsum("na,ab,nb->n", outline - mean, np.linalg.inv(sigma), outline - mean), 5.9915, 1e-4
        )
    fills = [mark.fill for mark in frame(run, "data", truth=True).look_of(run.data.points)]
    assert fills == [COLOURS[3 - j] for j in run.data.classes]
    assert not frame(run).all("truth")
    x, y = frame(emviz.fit("draws", 1), truth=True).lines("truth")[0].T
    assert_allclose(y, np.exp(emviz.load("draws").truth.score_samples(x)), atol=1e-12)


def test_what_is_refused():
    with pytest.raises(ValueError, match="truth needs data that were drawn"):
        emviz.plot(emviz.fit("faithful", 1), truth=True)
    with pytest.raises(ValueError, match="has not been fitted, so its panels"):
        emviz.plot(TRUTH, panels="delta_g")
