"""One hand-in, in a process of its own: python -m emviz.marking.hand_in FILE OPTIONS RESULT"""

import ast
import json
import linecache
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from ..homework import check
from ..homework.calling import own_frames

MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.M)  # a line for IPython or the shell


def mark(path: Path, steps: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """Its row of the table."""
    names, skipped = _definitions(path)
    found = {name: names[name] for name in steps if callable(names.get(name))}
    report = check(**found, **options) if found else None
    missing = [f"It defines no function {name}." for name in steps if name not in found]
    passed = bool(report) and not missing
    lead = [*missing, "" if report is None else report.lead, *(() if passed else skipped[:2])]
    return {
        "passed": passed,
        "mistakes": "" if report is None else "; ".join(report.mistakes),
        "lead": " ".join(filter(None, lead)),
        "advice": "" if report is None else "; ".join(report.advice),
    }


def _definitions(path: Path) -> tuple[dict[str, Any], list[str]]:
    """What its code defines, and why any statements were passed over.

    One that fails, as when it reads a data file that is not here, does not stop those after it.
    """
    module = sys.modules["hand_in"] = ModuleType("hand_in")
    module.__file__, skipped = str(path), []
    for name, source in _sources(path):
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        try:
            statements = _parsed(source, name).body
        except (SyntaxError, ValueError) as error:
            skipped.append(f"Not run: {type(error).__name__}: {error}.")
            continue
        futures = [
            one for one in statements if isinstance(one, ast.ImportFrom) and one.module == "__future__"
        ]
        for statement in statements:
            try:
                exec(compile(ast.Module([*futures, statement], []), name, "exec"), vars(module))
            except BaseException as error:
                where = "; ".join(own_frames(error)).removeprefix("in <module>, ")
                skipped.append(f"Passed over in {name}, {where}: {type(error).__name__}: {error}.")
    return vars(module), skipped


def _sources(path: Path) -> Iterator[tuple[str, str]]:
    """A script, or each cell of code in a notebook, under a name."""
    if path.suffix.lower() == ".py":
        yield path.name, decode_source(path.read_bytes())
        return
    for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
        if cell["cell_type"] == "code":
            yield f"cell {number}", "".join(cell["source"])


def _parsed(source: str, name: str) -> ast.Module:
    try:
        return ast.parse(source, name)
    except SyntaxError:
        return ast.parse(MAGIC.sub(r"\1pass", source), name)


def main(file: str, options: str, result: str) -> None:
    given = json.loads(options)
    try:
        row = mark(Path(file), given.pop("steps"), given)
    except BaseException as error:
        row = {"passed": False, "lead": f"It could not be checked: {type(error).__name__}: {error}"}
    Path(result).write_text(json.dumps(row), "ascii")
    os._exit(0)  # without waiting for any thread that it has left running


if __name__ == "__main__":
    main(*sys.argv[1:])
