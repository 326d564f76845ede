"""A frame laid out for the room that a browser has, and not shrunk into it."""

from contextlib import suppress

from ..graphics.theme import SIZE
from ..scene.frames.drawing import Drawing
from ..scene.frames.subjects import Runs
from ..scene.layout import PHONE_HEIGHTS, PHONE_WIDTH, UPRIGHT

LEGIBLE = 0.7  # of the browser's pixels to a design pixel: the smallest text is then 14 of them high
LEAST_HEIGHT = 570  # design pixels
NARROW = 560  # of the browser's pixels


def drawing_for(subject: Runs, room: tuple[int, int]) -> Drawing:
    """One whose size is in the browser's pixels. It is higher than the room if its panels need that."""
    width, height = room
    if width < NARROW:
        several_planes = len(subject.scenes) > 1 and len(subject.lead.dims) > 1
        scale = width / PHONE_WIDTH
        heights = PHONE_HEIGHTS[1:] if several_planes else PHONE_HEIGHTS
    else:
        scale = max(
            min(width / SIZE[0], height / SIZE[1]), min(LEGIBLE, width / UPRIGHT, height / LEAST_HEIGHT)
        )
        heights = (round(height / scale), SIZE[1], 840)
    for design_height in heights:
        with suppress(ValueError):
            return subject.drawing((width, round(design_height * scale)), scale)
    return subject.drawing()
