"""One hand-in, in a process of its own: python -m emviz.marking.hand_in FILES ASSIGNMENT RESULT REACHED"""

import json
import os
import sys
from collections.abc import Mapping
from inspect import isclass
from pathlib import Path
from types import ModuleType
from typing import Any

from ..homework import Report, check
from ..homework.names import functions_in, gives_log_l, names_for, steps_among
from ..homework.source import file_of
from .assignment import Assignment
from .gathering import steps_in, text_of
from .running import PACKAGE, Runner

STUDENT = "student"  # the module that an adapter imports


def mark(paths: list[Path], assignment: Assignment, reached: Path) -> dict[str, Any]:
    """A hand-in's row of the table. The file `reached` says how far it has got, in case it is stopped."""
    runner = Runner(reached)
    wanted = ({"log_likelihood": None} if assignment.takes_log_l else {}) | assignment.steps
    modules = _modules(runner, paths, assignment, wanted)
    reached.write_text(f"the check of {' and '.join(assignment.steps)}", "utf-8")
    courses = {Path(name).name for name in assignment.course_files} - {path.name for path in paths}
    functions = [pair for module in modules for pair in functions_in(vars(module))]
    own = [(name, function) for name, function in functions if file_of(function) not in courses]
    found = steps_among(own, wanted, assignment.variant)
    advice = []
    is_unasked = "log_likelihood" in found.keys() - assignment.steps.keys()
    if is_unasked and not gives_log_l(found["log_likelihood"], assignment.variant):
        advice.append("its function for log L is not checked, since it gives no number from a mixture")
        del found["log_likelihood"]

    report = check(**found, **assignment.variant) if found else Report(())
    missing = [_missing(step, name, modules) for step, name in assignment.steps.items() if step not in found]
    passed = report.passed and not missing
    lead = [*runner.unread[:2], *missing, report.lead, *runner.skipped[:2]]
    if not (assignment.adapter or all(finding.has_answered for finding in report.findings)):
        lead.append("If the course's convention has been misread, write an --adapter.")
    files = ", ".join(dict.fromkeys(map(file_of, found.values())))
    return {
        "passed": passed,
        "mistakes": "; ".join(report.mistakes),
        "lead": "" if passed else " ".join(filter(None, lead)),
        "advice": "; ".join([*report.advice, *advice]),
        "reading": f"in {files}: {report.reading}" if files and len(paths) > 1 else report.reading,
    }


def _modules(
    runner: Runner, paths: list[Path], assignment: Assignment, wanted: Mapping[str, str | None]
) -> list[ModuleType]:
    """Run the files that define the steps, or all if that cannot be told. An adapter takes their place."""
    runner.open_folder(Path.cwd())
    defined = {path: steps_in(text_of(path), wanted) for path in paths}
    has_all = assignment.steps.keys() <= set().union(*defined.values())
    modules = [runner.module(path) for path in paths if defined[path] or not has_all]
    if not assignment.adapter:
        return modules
    student = sys.modules[STUDENT] = ModuleType(STUDENT)
    for module in modules:
        vars(student).update({name: one for name, one in vars(module).items() if not name.startswith("__")})
    return [runner.module(Path(assignment.adapter))]


def _missing(step: str, name: str | None, modules: list[ModuleType]) -> str:
    """A sentence that says a step is missing, and what to do if it is there as a method."""
    for module in modules:
        for kind in filter(isclass, vars(module).values()):
            methods = names_for(step, vars(kind)) if kind.__module__.startswith(PACKAGE) else []
            if methods:
                method = f"{kind.__name__}.{methods[0]}"
                return f"No function {step} was found, only {method}; a class needs --adapter."
    flag = "" if name else f"; if it has another name, give --{step.replace('_', '-')}"
    return f"No function {name or step} was found{flag}."


def main(files: str, assignment: str, result: str, reached: str) -> None:
    try:
        row = mark(list(map(Path, json.loads(files))), Assignment(**json.loads(assignment)), Path(reached))
    except BaseException as error:
        row = {"passed": False, "lead": f"It could not be checked: {type(error).__name__}: {error}"}
    Path(result).write_text(json.dumps(row), "ascii")
    os._exit(0)  # without waiting for any thread that it has left running


if __name__ == "__main__":
    main(*sys.argv[1:])
