"""Hand-ins, each checked in a process and a folder of its own, with limits on time and memory."""

import json
import os
import shutil
import signal
import site
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from .. import limits
from ..language.words import one_line
from .assignment import Assignment
from .gathering import HandIn, files_in

# The variables that a hand-in gets. The others may hold the marker's passwords and tokens.
INHERITED = ("PATH", "SYSTEMROOT", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
TEXTS = ("mistakes", "lead", "advice", "reading")  # the fields of a Mark that a hand-in's process writes
LONGEST = 3000  # characters in a cell
POLL = 0.02  # seconds
ENDINGS = ("SIGHUP", "SIGTERM", "SIGBREAK")  # the signals of a closed terminal, and of `kill`


class Mark(NamedTuple):
    """A row of the table."""

    file: str
    passed: bool = False
    mistakes: str = ""
    lead: str = ""
    advice: str = ""
    reading: str = ""


@dataclass(frozen=True)
class Limits:
    """The time and memory that one hand-in may take."""

    seconds: float
    megabytes: int


def marks(hand_ins: Sequence[HandIn], assignment: Assignment, allowed: Limits) -> Iterator[Mark]:
    """A mark for each hand-in."""
    # All share one folder for matplotlib's list of fonts, so that it is made only once.
    with _ending_tidily(), TemporaryDirectory(prefix="emviz-", ignore_cleanup_errors=True) as fonts:
        for hand_in in hand_ins:
            with TemporaryDirectory(prefix="emviz-", ignore_cleanup_errors=True) as folder:
                try:
                    row = _row(hand_in, Path(folder), fonts, assignment, allowed)
                except (OSError, ValueError) as error:
                    row = {"lead": f"It could not be checked: {error}"}
            cells = {name: one_line(str(row.get(name, ""))[:LONGEST]) for name in TEXTS}
            yield Mark(one_line(str(hand_in.path)), row.get("passed") is True, **cells)


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Meanwhile a closed terminal ends Python by an exception, so that every `finally` runs."""

    def end(number: int, _: object) -> None:
        for one in caught:  # a second signal would cut the tidying short
            signal.signal(one, signal.SIG_IGN)
        raise SystemExit(128 + number)

    known = [getattr(signal, name) for name in ENDINGS if hasattr(signal, name)]
    can_catch = threading.current_thread() is threading.main_thread()
    caught = [
        one for one in known if can_catch and signal.getsignal(one) == signal.SIG_DFL
    ]  # not under nohup
    for one in caught:
        signal.signal(one, end)
    try:
        yield
    finally:
        for one in caught:
            signal.signal(one, signal.SIG_DFL)


def _copy(hand_in: HandIn, assignment: Assignment, work: Path) -> None:
    """Copy the course's files, and then the student's, which may replace them."""
    broken = [path for path in hand_in.code if not path.exists()]
    if not hand_in.code:
        raise ValueError("no .py or .ipynb file can be read in this folder")
    if len(broken) == len(hand_in.code):
        raise ValueError(f"{broken[0].name} is a broken link, to {broken[0].readlink()}")
    files: dict[Path, Path] = {}
    for path in map(Path, assignment.course_files):
        files |= {one.relative_to(path.parent): one for one in files_in(path)}
    files |= {one.relative_to(hand_in.folder): one for one in hand_in.files}
    files = {name: path for name, path in files.items() if path.is_file()}
    limits.check_bytes(hand_in.path.name, sum(path.stat().st_size for path in files.values()))
    for name, path in files.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, work / name)


def _row(
    hand_in: HandIn, folder: Path, fonts: str, assignment: Assignment, allowed: Limits
) -> dict[str, Any]:
    """Check one hand-in in a process of its own, and return what that has found."""
    work = folder / "work"
    _copy(hand_in, assignment, work)
    code = [str(path.relative_to(hand_in.folder)) for path in hand_in.code if path.exists()]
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
        json.dumps(code),
        json.dumps(asdict(assignment)),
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
