"""EM with a student's own steps, bugs and all. Whatever they do, the run so far stays whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .. import engine
from ..engine import METHODS, Family, Floor, Method, Mixture, Snapshot
from ..engine.arrays import Array, frozen
from ..engine.covariances import diagonals, is_diagonal
from ..results.new_points import range_in_words
from .calling import Step, StepError, check_g, mixture_from, numbers_from

HUGE = 1e120  # a larger value has run away, and its square would soon overflow


def student_method(e_step: Step | None, m_step: Step | None) -> Method:
    """EM with a student's steps. Where one is None, the engine's is used."""

    def share(points: Array, mixture: Mixture, posterior: Array, seed: Sequence[int]) -> Array:
        g = check_g(numbers_from(e_step, points, mixture), points, mixture) if e_step else frozen(posterior)
        if not (np.abs(g) < HUGE).all():
            raise StepError("e_step gave NaN or infinity")
        return g

    def refit(points: Array, g: Array, engines: Mixture, family: Family, floor: Floor) -> Mixture:
        mixture = mixture_from(m_step, points, g, engines.density, family) if m_step else engines
        try:
            _check_possible(mixture, floor)
        except StepError:
            # On flat data, or in a collapse, the right M-step gives a singular Σ too. It then gets the floor.
            if not (m_step and _agree(mixture, engine.m_step(points, g, engines.density))):
                raise
            mixture = engines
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


def _agree(theirs: Mixture, right: Mixture) -> bool:
    pairs = zip(theirs.parts, right.parts, strict=True)
    return all(np.allclose(one, other, rtol=1e-6, atol=1e-9 * np.abs(other).max()) for one, other in pairs)


def _check_possible(mixture: Mixture, floor: Floor) -> None:
    """Raise a StepError for a mixture that the next E-step could not work with."""
    if not all((np.abs(values) < HUGE).all() for values in (mixture.weights, mixture.means, mixture.sigma)):
        raise StepError("the M-step gave NaN, infinity or a runaway value")
    if (mixture.weights < 0).any() or not mixture.weights.any():
        raise StepError("the M-step gave weights that are negative, or all 0")
    low, high = mixture.density.limits
    if not ((mixture.means >= low - 1e-9) & (mixture.means <= high + 1e-9)).all():
        raise StepError(f"the M-step gave a mean that is not {range_in_words(mixture.density)}")
    if mixture.density.can_collapse:
        for j in range(mixture.k):
            _check_sigma(mixture.sigma[j], j + 1, floor)


def _check_sigma(sigma: Array, number: int, floor: Floor) -> None:
    variances = diagonals(sigma)
    if (variances <= 1e-12 * floor.units**2).any():
        raise StepError(f"Σ of component {number} has a variance that is 0 or negative")
    if is_diagonal(sigma):
        return
    correlations = sigma / np.sqrt(np.outer(variances, variances))
    if np.abs(correlations - correlations.T).max() > 1e-6:
        raise StepError(f"Σ of component {number} is not symmetric")
    if np.linalg.eigvalsh(correlations)[0] < 1e-14:
        raise StepError(f"Σ of component {number} is not positive definite")
