"""The foot of a frame: the step's formulas, and what follows from them."""

from ...graphics.marks import Box, Mark, Path
from ...graphics.theme import FORMULA, HEADING, VERDICT
from ..layout import BAND, is_narrow, margin
from ..narration.verdicts import Band
from ..scene import Scene

LEAST_GAP = 36
SPACE = 2  # before a formula's value


def band_marks(scene: Scene, cell: Box, band: Band) -> list[Mark]:
    """The formulas, and the verdict: beside them, or in a tall band under them."""
    typesetter = scene.typesetter
    box = cell.inset(margin(cell), 0, margin(cell))
    under = cell.height > BAND + 1
    beside = 0 if under else typesetter.width(band.verdict, VERDICT, bold=True)
    marks: list[Mark] = [Path("background", [cell.corners], fill=scene.theme.band, closed=True, crisp=True)]
    first = min(cell.height, BAND) / 2 + 9  # from the top to the first baseline
    rows = _rows(scene, band, box.width) if is_narrow(cell) else [band]
    for n, row in enumerate(rows):
        drop = 40 + 44 * n if len(rows) > 1 else first
        formulas, shrink = _row(scene, box, box.top + drop, row, beside)
        marks += formulas
    size = VERDICT * shrink if beside else VERDICT
    if not band.formulas or typesetter.width(band.verdict, size, bold=True) > box.width:
        size = HEADING  # as for a student's error, which may be long
    words = typesetter.shortened(band.verdict, size, box.width, bold=True)
    baseline = box.bottom - 22 if under else box.top + first
    return [
        *marks,
        typesetter.text(
            "verdict", words, box.right, baseline, scene.theme.text, size, bold=True, align="right"
        ),
    ]


def _rows(scene: Scene, band: Band, room: float) -> list[Band]:
    """A band as one row; or as two, with the last formula by itself, if they do not all fit."""
    needed = sum(scene.words.formula_width(source, FORMULA) + LEAST_GAP for source in band.formulas)
    needed += 16 * len(band.value)
    if needed <= room or len(band.formulas) < 2:
        return [band]
    return [Band(band.formulas[:-1]), Band(band.formulas[-1:], value=band.value)]


def _row(scene: Scene, box: Box, baseline: float, band: Band, beside: float) -> tuple[list[Mark], float]:
    """Formulas that leave room `beside` them, and by how much they and that room had to shrink."""
    typesetter = scene.typesetter
    colour = scene.theme.text
    widths = [scene.words.formula_width(source, FORMULA) for source in band.formulas]
    total = sum(widths) + beside + (SPACE + typesetter.width(band.value, VERDICT) if band.value else 0)
    gaps = max(1, len(widths) if beside else len(widths) - 1)
    shrink = min(1.0, (box.width - LEAST_GAP * gaps) / max(1, total))
    gap = min(70 if beside else 110, (box.width - shrink * total) / gaps)
    x = box.left
    marks = list[Mark]()
    for source, width in zip(band.formulas, widths, strict=True):
        marks.append(scene.words.formula("formula", source, x, baseline, colour, FORMULA * shrink))
        x += shrink * width + gap
    end = x - gap + SPACE * shrink
    marks.append(typesetter.text("value", band.value, end, baseline, colour, VERDICT * shrink))
    return marks, shrink
