"""A guide's Markdown, as cards of HTML. Whatever HTML the Markdown has in it stays text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ....datasets.decoding import lines_of
from ....language import say
from ...controls import CONTROLS

MOST_BYTES = 200_000
MOST_CARDS = 60
SYMBOLS = {"R": "R", "k": "k", "m₀": "m0", "m_0": "m0", "m0": "m0", "δ": "delta", r"\delta": "delta"}
IN_TEXT = re.compile(r"(?<![A-Za-z0-9-])(R|k|m₀|m0|δ)(?![A-Za-z0-9-])")
UNSAFE = ("href", "style", "class", "id")  # attributes that a formula could ask for
SPELLINGS = {"{aligned}": "{align*}", r"\arg": r"\operatorname{arg}"}  # that the converter lacks
ANSWER = re.compile(r"^\s*\{?\.?answer\b\}?", re.IGNORECASE)
TABLE_RULE = re.compile(r"\|?( *:?-+:? *\|)+( *:?-+:?)?")
Fields = dict[str, str]


@dataclass(frozen=True)
class Card:
    """One heading of a guide, with what stands under it."""

    title: str  # as text
    html: str
    address: str  # of the picture that it opens with
    links: tuple[str, ...]  # the addresses that its text leads to
    controls: tuple[str, ...]  # that it speaks of


@dataclass(frozen=True)
class Guide:
    title: str
    cards: tuple[Card, ...]


def text_of(path: Path) -> str:
    """The Markdown in a lecturer's file."""
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {str(path)!r}; check the path")
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"a guide is at most {MOST_BYTES // 1000} kB, and {path.name} is larger; shorten it")
    lines, _ = lines_of(path.read_bytes(), path.name, None)
    return "".join(lines)


def guide_in(text: str, name: str, lang: str) -> Guide:
    """The guide that some Markdown holds. Its addresses say that they are those of the guide `name`."""
    reader = _reader(lang)
    sections = list(_sections(reader.parse(text)))
    title = say(lang, "page.tab.own")
    titles = [_plain(one[1]) for one in sections if one[0].tag == "h1"]
    if len(titles) == 1:
        title = titles[0]
    sections = [one for one in sections if not (one[0].type == "heading_open" and len(one) == 3)]
    if not 0 < len(sections) <= MOST_CARDS:
        raise ValueError(f"a guide needs from 1 to {MOST_CARDS} headings with text under them")
    cards = []
    opening: Fields = {"guide": name}
    for tokens in sections:
        tokens, own = _without_opening_link(tokens)
        if own is not None:
            opening = {"guide": name} | own
        links = _linked(tokens, opening)
        controls = () if "example" in opening else tuple(dict.fromkeys(_spoken_of(tokens)))
        heading = _plain(tokens[1]) if tokens[0].type == "heading_open" else title
        html = reader.renderer.render(tokens, reader.options, {})
        cards.append(Card(heading, html, _as_address(opening), links, controls))
    return Guide(title, tuple(cards))


def _reader(lang: str) -> MarkdownIt:
    def folded(_self: Any, tokens: Sequence[Token], n: int, *_: Any) -> str:
        if tokens[n].nesting < 0:
            return "</details>\n"
        label = ANSWER.sub("", tokens[n].info).strip() or say(lang, "page.answer")
        return f"<details><summary>{escapeHtml(label)}</summary>\n"

    return (
        MarkdownIt("js-default")
        .use(dollarmath_plugin, renderer=_mathml, allow_labels=False, allow_digits=False, double_inline=True)
        .use(container_plugin, "answer", render=folded, validate=lambda *_: True)  # no slip unfolds it
    )


def _mathml(source: str, options: dict[str, Any]) -> str:
    """A formula as MathML. The library's own writer would let the markup inside \\text{…} through."""
    known = source
    for spelling, same in SPELLINGS.items():
        known = known.replace(spelling, same)
    try:
        math = convert_to_element(known, display="block" if options["display_mode"] else "inline")
    except Exception:  # it has a class of its own for each fault
        raise ValueError(f"in the guide, the formula {source.strip()!r} cannot be read; correct it") from None
    for element in math.iter():
        element.text = unescape(element.text or "")
        element.attrib = {key: unescape(value) for key, value in element.attrib.items() if key not in UNSAFE}
        if element.tag == "mi" and len(element.text) > 1:
            element.set("class", "word")
            if element.text.startswith("\\"):
                raise ValueError(
                    f"in the guide, a formula has the unknown command {element.text}; write it out"
                )
    return tostring(math, "unicode", short_empty_elements=False)


def _sections(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens from each heading to the next, and first any before the first."""
    starts = [n for n, one in enumerate(tokens) if not n or (one.type == "heading_open" and not one.level)]
    for start, stop in zip(starts, [*starts[1:], len(tokens)], strict=False):
        yield tokens[start:stop]


def _plain(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())


def _fields_of(token: Token) -> Fields | None:
    """The settings in a link to one of the page's addresses; None for any other token."""
    target = str(token.attrs.get("href", ""))
    return dict(parse_qsl(target[1:], keep_blank_values=True)) if target.startswith("#") else None


def _as_address(fields: Fields) -> str:
    return urlencode(fields, safe=",;")


def _without_opening_link(tokens: list[Token]) -> tuple[list[Token], Fields | None]:
    """A card's tokens, and the settings of a link that is the whole of its heading or its first paragraph."""
    for n in (1, 4) if tokens[0].type == "heading_open" else (1,):
        children = (tokens[n].children if n < len(tokens) else None) or []
        is_one_link = [one for one in children if one.type.startswith("link")] == [
            *children[:1],
            *children[-1:],
        ]
        fields = _fields_of(children[0]) if children and is_one_link else None
        if fields is not None and tokens[n - 1].type == "heading_open":
            tokens[n].children = children[1:-1]
            return tokens, fields
        if fields is not None:
            return [*tokens[: n - 1], *tokens[n + 2 :]], fields
    return tokens, None


def _linked(tokens: list[Token], opening: Fields) -> tuple[str, ...]:
    """Make each link a whole address, of the card's picture with the link's changes. Returns those."""
    addresses = []
    for token in (child for one in tokens for child in one.children or ()):
        fields = _fields_of(token)
        if token.type == "image":
            raise ValueError("a guide cannot hold pictures of its own; link to them instead")
        if token.type == "text" and TABLE_RULE.fullmatch(token.content):
            raise ValueError(
                "in the guide, a table's head and its rule differ in width; write a formula's | as \\mid"
            )
        if fields is not None:
            token.meta["fields"] = fields
            is_afresh = "data" in fields or "example" in fields
            addresses.append(_as_address(({"guide": opening["guide"]} if is_afresh else opening) | fields))
            token.attrs["href"] = f"#{addresses[-1]}"
        elif token.type == "link_open":
            token.attrs |= {"target": "_blank", "rel": "noopener"}
    return tuple(addresses)


def _spoken_of(tokens: list[Token]) -> Iterator[str]:
    """The controls that a card's links set, and those that it names. Its folded answer does not count."""
    is_folded = False
    for token in tokens:
        if token.type.startswith("container"):
            is_folded = token.nesting > 0
        for child in () if is_folded else token.children or ():
            fields = child.meta.get("fields", {})
            yield from (name for name in fields if name in CONTROLS and "," not in fields[name])
            if child.type == "text":
                yield from (SYMBOLS[symbol] for symbol in IN_TEXT.findall(child.content))
            elif child.content in SYMBOLS or (child.type == "code_inline" and child.content in CONTROLS):
                yield SYMBOLS.get(child.content, child.content)
