"""Running a student's files, statement by statement.

A statement that fails, as when it reads a data file that is not here, does not stop those after it.
"""

import ast
import linecache
import re
import sys
from collections.abc import Iterator
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from unittest.mock import Mock

from ..homework.calling import own_frames
from .gathering import cells_of

PACKAGE = "hand_in"
CELL_MAGIC = re.compile(r"\A\s*%%.*")  # such as %%time, under which the cell is still Python
PYLAB = re.compile(r"^%pylab\b.*", re.M)


class Runner:
    """Runs files, and those that they import from their own folder, and notes what went wrong."""

    def __init__(self, reached: Path) -> None:
        self.unread: list[str] = []  # why a file or a cell could not be read
        self.skipped: list[str] = []  # why a statement was passed over
        self._reached = reached  # says how far it has got, in case it is stopped
        self._package = sys.modules[PACKAGE] = ModuleType(PACKAGE)  # so that `from .model import` works
        self._package.__path__ = []

    def open_folder(self, folder: Path) -> None:
        """From now on, the files in a folder can be imported, before any others."""
        run = self._run

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                run(module, Path(self.path))

        name = str(folder.absolute())
        sys.path.insert(0, name)
        self._package.__path__.insert(0, name)
        sys.path_importer_cache[name] = FileFinder(name, (Loader, SOURCE_SUFFIXES))

    def module(self, path: Path) -> ModuleType:
        """What a script or a notebook defines."""
        self.open_folder(path.parent)
        module = ModuleType(f"{PACKAGE}.file_{len(sys.modules)}")
        sys.modules[module.__name__] = module
        vars(module).update(__file__=str(path.absolute()), __package__=PACKAGE)
        self._run(module, path)
        return module

    def _run(self, module: ModuleType, path: Path) -> None:
        vars(module).update(get_ipython=Mock)  # so that IPython's commands do nothing
        for name, source in _sources(path):
            try:
                source = _as_python(source)
                statements = ast.parse(source, name).body
            except (SyntaxError, ValueError) as error:
                self.unread.append(f"Not run: {type(error).__name__}: {error}.")
                continue
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            futures = [
                one for one in statements if isinstance(one, ast.ImportFrom) and one.module == "__future__"
            ]
            for statement in (one for whole in statements for one in _one_by_one(whole)):
                self._reached.write_text(f"line {statement.lineno} of {name}", "utf-8", "replace")
                try:
                    exec(compile(ast.Module([*futures, statement], []), name, "exec"), vars(module))
                except BaseException as error:
                    where = "; ".join(own_frames(error)).removeprefix("in <module>, ")
                    self.skipped.append(f"Passed over in {name}, {where}: {type(error).__name__}: {error}.")


def _one_by_one(statement: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a library that is not here does not take the others along."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([name]), statement) for name in statement.names]


def _sources(path: Path) -> Iterator[tuple[str, str]]:
    """A script, or each cell of code in a notebook, under a name."""
    path = path.absolute()
    name = path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
    if path.suffix.lower() == ".py":
        yield name, decode_source(path.read_bytes())
    else:
        yield from ((f"cell {number} of {name}", text) for number, text in cells_of(path))


def _as_python(source: str) -> str:
    """Some Python, with any of IPython's commands in it turned into calls."""
    try:
        ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        return TransformerManager().transform_cell(
            PYLAB.sub("from pylab import *", CELL_MAGIC.sub("pass", source))
        )
    return source
