"""A picture that is being fitted: each pixel in its component's mean, the original, and the paints."""

from functools import lru_cache

import numpy as np

from .. import badges
from ..area import Area
from ..layout import GUTTER, grid
from ..marks import Bitmap, Box, Image, Mark, Path
from ..moment import Moment
from ..paints import as_hex, paints
from ..shapes import between
from ..steps import responsibilities
from ..subject import Subject
from ..theme import rgb
from .base import Header, Panel, PanelType, Slot, badge

FOOT = 0.26  # of the height, for the original and the paints
NOTHING = 255  # the index of a pixel that is transparent, or held out


class PicturePanel(Panel):
    def __init__(self, subject: Subject, slot: Slot) -> None:
        self._scene = scene = subject.lead
        data, box = scene.run.data, slot.inset(GUTTER, 44, GUTTER, 10)
        assert data.pixels is not None
        self._pixels, self.areas = data.pixels, [Area("picture", box, ruled=False)]
        self._paper = np.round(255 * np.array(rgb(scene.theme.paper))).astype(np.uint8)
        colours = np.tile(self._paper, (*data.pixels.shape, 1))
        colours[data.pixels] = paints(data, data.points)
        self._original = Bitmap(data.pixels.shape[1], colours)
        self._large = self._fitted(box.inset(bottom=FOOT * box.height + 14))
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
        scene, now = self._scene, self._scene.run[moment.step]
        means = paints(scene.run.data, between(now, moment.t).means)
        step = moment.step - 1 if now.phase == "E" and moment.t < 0.5 else moment.step
        same_g = scene.view == "data" and scene.run[step].phase == "M"  # as at the E-step before
        labels = None if moment.opening else self._labels(step - 1 if same_g else step)
        swatches = [] if moment.opening else self._paints([*map(as_hex, means)])
        if labels is None:
            original = self._framed(Image("picture", self._large, self._original, smooth=True))
            return [self._headers["picture.original"].heading, *original, *swatches]
        palette = np.tile(self._paper, (NOTHING + 1, 1))
        palette[: len(means)] = means
        return [
            self._headers["picture"].heading,
            *self._framed(Image("picture", self._large, labels, palette, smooth=True)),
            *self._framed(Image("original", self._small, self._original, smooth=True)),
            *swatches,
        ]

    def _labels_at(self, step: int) -> Bitmap | None:
        g = responsibilities(self._scene, step, np.arange(len(self._scene.run.data)))
        if g is None:
            return None
        labels = np.full(self._pixels.shape, NOTHING, dtype=np.uint8)
        labels[self._pixels] = g.argmax(axis=1)
        return Bitmap(self._original.width, labels)

    def _paints(self, colours: list[str]) -> list[Mark]:
        scene, marks = self._scene, list[Mark]()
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
    if subject.lead.run.data.pixels is None:
        raise ValueError("the panel 'picture' needs a picture as data, such as a .jpg; leave it out")


PANEL = PanelType("plot", PicturePanel, check=_check, opens=True)
