"""One web page that needs no network: the film as marks, the canvas painter, and a player."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, BinaryIO

from ...painters import canvas
from ...painters.canvas.typeface import woff
from ...painters.raster import png
from ...scene.frames.drawing import Drawing
from ...scene.layout import PHONE_HEIGHTS, PHONE_WIDTH
from ...scene.moment import Moment
from ...scene.timeline import Frame, paged_timeline
from ..film import Film

RATE = 15  # frames a second at speed 1; the player fills in those between


def write(film: Film, file: BinaryIO) -> None:
    scene = film.scene
    theme = film.scene.theme
    here = files(__package__)
    captions = ("play", "back", "forward", "full", "step", "speed", "no_script")
    words = {key: scene.words.say(f"player.{key}") for key in captions}
    words |= {
        "title": film.name,
        "lang": scene.look.lang,
        "result": " ".join(film.subject.speech(film.pages()[-1])),
    }
    words |= {
        "paper": theme.paper,
        "text": theme.text,
        "muted": theme.muted,
        "band": theme.band,
        "accent": theme.colours[0],
    }
    page = Template((here / "page.html").read_text("utf-8")).substitute(
        {key: escape(value) for key, value in words.items()},
        still=b64encode(png(film.result())).decode(),
        film=b64encode(gzip.compress(_recording(film).encode(), 7, mtime=0)).decode(),
        script=canvas.script(here / "playhead.js", here / "player.js"),
    )
    file.write(page.encode())


def frames_of(film: Film) -> list[Frame]:
    """The film's frames, and among them, lasting no time, the pages that it skips."""
    pages = film.pages()
    rate = RATE * film.speed
    if film.every_step:
        frames = paged_timeline(film.scene, pages, film.speed, rate)
    else:
        frames = film.frames(rate=rate)
    played = {frame.moment.step for frame in frames if frame.moment.t == 1 and not frame.moment.opening}
    frames += [Frame(page, 0) for page in pages if page.step not in played]
    return sorted(frames, key=lambda frame: (not frame.moment.opening, frame.moment.step, frame.moment.t))


def _recording(film: Film) -> str:
    """All that the player needs, as JSON."""
    frames = frames_of(film)
    table = canvas.MarkTable()
    drawings = _drawings(film)
    work = [(drawing, frame.moment) for drawing in drawings for frame in frames]
    pictures = [table.add(drawing.picture(moment)) for drawing, moment in film.counted(work, "frames")]
    paged = {page.step for page in film.pages()}
    layouts = []
    for n, drawing in enumerate(drawings):
        frame_box = drawing.page.frame
        its_pictures = pictures[n * len(frames) : (n + 1) * len(frames)]
        layouts.append({"size": (frame_box.right, frame_box.bottom), "pictures": its_pictures})
    recording = {
        "frames": [_described(film, frame, paged) for frame in frames],
        "layouts": layouts,
        "stages": _stages(film, [frame.moment for frame in frames]),
        "future": film.scene.look.future,
        "paper": film.scene.theme.paper,
        "fonts": [woff(table.characters[bold], bold=bold) for bold in (False, True)],
    }
    # The marks are JSON already, so they are joined to the rest as text.
    marks = ",".join(table.entries)
    rest = json.dumps(recording, ensure_ascii=False).removeprefix("{")
    return '{"marks":[' + marks + "]," + rest


def _drawings(film: Film) -> list[Drawing]:
    """The frame as it was asked for, and for a phone that is held upright."""
    for height in PHONE_HEIGHTS:
        with suppress(ValueError):
            return [film.subject.drawing(), film.subject.drawing((PHONE_WIDTH, height), scale=1)]
    return [film.subject.drawing()]


def _described(film: Film, frame: Frame, paged: set[int]) -> dict[str, Any]:
    """What the player must know of a frame. `paged` holds the steps that have pages."""
    moment = frame.moment
    rests = moment.t == 1
    return {
        "step": -1 if moment.opening else moment.step,
        "seconds": round(frame.seconds, 4),
        "moves": not rests,
        "stop": rests and (not moment.hurried or moment.step in paged),
        "speech": " ".join(film.subject.speech(moment)) if rests else "",
    }


def _stages(film: Film, moments: Sequence[Moment]) -> list[dict[str, Any]]:
    """The first frame of each stage, and its label."""
    scene = film.scene
    if not scene.sequential:
        return []
    firsts: dict[int, int] = {}
    for n, moment in enumerate(moments):
        firsts.setdefault(scene.run[moment.step].stage, n)
    stages = []
    for stage in scene.stages:
        if stage.number in firsts:
            label = "×" if stage.undone and scene.look.future else scene.words.lettered(f"k={stage.k}")
            stages.append({"frame": firsts[stage.number], "label": label})
    return stages
