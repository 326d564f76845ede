"""Write the widths of DejaVu Sans, and the outlines of every formula.

python -m tools.typeset
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from emviz.language.formulas import catalogue
from emviz.language.notation import TEX

PACKAGE = Path(__file__).parent.parent / "emviz"
EM = 1000  # units to the size of a formula
SCALE = EM / text_to_path.FONT_SCALE  # from matplotlib's units
CLOSE = 79  # matplotlib's path code for the end of a closed shape
# For each of its path codes, SVG's command and how many vertices that takes.
COMMANDS = {1: ("M", 1), 2: ("L", 1), 3: ("Q", 2), 4: ("C", 3), CLOSE: ("Z", 1)}


def metrics(file: str) -> dict[str, Any]:
    """A font's measures: the characters of each width, and the pairs of each kerning."""
    with TTFont(Path(matplotlib.get_data_path(), "fonts/ttf", file)) as font:
        widths: dict[int, str] = defaultdict(str)
        characters = {}
        for code, glyph in sorted(font.getBestCmap().items()):
            if chr(code).isprintable():
                widths[font["hmtx"][glyph][0]] += chr(code)
                characters[glyph] = chr(code)
        pairs = defaultdict(list)
        for (first, second), kern in font["kern"].kernTables[0].kernTable.items():
            if kern and first in characters and second in characters and "space" not in (first, second):
                pairs[kern].append(characters[first] + characters[second])
        kerning = {kern: " ".join(sorted(found)) for kern, found in sorted(pairs.items())}
        return {"em": font["head"].unitsPerEm, "widths": dict(sorted(widths.items())), "kerning": kerning}


def outline(vertices: Any, codes: Any) -> tuple[str, list[int]]:
    """A matplotlib path as SVG's commands, and whole coordinates with y downwards."""
    commands = ""
    at = 0
    while at < len(codes):
        command, count = COMMANDS[codes[at]]
        commands += command
        at += count
    kept = np.reshape(vertices, (-1, 2))[np.not_equal(codes, CLOSE)]
    return commands, (kept * (1, -1) * EM / text_to_path.FONT_SCALE).round().astype(int).ravel().tolist()


def formulas() -> dict[str, Any]:
    """Every formula, and every letter that a notation may have, set in STIX."""
    font = FontProperties(size=EM, math_fontfamily="stix")
    glyphs: list[tuple[str, list[int]]] = []

    def placed(source: str) -> list[list[Any]]:
        """The number, the place and the size of each glyph of a formula."""
        places, paths, rules = text_to_path.get_glyphs_mathtext(font, f"${source}$")
        parts: list[tuple[Any, float, float, float]] = [
            (paths[name], x, y, size) for name, x, y, size in places
        ]
        parts += [(rule, 0, 0, 1) for rule in rules]
        rows = []
        for path, x, y, size in parts:
            glyph = outline(*path)
            if glyph not in glyphs:
                glyphs.append(glyph)
            rows.append([glyphs.index(glyph), round(x * SCALE), round(-y * SCALE), round(size, 3)])
        return rows

    found = {}
    for source in catalogue():
        width, _, _ = text_to_path.get_text_width_height_descent(f"${source}$", font, ismath=True)
        found[source] = {"width": round(width), "glyphs": placed(source)}
    letters = {}
    for letter, source in (TEX | {";": ";", "|": "|"}).items():
        (glyph, *_), (_, following, *_) = placed(f"{source} x")
        letters[letter] = glyph, following
    return {"em": EM, "glyphs": glyphs, "letters": letters, "formulas": found}


def write(path: str, content: dict[str, Any]) -> None:
    """Write a JSON file of the package."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    (PACKAGE / path).write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    write("graphics/fonts/dejavu-regular.json", metrics("DejaVuSans.ttf"))
    write("graphics/fonts/dejavu-bold.json", metrics("DejaVuSans-Bold.ttf"))
    write("language/typeset/formulas.json", formulas())
