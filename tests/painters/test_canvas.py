"""The two painters paint the same picture."""

import io
from base64 import b64decode
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from browser import chromium
from PIL import Image
from reading import frame, need_font, run_of, selection_frame, subject
from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter

import emviz
from emviz.graphics.marks import Group, Text, bounds, walk
from emviz.graphics.theme import THEMES
from emviz.language import CATALOGUES
from emviz.painters import canvas
from emviz.painters.canvas.typeface import woff
from emviz.painters.raster import FrameRenderer
from emviz.scene.moment import Moment
from emviz.scene.panels import PANELS

pytestmark = pytest.mark.slow

TOLERANCE = 24  # of 255
PAINT = """
window.painted = async ({entries, numbers, t, paper, size, scale}) => {
  const table = new MarkTable(), canvas = document.body.appendChild(document.createElement("canvas"));
  table.extend(entries.map(entry => JSON.parse(entry)));
  [canvas.width, canvas.height] = size;
  const [first, second] = numbers.map(number => table.get(number));
  paint(canvas, second ? between(first, second, t) : first, paper, scale);
  return canvas.toDataURL().split(",")[1];
};
window.addFont = addFont;
"""


@pytest.fixture(scope="module")
def on_canvas():
    """Paints a picture in Chromium, or one that lies a share t of the way between two."""
    with chromium() as browser:
        page = browser.new_page()
        page.add_script_tag(content=canvas.script() + PAINT, type="module")
        page.wait_for_function("'painted' in window")
        letters = "".join(map(chr, [*range(32, 0x500), *range(0x2000, 0x2300), 0x2606]))
        for bold in (False, True):
            page.evaluate(
                "([font, bold]) => addFont(Uint8Array.from(atob(font), c => c.charCodeAt(0)), bold)",
                [woff(letters, bold=bold), bold],
            )

        def paint(*pictures, t=1, lang="en"):
            table, first = canvas.MarkTable(), pictures[0]
            task = {"numbers": [table.add(picture) for picture in pictures], "entries": table.entries, "t": t}
            task |= {"paper": first.paper, "size": list(first.size), "scale": first.scale}
            page.evaluate("lang => { document.body.replaceChildren(); document.body.lang = lang }", lang)
            png = b64decode(page.evaluate("task => painted(task)", task))
            return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

        yield paint


def with_matplotlib(picture):
    return FrameRenderer().render(picture)[..., :3]


def difference(a, b):
    """How far the worst patch of one picture lies outside the colours that the other has within a pixel."""
    outside = 0
    for one, other in ((a.astype(np.int16), b), (b.astype(np.int16), a)):
        above, below = one - maximum_filter(other, (3, 3, 1)), minimum_filter(other, (3, 3, 1)) - one
        outside = np.maximum(outside, np.maximum(above, below).max(axis=2))
    return uniform_filter(outside.astype(np.float32), 7).max()


@cache
def runs():
    kmeans = emviz.fit("tilted", 3, method="kmeans", start="random")
    return (
        kmeans,
        emviz.example("collapse"),
        emviz.select("faithful", (1, 2, 3), families=["EII", "EEE", "VVV"]),
        emviz.fit("photo", 3, start="random", max_iter=2, held_out=0.1),
    )


def frames(**look):
    kmeans, compared, selection, photo = runs()
    squared = run_of("squared")
    return [
        frame(squared, squared.find(k=3, phase="flag"), **look),
        frame(run_of("mistyped"), 2, size=(900, 900), **look),
        frame(run_of("draws"), 4, panels=["data", "bound", "one_bound"], **look),
        frame(run_of("family"), panels=["classification", "classes", "log_likelihood"], dims="all", **look),
        frame(kmeans, 3, panels=["uncertainty", "shares", "reassigned", "distortion"], **look),
        frame(photo, panels=["regions", "means", "picture"], notation="bishop", **look),
        frame(photo, panels="held_out", size=(640, 360), **look),
        frame(run_of("faithful"), panels=["surface", "landscape"], **look),
        frame(compared, **look),
        frame(emviz.fit("digits", 3, prior=True, start="random", max_iter=3), **look),
        frame(emviz.fit("textbook", 2, tol=0.1), 2, panels=["data", "responsibilities", "gain"], **look),
        selection_frame(selection, "bic", **look),
    ]


def test_these_frames_have_every_panel():
    assert {cell.group.name for shown in frames() for cell in shown.picture.cells} >= set(PANELS)


@pytest.mark.parametrize(("theme", "lang"), list(zip(THEMES, CATALOGUES, strict=True)))
def test_both_painters_agree(on_canvas, theme, lang):
    need_font(lang)
    pictures = [shown.picture for shown in frames(theme=theme, lang=lang)]
    differences = [
        difference(on_canvas(picture, lang=lang), with_matplotlib(picture)) for picture in pictures
    ]
    assert max(differences) < TOLERANCE, differences


def without(mark, missing):
    if isinstance(mark, Group):
        return replace(mark, marks=[without(inner, missing) for inner in mark.marks if inner is not missing])
    return mark


@pytest.mark.parametrize("theme", THEMES)
def test_any_missing_label_would_break_the_tolerance(on_canvas, theme):
    picture = frame(run_of("article"), theme=theme).picture
    whole = on_canvas(picture)
    labels = [mark for mark in walk(picture.marks) if isinstance(mark, Text) and mark.text]
    assert len(labels) > 30
    for label in labels:
        cells = [cell._replace(group=without(cell.group, label)) for cell in picture.cells]
        left, top, right, bottom = map(round, bounds(label).padded(8))
        near = np.s_[top:bottom, left:right]
        assert difference(whole[near], with_matplotlib(replace(picture, cells=cells))[near]) > TOLERANCE, (
            label
        )


@pytest.mark.parametrize(("name", "step"), [("faithful", 4), ("draws", 2)])
def test_a_picture_between_two_frames_is_the_frame_between_them(on_canvas, name, step):
    run = emviz.fit(run_of(name).data, 2, start="article")
    drawing = subject(run).drawing()
    first, middle, second = (drawing.picture(Moment(step, t)) for t in (0.3, 0.37, 0.44))
    truth = on_canvas(middle)
    assert (
        difference(on_canvas(first, second, t=0.5), truth)
        < TOLERANCE / 2
        < difference(on_canvas(second), truth)
    )
