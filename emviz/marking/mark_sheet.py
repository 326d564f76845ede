"""Hand-ins, each checked in a process and a folder of its own, with limits on time and memory."""

import json
import os
import shutil
import signal
import site
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from .. import limits
from ..language.words import one_line

SUFFIXES = (".py", ".ipynb")
HIDDEN = (".", "__MACOSX", "__pycache__")
# The variables that a hand-in gets. The others may hold the marker's passwords and tokens.
INHERITED = ("PATH", "SYSTEMROOT", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
TEXTS = ("mistakes", "lead", "advice")  # the fields of a Mark that a hand-in's process writes
LONGEST = 3000  # characters in a cell
POLL = 0.02  # seconds


class Mark(NamedTuple):
    """A row of the table."""

    file: str
    passed: bool = False
    mistakes: str = ""
    lead: str = ""
    advice: str = ""


@dataclass(frozen=True)
class Limits:
    """The time and memory that one hand-in may take."""

    seconds: float
    megabytes: int


def hand_ins(names: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """The scripts and notebooks among these files and under these folders, and then the other files."""
    found: list[Path] = []
    for path in (Path(name).expanduser() for name in names):
        if path.is_dir():
            found += [
                one
                for one in sorted(path.rglob("*"))
                if one.is_file() and not any(part.startswith(HIDDEN) for part in one.relative_to(path).parts)
            ]
        elif not path.is_file():
            raise FileNotFoundError(f"there is no file or folder {str(path)!r}; check the path")
        elif path.suffix.lower() not in SUFFIXES:
            raise ValueError(f"{path.name} is no .py or .ipynb file; give those, or a folder of them")
        else:
            found.append(path)
    found = list(dict.fromkeys(found))  # each only once
    code = [path for path in found if path.suffix.lower() in SUFFIXES]
    others = [path for path in found if path.suffix.lower() not in SUFFIXES]
    if not code:
        raise ValueError("there is no .py or .ipynb file in there; unpack any .zip first")
    return code, others


def marks(paths: Sequence[Path], options: dict[str, Any], allowed: Limits) -> Iterator[Mark]:
    """A mark for each hand-in. `options` are those of `check`, and the `steps` that are asked for."""
    # All share one folder for matplotlib's list of fonts, so that it is made only once.
    with TemporaryDirectory(prefix="emviz-", ignore_cleanup_errors=True) as fonts:
        for path in paths:
            with TemporaryDirectory(prefix="emviz-", ignore_cleanup_errors=True) as folder:
                try:
                    row = _row(path, Path(folder), fonts, options, allowed)
                except (OSError, ValueError) as error:
                    row = {"lead": f"It could not be checked: {error}"}
            cells = {name: one_line(str(row.get(name, ""))[:LONGEST]) for name in TEXTS}
            yield Mark(one_line(str(path)), row.get("passed") is True, **cells)


def _row(path: Path, folder: Path, fonts: str, options: dict[str, Any], allowed: Limits) -> dict[str, Any]:
    """Check one hand-in in a process of its own, and return what that has found."""
    limits.check_bytes(path.name, path.stat().st_size)
    work = folder / "work"
    work.mkdir()
    copy = shutil.copyfile(path, work / path.name)
    result = folder / "result.json"
    reached = folder / "reached.txt"
    reached.write_text("the start")
    environment = _environment(work, fonts)
    # With -P, a hand-in that is called numpy.py is not imported in place of numpy.
    command = [
        sys.executable,
        "-P",
        "-m",
        f"{__package__}.hand_in",
        str(copy),
        json.dumps(options),
        str(result),
        str(reached),
    ]
    nowhere: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen(command, cwd=work, env=environment, start_new_session=True, **nowhere)
    trouble = _watched(process, allowed)
    if trouble or not result.is_file() or result.stat().st_size > 10**6:
        trouble = trouble or f"It ended Python, with status {process.returncode}."
        with reached.open(encoding="utf-8") as file:
            return {"lead": f"{trouble} It had reached {file.read(LONGEST)}."}
    row = json.loads(result.read_bytes())
    return row if isinstance(row, dict) else {}


def _environment(work: Path, fonts: str) -> dict[str, str]:
    """The variables of a hand-in's process. Its home and its temporary files are in its own folder."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    for name in ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"):
        environment[name] = str(work)
    search = [Path(__file__).parents[2]]  # the folder that emviz is in
    search += [Path(one) for one in os.environ.get("PYTHONPATH", "").split(os.pathsep) if one]
    return environment | {
        "PYTHONPATH": os.pathsep.join(str(folder.resolve()) for folder in search),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "OMP_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": fonts,
    }


def _watched(process: psutil.Popen, allowed: Limits) -> str:
    """Wait for a process, and end all that it has started. Returns which limit it broke, if any."""
    deadline = time.monotonic() + allowed.seconds
    family = set[psutil.Process]([process])
    try:
        while process.poll() is None:
            with suppress(psutil.Error):
                family.update(process.children(recursive=True))
            if sum(map(_memory, family)) > allowed.megabytes * 10**6:
                return f"It took over {allowed.megabytes} MB of memory, and was stopped."
            if time.monotonic() > deadline:
                return f"It had not ended after {allowed.seconds:g} seconds, and was stopped."
            time.sleep(POLL)
        return ""
    finally:
        if os.name == "posix":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        for one in family:
            with suppress(psutil.Error):
                one.kill()
        process.wait()


def _memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has ended
        return 0
