"""A picture that is being fitted: each pixel in its component's mean, the original, and the paints."""

from functools import lru_cache

import numpy as np

from ....graphics import badges
from ....graphics.area import Area
from ....graphics.marks import Bitmap, Box, Image, Mark, Path
from ....graphics.theme import rgb
from ...at_a_step import responsibilities
from ...geometry.ellipses import between
from ...geometry.paints import as_hex, paints
from ...layout import GUTTER, grid
from ...moment import Moment
from ...scene import Scene
from ..panel import Header, Panel, PanelType, Slot, badge
from ..subject import Subject
from .multiples import CAPTION, RunsPanel

FOOT = 0.26  # of the height, for the original and the paints
NOTHING = 255  # the index of a pixel that is transparent, or held out


class PicturePanel(Panel):
    """The repainted picture over the original and the paints; or else `alone`."""

    def __init__(self, scene: Scene, box: Box, *, alone: bool) -> None:
        self._scene = scene
        self._alone = alone
        data = scene.run.data
        assert data.pixels is not None
        self._pixels = data.pixels
        self.areas = [Area("picture", box, ruled=False)]
        self._paper = np.round(255 * np.array(rgb(scene.theme.paper))).astype(np.uint8)
        colours = np.tile(self._paper, (*data.pixels.shape, 1))
        colours[data.pixels] = paints(data, data.points)
        self._original = Bitmap(data.pixels.shape[1], colours)
        self._large = self._fitted(box if alone else box.inset(bottom=FOOT * box.height + 14))
        self._smooth = self._large.width < 4 * self._original.width  # else its pixels are there to be seen
        foot = box._replace(top=self._large.bottom + 14)
        self._small = self._fitted(foot._replace(right=foot.left + 0.42 * foot.width))
        self._swatches = foot._replace(
            left=self._small.right + 14, bottom=max(self._small.bottom, foot.top + 70)
        )
        self._headers = {
            key: Header(scene, scene.words.say(key), box.left, box.right, box.top - 12)
            for key in ("picture", "picture.original")
        }
        self._labels = lru_cache(maxsize=4)(self._labels_at)

    def marks(self, moment: Moment) -> list[Mark]:
        scene = self._scene
        now = self._scene.run[moment.step]
        means = paints(scene.run.data, between(now, moment.t).means)
        labels = None if moment.opening else self._labels(self._step_of_labels(moment))
        palette = np.tile(self._paper, (NOTHING + 1, 1))
        palette[: len(means)] = means
        marks = self._framed(
            Image("picture", self._large, labels or self._original, palette if labels else None, self._smooth)
        )
        if self._alone:
            return marks
        if labels:
            marks += self._framed(Image("original", self._small, self._original, smooth=self._smooth))
        swatches = [] if moment.opening else self._paints([*map(as_hex, means)])
        return [self._headers["picture" if labels else "picture.original"].heading, *marks, *swatches]

    def _step_of_labels(self, moment: Moment) -> int:
        """The step whose labels a moment shows. They change halfway through an E-step."""
        run = self._scene.run
        step = moment.step
        if run[step].phase == "E" and moment.t < 0.5:
            step -= 1
        if self._scene.view.follows_steps and run[step].phase == "M":  # which has the g of its E-step
            step -= 1
        return step

    def _labels_at(self, step: int) -> Bitmap | None:
        """Each pixel's likeliest component at a step; None before the first E-step."""
        g = responsibilities(self._scene, step, np.arange(len(self._scene.run.data)))
        if g is None:
            return None
        labels = np.full(self._pixels.shape, NOTHING, dtype=np.uint8)
        labels[self._pixels] = g.argmax(axis=1)  # noise has no paint, and is left as paper
        return Bitmap(self._original.width, labels)

    def _paints(self, colours: list[str]) -> list[Mark]:
        scene = self._scene
        marks = list[Mark]()
        for j, (colour, cell) in enumerate(zip(colours, grid(self._swatches, scene.most_k, 1), strict=False)):
            marks.append(
                Path(f"paint {j + 1}", [cell.corners], scene.theme.rule, 1, colour, closed=True, crisp=True)
            )
            if min(cell.width, cell.height) > 3 * badges.SIZE:
                number = str(scene.numbers[j] + 1)
                marks += badge(scene, number, cell.left + 19, cell.top + 19, scene.theme.colours[j], 30, 2)
        return marks

    def _framed(self, image: Image) -> list[Mark]:
        return [image, Path("edge", [image.box.corners], self._scene.theme.rule, closed=True, crisp=True)]

    def _fitted(self, room: Box) -> Box:
        """The largest box of the picture's shape, in the top left corner of some room."""
        height, width = self._pixels.shape
        scale = min(room.width / width, room.height / height)
        return room._replace(
            right=room.left + max(2, scale * width), bottom=room.top + max(2, scale * height)
        )


def _check(subject: Subject) -> None:
    if any(scene.run.data.pixels is None for scene in subject.scenes):
        raise ValueError("the panel 'picture' needs a picture as data, such as a .jpg; leave it out")


def _compared(subject: Subject, slot: Slot) -> Panel:
    """Each run's repainted picture, in a grid."""
    pixels = subject.lead.run.data.pixels
    assert pixels is not None
    height, width = pixels.shape
    cells = grid(slot.inset(GUTTER, 0, 0, 0), len(subject.scenes), 0.8 * width / height)
    spare = max(0, cells[0].height - CAPTION - 10 - (cells[0].width - GUTTER) * height / width) / 2
    pairs = zip(subject.scenes, cells, strict=False)
    panels = [
        PicturePanel(scene, cell.inset(0, CAPTION + spare, GUTTER, 10), alone=True) for scene, cell in pairs
    ]
    return RunsPanel(subject, panels, [])


PANEL = PanelType(
    "plot",
    lambda subject, slot: PicturePanel(subject.lead, slot.inset(GUTTER, 44, GUTTER, 10), alone=False),
    compared=_compared,
    check=_check,
    opens=True,
)
