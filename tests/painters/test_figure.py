"""`plot`: the Figure, a user's axes, and text in SVG and PDF."""

import copy
import inspect
import io
import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pypdf
import pytest
from awkward import named, three
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from reading import frame, need_font, pixels, run_of, subject

import emviz
from emviz.formats.film import typesetter_for
from emviz.graphics.marks import walk
from emviz.look_options import NAMES
from emviz.painters import fonts
from emviz.painters.axes import room_in
from emviz.scene.panels import PANELS
from emviz.scene.panels.panel import Slot

CROSSES = [[0, 114, 178], [213, 94, 0], [42, 168, 143], [102, 17, 68]]  # in their components' colours


def colours_at(figure, ax, points):
    drawn = pixels(figure)  # which also lays it out
    x, y = np.floor(ax.transData.transform(points)).astype(int).T
    return drawn[::-1][y, x, :3]


@pytest.mark.parametrize("size", [(640, 360), (901, 900), (720, 1280), (1500, 500)])
def test_any_size_is_exact(size):
    assert pixels(emviz.plot(run_of("faithful"), size=size)).shape[1::-1] == size


def test_a_users_style_neither_changes_a_frame_nor_is_changed():
    plain = pixels(emviz.plot(run_of("faithful")))
    style = {"font.family": "serif", "axes.grid": True, "lines.marker": "x", "text.usetex": True}
    style |= {"path.simplify_threshold": 1, "figure.autolayout": True, "svg.fonttype": "path"}
    with matplotlib.rc_context(style):
        before = {key: matplotlib.rcParams[key] for key in style}
        assert (pixels(emviz.plot(run_of("faithful"))) == plain).all()
        assert {key: matplotlib.rcParams[key] for key in style} == before


@pytest.mark.parametrize("panel", PANELS)
def test_one_panel_goes_into_a_users_axes(panel):
    figure = Figure()
    other, ax = figure.subplots(1, 2)
    blank = pixels(figure)
    data = "photo" if panel == "picture" else "tilted"
    options = {"prior": True} if panel == "log_posterior" else {"method": "kmeans"}
    data = "fifteen" if panel == "responsibilities" else data
    run = run_of("squared") if panel == "flagged" else emviz.fit(data, 3, held_out=0.2, **options)
    assert emviz.plot(run, 4, panels=panel, ax=ax) is figure
    assert figure.axes == [other, ax]
    changed = (pixels(figure) != blank).any(axis=2)
    assert changed[:, 340:].any()
    assert not changed[:, :270].any()


@pytest.mark.parametrize("name", ["faithful", "mistyped"])
def test_a_users_axes_are_in_the_datas_units_whatever_is_done_to_them(name):
    run, figure = run_of(name), Figure(layout="constrained")
    emviz.plot(run, ax=(ax := figure.subplots()))
    assert ax.get_xlabel().startswith(run.data.columns[0])
    mean = run.mixture.means[run.mixture.weights.argmax()]
    for change in (
        lambda: None,
        lambda: figure.set_size_inches(9, 7),
        lambda: ax.set_xlim(mean[0] - 1, mean[0] + 3),
    ):
        change()
        assert colours_at(figure, ax, [mean]).tolist() == [CROSSES[run.mixture.weights.argmax()]]


def test_a_figure_has_axes_in_the_datas_units_and_can_be_copied():
    figure = emviz.plot(run := run_of("faithful"))
    assert colours_at(figure, figure.axes[0], run.mixture.means).tolist() == CROSSES[:2]
    figure.axes[0].plot(*run.mixture.means.T, "o", color="red")
    assert (colours_at(figure, figure.axes[0], run.mixture.means) == (255, 0, 0)).all()
    assert (pixels(copy.deepcopy(figure)) == pixels(figure)).all()


def test_a_number_stays_on_its_badge_and_ticks_follow_the_limits():
    figure = Figure()
    emviz.plot(run := run_of("faithful"), ax=(ax := figure.subplots()))
    ax.set_ylim(100, 30)
    drawn = pixels(figure)[::-1, :, :3]
    assert [label.get_text() for label in ax.get_yticklabels()][1:5] == ["40", "60", "80", "100"]
    discs = [mark for mark in walk(ax.artists[0].marks) if mark.name.startswith("badge ")]
    area = subject(run, panels="data").panel("data", Slot(room_in(Figure().subplots()), exact=True)).areas[0]
    for x, y in ax.transData.transform(area.values(np.array([(d.x, d.y) for d in discs]))).astype(int):
        white_rows, _ = np.nonzero(drawn[y - 6 : y + 7, x - 4 : x + 5].min(axis=2) > 200)
        assert white_rows.mean() == pytest.approx(6, abs=1.5)
    assert len(discs) == 2


def test_a_resized_figure_is_the_same_picture():
    figure = emviz.plot(run := run_of("faithful"))
    figure.set_size_inches(figure.get_size_inches() / 2)
    assert abs(pixels(figure) - pixels(emviz.plot(run, size=(640, 360))).astype(int)).mean() < 0.2
    figure.set_size_inches(20, 20)
    assert colours_at(figure, figure.axes[0], run.mixture.means).tolist() == CROSSES[:2]


def test_a_selection_in_a_users_axes_has_a_legend():
    selection = emviz.select("faithful", (1, 2), families=["EII", "VVV"])
    emviz.plot(selection, ax=(ax := Figure().subplots()))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["VVV", "EII"]
    assert ax.get_ylim()[0] < selection.best.bic < ax.get_ylim()[1]


def test_text_in_svg_is_text_and_a_users_stays_as_it_is():
    run = emviz.fit(named(three(), "cost $ per_$ <b>", r"$\alpha$"), 3)
    emviz.plot(run).savefig(svg := io.StringIO(), format="svg")
    texts = ET.fromstring(svg.getvalue()).findall(".//{*}text")
    assert {text.text for text in texts} == frame(run).words >= {"cost $ per_$ <b>", r"$\alpha$"}
    assert all("sans-serif" in text.get("style") for text in texts)


def embedded_fonts(page):
    for font in page["/Resources"]["/Font"].values():
        (descendant,) = font.get_object()["/DescendantFonts"]
        yield descendant.get_object()["/FontDescriptor"]["/FontFile2"].get_data()


@pytest.mark.parametrize(("lang", "words"), [("en", "Converged"), ("ru", "Веса"), ("zh-Hant", "權重")])
def test_fonts_in_pdf_are_truetype(lang, words):
    need_font(lang)
    emviz.plot(run_of("faithful"), lang=lang).savefig(pdf := io.BytesIO(), format="pdf")
    (page,) = pypdf.PdfReader(pdf).pages
    assert {font[:4] for font in embedded_fonts(page)} == {b"\0\1\0\0"}
    assert words in page.extract_text()


def test_a_users_own_pdf_pages_keep_their_text():
    with PdfPages(pdf := io.BytesIO()) as document:
        document.savefig(emviz.plot(run_of("faithful")))
    assert "Converged" in pypdf.PdfReader(pdf).pages[0].extract_text()


@pytest.fixture
def installed(monkeypatch):
    """Sets the fonts that the machine seems to have."""
    caches = (typesetter_for, fonts.writable, fonts._measure, fonts._warn_of_boxes)
    for cached in caches:
        cached.cache_clear()
    yield lambda *paths: monkeypatch.setattr(fonts, "_installed", lambda: paths)
    for cached in caches:
        cached.cache_clear()


def test_characters_without_a_font_are_announced_once(installed):
    installed()
    with pytest.warns(UserWarning, match="Noto Sans CJK") as caught:
        pixels(emviz.plot(emviz.fit(named(three(), "長度", "寬度"), 3)))
    assert len(caught) == 1


def test_another_font_supplies_missing_characters(installed):
    installed(f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneral.ttf")
    pixels(emviz.plot(emviz.fit(named(three(), "x の", "y"), 3)))  # a missing glyph would warn, and so fail
    assert fonts.writable("x の") == ("x の", ("DejaVu Sans", "STIXGeneral"))


def test_chinese_without_a_font_is_refused(installed):
    installed()
    for draw in (emviz.plot, emviz.animate):
        with pytest.raises(ValueError, match="install Noto Sans CJK"):
            draw(run_of("faithful"), lang="zh-Hant")


@pytest.mark.parametrize("function", [emviz.plot, emviz.animate])
def test_every_drawing_option_is_in_the_signature_and_the_help(function):
    assert set(inspect.signature(function).parameters) > set(NAMES)
    assert all(f"\n{name} " in function.__doc__ for name in NAMES)
    assert all(name in function.__doc__ for name in PANELS)
    with pytest.raises(TypeError, match="unexpected keyword argument 'colour'"):
        function(run_of("faithful"), colour="red")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step": 99}, "step must be a whole number from -15 to 14"),
        ({"panels": "ellipse"}, "unknown panel"),
        ({"panels": "flagged"}, "only a sequential run"),
        ({"dims": ["waiting", 1]}, "different columns"),
        ({"dims": ["wait", 1]}, "no column 'wait'"),
        ({"size": (12, 7)}, "width in size must be"),
        ({"size": 1280}, "such as 1280x720"),
        ({"ax": Figure().subplots(), "panels": ["data", "weights"]}, "one panel"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        emviz.plot(run_of("faithful"), **options)
