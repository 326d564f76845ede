"""Basic EM for a mixture of Gaussians, as in section 2 of Borisov's article.

    p(x) = Σⱼ wⱼ φ(x; θⱼ),    Σⱼ wⱼ = 1,    θⱼ = (μⱼ, Σⱼ)

There are m points xᵢ in d dimensions, and k components j. Shapes are noted on the right.
Densities are kept as logarithms: forty standard deviations from its mean, φ is too small for a float.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from . import arrays
from .arrays import Array, as_points, frozen, in_blocks, largest_change
from .families import FAMILIES
from .floor import Floor
from .mixture import Mixture
from .snapshot import Snapshot, Stop

EMPTY = 1e-30  # a component with less than this much of a point has lost them all


def log_gaussians(points: Array, mixture: Mixture) -> Array:
    """ln φ(xᵢ; θⱼ), where

    φ(x; μ, Σ) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / √((2π)ᵈ det Σ)
    """
    L = np.linalg.cholesky(mixture.covariances)  # Σ = L Lᵀ                         (k, d, d)
    distances = arrays.squared_distances(points, mixture.means, L)  # (x − μ)ᵀ Σ⁻¹ (x − μ)  (m, k)
    log_det = 2 * np.log(L.diagonal(axis1=1, axis2=2)).sum(axis=1)  # ln det Σ       (k,)
    return -0.5 * (distances + (mixture.d * np.log(2 * np.pi) + log_det))


def log_terms(points: Array, mixture: Mixture) -> Array:
    """ln wⱼ φ(xᵢ; θⱼ): the terms of the sum p(xᵢ)."""
    with np.errstate(divide="ignore"):  # an empty component has ln 0 = −∞, which is right
        return np.log(mixture.weights) + log_gaussians(points, mixture)  # (m, k)


@in_blocks
def bayes_rule(points: Array, mixture: Mixture) -> tuple[Array, Array]:
    """The responsibilities g, and the logarithm of their denominator p.

    p(xᵢ) = Σₛ wₛ φ(xᵢ; θₛ)
    gᵢⱼ = wⱼ φ(xᵢ; θⱼ) / p(xᵢ)
    """
    logs = log_terms(points, mixture)  # (m, k)
    largest = logs.max(axis=1, keepdims=True)  # (m, 1)
    terms = np.exp(logs - largest)  # each row over its largest term, which cancels in g
    p = terms.sum(axis=1, keepdims=True)  # at least 1, so never 0 / 0
    g = terms / p  # (m, k)
    log_p = (largest + np.log(p))[:, 0]  # (m,)
    return g, log_p


def log_density(points: ArrayLike, mixture: Mixture) -> Array:
    """ln p(xᵢ) as (m,). Its sum is the log-likelihood, log L."""
    _, log_p = bayes_rule(as_points(points), mixture)
    return log_p


def e_step(points: ArrayLike, mixture: Mixture) -> Array:
    """The E-step: gᵢⱼ as (m, k), the probability that point i came from component j."""
    g, _ = bayes_rule(as_points(points), mixture)
    return g


def m_step(points: ArrayLike, responsibilities: ArrayLike) -> Mixture:
    """The M-step: the mixture that best fits the points when each is shared out by g.

    Nⱼ = Σᵢ gᵢⱼ
    wⱼ = Nⱼ / m
    μⱼ = Σᵢ gᵢⱼ xᵢ / Nⱼ
    Σⱼ = Σᵢ gᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Nⱼ

    Where Nⱼ = 0 these say nothing of μⱼ and Σⱼ; they are then those of all the points, with wⱼ = 0.
    """
    x = as_points(points)  # (m, d)
    g = np.asarray(responsibilities, dtype=np.float64)  # (m, k)
    m = len(x)
    N = g.sum(axis=0)  # (k,)
    weights = N / m  # (k,)
    shares = g / np.maximum(N, EMPTY)  # gᵢⱼ / Nⱼ   (m, k)
    weights[N < EMPTY], shares[:, N < EMPTY] = 0, 1 / m
    means = arrays.weighted_means(x, shares)  # (k, d)
    covariances = arrays.weighted_scatters(x, shares, means)  # (k, d, d)
    return Mixture(weights, means, covariances)


def lower_bound(points: ArrayLike, responsibilities: ArrayLike, mixture: Mixture) -> float:
    """The bound on log L that the E-step makes tight and the M-step raises.

    F(g, θ) = Σᵢ Σⱼ gᵢⱼ (ln wⱼ φ(xᵢ; θⱼ) − ln gᵢⱼ)
    """
    g = np.asarray(responsibilities, dtype=np.float64)
    logs = log_terms(as_points(points), mixture)
    some = g > EMPTY  # 0 ln 0 = 0
    return float(np.sum(g[some] * (logs[some] - np.log(g[some]))))


def basic_em(
    points: ArrayLike,
    mixture: Mixture,
    *,
    delta: float = 1e-3,
    max_iter: int = 500,
    floor: Floor | None = None,
    family: str = "VVV",
) -> Iterator[Snapshot]:
    """EM(X, k, w, θ, δ) from the given mixture: yields the start, then each E and each M."""
    x = frozen(as_points(points))
    start = begin(x, mixture, floor or Floor.fine(x), family)
    yield start
    yield from iterate(start, delta, max_iter)


def begin(points: Array, mixture: Mixture, floor: Floor, family: str, R: float | None = None) -> Snapshot:
    """The first snapshot of a run."""
    mixture = FAMILIES[family].constrain(mixture, floor)
    return Snapshot("start", mixture, float(log_density(points, mixture).sum()), points, floor, family, R=R)


def iterate(now: Snapshot, delta: float, max_iter: int) -> Generator[Snapshot, None, Snapshot]:
    """E, M, and again, until Δg = maxᵢⱼ |gᵢⱼ − g′ᵢⱼ| ≤ δ. Returns the last snapshot."""
    g, _ = bayes_rule(now.points, now.mixture)
    g_before = None
    for count in range(1, max_iter + 1):
        delta_g = None if g_before is None else largest_change(g, g_before)
        now = now.then("E", iteration=now.iteration + 1, delta_g=delta_g)
        yield now

        mixture = hold_empty(m_step(now.points, g), now.mixture)
        mixture = FAMILIES[now.family].constrain(mixture, now.floor, now.mixture)
        g_before = g
        g, log_p = bayes_rule(now.points, mixture)  # log L for this M, and g for the next E

        converged = delta_g is not None and delta_g <= delta
        stop: Stop | None = "converged" if converged else "max_iter" if count == max_iter else None
        now = now.then("M", mixture=mixture, log_likelihood=float(log_p.sum()), delta_g=delta_g, stop=stop)
        yield now
        if converged:
            break
    return now


def hold_empty(new: Mixture, old: Mixture) -> Mixture:
    """A component that has lost all its points stays where it was."""
    empty = new.weights == 0
    if not empty.any():
        return new
    means = np.where(empty[:, None], old.means, new.means)
    covariances = np.where(empty[:, None, None], old.covariances, new.covariances)
    return replace(new, means=means, covariances=covariances)
