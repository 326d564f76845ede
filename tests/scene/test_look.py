"""Themes, languages, sizes and titles."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from reading import assert_film_readable, frame, run_of, selection_frame, subject

import emviz
from emviz.graphics.theme import THEMES
from emviz.language import CATALOGUES


def lightness(colour):
    """CIE L*."""
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour)]
    return 116 * np.dot(linear, [0.2126, 0.7152, 0.0722]) ** (1 / 3) - 16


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
@pytest.mark.parametrize("lang", CATALOGUES)
def test_no_text_overlaps_or_is_cut_off(name, size, theme, lang):
    assert_film_readable(subject(run_of(name), size=size, theme=theme, lang=lang), whole=True)


@pytest.mark.parametrize("lang", CATALOGUES)
def test_other_pictures_in_every_language(lang):
    selection = emviz.select("faithful", k=2, max_iter=5)
    for shown in (
        selection_frame(selection, "bic", lang=lang),
        selection_frame(selection, "families", lang=lang),
        frame(run_of("family"), panels=["classification", "classes"], lang=lang),
        frame(run_of("family"), panels="surface", lang=lang),
        frame(run_of("faithful"), ["data", 0, 1, 2, 4, -1], lang=lang),
    ):
        shown.assert_readable(whole=True)


@pytest.mark.parametrize("name", ["squared", "draws", "offset"])
@pytest.mark.parametrize("count", [1, 2, 5, 16])
def test_a_storyboard_shows_each_step_on_the_same_axes(name, count):
    run = run_of(name)
    steps = [step % len(run) for step in range(count)]
    (shown := frame(run, steps)).assert_readable()
    limits = [(*area.x.axis.limits, *area.y.axis.limits) for area in shown.areas.values()]
    np.testing.assert_allclose(limits, [limits[0]] * count, 1e-12)
    if run.mixture.d == 2:
        for n, step in enumerate(steps):
            centres = [(e.min(axis=0) + e.max(axis=0)) / 2 for e in shown.lines("ellipses", f"data {n}")]
            np.testing.assert_allclose(centres, run[step].mixture.means, atol=1e-4)


def test_print_survives_greyscale():
    theme = THEMES["print"]
    assert (
        min(
            abs(a - b)
            for a, b in combinations(map(lightness, (*theme.colours[:4], theme.unsure, theme.flag)), 2)
        )
        > 10
    )
    assert len({mark.outline for mark in frame(run_of("faithful"), theme="print").one("points").marks}) == 2


@pytest.mark.parametrize("name", THEMES)
def test_every_colour_stands_out_from_the_paper(name):
    theme = THEMES[name]
    assert len(set(theme.colours)) == 20
    assert (
        min(abs(lightness(colour) - lightness(theme.paper)) for colour in (*theme.colours, theme.muted)) > 33
    )


def test_the_opening_shows_the_points_alone():
    shown = frame(run_of("squared"), "data")
    assert "The data: 400 points" in shown.words
    assert not shown.words & {"Weights", "133"}
    assert not shown.all("ellipses")


def test_bare_is_the_data_panel_and_nothing_else():
    shown = frame(run_of("faithful"), bare=True)
    assert {word for word in shown.words if not word[0].isdigit()} == {"eruptions (min)", "waiting (min)"}
    assert shown.areas["data"].box.height > 600


@pytest.mark.parametrize("title", ["cost $ per_$ </b>", "Lecture 7. " * 25, "two\nlines"])
def test_a_users_title(title):
    (shown := frame(run_of("family"), 3, title=title)).assert_readable()
    assert shown.text("title").startswith(title[:17].replace("\n", " "))
