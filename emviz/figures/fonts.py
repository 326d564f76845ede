"""Fonts: which can write a user's text, and how wide text is."""

import warnings
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from ..scene.captions import CATALOGUES, NAMES
from ..scene.look import one_line

CJK_ADVICE = "Noto Sans CJK, in Debian fonts-noto-cjk"
MAIN = "DejaVu Sans"  # ships with matplotlib, so frames look the same everywhere
SLACK = 1.03  # hinting can make drawn text a little wider than its outlines


@lru_cache(maxsize=1024)
def writable(text: str) -> tuple[str, tuple[str, ...]]:
    """The text on one line, and font families that can write it. What none can becomes □, with a warning."""
    text = one_line(text)
    families, missing = _cover(text)
    if missing:
        _warn_of_boxes()
    return "".join("□" if c in missing else c for c in text), families


@cache
def require(lang: str) -> None:
    """Refuse a language whose captions no installed font can write."""
    if _cover("".join([*CATALOGUES[lang].values(), *NAMES[lang].values()]))[1]:
        raise ValueError(f"no installed font can write the captions of lang {lang!r}; install {CJK_ADVICE}")


def _cover(text: str) -> tuple[tuple[str, ...], set[str]]:
    """Families that between them have the text's characters, and the characters that none has."""
    families = [MAIN]
    missing = {c for c in text if not _main_font().get_char_index(ord(c))}
    for path in _installed() if missing else ():
        if found := missing & _characters(path):
            families.append(_register(path))
            missing -= found
        if not missing:
            break
    return tuple(families), missing


@cache
def _characters(path: str) -> frozenset[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # not a font that FreeType can read
        return frozenset()
    return frozenset(map(chr, font.get_charmap() if font.scalable else ()))


@cache
def _register(path: str) -> str:
    """Tell matplotlib of a font and its bold, since its own list may be older. Returns the family's name."""
    for sibling in {path, path.replace("Regular", "Bold")} & set(_installed()):
        font_manager.fontManager.addfont(sibling)
    names = [entry.name for entry in font_manager.fontManager.ttflist if entry.fname == path]
    return next((name for name in names if name.endswith(" TC")), names[0])  # of a collection, Traditional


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


def shortened(text: str, size: float, room: float, *, bold: bool = False) -> str:
    """The text, with its middle left out if it is wider than `room`: names often differ only at the end."""
    kept = min(len(text), int(room / size * 4))
    result = text if kept == len(text) else ""
    while kept > 0 and (not result or width(result, size, bold=bold) > room):
        kept -= max(1, kept // 16)
        result = f"{text[: kept - kept // 3].rstrip()}…{text[len(text) - kept // 3 :].lstrip()}"
    return result if width(result, size, bold=bold) <= room else ""


def wrapped(text: str, size: float, room: float) -> list[str]:
    """The text as one line if it fits `room`, and else as two, parted at the space nearest its middle."""
    spaces = [n for n, character in enumerate(text) if character == " "]
    if not spaces or width(text, size) <= room:
        return [text]
    at = min(spaces, key=lambda n: abs(2 * n - len(text)))
    return [text[:at], text[at + 1 :]]


@cache
def _main_font() -> FT2Font:
    return FT2Font(font_manager.findfont(properties(10)))


@cache
def _installed() -> list[str]:
    """The system's fonts, those for Traditional Chinese and other plain sans-serif ones first."""

    def plainness(path: str) -> tuple[bool, bool, bool, str]:
        name = path.lower()
        traditional = any(word in name for word in ("notosanscjk", "msjh", "pingfang"))
        return (
            not traditional,
            "sans" not in name,
            any(word in name for word in ("bold", "light", "thin", "black")),
            name,
        )

    usable = (path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower())
    return sorted((path for path in usable if "emoji" not in path.lower()), key=plainness)


@cache
def _warn_of_boxes() -> None:
    warnings.warn(
        "no installed font has some characters of a name, so they show as □; install one that does "
        f"(for Chinese, Japanese or Korean: {CJK_ADVICE})",
        stacklevel=2,
    )
