"""EM with a student's own steps, bugs and all. Whatever they do, the run so far stays whole."""

import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import engine
from ..engine import METHODS, Assumptions, Density, Family, Floor, Method, Mixture, Snapshot
from ..engine.arrays import Array, frozen
from ..engine.mixture import is_mixture

Step = Callable[..., Any]
HUGE = 1e120


class StepError(Exception):
    """A student's step has failed, or given what nothing can be done with."""


class ShapeError(StepError):
    """What it gave has the wrong shape or type."""


def student_method(e_step: Step | None, m_step: Step | None) -> Method:
    """EM with a student's steps. Where one is None, the engine's is used."""

    def share(points: Array, mixture: Mixture, posterior: Array, seed: Sequence[int]) -> Array:
        g = responsibilities_from(e_step, points, mixture) if e_step else frozen(posterior)
        if not (np.abs(g) < HUGE).all():
            raise StepError("e_step gave NaN or infinity")
        return g

    def refit(
        assumptions: Assumptions, points: Array, g: Array, old: Mixture, family: Family, floor: Floor
    ) -> Mixture:
        plain = partial(engine.m_step, density=old.density)
        mixture = mixture_from(m_step or plain, points, g, old.density)
        if not m_step and np.isfinite(mixture.covariances).all():
            mixture = assumptions.m_step(points, g, old, family, floor)
        _check_possible(mixture, floor)
        return mixture

    return replace(METHODS["student"], share=share, refit=refit)


def until_error(snapshots: Iterator[Snapshot]) -> Iterator[Snapshot]:
    """The same snapshots. If a student's step fails, the last one says why."""
    now = next(snapshots)
    try:
        for following in snapshots:
            yield now  # each waits until it is known not to be the last
            now = following
    except StepError as error:
        now = replace(now, stop="error", error=str(error))
    yield now


def responsibilities_from(e_step: Step, points: Array, mixture: Mixture) -> Array:
    """A copy of what an E-step gives, which must be (m, k)."""
    g = numbers_from(e_step, points, mixture)
    if g.shape != (len(points), mixture.k):
        raise ShapeError(f"e_step gave shape {g.shape}, not (m, k) = {len(points), mixture.k}")
    return g


def numbers_from(e_step: Step, points: Array, mixture: Mixture) -> Array:
    """A copy of what an E-step gives, of any shape."""
    result = _call("e_step", e_step, points.copy(), mixture)
    try:
        if result is None or np.iscomplexobj(result):
            raise TypeError
        return frozen(result)
    except (TypeError, ValueError):
        raise ShapeError(f"e_step must return g, an array of real numbers, not {_kind(result)}") from None


def mixture_from(m_step: Step, points: Array, g: Array, density: Density) -> Mixture:
    """What an M-step gives: a Mixture, or its parts, of the right k and d."""
    result = _call("m_step", m_step, points.copy(), g.copy())
    if not (
        is_mixture(result)
        or (isinstance(result, tuple | list) and 2 + density.has_covariances <= len(result) <= 3)
    ):
        raise ShapeError(f"m_step must return Mixture(weights, means, covariances), not {_kind(result)}")
    try:
        weights, means, *sigma = Mixture.of(result).parts if is_mixture(result) else result
        mixture = Mixture(weights, means, sigma[0] if sigma else None, density)
    except (TypeError, ValueError):
        raise ShapeError(
            "m_step must give weights (k,), means (k, d) and covariances (k, d, d), in that order"
        ) from None
    if mixture.means.shape != (wanted := (g.shape[1], points.shape[1])):
        raise ShapeError(f"m_step gave means of shape {mixture.means.shape}, not (k, d) = {wanted}")
    return mixture


def _call(name: str, step: Step, *arguments: Any) -> Any:
    try:
        with warnings.catch_warnings(
            action="ignore", category=RuntimeWarning
        ):  # their NaN is reported instead
            return step(*arguments)
    except Exception as error:
        calls = traceback.extract_tb(error.__traceback__)[1:]
        where = f" in line {calls[0].lineno}" if calls else ""
        kind = ShapeError if "a Mixture needs" in str(error) else StepError
        raise kind(f"{name} raised {type(error).__name__}{where}: {error}") from error


def _check_possible(mixture: Mixture, floor: Floor) -> None:
    if not all((np.abs(values) < HUGE).all() for values in mixture.parts):
        raise StepError("the M-step gave NaN, infinity or a runaway value")
    if (mixture.weights < 0).any() or not mixture.weights.any():
        raise StepError("the M-step gave weights that are negative, or all 0")
    low, high = mixture.density.limits
    if not ((mixture.means >= low - 1e-9) & (mixture.means <= high + 1e-9)).all():
        raise StepError(f"the M-step gave a mean that is not from {low:g} to {high:,.0f}")
    for j, sigma in enumerate(mixture.covariances if mixture.density.has_covariances else (), 1):
        variances = sigma.diagonal()
        if (variances <= 1e-12 * floor.units**2).any():
            raise StepError(f"Σ of component {j} has a variance that is 0 or negative")
        correlations = sigma / np.sqrt(np.outer(variances, variances))
        if np.abs(correlations - correlations.T).max() > 1e-6:
            raise StepError(f"Σ of component {j} is not symmetric")
        if np.linalg.eigvalsh(correlations)[0] < 1e-14:
            raise StepError(f"Σ of component {j} is not positive definite")


def _kind(value: Any) -> str:
    return "None; is `return` missing?" if value is None else f"this {type(value).__name__}"
