"""Writes the page: the recording, the scripts, and the Python that its worker is to run, in one file."""

import gzip
import json
from base64 import b64encode
from dataclasses import asdict, replace
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from ....datasets.builtin import digits
from ....formats.files import output_path, replacing
from ....formats.film import typesetter_for
from ....painters.raster import png
from ...feed import key_of_step
from ...opening import Opening
from ...screen import NARROW
from ...state import State
from ..worker.session import Session, packed
from . import assets, runtime
from .cards import text_of
from .contents import published
from .guiding import Guided, guides_for
from .recording import record

MOST_BYTES = 3_000_000
FOR_THE_FONTS = 20_000  # bytes, for letters that only the recording has


def write_page(
    opening: Opening,
    name: str | PathLike[str],
    *,
    offline: bool = False,
    guide: str | PathLike[str] | None = None,
    for_beginners: bool = False,
) -> Path:
    """Write a page, and if it is `offline` the runtime beside it.

    It opens on the lecturer's `guide` if there is one, or `for_beginners` on "Start here".
    """
    own = None if guide is None else Path(guide).expanduser()
    path = output_path(name, (".html",), [*opening.values["data"].dataset.origin.files, *filter(None, [own])])
    text = None if own is None else text_of(own)
    _check_points_fit(opening)
    opening = published(State(opening, typesetter_for(opening.look.lang)))
    title = opening.look.title
    opening = replace(opening, look=replace(opening.look, title=None))
    session = Session(opening, lambda _: None)
    guides = guides_for(opening, text)
    if offline:
        runtime.copy_into(path.parent)
    settings = {
        "title": title,
        "runtime": f"{runtime.FOLDER}/" if offline else runtime.CDN,
        "guides": {one.name: {lang: asdict(text) for lang, text in one.texts.items()} for one in guides},
        "opensOnGuide": for_beginners or own is not None,
    }
    page = _page(session.lab.state, _parts(opening, session, settings), guides)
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


def _page(state: State, parts: dict[str, str], guides: list[Guided]) -> bytes:
    """The page's HTML. The opening run gets the bytes that all else leaves, and if need be the cards' too."""
    template = Template(assets.text("page.html"))
    taken = len(template.substitute(parts | assets.fonts(set()), recordings="").encode()) + FOR_THE_FONTS
    for recordings in ({one.name: one.pictures for one in guides}, {}):
        left = (MOST_BYTES - taken) * 3 // 4  # base 64 makes four bytes of three
        left -= sum(len(room) for one in recordings.values() for room in one.rooms.values())
        if left > 0 and (opening_run := record(state, left)):
            recordings[""] = opening_run
            rooms = {
                f"{guide} {name}": _base64(room)
                for guide, one in recordings.items()
                for name, room in one.rooms.items()
            }
            fonts = assets.fonts(set().union(*(one.characters for one in recordings.values())))
            return template.substitute(parts | fonts, recordings=json.dumps(rooms)).encode()
    raise _too_large(state.opening)


def _parts(opening: Opening, session: Session, given: dict[str, Any]) -> dict[str, str]:
    """What goes into the blanks of page.html, but for the recordings and the fonts."""
    state = session.lab.state
    around = session.surroundings()
    theme = opening.look.theme if "theme" in opening.fixed else None
    settings = around | given
    settings |= {
        "step": state.step,
        "wanted": opening.wanted,
        "hasLab": any(part not in ("guide", "examples", "editor", "save") for part in opening.wanted),
        "finished": bool(opening.finished),
        "theme": theme,
        "worker": assets.text("worker.js"),
        "narrow": NARROW,
    }
    still, speech = session.lab.picture(key_of_step(state.step))
    return {
        "lang": opening.look.lang,
        "title": escape(given["title"] or around["words"]["title"]),
        "no_script": escape(around["words"]["no_script"]),
        "speech": escape(speech),
        "licence": escape(assets.licence()),
        "credits": "".join(f"<li>{escape(line)}</li>" for line in _credits(opening)),
        "origin": runtime.CDN if given["runtime"] == runtime.CDN else "'self'",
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
