"""One hand-in, in a process of its own: python -m emviz.marking.hand_in FILE OPTIONS RESULT REACHED"""

import ast
import json
import linecache
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import decode_source
from inspect import isclass
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import Mock

from ..homework import Report, check
from ..homework.calling import own_frames

MODULE = "hand_in"
CELL_MAGIC = re.compile(r"\A\s*%%.*")  # such as %%time, under which the cell is still Python


def mark(path: Path, steps: list[str], options: dict[str, Any], reached: Path) -> dict[str, Any]:
    """A hand-in's row of the table. The file `reached` says how far it has got, in case it is stopped."""
    names, unread, skipped = _definitions(path, reached)
    found = {name: names[name] for name in steps if callable(names.get(name))}
    reached.write_text(f"the check of {' and '.join(found)}", "utf-8")
    report = check(**found, **options) if found else Report(())
    missing = [_missing(name, names) for name in steps if name not in found]
    passed = report.passed and not missing
    lead = [] if passed else [*unread[:2], *missing, report.lead, *skipped[:2]]
    return {
        "passed": passed,
        "mistakes": "; ".join(report.mistakes),
        "lead": " ".join(filter(None, lead)),
        "advice": "; ".join(report.advice),
    }


def _missing(step: str, names: dict[str, Any]) -> str:
    """A sentence that says a step is missing, and names any function or method that is nearly it."""
    own = {name: value for name, value in names.items() if getattr(value, "__module__", "") == MODULE}
    methods = [f"{name}.{one}" for name, value in own.items() if isclass(value) for one in vars(value)]
    near = [name for name in (*own, *methods) if step.replace("_", "") in name.lower().replace("_", "")]
    only = f", only {near[0]}" if near else ""
    return f"No function {step} was found{only}."


def _definitions(path: Path, reached: Path) -> tuple[dict[str, Any], list[str], list[str]]:
    """What a hand-in defines, why any of it could not be read, and why any statements were passed over.

    A statement that fails, as when it reads a data file that is not here, does not stop those after it.
    """
    module = ModuleType(MODULE)
    sys.modules[MODULE] = module
    vars(module).update(__file__=str(path), get_ipython=Mock)  # so that IPython's commands do nothing
    unread = []
    skipped = []
    for name, source in _sources(path):
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        try:
            statements = _parsed(source, name).body
        except (SyntaxError, ValueError) as error:
            unread.append(f"Not run: {type(error).__name__}: {error}.")
            continue
        futures = [
            one for one in statements if isinstance(one, ast.ImportFrom) and one.module == "__future__"
        ]
        for statement in statements:
            reached.write_text(f"line {statement.lineno} of {name}", "utf-8", "replace")
            try:
                exec(compile(ast.Module([*futures, statement], []), name, "exec"), vars(module))
            except BaseException as error:
                where = "; ".join(own_frames(error)).removeprefix("in <module>, ")
                skipped.append(f"Passed over in {name}, {where}: {type(error).__name__}: {error}.")
    return vars(module), unread, skipped


def _sources(path: Path) -> Iterator[tuple[str, str]]:
    """A script, or each cell of code in a notebook, under a name."""
    if path.suffix.lower() == ".py":
        yield path.name, decode_source(path.read_bytes())
        return
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (ValueError, LookupError, TypeError):
        raise ValueError("it is empty, damaged, or no notebook of Jupyter's format 4") from None
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code":
            yield f"cell {number}", "".join(cell["source"])


def _parsed(source: str, name: str) -> ast.Module:
    """The syntax tree of some Python, which may have IPython's commands in it."""
    try:
        return ast.parse(source, name)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        return ast.parse(TransformerManager().transform_cell(CELL_MAGIC.sub("pass", source)), name)


def main(file: str, options: str, result: str, reached: str) -> None:
    given = json.loads(options)
    try:
        row = mark(Path(file), given.pop("steps"), given, Path(reached))
    except BaseException as error:
        row = {"passed": False, "lead": f"It could not be checked: {type(error).__name__}: {error}"}
    Path(result).write_text(json.dumps(row), "ascii")
    os._exit(0)  # without waiting for any thread that it has left running


if __name__ == "__main__":
    main(*sys.argv[1:])
