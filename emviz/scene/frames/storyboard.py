"""Several steps of a run in one frame: the data panel at each, on the same axes, lettered in order."""

from collections.abc import Sequence

from ...graphics.marks import Group, Mark
from ...graphics.theme import SMALL
from ..layout import page_of
from ..moment import Moment
from ..narration.headings import Heading, algorithm, brief, family_name
from ..panels.subject import Subject
from ..panels.views.multiples import OVERHANG, small_panels
from ..scene import Scene
from .drawing import Drawing, still

MOST_STEPS = 16


def storyboard(subject: Subject, moments: Sequence[Moment]) -> Drawing:
    """The data panel at each of some moments, in a grid."""
    scene = subject.lead
    if not 1 <= len(moments) <= MOST_STEPS or len(scene.dims) > 2 or subject.panels != [scene.view.name]:
        raise ValueError(
            f"a storyboard shows 1 to {MOST_STEPS} steps of the data panel alone, in one or two dims"
        )
    page = page_of(scene.look, scene.look.size)
    body = page.body._replace(bottom=page.frame.bottom - 8)
    panels, note = small_panels([scene] * len(moments), body, 32)
    areas = [panel.areas[0] for panel in panels]
    marks = list[Mark]([note])
    for n, (panel, area, moment) in enumerate(zip(panels, areas, moments, strict=True)):
        caption = _caption(scene, n, moment, area.box.width)
        text = scene.typesetter.text("caption", caption, area.box.left, area.box.top - 9, scene.theme.text)
        marks.append(Group(area.name, [*panel.marks(moment), text]))
    heading = Heading(scene.look.title or algorithm(scene), scene.words.data_name, family_name(scene))
    return still(scene, page, body, marks, areas, heading)


def _caption(scene: Scene, n: int, moment: Moment, width: float) -> str:
    words = f"({chr(ord('a') + n)}) {brief(scene, moment, terse=width <= 290)}"
    return scene.typesetter.shortened(words, SMALL, width + OVERHANG)
