"""Output files, written whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from typing import BinaryIO

PAGED = (".pdf", ".pptx", ".html")
ANIMATIONS = (".gif", ".mp4", *PAGED)  # each is written by the module of its name
# The module that a format needs, and the package that has it.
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
    width, height = size
    if suffix in EXTRAS:
        module, package = EXTRAS[suffix]
        if not find_spec(module):
            raise ValueError(f"{suffix} needs emviz's extra 'slides'; run: pip install {package}")
    if suffix == ".mp4" and (width % 2 or height % 2):
        raise ValueError(f"an .mp4 needs an even width and height, not {width}x{height}; change size")
    if suffix == ".mp4" and ceil(width / 16) * ceil(height / 16) > LEVEL_5_1:
        raise ValueError(
            f"an .mp4 of {width}x{height} is past H.264 level 5.1, so slides could not play it; "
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
        with _interrupts_unmasked(), draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _interrupts_unmasked() -> Iterator[None]:
    """Let Ctrl-C through. A writer that is cut short, like that of PDF, may fail as it tidies up."""
    earlier = sys.exception()  # which the caller is handling
    try:
        yield
    except Exception as error:
        cause = error.__context__
        while cause is not None and cause is not earlier:
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            cause = cause.__context__
        raise
