"""The landscape of log L, with the path of one run or of many.

Darker is higher. A star marks the best result, and a hollow one its twin with the numbers swapped.
"""

import numpy as np

from ....graphics.area import Area, Side, axes_marks, widest
from ....graphics.markers import CIRCLE, STAR
from ....graphics.marks import Array, Group, Mark, Path, Points, Symbol
from ....graphics.theme import DASHES, LINE, SMALL, blend
from ...layout import GUTTER
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, badge, check_few_points, letter
from ..subject import Subject
from .landscape_heights import LEVELS, Landscape, Parameter, parameters


class LandscapePanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        self._subject = subject
        scene = subject.lead
        land = Landscape([one.run for one in subject.scenes], _parameters(subject))
        area = _area(scene, slot, land)
        self._area = area
        self.areas = [area]
        self._paths = [area.pixels(*path.T) for path in land.paths]
        self._under = [
            axes_marks(area, scene.typesetter, scene.theme),
            *self._words(scene, land),
            area.plotted(self._heights(scene, land)),
        ]
        self._over = self._starts_and_peaks(scene, land)

    def marks(self, moment: Moment) -> list[Mark]:
        theme = self._subject.lead.theme
        moments = self._subject.moments(moment)
        paths = [_travelled(path, at) for path, at in zip(self._paths, moments, strict=True)]
        now = [
            Symbol(f"now {n}", CIRCLE, path[-1, 0], path[-1, 1], 12, theme.text, theme.paper, 1.5)
            for n, path in enumerate(paths)
        ]
        return [
            *self._under,
            self._area.plotted([Path("paths", paths, theme.text, 2.6), *self._over, Group("now", now)]),
        ]

    def _heights(self, scene: Scene, land: Landscape) -> list[Mark]:
        """The shaded levels, the diagonal of a mirrored landscape, and the paths still to be travelled."""
        theme = scene.theme
        pixels = self._area.pixels
        marks: list[Mark] = [
            Path(
                f"level {n}",
                [pixels(*line.T) for line in region],
                fill=blend(theme.paper, theme.earlier, 0.85 * n / LEVELS),
                closed=True,
            )
            for n, region in enumerate(land.regions(), 1)
        ]
        if land.mirrored:
            diagonal = pixels(land.axes[0].limits, land.axes[0].limits)
            marks.append(Path("mirror", [diagonal], theme.muted, 1.4, dashes=DASHES, cap="butt"))
        return [*marks, Path("future", self._paths if scene.look.future else [], theme.paper, 2)]

    def _starts_and_peaks(self, scene: Scene, land: Landscape) -> list[Mark]:
        theme = scene.theme
        starts = np.array([path[0] for path in self._paths])
        marks: list[Mark] = [Points("starts", CIRCLE, starts, 10, theme.paper, theme.text, 2)]
        if len(starts) > 1 and len(self._subject.panels) > 1:  # the letters of the runs beside it
            for n, (x, y) in enumerate(starts.tolist()):
                marks += badge(scene, letter(n), x, y, theme.text, 26)
        x, y = land.peak
        stars = [Symbol("peak", STAR, *self._area.at(x, y), 34, theme.bound, theme.bound, 2)]
        if land.mirrored:
            stars.append(Symbol("peak", STAR, *self._area.at(y, x), 34, theme.paper, theme.bound, 2))
        return [*marks, Group("peaks", stars if scene.look.future else [])]

    def _words(self, scene: Scene, land: Landscape) -> list[Mark]:
        """The heading, and the notes on the twin and on what is held fixed."""
        box = self._area.box
        say = scene.words.say
        typesetter = scene.typesetter
        left = box.left - self._area.y.room - LINE
        heading = say("landscape.prior" if scene.run.assumptions.prior else "landscape")
        header = Header(scene, heading, left, box.right, box.top - 20)
        has_twin = (
            land.mirrored and scene.look.future and typesetter.width(say("landscape.twin")) < header.room
        )
        two_means = (
            scene.draws_gaussians
            and land.best.mixture.means.shape == (2, 1)
            and {one.kind for one in land.over} == {"mean"}
        )
        held = say("landscape.held.means" if two_means else "landscape.held")
        held = typesetter.shortened(held, SMALL, box.right - left + 10)
        return [
            header.heading,
            header.reading(say("landscape.twin") if has_twin else ""),
            typesetter.text(
                "notes", held, box.right, box.bottom + 3 * LINE, scene.theme.muted, align="right"
            ),
        ]


def _travelled(path: Array, moment: Moment) -> Array:
    """The part of a path, which has a place for each step, that lies behind a moment."""
    last = path[max(0, moment.step - 1)]
    now = (1 - moment.t) * last + moment.t * path[moment.step]
    return np.vstack([path[: moment.step], now])


def _area(scene: Scene, slot: Slot, land: Landscape) -> Area:
    """The plot's box, at most half as wide again as it is high, and its two named axes."""
    x, y = land.axes
    typesetter = scene.typesetter
    likely_ticks = y.ticks(slot.cell.height - 150, typesetter, upright=True)  # the height is not yet known
    left = GUTTER + LINE + 12 + widest(likely_ticks, typesetter)
    box = slot.inset(left, 52, GUTTER + 8, 12 + 3 * LINE)
    if not slot.exact:
        spare = max(0, box.width - 1.5 * box.height) / 2
        box = box.inset(spare, 0, spare)

    def name(parameter: Parameter, room: float) -> list[str]:
        plain = parameter.kind == "weight" or scene.run.mixture.d == 1
        symbol = scene.words.lettered(parameter.symbol(scene.run.mixture.density))
        words = symbol if plain else f"{symbol}: {scene.words.column_name(parameter.column)}"
        return [typesetter.shortened(words, SMALL, room)]

    y_ticks = y.ticks(box.height, typesetter, upright=True)
    return Area(
        "landscape",
        box,
        Side(x, x.ticks(box.width, typesetter, upright=False), name(land.over[0], box.width), 32),
        Side(y, y_ticks, name(land.over[1], box.height), 12 + widest(y_ticks, scene.typesetter)),
    )


def _parameters(subject: Subject) -> tuple[Parameter, Parameter]:
    return parameters(subject.lead.look.over, [scene.run for scene in subject.scenes], subject.lead.dims[0])


def _check(subject: Subject) -> None:
    check_few_points(subject)
    _parameters(subject)


PANEL = PanelType("plot", LandscapePanel, compared=LandscapePanel, check=_check)
