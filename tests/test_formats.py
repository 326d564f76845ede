"""Every format, read back with another reader."""

import xml.etree.ElementTree as ET
import zipfile

import av
import numpy as np
import pypdf
import pytest
from browser import chromium
from PIL import Image
from reading import pixels, run_of

import emviz
from emviz import cli
from emviz.figures.camera import Camera
from emviz.formats import files
from emviz.scene.scene import Scene
from emviz.scene.timeline import pages, timeline

NASTY = "</script><b>&$x$"
SMALL = (640, 360)


def texts(xml):
    return [node.text or "" for node in ET.fromstring(xml).iterfind(".//{*}t")]


@pytest.mark.parametrize("name", ["faithful", "article", "squared", "galaxies", "draws", "one point"])
def test_pages_hold_the_beats_that_matter(name):
    run = run_of(name)
    moments = pages(Scene(run))
    steps = [moment.step for moment in moments]
    assert steps == sorted(steps)
    assert len(set(moments)) == len(moments) <= 12 + 3 * (run[-1].stage + 1)
    assert set(steps) >= {step for step, s in enumerate(run) if s.phase not in ("E", "M")}
    told = [moment.step for moment in moments if not moment.hurried]
    assert any(run[step].phase == "E" and step + 1 in told for step in told)
    assert run.settings.rule or {1, 2} <= set(told)
    assert [moment.closing for moment in moments] == [False] * (len(moments) - 1) + [True]
    assert all(moment.t == 1 for moment in moments)
    assert [moment.step for moment in pages(Scene(run), every_step=True)] == list(range(len(run)))


def test_too_many_pages_are_refused(tmp_path):
    with pytest.raises(ValueError, match="may have 1200 pages"):
        emviz.animate(run_of("printed rule")).save(tmp_path / "em.pdf", every_step=True)


@pytest.mark.parametrize("size", [(1920, 1080), (642, 362)])
def test_mp4(size, tmp_path):
    run = run_of("k=1")
    with av.open(emviz.animate(run, size=size, speed=2).save(tmp_path / "em.mp4")) as film:
        (video,) = film.streams
        codec = video.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.width, codec.height) == size
        assert film.duration / 1000 == pytest.approx(sum(t for _, t in timeline(Scene(run), 2)), abs=60)
        *_, last = film.decode(video)
        shown = last.to_ndarray(format="rgb24", src_colorspace="ITU709")
    assert np.abs(shown - pixels(emviz.plot(run, size=size))[..., :3].astype(int)).mean() < 3


def test_a_failed_encoder_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr("emviz.formats.mp4.ENCODING", "-c:v nonesuch -f mp4")
    (tmp_path / "em.mp4").write_text("old")
    with pytest.raises(OSError, match="nonesuch"):
        emviz.animate(run_of("k=1"), size=SMALL).save(tmp_path / "em.mp4")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("lang", "words"), [("en", "E-step"), ("ru", "E-шаг")])
def test_pdf_has_a_vector_page_for_each_beat(lang, words, tmp_path):
    run = run_of("faithful")
    document = pypdf.PdfReader(emviz.animate(run, opening=True, lang=lang).save(tmp_path / "em.pdf"))
    assert len(document.pages) == len(pages(Scene(run))) + 1
    assert [round(side) for side in document.pages[0].mediabox] == [0, 0, 1280, 720]
    assert words in document.pages[2].extract_text()
    assert not any(page.images for page in document.pages)


def test_every_step_from_the_command_line(tmp_path):
    cli.main(["animate", "textbook", "-k", "2", "--every-step", "-o", str(tmp_path / "em.PDF")])
    assert len(pypdf.PdfReader(tmp_path / "em.PDF").pages) == len(emviz.fit("textbook", 2))


@pytest.mark.parametrize("size", [(1280, 720), (800, 800)])
def test_pptx(size, tmp_path):
    run = run_of("faithful")
    with zipfile.ZipFile(
        emviz.animate(run, size=size, title=NASTY + "\x07").save(tmp_path / "em.pptx")
    ) as deck:
        presentation = ET.fromstring(deck.read("ppt/presentation.xml"))
        slide = deck.read("ppt/slides/slide2.xml")
        notes = " ".join(texts(deck.read("ppt/notesSlides/notesSlide2.xml")))
    width, height = (int(presentation.find("{*}sldSz").get(side)) for side in ("cx", "cy"))
    assert len(presentation.find("{*}notesMasterIdLst")) == 1
    assert width * 9 == height * 16
    assert len(presentation.find("{*}sldIdLst")) == len(pages(Scene(run)))
    picture = ET.fromstring(slide).find(".//{*}pic//{*}xfrm/{*}ext")
    assert int(picture.get("cx")) / int(picture.get("cy")) == pytest.approx(size[0] / size[1])
    assert texts(slide) == [NASTY]
    assert "Bayes' rule" in notes
    assert f"log L = {run[1].log_likelihood:.2f}".replace("-", "−") in notes


def test_html_in_chromium_without_a_network(tmp_path):
    run = run_of("faithful")
    path = emviz.animate(run, title=NASTY, speed=10).save(tmp_path / "em.html")
    steps = [str(moment.step) for moment in pages(Scene(run))]
    (tmp_path / "course.html").write_text('<iframe src="em.html#step=2" sandbox="allow-scripts"></iframe>')
    with chromium() as browser:
        page = browser.new_context(offline=True).new_page()
        troubles = []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or troubles.append(sent.url))
        page.goto(f"{path.as_uri()}#step=2")

        def showing(where=page):
            return where.locator("img:visible").get_attribute("data-step")

        assert (page.title(), page.locator("b").count(), showing()) == (NASTY, 0, "2")
        assert page.locator("img:visible").evaluate("image => image.naturalWidth") == 1920
        for key, step in {
            "ArrowRight": "3",
            "PageDown": "4",
            "PageUp": "3",
            "End": steps[-1],
            "Home": "0",
        }.items():
            page.keyboard.press(key)
            assert (showing(), page.url.split("=")[-1]) == (step, step)
        page.locator("#scrubber").fill("5")
        assert showing() == steps[5]
        page.click("#play")
        page.locator("img").last.wait_for()
        page.keyboard.press("f")
        page.locator(":fullscreen").wait_for()

        page.goto((tmp_path / "course.html").as_uri())
        frame = page.frame_locator("iframe")
        frame.locator("#forward").click()
        assert showing(frame) == "3"
        assert not troubles

        phone = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
        phone.goto(path.as_uri())
        phone.touchscreen.tap(300, 300)
        assert showing(phone) == "1"
        assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_stills_are_vectors_and_may_be_transparent(tmp_path):
    for suffix in ("png", "svg", "pdf"):
        cli.main(
            [
                "plot",
                "faithful",
                "-k",
                "2",
                "--step",
                "data,1,-1",
                "--transparent",
                "-o",
                str(tmp_path / f"em.{suffix}"),
            ]
        )
    with Image.open(tmp_path / "em.png") as png:
        assert (png.size, png.getpixel((2, 2))[3]) == ((1280, 720), 0)
    assert ET.parse(tmp_path / "em.svg").find(".//{*}image") is None
    assert "(b) E-step" in pypdf.PdfReader(tmp_path / "em.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("em.mp4", ["--size", "641x360"], "even width and height"),
        ("em.gif", ["--every-step"], "every_step is for .pdf"),
        ("em.pptx", [], "pip install python-pptx"),
        ("em.avi", [], "one of .gif, .mp4, .pdf, .pptx, .html"),
        ("em.gif", ["--lang", "de"], "choose from en, ru, zh-Hant"),
    ],
)
def test_refusals_come_before_any_work(name, options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(files, "find_spec", lambda module: module != "pptx")
    monkeypatch.setattr(emviz, "grow", None)
    monkeypatch.setattr(Camera, "take", None)
    with pytest.raises(SystemExit):
        cli.main(["animate", "-o", str(tmp_path / name), *options])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
