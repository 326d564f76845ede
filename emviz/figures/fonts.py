"""Fonts: which can write a user's text, and how wide text is."""

import warnings
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

MAIN = "DejaVu Sans"  # ships with matplotlib, so frames look the same everywhere
SLACK = 1.03  # hinting can make drawn text a little wider than its outlines


@lru_cache(maxsize=256)
def writable(text: str) -> tuple[str, tuple[str, ...]]:
    """The text on one line, and font families that can write it. What none can becomes □, with a warning."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    families = [MAIN]
    missing = {c for c in text if not _main_font().get_char_index(ord(c))}
    for path in _installed() if missing else ():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # not a font that FreeType can scale
            continue
        found = {c for c in missing if font.get_char_index(ord(c))}
        if found and font.scalable:
            font_manager.fontManager.addfont(path)  # matplotlib's own list may be older than the font
            families.append(font.family_name)
            missing -= found
        if not missing:
            break
    if missing:
        _warn_of_boxes()
    return "".join("□" if c in missing else c for c in text), tuple(families)


def properties(size: float, *, bold: bool = False, families: tuple[str, ...] = (MAIN,)) -> FontProperties:
    """A font with nothing left to rcParams."""
    weight = "bold" if bold else "normal"
    return FontProperties(
        family=list(families), style="normal", weight=weight, size=size, math_fontfamily="stix"
    )


@lru_cache(maxsize=4096)
def width(text: str, size: float, *, bold: bool = False, math: bool = False) -> float:
    """How wide text is, in the units of `size`."""
    text, families = (f"${text}$", (MAIN,)) if math else writable(text)
    font = properties(size, bold=bold, families=families)
    return SLACK * text_to_path.get_text_width_height_descent(text, font, ismath=math)[0] if text else 0.0


def shortened(text: str, size: float, room: float) -> str:
    """The text, with its middle left out if it is wider than `room`: names often differ only at the end."""
    kept = min(len(text), int(room / size * 4))
    result = text if kept == len(text) else ""
    while kept > 0 and (not result or width(result, size) > room):
        kept -= max(1, kept // 16)
        result = f"{text[: kept - kept // 3].rstrip()}…{text[len(text) - kept // 3 :].lstrip()}"
    return result


@cache
def _main_font() -> FT2Font:
    return FT2Font(font_manager.findfont(properties(10)))


@cache
def _installed() -> list[str]:
    """The system's fonts, plain sans-serif ones first."""

    def plainness(path: str) -> tuple[bool, bool, str]:
        name = path.lower()
        return "sans" not in name, any(word in name for word in ("bold", "light", "thin", "black")), name

    usable = (path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower())
    return sorted((path for path in usable if "emoji" not in path.lower()), key=plainness)


@cache
def _warn_of_boxes() -> None:
    warnings.warn(
        "no installed font has some characters of a name, so they show as □; install one that does "
        "(for Chinese, Japanese or Korean: Noto Sans CJK, in Debian fonts-noto-cjk)",
        stacklevel=2,
    )
