"""The explorer in real JupyterLab."""

import io
import os
import re
import sys

import pytest
from browser import IDLE, ask, handle, jupyterlab, run_all
from PIL import Image

pytestmark = pytest.mark.slow

PYTHON = os.environ.get("EMVIZ_LAB_PYTHON", sys.executable)  # to try another ipywidgets
PICTURE = "document.querySelector('img.widget-image')"
WIDGETS = "len(__import__('ipywidgets').Widget.widgets)"


def changes_picture(page, action):
    before = page.evaluate(f"{PICTURE}.src")
    action()
    page.wait_for_function(f"old => {PICTURE}.src !== old && {PICTURE}.complete", arg=before)


def drag_a_mean(page):
    """The mean is where the pointer was released: in the data, and in the pixels on screen."""
    changes_picture(page, page.get_by_role("button", name="means").click)
    page.get_by_text("step=0)").wait_for()
    box = page.locator("img.widget-image").bounding_box()

    def on_screen(point):
        x, y = ask(page, f"e.player.images.drawing.hit_test.area.at(*{point})")
        return box["x"] + x / 1280 * box["width"], box["y"] + y / 720 * box["height"]

    target = on_screen((2, 6))
    page.mouse.move(*on_screen(ask(page, "e.run[0].mixture.means[1].tolist()")))
    page.mouse.down()
    page.mouse.move(*target, steps=25)
    page.mouse.up()
    page.get_by_text(re.compile(r"\[(2\.0|1\.9)\d*, (6\.0|5\.9)\d*\]")).wait_for()
    page.wait_for_function(IDLE)
    assert ask(page, "e.run[0].mixture.means[1].tolist()") == pytest.approx([2, 6], abs=0.06)
    page.mouse.move(0, 0)
    spot = page.screenshot(clip={"x": target[0] - 2, "y": target[1] - 2, "width": 4, "height": 4})
    assert Image.open(io.BytesIO(spot)).convert("L").getextrema()[0] < 90  # its dark cross


def test_teaching_from_the_explorer(tmp_path):
    cell = "import emviz\ne = emviz.explore()\ne"
    with jupyterlab(tmp_path, [cell], python=PYTHON, viewport=(1366, 650), density=2) as page:
        page.wait_for_function(f"{PICTURE}?.naturalWidth")
        output = page.locator(".jp-Cell-outputArea").first.bounding_box()
        assert output["y"] + output["height"] < 650 - 24  # above the status bar
        assert page.evaluate(f"{PICTURE}.naturalWidth >= 2 * {PICTURE}.clientWidth")

        for label in ("R", "m₀", "δ"):
            handle(page, label).focus()
            changes_picture(page, lambda: page.keyboard.press("ArrowRight"))
        assert ask(page, "[(s := e.run.settings).R, s.m0, s.delta]") == [0.61, 134, 0.0018]

        # A drag passes 15 values, and each now takes a second. The kernel must skip to the last.
        ask(page, "[seen := [], sleep := __import__('time').sleep] and None")
        ask(page, "e.controls['R'].observe(lambda change: seen.append(sleep(1)), 'value')")
        box = handle(page, "R").bounding_box()
        page.mouse.move(box["x"] + 8, box["y"] + 8)
        page.mouse.down()
        page.mouse.move(box["x"] - 200, box["y"] + 8, steps=40)
        page.mouse.up()
        page.get_by_text("R=0.01").wait_for()
        page.wait_for_function(IDLE)
        assert ask(page, "e.run.settings.R") == 0.01
        assert ask(page, "len(seen)") < 8

        counted = ask(page, WIDGETS)
        run_all(page)
        page.get_by_text("grow('article', rule='squared')").wait_for()
        assert ask(page, WIDGETS) == counted

        changes_picture(page, page.locator(".widget-play button").first.click)
        page.get_by_text(re.compile(r"step=([3-9]|[1-4]\d)\)")).wait_for()
        page.get_by_role("button", name="end").click()
        page.get_by_text(f"step={ask(page, 'len(e.run)') - 1})").wait_for()

        drag_a_mean(page)

        assert page.locator(".jp-OutputArea img").count() == 1
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        assert not page.get_by_title("Log Entries").filter(visible=True).count()
