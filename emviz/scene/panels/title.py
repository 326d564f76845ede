"""The top of a frame: what this step does, and where in the run it is."""

import numpy as np

from ...graphics.marks import Box, Mark
from ...graphics.theme import HEADING, TITLE, VERDICT
from ...language.words import listed
from ..layout import is_narrow, margin
from ..narration.headings import Heading
from ..scene import Scene

GAP = 24


def title_marks(scene: Scene, cell: Box, heading: Heading) -> list[Mark]:
    """A heading in its cell: on one line, or in a narrow frame on several."""
    box = cell.inset(margin(cell), 0, margin(cell))
    return _in_lines(scene, box, heading) if is_narrow(cell) else _in_one_line(scene, box, heading)


def _in_one_line(scene: Scene, box: Box, heading: Heading) -> list[Mark]:
    """The title, and to its right the rest. A long title is first made smaller, and then shortened."""
    typesetter = scene.typesetter
    baseline = box.top + 0.71 * box.height
    room = box.width - typesetter.width(heading.where, HEADING) - GAP
    wanted = max(1, typesetter.width(heading.title, TITLE, bold=True))
    size = float(np.clip(int(TITLE * room / wanted), VERDICT, TITLE))
    words = typesetter.shortened(heading.title, size, room, bold=True)
    title = typesetter.text("title", words, box.left, baseline, scene.theme.text, size, bold=True)
    name = typesetter.shortened(heading.name, HEADING, 290)
    fits = typesetter.width(name, HEADING) <= room - title.length - GAP
    where = listed(name if fits else "", heading.where)
    return [
        title,
        typesetter.text("where", where, box.right, baseline, scene.theme.muted, HEADING, align="right"),
    ]


def _in_lines(scene: Scene, box: Box, heading: Heading) -> list[Mark]:
    """Where in the run it is, and under that the title, wrapped."""
    typesetter = scene.typesetter
    theme = scene.theme
    where = listed(typesetter.shortened(heading.name, HEADING, 290), heading.where)
    where = typesetter.shortened(where, HEADING, box.width)
    lines = typesetter.wrapped(heading.title, 28, box.width, bold=True)
    return [
        typesetter.text("where", where, box.left, box.top + 28, theme.muted, HEADING),
        *(
            typesetter.text("title", line, box.left, box.top + 63 + 34 * n, theme.text, 28, bold=True)
            for n, line in enumerate(lines)
        ),
    ]
