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

PACKAGE = Path(__file__).parent.parent / "emviz"
EM = 1000  # units to the size of a formula
COMMANDS = {1: ("M", 1), 2: ("L", 1), 3: ("Q", 2), 4: ("C", 3), 79: ("Z", 1)}  # by matplotlib's path code


def metrics(file: str) -> dict[str, Any]:
    """The characters of each width, and the pairs of each kerning."""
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
    commands, at = "", 0
    while at < len(codes):
        command, count = COMMANDS[codes[at]]
        commands, at = commands + command, at + count
    kept = np.reshape(vertices, (-1, 2))[np.not_equal(codes, 79)]
    return commands, (kept * (1, -1) * EM / text_to_path.FONT_SCALE).round().astype(int).ravel().tolist()


def formulas() -> dict[str, Any]:
    """Every formula, set in STIX."""
    font, scale = FontProperties(size=EM, math_fontfamily="stix"), EM / text_to_path.FONT_SCALE
    glyphs: list[tuple[str, list[int]]] = []
    found = {}
    for source in catalogue():
        places, paths, rules = text_to_path.get_glyphs_mathtext(font, f"${source}$")
        parts = [(paths[name], x, y, size) for name, x, y, size in places] + [
            (rule, 0, 0, 1) for rule in rules
        ]
        placed = []
        for path, x, y, size in parts:
            if (glyph := outline(*path)) not in glyphs:
                glyphs.append(glyph)
            placed.append([glyphs.index(glyph), round(x * scale), round(-y * scale), round(size, 3)])
        width, _, _ = text_to_path.get_text_width_height_descent(f"${source}$", font, ismath=True)
        found[source] = {"width": round(width), "glyphs": placed}
    return {"em": EM, "glyphs": glyphs, "formulas": found}


if __name__ == "__main__":
    for name, content in {
        "dejavu-regular": metrics("DejaVuSans.ttf"),
        "dejavu-bold": metrics("DejaVuSans-Bold.ttf"),
        "formulas": formulas(),
    }.items():
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        folder = "language/typeset" if name == "formulas" else "graphics/fonts"
        (PACKAGE / folder / f"{name}.json").write_text(text + "\n", "utf-8")
