"""From files and folders to hand-ins. No code is run here, and no student may go missing.

A folder is one student's, unless it shows that it holds a class.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

from ..homework.names import STEPS, names_for

SUFFIXES = (".py", ".ipynb")
HIDDEN = (".", "__MACOSX", "__pycache__")
MOST_READ = 50_000_000  # bytes of a file that are looked at
DEFINED = re.compile(r"\bdef\s+(\w+)|^(\w+)\s*=\s*lambda\b", re.M)
IMPORTED = re.compile(r"""^\s*(?:from|import)\s+(.+)|__import__\(['"](.+?)['"]""", re.M)


@dataclass(frozen=True)
class HandIn:
    """One student's work."""

    path: Path  # a file or a folder
    folder: Path  # that its files are in
    code: tuple[Path, ...]  # the student's scripts and notebooks
    files: tuple[Path, ...]  # those and all else that they may use


def is_code(path: Path) -> bool:
    """Whether a file is a script or a notebook; or a broken link, which may have stood for one."""
    return path.suffix.lower() in SUFFIXES or not path.exists()


def cells_of(path: Path) -> list[tuple[int, str]]:
    """The cells of code in a notebook, each with its number."""
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        return [(number, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        raise ValueError("it is empty, damaged, or no notebook of Jupyter's format 4") from None


def text_of(path: Path) -> str:
    """The code in a file, well enough to find names in it; "" if it cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= MOST_READ:
            if path.suffix.lower() == ".ipynb":
                return "\n".join(text for _, text in cells_of(path))
            return path.read_text("utf-8", "replace")
    return ""


def steps_in(text: str, steps: Mapping[str, str | None]) -> set[str]:
    """Which of some steps a text defines, under the name that is given for each, or else under any."""
    names = ["".join(groups) for groups in DEFINED.findall(text)]
    return {step for step, name in steps.items() if (name in names if name else names_for(step, names))}


def files_in(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A file, or all the files under a folder. Links are followed, unless they lead back up."""
    if not path.is_dir():
        yield path
        return
    for entry in _entries(path, above):
        yield from files_in(entry, (*above, path.resolve()))


def _entries(folder: Path, above: tuple[Path, ...]) -> list[Path]:
    """What is in a folder, but for what is hidden, a virtual environment, or a link to a folder above."""
    inside = (*above, folder.resolve())
    return [
        entry
        for entry in sorted(folder.iterdir())
        if not entry.name.startswith(HIDDEN) and not (entry / "pyvenv.cfg").exists()
        if not (entry.is_dir() and any(one.is_relative_to(entry.resolve()) for one in inside))
    ]


def hand_ins(
    names: Sequence[str], lecturers: Iterable[Path], steps: Mapping[str, str | None]
) -> tuple[list[HandIn], list[Path]]:
    """The hand-ins among some files and folders, and the files that belong to none."""
    gatherer = Gatherer(lecturers, dict.fromkeys(STEPS) | dict(steps))
    for path in dict.fromkeys(Path(name).expanduser() for name in names):
        if path.is_dir():
            gatherer.add_folder(path, is_all=len(names) == 1)
        elif not path.is_file() and not path.is_symlink():
            raise FileNotFoundError(f"there is no file or folder {str(path)!r}; check the path")
        elif not is_code(path):
            raise ValueError(f"{path.name} is no .py or .ipynb file; give those, or a folder of them")
        else:
            gatherer.add_file(path)
    if not any(one.code for one in gatherer.found.values()):
        raise ValueError("there is no .py or .ipynb file in there; unpack any .zip first")
    return list(gatherer.found.values()), gatherer.others


class Gatherer:
    """Sorts files into hand-ins, by the names that they define and import."""

    def __init__(self, lecturers: Iterable[Path], steps: Mapping[str, str | None]) -> None:
        self.found: dict[Path, HandIn] = {}
        self.others: list[Path] = []
        self._lecturers = {file.resolve() for path in lecturers for file in files_in(path)}
        self._steps = cache(lambda path: steps_in(text_of(path), steps))
        self._imports = cache(_imports)

    def add_file(self, path: Path) -> None:
        """A file is a hand-in, with the helpers beside it that it imports. Another's steps are no helper."""
        files = [path]
        for file in files:  # which grows on the way
            beside = (path.with_name(f"{name}.py") for name in sorted(self._imports(file)))
            files += [one for one in beside if one.is_file() and one not in files and not self._steps(one)]
        self.found[path] = HandIn(path, path.parent, (path,), tuple(files))

    def add_folder(self, folder: Path, above: tuple[Path, ...] = (), *, is_all: bool = False) -> None:
        """A student's folder, or a class's. `is_all` says that the lecturer has given nothing else."""
        inside = (*above, folder.resolve())
        try:
            files = {entry: list(files_in(entry, inside)) for entry in _entries(folder, above)}
        except OSError:  # its row will say why
            self.found[folder] = HandIn(folder, folder, (), ())
            return
        code = {entry: [one for one in found if self._is_students(one)] for entry, found in files.items()}
        code = {entry: found for entry, found in code.items() if found}
        imports = {entry: set().union(*map(self._imports, found)) for entry, found in code.items()}
        imported = {one for one in code if any(one.stem in imports[other] for other in code if other != one)}
        tied = imported | {one for one in code if imports[one] & {other.stem for other in imported}}
        if not self._holds_a_class(code, imported, tied, is_all):
            every = tuple(one for found in files.values() for one in found)
            self.found[folder] = HandIn(folder, folder, tuple(filter(self._is_students, every)), every)
            if self._steps_in(list(self.found[folder].code)):  # the rest may be another student's after all
                self.others += [one for one in code if one not in tied and not self._steps_in(code[one])]
            return
        for entry, found in files.items():
            students = [one for one in found if one.resolve() not in self._lecturers]
            if entry.is_dir() and (students or not found):
                self.add_folder(entry, inside)
            elif entry in code and (entry not in imported or self._steps(entry)):
                self.add_file(entry)
            else:
                self.others += students

    def _is_students(self, path: Path) -> bool:
        return is_code(path) and (not path.exists() or path.resolve() not in self._lecturers)

    def _steps_in(self, files: list[Path]) -> set[str]:
        return set().union(*map(self._steps, files))

    def _holds_a_class(
        self, code: dict[Path, list[Path]], imported: set[Path], tied: set[Path], is_all: bool
    ) -> bool:
        """Whether a folder holds several students. `code` has the code of each of its entries."""
        loose = code.keys() - tied
        if loose and all(entry.is_dir() for entry in code):
            return True
        for one, other in combinations(code.keys() - imported, 2):
            # A notebook's export has its stem, and is no rival.
            if one.stem != other.stem and self._steps_in(code[one]) & self._steps_in(code[other]):
                return True
        are_named_as_steps = all(any(names_for(step, [one.stem]) for step in STEPS) for one in loose)
        return is_all and not (len(code) > 1 and are_named_as_steps)


def _imports(path: Path) -> set[str]:
    """The words in a file's imports, among which are the names of the modules."""
    statements = ("".join(groups) for groups in IMPORTED.findall(text_of(path)))
    return {word for statement in statements for word in re.findall(r"[\w-]+", statement.partition("#")[0])}
