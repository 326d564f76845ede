"""The opening run as pictures, for recording.js to show before the runtime has loaded, or without it."""

import json
import zlib
from copy import copy
from typing import NamedTuple

from ....graphics.theme import SIZE
from ....painters.canvas import MarkTable
from ....scene.timeline import timeline
from ...feed import RATE, Feed, film_of, key_of_step
from ...state import State

ROOMS = {"wide": SIZE, "phone": (390, 600)}
THEMES = ("light", "dark")


class Quality(NamedTuple):
    most_frames: int
    rate: float  # frames a second of what moves; with 0, nothing does


QUALITIES = (
    Quality(200, RATE),
    Quality(200, 6),
    Quality(100, 4),
    Quality(100, 0),
    Quality(30, 0),
    Quality(0, 0),
)


class Recording(NamedTuple):
    rooms: dict[str, bytes]  # JSON, packed by gzip
    characters: set[str]


def record(state: State, most_bytes: int) -> Recording | None:
    """The best one that is small enough, if any is."""
    fixed = state.opening.fixed
    feeds = []
    for theme in [state.look.theme] if "theme" in fixed else THEMES:
        feeds.append(Feed(copy(state)))  # which shares its run
        feeds[-1].state.restyle(theme=theme)
    for quality in QUALITIES:
        rooms = dict[str, bytes]()
        characters = set[str]()
        for name in ["wide"] if "size" in fixed else ROOMS:
            for feed in [] if "size" in fixed else feeds:
                feed.state.resize(ROOMS[name])
            table = MarkTable()
            left = most_bytes - sum(map(len, rooms.values()))
            if (packed := _room(feeds, quality, table, left)) is None:
                break
            rooms[name] = packed
            characters = characters.union(*table.characters.values())
        else:
            return Recording(rooms, characters)
    return None


def _room(feeds: list[Feed], quality: Quality, table: MarkTable, most_bytes: int) -> bytes | None:
    """Two lines: the marks, and all else. None as soon as they are too many."""
    state = feeds[0].state
    film = film_of(timeline(state.subject.lead, most_frames=quality.most_frames, rate=quality.rate))
    film = [frame for frame in film if quality.rate or not frame["moves"]]
    stops = sorted({0, state.step, len(state.run) - 1, *(frame["step"] for frame in film)})
    keys = dict.fromkeys([*(frame["key"] for frame in film), *map(key_of_step, stops)])
    themes = [{"shown": feed.shown() | {"stops": stops, "tool": ""}, "pictures": {}} for feed in feeds]
    packer = zlib.compressobj(9, wbits=31)
    packed = bytearray()
    # A picture follows its like in the other theme, so that gzip finds their shapes the same.
    for key in sorted(keys, key=lambda key: int(key.split()[0])):
        for feed, theme in zip(feeds, themes, strict=True):
            known = len(table.entries)
            (picture, speech) = feed.picture(key)
            theme["pictures"][key] = [table.add(picture), speech]
            packed += packer.compress("".join(f",{entry}" for entry in table.entries[known:]).encode())
        if len(packed) > most_bytes:
            return None
    packed += packer.compress(f"\n{json.dumps({'film': film, 'themes': themes})}".encode()) + packer.flush()
    return bytes(packed) if len(packed) <= most_bytes else None
