"""The E-step as a table: φ, w·φ, their sum and g for each point, and under it N. It fills in step by step."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ....engine.methods import plain_distances
from ....graphics.area import Area
from ....graphics.marks import Group, Mark, Path
from ....graphics.numbers import exponential, fixed, minus, short
from ....graphics.theme import SMALL, VALUE
from ....language.formulas import SYMBOLS
from ....results.by_hand import MOST_POINTS, Terms
from ...at_a_step import g_source, responsibilities
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel, PanelType, Slot
from ..subject import Subject

INDEX = 38  # the width of the points' numbers
SHARE = 62  # of a column of g
DISTANCE = 100  # of one of squared distances
DENSITY = 82  # and of any other
DIGIT = 13  # of a character of a point
MOST_COUNTS = 6  # of a point, that are written
MOST_WIDTH = (800, 660)  # beside up to FEW points, and beside more, which need the room themselves
FEW = 10
HEAD = 62  # the height of the two lines over the rows
ROWS = (21, 40)  # the least and the greatest height of one


@dataclass(frozen=True)
class Block:
    """Some columns under one symbol: one for each component, or else a single one."""

    symbol: str
    width: float  # of each column
    count: int
    by_component: bool = True


def blocks_in(scene: Scene, room: float) -> list[Block]:
    """As much of the way to g as there is room for. What comes first on that way is the first to go."""
    k = len(scene.run.mixture.all_weights)
    shares = Block("g", SHARE, k)
    if scene.method.equal_spheres:
        ways = [[Block("distance", DISTANCE, k), shares]]
    else:
        terms = [Block("term", DENSITY, k), Block("p", DENSITY, 1, by_component=False), shares]
        ways = [[Block("phi", DENSITY, k), *terms], terms]
    points = []
    if scene.run.mixture.density.whole_numbers:  # these are not drawn as dots, which could be numbered
        points = [Block("x", 24 + DIGIT * max(map(len, _counts(scene))), 1, by_component=False)]
    for blocks in (*ways, [shares]):
        if _width(blocks) + sum(block.width for block in points) <= room:
            return [*points, *blocks]
    raise ValueError("the panel 'responsibilities' has no room for so many components; lower k")


def _counts(scene: Scene) -> list[str]:
    """Each point of whole numbers, as text."""
    return [
        " ".join("?" if np.isnan(value) else fixed(value, 0) for value in point[:MOST_COUNTS])
        + "…" * (len(point) > MOST_COUNTS)
        for point in scene.run.data.points
    ]


def _width(blocks: list[Block]) -> float:
    return INDEX + sum(block.width * block.count for block in blocks)


class ResponsibilitiesPanel(Panel):
    """A row for each point, under its number in the data panel."""

    def __init__(self, subject: Subject, slot: Slot) -> None:
        scene = subject.lead
        box = slot.inset(GUTTER, 6, GUTTER, 6)
        m = len(scene.run.data)
        self._scene = scene
        self._blocks = blocks_in(scene, box.width + 1)
        self._row = min(ROWS[1], (box.height - HEAD) / (m + 1))
        if self._row < ROWS[0]:
            raise ValueError(
                f"the panel 'responsibilities' has no room for {m} points; leave out the other panels, "
                "or choose a taller size such as 1280x960"
            )
        stretch = min(1.4, box.width / _width(self._blocks))
        self._blocks = [replace(block, width=stretch * block.width) for block in self._blocks]
        self._box = box._replace(right=box.left + _width(self._blocks))
        self.areas = [Area("responsibilities", box, ruled=False)]
        widths = [block.width * block.count for block in self._blocks]
        self._lefts = (box.left + INDEX + np.append(0, np.cumsum(widths)[:-1])).tolist()
        self._baselines = (box.top + HEAD + self._row * (np.arange(m + 1) + 0.5) + 7).tolist()
        self._still = [*self._heading(), *self._rules()]
        self._cells = lru_cache(maxsize=4)(self._cells_at)

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        phase = scene.run[moment.step].phase
        if g_source(scene, moment.step) is None:
            return self._still
        *columns, totals = self._cells(moment.step)
        if phase == "E":  # one block after another
            return [*self._still, *columns[: int(moment.t * len(columns) + 1e-9)]]
        return [*self._still, *columns, totals]

    def _heading(self) -> list[Mark]:
        """Each block's symbol, over the numbers of its components; and the number of each point."""
        scene = self._scene
        theme = scene.theme
        top = self._box.top
        marks: list[Mark] = [self._symbol("i", self._box.left + INDEX / 2 - 4, top + HEAD - 12)]
        for block, left in zip(self._blocks, self._lefts, strict=True):
            if not block.by_component:
                marks.append(self._symbol(block.symbol, left + block.width / 2 + 6, top + HEAD - 12))
                continue
            marks.append(self._symbol(block.symbol, left + block.width * block.count / 2 + 6, top + 24))
            for j, (name, colour) in enumerate(self._components()):
                right = left + block.width * (j + 1)
                marks.append(self._text("component", name, right, top + HEAD - 10, colour, bold=True))
        for i, baseline in enumerate(self._baselines[:-1], 1):
            marks.append(self._text("point", str(i), self._box.left + INDEX - 8, baseline, theme.muted))
        if self._blocks[0].symbol == "x":
            for counts, baseline in zip(_counts(scene), self._baselines, strict=False):
                marks.append(self._text("counts", counts, self._lefts[1] - 6, baseline, theme.text))
        marks.append(self._symbol("N", self._lefts[-1] - 18, self._baselines[-1]))
        return marks

    def _rules(self) -> list[Mark]:
        left, top, right, _ = self._box
        foot = top + HEAD + self._row * (len(self._baselines) - 1)
        lines = [np.array([(left, y), (right, y)]) for y in (top + HEAD, foot)]
        lines += [np.array([(x + 4, top + 4), (x + 4, foot)]) for x in self._lefts]
        return [Path("rules", lines, self._scene.theme.rule, crisp=True)]

    def _cells_at(self, step: int) -> list[Group]:
        """The numbers of each block at a step, and last the sums of g."""
        scene = self._scene
        points = scene.run.data.points
        mixture = g_source(scene, step)
        g = responsibilities(scene, step, np.arange(len(points)))
        assert mixture is not None
        assert g is not None
        terms = Terms.of(points, mixture)
        decimals = 0 if scene.method.hard else 2
        values = {
            "phi": [list(map(_density, row)) for row in terms.log_phi],
            "term": [list(map(_density, row)) for row in terms.log_terms],
            "p": [[_density(log)] for log in terms.log_p],
            "g": [[fixed(share, decimals) for share in row] for row in g],
        }
        if scene.method.equal_spheres:
            values["distance"] = [list(map(_distance, row)) for row in plain_distances(points, mixture)]
        groups = []
        for block, left in zip(self._blocks, self._lefts, strict=True):
            if block.symbol not in values:
                continue
            rows = zip(values[block.symbol], self._baselines, strict=False)
            groups.append(
                Group(block.symbol, [cell for row, y in rows for cell in self._line(block, left, row, y)])
            )
        totals = [fixed(total, decimals if total < 9.995 else min(decimals, 1)) for total in g.sum(axis=0)]
        return [
            *groups,
            Group("N", self._line(self._blocks[-1], self._lefts[-1], totals, self._baselines[-1])),
        ]

    def _line(self, block: Block, left: float, cells: Iterable[str], baseline: float) -> list[Mark]:
        """One row of a block. The shares are bold, in their components' colours."""
        scene = self._scene
        is_share = block.symbol == "g"
        marks: list[Mark] = []
        for j, (cell, (_, colour)) in enumerate(zip(cells, self._components(), strict=False)):
            words = scene.typesetter.shortened(cell, SMALL, block.width - 5, bold=is_share)
            ink = colour if is_share else scene.theme.text
            marks.append(
                self._text("cell", words, left + block.width * (j + 1), baseline, ink, bold=is_share)
            )
        return marks

    def _components(self) -> list[tuple[str, str]]:
        """The name and the colour of each column of g."""
        scene = self._scene
        named = [(str(j + 1), scene.theme.colours[j]) for j in range(scene.run.mixture.k)]
        return [*named, ("×", scene.theme.noise)] if scene.run.mixture.noise else named

    def _symbol(self, name: str, middle: float, baseline: float) -> Mark:
        words = self._scene.words
        left = middle - words.formula_width(SYMBOLS[name], VALUE) / 2
        return words.formula("letter", SYMBOLS[name], left, baseline, self._scene.theme.text, VALUE)

    def _text(
        self, name: str, words: str, right: float, y: float, colour: str, *, bold: bool = False
    ) -> Mark:
        return self._scene.typesetter.text(name, words, right, y, colour, bold=bold, align="right")


def _distance(squared: float) -> str:
    return short(squared, 5 if 1 <= squared < 1e6 else 3)


def _density(log: float) -> str:
    """A density in six characters or so. One below 1e−99 is as good as 0."""
    if log < -227:
        return "0"
    if np.log(0.01) <= log < np.log(10):
        return fixed(float(np.exp(log)), 3)
    if log > np.log(0.001):
        return exponential(log, 2)
    mantissa, _, power = f"{np.exp(log):.0e}".partition("e")
    return minus(f"{mantissa}e{int(power)}")


def _check(subject: Subject) -> None:
    scene = subject.lead
    if len(scene.run.data) > MOST_POINTS:
        raise ValueError(f"the panel 'responsibilities' takes up to {MOST_POINTS} points; fit fewer")
    if scene.sequential or not scene.method.trusted:
        raise ValueError("the panel 'responsibilities' is for emviz's own steps, with one k; leave it out")


PANEL = PanelType(
    "plot",
    ResponsibilitiesPanel,
    check=_check,
    width=lambda scene: _width(blocks_in(scene, MOST_WIDTH[len(scene.run.data) > FEW])),
    numbers_points=True,
)
