"""The data panel: one column, two, or a grid of every pair of some."""

from collections.abc import Sequence
from itertools import combinations

from ....graphics.area import widest
from ....graphics.marks import Box, Group, Mark
from ....graphics.theme import LINE, SMALL
from ...geometry.one_column import density_ticks, tallest
from ...geometry.ranges import Pair, column_axes, count_beyond, fitted_pair
from ...layout import GUTTER
from ...moment import Moment
from ...narration.notes import left_out
from ...scene import Scene
from ...shown_columns import telling_pair
from ..panel import Panel, PanelType, Slot, check_gaussian
from ..subject import Subject
from .by_density import density_panel
from .cells import plane_panel
from .line import LinePanel
from .multiples import data_of_runs
from .points import Labels, note

BETWEEN = 14  # the panels of a grid
BEYOND = 4  # in a user's axes, the curves are this many times as long as the range
MOST_BADGES = 5  # in a grid


class DataPanel(Panel):
    """The points and the mixture, over a note on what they leave out."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        beyond = count_beyond(scene.run.data.points, scene.dims, column_axes(scene))
        spheres = scene.family.spherical and len(scene.dims) == 2
        self._run = scene.run
        collapses = bool(scene.run[-1].collapsed.any())
        lay_out = {1: _line, 2: _plane}.get(len(scene.dims), _pairs)
        # To say that spheres are stretched may take a line, but only the layout shows whether they are.
        for says_so in (False, True):
            lines = 3 if left_out(scene, beyond, says_so, collapses) else 2
            box = slot.inset(GUTTER, 12, 30, 12 + LINE * lines)
            self._parts = lay_out(scene, box, slot.exact)
            stretched = spheres and not self._parts[0].areas[0].equal
            if not stretched:
                break
        self.areas = [area for part in self._parts for area in part.areas]
        self.hit_test = self._parts[0].hit_test if len(self._parts) == 1 else None
        room = box.width + 60 if slot.exact else box.width
        self._note = note(scene, left_out(scene, beyond, stretched), self.areas[-1], room)
        self._note_on_collapse = (
            note(scene, left_out(scene, beyond, stretched, True), self.areas[-1], room) if collapses else None
        )

    def marks(self, moment: Moment) -> list[Mark]:
        parts = [Group(part.areas[0].name, part.marks(moment)) for part in self._parts]
        if self._note_on_collapse is not None and self._run[moment.step].collapsed.any():
            return [*parts, self._note_on_collapse]
        return [*parts, self._note]


def _line(scene: Scene, box: Box, exact: bool) -> Sequence[Panel]:
    (axis,) = column_axes(scene)
    top = tallest(scene, axis=axis)
    room = widest(density_ticks(scene, top), scene.typesetter)
    box = box if exact else _with_room_for_x_name(scene, box.inset(left=LINE + 12 + room))
    return [LinePanel(scene, "data", box, axis, Labels(beyond=BEYOND if exact else 1), top)]


def _plane(scene: Scene, box: Box, exact: bool) -> Sequence[Panel]:
    """The panel for two columns, with the least room on its left that holds the numbers along y."""
    axes = column_axes(scene)
    typesetter = scene.typesetter
    placed = box
    lines = len(typesetter.wrapped(scene.column_name(scene.dims[1]), SMALL, box.height - LINE))
    for room in range(26, 300, 13):  # for the numbers along y
        if not exact:
            placed = _with_room_for_x_name(scene, box.inset(left=LINE * lines + 12 + room))
        pair = fitted_pair([scene], axes, placed.width, placed.height)
        if widest(pair.y.ticks(placed.height, typesetter, upright=True), scene.typesetter) <= room:
            break
    return [plane_panel(scene, "data", placed, pair, Labels(beyond=BEYOND if exact else 1))]


def _pairs(scene: Scene, box: Box, _exact: bool) -> Sequence[Panel]:
    """The lower triangle of the grid. Its columns share an x axis, and its rows a y axis."""
    n = len(scene.dims) - 1
    axes = column_axes(scene)
    height = (box.height + BETWEEN) / n - BETWEEN
    room = max(
        widest(axis.ticks(height, scene.typesetter, upright=True, tight=True), scene.typesetter)
        for axis in axes[1:]
    )
    box = box.inset(left=LINE + 12 + room)
    width = (box.width + BETWEEN) / n - BETWEEN
    telling = set(telling_pair(scene.run, scene.dims))  # there the badges have the most room
    panels = []
    for a, b in combinations(range(n + 1), 2):
        left = box.left + a * (width + BETWEEN)
        top = box.top + (b - 1) * (height + BETWEEN)
        pair = Pair((scene.dims[a], scene.dims[b]), axes[a], axes[b])
        numbered = set(pair.dims) == telling and scene.most_k <= MOST_BADGES and height > 100
        labels = Labels(x=b == n, y=a == 0, badges=numbered, tight=True, y_room=room)
        panels.append(
            plane_panel(scene, f"data {a} {b}", Box(left, top, left + width, top + height), pair, labels)
        )
    return panels


def _with_room_for_x_name(scene: Scene, box: Box) -> Box:
    lines = scene.typesetter.wrapped(scene.column_name(scene.dims[0]), SMALL, box.width)
    return box.inset(bottom=LINE * (len(lines) - 1))


def _panel(subject: Subject, slot: Slot) -> Panel:
    """The data panel that suits the run's density."""
    if subject.lead.draws_gaussians:
        return DataPanel(subject, slot)
    return density_panel(subject.lead, "data", slot.inset(GUTTER, 12, GUTTER, 10))


def _check_uncertainty(subject: Subject) -> None:
    check_gaussian(subject)
    if len(subject.lead.dims) == 1 and subject.lead.run.mixture.d > 1:
        raise ValueError("uncertainty comes from all the columns, and one cannot show it; name two in dims")


PANEL = PanelType("view", _panel, compared=data_of_runs)
REGIONS = PanelType("view", DataPanel, compared=data_of_runs, check=check_gaussian)
UNCERTAINTY = PanelType("view", DataPanel, check=_check_uncertainty)
