"""Writes the page: the recording, the scripts, and the Python that its worker is to run, in one file."""

import gzip
import json
from base64 import b64encode
from dataclasses import replace
from html import escape
from os import PathLike
from pathlib import Path
from string import Template

from ....datasets.builtin import digits
from ....formats.files import output_path, replacing
from ....formats.film import typesetter_for
from ....painters.raster import png
from ...feed import key_of_step
from ...opening import Opening
from ...screen import NARROW
from ...state import State
from ..worker.session import Session, packed
from ..worker.student_code import STARTER
from . import assets, runtime
from .contents import published
from .recording import ROOMS, record

MOST_BYTES = 3_000_000
FOR_THE_FONTS = 20_000  # bytes, for letters that only the recording has


def write_page(opening: Opening, name: str | PathLike[str], *, offline: bool = False) -> Path:
    """Write a page, and if it is `offline` the runtime beside it."""
    path = output_path(name, (".html",), opening.values["data"].dataset.origin.files)
    _check_points_fit(opening)
    opening = published(State(opening, typesetter_for(opening.look.lang)))
    if offline:
        runtime.copy_into(path.parent)
    page = _page(opening, f"{runtime.FOLDER}/" if offline else runtime.CDN)
    with replacing(path) as file:
        file.write(page)
    return path


def _check_points_fit(opening: Opening) -> None:
    """Refuse, before the fit, points that are too much for a page even without their pictures."""
    points = opening.values["data"].dataset.points.tobytes()
    if len(_base64(gzip.compress(points, compresslevel=6))) > MOST_BYTES:
        raise _too_large(opening)


def _too_large(opening: Opening) -> ValueError:
    return ValueError(
        f"a page is at most {MOST_BYTES / 1e6:g} MB, and these {len(opening.values['data'].dataset):,} "
        "points and their pictures do not fit; take a sample of the rows, or fewer columns or panels"
    )


def _page(opening: Opening, source: str) -> bytes:
    """The page's HTML. The recording gets the bytes that all else leaves."""
    title = opening.look.title
    opening = replace(opening, look=replace(opening.look, title=None))
    session = Session(opening, lambda _: None)
    parts = _parts(opening, session, title, source)
    template = Template(assets.text("page.html"))
    empty = dict.fromkeys(ROOMS, "")
    taken = len(template.substitute(parts | empty | assets.fonts(set())).encode()) + FOR_THE_FONTS
    left = (MOST_BYTES - taken) * 3 // 4  # base 64 makes four bytes of three
    recording = record(session.lab.state, left) if left > 0 else None
    if not recording:
        raise _too_large(opening)
    rooms = {name: _base64(room) for name, room in recording.rooms.items()}
    return template.substitute(parts | empty | rooms | assets.fonts(recording.characters)).encode()


def _parts(opening: Opening, session: Session, title: str | None, source: str) -> dict[str, str]:
    """What goes into the blanks of page.html, but for the recording and the fonts."""
    state = session.lab.state
    around = session.surroundings()
    theme = opening.look.theme if "theme" in opening.fixed else None
    settings = around | {
        "title": title,
        "step": state.step,
        "wanted": opening.wanted,
        "hasLab": any(part not in ("examples", "editor", "save") for part in opening.wanted),
        "finished": bool(opening.finished),
        "theme": theme,
        "runtime": source,
        "worker": assets.text("worker.js"),
        "starter": STARTER,
        "narrow": NARROW,
    }
    still, speech = session.lab.picture(key_of_step(state.step))
    return {
        "lang": opening.look.lang,
        "title": escape(title or around["words"]["title"]),
        "no_script": escape(around["words"]["no_script"]),
        "speech": escape(speech),
        "licence": escape(assets.licence()),
        "credits": "".join(f"<li>{escape(line)}</li>" for line in _credits(opening)),
        "origin": runtime.CDN if source == runtime.CDN else "'self'",
        "style": assets.style(theme),
        "script": assets.script(),
        "settings": json.dumps(settings, ensure_ascii=False).replace("<", "\\u003c"),
        "opening": _base64(gzip.compress(packed(opening).encode(), mtime=0)),
        "python": _base64(assets.python()),
        "still": _base64(png(still, small=True)),
    }


def _credits(opening: Opening) -> list[str]:
    """A line for each data set in the page whose licence asks for credit. Every page has the digits."""
    sets = digits(), opening.values["data"].dataset
    credited = {data.source: data.name for data in sets if "CC BY" in data.source}
    return [f"{name}: {source}" if name else source for source, name in credited.items()]


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
