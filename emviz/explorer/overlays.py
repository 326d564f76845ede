"""What the explorer adds to a frame: a point's E-step, numbers on the means, or the points alone."""

from collections.abc import Sequence

import numpy as np

from ..engine import Mixture
from ..engine.arrays import Array
from ..engine.basic import bayes_rule, log_phis, log_terms
from ..engine.methods import plain_distances
from ..graphics.area import axes_marks
from ..graphics.markers import CIRCLE
from ..graphics.marks import Box, Cell, Group, Mark, Path, Picture, Points, Symbol
from ..graphics.numbers import short
from ..graphics.theme import LINE, SMALL, VALUE
from ..language import say
from ..language.formula_outlines import formula, formula_width
from ..language.formulas import SYMBOLS
from ..language.words import listed
from ..results import Dataset
from ..scene.at_a_step import known_components
from ..scene.frames.drawing import Drawing
from ..scene.geometry.ellipses import between
from ..scene.geometry.hit_testing import HitTest
from ..scene.moment import Moment
from ..scene.narration.headings import Heading
from ..scene.panels.panel import badge
from ..scene.panels.title import title_marks
from ..scene.scene import Scene

MOST_ROWS = 8
PADDING = 14
BETWEEN = 22


def mean_places(hits: HitTest, mixture: Mixture) -> Array:
    """Where the means can be grabbed: inside the panel, also those that lie outside it."""
    box = hits.area.box.padded(-6)
    return np.clip(hits.pixels(mixture.means), box[:2], box[2:])


def numbered_means(hits: HitTest, moment: Moment) -> list[Mark]:
    scene = hits.scene
    marks = []
    for j, (x, y) in enumerate(mean_places(hits, between(scene.run[moment.step], moment.t)).tolist()):
        ring = Symbol(f"handle {j + 1}", CIRCLE, x, y, 42, scene.theme.paper, scene.theme.text, 3)
        marks += [ring, *badge(scene, str(j + 1), x, y, scene.theme.colours[j], 33)]
    return marks


def points_alone(drawing: Drawing, hits: HitTest, data: Dataset) -> Picture:
    """A frame's axes, with other points on them and no fit."""
    scene = hits.scene
    page = drawing.page
    points = Points("points", CIRCLE, hits.pixels(data.points), 14, scene.theme.unsure, scene.theme.paper)
    marks: list[Mark] = [axes_marks(hits.area, scene.typesetter, scene.theme), hits.area.plotted([points])]
    if title := page.strips.get("title"):
        marks += title_marks(scene, title, Heading(scene.words.say("title.opening", m=len(data)), "", ""))
    return Picture(page.size, page.scale, drawing.paper, [Cell(page.frame, Group("data", marks))])


def worked_e_step(hits: HitTest, body: Box, step: int, index: int) -> list[Mark]:
    """A ring on one of the points shown, and clear of it a table of w, φ, w·φ and g."""
    scene = hits.scene
    theme = hits.scene.theme
    typesetter = hits.scene.typesetter
    (x, y) = hits.places[index]
    row = int(scene.shown[index])
    cells, colours, notes = _table(scene, step, row)
    letters = [scene.words.notation.formula(SYMBOLS[name]) for name in cells[0]]
    widths = [
        max(formula_width(letter, VALUE), *(typesetter.width(cell, bold=True) for cell in column))
        for letter, *column in zip(letters, *cells[1:], strict=True)
    ]
    width = max(sum(widths) + BETWEEN * (len(widths) - 1), 400) + 2 * PADDING
    height = LINE * (1 + len(cells) + len(notes)) + 2 * PADDING
    left = body.right - width - 2 if x < body.right - width - 20 else body.left + 2
    # In a narrow frame no side is clear of the point, and the table lies over the charts.
    top = body.top if not left - 20 < x < left + width + 20 else max(body.top, body.bottom - height)
    box = Box(left, top, left + width, top + height)
    inner = box.padded(-PADDING)

    place = ", ".join(short(value, 5) for value in scene.run.data.points[row, scene.dims])
    heading = typesetter.shortened(
        listed(say(scene.look.lang, "inspect.point", n=row), f"({place})"), SMALL, inner.width, bold=True
    )
    marks: list[Mark] = [
        Symbol("ring", CIRCLE, x, y, 28, stroke=theme.text, width=3),
        Path("card", [box.corners], theme.rule, 1.5, theme.paper, closed=True, crisp=True),
        typesetter.text("point", heading, inner.left, inner.top + SMALL, theme.text, bold=True),
    ]
    gap = (inner.width - sum(widths)) / (len(widths) - 1)
    rights = (inner.left + np.cumsum(np.add(widths, gap)) - gap).tolist()
    for letter, right in zip(letters, rights, strict=True):
        start = right - formula_width(letter, VALUE)
        marks.append(formula("letter", letter, start, inner.top + SMALL + LINE, theme.text, VALUE))
    for n, (line, colour) in enumerate(zip(cells[1:], colours, strict=True), 2):
        for column, (cell, right) in enumerate(zip(line, rights, strict=True)):
            bold = column in (0, len(line) - 1)
            baseline = inner.top + SMALL + LINE * n
            marks.append(
                typesetter.text(
                    "cell", cell, right, baseline, colour if bold else theme.text, bold=bold, align="right"
                )
            )
    for n, note in enumerate(notes, 1 + len(cells)):
        words = typesetter.shortened(note, SMALL, inner.width)
        marks.append(typesetter.text("note", words, inner.left, inner.top + SMALL + LINE * n, theme.muted))
    return marks


def _table(scene: Scene, step: int, row: int) -> tuple[list[Sequence[str]], list[str], list[str]]:
    """The cells, a colour for each line under the first, and the notes. The first line names symbols."""
    now = scene.run[step]
    lang = scene.look.lang
    mixture = now.g_source or now.mixture
    point = now.points[row : row + 1]
    (g,), (log_p,) = bayes_rule(point, mixture)
    is_known = known_components(scene, np.array([row]))[0] >= 0
    (log_phi,) = log_phis(point, mixture)
    (logs,) = log_terms(point, mixture)
    likeliest = sorted(np.argsort(-g)[:MOST_ROWS])
    colours = [scene.theme.colours[j] if j < mixture.k else scene.theme.noise for j in likeliest]
    if scene.method.equal_spheres:
        (distances,) = plain_distances(point, mixture)
        nearest = [(str(j + 1), short(distances[j], 3), str(int(j == distances.argmin()))) for j in likeliest]
        return (
            [("j", "distance", "g"), *nearest],
            colours,
            [say(lang, "inspect.before_M")] if now.phase == "M" else [],
        )
    lines = [
        (
            str(j + 1) if j < mixture.k else "×",
            f"{mixture.all_weights[j]:.3f}",
            _exp(log_phi[j]),
            _exp(logs[j]),
            f"{g[j]:.3f}",
        )
        for j in likeliest
    ]
    source = say(lang, f"inspect.before_{now.phase}") if now.phase in ("M", "leap") else ""
    notes = [
        say(lang, "inspect.is_known") if is_known else "",
        listed(
            scene.words.lettered(say(lang, "inspect.share")),
            say(lang, "inspect.likeliest", n=MOST_ROWS, k=mixture.k) if mixture.k > MOST_ROWS else "",
        ),
        source if scene.method.plain else say(lang, "inspect.plain"),
    ]
    return (
        [("j", "w", "phi", "term", "g"), *lines, (say(lang, "inspect.sum"), "1", "", _exp(log_p), "1")],
        [*colours, scene.theme.text],
        list(filter(None, notes)),
    )


def _exp(log: float) -> str:
    """e to a power, even where that is too small for a float."""
    if not -600 < log < 600 and np.isfinite(log):
        power, rest = divmod(log / np.log(10), 1)
        return f"{10**rest:.2f}e{power:.0f}".replace("-", "−")
    return short(float(np.exp(log)), 3)
