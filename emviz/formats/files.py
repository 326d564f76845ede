"""Output files, written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from typing import BinaryIO

PAGED = (".pdf", ".pptx", ".html")
ANIMATIONS = (".gif", ".mp4", *PAGED)  # each is written by the module of its name
EXTRAS = {".mp4": ("imageio_ffmpeg", "imageio-ffmpeg"), ".pptx": ("pptx", "python-pptx")}
STILLS = (".png", ".svg", ".pdf")
LEVEL_5_1 = 36_864  # blocks of 16x16 pixels in a frame of an MP4


def output_path(name: str | os.PathLike[str], suffixes: Collection[str], inputs: Iterable[Path] = ()) -> Path:
    """The path of a file to write, checked before any long work."""
    path = Path(name).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{str(name)!r} is a folder; give a file name")
    if path.suffix.lower() not in suffixes:
        problem = (
            f"the suffix {path.suffix!r} is unknown here" if path.suffix else f"{path.name!r} has no suffix"
        )
        raise ValueError(f"{problem}; end the file name with one of {', '.join(suffixes)}")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {str(path.parent)!r}; create it, or save elsewhere")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise PermissionError(f"no permission to write {str(name)!r}; save elsewhere")
    check_not_an_input(path, inputs)
    return path


def check_not_an_input(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the files that were read, under any of its names."""
    for source in inputs:
        with suppress(OSError):  # one of the two does not exist
            if path.samefile(source.expanduser()):
                raise ValueError(
                    f"{str(path)!r} is an input, and would be lost; give the output another name"
                )


def check_format(path: Path, size: tuple[int, int], every_step: bool) -> None:
    """Refuse, before any drawing, an animation that this format or this installation cannot make."""
    suffix = path.suffix.lower()
    if suffix in EXTRAS and not find_spec(EXTRAS[suffix][0]):
        raise ValueError(f"{suffix} needs emviz's extra 'slides'; run: pip install {EXTRAS[suffix][1]}")
    if suffix == ".mp4" and (size[0] % 2 or size[1] % 2):
        raise ValueError(f"an .mp4 needs an even width and height, not {size[0]}x{size[1]}; change size")
    if suffix == ".mp4" and ceil(size[0] / 16) * ceil(size[1] / 16) > LEVEL_5_1:
        raise ValueError(
            f"an .mp4 of {size[0]}x{size[1]} is past H.264 level 5.1, so slides could not play it; "
            "keep size within 4096x2304, or as many pixels in another shape"
        )
    if every_step and suffix not in PAGED:
        raise ValueError(f"every_step is for {', '.join(PAGED)}; leave it out, or choose one of those")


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
