"""The text of a student's functions, where Python still has it. It tells what a signature cannot."""

import ast
import inspect
import linecache
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

Step = Callable[..., Any]
# The folders whose code is not the student's: emviz, and Python's own library.
LIBRARIES = (f"{Path(__file__).parent.parent}{os.sep}", f"{Path(ast.__file__).parent}{os.sep}", "<frozen")
MOST_HELPERS = 20


class Source(NamedTuple):
    """A function and its syntax tree."""

    function: Any  # a FunctionType, which mypy would take for a method
    tree: ast.FunctionDef | ast.Lambda
    statement: ast.stmt  # the one at the top level of its file that holds it


def is_own(filename: str) -> bool:
    """Whether a file is the student's, and no library's."""
    return not filename.startswith(LIBRARIES) and "site-packages" not in filename


def statements_in(filename: str) -> list[ast.stmt]:
    """The statements at the top level of a file or a cell; none if its text is gone."""
    return _parsed("".join(linecache.getlines(filename)))


@lru_cache(maxsize=8)
def _parsed(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except (SyntaxError, ValueError):
        return []


def function_of(step: Step) -> FunctionType | None:
    """The student's function behind a step, which may be a method, a partial or decorated."""
    step = inspect.unwrap(step.func if isinstance(step, partial) else step)
    function = getattr(step, "__func__", step)
    return function if isinstance(function, FunctionType) and is_own(function.__code__.co_filename) else None


def file_of(step: Step) -> str:
    """The name of the student's file or cell that has a step, or ""."""
    function = function_of(step)
    return function.__code__.co_filename if function else ""


def source_of(step: Step) -> Source | None:
    """The source of a step, if it can be found."""
    function = function_of(step)
    if function is None:
        return None
    code = function.__code__
    found = [
        Source(function, node, statement)
        for statement in statements_in(code.co_filename)
        if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _first_line(node) == code.co_firstlineno
    ]
    return found[0] if len(found) == 1 else None


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Some compiled code, and that of all the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def in_reach(function: FunctionType) -> dict[str, Any]:
    """What a function can use by name, in its own file and in the student's modules that this imports."""
    names = dict(function.__globals__)
    for value in function.__globals__.values():
        if isinstance(value, ModuleType) and is_own(vars(value).get("__file__") or LIBRARIES[0]):
            names = vars(value) | names
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is empty
            names[name] = cell.cell_contents
    return names


def with_helpers(step: Step) -> list[Source]:
    """The source of a step, and of the student's functions that it calls, however indirectly."""
    first = function_of(step)
    functions = [first] if first else []
    for function in functions:  # which grows on the way
        names = {name for code in codes_in(function.__code__) for name in code.co_names + code.co_freevars}
        for name, value in in_reach(function).items():
            helper = function_of(value) if name in names and isinstance(value, FunctionType) else None
            if helper and helper not in functions and len(functions) < MOST_HELPERS:
                functions.append(helper)
    return [source for source in map(source_of, functions) if source]


def names_returned(step: Step) -> list[str]:
    """The variables in a step's last `return`, with "" for whatever is no variable."""
    source = source_of(step)
    if source is None or isinstance(source.tree, ast.Lambda):
        return []
    last = source.tree.body[-1]
    if not isinstance(last, ast.Return):
        return []
    values = last.value.elts if isinstance(last.value, ast.Tuple | ast.List) else [last.value]
    return [value.id if isinstance(value, ast.Name) else "" for value in values]


def parts_used(sources: list[Source], parameter: str) -> tuple[list[str], list[str], list[str]]:
    """What some code takes out of a parameter: its attributes, its keys, and the names it is unpacked to."""
    attributes = []
    keys = []
    unpacked: list[str] = []
    for node in (node for source in sources for node in ast.walk(source.tree)):
        match node:
            case ast.Attribute(ast.Name(name), attribute) if name == parameter:
                attributes.append(attribute)
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))) if name == parameter:
                keys.append(key)
            case ast.Assign([ast.Tuple(targets)], ast.Name(name)) if name == parameter:
                unpacked = [ast.unparse(target) for target in targets]
    return list(dict.fromkeys(attributes)), list(dict.fromkeys(keys)), unpacked
