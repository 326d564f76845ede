"""What every page carries, whatever its data: scripts, style, fonts, and the Python for its worker."""

import ast
import gzip
import io
import re
import tarfile
from functools import cache
from importlib.resources import files
from pathlib import Path

from ....graphics.theme import THEMES
from ....graphics.typesetter import dejavu_metrics
from ....painters import canvas
from ....painters.canvas.typeface import woff
from ... import view

STATIC = files("emviz.explorer.web") / "static"
SCRIPTS = (
    "dom",
    "recording",
    "runtime",
    "connection",
    "address",
    "form",
    "guide",
    "tabs",
    "editor",
    "files",
    "keeping",
    "page",
)
SHIPPED = (".py", ".json", ".csv", ".bin")  # of emviz and of chardet, whose compiled parts are only for speed
UNUSED = re.compile(
    r"emviz/(cli|gallery|marking|sheets|explorer/(notebook|web/writing)|painters/(?!canvas|__)|formats/(?!files|csv_file|__))"
    r"|chardet/cli"
)
ALPHABETS = ((0x20, 0x17F), (0x391, 0x3C9), (0x400, 0x45F), (0x2010, 0x2026), (0x2070, 0x208E))  # for names


def text(name: str) -> str:
    """The text of a static file."""
    return (STATIC / name).read_text("utf-8")


def licence() -> str:
    """The text of emviz's licence, which a page carries with its source."""
    return (files("emviz") / "LICENSE").read_text("utf-8")


def script() -> str:
    """All the page's JavaScript, but for the worker's."""
    return canvas.script(*view.MODULES, *(STATIC / f"{name}.js" for name in SCRIPTS))


def style(theme: str | None) -> str:
    """The page's CSS, in the colours of the frames. With no `theme` it has a light one and a dark one."""
    light = _colours(theme or "light")
    dark = _colours(theme or "dark")
    colours = " ".join(f"--emviz-{name}: light-dark({light[name]}, {dark[name]});" for name in light)
    return "\n".join([f":root {{ {colours} }}", view.STYLE, text("page.css")])


def fonts(characters: set[str]) -> dict[str, str]:
    """The two fonts, cut down to these characters, emviz's own, and the alphabets of students' names."""
    sources = (path.read_text("utf-8") for path in _folder("emviz").rglob("*.py"))
    letters = {chr(code) for first, last in ALPHABETS for code in range(first, last + 1)}
    wanted = letters.union(characters, *sources) & dejavu_metrics(False).keys()
    return {"regular": woff(wanted, bold=False), "bold": woff(wanted, bold=True)}


@cache
def python() -> bytes:
    """What a page runs of emviz, and chardet, as a .tar.gz that names no owner and no date."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for folder in map(_folder, ("emviz", "chardet")):
            for path in sorted(folder.rglob("*")):
                name = path.relative_to(folder.parent).as_posix()
                if (path.suffix in SHIPPED or path.name.startswith("LICENSE")) and not UNUSED.match(name):
                    entry = tarfile.TarInfo(name)
                    content = _without_prose(path) if path.suffix == ".py" else path.read_bytes()
                    entry.size = len(content)
                    archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(file.getvalue(), mtime=0)


def _without_prose(path: Path) -> bytes:
    """A module without its comments and docstrings, which would take the room of 6,000 points."""
    tree = ast.parse(path.read_text("utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree).encode()


def _colours(name: str) -> dict[str, str]:
    theme = THEMES[name]
    neutrals = {field: getattr(theme, field) for field in ("paper", "text", "muted", "rule", "band")}
    return neutrals | dict(zip(("accent", "wrong", "right"), theme.colours, strict=False))


def _folder(package: str) -> Path:
    return Path(str(files(package)))
