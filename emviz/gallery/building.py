"""The gallery's folder: its pictures, its indexes, and a page with the explorer."""

from pathlib import Path
from typing import Any

import emviz

from ..explorer.opening import Opening
from ..explorer.web.writing.page import write_page
from ..formats.files import replacing
from ..formats.still_picture import save_picture
from ..progress import track
from .entries import SECTIONS
from .front_page import PAGE, front_page

OPENING = """# The emviz gallery

`python -m emviz gallery` rebuilds this folder. Each call follows `import emviz`, and its section's own lines.
Save a figure with `.savefig(name)`, and an animation with `.save(name)`.
"""
# How each index begins. The page counts as the gallery's only beside its index.html.
SIGNS = {"README.md": OPENING.splitlines()[0], "index.html": front_page().partition("<link")[0]}


def index() -> str:
    """The folder's README.md."""
    parts = [OPENING.rstrip()]
    for section in SECTIONS:
        parts += [f"## {section.heading}", section.about]
        if section.setup:
            parts.append(_code(section.setup))
        for entry in section.entries:
            parts += [
                f"### {entry.heading}",
                f"[Read it]({entry.file})" if entry.page else f"![{entry.heading}]({entry.file})",
                entry.notice,
                _code(entry.call),
            ]
    return "\n\n".join(parts) + "\n"


def build(folder: Path, *, progress: bool = False) -> list[Path]:
    """Write the page, the indexes and every picture. A folder with another's index or page is left alone."""
    _check_ours(folder)
    folder.mkdir(parents=True, exist_ok=True)
    names: dict[str, Any] = {"emviz": emviz}
    entries = [(section, entry) for section in SECTIONS for entry in section.entries]
    for section, entry in track(entries, "Drawing", "pictures", progress):
        if entry is section.entries[0]:
            exec(section.setup, names)
        made = eval(entry.call, names)
        if entry.page:
            made.save(folder / entry.page)
        if isinstance(made, emviz.Animation | emviz.Worksheet):
            made.save(folder / entry.file)
        else:
            save_picture(made, folder / entry.file)
    for name, text in (("README.md", index()), ("index.html", front_page())):
        with replacing(folder / name) as file:
            file.write(text.encode())
    write_page(Opening.of(), folder / PAGE, for_beginners=True)
    return [folder / entry.file for _, entry in entries]


def _check_ours(folder: Path) -> None:
    """Refuse a folder in which the gallery would replace an index or a page that is not its own."""
    ours = {name: _begins(folder / name, sign) for name, sign in SIGNS.items()}
    ours[PAGE] = ours["index.html"]
    for name, is_ours in ours.items():
        path = folder / name
        if path.exists() and not is_ours:
            raise FileExistsError(f"{str(path)!r} is not a gallery's, and would be lost; give another folder")


def _begins(path: Path, text: str) -> bool:
    return path.exists() and path.read_bytes().startswith(text.encode())


def _code(python: str) -> str:
    return f"```python\n{python}\n```"
