"""Calling a student's step. Whatever goes wrong is a StepError, which can say where."""

import ast
import io
import traceback
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from types import FrameType
from typing import Any

import numpy as np

from .source import is_own, statements_in

MOST_FRAMES = 6
MOST_SHAPES = 8
OF_SHAPES = (ValueError, IndexError, TypeError)  # what numpy raises when shapes do not go together


class StepError(Exception):
    """A student's step has failed, or given what nothing can be done with."""

    @property
    def place(self) -> object:
        """What two errors have in common if they have come from the same lines."""
        if self.__cause__ is None:
            return str(self)
        return tuple((frame.f_code, line) for frame, line in _own(self.__cause__))

    def where(self) -> list[str]:
        """The student's lines that led to it, outermost first; and the shapes on the last of them."""
        if self.__cause__ is None:
            return []
        return [*own_frames(self.__cause__), *_shapes_at(self.__cause__)]


class ShapeError(StepError):
    """A student's step has given something of the wrong shape or type."""

    def __init__(self, message: str, part: str = "", values: Any = None) -> None:
        super().__init__(message)
        self.part = part
        self.values = values


@contextmanager
def calling(name: str, *, warnings_raise: bool = False) -> Iterator[None]:
    """Whatever the student's code raises meanwhile becomes a StepError. Its `np.seterr` is undone."""
    # numpy's warnings are hidden, since the NaN that they come with is reported instead.
    errors = np.errstate(all="raise" if warnings_raise else "ignore", under="ignore")
    try:
        with errors, warnings.catch_warnings(action="ignore"):
            yield
    except (Exception, SystemExit) as error:
        frames = _own(error)
        where = f" in {frames[-1][0].f_code.co_name}, line {frames[-1][1]}" if frames else ""
        message = ""
        with suppress(Exception):  # an exception may fail to say what it is
            message = str(error)
        raise StepError(f"{name} raised {type(error).__name__}{where}: {message}") from error


def silence() -> AbstractContextManager[object]:
    """Hide what a student's step prints."""
    return redirect_stdout(io.StringIO())


def own_frames(error: BaseException) -> list[str]:
    """The lines of the student's code that led to an error, down into their helper functions."""
    lines = []
    for call in traceback.StackSummary.extract(iter(_own(error))):
        where = f"in {call.name}, line {call.lineno}"
        lines.append(f"{where}: {call.line}" if call.line else where)
    if len(lines) > MOST_FRAMES:
        return [*lines[:2], "…", *lines[-3:]]
    return lines


def _own(error: BaseException) -> list[tuple[FrameType, int]]:
    calls = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in calls if is_own(frame.f_code.co_filename)]


def _shapes_at(error: BaseException) -> list[str]:
    """A line with the shapes of the variables in the statement that has failed, if shapes may be why."""
    frames = _own(error)
    if not frames or not isinstance(error, OF_SHAPES):
        return []
    frame, line = frames[-1]
    statements = [
        node
        for top in statements_in(frame.f_code.co_filename)
        for node in ast.walk(top)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    shapes = {}
    for text in _variables(statements[-1]) if statements else ():  # the last is the innermost
        with suppress(Exception):  # as of a variable that has no value yet
            shapes[text] = _shape_in_words(eval(text, frame.f_globals, frame.f_locals))
    said = [f"{text} is {shape}" for text, shape in shapes.items() if shape]
    return [f"On that line, {'; '.join(said[:MOST_SHAPES])}."] if said else []


def _variables(node: ast.AST) -> Iterator[str]:
    """The variables in a statement, each also with its indices and attributes, but never with a call."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt):  # the body of a loop is another statement
            yield from _variables(child)
    is_variable = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    if is_variable and not any(isinstance(part, ast.Call) for part in ast.walk(node)):
        yield ast.unparse(node)


def _shape_in_words(value: Any) -> str:
    if isinstance(value, np.ndarray | np.floating):
        return str(value.shape) if value.ndim else "a number"
    if isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], int):  # so no shape
        return "a pair"
    return f"a list of {len(value)}" if isinstance(value, list) else ""
