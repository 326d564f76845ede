"""The gallery's index.html, for a static host."""

import re
from html import escape
from importlib.resources import files
from string import Template

from .entries import SECTIONS, Entry, Section

PAGE = "explorer.html"


def front_page() -> str:
    template = Template((files(__package__) / "front_page.html").read_text("utf-8"))
    return template.substitute(page=PAGE, sections="\n".join(map(_section, SECTIONS)))


def _section(section: Section) -> str:
    setup = f"<pre>{escape(section.setup)}</pre>" if section.setup else ""
    figures = "\n".join(map(_figure, section.entries))
    return f"<h2>{escape(section.heading)}</h2><p>{_inline(section.about)}</p>{setup}\n<div>{figures}</div>"


def _figure(entry: Entry) -> str:
    heading = escape(entry.heading)
    picture = f'<img src="{entry.file}" alt="{heading}" width="1280" height="720" loading="lazy">'
    caption = f"<h3>{heading}</h3><p>{_inline(entry.notice)}</p><pre>{escape(entry.call)}</pre>"
    if entry.page:
        picture = "Open the worksheet"
    link = f'<a href="{entry.page or entry.file}">{picture}</a>'
    return f"<figure>{link}<figcaption>{caption}</figcaption></figure>"


def _inline(markdown: str) -> str:
    """An entry's Markdown as HTML. The entries use only code and links."""
    coded = re.sub(r"`(.+?)`", r"<code>\1</code>", escape(markdown))
    return re.sub(r"\[([^]]+)\]\((http\S+?)\)", r'<a href="\2">\1</a>', coded)
