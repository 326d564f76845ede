"""The explorer in real JupyterLab, at 1280x720 with its default layout."""

import io
import os
import re
import sys
from base64 import b64decode

import nbformat
import numpy as np
import pytest
from browser import APP, IDLE, PANEL, ask, handle, jupyterlab, run_all
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PYTHON = os.environ.get("EMVIZ_LAB_PYTHON", sys.executable)  # to try another ipywidgets
CORNER = "document.querySelector('.emviz-stage canvas').getContext('2d').getImageData(2, 2, 1, 1)"
WIDGETS = "len(__import__('ipywidgets').widgets.widget._instances)"
BUSY = "import os, time\nwhile not os.path.exists('done'): time.sleep(0.05)"
# Counts the pictures that are painted, each of which begins by filling the canvas.
COUNT = """() => {
    const fill = CanvasRenderingContext2D.prototype.fillRect;
    window.paints = 0;
    CanvasRenderingContext2D.prototype.fillRect = function (...all) { paints++; fill.apply(this, all) };
}"""


def lab(tmp_path, arguments="", **options):
    return jupyterlab(
        tmp_path, [f"import emviz; (e := emviz.explore({arguments}))"], python=PYTHON, **options
    )


def canvas(page):
    return page.locator(".emviz-stage canvas")


def says(page, words):
    expect(canvas(page)).to_have_attribute("aria-label", re.compile(words))


def at_step(page, step, position="[Ss]tart"):
    says(page, f"{position}.*: k = ")
    expect(page.locator(".emviz-player")).to_contain_text(re.compile(position.split(",")[0], re.IGNORECASE))
    expect(canvas(page)).to_have_attribute("data-step", str(step))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_screen(page, point):
    box = canvas(page).bounding_box()
    x, y = np.multiply(
        ask(page, f"e._state.drawing.hit_test.area.at(*{point})"), ask(page, "e._state.drawing.page.scale")
    )
    return box["x"] + x, box["y"] + y


def darkest(page, x, y, reach=2):
    spot = page.screenshot(clip={"x": x - reach, "y": y - reach, "width": 2 * reach, "height": 2 * reach})
    return Image.open(io.BytesIO(spot)).convert("L").getextrema()[0]


def settled(page):
    """Wait until the pictures near by have come."""
    page.wait_for_timeout(1500)
    page.wait_for_function(IDLE)


def test_sliders_and_the_player(tmp_path):
    with lab(tmp_path, '"article", rule="squared", R=0.6, m0=133') as page:
        says(page, "too few points")
        output = page.locator(".jp-Cell-outputArea").first.bounding_box()
        assert output["y"] + output["height"] < 720 - 24  # above the status bar
        assert canvas(page).bounding_box()["width"] > 800
        assert page.locator(".emviz-explorer [role=slider]:visible").count() == 3
        assert not page.locator(".jp-OutputArea img:visible").count()

        press(page, "Back to the start")
        at_step(page, 0)
        press(page, "To the end")
        for name in ("R: higher flags", "m₀: stop once", "δ: lower lets"):
            page.get_by_role("slider", name=name).press("ArrowRight")
        expect(page.locator(".emviz-code")).to_contain_text("R=0.61, m0=134, delta=0.0018")
        says(page, "too few points")
        press(page, "Back to the start")
        at_step(page, 0)
        press(page, "To the end")

        # A drag passes 29 values, and each now takes 0.3 seconds. The kernel must skip to the last.
        ask(page, "[seen := [], sleep := __import__('time').sleep] and None")
        ask(page, "e.controls['R'].observe(lambda change: seen.append(sleep(0.3)), 'value')")
        box, track = handle(page, "R").bounding_box(), page.locator(".noUi-base:visible").first.bounding_box()
        page.mouse.move(track["x"] + track["width"] * 60 / 98, box["y"] + 8)
        page.mouse.down()
        page.mouse.move(track["x"] + track["width"] * 89.35 / 98, box["y"] + 8, steps=40)
        expect(page.locator(".emviz-code")).to_contain_text("R=0.9,")  # before it is released
        page.mouse.up()
        says(page, "too few points.*k = 6")
        assert ask(page, "[len(seen) < 12, e.step == len(e.run) - 1]") == [True, True]

        press(page, "Play or pause")
        says(page, "Add component 2")
        press(page, "Play or pause")
        step = int(canvas(page).get_attribute("data-step"))
        expect(page.locator(".emviz-code")).to_contain_text(f"step={step})")
        ask(page, "setattr(e, 'step', 4)")
        at_step(page, 4, "Iteration 1, M-step")

        # A step glides, with pictures that the browser already holds, unless less motion is asked for.
        page.evaluate(COUNT)
        for motion, key, least, most in (
            ("no-preference", "ArrowLeft", 3, 99),
            ("reduce", "ArrowRight", 1, 1),
        ):
            page.emulate_media(reduced_motion=motion)
            settled(page)
            page.evaluate("window.paints = 0")
            canvas(page).press(key)
            settled(page)
            assert least <= page.evaluate("paints") <= most

        counted = ask(page, WIDGETS)
        run_all(page)
        expect(page.locator(".emviz-code")).to_contain_text("m0=133")
        assert ask(page, WIDGETS) == counted
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        assert not page.get_by_title("Log Entries").filter(visible=True).count()


def test_presenting_the_dark_theme_and_labels(tmp_path):
    with lab(tmp_path, "step=4") as page:
        at_step(page, 4, "Iteration 1, M-step")
        press(page, "More")
        page.get_by_role("combobox", name="shapes allowed").wait_for()
        tree = page.locator(".emviz-explorer").aria_snapshot()
        assert not re.findall(r"- (?:button|slider|combobox|checkbox|textbox|img)(?! \").*", tree)
        assert tree.count('slider "') == 5
        assert page.locator(".emviz-heading:visible").count() == 4
        labels = page.locator(".emviz-explorer .widget-label:visible")
        assert labels.evaluate_all("all => all.filter(one => one.scrollWidth > one.clientWidth)") == []
        handle(page, "m₀").click()
        page.keyboard.press("PageUp")
        at_step(page, 3, "Iteration 1, E-step")
        page.keyboard.press("PageDown")

        press(page, "Present")
        expect(canvas(page)).to_have_css("width", re.compile("^12[5-8]"))
        assert page.locator(":fullscreen [role=slider]:visible").count() == 3
        assert not page.locator(":fullscreen select:visible").count()
        for key, step in {"ArrowRight": 5, "PageDown": 6, "PageUp": 5, "ArrowLeft": 4}.items():
            page.keyboard.press(key)
            at_step(page, step, "Iteration")
        handle(page, "m₀").click()  # a slider gives the keys back
        page.wait_for_function("document.activeElement.tagName === 'CANVAS'")
        for key, step in {"ArrowRight": 5, "ArrowLeft": 4}.items():
            page.keyboard.press(key)
            at_step(page, step, "Iteration")
        handle(page, "m₀").focus()
        page.keyboard.press("PageDown")  # a clicker goes on working, and leaves the slider alone
        at_step(page, 5, "Iteration 2, E-step")
        page.keyboard.press("Home")
        at_step(page, 0)
        expect(handle(page, "m₀")).to_have_attribute("aria-valuenow", re.compile("^133"))
        page.keyboard.press(" ")
        expect(page.get_by_role("button", name="Play or pause")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press(" ")
        press(page, "Present")
        assert ask(page, "e.run.settings.m0") == 133

        page.evaluate(
            f"{APP}.commands.execute('apputils:change-theme', {{theme: 'JupyterLab Dark'}}).then(() => 0)"
        )
        expect(page.locator(".emviz-code")).to_contain_text("theme='dark'")
        page.wait_for_function(f"{CORNER}.data[0] < 40")

        page.evaluate(f"{PANEL}.sessionContext.session.kernel.requestExecute({{code: {BUSY!r}}}) && 0")
        handle(page, "R").press("ArrowRight")
        expect(page.get_by_text("Waiting for Python")).to_be_visible()
        (tmp_path / "done").touch()
        expect(page.get_by_text("Waiting for Python")).to_be_hidden()
        expect(page.locator(".emviz-code")).to_contain_text("R=0.61")

        coins = "dict(e.controls['data'].options)['coins']"
        for name, value in {"data": coins, "algorithm": "'basic'", "k": 9}.items():
            ask(page, f"setattr(e.controls[{name!r}], 'value', {value})")
        press(page, "Present")
        expect(page.locator(":fullscreen .emviz-problem")).to_be_visible()


def test_the_pointer_by_mouse_and_by_touch(tmp_path):
    with lab(tmp_path, '"faithful", 8, start="random"', has_touch=True, device_scale_factor=2) as page:
        says(page, "Converged|limit")
        x, y = on_screen(page, (3.5, 87))
        page.touchscreen.tap(x, y)
        says(page, r"Point \d+ · \(3.5, 87\).* 8 .* sum ")
        assert max(darkest(page, x + dx, y + dy) for dx, dy in ((10, 0), (-10, 0), (0, 10), (0, -10))) < 70

        press(page, "means")
        at_step(page, 0)
        before = ask(page, "e.run[0].mixture.means.tolist()")
        start, target = on_screen(page, before[1]), on_screen(page, (2, 90))
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*target, steps=25)
        expect(page.locator(".emviz-code")).to_contain_text(re.compile(r"\[(2\.0|1\.9)\d*, (90|89)\.\d+\]"))
        page.mouse.up()
        page.keyboard.press("Control+z")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        assert ask(page, "e.run[0].mixture.means.tolist()") == before

        press(page, "New")
        says(page, "Spray to begin")
        touch = page.context.new_cdp_session(page)
        (left, y), (right, _) = on_screen(page, (2, 70)), on_screen(page, (4.5, 70))
        for kind, x in [("Start", left), *(("Move", x) for x in np.linspace(left, right, 12))]:
            touch.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        says(page, "log L")
        settled(page)
        assert ask(page, "[e.run.data.points[:, 0].min(), e.run.data.points[:, 0].max()]") == pytest.approx(
            [2, 4.5], abs=0.3
        )


def test_a_saved_notebook_shows_the_last_picture(tmp_path):
    still = ".jp-OutputArea img"

    def assert_only_the_still_shows():
        expect(page.locator(still)).to_be_visible()
        expect(canvas(page)).to_be_hidden()
        assert page.locator(".jp-OutputArea").inner_text().strip() == ""

    with lab(tmp_path, "step=6") as page:
        at_step(page, 6, "Iteration 2, M-step")
        settled(page)
        before = page.locator(still).get_attribute("src")
        press(page, "Forward")
        expect(page.locator(still)).not_to_have_attribute("src", before)
        canvas(page).click()
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "lesson" in response.url
        ):
            page.keyboard.press("Control+s")  # the explorer takes only the keys that it uses
        page.evaluate(f"{PANEL}.sessionContext.session.kernel.restart()")
        assert_only_the_still_shows()

        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        page.reload()
        page.wait_for_function(IDLE)
        page.get_by_text("model not found").wait_for(state="attached")
        assert_only_the_still_shows()
        run_all(page)
        at_step(page, 6, "Iteration 2, M-step")
        expect(page.locator(still)).to_be_hidden()
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        assert_only_the_still_shows()

    notebook = nbformat.read(tmp_path / "lesson.ipynb", 4)
    (saved,) = (output for output in notebook.cells[0].outputs if "image/png" in output.data)
    png = saved.data["image/png"]
    assert "Iteration 3, E-step:" in saved.metadata["image/png"]["alt"]
    assert Image.open(io.BytesIO(b64decode(png))).width >= 1600
    export = HTMLExporter(sanitize_html=True).from_notebook_node(notebook)[0]
    assert export.count(f'src="data:image/png;base64,{png.strip()}') == 1
    assert "jp-OutputArea-child:has" not in export
