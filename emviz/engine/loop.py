"""The one loop: E, M, and again, with a snapshot after each."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, frozen, largest_change
from .assumptions import PLAIN, Assumptions
from .families import family_called, family_for
from .floor import Floor
from .methods import METHODS, Method
from .mixture import Mixture
from .snapshot import Snapshot, Stop
from .top import Leaper

DELTA, MAX_ITER = 1e-3, 500  # the usual limits
ROUNDING = 1e-9  # log L may fall by this much in its last digits


def iterate(
    now: Snapshot, method: Method, delta: float, max_iter: int
) -> Generator[Snapshot, None, Snapshot]:
    """E, M, and again, until Δg = maxᵢⱼ |gᵢⱼ − g′ᵢⱼ| ≤ δ. Returns the last snapshot."""
    leaper = Leaper(now) if method.leaps else None
    g_before = now.responsibilities if now.phase == "leap" else None
    posterior, _ = now.assumptions.e_step(now.points, now.mixture)
    for count in range(1, max_iter + 1):
        g = method.share(now.points, now.mixture, posterior, (now.seed, now.iteration + 1))
        delta_g = None if g_before is None else largest_change(g, g_before)
        reassigned = _reassigned(g, g_before) if method.hard else None
        kept = None if method.trusted else g
        now = now.then("E", iteration=now.iteration + 1, delta_g=delta_g, reassigned=reassigned, kept=kept)
        yield now

        g_before = g
        mixture, posterior, log_likelihood = _refitted(now, g, method)
        converged = delta_g is not None and delta_g <= delta and not method.random
        if leaper and delta <= DELTA and not leaper.has_arrived:
            converged = False  # where EM crawls, Δg is small all the way
        stop = _stop(converged, count == max_iter)
        now = now.then("M", mixture=mixture, log_likelihood=log_likelihood, delta_g=delta_g, stop=stop)
        yield now
        if stop:
            break

        if leaper and (leap := leaper.after(now)):
            now = leap
            yield now
            g_before = now.responsibilities
            posterior, _ = now.assumptions.e_step(now.points, now.mixture)
    return now


def begin(
    points: Array,
    mixture: Mixture,
    floor: Floor,
    family: str,
    method: Method,
    assumptions: Assumptions = PLAIN,
) -> Snapshot:
    """The first snapshot of a run."""
    family = family if assumptions.density.has_covariances else assumptions.density.name
    kind = family_for("EII" if method.equal_spheres else family, mixture.d)
    mixture = assumptions.start_from(mixture)
    if method.equal_spheres:
        mixture = mixture.reweighted(np.full(mixture.k, 1 / mixture.k))
    mixture = kind.constrain(mixture, floor)
    log_likelihood = float(assumptions.e_step(points, mixture)[1].sum())
    start = Snapshot("start", mixture, log_likelihood, points, kind.floor(floor), kind.name)
    return replace(start, method=method.name, assumptions=assumptions)


def restarted(start: Snapshot, floor: Floor) -> Snapshot:
    """The first snapshot of a run or a stage, on a floor that may be higher."""
    if not floor.collapsed(start.mixture).any():
        return replace(start, floor=floor)
    mixture = family_called(start.family).constrain(start.mixture, floor)
    log_likelihood = float(start.assumptions.e_step(start.points, mixture)[1].sum())
    return replace(start, floor=floor, mixture=mixture, log_likelihood=log_likelihood)


def basic_em(
    points: ArrayLike,
    mixture: Mixture,
    *,
    delta: float = DELTA,
    max_iter: int = MAX_ITER,
    floor: Floor | None = None,
    family: str = "VVV",
    method: Method = METHODS["em"],
    seed: int = 0,
    assumptions: Assumptions | None = None,
) -> Iterator[Snapshot]:
    """EM(X, k, w, θ, δ) from the given mixture: yields the start, then each E and each M."""
    x, mixture = frozen(as_points(points)), Mixture.of(mixture)
    assumptions = assumptions or Assumptions(mixture.density, mixture.noise)
    start = replace(begin(x, mixture, floor or Floor.fine(x), family, method, assumptions), seed=seed)
    yield start
    yield from iterate(start, method, delta, max_iter)


def hard_em(points: ArrayLike, mixture: Mixture, method: str, **options: Any) -> Iterator[Snapshot]:
    """`basic_em` by a method's name: "kmeans" until no point is reassigned, or "stochastic"."""
    return basic_em(points, mixture, method=METHODS[method], **options)


def _refitted(now: Snapshot, g: Array, method: Method) -> tuple[Mixture, Array, float]:
    """The M-step's mixture, with its g for the next E-step, and its log L."""
    x, assumptions = now.points, now.assumptions
    mixture = method.refit(assumptions, x, g, now.mixture, family_called(now.family), now.floor)
    if method.equal_spheres:  # all that have any points have one weight
        in_use = mixture.weights > 0
        mixture = mixture.reweighted(in_use / in_use.sum())
    posterior, log_p = assumptions.e_step(x, mixture)
    fell = method.plain and log_p.sum() + assumptions.log_prior(mixture) < now.objective - ROUNDING
    if fell and any(map(now.floor.loses_digits, (mixture, now.mixture))):  # rounding has misled the M-step
        mixture = replace(mixture, covariances=now.mixture.covariances)
        posterior, log_p = assumptions.e_step(x, mixture)
    return mixture, posterior, float(log_p.sum())


def _stop(converged: bool, is_last: bool) -> Stop | None:
    if converged:
        return "converged"
    return "max_iter" if is_last else None


def _reassigned(g: Array, g_before: Array | None) -> float | None:
    return None if g_before is None else float((g != g_before).any(axis=1).mean())
