"""The gallery's folder: its pictures and its index."""

from pathlib import Path
from typing import Any

import emviz

from ..formats.files import replacing
from ..formats.picture import save_picture
from ..progress import track
from .entries import SECTIONS

OPENING = """# The emviz gallery

`python -m emviz gallery` rebuilds this folder. Each call follows `import emviz`, and its section's own lines.
Save a figure with `.savefig(name)`, and an animation with `.save(name)`.
"""


def index() -> str:
    """The folder's README.md."""
    parts = [OPENING.rstrip()]
    for section in SECTIONS:
        parts += [f"## {section.heading}", section.about, *([_code(section.setup)] if section.setup else [])]
        for entry in section.entries:
            parts += [
                f"### {entry.heading}",
                f"![{entry.heading}]({entry.file})",
                entry.notice,
                _code(entry.call),
            ]
    return "\n\n".join(parts) + "\n"


def build(folder: Path, *, progress: bool = False) -> list[Path]:
    """Write every picture and the index. A folder that holds something else's README is left alone."""
    readme = folder / "README.md"
    if readme.exists() and not readme.read_bytes().startswith(OPENING.splitlines()[0].encode()):
        raise FileExistsError(f"{str(readme)!r} is not a gallery's, and would be lost; give another folder")
    folder.mkdir(parents=True, exist_ok=True)
    names: dict[str, Any] = {"emviz": emviz}
    entries = [(section, entry) for section in SECTIONS for entry in section.entries]
    for section, entry in track(entries, "Drawing", "pictures", progress):
        if entry is section.entries[0]:
            exec(section.setup, names)
        made = eval(entry.call, names)
        if isinstance(made, emviz.Animation):
            made.save(folder / entry.file)
        else:
            save_picture(made, folder / entry.file)
    with replacing(readme) as file:
        file.write(index().encode())
    return [readme, *(folder / entry.file for _, entry in entries)]


def _code(python: str) -> str:
    return f"```python\n{python}\n```"
