"""Rounds of tosses: a row for each, shared out between the coins, with the counts that each coin expects."""

import numpy as np

from ....engine.arrays import Array
from ....graphics.area import Area
from ....graphics.markers import CIRCLE
from ....graphics.marks import Box, Group, Mark, Path, Points
from ....graphics.numbers import SUBSCRIPTS, fixed
from ....graphics.theme import HEADING, SMALL
from ...at_a_step import flagged_mask, known_components, points_made, responsibilities
from ...geometry.bar_layers import shares
from ...moment import Moment
from ...scene import Scene
from ..panel import Panel
from .bars import BarsPanel

MOST_ROUNDS = 12
MOST_COINS = 3
MOST_DRAWN = 20  # tosses in a round; more are written as numbers
HEAD = 74  # pixels over the first round
FOOT = 44  # pixels for the totals
LEAST_ROW = 22  # the height of a round
COIN = 136  # the least width of a coin's column


class TossesPanel(Panel):
    """A table of a few rounds: their tosses, their responsibilities, and a column for each coin."""

    key = ("heads", "tails", "shares")

    def __init__(self, scene: Scene, name: str, box: Box) -> None:
        self._scene = scene
        self._heads = scene.run.data.points[:, 0]
        self._trials = scene.run.mixture.density.trials or 1
        self._rows = np.arange(len(self._heads))
        self._row = min(62.0, (box.height - HEAD - FOOT) / len(self._heads))
        box = box._replace(bottom=box.top + HEAD + FOOT + self._row * len(self._heads))
        self._box = box
        self.areas = [Area(name, box, ruled=False)]
        self._middles = box.top + HEAD + self._row * (self._rows + 0.5)
        self._coin = min(1.25 * COIN, max(COIN, 0.42 * box.width / scene.most_k))
        self._first = box.right - self._coin * scene.most_k  # where the coins' columns begin
        self._bar = box.left + 0.58 * (self._first - box.left), self._first - 8  # its two ends

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        made = points_made(self._scene, moment)
        U = None if moment.opening else flagged_mask(scene, moment.step, moment.result)
        rounds = [Group("round", self._tosses(i, U is not None and U[i])) for i in range(made)]
        if moment.opening:
            return [*rounds]
        g = responsibilities(scene, moment.step, self._rows)
        now = scene.run[moment.step]
        layers = shares(scene, g, len(self._rows))
        if moment.t < 1:
            before = shares(scene, responsibilities(scene, moment.step - 1, self._rows), len(self._rows))
            layers = (1 - moment.t) * before + moment.t * layers
        marks: list[Mark] = [
            *rounds,
            *(Group("shared", self._shared(i, layers[i], moment)) for i in range(made)),
        ]
        if scene.hides_values:
            return marks
        for j, mean in enumerate(now.mixture.means[:, 0].tolist()):
            own = g[:made, j] if g is not None and j < g.shape[1] else None
            marks.append(Group(f"coin {j + 1}", self._column(j, mean, own)))
        if g is not None and made:
            words = scene.words.say("tosses.total")
            y = self._box.bottom - FOOT / 2
            words = scene.typesetter.shortened(words, SMALL, self._bar[1] - self._box.left)
            marks.append(
                scene.typesetter.text(
                    "total", words, self._bar[1], y, scene.theme.muted, align="right", middle=True
                )
            )
        return marks

    def _tosses(self, i: int, flagged: bool) -> list[Mark]:
        """The tosses of round i. Heads come first, since their order does not matter."""
        scene = self._scene
        theme = self._scene.theme
        y = self._middles[i]
        heads = int(self._heads[i])
        room = self._bar[0] - self._box.left - 14
        band = Box(self._box.left, y - self._row / 2 + 2, self._bar[0] - 8, y + self._row / 2 - 2)
        marks: list[Mark] = [Path("flagged", [band.corners] if flagged else [], fill=theme.flag, closed=True)]
        if self._trials > MOST_DRAWN:
            words = scene.words.say("tosses.count", n=heads, m=self._trials)
            words = scene.typesetter.shortened(words, SMALL, room)
            return [*marks, scene.typesetter.text("count", words, self._box.left, y, theme.text, middle=True)]
        pitch = min(room / self._trials, self._row)
        places = np.column_stack(
            [self._box.left + pitch * (np.arange(self._trials) + 0.5), np.full(self._trials, y)]
        )
        return [
            *marks,
            Points("heads", CIRCLE, places[:heads], 0.78 * pitch, theme.text, theme.text, 1.6),
            Points("tails", CIRCLE, places[heads:], 0.78 * pitch, theme.paper, theme.text, 1.6),
        ]

    def _shared(self, i: int, layers: Array, moment: Moment) -> list[Mark]:
        """A bar of the round's responsibilities. It has a dark rim if its coin is known."""
        scene = self._scene
        theme = self._scene.theme
        text = scene.typesetter.text
        left, right = self._bar
        y = self._middles[i]
        whole = Box(left, y - min(17, self._row / 2 - 1), right, y + min(17, self._row / 2 - 1))
        edges = left + whole.width * np.append(0, layers.cumsum())
        marks = list[Mark]()
        for j, colour in enumerate([*theme.colours[: scene.most_k], theme.densities[-1]]):
            part = whole._replace(left=edges[j], right=edges[j + 1])
            marks.append(Path(f"share {j + 1}", [part.corners], fill=colour, closed=True, crisp=True))
            label = f"{layers[j]:.2f}".removeprefix("0")
            if moment.t == 1 or scene.run[moment.step].phase == "M":
                fits = j < scene.most_k and scene.typesetter.width(label, bold=True) < part.width - 4
                middle = (part.left + part.right) / 2
                words = label if fits and not scene.hides_values else ""
                marks.append(text("g", words, middle, y, theme.paper, bold=True, align="center", middle=True))
        if known_components(scene, self._rows)[i] >= 0:
            marks.append(Path("known", [whole.corners], theme.text, 3, closed=True))
        return marks

    def _column(self, j: int, mean: float, g: Array | None) -> list[Mark]:
        """A coin's θ, and the heads and tails that it gets of each round and of all."""
        scene = self._scene
        box = self._box
        left = self._first + self._coin * j
        text = scene.typesetter.text
        colour = scene.theme.colours[j]
        number = str(scene.numbers[j] + 1)
        decimals = 3 if self._coin > 160 else 2
        theta = f"θ{number.translate(SUBSCRIPTS)} = {mean / self._trials:.{decimals}f}"
        marks: list[Mark] = [
            text("theta", theta, left + self._coin, box.top + 24, colour, HEADING, bold=True, align="right")
        ]
        if g is None or not len(g):
            return marks
        rule = np.array([(left + 12, box.bottom - FOOT), (left + self._coin, box.bottom - FOOT)])
        marks.append(Path("rule", [rule], scene.theme.rule, 1.5, crisp=True))
        heads = self._heads[: len(g)]
        marks += self._expected("heads", heads, g, left + 0.55 * self._coin, colour)
        marks += self._expected("tails", self._trials - heads, g, left + self._coin, colour)
        return marks

    def _expected(self, side: str, counts: Array, g: Array, right: float, colour: str) -> list[Mark]:
        """Under a picture of one side of a coin, its share of each round's count, and their sum."""
        theme = self._scene.theme
        fill = theme.text if side == "heads" else theme.paper
        place = np.array([(right - 14, self._box.top + HEAD - 18)])
        decimals = 1 if self._trials * len(self._heads) < 200 else 0

        def number(value: float, y: float, bold: bool) -> Mark:
            words = fixed(value, decimals)
            return self._scene.typesetter.text(
                f"expected {side}", words, right, y, colour, bold=bold, align="right", middle=True
            )

        rounds = zip((g * counts).tolist(), self._middles, strict=False)
        return [
            Points(side, CIRCLE, place, 17, fill, theme.text, 1.6),
            *(number(value, y, bold=False) for value, y in rounds),
            number(float(g @ counts), self._box.bottom - FOOT / 2, bold=True),
        ]


def _are_few(scene: Scene) -> bool:
    m, d = scene.run.data.points.shape
    trials = scene.run.mixture.density.trials or 1
    return d == 1 and m <= MOST_ROUNDS and scene.most_k <= MOST_COINS and m * trials < 10_000


def tosses_panel(scene: Scene, name: str, box: Box) -> Panel:
    """The table of the rounds. Many rounds, many coins or a small box get bars instead."""
    rows = box.height >= HEAD + FOOT + LEAST_ROW * len(scene.run.data)
    fits = _are_few(scene) and rows and box.width >= 250 + COIN * scene.most_k
    return TossesPanel(scene, name, box) if fits else BarsPanel(scene, name, box)
