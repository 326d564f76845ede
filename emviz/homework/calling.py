"""Calling a student's step, and reading what it gives. Whatever goes wrong is a StepError."""

import inspect
import os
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
# The folders whose code is not the student's: emviz, and Python's own library.
LIBRARIES = (f"{Path(__file__).parent.parent}{os.sep}", f"{Path(traceback.__file__).parent}{os.sep}")


class StepError(Exception):
    """A student's step has failed, or given what nothing can be done with."""

    def __init__(self, message: str, frames: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.frames = frames  # of the student's own code, outermost first


class ShapeError(StepError):
    """A student's step has given something of the wrong shape or type."""

    def __init__(self, message: str, part: str = "", shape: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.part = part
        self.shape = shape


def own_frames(error: BaseException) -> list[str]:
    """The lines of the student's code that led to an error, down into their helper functions."""
    lines = []
    for call in traceback.extract_tb(error.__traceback__):
        if call.filename.startswith((*LIBRARIES, "<frozen")) or "site-packages" in call.filename:
            continue
        where = f"in {call.name}, line {call.lineno}"
        lines.append(f"{where}: {call.line}" if call.line else where)
    if len(lines) > MOST_FRAMES:
        return [*lines[:2], "…", *lines[-3:]]
    return lines


def takes(step: Step, count: int) -> bool:
    """Whether a function can be called with so many arguments, as far as can be told."""
    try:
        inspect.signature(step).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # it has no signature
        return True
    return True


def takes_parts(e_step: Step) -> bool:
    """Whether an E-step takes the mixture as its three parts, as the one in textbook.py does."""
    return takes(e_step, 4) and not takes(e_step, 2)


def numbers_from(e_step: Step, points: Array, mixture: Mixture) -> Array:
    """A copy of what an E-step gives, of any shape."""
    given = [part.copy() for part in mixture.parts] if takes_parts(e_step) else [mixture]
    result = _call("e_step", e_step, points.copy(), *given)
    g = _real_array(result)
    if g is None:
        raise ShapeError(f"e_step must return g, an array of real numbers, not {_kind(result)}")
    return g


def check_g(g: Array, points: Array, mixture: Mixture) -> Array:
    """Return g if its shape is (m, k), and otherwise raise a ShapeError."""
    wanted = (len(points), mixture.k)
    if g.shape != wanted:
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
        if isinstance(error.__cause__, MismatchError):  # Mixture refused the parts; say which one is wrong
            _parts(error.__cause__.args, k, d, density, None)
        raise
    parts = Mixture.of(result).parts if is_mixture(result) else result
    if not (isinstance(parts, tuple | list) and len(parts_of(density)) <= len(parts) <= 3):
        raise ShapeError(f"m_step must return Mixture(weights, means, covariances), not {_kind(result)}")
    weights, means, *sigma = _parts(parts, k, d, density, family)
    return Mixture(weights, means, sigma[0] if sigma else None, density)


def parts_of(density: Density) -> Sequence[str]:
    """The names of the parts that a mixture of this density has."""
    return PARTS if density.has_covariances else ("weights", "means")


def _parts(given: Sequence[Any], k: int, d: int, density: Density, family: Family | None) -> list[Array]:
    """The parts that an M-step gave, as arrays of the engine's shapes."""
    shapes = {"weights": (k,), "means": (k, d), "covariances": (k, d, d)}
    parts = []
    for name, values in zip(parts_of(density), given, strict=False):
        part = _real_array(values)
        if part is None:
            raise ShapeError(f"m_step gave {name} that are no array of real numbers, of shape {SHAPES[name]}")
        if name == "covariances" and family:
            part = _as_matrices(part, k, d, family)
        wanted = shapes[name]
        may_be_flat = d == 1 and name != "weights"
        if part.shape != wanted and not (may_be_flat and part.shape in ((k,), (k, 1))):
            message = f"m_step gave {name} of shape {part.shape}, not {SHAPES[name]} = {wanted}"
            raise ShapeError(message, name, part.shape)
        parts.append(part.reshape(wanted))
    return parts


def _real_array(values: Any) -> Array | None:
    """A copy of some real numbers as an array, or None if they are anything else."""
    try:
        return None if values is None or np.iscomplexobj(values) else frozen(values)
    except (TypeError, ValueError):
        return None


def _as_matrices(sigma: Array, k: int, d: int, family: Family) -> Array:
    """Covariances as (k, d, d), from the shorter forms that scikit-learn has for some families."""
    each: tuple[int, ...]  # the shape of one component's Σ
    if family.spherical:
        each = ()
    elif family.orientation is IDENTITY:
        each = (d,)
    else:
        each = (d, d)
    shared = {family.volume, family.shape, family.orientation} <= {EQUAL, IDENTITY}
    is_single = sigma.shape in (each, (d, d)) or (d == 1 and sigma.ndim == 0)
    if shared and is_single:
        sigma = np.array([sigma] * k)
    if each != (d, d) and sigma.shape == (k, *each):
        return sigma.reshape(k, -1, 1) * np.eye(d)
    return sigma


def _call(name: str, step: Step, *arguments: Any) -> Any:
    """Call a student's step. Whatever it raises becomes a StepError that says where."""
    try:
        # numpy's warnings are hidden, since the NaN that they come with is reported instead.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return step(*arguments)
    except (Exception, SystemExit) as error:
        frames = own_frames(error)
        where = f" {frames[-1].partition(':')[0]}" if frames else ""
        raise StepError(f"{name} raised {type(error).__name__}{where}: {error}", frames) from error


def _kind(value: Any) -> str:
    return "None; is `return` missing?" if value is None else f"this {type(value).__name__}"
