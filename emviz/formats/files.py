"""Output files, written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

ANIMATIONS = (".gif",)
STILLS = (".png", ".svg", ".pdf")


def output_path(name: str | os.PathLike[str], suffixes: Collection[str]) -> Path:
    """The path of a file to write, checked before any long work."""
    path = Path(name).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{str(name)!r} is a folder; give a file name")
    if path.suffix.lower() not in suffixes:
        problem = (
            f"the suffix {path.suffix!r} is unknown here" if path.suffix else f"{path.name!r} has no suffix"
        )
        raise ValueError(f"{problem}; end the file name with {' or '.join(suffixes)}")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {str(path.parent)!r}; create it, or save elsewhere")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise PermissionError(f"no permission to write {str(name)!r}; save elsewhere")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    path = path.resolve()  # a link stays a link
    draft = path.with_name(f".emviz-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
