"""Calling a student's step, and reading what it gives. Whatever goes wrong is a StepError."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..engine import Density, Family, Mixture
from ..engine.arrays import Array, frozen
from ..engine.assumptions import PARTS
from ..engine.families.catalogue import EQUAL, IDENTITY
from ..results.public_mixture import MismatchError, is_mixture

Step = Callable[..., Any]
SHAPES = {"weights": "(k,)", "means": "(k, d)", "covariances": "(k, d, d)"}
MOST_FRAMES = 6
# Where code is not the student's.
LIBRARIES = (str(Path(__file__).parent.parent / "_")[:-1], str(Path(traceback.__file__).parent / "_")[:-1])


class StepError(Exception):
    """A student's step has failed, or given what nothing can be done with."""

    def __init__(self, message: str, frames: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.frames = frames  # of the student's own code, outermost first


class ShapeError(StepError):
    """What it gave has the wrong shape or type."""

    def __init__(self, message: str, part: str = "", shape: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.part = part
        self.shape = shape


def own_frames(error: BaseException) -> list[str]:
    """The lines of the student's code that led to an error, down into their helper functions."""
    calls = [
        call
        for call in traceback.extract_tb(error.__traceback__)
        if not call.filename.startswith((*LIBRARIES, "<frozen")) and "site-packages" not in call.filename
    ]
    lines = [f"in {call.name}, line {call.lineno}{f': {call.line}' if call.line else ''}" for call in calls]
    return lines if len(lines) <= MOST_FRAMES else [*lines[:2], "…", *lines[3 - MOST_FRAMES :]]


def takes(step: Step, count: int) -> bool:
    """Whether a function can be called with so many arguments, as far as can be told."""
    try:
        inspect.signature(step).bind(*range(count))
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # it has no signature
    return True


def takes_parts(e_step: Step) -> bool:
    """Whether an E-step takes the mixture as its three parts, as the one in textbook.py does."""
    return takes(e_step, 4) and not takes(e_step, 2)


def numbers_from(e_step: Step, points: Array, mixture: Mixture) -> Array:
    """A copy of what an E-step gives, of any shape."""
    given = [part.copy() for part in mixture.parts] if takes_parts(e_step) else [mixture]
    result = _call("e_step", e_step, points.copy(), *given)
    try:
        if result is None or np.iscomplexobj(result):
            raise TypeError
        return frozen(result)
    except (TypeError, ValueError):
        raise ShapeError(f"e_step must return g, an array of real numbers, not {_kind(result)}") from None


def check_g(g: Array, points: Array, mixture: Mixture) -> Array:
    """g, if it is (m, k)."""
    if g.shape != (wanted := (len(points), mixture.k)):
        raise ShapeError(f"e_step gave g of shape {g.shape}, not (m, k) = {wanted}", "g", g.shape)
    return g


def mixture_from(
    m_step: Step, points: Array, g: Array, density: Density, family: Family | None = None
) -> Mixture:
    """What an M-step gives: a Mixture, or its parts. Those of a family may be in scikit-learn's shapes."""
    k = g.shape[1]
    d = points.shape[1]
    try:
        result = _call("m_step", m_step, points.copy(), g.copy())
    except StepError as error:
        if isinstance(error.__cause__, MismatchError):
            _parts(error.__cause__.args, k, d, density, None)
        raise
    parts = Mixture.of(result).parts if is_mixture(result) else result
    if not (isinstance(parts, tuple | list) and 2 + density.has_covariances <= len(parts) <= 3):
        raise ShapeError(f"m_step must return Mixture(weights, means, covariances), not {_kind(result)}")
    weights, means, *sigma = _parts(parts, k, d, density, family)
    return Mixture(weights, means, sigma[0] if sigma else None, density)


def _parts(given: Sequence[Any], k: int, d: int, density: Density, family: Family | None) -> list[Array]:
    parts = []
    for name, values, wanted in zip(
        PARTS[: 2 + density.has_covariances], given, ((k,), (k, d), (k, d, d)), strict=False
    ):
        try:
            if values is None or np.iscomplexobj(values):
                raise TypeError
            part = frozen(values)
        except (TypeError, ValueError):
            raise ShapeError(
                f"m_step gave {name} that are no array of real numbers, of shape {SHAPES[name]}"
            ) from None
        part = _as_matrices(part, k, d, family) if name == "covariances" and family else part
        if part.shape != wanted and not (d == 1 and name != "weights" and part.shape in ((k,), (k, 1))):
            message = f"m_step gave {name} of shape {part.shape}, not {SHAPES[name]} = {wanted}"
            raise ShapeError(message, name, part.shape)
        parts.append(part.reshape(wanted))
    return parts


def _as_matrices(sigma: Array, k: int, d: int, family: Family) -> Array:
    """From one number for a sphere, a row for a diagonal, or one of anything for all the components."""
    each = () if family.spherical else (d,) if family.orientation is IDENTITY else (d, d)
    shared = {family.volume, family.shape, family.orientation} <= {EQUAL, IDENTITY}
    if shared and sigma.shape in (each, (d, d), *([()] if d == 1 else [])):
        sigma = np.array([sigma] * k)
    return sigma.reshape(k, -1, 1) * np.eye(d) if len(each) < 2 and sigma.shape == (k, *each) else sigma


def _call(name: str, step: Step, *arguments: Any) -> Any:
    try:
        with warnings.catch_warnings(
            action="ignore", category=RuntimeWarning
        ):  # their NaN is reported instead
            return step(*arguments)
    except (Exception, SystemExit) as error:
        frames = own_frames(error)
        where = f" {frames[-1].partition(':')[0]}" if frames else ""
        raise StepError(f"{name} raised {type(error).__name__}{where}: {error}", frames) from error


def _kind(value: Any) -> str:
    return "None; is `return` missing?" if value is None else f"this {type(value).__name__}"
