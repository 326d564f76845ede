"""Themes, languages, sizes and titles."""

import os
from itertools import combinations
from string import Formatter

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from reading import assert_legible, assert_readable, drawn_texts, part, pixels, run_of, telling_moments

import emviz
from emviz.figures import fonts
from emviz.figures.camera import Camera
from emviz.figures.sheet import Sheet
from emviz.scene.captions import CATALOGUES
from emviz.scene.layout import arrange
from emviz.scene.look import Look
from emviz.scene.scene import OPENING, Scene
from emviz.scene.theme import THEMES


@pytest.fixture(params=CATALOGUES)
def lang(request):
    try:
        fonts.require(request.param)
    except ValueError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return request.param


def lightness(colour):
    """CIE L*."""
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return 116 * np.dot(linear, [0.2126, 0.7152, 0.0722]) ** (1 / 3) - 16


def test_the_catalogues_share_keys_and_placeholders():
    def outline(catalogue):
        return {
            key: {field for _, field, _, _ in Formatter().parse(text)} - {None}
            for key, text in catalogue.items()
        }

    for catalogue in CATALOGUES.values():
        assert outline(catalogue) == outline(CATALOGUES["en"])


@pytest.mark.parametrize(
    ("name", "size", "theme"),
    [
        ("article", (640, 360), "dark"),
        ("article", (900, 900), "print"),
        ("squared", (1024, 768), "light"),
        ("family", (1280, 720), "print"),
        ("family", (720, 720), "dark"),
        ("max_iter", (800, 800), "light"),
        ("galaxies", (3840, 2160), "dark"),
        ("1-D copies", (1280, 720), "light"),
        ("three points", (1280, 720), "light"),
    ],
)
def test_no_text_overlaps_or_is_cut_off(name, size, theme, lang, monkeypatch):
    scene = Scene(run_of(name), Look(size, theme=theme, lang=lang))
    sheet = Sheet(scene, arrange(scene))
    for moment in {(m.step, m.closing): m for m in (*telling_moments(scene), OPENING)}.values():
        assert_legible(sheet, moment, monkeypatch, whole=True)


def test_other_pictures_in_every_language(lang, monkeypatch):
    selection = emviz.select("faithful", k=2, max_iter=5)
    for figure in (
        emviz.plot(selection, lang=lang),
        emviz.plot(selection, panels="families", lang=lang),
        emviz.plot(run_of("family"), panels=["classification", "classes"], lang=lang),
        emviz.plot(run_of("family"), panels="surface", lang=lang),
        emviz.plot(run_of("faithful"), ["data", 0, 1, 2, 4, -1], lang=lang),
    ):
        assert_readable(figure, monkeypatch, whole=True)


@pytest.mark.parametrize("name", ["squared", "draws", "offset"])
@pytest.mark.parametrize("count", [1, 2, 5, 16])
def test_a_storyboard_shows_each_step_on_the_same_axes(name, count, monkeypatch):
    run = run_of(name)
    steps = [step % len(run) for step in range(count)]
    figure = emviz.plot(run, steps)
    assert_readable(figure, monkeypatch)
    np.testing.assert_allclose([ax.axis() for ax in figure.axes], [figure.axes[0].axis()] * count, 1e-12)
    if run.mixture.d == 2:
        for n, step in enumerate(steps):
            centres = [
                (e.min(axis=0) + e.max(axis=0)) / 2
                for e in part(figure, "ellipses", f"data {n}").get_segments()
            ]
            np.testing.assert_allclose(centres, run[step].mixture.means, atol=1e-4)


def test_chinese_without_a_font_is_refused(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    fonts.require.cache_clear()
    for draw in (emviz.plot, emviz.animate, emviz.explore):
        with pytest.raises(ValueError, match="install Noto Sans CJK"):
            draw(run_of("faithful"), lang="zh-Hant")


def test_print_survives_greyscale():
    theme = THEMES["print"]
    assert (
        min(
            abs(a - b)
            for a, b in combinations(map(lightness, (*theme.inks[:4], theme.unsure, theme.flag)), 2)
        )
        > 10
    )
    assert len(set(map(id, part(emviz.plot(run_of("faithful"), theme="print"), "points").get_paths()))) == 2


@pytest.mark.parametrize("name", THEMES)
def test_every_ink_stands_out_from_the_paper(name):
    theme = THEMES[name]
    assert len(set(theme.inks)) == 20
    assert min(abs(lightness(ink) - lightness(theme.paper)) for ink in (*theme.inks, theme.muted)) > 33


def test_the_opening_shows_the_points_alone(monkeypatch):
    scene = Scene(run_of("squared"))
    figure = emviz.plot(scene.run, "data")
    words = {text.get_text() for text, _ in drawn_texts(figure, monkeypatch)}
    assert "The data: 400 points" in words
    assert not words & {"Weights", "133"}
    assert not part(figure, "ellipses").get_segments()
    camera = Camera(scene, arrange(scene))
    for step in (-1, "data", 0):
        assert (camera.take(scene.moment(step)) == pixels(emviz.plot(scene.run, step))).all()


def test_bare_is_the_data_panel_and_nothing_else(monkeypatch):
    figure = emviz.plot(run_of("faithful"), bare=True)
    words = {text.get_text() for text, _ in drawn_texts(figure, monkeypatch)}
    assert {word for word in words if not word[0].isdigit()} == {"eruptions (min)", "waiting (min)"}
    assert figure.axes[0].bbox.height > 600


@pytest.mark.parametrize("title", ["cost $ per_$ </b>", "Lecture 7. " * 25, "two\nlines"])
def test_a_users_title(title, monkeypatch):
    figure = emviz.plot(run_of("family"), 3, title=title)
    assert_readable(figure, monkeypatch)
    assert part(figure, "title").get_text().startswith(title[:17].replace("\n", " "))
