"""Which moments a film and a document show."""

from itertools import pairwise

import pytest
from awkward import LONG, RUNS
from reading import run_of, scene, subject

import emviz
from emviz.formats.film import Film
from emviz.formats.html import frames_of
from emviz.scene.timeline import pages, timeline


@pytest.mark.parametrize("name", RUNS | LONG)
def test_any_run_lasts_6_to_45_seconds_and_goes_forward(name):
    run = LONG[name]() if name in LONG else run_of(name)
    frames = timeline(scene(run))
    assert 6 <= sum(frame.seconds for frame in frames) <= 45
    places = [(moment.step, moment.t) for moment, _ in frames]
    assert places == sorted(places)
    assert (places[0], places[-1]) == ((0, 1), (len(run) - 1, 1))
    assert frames[-1].moment.closing
    assert frames[-1].seconds >= 3


@pytest.mark.parametrize("name", ["article", "squared"])
def test_the_beats_that_teach_are_held(name):
    run = run_of(name)
    held = {moment.step for moment, time in timeline(scene(run)) if time >= 0.595 and not moment.hurried}
    assert held >= {step for step, s in enumerate(run) if s.phase not in ("E", "M")}
    assert {run[step].phase for step in held} >= {"E", "M"}


@pytest.mark.parametrize("speed", [0.1, 0.5, 3, 10])
def test_speed_scales_the_time(speed):
    usual, frames = (timeline(scene(run_of("squared")), s) for s in (1, speed))
    assert sum(t for _, t in frames) == pytest.approx(sum(t for _, t in usual) / speed)
    assert frames[-1].moment.closing


@pytest.mark.parametrize("name", ["faithful", "article", "squared", "galaxies", "draws", "one point"])
def test_pages_hold_the_beats_that_matter(name):
    run = run_of(name)
    moments = pages(scene(run))
    steps = [moment.step for moment in moments]
    assert steps == sorted(steps)
    assert len(set(moments)) == len(moments) <= 12 + 4 * (run[-1].stage + 1)
    assert set(steps) >= {step for step, s in enumerate(run) if s.phase not in ("E", "M")}
    told = [moment.step for moment in moments if not moment.hurried]
    assert any(run[step].phase == "E" and step + 1 in told for step in told)
    assert run.settings.rule or {1, 2} <= set(told)
    assert [moment.closing for moment in moments] == [False] * (len(moments) - 1) + [True]
    assert all(moment.t == 1 for moment in moments)
    assert [moment.step for moment in pages(scene(run), every_step=True)] == list(range(len(run)))


SEQUENCES = {
    "the manual's deck": lambda: emviz.fit("faithful", 2, start="article"),
    "accelerated": lambda: emviz.fit("article", 4, start="article", method="accelerated"),
    "k-means": lambda: emviz.fit("article", 6, start="random", method="kmeans"),
    "with a leap": lambda: emviz.fit("notices", 2),
    **{name: lambda name=name: run_of(name) for name in ("article", "squared", "ring", "draws", "galaxies")},
}


@pytest.mark.parametrize("name", SEQUENCES)
def test_E_follows_the_same_shapes_and_M_the_same_colours_and_a_skip_says_so(name):
    run = SEQUENCES[name]()
    film = Film(subject(run), opening=True)
    played = [moment for moment, _ in film.frames() if moment.t == 1]
    stops = [m for m, _ in frames_of(film) if m.t == 1 and (m.skipped or not m.hurried)]
    for moments in (film.pages(), stops, played):
        for before, now in pairwise(moments):
            title = film.subject.heading(now).title
            gone_by = run[now.step].iteration - run[before.step].iteration
            if now.hurried and moments is not played:
                assert title.startswith("Skip ahead")
                assert {str(run[before.step].iteration + 1), str(run[now.step].iteration)} <= {*title.split()}
            elif now.hurried or now.closing:
                assert now.hurried or gone_by == 0
            elif run[now.step].phase == "E":
                assert run[now.step].mixture is run[before.step].mixture
            elif run[now.step].phase == "M":
                assert run[now.step].g_source is run[before.step].g_source
            else:
                assert gone_by == 0 or moments is played


@pytest.mark.parametrize("name", ["article", "squared", "ring"])
def test_each_stage_has_a_page_in_the_middle_of_its_EM(name):
    shown = scene(run_of(name))
    steps = {moment.step for moment in pages(shown)}
    for stage in shown.stages[1:]:
        assert steps & set(range(stage.steps[0] + 1, stage.fitted - 1))
