"""The fonts on this machine: which can write a user's text, and how wide it is in them."""

import warnings
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from ..graphics.typesetter import Typesetter, dejavu_metrics, dejavu_width

ALPHABETS: dict[str, frozenset[str]] = {}  # of the languages that have been asked for
CJK_ADVICE = "Noto Sans CJK, in Debian fonts-noto-cjk"
MAIN = "DejaVu Sans"  # ships with matplotlib, so frames look the same everywhere


class Writable(NamedTuple):
    text: str
    families: tuple[str, ...]  # of fonts, which between them have all its characters


@lru_cache(maxsize=1024)
def writable(text: str) -> Writable:
    """The text, and font families that can write it. What none can becomes □, with a warning."""
    families, missing = _cover(text)
    if missing:
        _warn_of_boxes()
    return Writable("".join("□" if c in missing else c for c in text), families)


def typesetter(lang: str, alphabet: frozenset[str]) -> Typesetter:
    """A typesetter that measures with the installed fonts; or an error, if none can write the alphabet."""
    _, missing = _cover(alphabet)
    if missing:
        raise ValueError(f"no installed font can write the captions of lang {lang!r}; install {CJK_ADVICE}")
    ALPHABETS[lang] = alphabet
    return Typesetter(_measure)


@cache
def file_of(family: str, bold: bool) -> str:
    return font_manager.findfont(properties(10, bold=bold, families=(family,)))


def _cover(text: Iterable[str]) -> tuple[tuple[str, ...], set[str]]:
    """Families that between them have the text's characters, and the characters that none has."""
    families = [MAIN]
    missing = {c for c in text if c not in dejavu_metrics(False)}
    if not missing:  # as usual, and then the slow search for fonts is spared
        return (MAIN,), missing
    for path in _installed():
        found = missing & _characters(path)
        if found:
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
    return frozenset(map(chr, font.get_charmap())) if font.scalable else frozenset()


@cache
def _register(path: str) -> str:
    """Tell matplotlib of a font and its bold, since its own list may be older. Returns the family's name."""
    for sibling in {path, path.replace("Regular", "Bold")} & set(_installed()):
        font_manager.fontManager.addfont(sibling)
    names = [entry.name for entry in font_manager.fontManager.ttflist if entry.fname == path]
    traditional = [name for name in names if name.endswith(" TC")]  # a collection holds several families
    return traditional[0] if traditional else names[0]


def properties(size: float, *, bold: bool = False, families: tuple[str, ...] = (MAIN,)) -> FontProperties:
    """A font with nothing left to rcParams."""
    weight = "bold" if bold else "normal"
    return FontProperties(
        family=list(families), style="normal", variant="normal", weight=weight, stretch="normal", size=size
    )


@lru_cache(maxsize=4096)
def _measure(text: str, bold: bool) -> float:
    written, families = writable(text)
    if families == (MAIN,):
        return dejavu_width(written, bold)
    font = properties(100, bold=bold, families=families)
    width, _, _ = text_to_path.get_text_width_height_descent(written, font, ismath=False)
    return width / 100


@cache
def _installed() -> list[str]:
    """The system's fonts, those for Traditional Chinese and other plain sans-serif ones first."""

    def plainness(path: str) -> tuple[bool, bool, bool, str]:
        name = path.lower()
        traditional = any(word in name for word in ("notosanscjk", "msjh", "pingfang"))
        styled = any(word in name for word in ("bold", "light", "thin", "black"))
        return not traditional, "sans" not in name, styled, name

    def is_usable(path: str) -> bool:
        return not any(word in path.lower() for word in ("lastresort", "emoji"))

    return sorted(filter(is_usable, font_manager.findSystemFonts()), key=plainness)


@cache
def _warn_of_boxes() -> None:
    warnings.warn(
        "no installed font has some characters of a name, so they show as □; install one that does "
        f"(for Chinese, Japanese or Korean: {CJK_ADVICE})",
        stacklevel=2,
    )
