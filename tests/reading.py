"""Reading a figure back."""

import io
from functools import cache
from itertools import combinations

import numpy as np
from awkward import RUNS
from matplotlib.text import Text
from PIL import Image

from emviz.figures.label import Label
from emviz.scene.timeline import timeline


@cache
def run_of(name):
    return RUNS[name]()


def part(figure, gid, panel=None):
    within = next(ax for ax in figure.axes if ax.get_label() == panel) if panel else figure
    (artist,) = within.findobj(lambda artist: artist.get_gid() == gid)
    return artist


def pixels(figure):
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return np.asarray(Image.open(png))


def drawn_texts(figure, monkeypatch):
    """Every text that a draw really puts on the canvas, with its box."""
    drawn = {}

    def recording(draw):
        def record(text, renderer):
            if text.get_visible() and text.get_text() and text.figure is figure:
                drawn[text] = text.get_window_extent(renderer)
            draw(text, renderer)

        return record

    with monkeypatch.context() as patch:
        for kind in (Text, Label):
            patch.setattr(kind, "draw", recording(kind.draw))
        figure.canvas.draw()
    return list(drawn.items())


def telling_moments(scene):
    """The first and last moment of each kind in a run's film."""
    first, last = {}, {}
    for moment, _ in timeline(scene):
        kind = (scene.run[moment.step].phase, moment.t < 1, moment.hurried, moment.closing)
        first.setdefault(kind, moment)
        last[kind] = moment
    return list(dict.fromkeys([*(m for m in first.values() if m.t == 1), *last.values()]))


def assert_legible(sheet, moment, monkeypatch, **more):
    assert_readable(sheet.show(moment), monkeypatch, **more)


def assert_readable(figure, monkeypatch, whole=False):
    """No text is small, off the frame or on another; and if `whole`, none is shortened."""
    texts = drawn_texts(figure, monkeypatch)
    for text, box in texts:
        assert figure.bbox.contains(box.x0, box.y0), text
        assert figure.bbox.contains(box.x1, box.y1), text
        assert text.get_fontsize() >= 20, text
        assert not (whole and "…" in text.get_text()), text
    for (a, box_a), (b, box_b) in combinations(texts, 2):
        assert not box_a.padded(-0.5).overlaps(box_b.padded(-0.5)), (a, b)
