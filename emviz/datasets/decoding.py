"""A file's bytes as lines of text."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from .. import limits

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1251", "big5", "gb18030", "cp1252"]
# Runs of numbers would drown the few letters that tell the encoding, so they are taken out for the guess.
# In UTF-16 they make no runs, so its pairs of bytes stay in step.
NUMBERS = re.compile(rb'[-+0-9.,;" \t\r\n]{4,}+(?:[eE][-+0-9.,;" \t\r\n]++)*+')
ADVICE = "save it as UTF-8 CSV, or give the option encoding"
BLOCK = 1 << 22  # bytes
SLACK = 2000  # lines past the limit of rows, for titles and blank lines


def bytes_of(file: io.BufferedIOBase, path: Path) -> bytes:
    """All that a file or a .gz holds, refused as soon as it passes a limit."""
    held = io.BytesIO()
    lines = 0
    source = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
    try:
        while block := source.read(BLOCK):
            held.write(block)
            breaks = block.count(b"\n") or block.count(b"\r")
            lines += breaks
            limits.check_bytes(path.name, held.tell())
            limits.check_table(lines - SLACK, 0)
            if len(block) == BLOCK and not breaks:
                raise ValueError(f"{path.name} has a line of over 4 MB; give one line for each point")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} cannot be read as a .gz ({error}); pack it again") from None
    return held.getvalue()


def lines_of(raw: bytes, name: str, encoding: str | None) -> tuple[Sequence[str], list[str]]:
    """The lines, and a note if their encoding is a guess."""
    import chardet

    used = encoding
    if not used:
        letters = NUMBERS.sub(b" ", raw)
        used = chardet.detect(letters, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), used or "utf-8")
        lines = (text.readline().removeprefix("\ufeff"), *text)  # the collector passes over a tuple of text
    except (UnicodeError, LookupError):
        what = f"text in the encoding {used!r}" if used else "text, nor of another kind that emviz reads"
        raise ValueError(f"{name} is not {what}; {ADVICE}") from None
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise ValueError(f"line {number} holds a NUL byte, so {name} is not plain text; {ADVICE}")
    guessed = used and not encoding and not used.lower().startswith(("utf", "ascii"))
    notes = [f"encoding taken to be {used}"] if guessed else []
    return lines, notes
