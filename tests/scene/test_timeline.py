"""Which moments a film and a document show."""

import pytest
from awkward import LONG, RUNS
from reading import run_of, scene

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
    assert len(set(moments)) == len(moments) <= 12 + 3 * (run[-1].stage + 1)
    assert set(steps) >= {step for step, s in enumerate(run) if s.phase not in ("E", "M")}
    told = [moment.step for moment in moments if not moment.hurried]
    assert any(run[step].phase == "E" and step + 1 in told for step in told)
    assert run.settings.rule or {1, 2} <= set(told)
    assert [moment.closing for moment in moments] == [False] * (len(moments) - 1) + [True]
    assert all(moment.t == 1 for moment in moments)
    assert [moment.step for moment in pages(scene(run), every_step=True)] == list(range(len(run)))
