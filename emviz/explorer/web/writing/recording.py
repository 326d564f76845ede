"""The opening run and the cards as pictures, for recording.js to show until the runtime has loaded."""

import gzip
import json
import zlib
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from ....graphics.theme import SIZE
from ....painters.canvas import MarkTable
from ....scene.timeline import timeline
from ...feed import RATE, Feed, film_of, key_of_step
from ...opening import Opening
from ...state import State

ROOMS = {"wide": SIZE, "phone": (390, 600)}
THEMES = ("light", "dark")


class Quality(NamedTuple):
    """How much of a run's film is recorded."""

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
    """The pictures for each room, and the characters that their fonts need."""

    rooms: dict[str, bytes]  # JSON, packed by gzip
    characters: set[str]


def record(state: State, most_bytes: int) -> Recording | None:
    """The best recording that is small enough, or None if none is."""
    feeds = []
    for theme in _themes(state.opening):
        feed = Feed(copy(state))  # which shares its run
        feed.state.restyle(theme=theme)
        feeds.append(feed)
    for quality in QUALITIES:
        if recording := _recording(feeds, quality, most_bytes):
            return recording
    return None


class Stills:
    """Records one picture for each of some addresses."""

    def __init__(self, opening: Opening) -> None:
        self._themes = _themes(opening)
        self._tables = {name: MarkTable() for name in _rooms(opening)}
        self._reels: dict[str, dict[str, object]] = {name: {} for name in self._tables}

    def add(self, address: str, feed: Feed) -> None:
        """Record what a feed shows."""
        state = feed.state
        key = key_of_step(state.step)
        film = [{"key": key, "step": state.step, "seconds": 0, "moves": False}]
        jumps = -1 - zlib.crc32(address.encode())  # so that it is taken for no other run
        for name, table in self._tables.items():
            _resize(feed, name)
            themes = []
            for theme in self._themes:
                state.restyle(theme=theme)
                picture, speech = feed.picture(key)
                shown = feed.shown() | {"jumps": jumps, "stops": [state.step], "tool": "", "searching": False}
                themes.append(
                    {"shown": shown, "pictures": {key: [table.add(picture), speech, feed.position(key)]}}
                )
            self._reels[name][address] = {"film": film, "themes": themes}

    def recording(self) -> Recording:
        rooms = {}
        characters: set[str] = set()
        for name, table in self._tables.items():
            marks = "".join(f",{entry}" for entry in table.entries)
            rooms[name] = gzip.compress(f"{marks}\n{json.dumps(self._reels[name])}".encode(), mtime=0)
            characters.update(*table.characters.values())
        return Recording(rooms, characters)


def _themes(opening: Opening) -> Sequence[str]:
    return [opening.look.theme] if "theme" in opening.fixed else THEMES


def _rooms(opening: Opening) -> Sequence[str]:
    return ["wide"] if "size" in opening.fixed else list(ROOMS)


def _resize(feed: Feed, room: str) -> None:
    if "size" not in feed.state.opening.fixed:
        feed.state.resize(ROOMS[room])


def _recording(feeds: list[Feed], quality: Quality, most_bytes: int) -> Recording | None:
    """Every room at one quality, or None if that is too large. There is a feed for each theme."""
    rooms: dict[str, bytes] = {}
    characters: set[str] = set()
    names = _rooms(feeds[0].state.opening)
    for name in names:
        for feed in feeds:
            _resize(feed, name)
        table = MarkTable()
        left = most_bytes - sum(map(len, rooms.values()))
        packed = _room(
            feeds, quality, table, left if name == names[-1] else left * 3 // 5
        )  # to give up early
        if packed is None:
            return None
        rooms[name] = packed
        characters.update(*table.characters.values())
    return Recording(rooms, characters)


def _room(feeds: list[Feed], quality: Quality, table: MarkTable, most_bytes: int) -> bytes | None:
    """One room's pictures, as two lines of gzip: the marks, and all else. None once they are too large."""
    state = feeds[0].state
    film = film_of(timeline(state.subject.lead, most_frames=quality.most_frames, rate=quality.rate))
    film = [frame for frame in film if quality.rate or not frame["moves"]]
    stops = sorted({0, state.step, len(state.run) - 1, *(frame["step"] for frame in film)})
    keys = dict.fromkeys([*(frame["key"] for frame in film), *map(key_of_step, stops)])
    themes = [{"shown": feed.shown() | {"stops": stops, "tool": ""}, "pictures": {}} for feed in feeds]
    packer = zlib.compressobj(9, wbits=31)  # which gives gzip's format
    packed = bytearray()
    # A picture follows its like in the other theme, so that gzip finds their shapes the same.
    for key in sorted(keys, key=lambda key: int(key.split()[0])):
        for feed, theme in zip(feeds, themes, strict=True):
            known = len(table.entries)
            picture, speech = feed.picture(key)
            theme["pictures"][key] = [table.add(picture), speech, feed.position(key)]
            packed += packer.compress("".join(f",{entry}" for entry in table.entries[known:]).encode())
        if len(packed) > most_bytes:
            return None
    packed += (
        packer.compress(f"\n{json.dumps({'': {'film': film, 'themes': themes}})}".encode()) + packer.flush()
    )
    return bytes(packed) if len(packed) <= most_bytes else None
