"""The default run tells the article's story, and a film's words are true of its pictures."""

import json
import re
from itertools import groupby

import numpy as np
import pytest
from awkward import blobs
from reading import frame, run_of, scene, subject

import emviz
from emviz import cli
from emviz.language import CATALOGUES
from emviz.scene.moment import Moment
from emviz.scene.panels.charts import traces
from emviz.scene.timeline import timeline


def flags(run):
    return [s.flagged for s in run if s.phase == "flag"]


@pytest.mark.parametrize(
    ("line", "sizes", "stop"),
    [
        ("", [307, 253, 222, 21], "m0"),
        ("--m0 250", [307, 253, 222], "m0"),
        ("--rule bic", [307, 253, 222, 21], "bic"),
        ("article", [307, 253, 222, 21], "bic"),
        ("-k 4", [], "converged"),
    ],
)
def test_with_no_data_a_command_replays_the_article(capsys, line, sizes, stop):
    cli.main(["fit", "--json", *line.split()])
    result = json.loads(capsys.readouterr().out)
    assert (result["flagged"], result["stop"]) == (sizes, stop)


def test_no_caption_speaks_of_ink_or_of_a_bad_fit():
    words = " ".join(text for catalogue in CATALOGUES.values() for text in catalogue.values())
    assert not re.search(r"\binks?\b|badly|чернил|плохо|墨|不好", words)


def stretches(shown):
    """Each band of formulas in a film, and for how many seconds it stays."""
    by_band = groupby(timeline(shown.lead), key=lambda timed: shown.band(timed.moment).formulas)
    return [(formulas, sum(seconds for _, seconds in frames)) for formulas, frames in by_band]


@pytest.mark.parametrize("name", ["squared", "article", "ring", "faithful", "draws"])
def test_a_formula_stays_long_enough_to_read(name):
    shown = stretches(subject(run_of(name)))
    assert min(seconds for _, seconds in shown) >= 0.98
    longest = {formulas[0]: seconds for formulas, seconds in sorted(shown, key=lambda pair: pair[1])}
    assert all(seconds >= 2.48 for formula, seconds in longest.items() if "Delta" not in formula)


def test_the_slow_beats_are_spent_where_the_colours_change_most():
    run = run_of("squared")
    E = [step for step, s in enumerate(run) if s.phase == "E" and s.stage == 1]
    change = {n: np.abs(run[n].responsibilities - run[n - 2].responsibilities).sum() for n in E[1:]}
    frames = [(moment, time) for moment, time in timeline(scene(run)) if E[0] <= moment.step <= E[-1] + 1]
    told = {moment.step for moment, _ in frames if moment.step in E}
    assert max(change, key=change.get) in told
    assert min(change.get(step, 0) for step in told) > max(change.values()) / 2
    separating = {step for step in change if change[step] > max(change.values()) / 4}
    assert sum(time for moment, time in frames if {moment.step, moment.step - 1} & separating) > 8


def test_an_undone_trial_gets_a_moment_and_no_number():
    scene = subject(run_of("article")).lead
    assert [label for _, label in traces.x_ticks(scene, 400)] == ["k=1", "k=2", "k=3", "k=4", "×", "×"]
    for stage in scene.stages[-2:]:
        own = [time for moment, time in timeline(scene) if moment.step in stage.steps and not moment.closing]
        assert 2.5 < sum(own) < 6.5


def test_a_hidden_future_does_not_give_a_trials_fate_away():
    scene = subject(run_of("article"), future=False).lead
    trial = scene.stages[4]
    assert np.diff(traces.slots(scene)).tolist() == [1] * 6
    assert [traces.stages_named(scene, step) for step in (trial.fitted, trial.steps[-1])] == [4, 5]


@pytest.mark.parametrize("name", ["squared", "article", "faithful"])
def test_delta_g_is_tall_in_a_default_frame(name):
    assert frame(run_of(name)).areas["delta_g"].box.height >= 120


def test_a_search_and_an_empty_U_are_called_so():
    run = run_of("ring")
    shown = frame(run, step := run.find(phase="search"))
    assert "search" in shown.text("title")
    after, before = re.findall(r"[\d.]+", shown.text("verdict"))
    assert (-float(after), -float(before)) == pytest.approx((run[step].bic, run[step - 1].bic), abs=0.05)
    assert "U is empty" in frame(run, run.find(k=12, phase="flag")).text("title")


def test_an_undo_says_when_it_is_for_a_spike():
    shown = subject(run := emviz.grow(blobs([(0, 0), (9, 9)], 10, seed=1)))
    said = {
        run[step - 1].bic > s.bic: (
            shown.heading(Moment(step)).title,
            shown.band(Moment(step)),
        )
        for step, s in enumerate(run)
        if s.phase == "undo"
    }
    title, band = said[True]
    assert "spike" in title
    assert "≤" not in band.verdict


@pytest.mark.parametrize(
    "centres", [[(8 * n,) for n in range(12)], [(8 * i, 8 * j) for i in range(4) for j in range(4)]]
)
def test_a_film_of_many_stages_keeps_e_and_m_and_its_promises(centres):
    run = emviz.grow(blobs(centres, 40))
    scene = subject(run).lead
    moments = [moment for moment, _ in timeline(scene)]
    told = {moment.step for moment in moments if not moment.hurried}
    assert {"flag", "E", "M"} <= {run[step].phase for step in told}
    seen = {run[moment.step].stage for moment in moments if run[moment.step].phase != "undo"}
    assert all(run[step].stage + 1 in seen for step in told - {len(run) - 1} if run[step].phase == "flag")
    assert all(scene.stages[n].steps[-1] in told for n in seen if scene.stages[n].undone)


def test_only_the_last_step_says_stop():
    shown = subject(run := run_of("squared"))
    verdicts = [shown.band(Moment(step, hurried=run[step].phase == "M")).verdict for step in range(len(run))]
    assert [step for step, verdict in enumerate(verdicts) if "stop" in verdict] == [len(run) - 1]
    assert sum("k = 2 is fitted" in verdict for verdict in verdicts) == 1


def test_R_is_called_equal_just_when_it_is():
    shown = subject(run := run_of("squared"))
    values = [shown.band(Moment(step)).value for step, s in enumerate(run) if s.phase == "flag"]
    assert values == [
        "0.6",
        "0.6² = 0.36, squared",
        "0.6⁴ ≈ 0.13, squared 2 times",
        "0.6⁸ ≈ 0.017, squared 3 times",
    ]
