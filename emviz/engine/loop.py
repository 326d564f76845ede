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


def iterate(
    now: Snapshot, method: Method, delta: float, max_iter: int
) -> Generator[Snapshot, None, Snapshot]:
    """E, M, and again, until Δg = maxᵢⱼ |gᵢⱼ − g′ᵢⱼ| ≤ δ. Returns the last snapshot."""
    x, family, assumptions = now.points, family_called(now.family), now.assumptions
    posterior, _ = assumptions.e_step(x, now.mixture)
    g_before = None
    for count in range(1, max_iter + 1):
        g = method.share(x, now.mixture, posterior, (now.seed, now.iteration + 1))
        delta_g = None if g_before is None else largest_change(g, g_before)
        reassigned = _reassigned(g, g_before) if method.hard else None
        kept = None if method.trusted else g
        now = now.then("E", iteration=now.iteration + 1, delta_g=delta_g, reassigned=reassigned, kept=kept)
        yield now

        mixture = _weighted(method.refit(assumptions, x, g, now.mixture, family, now.floor), method)
        g_before = g
        posterior, log_p = assumptions.e_step(x, mixture)  # log L for this M, and g for the next E

        converged = delta_g is not None and delta_g <= delta and not method.random
        stop: Stop | None = "converged" if converged else "max_iter" if count == max_iter else None
        now = now.then("M", mixture=mixture, log_likelihood=float(log_p.sum()), delta_g=delta_g, stop=stop)
        yield now
        if converged:
            break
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
    mixture = kind.constrain(_weighted(assumptions.start_from(mixture), method), floor)
    log_likelihood = float(assumptions.e_step(points, mixture)[1].sum())
    start = Snapshot("start", mixture, log_likelihood, points, kind.floor(floor), kind.name)
    return replace(start, method=method.name, assumptions=assumptions)


def basic_em(
    points: ArrayLike,
    mixture: Mixture,
    *,
    delta: float = 1e-3,
    max_iter: int = 500,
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


def _weighted(mixture: Mixture, method: Method) -> Mixture:
    return replace(mixture, weights=np.full(mixture.k, 1 / mixture.k)) if method.equal_spheres else mixture


def _reassigned(g: Array, g_before: Array | None) -> float | None:
    return None if g_before is None else float((g != g_before).any(axis=1).mean())
