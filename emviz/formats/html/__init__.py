"""One web page that needs no network: the film as marks, the canvas painter, and a player."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template
from typing import Any, BinaryIO

from ...painters import canvas
from ...painters.canvas.typeface import woff
from ...painters.raster import png
from ...scene.frames.drawing import Drawing
from ...scene.layout import PHONE_HEIGHTS, PHONE_WIDTH
from ...scene.moment import Moment
from ...scene.narration.headings import position
from ...scene.timeline import Frame, paged_timeline, with_skips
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
    """The film's frames, and among them, lasting no time, those of its stops that it lacks."""
    rate = RATE * film.speed
    if film.every_step:
        frames = paged_timeline(film.scene, film.pages(), film.speed, rate)
    else:
        frames = film.frames(rate=rate)
    played = [frame.moment for frame in frames if frame.moment.t == 1]
    frames += [Frame(stop, 0) for stop in _stops(film, played) if stop not in played]
    return sorted(frames, key=lambda frame: _order(frame.moment))


def _stops(film: Film, played: list[Moment]) -> list[Moment]:
    """Where a clicker stops: at each page, at each beat that is told, and at the end of each fast-forward."""
    stops = [moment for moment in played if not moment.hurried]
    stops += [before for before, after in pairwise(played) if before.hurried and not after.hurried]
    stops += [replace(page, skipped=0) for page in film.pages()]
    told = {stop.step for stop in stops if not (stop.hurried or stop.closing)}
    distinct = {stop for stop in stops if not (stop.hurried and stop.step in told)}
    return with_skips(film.scene, sorted(distinct, key=_order))


def _order(moment: Moment) -> tuple[float, ...]:
    return not moment.opening, moment.step, moment.t, moment.closing, not moment.hurried, moment.skipped


def _recording(film: Film) -> str:
    """All that the player needs, as JSON."""
    frames = frames_of(film)
    table = canvas.MarkTable()
    drawings = _drawings(film)
    work = [(drawing, frame.moment) for drawing in drawings for frame in frames]
    pictures = [table.add(drawing.picture(moment)) for drawing, moment in film.counted(work, "frames")]
    layouts = []
    for n, drawing in enumerate(drawings):
        frame_box = drawing.page.frame
        its_pictures = pictures[n * len(frames) : (n + 1) * len(frames)]
        layouts.append({"size": (frame_box.right, frame_box.bottom), "pictures": its_pictures})
    recording = {
        "frames": [_described(film, frame) for frame in frames],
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


def _described(film: Film, frame: Frame) -> dict[str, Any]:
    """What the player must know of a frame."""
    moment = frame.moment
    rests = moment.t == 1
    return {
        "step": -1 if moment.opening else moment.step,
        "seconds": round(frame.seconds, 4),
        "moves": not rests,
        "stop": rests and (not moment.hurried or moment.skipped > 0),
        "position": position(film.scene, moment),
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
