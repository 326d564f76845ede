"""TrueType copies of a few glyphs, for PDF.

matplotlib embeds a font with PostScript outlines, such as Noto Sans CJK, as if it were TrueType, which makes
a file that not every viewer shows.
"""

import atexit
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib import font_manager

from ..graphics.typesetter import dejavu_metrics
from . import fonts


def families(text: str, bold: bool) -> tuple[str, ...]:
    """TrueType families that between them can write a text."""
    characters = _characters_to_copy(text)
    return tuple(_copy(family, bold, characters) for family in fonts.writable(text).families)


def _characters_to_copy(text: str) -> frozenset[str]:
    """A whole alphabet if one covers the text, so that a long document embeds one copy for most texts."""
    needed = set(text) - dejavu_metrics(False).keys()
    for alphabet in fonts.ALPHABETS.values():
        if needed <= alphabet:
            return alphabet
    return frozenset(text)


@cache
def _copy(family: str, bold: bool, characters: frozenset[str]) -> str:
    """The name of a family with these characters: the same one, if it is TrueType already."""
    path = fonts.file_of(family, bold)
    with TTFont(path, fontNumber=getattr(path, "face_index", 0), lazy=True) as font:
        if "glyf" in font:
            return family
        outlines = font.getGlyphSet()
        names = font.getBestCmap()
        em = font["head"].unitsPerEm
        needed = sorted(map(ord, characters - dejavu_metrics(False).keys()))
        mapped = {code: names[code] for code in needed if code in names}
        glyphs = {}
        for name in dict.fromkeys([".notdef", *mapped.values()]):
            pen = TTGlyphPen(None)
            outlines[name].draw(Cu2QuPen(pen, em / 1000, reverse_direction=True))
            glyphs[name] = pen.glyph()
        builder = FontBuilder(em)
        copy = f"emviz-{_copy.cache_info().currsize}"
        builder.setupGlyphOrder(list(glyphs))
        builder.setupCharacterMap(mapped)
        builder.setupGlyf(glyphs)
        builder.setupHorizontalMetrics({name: font["hmtx"][name] for name in glyphs})
    builder.setupHorizontalHeader(ascent=round(0.88 * em), descent=round(-0.12 * em))
    builder.setupNameTable({"familyName": copy, "styleName": "Regular", "psName": copy})
    builder.setupOS2(usWeightClass=700 if bold else 400)
    builder.setupPost()
    file = _folder() / f"{copy}.ttf"
    builder.save(file)
    font_manager.fontManager.addfont(file)
    return copy


@cache
def _folder() -> Path:
    """A folder for the copies. It stays until Python ends: matplotlib reads them again to close a file."""
    folder = mkdtemp(prefix="emviz-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
