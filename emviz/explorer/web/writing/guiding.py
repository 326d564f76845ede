"""The guides that go into a page: their cards, with every link tried, and a picture of each card."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from ....language import LANGUAGES
from ...opening import Opening
from ..worker.address import FAILURES, LECTURERS, START
from ..worker.session import Session
from .cards import Guide, guide_in
from .recording import Recording, Stills

SHIPPED = files("emviz.explorer.web") / "guides"


@dataclass(frozen=True)
class Guided:
    """A guide as a page holds it."""

    name: str
    texts: dict[str, Guide]  # by language; a lecturer's has only one
    pictures: Recording


def guides_for(opening: Opening, own: str | None) -> list[Guided]:
    """The guides of a page. A lecturer's `own` Markdown takes the place of "Start here"."""
    look = opening.look
    fixed = tuple((name, getattr(look, name)) for name in sorted(opening.fixed))
    guides = []
    if own is not None:
        guide = guide_in(own, LECTURERS, look.lang)
        guides.append(Guided(LECTURERS, {look.lang: guide}, _tried(guide, opening)))
    elif "guide" in opening.wanted:
        guides.append(_shipped(START, look.lang, "article", fixed))
    if "examples" in opening.wanted:
        guides.append(_shipped(FAILURES, look.lang, look.notation, fixed))
    return guides


def shipped(name: str, lang: str) -> Guide:
    """One of emviz's own guides."""
    return guide_in((SHIPPED / f"{name}.{lang}.md").read_text("utf-8"), name, lang)


@cache
def _shipped(name: str, lang: str, notation: str, fixed: tuple[tuple[str, Any], ...]) -> Guided:
    texts = {one: shipped(name, one) for one in LANGUAGES}
    opening = Opening.of("fifteen", k=1, lang=lang, notation=notation, **dict(fixed))  # any data will do
    return Guided(name, texts, _tried(texts[lang], opening))


def _tried(guide: Guide, opening: Opening) -> Recording:
    """Follow each of a guide's addresses as the page will, and record each card's opening picture."""
    session = Session(opening, lambda _: None)
    stills = Stills(opening)
    for card in guide.cards:
        for address in (*card.links, card.address):
            try:
                session.follow(address, is_exact=True)
            except ValueError as error:
                message = f"in the guide, a link under {card.title!r} cannot be followed: {error}"
                raise ValueError(message) from None
        stills.add(card.address, session.shown)
    return stills.recording()
