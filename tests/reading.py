"""Reading a frame back from its marks."""

import io
import os
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from awkward import RUNS
from PIL import Image

from emviz.formats.film import typesetter_for
from emviz.graphics.marks import Box, Group, Path, Points, Symbol, Text, bounds, walk
from emviz.graphics.typesetter import Typesetter
from emviz.language.formula_outlines import set_formula
from emviz.language.formulas import catalogue
from emviz.language.notation import notation_of
from emviz.scene.frames.selection_frames import FRAMES
from emviz.scene.frames.storyboard import storyboard
from emviz.scene.frames.subjects import subject_of
from emviz.scene.look import Look
from emviz.scene.scene import Scene
from emviz.scene.timeline import timeline

SOURCES = {
    set_formula(source, notation).outline: notation.formula(source)
    for notation in map(notation_of, ("article", "bishop", "cs229"))
    for source in catalogue()
}


@cache
def run_of(name):
    return RUNS[name]()


def need_font(lang):
    """Without a font for a language the test is skipped, but in CI it fails."""
    try:
        typesetter_for(lang)
    except ValueError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def subject(runs, **look):
    return subject_of(runs, Look(**look), Typesetter())


def scene(run, **look):
    return subject(run, **look).lead


def frame(runs, step=-1, **look):
    """What `plot` would paint."""
    if isinstance(step, list):
        shown = subject(runs, **{"panels": "data"} | look)
        return Frame(storyboard(shown, [shown.lead.moment(one) for one in step]), None)
    shown = subject(runs, **look)
    return Frame(shown.drawing(), shown.lead.moment(step))


def selection_frame(selection, view, **look):
    return Frame(FRAMES[view](Scene(selection.best, Look(**look), Typesetter()), selection), None)


class Frame:
    """A picture's marks, in the data's units where they have any."""

    def __init__(self, drawing, moment):
        self.picture = drawing.picture(moment)
        self.areas = {area.name: area for area in drawing.areas}

    def all(self, name=None, within=None):
        marks = self.picture.marks
        if within:
            marks = next(
                mark for mark in walk(marks) if isinstance(mark, Group) and mark.name == within
            ).marks
        return [mark for mark in walk(marks) if name in (None, mark.name)]

    def one(self, name, within=None):
        (mark,) = (
            mark for mark in self.all(name, within) if not (isinstance(mark, Group) and name in self.areas)
        )
        return mark

    def text(self, name, within=None):
        return " ".join(mark.text for mark in self.all(name, within) if isinstance(mark, Text))

    @property
    def words(self):
        return {mark.text for mark in self.all() if isinstance(mark, Text) and mark.text}

    @property
    def formulas(self):
        return [SOURCES[mark.outline] for mark in self.all("formula")]

    def lines(self, name, within="data"):
        """Every line of a path, or of a group of paths."""
        area = self.areas.get(within) or self.areas["data"]
        paths = (mark for mark in walk([self.one(name, within)]) if isinstance(mark, Path))
        return [area.values(line) for path in paths for line in path.lines]

    def pixels(self, name, within="data"):
        """Where the symbols or points of a mark or a group lie on the frame."""
        marks = [mark for mark in walk([self.one(name, within)]) if isinstance(mark, Symbol | Points)]
        places = [[(mark.x, mark.y)] if isinstance(mark, Symbol) else mark.places for mark in marks]
        return np.concatenate([np.empty((0, 2)), *places])

    def places(self, name, within="data"):
        return self.areas[within].values(self.pixels(name, within))

    def look_of(self, points, within="data"):
        """For each of some points, the mark that draws it. All must be drawn, and no others."""
        wanted, drawn = self.areas[within].pixels(*np.transpose(points)), self.pixels("points", within)
        marks = [mark for mark in self.one("points", within).marks for _ in mark.places]
        by_wanted, by_drawn = np.lexsort(wanted.T), np.lexsort(drawn.T)
        np.testing.assert_allclose(drawn[by_drawn], wanted[by_wanted])
        return [marks[n] for n in by_drawn[np.argsort(by_wanted)]]

    def assert_readable(self, whole=False, within=None):
        """No text is small, out of its cell or on another; and if `whole`, none is shortened."""
        written = []
        for cell, group in self.picture.cells:
            for mark in walk([one for one in walk([group]) if one.name == within] if within else [group]):
                if isinstance(mark, Text) and mark.text:
                    assert mark.size >= 20, mark
                    assert not (whole and "…" in mark.text), mark
                elif not (isinstance(mark, Symbol) and mark.outline in SOURCES):
                    continue
                written.append((mark, box := bounds(mark).padded(-1)))
                assert overlap(box, cell) == box, (mark, cell)
        for (a, box_a), (b, box_b) in combinations(written, 2):
            shared = overlap(box_a, box_b)
            assert shared.width <= 0 or shared.height <= 0, (a, b)


def overlap(a, b):
    return Box(*map(max, a[:2], b[:2]), *map(min, a[2:], b[2:]))


def pixels(figure):
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return np.asarray(Image.open(png))


def telling_moments(scene):
    """The first and last moment of each kind in a run's film."""
    first, last = {}, {}
    for moment, _ in timeline(scene):
        kind = (scene.run[moment.step].phase, moment.t < 1, moment.hurried, moment.closing)
        first.setdefault(kind, moment)
        last[kind] = moment
    return list(dict.fromkeys([*(m for m in first.values() if m.t == 1), *last.values()]))


def assert_film_readable(shown, whole=False, drawing=None):
    drawing = drawing or shown.drawing()
    for moment in (*telling_moments(shown.lead), shown.lead.moment("data")):
        Frame(drawing, moment).assert_readable(whole)
