"""One web page that needs no network: finished pictures, and a script that pages through them."""

from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template
from typing import BinaryIO

from ..scene import narration
from ..scene.timeline import seconds_on_page
from .reel import Reel


def write(reel: Reel, file: BinaryIO) -> None:
    scene, theme = reel.scene, reel.scene.theme
    words = {key: scene.say(f"player.{key}") for key in ("play", "back", "forward", "full", "step")}
    words |= {"title": narration.name(scene), "lang": scene.look.lang}
    words |= {"paper": theme.paper, "text": theme.text, "band": theme.band, "ink": theme.inks[0]}
    before, after = (files(__package__) / "player.html").read_text("utf-8").split("<!-- pictures -->")
    file.write(Template(before).substitute({key: escape(value) for key, value in words.items()}).encode())
    for moment, webp in reel.pictures("WEBP", lossless=True, method=1, quality=20):
        described = escape(" ".join(narration.speech(scene, moment)))
        seconds = seconds_on_page(scene, moment) / reel.speed
        file.write(
            f'<img hidden alt="{described}" data-step="{-1 if moment.opening else moment.step}" '
            f'data-seconds="{seconds:g}" src="data:image/webp;base64,{b64encode(webp).decode()}">\n'.encode()
        )
    file.write(after.encode())
