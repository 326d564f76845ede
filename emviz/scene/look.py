"""How a user wants a run shown: the options that `plot`, `animate` and `explore` share."""

import re
from dataclasses import dataclass
from typing import Any

from .. import limits, options
from .captions import CATALOGUES
from .theme import THEMES

SIZE = (1280, 720)
MOST_TITLE = 300  # characters


@dataclass(frozen=True)
class Look:
    """The options, with all checked that can be without a run."""

    size: Any = SIZE
    panels: Any = None
    dims: Any = None
    future: bool = True
    theme: str = "light"
    lang: str = "en"
    title: str | None = None
    bare: bool = False
    over: Any = None

    def __post_init__(self) -> None:
        if self.title is not None and len(str(self.title)) > MOST_TITLE:
            raise ValueError(f"the title is too long for a frame; keep it under {MOST_TITLE} characters")
        vars(self).update(
            size=frame_size(self.size),
            panels="data" if self.bare and self.panels is None else self.panels,
            theme=options.choice("theme", self.theme, THEMES),
            lang=options.choice("lang", self.lang, CATALOGUES),
            title=None if self.title is None else one_line(str(self.title)),
        )


def one_line(text: str) -> str:
    """A user's text without line breaks or control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def frame_size(size: Any) -> tuple[int, int]:
    """A width and height in pixels, from a pair or from text such as "1920x1080"."""
    advice = f"size must be a width and a height in pixels, such as 1280x720, not {size!r}"
    if isinstance(size, str):
        size = [int(part) if part.strip().isdecimal() else None for part in re.split("[xX×,]", size)]
    if not isinstance(size, list | tuple) or len(size) != 2 or None in size:
        raise ValueError(advice)
    width = options.whole("the width in size", size[0], 320, limits.SIDE)
    height = options.whole("the height in size", size[1], 180, limits.SIDE)
    if not 0.5 <= width / height <= 3:
        raise ValueError(f"size {width}x{height} is too narrow; keep width to height between 1:2 and 3:1")
    return width, height
