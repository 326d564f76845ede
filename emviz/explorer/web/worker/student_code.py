"""What a student writes in the page's editor: checked, and run on the data on screen."""

import ast
import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

import numpy as np

from ....engine import METHODS
from ....engine.densities import takes_trials
from ....fitting import fit
from ....homework import check
from ....homework.names import SPELLINGS, STEPS, functions_in, gives_log_l, steps_among
from ....homework.report import Finding
from ....language import say
from ....results import Run
from ...calls import Given
from ...state import State

FILE = "<editor>"
MOST_PRINTED = 4000  # characters
MOST_ITERATIONS = 200
MOST_KEPT = 5_000_000  # responsibilities, since every g of a student's run is kept

Findings = list[tuple[str, list[str]]]  # each is its kind ("right", "wrong" or "open") and its lines


class _Printer(io.TextIOBase):
    """Passes on what is printed at once, since the code may never end; and for that reason, only so much."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self._show = show
        self._room = MOST_PRINTED

    def write(self, text: str) -> int:
        shown = text[: self._room]
        if shown:
            self._room -= len(shown)
            self._show(shown)
        return len(text)


def try_out(text: str, state: State, show: Callable[[str], object]) -> tuple[Findings, Run | None]:
    """Check a student's steps and run them. Return what was found, and the run if there is one.

    The engine's step stands in for one that is missing or has a gap. `show` gets what is printed.
    """
    findings: Findings = []
    lang = state.look.lang
    printer = cast(TextIO, _Printer(show))
    with redirect_stdout(printer), redirect_stderr(printer), np.errstate():  # which undoes their np.seterr
        try:
            variant = _variant(state)
            to_check: dict[str, Any] = variant | {"d": 1 if state.run.mixture.d == 1 else None}
            steps = steps_among(_finished(text), dict.fromkeys(SPELLINGS), to_check)
            if "log_likelihood" in steps and not gives_log_l(steps["log_likelihood"], to_check):
                del steps["log_likelihood"]
            found = {one.step: one for one in check(**steps, **to_check).findings} if steps else {}
            findings += [_worded(name, found.get(name), lang) for name in dict.fromkeys((*STEPS, *found))]
            to_run = {name: steps[name] for name in STEPS if name in steps}
            run = _run(to_run | variant, state) if to_run else None
        except (Exception, SystemExit, KeyboardInterrupt) as error:  # whatever their code raises
            return [*findings, ("wrong", _failure(error, lang))], None
    if run and run.error and all(kind != "wrong" for kind, _ in findings):
        findings.append(("open", [say(lang, "page.editor.singular")]))
    return findings, run


def _finished(text: str) -> list[tuple[str, Any]]:
    """Run the editor's text, and return the functions that it has finished, with their names."""
    tree = ast.parse(text, FILE)
    names: dict[str, Any] = {"__name__": "__main__"}
    linecache.cache[FILE] = (len(text), None, text.splitlines(keepends=True), FILE)  # for a traceback's lines
    exec(compile(tree, FILE, "exec"), names)
    unfinished = {node.name for node in tree.body if isinstance(node, ast.FunctionDef) and _has_gap(node)}
    return [(name, function) for name, function in functions_in(names) if name not in unfinished]


def _variant(state: State) -> dict[str, Any]:
    """The variant of EM on screen, as options of `check` and of `fit`."""
    density = state.run.mixture.density
    if not density.has_covariances:
        return {"density": density.name, "trials": density.trials if takes_trials(density.name) else None}
    is_k_means = METHODS[state.run[-1].method].equal_spheres
    return {"density": density.name, "family": "VVV" if is_k_means else state.run[-1].family}


def _has_gap(function: ast.FunctionDef) -> bool:
    """Whether `...` stands for a whole value. As an index, it is numpy's."""
    values = (
        node.value for node in ast.walk(function) if isinstance(node, ast.Assign | ast.Return | ast.Expr)
    )
    return any(isinstance(value, ast.Constant) and value.value is ... for value in values)


def _run(options: dict[str, Any], state: State) -> Run:
    """Fit with a student's steps, from any dragged means, or else from a start that has far to go."""
    data = state.run.data
    mixture = state.run.mixture
    k = mixture.k
    values = state.on_screen().values
    dragged = values["algorithm"] == "basic" and isinstance(values["start"], Given)
    far = "article" if mixture.density.has_covariances else "random"
    start = values["start"].value if dragged and not mixture.noise else far
    most = max(1, min(MOST_ITERATIONS, MOST_KEPT // (len(data) * k)))
    return fit(data, k, start=start, seed=values["seed"], max_iter=most, **options)


def _worded(step: str, finding: Finding | None, lang: str) -> tuple[str, list[str]]:
    """How a step has fared, as its kind and its lines. An unfinished step has no finding."""
    if finding is None:
        return "open", [say(lang, "page.editor.open", step=step)]
    kind = "wrong" if finding.difference else "right"
    mistakes = [say(lang, "check.mistake", what=say(lang, f"mistake.{name}")) for name in finding.mistakes]
    advice = [say(lang, "check.advice", what=say(lang, f"advice.{name}")) for name in finding.advice]
    lines = [
        say(lang, f"page.editor.{kind}", step=step),
        finding.reading and say(lang, "check.reading", how=finding.reading),
        *mistakes,
        finding.difference,
        *finding.lead,
        *advice,
    ]
    return kind, [line for line in lines if line]


def _failure(error: BaseException, lang: str) -> list[str]:
    """Two lines on an exception: where in the editor it was raised, and what it says."""
    if isinstance(error, SyntaxError):
        line = error.lineno
        message = error.msg
    else:
        calls = [call for call in traceback.extract_tb(error.__traceback__) if call.filename == FILE]
        line = calls[-1].lineno if calls else None
        message = str(error)
    where = say(lang, "page.editor.line", line=line) if line else say(lang, "page.editor.failed")
    return [where, f"{type(error).__name__}: {message}"]
