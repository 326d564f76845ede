"""Writes the page: the recording, the scripts, and the Python that its worker is to run, in one file."""

import gzip
import io
import json
import tarfile
from base64 import b64encode
from dataclasses import replace
from html import escape
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template

from ...formats.files import output_path, replacing
from ...painters import canvas, fonts
from ...painters.canvas.typeface import woff
from ...painters.raster import png
from ...scene.theme import THEMES
from ...scene.typesetter import dejavu_metrics
from ..opening import Opening
from ..screen import NARROW
from ..state import State
from . import runtime
from .contents import published
from .recording import record
from .session import Session, packed
from .student_code import STARTER

MOST_BYTES = 3_000_000
HERE, VIEW = files(__package__), files("emviz.explorer") / "view"
SCRIPTS = ("dom", "recording", "runtime", "connection", "address", "form", "tabs", "editor", "files", "page")
SHIPPED = (".py", ".json", ".csv", ".bin")  # of emviz and of chardet, whose compiled parts are only for speed
ALPHABETS = ((0x20, 0x17F), (0x391, 0x3C9), (0x400, 0x45F), (0x2010, 0x2026), (0x2070, 0x208E))  # for names
FOR_THE_FONTS = 20_000  # bytes, for letters that only the recording has
COLOURS = ("paper", "text", "muted", "rule", "band")


def write_page(opening: Opening, name: str | PathLike[str], *, offline: bool = False) -> Path:
    """Write a page, and if it is `offline` the runtime beside it."""
    path = output_path(name, (".html",))
    opening = published(State(opening, fonts.typesetter(opening.look.lang)))
    if offline:
        runtime.copy_into(path.parent)
    page = _page(opening, f"{runtime.FOLDER}/" if offline else runtime.CDN)
    with replacing(path) as file:
        file.write(page)
    return path


def _page(opening: Opening, source: str) -> bytes:
    title, opening = opening.look.title, replace(opening, look=replace(opening.look, title=None))
    session = Session(opening, print)
    state, around = session.lab.state, session.surroundings()
    theme = opening.look.theme if "theme" in opening.fixed else None
    settings = around | {
        "title": title,
        "step": state.step,
        "wanted": opening.wanted,
        "finished": bool(opening.finished),
        "theme": theme,
        "runtime": source,
        "worker": (HERE / "worker.js").read_text("utf-8"),
        "starter": STARTER,
        "narrow": NARROW,
    }
    words = around["words"] | {"title": title or around["words"]["title"]}
    result = state.subject.lead.moment(state.step)
    parts = {key: escape(words[key]) for key in ("lang", "title", "no_script")} | {
        "speech": escape(" ".join(state.subject.speech(result))),
        "origin": runtime.CDN if source == runtime.CDN else "'self'",
        "style": _colours(theme)
        + "".join(path.read_text("utf-8") for path in (VIEW / "view.css", HERE / "page.css")),
        "script": canvas.script(
            *(VIEW / name for name in ("link.js", "player.js", "view.js")),
            *(HERE / f"{name}.js" for name in SCRIPTS),
        ),
        "settings": json.dumps(settings, ensure_ascii=False).replace("<", "\\u003c"),
        "opening": _base64(gzip.compress(packed(opening).encode(), mtime=0)),
        "python": _base64(_python()),
        "still": _base64(png(state.drawing.picture(result))),
    }

    def page(characters: set[str], rooms: dict[str, bytes]) -> bytes:
        letters = _usual_characters() | characters
        more = {"regular": woff(letters, bold=False), "bold": woff(letters, bold=True)}
        more |= {name: _base64(rooms.get(name, b"")) for name in ("wide", "phone")}
        return Template((HERE / "page.html").read_text("utf-8")).substitute(parts | more).encode()

    room = (MOST_BYTES - FOR_THE_FONTS - len(page(set(), {}))) * 3 // 4
    if room < 0 or not (recording := record(opening, room)):
        raise ValueError(
            f"a page is at most {MOST_BYTES / 1e6:g} MB, and these {len(state.run.data):,} points and their "
            "pictures do not fit; take a sample of the rows, or fewer columns or panels"
        )
    return page(recording.characters, recording.rooms)


def _colours(theme: str | None) -> str:
    """The page's colours are those of the frames."""
    light, dark = (THEMES[theme or name] for name in ("light", "dark"))
    pairs = {name: (getattr(light, name), getattr(dark, name)) for name in COLOURS}
    pairs |= {
        name: (light.colours[n], dark.colours[n]) for n, name in enumerate(("accent", "wrong", "right"))
    }
    lines = (f"--emviz-{name}: light-dark({day}, {night});" for name, (day, night) in pairs.items())
    return f":root {{ {' '.join(lines)} }}\n"


def _usual_characters() -> set[str]:
    """Those that a picture may come to need: emviz's own, and the alphabets that DejaVu Sans is best at."""
    sources = (path.read_text("utf-8") for path in Path(str(files("emviz"))).rglob("*.py"))
    letters = {chr(code) for first, last in ALPHABETS for code in range(first, last + 1)}
    return letters.union(*sources) & dejavu_metrics(False).keys()


def _python() -> bytes:
    """emviz itself, and chardet, which Pyodide lacks, as a .tar.gz."""
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for package in ("emviz", "chardet"):
            folder = Path(str(files(package)))
            for path in sorted(folder.rglob("*")):
                if path.suffix in SHIPPED or path.name.startswith("LICENSE"):
                    entry = tarfile.TarInfo(
                        path.relative_to(folder.parent).as_posix()
                    )  # with no owner or date
                    entry.size = path.stat().st_size
                    archive.addfile(entry, io.BytesIO(path.read_bytes()))
    return gzip.compress(file.getvalue(), mtime=0)


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
