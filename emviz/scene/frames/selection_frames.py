"""The frames of a Selection: a criterion against k, or each family's fit. The scene is the best run's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...engine import FAMILIES
from ...engine.families.catalogue import family_called
from ...graphics.area import Area, widest
from ...graphics.axis import Axis
from ...graphics.marks import Box, Group, Mark
from ...graphics.numbers import fixed
from ...graphics.theme import HEADING, LINE, SMALL
from ...language.formulas import constraint, formulas
from ...results import Selection
from ...results.selection import CRITERIA
from ..geometry.one_column import density_ticks, tallest
from ..geometry.ranges import column_axes, fitted_pair
from ..layout import COLUMN, GUTTER, grid, page_of
from ..narration.headings import Heading
from ..narration.verdicts import Band, family_words
from ..panels.charts.criterion import SelectionPanel
from ..panels.panel import Panel, Slot
from ..panels.views.line import LinePanel
from ..panels.views.plane import PlanePanel
from ..panels.views.points import Labels
from ..scene import Scene, check_drawable
from .drawing import Drawing, still


def ranking(criterion: str, scene: Scene, selection: Selection) -> Drawing:
    """The chart of a criterion, beside the ranking of the families."""
    page = page_of(scene.look, scene.look.size)
    body = page.body.inset(GUTTER, 0, GUTTER)
    side = body._replace(left=body.right - 0.8 * COLUMN)
    panel = SelectionPanel(scene, Slot(body._replace(right=side.left)), selection, criterion)
    marks: list[Mark] = [
        Group(criterion, panel.marks(scene.moment(-1))),
        Group("ranking", panel.ranking(side)),
    ]
    family = family_called(panel.best.family)
    is_any_variance = family.one_dimensional and family.unconstrained
    sigma = [constraint(family)] if scene.is_gaussian and not is_any_variance else []
    band = Band((*formulas(criterion, family), *sigma), family_words(scene, family.name))
    title = scene.words.say(
        f"title.selection.{criterion}", family=scene.words.family_name(family.name), k=panel.best.k
    )
    heading = _heading(scene, title, len(selection.models))
    return still(scene, page, page.body, marks, panel.areas, heading, band)


def families(scene: Scene, selection: Selection) -> Drawing:
    """Each family's fit at the best k."""
    if not scene.is_gaussian:
        raise ValueError("only Gaussians have covariance families; plot the selection's best instead")
    page = page_of(scene.look, scene.look.size)
    k = scene.run.mixture.k
    look = replace(scene.look, dims=scene.dims)
    check_drawable(k)
    fitted = [model.family for model in selection.models if model.k == k and not model.blank]
    scenes = {family: replace(scene, run=selection.run(k, family), look=look) for family in fitted}
    axes = column_axes(*scenes.values())
    marks = list[Mark]()
    areas = list[Area]()
    cells = grid(page.body.inset(8, 0, -8, 4), len(selection.families), 1.3)
    for family, cell in zip(selection.families, cells, strict=False):
        box = cell.inset(8, 2 * LINE + 4, 8, 8)
        fit = scenes.get(family)
        marks += _caption(scene, family, fit, box)
        if fit:
            panel = _small_panel(fit, family, box, axes)
            marks.append(Group(family, panel.marks(fit.moment(-1))))
            areas += panel.areas
    if scene.family.one_dimensional:
        band = Band(scene.formulas("result"))
    else:
        band = Band((constraint(FAMILIES["VVV"]),), scene.words.say("family.letters"))
    heading = _heading(scene, scene.words.say("title.families", k=k), len(selection.families))
    return still(scene, page, page.body.inset(right=-GUTTER), marks, areas, heading, band)


def _small_panel(fit: Scene, name: str, box: Box, axes: Sequence[Axis]) -> Panel:
    """One family's fit, on the axes that all of them share."""
    if len(axes) == 1:
        top = tallest(fit, axis=axes[0])
        left = LINE + 12 + widest(density_ticks(fit, top), fit.typesetter)
        return LinePanel(fit, name, box.inset(left, 0, 24, 2 * LINE), axes[0], Labels(tight=True), top)
    pair = fitted_pair([fit], axes, box.width, box.height)
    return PlanePanel(fit, name, box, pair, Labels(x=False, y=False, badges=False))


def _caption(best: Scene, family: str, fit: Scene | None, box: Box) -> list[Mark]:
    """Over a box: a family's name, its BIC and what it constrains; or that it is left blank."""
    typesetter = best.typesetter
    theme = best.theme
    upper = box.top - LINE - 5
    words = typesetter.shortened(
        best.words.say(f"family.{family}" if fit else "selection.blank"), SMALL, box.width + 8
    )
    score = f"BIC {fixed(fit.run.bic, 0)}" if fit else ""
    return [
        typesetter.text("family", family, box.left, upper, theme.text, HEADING, bold=True),
        typesetter.text("BIC", score, box.left + 66, upper, theme.text, bold=family == best.run.family),
        typesetter.text("constraint", words, box.left, box.top - 7, theme.muted),
    ]


def _heading(scene: Scene, title: str, models: int) -> Heading:
    return Heading(
        scene.look.title or title, scene.words.data_name, scene.words.say("selection.models", n=models)
    )


FRAMES: dict[str, Callable[[Scene, Selection], Drawing]] = {
    **{criterion: partial(ranking, criterion) for criterion in CRITERIA},
    "families": families,
}
