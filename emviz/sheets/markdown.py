"""A sheet as Markdown, with its formulas between dollar signs; and from that as a web page."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..language.formulas import SIGMA
from .blocks import Block, Heading, Line, Math, Piece, joined

SPECIAL = re.compile(r"([\\`*_\[\]<>|#&~!])")


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def as_html(blocks: Sequence[Block], title: str, lang: str) -> str:
    """One page that needs no network, since browsers show MathML themselves."""
    reader = MarkdownIt("js-default").use(dollarmath_plugin, renderer=_mathml)
    page = Template((files(__package__) / "sheet.html").read_text("utf-8"))
    return page.substitute(lang=lang, title=escape(title), body=reader.render(as_markdown(blocks)))


def _mathml(source: str, _options: dict[str, Any]) -> str:
    """A formula as MathML. Browsers put no space after ln, and make no letter bold by themselves."""
    return convert(re.sub(r"(\\ln|\\log) ", r"\1\\, ", source).replace(SIGMA, "𝚺"))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_piece(block.text)}"
    if isinstance(block, Line):
        return joined(block.pieces, _piece)
    rule = "|" + "---:|" * len(block.header)
    return "\n".join([_row(block.header), rule, *map(_row, block.rows)])


def _row(cells: Iterable[Piece]) -> str:
    return f"| {' | '.join(map(_piece, cells))} |"


def _piece(piece: Piece) -> str:
    if isinstance(piece, Math):
        return f"${piece.source.strip()}$"
    # A notebook finds formulas even behind a backslash, but not in code.
    return SPECIAL.sub(r"\\\1", piece).replace("$", "`$`").replace("$``$", "$$")
