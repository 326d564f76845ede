"""The web page, in Chromium without a network."""

import io
import os
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from browser import chromium
from PIL import Image
from playwright.sync_api import expect
from reading import pixels, run_of, scene, subject

import emviz
from emviz.formats.film import Film
from emviz.formats.html import frames_of
from emviz.scene.timeline import pages, timeline

ROOT = Path(__file__).parents[2]
NASTY = "</script><b>&$x$"


@pytest.mark.parametrize("name", ["faithful", "squared", "ring"])
@pytest.mark.parametrize("every_step", [False, True])
def test_it_holds_the_film_and_every_page(name, every_step):
    film = Film(subject(run_of(name)), opening=True, every_step=every_step)
    frames = frames_of(film)
    assert {moment.step for moment, _ in frames if moment.t == 1} >= {page.step for page in film.pages()}
    assert (frames[0].moment.opening, frames[-1].moment.closing) == (True, True)
    for (moment, seconds), (following, _) in pairwise(frames):
        assert moment.t == 1 or (following.step == moment.step and following.t > moment.t and seconds > 0)
    if not every_step:
        assert sum(time for _, time in frames) == pytest.approx(
            sum(t for _, t in timeline(film.scene, opening=True))
        )


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    return emviz.animate(run_of("squared")).save(tmp_path_factory.mktemp("film") / "em.html")


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if it raises an error or asks for anything."""
    troubles = []

    def visit(address, **options):
        page = browser.new_context(offline=True, **options).new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or troubles.append(sent.url))
        page.goto(address)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not troubles


def showing(page):
    return int(page.locator("canvas[data-step]").get_attribute("data-step"))


def canvas_pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"), dtype=int)


@pytest.mark.slow
def test_keys_links_and_buttons(visit, tmp_path):
    run = run_of("faithful")
    path = emviz.animate(run, title=NASTY, speed=3).save(tmp_path / "em.html")
    page = visit(f"{path.as_uri()}#step=2")
    assert (showing(page), page.title(), page.locator("b").count()) == (2, NASTY, 0)
    assert page.inner_text("#link") == "iteration 1 · M-step"
    for key, step in {"ArrowRight": 3, "PageDown": 4, "PageUp": 3, "End": len(run) - 1, "Home": 0}.items():
        page.keyboard.press(key)
        assert (showing(page), page.url.split("=")[-1]) == (step, str(step))
    seen = set()
    for _ in range(len(run)):
        page.click("#forward")
        seen.add(showing(page))
    assert seen >= {moment.step for moment in pages(scene(run))[1:]}
    assert NASTY not in page.locator("canvas").get_attribute("aria-label") != ""

    page.keyboard.press("Home")
    page.select_option("#speed", "4")
    page.click("#play")
    page.wait_for_url(f"**#step={len(run) - 1}")
    page.keyboard.press("f")
    page.locator(":fullscreen").wait_for()

    (tmp_path / "course.html").write_text('<iframe src="em.html#step=2" sandbox="allow-scripts"></iframe>')
    frame = visit((tmp_path / "course.html").as_uri()).frame_locator("iframe")
    frame.locator("#forward").click()
    assert showing(frame) == 3


@pytest.mark.slow
def test_the_default_film_is_small_sharp_and_marked_by_stage(visit, default):
    assert default.stat().st_size < 2_000_000
    run = run_of("squared")
    flag = run.find(k=3, phase="flag")
    page = visit(
        f"{default.as_uri()}#step={flag}", viewport={"width": 960, "height": 588}, device_scale_factor=2
    )
    assert showing(page) == flag
    assert (
        np.abs(canvas_pixels(page) - pixels(emviz.plot(run, flag, size=(1920, 1080)))[..., :3]).mean() < 2.5
    )
    page.evaluate("location.hash = '#step=9999'")
    page.get_by_role("img", name="Done: too few points").wait_for()
    marks = page.locator("#stages span")
    assert marks.all_text_contents() == ["k=1", "k=2", "k=3", "k=4"]
    box = marks.nth(3).bounding_box()
    page.mouse.click(box["x"] + 12, box["y"] - 6)
    assert run[showing(page)].k == 4


@pytest.mark.slow
def test_a_step_glides_through_more_pictures_than_were_recorded(visit, default):
    run = run_of("squared")
    told = next(m.step for m, _ in timeline(scene(run)) if run[m.step].phase == "M" and not m.hurried)
    page = visit(f"{default.as_uri()}#step={told - 1}")
    assert showing(page) == told - 1
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    page.keyboard.press("ArrowRight")
    pictures = set()
    for _ in range(24):  # 0.4 seconds, of which 6 frames are recorded
        page.clock.run_for(17)
        pictures.add(page.evaluate("document.querySelector('canvas').toDataURL()"))
    assert len(pictures) > 20


@pytest.mark.slow
def test_a_phone_held_upright_gets_the_tall_layout(visit, default):
    page = visit(default.as_uri(), viewport={"width": 360, "height": 660}, has_touch=True, is_mobile=True)
    assert showing(page) == 0
    box = page.locator("canvas").bounding_box()
    assert box["height"] > 1.5 * box["width"] > 520
    page.touchscreen.tap(300, 300)
    assert showing(page) == 1
    page.touchscreen.tap(30, 300)
    assert showing(page) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 660, "height": 360})
    expect(page.locator("canvas")).to_have_css("height", re.compile("^31"))


@pytest.mark.slow
def test_without_scripts_it_shows_the_result_and_says_why(visit, default):
    page = visit(default.as_uri(), java_script_enabled=False)
    assert "too few points are flagged" in page.locator("img:visible").get_attribute("alt")
    assert "runs its script" in page.locator("p:visible").inner_text()
    assert not page.locator("nav:visible, canvas:visible").count()


@pytest.mark.slow
@pytest.mark.parametrize("clicked", [False, True])
def test_by_the_manuals_recipe_a_clicker_goes_through_a_film_in_reveal_js_and_on(visit, tmp_path, clicked):
    reveal = ROOT / "node_modules/reveal.js/dist"
    if not reveal.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("reveal.js is missing; run npm install")
    film = emviz.animate(emviz.fit("fifteen", start=[0, 50], max_iter=1), size=(640, 360))
    film.save(tmp_path / "em.html")
    recipe = re.search(r"```html\n(.*?)```", (ROOT / "docs/slides.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "deck.html").write_text(
        f'<link rel="stylesheet" href="{reveal.as_uri()}/reveal.css"><div class="reveal"><div class="slides">'
        f"<section>before</section><section>{recipe}</section><section>after</section></div></div>"
        f'<script src="{reveal.as_uri()}/reveal.js"></script><script>Reveal.initialize()</script>'
    )
    page = visit((tmp_path / "deck.html").as_uri(), reduced_motion="reduce")
    canvas = page.frame_locator("iframe").locator("canvas")
    expect(canvas).to_have_attribute("data-step", "0")
    page.wait_for_function("Reveal.isReady()")

    def press(key, slide, step):
        page.keyboard.press(key)
        page.wait_for_function(f"Reveal.getIndices().h === {slide}")
        expect(canvas).to_have_attribute("data-step", str(step))

    press("PageDown", 1, 0)
    if clicked:
        page.frame_locator("iframe").locator("#back").click()
    for slide, step in [(1, 1), (1, 2), (1, 2), (2, 2)]:  # E, M, the result, and the next slide
        press("PageDown", slide, step)
    for slide, step in [(1, 2), (1, 2), (1, 1), (1, 0), (0, 0)]:
        press("PageUp", slide, step)
