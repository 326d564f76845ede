"""Text: how wide it is, and how it is made to fit."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from .marks import Text
from .theme import SMALL

Measurer = Callable[[str, bool], float]  # the width of some text, bold or not, at size 1
MIDDLE = 0.365  # from the middle of a digit down to its baseline, as a share of its size


@cache
def dejavu_metrics(bold: bool) -> dict[str, float]:
    """Each character's width in DejaVu Sans, and what kerning adds to some pairs of characters."""
    name = f"fonts/dejavu-{'bold' if bold else 'regular'}.json"
    metrics = json.loads((files(__package__) / name).read_text("utf-8"))
    widths = {}
    for width, characters in metrics["widths"].items():
        widths.update(dict.fromkeys(characters, int(width) / metrics["em"]))
    for kern, pairs in metrics["kerning"].items():
        widths.update(dict.fromkeys(pairs.split(), int(kern) / metrics["em"]))
    return widths


@lru_cache(maxsize=4096)
def dejavu_width(text: str, bold: bool) -> float:
    """The usual Measurer. A character that DejaVu Sans lacks counts as a square, as Chinese ones are."""
    metrics = dejavu_metrics(bold)
    widths = sum(metrics.get(character, 1.0) for character in text)
    kerning = sum(metrics.get(first + second, 0.0) for first, second in pairwise(text))
    return widths + kerning


@dataclass(frozen=True)
class Typesetter:
    """Measures text, fits it, and makes it a mark."""

    measure: Measurer = dejavu_width

    def width(self, text: str, size: float = SMALL, *, bold: bool = False) -> float:
        return size * self.measure(text, bold)

    def shortened(self, text: str, size: float, room: float, *, bold: bool = False) -> str:
        """The text, without its middle if it is wider than `room`: names often differ only at the end."""
        kept = min(len(text), int(room / size * 4))  # characters; none is narrower than a quarter of the size
        if kept == len(text) and self.width(text, size, bold=bold) <= room:
            return text
        while kept > 0:
            kept -= max(1, kept // 16)
            at_the_end = kept // 3
            beginning = text[: kept - at_the_end].rstrip()
            end = text[len(text) - at_the_end :].lstrip()
            result = f"{beginning}…{end}"
            if self.width(result, size, bold=bold) <= room:
                return result
        return ""

    def wrapped(self, text: str, size: float, room: float, *, bold: bool = False) -> list[str]:
        """The text as one line if it fits, and else as two, parted at the space nearest its middle."""
        spaces = [n for n, character in enumerate(text) if character == " "]
        lines = [text]
        if spaces and self.width(text, size, bold=bold) > room:
            at = min(spaces, key=lambda n: abs(2 * n - len(text)))
            lines = [text[:at], text[at + 1 :]]
        return [self.shortened(line, size, room, bold=bold) for line in lines]

    def text(
        self,
        name: str,
        text: str,
        x: float,
        y: float,
        colour: str,
        size: float = SMALL,
        *,
        bold: bool = False,
        align: Literal["left", "center", "right"] = "left",
        middle: bool = False,
        upright: bool = False,
        drop: float = 0,
    ) -> Text:
        """A mark with its baseline `drop` under y, or with y at its `middle`."""
        length = self.width(text, size, bold=bold)
        if middle:
            drop += MIDDLE * size
        return Text(name, text, x, y, size, colour, length, bold, align, upright, drop)
