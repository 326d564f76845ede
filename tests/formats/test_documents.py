"""MP4, PDF, PPTX and stills, read back with another reader."""

import re
import xml.etree.ElementTree as ET
import zipfile

import av
import numpy as np
import pypdf
import pytest
from PIL import Image
from pptx import Presentation
from reading import pixels, run_of, scene

import emviz
from emviz import cli
from emviz.formats import files, mp4
from emviz.painters.raster import FrameRenderer
from emviz.scene.timeline import pages, timeline

NASTY = "</script><b>&$x$"
SMALL = (640, 360)


def texts(xml):
    return [node.text or "" for node in ET.fromstring(xml).iterfind(".//{*}t")]


def test_too_many_pages_are_refused(tmp_path):
    with pytest.raises(ValueError, match="may have 1200 pages"):
        emviz.animate(run_of("printed rule")).save(tmp_path / "em.pdf", every_step=True)


@pytest.mark.parametrize("size", [pytest.param((1920, 1080), marks=pytest.mark.slow), (642, 362)])
def test_mp4(size, tmp_path):
    run = run_of("k=1")
    with av.open(emviz.animate(run, size=size, speed=2).save(tmp_path / "em.mp4")) as film:
        (video,) = film.streams
        codec = video.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert codec.level <= 51
        assert (codec.width, codec.height) == size
        assert film.duration / 1e6 == pytest.approx(sum(t for _, t in timeline(scene(run), 2)), abs=0.06)
        *_, last = film.decode(video)
        shown = last.to_ndarray(format="rgb24", src_colorspace="ITU709")
    assert np.abs(shown - pixels(emviz.plot(run, size=size))[..., :3].astype(int)).mean() < 3


@pytest.mark.slow
def test_the_largest_mp4_is_within_level_5_1(tmp_path):
    with av.open(emviz.animate(run_of("k=1"), size=(4096, 2304), speed=10).save(tmp_path / "em.mp4")) as film:
        assert film.streams[0].codec_context.level == 51


def test_a_failed_encoder_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr(mp4, "ENCODING", ("-c:v", "nonesuch"))
    (tmp_path / "em.mp4").write_text("old")
    with pytest.raises(OSError, match=r"could not write the film: .*nonesuch"):
        emviz.animate(run_of("k=1"), size=SMALL).save(tmp_path / "em.mp4")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("lang", "words"), [("en", "E-step"), ("ru", "E-шаг")])
@pytest.mark.slow
def test_pdf_has_a_vector_page_for_each_beat(lang, words, tmp_path):
    run = run_of("faithful")
    document = pypdf.PdfReader(emviz.animate(run, opening=True, lang=lang).save(tmp_path / "em.pdf"))
    assert len(document.pages) == len(pages(scene(run))) + 1
    assert [round(side) for side in document.pages[0].mediabox] == [0, 0, 1280, 720]
    assert words in document.pages[2].extract_text()
    assert not any(page.images for page in document.pages)


@pytest.mark.slow
def test_every_step_from_the_command_line(tmp_path):
    cli.main(["animate", "textbook", "-k", "2", "--every-step", "-o", str(tmp_path / "em.PDF")])
    assert len(pypdf.PdfReader(tmp_path / "em.PDF").pages) == len(emviz.fit("textbook", 2))


@pytest.mark.parametrize("size", [(1280, 720), (800, 800)])
@pytest.mark.slow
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
    assert len(presentation.find("{*}sldIdLst")) == len(pages(scene(run)))
    picture = ET.fromstring(slide).find(".//{*}pic//{*}xfrm/{*}ext")
    assert int(picture.get("cx")) / int(picture.get("cy")) == pytest.approx(size[0] / size[1])
    assert texts(slide) == [NASTY]
    assert "Bayes' rule" in notes
    assert f"log L = {run[1].log_likelihood:.2f}".replace("-", "−") in notes


def test_nothing_in_a_deck_is_4_by_3(tmp_path):
    path = emviz.animate(run_of("k=1")).save(tmp_path / "em.pptx")
    with zipfile.ZipFile(path) as deck:
        text = b" ".join(name.encode() + deck.read(name) for name in deck.namelist() if "media" not in name)
    assert not re.search(b"4x3|4:3|printerSettings|thumbnail", text)
    deck = Presentation(path)
    for layout in (deck.slide_master, *deck.slide_layouts):
        left, right = min(shape.left for shape in layout.shapes), max(s.left + s.width for s in layout.shapes)
        assert left == pytest.approx(deck.slide_width - right, abs=0.01 * deck.slide_width)
    page = next(shape for shape in deck.notes_master.placeholders if "Image" in shape.name)
    assert page.width / page.height == pytest.approx(16 / 9, rel=1e-3)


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
        ("em.mp4", ["--size", "4096x2320"], "past H.264 level 5.1"),
        ("em.gif", ["--every-step"], "every_step is for .pdf"),
        ("em.pptx", [], "pip install python-pptx"),
        ("em.avi", [], "one of .gif, .mp4, .pdf, .pptx, .html"),
        ("em.gif", ["--lang", "de"], "choose from en, ru, zh-Hant"),
    ],
)
def test_refusals_come_before_any_work(name, options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(files, "find_spec", lambda module: module != "pptx")
    monkeypatch.setattr(emviz, "grow", None)
    monkeypatch.setattr(FrameRenderer, "render", None)
    with pytest.raises(SystemExit):
        cli.main(["animate", "-o", str(tmp_path / name), *options])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
