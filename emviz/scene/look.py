"""How a user wants a run shown. Each field of Look is an option of `plot`, `animate`, `explore` and the
command line, whose signatures and help are made from it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from .. import limits, options
from ..graphics.theme import SIZE, THEMES
from ..language import CATALOGUES
from ..language.notation import spelled
from ..language.words import one_line

MOST_TITLE = 300  # characters


def _size(size: Any) -> tuple[int, int]:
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


def _title(title: Any) -> str | None:
    """A user's title, on one line."""
    if title is None:
        return None
    if len(str(title)) > MOST_TITLE:
        raise ValueError(f"the title is too long for a frame; keep it under {MOST_TITLE} characters")
    return one_line(str(title))


def option(default: Any, metavar: str, help: str, check: Callable[[Any], Any] = lambda value: value) -> Any:
    """A field of Look. On the command line it is a list if `metavar` has a comma, and a switch if none."""
    return field(default=default, metadata={"metavar": metavar, "help": help, "check": check})


@dataclass(frozen=True)
class Look:
    """The drawing options. Whatever can be checked without a run is checked when it is made."""

    size: tuple[int, int] = option(SIZE, "WxH", "Width and height in pixels (1280x720).", _size)
    panels: Any = option(None, "A,B,…", "Some of {panels}.")
    dims: Any = option(
        None,
        "A,B",
        "The columns to show, by name or index: one, a pair, or more (or all) for a grid of pairs. "
        "By default, the pair that parts the components best.",
    )
    future: bool = option(True, "", "Whether the charts show what is still to come (they do).", bool)
    theme: str = option(
        "light", "NAME", "light (default), dark or print.", lambda name: options.choice("theme", name, THEMES)
    )
    lang: str = option(
        "en",
        "CODE",
        "The captions' language: en (default), ru or zh-Hant.",
        lambda code: options.choice("lang", code, CATALOGUES),
    )
    notation: Any = option(
        "article",
        "NAME|THING=LETTER",
        "The letters: article (g, w, m, k, φ; the default), bishop, cs229 or mml; or your own, such as "
        "responsibility=r,weight=π, also for points, components, density, point_index and component_index.",
        spelled,
    )
    truth: bool = option(
        False, "", "Lay the true mixture under the fit, and colour the opening picture by class.", bool
    )
    title: str | None = option(None, "TEXT", "Your own title, in place of the step's.", _title)
    bare: bool = option(False, "", "No title, key or formula, and by default only the data panel.", bool)
    over: Any = option(
        None, "A,B", "A landscape's two parameters, such as 'mean 1' and 'sigma 2' (two means)."
    )

    def __post_init__(self) -> None:
        values = vars(self)  # the way to set the fields of a frozen record
        for one in fields(self):
            values[one.name] = one.metadata["check"](values[one.name])
        if self.bare and self.panels is None:
            values["panels"] = "data"
