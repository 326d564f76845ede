"""A frame laid out for the room that a browser has, and not shrunk into it."""

from contextlib import suppress

from ..graphics.theme import SIZE
from ..scene.frames.drawing import Drawing
from ..scene.frames.subjects import Runs
from ..scene.layout import PHONE_HEIGHTS, PHONE_WIDTH, UPRIGHT

LEGIBLE = 0.7  # of the browser's pixels to a design pixel: the smallest text is then 14 of them high
LEAST_HEIGHT = 570  # design pixels
TALL = 840  # design pixels, for panels that fit in no less
NARROW = 560  # of the browser's pixels; a narrower room gets the layout for a phone


def drawing_for(subject: Runs, room: tuple[int, int]) -> Drawing:
    """A drawing whose size is in the browser's pixels. It is higher than the room if its panels need that."""
    width, height = room
    if width < NARROW:
        scale = width / PHONE_WIDTH
        several_planes = len(subject.scenes) > 1 and len(subject.lead.dims) > 1
        heights = PHONE_HEIGHTS[1:] if several_planes else PHONE_HEIGHTS
    else:
        scale = _scale(width, height)
        heights = (round(height / scale), SIZE[1], TALL)
    for design_height in heights:
        with suppress(ValueError):  # the panels do not fit in this height
            return subject.drawing((width, round(design_height * scale)), scale)
    return subject.drawing()


def _scale(width: int, height: int) -> float:
    """The scale at which the usual frame fills the room, or a larger one if its text would be too small."""
    usual = min(width / SIZE[0], height / SIZE[1])
    largest = min(width / UPRIGHT, height / LEAST_HEIGHT)  # that leaves room for a layout
    return max(usual, min(LEGIBLE, largest))
