"""The page in Chromium, Firefox and WebKit. The CDN is a stand-in, and there is no other network."""

import json
import os
import re
from contextlib import contextmanager

import numpy as np
import pytest
from browser import chromium, firefox, webkit
from pages import ANY_SITE, RIGHT_STEPS, local_runtime, static_host, visit, wait_until_live
from PIL import Image
from playwright.sync_api import expect

import emviz
from emviz import cli
from emviz.explorer.web.writing import runtime

pytestmark = pytest.mark.slow
MARKUP = "</script><img src=x onerror=alert(1)> $title"


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    """The page that the bare command writes. That takes seconds, so all processes share one."""
    folder = tmp_path_factory.getbasetemp()
    path = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "lab.html"
    if not path.exists():
        cli.main(["page", "-o", str(path)])
    assert path.stat().st_size < 3_000_000
    return path


@contextmanager
def opened(address, **options):
    with chromium() as browser, visit(browser, address, **options) as page:
        yield page
        assert page.errors == []
        assert all(request.startswith(runtime.CDN) for request in page.requests)


def canvas(page):
    return page.locator("canvas")


def log_l(fitted):
    return re.compile(f"log L = {fitted.log_likelihood:.2f}".replace("-", "−"))


def shows(page, run):
    """At its end, the picture's own words have this run's k and log L."""
    expect(page.get_by_role("status")).to_contain_text(f"Ends at k = {run.mixture.k}")
    expect(page.get_by_role("slider", name="step")).to_have_attribute("max", str(len(run) - 1))
    page.get_by_role("button", name="To the end", exact=True).click()
    expect(canvas(page)).to_have_attribute("aria-label", log_l(run))


def type_in(page, name, value):
    page.get_by_label(f"{name}, as a number", exact=True).fill(str(value))
    page.keyboard.press("Enter")


def run_code(page, code):
    page.get_by_label("Write your own").check()
    page.get_by_label("Your E-step and M-step").fill(code)
    page.get_by_role("button", name="Check and run").click()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def paper(page):
    return canvas(page).evaluate("canvas => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[0]")


def follow_start_here(page):
    """Each card shows its own controls, and what it asks for can be done."""
    for number, controls in enumerate([[]] * 6 + [["δ"], ["k"], [], ["R"], ["m₀"]], 1):
        if number > 1:
            page.get_by_role("button", name="Next", exact=True).click()
            expect(page).to_have_url(re.compile(f"card={number}"))
        expect(page.locator(".control:visible > label")).to_have_text(controls)
        if number == 3:
            expect(canvas(page)).to_have_attribute("data-step", "1")
            canvas(page).click(position={"x": 446, "y": 180})
            expect(canvas(page)).to_have_attribute("aria-label", re.compile(r"Point \d+"))
        if number == 6:
            expect(canvas(page)).to_have_attribute("aria-label", re.compile("log L = −1228.06"))
            canvas(page).drag_to(
                canvas(page), source_position={"x": 208, "y": 250}, target_position={"x": 380, "y": 120}
            )
            expect(canvas(page)).to_have_attribute("data-step", "0")
            page.wait_for_timeout(500)
            page.get_by_role("button", name="To the end", exact=True).click()
            expect(canvas(page)).to_have_attribute("aria-label", re.compile("log L = −1164.[34]"))
    page.get_by_role("link", name="250").click()
    expect(page.get_by_role("status")).to_contain_text("Ends at k = 3")


def test_from_disk_the_page_fits_as_python_does_and_its_address_brings_the_picture_back(default):
    with opened(default.as_uri()) as page:
        wait_until_live(page)
        assert page.url == default.as_uri()
        follow_start_here(page)
        page.get_by_label("Explore").check()
        shows(page, emviz.grow("article", rule="squared"))
        page.get_by_role("slider", name="R", exact=True).fill("0.8")
        shows(page, emviz.grow("article", rule="squared", R=0.8))
        page.get_by_label("data", exact=True).select_option("faithful")
        shows(page, emviz.grow("faithful", R=0.8))
        page.get_by_text("More settings").click()
        tree = page.locator("body").aria_snapshot()
        assert not re.findall(r"- (?:button|slider|combobox|checkbox|radio|spinbutton|img)(?! \").*", tree)
        page.get_by_label("data", exact=True).select_option("iris")
        page.get_by_label("EM", exact=True).select_option(index=1)
        type_in(page, "k", 3)
        page.get_by_label("shapes allowed").select_option(index=6)
        family = page.get_by_label("shapes allowed").input_value()[:3]
        shows(page, run := emviz.fit("iris", 3, family=family))

        run_code(page, f"import emviz; print(emviz.fit('iris', 3, family={family!r}).log_likelihood)")
        expect(page.locator("#findings")).to_contain_text("e_step is not finished")
        assert float(page.locator("#printed").inner_text()) == pytest.approx(run.log_likelihood, rel=1e-10)

        page.get_by_label("Explore").check()
        page.get_by_role("slider", name="step").fill("2")
        expect(page).to_have_url(re.compile("#data=iris&.*k=3.*&step=2$"))
        page.wait_for_timeout(500)
        picture = canvas(page).evaluate("canvas => canvas.toDataURL()")
        page.reload()
        wait_until_live(page)
        page.wait_for_function(
            "picture => document.querySelector('canvas').toDataURL() === picture", arg=picture
        )

        page.evaluate("location.hash = 'R=<img src=x>'")
        expect(page.get_by_role("status")).to_contain_text(
            "not followed: R must be above 0 and below 1, not '<img src=x>'"
        )


def test_without_its_runtime_the_page_says_so_and_plays_as_a_film(default):
    missing = {"pyodide.asm.wasm"}  # for which Pyodide itself would wait for ever
    with opened(
        f"{default.as_uri()}#step=0", cdn=lambda name: name not in missing, color_scheme="dark"
    ) as page:
        expect(page.get_by_role("status")).to_contain_text("could not be loaded")
        expect(page.get_by_role("slider", name="R", exact=True)).to_be_disabled()
        expect(canvas(page)).to_have_attribute("data-step", "0")
        assert paper(page) == 0x14
        page.get_by_role("button", name="Dark theme").click()
        page.wait_for_function(
            "document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0] === 255"
        )
        run = emviz.grow("article", rule="squared")
        for wanted in (150, 77):  # it goes to a step that it has, and the words are that step's
            page.get_by_role("slider", name="step").evaluate(
                "(bar, to) => { bar.value = to; bar.oninput() }", wanted
            )
            step = int(canvas(page).get_attribute("data-step"))
            assert abs(step - wanted) < 20
            assert log_l(run[step]).search(canvas(page).get_attribute("aria-label"))
        page.get_by_label("Start here").check()  # a card has its picture without Python
        page.get_by_role("button", name="Next", exact=True).click()
        expect(page.locator("#card")).to_contain_text("A first guess")
        guess = emviz.fit("two-clusters", start=[(2, 6), (9, 2)])[0]
        expect(canvas(page)).to_have_attribute("aria-label", log_l(guess))
        page.get_by_label("Explore").check()
        expect(canvas(page)).to_have_attribute("aria-label", log_l(run))
        page.get_by_role("button", name="Back to the start").click()
        page.get_by_role("button", name="Play or pause").click()
        expect(canvas(page)).to_have_attribute("data-step", "2")

        # A slow device: once all has been fetched, minutes pass before Python is ready.
        missing.clear()
        page.get_by_role("button", name="Play or pause").click()
        step = canvas(page).get_attribute("data-step")
        page.clock.install()
        page.get_by_role("button", name="Try again").click()
        page.wait_for_function("document.getElementById('progress').value > 0.81")
        page.clock.fast_forward("05:00")
        wait_until_live(page)
        expect(canvas(page)).to_have_attribute("data-step", step)


def test_a_student_brings_points_draws_and_takes_the_result_away(default, tmp_path):
    drop = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    points = emviz.load("faithful").points
    rows = ["длительность <b>;ожидание", *(f"{a};{b}".replace(".", ",") for a, b in points)]
    with opened(default.as_uri()) as page:
        wait_until_live(page)
        requests = len(page.requests)
        for name, content, cause in (("a.csv", b"no\nnumbers\n", "not read"), ("a.xlsx", b"PK", "as CSV")):
            page.evaluate(drop, [name, list(content)])
            expect(page.get_by_role("status")).to_contain_text(cause)
        page.evaluate(drop, ["b.csv", list(b"x,count\n" + b"1.5,9\n2.5,7\n3.5,30\n4.5,4")])
        page.get_by_role("button", name="Yes, it counts").click()
        expect(page.locator("#question")).to_be_hidden()
        page.evaluate(drop, ["гейзер.csv", list("\n".join(rows).encode("cp1251"))])
        expect(page.get_by_label("Explore")).to_be_checked()
        expect(page.locator("#report")).to_contain_text("длительность <b>, ожидание")
        shows(page, emviz.grow(points))

        page.get_by_label("spray").check()
        expect(canvas(page)).to_have_attribute("data-tool", "spray")
        canvas(page).drag_to(
            canvas(page), source_position={"x": 150, "y": 130}, target_position={"x": 220, "y": 140}
        )
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
        saved = emviz.load(downloaded(page, "Save points")).points
        assert len(saved) > len(points)
        assert np.array_equal(saved[: len(points)], points)
        with Image.open(downloaded(page, "Save picture")) as picture:
            assert picture.size == (1920, 1080)
            assert np.asarray(picture).std() > 20

        # An endless loop costs neither the text nor the points.
        run_code(page, endless := "while True:\n    print(1)")
        expect(page.locator("#printed")).to_contain_text("1")
        expect(page.get_by_label("Explore")).to_be_disabled()
        expect(page.get_by_role("button", name="Stop", exact=True)).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("#outcome")).to_contain_text(re.compile(r"Stopped\.\s*1"))
        assert len(set(page.requests)) == requests
        wait_until_live(page)
        page.get_by_label("Explore").check()
        assert np.array_equal(emviz.load(downloaded(page, "Save points")).points, saved)
        page.reload()
        wait_until_live(page)
        expect(page.locator("textarea")).to_have_value(endless)
        assert np.array_equal(emviz.load(downloaded(page, "Save points")).points, saved)

        run_code(page, RIGHT_STEPS.replace("N / len(points)", "N"))
        expect(page.locator("#outcome")).to_contain_text(re.compile("e_step agrees.*weights not normalised"))
        expect(canvas(page)).to_have_attribute("data-step", "2")
        page.locator("textarea").fill("")
        page.keyboard.type("if x:\ny\n")
        page.keyboard.press("Shift+Tab")
        page.keyboard.type("z")
        expect(page.locator("textarea")).to_have_value("if x:\n    y\nz")

        with static_host(
            tmp_path, ANY_SITE
        ) as elsewhere:  # even a student's own code cannot reach another site
            run_code(page, f"from pyodide.http import open_url; open_url({elsewhere!r})")
            expect(page.locator("#outcome")).to_contain_text("NetworkError")


def test_on_a_phone_from_a_plain_host_with_its_own_runtime(tmp_path):
    (tmp_path / runtime.FOLDER).symlink_to(local_runtime())
    (data := tmp_path / "points.csv").write_text(
        f"{MARKUP},y\n" + "\n".join(f"{a},{b}" for a, b in emviz.load("faithful").points)
    )
    cli.main(
        [
            "page",
            str(data),
            "-k",
            "2",
            "--title",
            MARKUP,
            "--offline",
            "-o",
            str(lab := tmp_path / "lab.html"),
        ]
    )
    phone = {"size": (390, 844), "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
    with static_host(tmp_path) as host, opened(f"{host}lab.html", **phone) as page:
        expect(page.get_by_role("progressbar")).to_be_in_viewport()
        wait_until_live(page)
        assert page.title() == page.locator("h1").inner_text() == MARKUP
        assert page.locator("img").count() == 1
        expect(page.locator("footer")).to_contain_text("from the folder beside it")
        box = canvas(page).bounding_box()
        assert box["height"] > 1.4 * box["width"] > 500
        expect(page.get_by_role("button", name="Play or pause")).to_be_in_viewport(ratio=1)
        targets = page.locator(":is(button, select, input, summary):visible")
        assert (
            min(targets.evaluate_all("all => all.map(one => Math.min(one.offsetWidth, one.offsetHeight))"))
            >= 44
        )
        assert 0 < box["y"] - page.get_by_role("slider", name="k", exact=True).bounding_box()["y"] < 250

        canvas(page).tap(position={"x": 265, "y": 150})
        expect(canvas(page)).to_have_attribute("aria-label", re.compile(r"Point \d+"))
        page.get_by_label("When EM fails").tap()
        page.evaluate("location.hash = 'example=kmeans'")
        expect(page.locator("#card")).to_contain_text("Where will k-means cut them?")
        expect(page.get_by_text("Across both")).to_be_hidden()
        expect(page).to_have_url(re.compile("example=kmeans&card=8&step=0"))
        for lang, word in {"ru": "Сначала предскажите", "zh-Hant": "先預測", "en": "Predict first"}.items():
            page.locator("#lang").select_option(lang)
            expect(page.locator("#card")).to_contain_text(word)
            for tab in ("lab", "editor", "failures"):
                page.locator(f"[value={tab}]").tap()
                assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.requests == []

        page.goto(lab.as_uri())
        expect(page.get_by_role("status")).to_contain_text("put its folder on a web server")


def test_a_page_of_finished_runs(explore):
    runs = emviz.example("collapse")
    path = explore(runs, theme="dark", size=(960, 540), controls=[]).save("runs.html").resolve()
    with opened(path.as_uri()) as page:
        wait_until_live(page)
        assert paper(page) == 0x14
        assert page.locator("main :is(input, select):visible").count() == 1  # the player's
        expect(canvas(page)).to_have_attribute(
            "aria-label", re.compile(f"log L −{-runs['any variances'].log_likelihood:.1f}")
        )


def test_a_lecturers_guide_in_a_course_sites_sandbox(explore, tmp_path):
    (tmp_path / "lab.md").write_text(f"## [Task](#step=1)\n$x^2$ [More](#k=3) `seed` {MARKUP}")
    explorer = explore("fifteen", k=2, start="random", controls=["editor", "save"], theme="light")
    explorer.save("lab.html", guide="lab.md")
    for name, allowed in {"off": "", "on": "allow-scripts"}.items():
        (tmp_path / f"{name}.html").write_text(
            f'<iframe src="lab.html" sandbox="{allowed}" width="1240" height="700"></iframe>'
        )
    with static_host(tmp_path) as host, opened(f"{host}off.html") as page:
        frame = page.frame_locator("iframe")
        expect(frame.get_by_role("img")).to_be_visible()
        expect(frame.locator("figcaption")).to_contain_text("Download the file")
        page.goto(f"{host}on.html")
        expect(frame.locator("#card")).to_contain_text(MARKUP)
        assert (frame.locator("#card img").count(), frame.locator("#card math").count()) == (0, 1)
        frame.locator("main[data-mode=live]").wait_for()
        expect(frame.locator(".control:visible > label")).to_have_text(["k", "seed"])
        frame.get_by_role("link", name="More").click()
        expect(frame.locator("canvas")).to_have_attribute("aria-label", re.compile("E-step: k = 3"))
        frame.get_by_role("button", name="Save picture").click()
        expect(frame.get_by_role("status")).to_contain_text("Download the page")
        frame.get_by_label("Write your own").check()
        frame.locator("textarea").fill("mine")
        for name in ("Start over", "throw my text away"):
            frame.get_by_role("button", name=name).click()
        expect(frame.locator("textarea")).to_have_value(re.compile("def e_step"))


@pytest.mark.parametrize("browser", [firefox, webkit])
def test_in_other_browsers(browser, default, tmp_path):
    with static_host(local_runtime(), ANY_SITE) as cdn, static_host(tmp_path) as host:
        (copy := tmp_path / "lab.html").write_text(
            default.read_text("utf-8").replace(runtime.CDN, cdn), "utf-8"
        )
        address = copy.as_uri() if browser is firefox else f"{host}lab.html"
        with browser(f"{address}#R=0.8", tmp_path / "profile") as until:
            assert until("document.querySelector('main').dataset.mode?.replace('loading', '')") == "live"
            run = emviz.grow("article", rule="squared", R=0.8)
            speech = until("document.querySelector('canvas').ariaLabel")
            assert f"Iteration {run[-1].iteration}, flag: k = {run.mixture.k}," in speech
            assert log_l(run).search(speech)
            until(f"document.querySelector('textarea').value = {json.dumps(RIGHT_STEPS)}")
            until("document.getElementById('run').click() ?? true")
            assert until("document.querySelectorAll('#outcome .right').length") == 2
            assert until("document.querySelector('canvas').dataset.step >= 2")
            until("document.querySelector('[value=start]').click() ?? true")
            assert until("document.getElementById('card').innerText").startswith("Points without colours")
