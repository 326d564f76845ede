"""What the explorer adds to a frame: a point's E-step, numbers on the means, or the points alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine import Mixture
from ..engine.arrays import Array
from ..engine.basic import bayes_rule
from ..engine.gaps.filling import expected
from ..engine.methods import plain_distances
from ..graphics.area import axes_marks
from ..graphics.markers import CIRCLE
from ..graphics.marks import Box, Cell, Group, Mark, Path, Picture, Points, Symbol
from ..graphics.numbers import exponential, short
from ..graphics.theme import LINE, SMALL, VALUE
from ..language.formulas import SYMBOLS
from ..language.words import listed
from ..results import Dataset
from ..results.by_hand import Terms
from ..scene.at_a_step import known_components
from ..scene.frames.drawing import Drawing
from ..scene.geometry.ellipses import between
from ..scene.geometry.hit_testing import HitTest
from ..scene.moment import Moment
from ..scene.narration.headings import Heading
from ..scene.panels.panel import badge
from ..scene.panels.title import title_marks
from ..scene.scene import Scene

MOST_ROWS = 8  # of components in the table
# Of the table's card, in design pixels:
PADDING = 14
BETWEEN = 12  # columns
LEAST_WIDTH = 380
CLEAR = 16  # of the point
NEGLIGIBLE = np.log(1e-9)  # beside the sum


class Table(NamedTuple):
    """A point's E-step in numbers."""

    symbols: Sequence[str]  # the names in SYMBOLS that head the columns
    lines: list[Sequence[str]]
    colours: list[str]  # one for each line
    notes: list[str]


def mean_places(hits: HitTest, mixture: Mixture) -> Array:
    """Where the means can be grabbed: inside the panel, also those that lie outside it."""
    box = hits.area.box.padded(-6)
    return np.clip(hits.pixels(mixture.means), box[:2], box[2:])


def numbered_means(hits: HitTest, moment: Moment) -> list[Mark]:
    """A handle on each mean, by which it can be dragged."""
    scene = hits.scene
    marks = []
    mixture = between(scene.run[moment.step], moment.t)
    for j, (x, y) in enumerate(mean_places(hits, mixture).tolist()):
        ring = Symbol(f"handle {j + 1}", CIRCLE, x, y, 42, scene.theme.paper, scene.theme.text, 3)
        marks += [ring, *badge(scene, str(j + 1), x, y, scene.theme.colours[j], 33)]
    return marks


def without_badges(marks: Sequence[Mark]) -> list[Mark]:
    """A frame's marks without the components' badges, which would look like more handles."""
    return [
        replace(mark, marks=without_badges(mark.marks)) if isinstance(mark, Group) else mark
        for mark in marks
        if mark.name != "badges"
    ]


def points_alone(drawing: Drawing, hits: HitTest, data: Dataset) -> Picture:
    """A frame's axes, with other points on them and no fit."""
    scene = hits.scene
    page = drawing.page
    points = Points("points", CIRCLE, hits.pixels(data.points), 14, scene.theme.blank, scene.theme.paper)
    marks: list[Mark] = [axes_marks(hits.area, scene.typesetter, scene.theme), hits.area.plotted([points])]
    if title := page.strips.get("title"):
        marks += title_marks(scene, title, Heading(scene.words.say("title.opening", m=len(data)), "", ""))
    return Picture(page.size, page.scale, drawing.paper, [Cell(page.frame, Group("data", marks))])


def worked_e_step(hits: HitTest, body: Box, step: int, index: int) -> list[Mark]:
    """A ring on one of the points shown, and clear of it a table of w, φ, w·φ and g."""
    scene = hits.scene
    theme = scene.theme
    typesetter = scene.typesetter
    place = hits.places_at(Moment(step))[index]
    x, y = hits.pixels(scene.points[[index]])[0] if np.isnan(place).any() else place
    row = int(scene.shown[index])
    table = _distances(scene, step, row) if scene.method.equal_spheres else _shares(scene, step, row)
    letters = [SYMBOLS[name] for name in table.symbols]
    widths = [
        max(scene.words.formula_width(letter, VALUE), *(typesetter.width(cell, bold=True) for cell in column))
        for letter, *column in zip(letters, *table.lines, strict=True)
    ]
    width = max(sum(widths) + BETWEEN * (len(widths) - 1), LEAST_WIDTH) + 2 * PADDING
    count = 2 + len(table.lines) + len(table.notes)  # with the heading and the letters
    box = _card(body, width, LINE * count + 2 * PADDING, hits.area.box, x)
    inner = box.padded(-PADDING)
    baselines = (inner.top + SMALL + LINE * n for n in range(count))
    gap = (inner.width - sum(widths)) / (len(widths) - 1)
    rights = (inner.left + np.cumsum(np.add(widths, gap)) - gap).tolist()

    values = ", ".join("?" if np.isnan(x) else short(x, 5) for x in scene.as_observed[index, scene.dims])
    heading = listed(scene.words.say("inspect.point", n=row + 1), f"({values})")
    heading = typesetter.shortened(heading, SMALL, inner.width, bold=True)
    marks: list[Mark] = [
        Symbol("ring", CIRCLE, x, y, 28, stroke=theme.text, width=3),
        Path("card", [box.corners], theme.rule, 1.5, theme.paper, closed=True, crisp=True),
        typesetter.text("point", heading, inner.left, next(baselines), theme.text, bold=True),
    ]
    baseline = next(baselines)
    for letter, right in zip(letters, rights, strict=True):
        start = right - scene.words.formula_width(letter, VALUE)
        marks.append(scene.words.formula("letter", letter, start, baseline, theme.text, VALUE))
    for line, colour in zip(table.lines, table.colours, strict=True):
        baseline = next(baselines)
        for column, (cell, right) in enumerate(zip(line, rights, strict=True)):
            bold = table.symbols[column] in ("j", "g")
            ink = colour if bold else theme.text
            marks.append(typesetter.text("cell", cell, right, baseline, ink, bold=bold, align="right"))
    for note in table.notes:
        words = typesetter.shortened(note, SMALL, inner.width)
        marks.append(typesetter.text("note", words, inner.left, next(baselines), theme.muted))
    return marks


def _card(body: Box, width: float, height: float, data: Box, x: float) -> Box:
    """Where the table goes: over the column of charts; or else in a corner clear of the point at x."""
    has_column = data.right + width < body.right + 2 * CLEAR
    fits_on_the_right = has_column or x < body.right - width - CLEAR
    left = body.right - width - 2 if fits_on_the_right else body.left + 2
    # In a narrow frame no side is clear of the point, and the table lies over the charts below.
    covers_the_point = not has_column and left - CLEAR < x < left + width + CLEAR
    top = max(body.top, body.bottom - height) if covers_the_point else body.top
    return Box(left, top, left + width, top + height)


def _likeliest(g: Array) -> list[int]:
    """The components that get a line, in order."""
    return sorted(np.argsort(-g)[:MOST_ROWS].tolist())


def _distances(scene: Scene, step: int, row: int) -> Table:
    """The table for k-means, which gives a point wholly to the nearest mean."""
    now = scene.run[step]
    mixture = now.g_source or now.mixture
    point = now.points[row : row + 1]
    g, _ = bayes_rule(point, mixture)
    distances = plain_distances(point, mixture)[0]
    shown = _likeliest(g[0])
    return Table(
        ("j", "distance", "g"),
        [(str(j + 1), short(distances[j], 3), "1" if j == distances.argmin() else "0") for j in shown],
        [scene.theme.colours[j] for j in shown],
        [scene.words.say("inspect.before_M")] if now.phase == "M" else [],
    )


def _shares(scene: Scene, step: int, row: int) -> Table:
    """The table for Bayes' rule, with the sums in its last line."""
    now = scene.run[step]
    mixture = now.g_source or now.mixture
    point = now.points[row : row + 1]
    terms = Terms.of(point, mixture)
    (log_phi,) = terms.log_phi
    (log_term,) = terms.log_terms
    (log_p,) = terms.log_p
    g = np.exp(log_term - log_p)
    lines: list[Sequence[str]] = []
    colours = []
    for j in _likeliest(g):
        is_noise = j == mixture.k
        name = "×" if is_noise else str(j + 1)
        is_negligible = log_term[j] - log_p < NEGLIGIBLE and mixture.all_weights[j] > 1e-6
        lines.append(
            (
                name,
                f"{mixture.all_weights[j]:.3f}",
                "≈ 0" if is_negligible else exponential(log_phi[j]),
                "≈ 0" if is_negligible else exponential(log_term[j]),
                f"{g[j]:.3f}",
            )
        )
        colours.append(scene.theme.noise if is_noise else scene.theme.colours[j])
    lines.append((scene.words.say("inspect.sum"), "1", "", exponential(log_p), "1"))
    colours.append(scene.theme.text)
    table = Table(("j", "w", "phi", "term", "g"), lines, colours, _notes(scene, now.phase, mixture.k, row))
    lacking = [column for column in scene.dims if np.isnan(point[0, column])]
    return _with_expectations(scene, table, point, mixture, g, lacking[0]) if lacking else table


def _with_expectations(
    scene: Scene, table: Table, point: Array, mixture: Mixture, g: Array, column: int
) -> Table:
    """A table with one more column: what each component expects of a gap, and last what the mixture does."""
    shares = np.vstack([np.eye(len(g))[_likeliest(g)], g])
    values, doubts = expected(point.repeat(len(shares), axis=0), mixture, shares)
    cells = [
        f"{short(x, 4)} ± {short(doubt, 2)}"
        for x, doubt in zip(values[:, column], doubts[:, column], strict=True)
    ]
    lines: list[Sequence[str]] = [(*line, cell) for line, cell in zip(table.lines, cells, strict=True)]
    note = scene.words.say("inspect.expected", name=scene.column_name(column, unit=False))
    return Table((*table.symbols, "expected"), lines, table.colours, [*table.notes, note])


def _notes(scene: Scene, phase: str, k: int, row: int) -> list[str]:
    """The lines under the table for Bayes' rule: how g follows, and why the picture may differ."""
    notes = []
    if known_components(scene, np.array([row]))[0] >= 0:
        notes.append(scene.words.say("inspect.is_known"))
    left_out = scene.words.say("inspect.likeliest", n=MOST_ROWS, k=k) if k > MOST_ROWS else ""
    notes.append(listed(scene.words.say("inspect.share"), left_out))
    if not scene.method.plain:
        notes.append(scene.words.say("inspect.plain"))
    elif phase in ("M", "leap"):
        notes.append(scene.words.say(f"inspect.before_{phase}"))
    return notes
