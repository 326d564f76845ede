"""The notebooks that come with emviz."""

import json
import re
from pathlib import Path

from .formats.files import replacing

FOLDED = re.compile(r"<details>.*?</details>\s*", re.S)


def originals() -> list[Path]:
    """The lessons in order. A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    folder = package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def copy_to(folder: Path, *, answers: bool = True) -> dict[Path, bool]:
    """Copy the lessons that a folder lacks. For each lesson, its path and whether it is new."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{str(folder)!r} is a file; give a folder")
    folder.mkdir(parents=True, exist_ok=True)
    copied = {}
    for original in originals():
        target = folder / original.name
        is_new = not (target.exists() or target.is_symlink())
        copied[target] = is_new
        if is_new:
            with replacing(target) as file:
                file.write(original.read_bytes() if answers else _without_answers(original))
    return copied


def _without_answers(original: Path) -> bytes:
    notebook = json.loads(original.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = FOLDED.sub("", "".join(cell["source"])).strip()
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["source"]]
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()
