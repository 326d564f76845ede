"""The explorer's widgets, driven from Python."""

import csv
import gc
import io
import re
import shlex
import sys
import weakref
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest
from awkward import named, three
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from numpy.testing import assert_array_equal
from PIL import Image
from reading import need_font, pixels, subject

import emviz
from emviz import cli
from emviz.explorer.notebook import kernel
from emviz.painters.raster import FrameRenderer


def showing(explorer):
    return {name for name, widget in explorer.controls.items() if widget.layout.display != "none"}


def words(explorer):
    return unescape(
        " ".join(part.value for part in kernel.parts(explorer) if isinstance(part, ipywidgets.HTML))
    )


def flags(run):
    return [s.flagged for s in run if s.phase == "flag"]


def on_screen(explorer):
    """The picture, but at the usual size, and on axes that the pointer does not hold."""
    step, state = explorer.step, explorer._state
    shown = subject(explorer.run, **vars(state.look) | {"dims": state.subject.lead.dims})
    return FrameRenderer().render(shown.drawing().picture(shown.lead.moment(step)))


def stroke(explorer, tool, *points):
    explorer.controls["pointer"].value = tool
    places = [explorer._state.drawing.hit_test.area.at(*point) for point in points]
    explorer._answer({"events": [("move" if n else "down", *place) for n, place in enumerate(places)]})


def code(explorer):
    """The Python, and the shell command or why there is none."""
    explorer.run  # noqa: B018
    python, rest = unescape(explorer._code.value).removeprefix("<code>").split("</code>", 1)
    return python, rest.removeprefix("<code>").removesuffix("</code>")


def assert_reproduces(explorer, *, in_a_shell):
    python, shell = code(explorer)
    figure = eval(python, kernel.namespace() | {"emviz": emviz})
    body, expected = np.s_[80:], on_screen(explorer).astype(int)  # the title also names a file
    assert np.abs(pixels(figure) - expected)[body].max() <= 1
    assert shell.startswith("python -m emviz") == in_a_shell
    if in_a_shell:
        cli.main(shlex.split(shell)[3:])
        assert np.abs(np.asarray(Image.open("em.png")) - expected)[body].max() <= 1
    return shell


def test_each_slider_refits(explore):
    explorer = explore(rule="squared")
    for name, value in {"R": 0.62, "m0": 240, "delta": 0.01}.items():
        explorer.controls[name].value = value
    expected = emviz.grow("article", rule="squared", R=0.62, m0=240, delta=0.01)
    assert (explorer.run.settings, explorer.step) == (expected.settings, len(expected) - 1)
    assert f"|U| = {expected[-1].flagged} < 240: stop" in words(explorer)


def test_run_is_never_only_the_quick_result(explore):
    points = np.concatenate(
        [three()[:40] * 0.3 + 9 * np.array([np.cos(a), np.sin(a)]) for a in np.arange(7) * 0.9]
    )
    explorer = explore(points)
    explorer.controls["R"].value = 0.5
    assert explorer.run.bic == emviz.grow(points, R=0.5).bic


def test_only_the_controls_that_apply_are_shown(explore):
    explorer = explore()
    assert showing(explorer) >= {"data", "algorithm", "R", "m0", "delta", "rule", "max_k"}
    assert not showing(explorer) & {"k", "start", "seed", "x"}
    explorer.controls["algorithm"].value = "basic"
    assert showing(explorer) >= {"k", "start", "seed", "delta"}
    assert not showing(explorer) & {"R", "m0", "rule", "max_k"}
    assert explorer.run.settings.rule is None
    assert showing(explore(controls=["R", "k"])) == {"R"}
    assert showing(explore(controls=["seed"])) == {"seed"}
    assert showing(explore(explorer.run)) == {"future", "save"}


def test_a_setting_that_cannot_work_is_explained_and_the_picture_stays(explore):
    explorer = explore([(0, 0), (1, 3), (4, 1)], k=3)
    run = explorer.run
    explorer.controls["k"].value = 4
    assert "only 3 distinct points" in words(explorer)
    assert explorer.run is run
    explorer.controls["k"].value = 2
    assert "distinct" not in words(explorer)
    assert explorer.run.mixture.k == 2


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "squared", "R": 0.6, "step": 5, "future": False, "title": "Week 7, part 2"},
        {"k": 3, "seed": 2, "dims": ["waiting", 0], "theme": "dark"},
    ],
)
def test_the_call_and_the_command_reproduce_the_picture(explore, options):
    assert_reproduces(explore("faithful", **options), in_a_shell=True)


def test_the_code_reproduces_a_drawing(explore, tmp_path):
    (tmp_path / "points.csv").write_text("1,2\n3,4\n")
    explorer = explore("tilted", 3)
    for tool, point in (("spray", (2, 4)), ("erase", (0, 0))):
        stroke(explorer, tool, point)
        assert "Save CSV" in assert_reproduces(explorer, in_a_shell=False)
        explorer.controls["csv"].click()
        assert_reproduces(explorer, in_a_shell=True)
    assert len(explorer.run.data) != len(emviz.load("tilted"))


def test_the_code_reproduces_what_has_no_name_or_has_lost_it(explore, monkeypatch):
    monkeypatch.setitem(kernel.namespace(), "run", emviz.fit("faithful", 2))
    assert "only in Python" in assert_reproduces(explore(emviz.grow("galaxies")), in_a_shell=False)
    assert_reproduces(explore(three(), start=three()[::100], classes=np.arange(300) % 2), in_a_shell=False)
    explorer = explore(kernel.namespace()["run"])
    assert code(explorer)[0].startswith("emviz.plot(run,")
    kernel.namespace()["run"] = None
    assert_reproduces(explorer, in_a_shell=False)


def test_a_dragged_mean_says_why_there_is_no_command(explore):
    explorer = explore("faithful", 2)
    stroke(explorer, "means", explorer.run[0].mixture.means[0], (3, 90))
    assert "only in Python" in assert_reproduces(explorer, in_a_shell=False)
    explorer.controls["undo"].click()
    assert_reproduces(explorer, in_a_shell=True)


def test_a_command_means_the_same_in_every_shell(explore):
    for name in ("my data (1).csv", "a$b.csv", "50%.csv"):
        Path(name).write_text("a b,c,d\n" + "\n".join(f"{x},{y},{x * y}" for x, y in three()))
    shell = assert_reproduces(explore("my data (1).csv", 3, columns=["a b", "c"]), in_a_shell=True)
    assert shell.startswith('python -m emviz plot "my data (1).csv" --columns "a b,c" -k 3 --step ')
    for name in ("a$b.csv", "50%.csv"):
        assert "each shell reads in its own way" in code(explore(name, 3))[1]


def test_the_options_of_load(explore, tmp_path):
    table = "id;a;b;c;n\n" + "".join(f"{n};{n % 7},5;{n * n % 11};{n % 5};2\n" for n in range(30))
    (tmp_path / "t.csv").write_text(table)
    explorer = explore("t.csv", k=2, columns=["c", "a"], counts="n", header=True)
    explorer.controls["k"].value = 3
    assert explorer.run.data.points.shape == (60, 2)
    assert "columns: c, a; columns left out: id, b; counts: n" in words(explorer)
    assert "emviz.load('t.csv', columns=['c', 'a'], counts='n', header=True)" in words(explorer)
    explorer.controls["data"].label = "iris"
    assert not re.search("columns|counts", words(explorer))
    assert "columns: x1, x2" in words(explore(three(), k=1))


def test_families_and_one_dimension(explore):
    explorer = explore("faithful", 2, family="tied")
    assert explorer.run.family == "EEE"
    menu = explorer.controls["data"]
    menu.label = "galaxies"
    assert (explorer.run.family, len(explorer.controls["family"].options)) == ("E", 2)
    explorer.controls["family"].value = "V"
    assert explorer.run.bic == emviz.fit("galaxies", 2).bic
    menu.label = "iris"
    assert (explorer.run.family, len(explorer.controls["x"].options)) == ("VVV", 4)


def test_saving_never_overwrites(explore, tmp_path):
    (tmp_path / "old-faithful.gif").write_text("mine")
    explorer = explore("faithful", k=1)
    explorer.controls["save"].click()
    assert (tmp_path / "old-faithful.gif").read_text() == "mine"
    with Image.open(tmp_path / "old-faithful-2.gif") as gif:
        assert gif.size == (1280, 720)
    assert "old-faithful-2.gif" in words(explorer)


def test_points_too_few_to_fit_save_no_film(explore, tmp_path):
    explorer = explore()
    explorer._tools.begin_drawing()
    explorer._tools.handle([("down", 300, 300), ("up", 300, 300)])
    assert len(explorer._state.data) == 3
    explorer.controls["save"].click()
    assert "Nothing was saved: these points are too few" in words(explorer)
    assert not list(tmp_path.iterdir())


def test_a_saved_csv_keeps_a_class_called_minus_one(explore):
    classes = np.repeat([-1, 0, 1], 100)
    explorer = explore(emviz.Dataset(three(), ("x", "y"), classes), 2)
    explorer.controls["csv"].click()
    assert_array_equal(eval(re.search(r"emviz.load\(.*?\)", code(explorer)[0])[0]).classes, classes)


def test_a_saved_csv_keeps_the_classes_and_holds_no_formula(explore, tmp_path):
    classes = np.repeat(["@a", "б", "-1"], 100)
    points = np.column_stack([np.arange(300.0), three()[:, 1]])  # the first column looks like row numbers
    explorer = explore(emviz.Dataset(points, ("=1+1", "y"), classes), 2)
    explorer.controls["csv"].click()
    header, *rows = csv.reader((tmp_path / "drawn.csv").read_text("utf-8-sig").splitlines())
    assert (header, sorted({row[2] for row in rows})) == (["'=1+1", "y", "class"], ["'@a", "-1", "б"])
    loaded = eval(re.search(r"emviz.load\(.*?\)", code(explorer)[0])[0])
    assert_array_equal(loaded.points, points)
    assert_array_equal(np.char.lstrip(loaded.classes.astype(str), "'"), classes)


def test_a_users_text_stays_text(explore):
    explorer = explore(named(three(), "<b>&", "y"), k=3)
    assert "<b>&" in words(explorer)
    assert not any(
        "<b>" in part.value for part in kernel.parts(explorer) if isinstance(part, ipywidgets.HTML)
    )


@pytest.mark.parametrize("lang", ["ru", "zh-Hant"])
def test_lang_translates_the_controls(explore, lang):
    need_font(lang)
    explorer = explore(lang=lang)
    texts = [*explorer._picture.words.values(), explorer._state.status().text]
    for part in kernel.parts(explorer):
        texts += [getattr(part, "description", ""), getattr(part, "tooltip", "") or ""]
        if part is not explorer.controls["data"]:
            texts += [label for label, _ in getattr(part, "options", ())]
    texts += [card.children[1].value for card in explorer._inputs.leading]
    assert set(re.findall("[a-z]{3,}", " ".join(texts).replace("Python", ""))) <= {
        "means",
        "ant",
        "eruptions",
        "waiting",
    }


def test_closing_frees_every_widget_and_picture():
    registry, names = ipywidgets.widgets.widget._instances, set(kernel.namespace())
    before = set(registry)
    explorer = emviz.explore(three(), rule="squared")
    explorer.controls["R"].value = 0.3
    scene = weakref.ref(explorer._state.subject.lead)
    explorer.close()
    assert explorer.run.settings.R == 0.3
    del explorer
    gc.collect()
    assert (set(registry), set(kernel.namespace()), scene()) == (before, names, None)


def test_a_sliders_limits_are_sent_before_its_value(explore, monkeypatch):
    """A browser clamps a value to the limits that it has, and takes one message's traits in any order."""
    explorer = explore("fifteen", rule="squared")
    browser, slider = {"max": 15}, explorer.controls["m0"]

    def receive(message, buffers):
        assert len(message["state"]) == 1
        browser.update(message["state"])
        assert browser.get("value", 0) <= browser["max"] or "max" in message["state"]

    monkeypatch.setattr(slider, "_send", receive)
    for name, m in (("draws", 5000), ("fifteen", 15)):
        explorer.controls["data"].label = name
        assert (browser["value"], browser["max"]) == (m // 3, m)


def test_widgets_may_be_called_on_another_thread_while_a_cell_draws(explore):
    explorer, run = explore("faithful", 2), emviz.fit("faithful", 3)
    alone = pixels(emviz.plot(run))

    def move():
        for k in (3, 4, 2, 3):
            explorer.controls["k"].value = k
            bundle, _ = explorer._still_bundle()
        return bundle

    with ThreadPoolExecutor(1) as thread:
        moving = thread.submit(move)
        while not moving.done():
            explorer.step = -1
            assert (pixels(emviz.plot(run)) == alone).all()
    explorer.step = -1
    assert moving.result() == explorer._still_bundle()[0]


@pytest.fixture
def outputs():
    """What something puts in a cell's output."""
    shell = InteractiveShell.instance()

    def outputs(value):
        with capture_output() as captured:
            assert shell.display_formatter.format(value) == ({}, {})  # so there is no execute_result
        return captured.outputs

    main = sys.modules["__main__"]
    yield outputs
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


def test_in_colab_a_bare_explorer_has_the_metadata_of_a_custom_widget(outputs, explore, monkeypatch):
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="m.js")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    widget, *_ = outputs(explorer := explore("faithful", 2))
    view = "application/vnd.jupyter.widget-view+json"
    assert widget.data[view]["model_id"] == explorer.model_id
    assert widget.metadata[view] == {"colab": {"custom_widget_manager": {"url": "m.js"}}}


def test_the_still_picture_is_an_output_of_its_own(outputs, explore):
    _, still, _ = outputs(explorer := explore("faithful", 2, size=(1600, 900)))
    assert list(still.data) == ["image/png"]
    assert explorer._picture.token in still.data["image/png"][:120]
    picture = np.asarray(Image.open(io.BytesIO(b64decode(still.data["image/png"]))), dtype=int)
    assert np.abs(picture[:900] - on_screen(explorer)[..., :3]).max() <= 1
    assert picture[900:].min() < 128
    assert still.metadata["image/png"]["alt"].endswith("Run the cell to bring this picture alive.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"R": 2}, "R must be"),
        ({"r": 0.5}, "no option 'r'"),
        ({"controls": ["alpha"]}, "unknown control"),
        ({"step": 9999}, "step must be"),
    ],
)
def test_bad_options(explore, options, message):
    with pytest.raises(ValueError, match=message):
        explore("faithful", **options)


def test_the_explorers_rule_follows_the_data_until_it_is_picked(explore):
    explorer = explore()
    menu, rule = explorer.controls["data"], explorer.controls["rule"]
    assert (flags(explorer.run), explorer.run.stop, rule.value) == ([307, 253, 222, 21], "m0", "squared")
    menu.label = "faithful"
    assert (explorer.run.settings.rule, rule.value, explorer.controls["m0"].value) == ("bic", "bic", 0)
    menu.label = "article"
    assert (explorer.run.settings.rule, explorer.controls["m0"].value) == ("squared", 133)
    rule.value = "article"
    menu.label = "textbook"
    assert explorer.run.settings.rule == "article"
    assert explore("faithful").run.settings.rule == explore(rule="bic").run.settings.rule == "bic"


def test_a_menu_shows_none_as_a_line_of_its_own(explore):
    explorer = explore("iris", k=2)
    menu = explorer.controls["held_out"]
    assert [explorer.controls[name].label for name in ("known", "fixed", "held_out")] == ["none"] * 3
    menu.label = "50%"
    assert len(explorer.run.data) == 75
    menu.label = "none"
    assert (len(explorer.run.data), menu.label) == (150, "none")
