"""The explorer's widgets, driven from Python."""

import asyncio
import gc
import io
import re
import shlex
import weakref
from html import unescape

import ipywidgets
import numpy as np
import pytest
from awkward import RUNS, three
from PIL import Image

import emviz
from emviz import cli
from emviz.explorer import kernel
from emviz.painters.raster import FrameRenderer

SIZE = (640, 360)


def showing(explorer):
    return {name for name, widget in explorer.controls.items() if widget.layout.display != "none"}


def words(explorer):
    return " ".join(part.value for part in kernel.parts(explorer) if isinstance(part, ipywidgets.HTML))


def pixels(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), dtype=float)


def assert_shows(explorer, png):
    """Equal but for the JPEG's losses."""
    assert np.abs(pixels(explorer.player.image.value) - pixels(png)).max() < 60


def test_each_slider_refits(explore):
    explorer = explore(rule="squared")
    for name, value in {"R": 0.62, "m0": 240, "delta": 0.01}.items():
        before = explorer.player.image.value
        explorer.controls[name].value = value
        assert explorer.player.image.value != before
    expected = emviz.grow("article", rule="squared", R=0.62, m0=240, delta=0.01)
    assert explorer.run.settings == expected.settings
    assert explorer.run[explorer.step].phase == "flag"
    assert f"U has {expected[-1].flagged} points, fewer than m₀ = 240" in words(explorer)
    assert_shows(explorer, emviz.plot(expected, size=SIZE)._repr_png_())


def test_only_the_controls_that_apply_are_shown(explore):
    explorer = explore()
    assert showing(explorer) >= {"data", "algorithm", "R", "m0", "delta", "rule", "max_k"}
    assert not showing(explorer) & {"k", "start", "seed"}
    explorer.controls["algorithm"].value = "basic"
    assert showing(explorer) >= {"k", "start", "seed", "delta"}
    assert not showing(explorer) & {"R", "m0", "rule", "max_k"}
    assert explorer.run.settings.rule is None
    assert showing(explore(controls=["R", "k"])) == {"R"}
    assert showing(explore(explorer.run)) == {"future", "save"}


def test_a_setting_that_cannot_work_is_explained_and_the_picture_stays(explore):
    explorer = explore([(0, 0), (1, 3), (4, 1)], k=3)
    run, picture = explorer.run, explorer.player.image.value
    explorer.controls["k"].value = 4
    assert "only 3 distinct points" in words(explorer)
    assert (explorer.run, explorer.player.image.value) == (run, picture)
    explorer.controls["k"].value = 2
    assert "distinct" not in words(explorer)
    assert explorer.run.mixture.k == 2


def test_the_buttons_move_through_the_run(explore):
    run = RUNS["squared"]()
    explorer = explore(run, step=0)
    flags = [run.find(k=k, phase="flag") for k in (2, 3)]
    clicks = {"back": 0, "forward": 1, "stage": flags[0], "end": len(run) - 1}
    for name, step in clicks.items():
        explorer.player.buttons[name].click()
        assert explorer.step == explorer.player.scrubber.value == step
    explorer.player.scrubber.value = flags[1]
    assert_shows(explorer, emviz.plot(run, flags[1], size=SIZE)._repr_png_())


def test_playing_goes_forward_from_the_start_to_the_end(explore):
    explorer = explore("faithful", k=2)
    steps = []
    explorer.player.play.playing = True
    for tick in [*range(1, explorer.player.play.max, 9), explorer.player.play.max]:
        explorer.player.play.value = tick
        steps.append(explorer.step)
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, len(explorer.run) - 1)


def test_a_late_tick_does_not_undo_a_jump(explore):
    explorer = explore("faithful", k=2)
    explorer.player.play.playing = True
    explorer.player.buttons["end"].click()
    explorer.player.play.value = 7
    assert explorer.step == len(explorer.run) - 1
    explorer.player.play.value = 0  # the stop button
    assert explorer.step == 0


def test_a_hidden_future_keeps_the_ending_back(explore):
    explorer = explore(step=0, future=False)
    assert "Ends at" not in words(explorer)
    explorer.step = -1
    assert "Ends at k = 4" in words(explorer)


@pytest.mark.parametrize(
    "options",
    [{"rule": "squared", "R": 0.6, "step": 5, "future": False}, {"k": 3, "seed": 2, "dims": ["waiting", 0]}],
)
def test_the_call_and_the_command_reproduce_the_picture(explore, tmp_path, options):
    explorer = explore("faithful", **options)
    python, shell = map(unescape, re.findall("<code[^>]*>(.*?)</code>", words(explorer)))
    assert_shows(explorer, eval(f"{python[:-1]}, size={SIZE})")._repr_png_())
    cli.main([*shlex.split(shell)[3:], "--size", "640x360"])
    assert_shows(explorer, (tmp_path / "em.png").read_bytes())


def test_the_options_of_load(explore, tmp_path):
    table = "id;a;b;c;n\n" + "".join(f"{n};{n % 7},5;{n * n % 11};{n % 5};2\n" for n in range(30))
    (tmp_path / "t.csv").write_text(table)
    explorer = explore("t.csv", k=2, columns=["c", "a"], counts="n", header=True)
    explorer.controls["k"].value = 3
    assert explorer.run.data.points.shape == (60, 2)
    assert "columns: c, a; columns left out: id, b; counts: n" in words(explorer)
    assert "emviz.load('t.csv', columns=['c', 'a'], counts='n', header=True)" in unescape(words(explorer))
    assert "plot t.csv --columns c,a --counts n --header -k 3" in words(explorer)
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
    assert_shows(explorer, emviz.plot(emviz.fit("galaxies", 2), size=SIZE)._repr_png_())
    menu.label = "iris"
    assert explorer.run.family == "VVV"


def test_it_opens_on_the_result_and_R_brings_U_into_view(explore):
    explorer = explore("article")
    assert explorer.step == len(explorer.run) - 1
    explorer.controls["R"].value = 0.4
    assert explorer.step == explorer.run.find(k=4, phase="flag")
    assert showing(explore(controls=["seed"])) == {"seed"}


def test_saving_never_overwrites(explore, tmp_path):
    (tmp_path / "old-faithful.gif").write_text("mine")
    explorer = explore("faithful", k=1)
    explorer.controls["save"].click()
    assert (tmp_path / "old-faithful.gif").read_text() == "mine"
    assert pixels((tmp_path / "old-faithful-2.gif").read_bytes()).shape == (720, 1280, 3)
    assert "old-faithful-2.gif" in words(explorer)


def test_a_users_text_stays_text(explore, tmp_path):
    np.savetxt(tmp_path / "<b>&.txt", three())
    assert "<b>&" not in words(explore("<b>&.txt", k=3))


def test_closing_frees_every_widget_and_picture():
    registry = ipywidgets.widgets.widget._instances
    before = set(registry)
    explorer = emviz.explore("faithful", size=SIZE)
    explorer.controls["R"].value = 0.3
    scene = weakref.ref(explorer.player.images.scene)
    explorer.close()
    del explorer
    gc.collect()
    assert set(registry) == before
    assert scene() is None


def test_spare_time_prepares_the_next_notch(explore, monkeypatch):
    async def nudge_twice():
        explorer = explore("faithful", rule="squared")
        explorer.controls["R"].value = 0.61
        while explorer.player.spare_time.busy:
            await asyncio.sleep(0.01)
        monkeypatch.setattr(FrameRenderer, "render", None)
        explorer.controls["R"].value = 0.62
        return explorer.run.settings.R

    assert asyncio.run(nudge_twice()) == 0.62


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
