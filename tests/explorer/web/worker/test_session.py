"""The page's Python side, with no browser: its form, its address, files, examples and the editor."""

import json
import re
import subprocess
import sys
from base64 import b64encode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from pages import RIGHT_STEPS

import emviz
from emviz.examples import EXAMPLES
from emviz.explorer.controls import CONTROLS
from emviz.explorer.opening import Opening
from emviz.explorer.state import State
from emviz.explorer.web.worker import session
from emviz.explorer.web.worker.starters import GAUSSIAN as STARTER
from emviz.explorer.web.writing.contents import published
from emviz.graphics.typesetter import Typesetter


class Page:
    """`heard` has the newest of each kind of message."""

    def __init__(self, data=None, **options):
        self.heard, self.printed = {}, ""
        self.opening = published(State(Opening.of(data, **options), Typesetter()))
        self.session = session.Session(self.opening, self.hear)
        self.ask(hello=True, room=[900, 506])

    def hear(self, message):
        self.heard |= json.loads(json.dumps(message))
        self.printed += message.get("printed", "")

    def ask(self, **request):
        self.session.answer(request | {"jumps": self.state.jumps})
        return self.heard["form"]

    def set(self, **values):
        for name, value in values.items():
            control = self.control(name)
            self.ask(**{f"set {name}": control["menu"].index(value) if "menu" in control else value})

    def control(self, name):
        return next(one for one in self.heard["form"]["controls"] if one["name"] == name)

    def open(self, name, content):
        return self.ask(file={"name": name, "content": b64encode(content).decode()})

    @property
    def state(self):
        return self.session.shown.state

    @property
    def status(self):
        return self.heard["form"]["status"]


def test_the_form_has_every_control_and_shows_those_that_are_wanted_and_apply():
    controls = Page(controls=["R", "k", "algorithm"]).heard["form"]["controls"]
    assert [one["name"] for one in controls] == list(CONTROLS)
    assert [one["name"] for one in controls if not one["hidden"]] == ["algorithm", "R"]


@pytest.mark.parametrize("value", [0, 1.5, None, "0.5"])
def test_a_typed_value_is_checked_and_the_form_goes_back(value):
    page = Page()
    page.heard.clear()
    page.ask(**{"set R": value})
    assert page.status["problem"]
    assert "R must be above 0 and below 1" in page.status["text"]
    assert page.control("R")["value"] == 0.6


def drag_a_mean(page):
    page.ask(pick="means")
    x, y = page.state.drawing.hit_test.pixels(page.state.run[0].mixture.means)[0]
    page.ask(events=[["down", x, y], ["move", x + 31, y - 17]])


CHANGES = {
    "sliders": lambda page: page.set(R=0.72, m0=90, delta=0.01),
    "other data, and the search": lambda page: (page.set(data="faithful"), page.ask(search=True)),
    "there and back": lambda page: page.set(data="fifteen") or page.set(data="article"),
    "basic": lambda page: page.set(
        algorithm="basic, with k given", k=3, seed=4, start="random", method="k-means"
    ),
    "columns": lambda page: page.set(data="iris", algorithm="basic, with k given", x="sepal width"),
    "a dragged mean": drag_a_mean,
    "look": lambda page: page.ask(lang="ru", future=False),
    "an example": lambda page: page.ask(address="example=kmeans"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_address_reproduces_the_run_and_the_step(change):
    first, second = Page(m0=120), Page(m0=120)
    CHANGES[change](first)
    address = first.ask(step=3)["address"]
    second.ask(address=f"{address}&step=3")
    assert not second.status["problem"]
    assert [s.log_likelihood for s in second.state.run] == [s.log_likelihood for s in first.state.run]
    assert second.state.step == 3
    assert (second.state.look, second.state.subject.lead.dims) == (
        first.state.look,
        first.state.subject.lead.dims,
    )
    assert second.heard["form"] == first.heard["form"] | {"tool": "inspect", "canUndo": False}
    assert second.ask(address="")["address"] == ""


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("R=2", "R must be above 0"),
        ("R=nan", "R must be above 0"),
        ("R=__import__('os').mkdir('ran')", "R must be above 0"),
        ("algorithm=basic&k=5000", "k must be a whole number from 1 to 20"),
        ("max_iter=100000", "unknown setting 'max_iter'"),
        ("data=../secret.csv", "unknown data set"),
        ("data=own", "drawn or opened points"),
        ("data=fifteen&algorithm=basic&k=20", "only 15 distinct points"),
        ("R=0.7&step=99999", "step must be"),
        ("lang=ru&future=off&step=99999", "step must be"),
        ("lang=ru&example=kmeans&step=99999", "step must be"),
        ("algorithm=basic&k=2&start=1,2;3", "2 means of 2 numbers"),
        ("dims=0,9", "no column '9'"),
        ("example=<b>", "unknown example '<b>'"),
        ("lang=xx", "unknown lang"),
        pytest.param("seed=" + "9" * 60_000, "characters long", id="long"),
    ],
)
def test_a_bad_address_names_its_fault_and_changes_nothing(address, cause):
    page = Page()
    run, step = page.state.run, page.state.step
    assert page.ask(address=address)["address"] == ""
    assert page.status["problem"]
    assert cause in page.status["text"]
    assert (page.state.run, page.state.step) == (run, step)


@given(
    st.dictionaries(
        st.sampled_from([*CONTROLS, "dims", "step", "future"]),
        st.sampled_from(
            ["", "auto", "given", "0", "1", "2", "-1", "0.5", "1e999", "²", "0,0", "1;2", "basic", "E"]
        ),
        max_size=3,
    )
)
def test_any_address_is_followed_or_refused(settings):
    page = Page("fifteen", k=2, start="article")
    page.ask(address="&".join(map("=".join, settings.items())))
    assert page.status["problem"] == page.status["text"].startswith("The link was not followed")


POINTS = np.random.default_rng(0).normal([170, 65], [8, 9], (60, 2)).round(1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_students_file_is_read_as_it_was_saved(encoding):
    rows = ["Замеры группы", "рост;масса тела", *(f"{a};{b}".replace(".", ",") for a, b in POINTS)]
    page = Page()
    form = page.open("группа.csv", "\r\n".join(rows).encode(encoding))
    assert_array_equal(page.state.run.data.points, POINTS)
    assert "рост, масса тела" in form["report"]
    assert re.fullmatch(r"data=own-\d+", form["address"])
    page.ask(csv=True)
    assert page.heard["download"]["text"].startswith("\ufeffрост,масса тела\r\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "no rows of numbers"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0", "photo.png"),
        ("../..", b"only words\nand more\n", "not read"),
        pytest.param("long.csv", b"x\n" + b"1.5\n2.5\n" * 10_001, "up to 20,000 points", id="long"),
    ],
)
def test_a_bad_file_is_named_and_the_picture_stays(name, content, cause):
    page = Page()
    run = page.state.run
    page.open(name, content)
    assert page.status["problem"]
    assert cause in page.status["text"]
    assert page.state.run is run


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_opens_at_its_start_and_gives_nothing_away(name):
    page = Page(lang="ru")
    lab = page.state
    page.ask(address=f"example={name}")
    assert (page.state.step, page.state.look.future, page.status["text"]) == (0, False, "")
    assert [scene.run.log_likelihood for scene in page.state.subject.scenes] == [
        run.log_likelihood for run in emviz.example(name).values()
    ]
    page.ask(show="lab")
    assert page.state is lab
    assert page.heard["shown"]["step"] == lab.step


def test_an_address_waits_for_the_students_points():
    page = Page("fifteen", k=2)
    page.ask(address="data=own&k=4&seed=3&step=5&algorithm=basic&start=random")
    page.open("mine.csv", "\n".join(f"{a},{b}" for a, b in POINTS).encode())
    assert page.state.step == 5
    assert page.state.run.log_likelihood == emviz.fit(POINTS, 4, seed=3, start="random").log_likelihood


def test_a_file_opens_on_its_result():
    page = Page("faithful", k=2, start="article")
    page.ask(step=7)
    page.open("mine.csv", "\n".join(f"{a},{b}" for a, b in POINTS).encode())
    assert page.state.step == len(page.state.run) - 1 > 7


@pytest.mark.parametrize(
    ("text", "answer", "points"),
    [
        ("x\ty\n1,250\t3\n2,500\t8\n", "The comma, as in 2,5", [1.25, 3, 2.5, 8]),
        ("x\ty\n1,250\t3\n2,500\t8\n", "The point, as in 2.5", [1250, 3, 2500, 8]),
        ("x,count\n1.5,2\n2.5,1\n3.5,3\n", "Yes, it counts", [1.5, 1.5, 2.5, 3.5, 3.5, 3.5]),
        ("x,count\n1.5,2\n2.5,1\n3.5,3\n", "No, it is a measurement", [1.5, 2, 2.5, 1, 3.5, 3]),
    ],
)
def test_a_file_that_can_be_read_in_two_ways_raises_a_question(text, answer, points):
    page = Page("fifteen", k=1)
    question = page.open("mine.csv", text.encode())["question"]
    assert page.ask(answer=question["answers"].index(answer))["question"] is None
    assert page.state.run.data.points.ravel().tolist() == points


def test_a_view_of_gaussians_does_not_outlast_them():
    page = Page("faithful", k=2)
    page.set(view="classification", data="coins")
    assert page.state.subject.panels == Page("coins", k=2).state.subject.panels


@pytest.mark.parametrize(
    ("data", "options", "log_phi"),
    [
        ("coins", {"k": 2}, "points * np.log(mu / 10) + (10 - points) * np.log(1 - mu / 10)"),
        ("digits", {"k": 3, "start": "random"}, "np.log(np.where(points, mu, 1 - mu))"),
    ],
)
def test_the_editor_is_for_the_density_on_screen_and_the_tools_are_off(data, options, log_phi):
    page = Page(data, **options)
    assert page.heard["form"]["tools"] == []
    code = page.heard["form"]["starter"]
    for gap, filled in {
        "g[:, j]": f"w * np.exp(({log_phi}).sum(axis=1))",
        "    g": "g / g.sum(axis=1, keepdims=True)",
        "weights": "N / len(points)",
        "means": "g.T @ points / N[:, None]",
    }.items():
        code = code.replace(f"{gap} = ...", f"{gap} = {filled}")
    assert [kind for kind, _ in outcome(page, code)] == ["right", "right"]
    assert (page.state.run.settings.method, page.state.run.error) == ("student", None)
    assert np.isfinite(page.state.run.log_likelihood)


def outcome(page, code):
    page.ask(code=code)
    return [(kind, " ".join(lines)) for kind, lines in page.heard["findings"]]


def test_right_steps_pass_and_run_as_the_engines_do():
    page = Page("faithful", k=2)
    assert [kind for kind, _ in outcome(page, STARTER)] == ["open", "open"]
    assert "play" not in page.heard
    assert [kind for kind, _ in outcome(page, RIGHT_STEPS)] == ["right", "right"]
    assert page.state.run.settings.method == "student"
    assert page.state.run.log_likelihood == pytest.approx(
        emviz.fit("faithful", 2, start="article").log_likelihood
    )
    assert (page.heard["play"], page.state.step) == (True, 0)


def test_the_editor_takes_a_courses_names_and_shapes_for_the_variant_on_screen():
    page = Page("coins", k=2)
    code = """
import numpy as np
np.seterr(all="raise")
def Maximization(resp, heads):
    return resp @ heads / resp.sum(axis=1), resp.mean(axis=1)
"""
    (_, _), (kind, words) = outcome(page, code)
    assert kind == "right"
    assert "Read as Maximization(resp: g (k, m), heads: points (m,))" in words
    assert (page.state.run.error, page.state.run.mixture.density.name) == (None, "binomial")
    assert np.geterr()["under"] == "ignore"


def test_a_bug_is_named_and_animated():
    page = Page("faithful", k=2)
    (_, _), (kind, words) = outcome(page, RIGHT_STEPS.replace("N / len(points)", "N"))
    assert kind == "wrong"
    assert "weights not normalised" in words
    assert page.state.run.mixture.weights.sum() == pytest.approx(272)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = 1\ndef e_step(:", "line 2. SyntaxError"),
        ("x = 1\n\n1 / 0", "line 3. ZeroDivisionError"),
        ("raise SystemExit", "line 1. SystemExit"),
        (
            "def e_step(points, mixture):\n    return e_step(points, mixture)",
            "RecursionError in e_step, line 2",
        ),
        ("def m_step(points, g):\n    g[..., 0]", "is `return` missing?"),
    ],
)
def test_code_that_fails_is_reported(code, said):
    assert any(kind == "wrong" and said in words for kind, words in outcome(Page("faithful", k=2), code))


def test_what_is_printed_is_kept_to_a_limit():
    page = Page("fifteen", k=2)
    page.ask(code="for n in range(100_000): print(n)")
    assert page.printed.startswith("0\n1\n")
    assert len(page.printed) == 4000


def test_after_a_stop_the_students_points_and_settings_are_there_again():
    page = Page()
    page.open("mine.csv", "\n".join(f"{a},{b}" for a, b in POINTS).encode())
    page.set(algorithm="basic, with k given", k=3)
    before, heard = page.ask(step=2, code=""), {}
    answer = session.start(
        session.packed(page.opening), page.heard["checkpoint"], lambda m: heard.update(json.loads(m))
    )
    answer('{"hello": true}')
    assert heard["form"] == before
    assert heard["shown"]["step"] == 2


def test_a_students_run_is_there_again_after_another_tab_but_not_after_an_error():
    page = Page("faithful", k=2)
    page.ask(code=RIGHT_STEPS)
    own = page.state
    assert page.ask(show="lab")["isLab"]
    assert not page.ask(show="editor")["isLab"]
    assert page.state is own
    assert page.ask(code="(")["isLab"]


def test_right_steps_are_not_blamed_for_flat_data():
    constant = Page(np.column_stack([np.full(60, 2020), POINTS]), k=2)
    assert [kind for kind, _ in outcome(constant, RIGHT_STEPS)] == ["right", "right"]
    assert constant.state.run.error is None
    dependent = Page(np.column_stack([POINTS, POINTS.sum(axis=1)]), k=2)
    assert [kind for kind, _ in outcome(dependent, RIGHT_STEPS)] == ["right", "right"]
    assert dependent.state.run.error is None


def test_a_file_that_cannot_fill_the_pages_panels_gets_the_usual_ones():
    page = Page("iris", k=3, panels=["data", "classes"])
    page.open("mine.csv", "\n".join(f"{a},{b}" for a, b in POINTS).encode())
    assert_array_equal(page.state.run.data.points, POINTS)
    assert "classes" not in page.state.subject.panels
    page.set(data="iris")
    assert page.state.subject.panels == ["data", "classes"]


def test_what_to_try_names_only_controls_that_are_there():
    page = Page()
    assert "move R" in page.heard["words"]["try"]
    page.ask(pick="means")
    assert "R" not in page.heard["words"]["try"]
    assert Page(controls=["delta"]).heard["words"]["try"] == "Press ▶ to watch it."


def test_the_view_the_truth_and_held_out_points_are_controls_and_go_into_the_address():
    page = Page("tilted", k=3)
    page.set(view="regions", truth="shown", held_out="25%")
    form = page.heard["form"]
    assert form["address"] == "held_out=0.25&view=regions&truth=on"
    assert form["code"].startswith("emviz.plot(emviz.fit('tilted', k=3, held_out=0.25), step=")
    assert "panels=['regions', 'weights', 'held_out'], truth=True" in form["code"]
    other = Page("tilted", k=3)
    assert other.ask(address=form["address"])["code"].endswith("truth=True)")
    page.set(data="faithful")
    assert page.control("truth")["hidden"]
    assert (page.state.subject.lead.view.name, len(page.state.run.data)) == ("regions", 204)
    assert not session.Session(published(page.state), page.hear).lab.state.subject.lead.look.truth


def test_a_samples_truth_stays_out_of_a_page_unless_it_is_shown():
    mixture = emviz.load("tilted").truth
    for options, kept in (({}, False), ({"truth": True}, True)):
        data = Page(mixture.sample(80), k=2, **options).opening.values["data"].dataset
        assert (data.truth is not None, data.classes is not None) == (kept, kept)
    assert Page(mixture).state.subject.lead.phase(Page(mixture).state.step) == "model"


def test_the_controls_are_those_that_apply_to_the_data():
    page, optional = (
        Page("faithful", k=2),
        {"density", "trials", "prior", "noise", "known", "fixed", "family"},
    )

    def offered():
        return {name for name in optional if not page.control(name)["hidden"]}

    assert offered() == {"density", "prior", "noise", "fixed", "family"}
    page.set(data="coins", fixed="w", prior="on")
    assert offered() == optional - {"known", "family"}
    assert page.control("density")["menu"] == ["Gaussian", "binomial", "Poisson", "exponential"]
    page.set(density="Poisson")
    assert offered() == {"density", "noise", "fixed"}
    assert page.state.run.mixture.density.name == "poisson"
    page.set(data="notices", density="binomial", noise="on")
    assert page.state.run.mixture.density.trials == 9
    other = Page("faithful", k=2)
    other.ask(address=page.heard["form"]["address"])
    assert other.state.run.objective == page.state.run.objective
    page.set(data="digits", k=3, known="10%")
    assert not page.status["problem"]


def test_a_page_holds_only_the_labels_that_are_revealed():
    sample = emviz.load("tilted").truth.sample(100)
    page = Page(sample, known=0.1)
    assert page.opening.values["data"].dataset.classes is None
    assert_array_equal(page.state.run.assumptions.known, emviz.fit(sample, known=0.1).assumptions.known)


def test_the_notation_holds_in_the_status_and_in_a_students_run():
    page = Page("faithful", k=2, notation="bishop")
    page.set(view="regions")
    assert re.fullmatch(r"Ends at K = 2 · Δγ = .*: stop", page.status["text"])
    page.ask(code=RIGHT_STEPS)
    assert page.state is not page.session.lab.state
    assert "Δγ" in page.status["text"]


def test_the_page_opens_with_a_line_on_what_it_shows():
    assert "EM algorithm fits" in Page("faithful", k=2).heard["words"]["about"]
    assert "makes each point" in Page(emviz.Mixture([1, 1], [0, 5], [1, 2])).heard["words"]["about"]


def test_on_counts_the_hidden_settings_are_off_and_the_pointer_says_why_it_rests():
    page = Page("outliers", k=2, noise=True, held_out=0.5)
    page.set(data="coins")
    assert (len(page.state.run.data), page.state.run.mixture.noise) == (5, None)
    assert "Click" not in page.heard["words"]["try"]
    assert "pointer works on" in page.ask(pick="spray")["status"]["text"]


@pytest.mark.parametrize("strokes", [1, 12], ids=["too few to fit", "fitted"])
def test_a_students_points_come_back_after_a_reload(strokes):
    page = Page()
    page.open(
        "mine.csv", b"a,b,class\n" + b"".join(b"%d.5,%d.25,c%d\n" % (n, n * n, n % 2) for n in range(9))
    )
    earlier = page.ask()["address"]
    page.set(data="article")
    page.ask(clear=True)
    for n in range(strokes):
        page.session.lab.tools.handle([("down", 200 + 20 * n, 300), ("up", 200 + 20 * n, 300)])
    address = page.ask()["address"]

    (again := Page()).ask(kept=page.heard["keep"], address=address)
    assert_array_equal(again.state.data.points, page.state.data.points)
    assert not again.status["problem"]
    again.ask(address=earlier)  # as Back does
    assert (again.state.data.columns, again.state.data.classes[:2].tolist()) == (("a", "b"), ["c0", "c1"])


@pytest.mark.parametrize("text", ["", "{}", "[1]", '[{"label": 1}]', "null"])
def test_kept_text_of_another_kind_is_passed_over(text):
    (page := Page("fifteen")).ask(kept=text)
    assert (len(page.state.data), page.status["problem"]) == (15, False)


def test_the_worker_needs_nothing_of_what_writes_the_page():
    """A page leaves that folder out."""
    code = "import sys, emviz.explorer.web.worker.session; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "emviz.explorer.web.writing" not in loaded
