"""Two relatives of EM, in which each point belongs wholly to one component.

    "kmeans"       to the one with the nearest mean
    "stochastic"   to one drawn at random, with the probabilities g

Every g is then 0 or 1, and so is Δg. What shows their progress is the share of points that are reassigned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, frozen, squared_distances
from .basic import begin, e_step, hold_empty, log_density, m_step
from .families import FAMILIES
from .floor import Floor
from .mixture import Mixture
from .snapshot import Method, Snapshot, Stop


def assign(points: Array, mixture: Mixture, method: Method, seed: Sequence[int]) -> Array:
    """g as (m, k), by any method. The same seed gives the same draw."""
    if method == "em":
        return e_step(points, mixture)
    if method == "kmeans":
        unscaled = np.broadcast_to(np.eye(mixture.d), mixture.covariances.shape)
        labels = squared_distances(points, mixture.means, unscaled).argmin(axis=1)
    else:
        luck = np.random.default_rng(seed).random((len(points), 1))
        labels = (e_step(points, mixture).cumsum(axis=1)[:, :-1] <= luck).sum(axis=1)
    return np.eye(mixture.k)[labels]


def hard_em(
    points: ArrayLike,
    mixture: Mixture,
    method: Method,
    *,
    max_iter: int = 500,
    floor: Floor | None = None,
    family: str = "VVV",
    seed: int = 0,
) -> Iterator[Snapshot]:
    """k-means until no point is reassigned, or stochastic EM for `max_iter` iterations.

    The mixture of k-means is the one that it assumes: equal weights, and equal spheres.
    """
    x = frozen(as_points(points))
    kmeans, equal = method == "kmeans", np.full(mixture.k, 1 / mixture.k)
    if kmeans:
        mixture, family = replace(mixture, weights=equal), "EII" if mixture.d > 1 else "E"
    now = replace(begin(x, mixture, floor or Floor.fine(x), family), method=method, seed=seed)
    yield now
    g_before = None
    for iteration in range(1, max_iter + 1):
        g = assign(x, now.mixture, method, (seed, iteration))
        moved = None if g_before is None else float((g != g_before).any(axis=1).mean())
        change = {"reassigned": moved, "delta_g": None if moved is None else float(moved > 0)}
        yield (now := now.then("E", iteration=iteration, **change))

        mixture = FAMILIES[family].constrain(hold_empty(m_step(x, g), now.mixture), now.floor, now.mixture)
        mixture, g_before = replace(mixture, weights=equal) if kmeans else mixture, g
        stop: Stop | None = (
            "converged" if kmeans and moved == 0 else "max_iter" if iteration == max_iter else None
        )
        log_likelihood = float(log_density(x, mixture).sum())
        yield (now := now.then("M", mixture=mixture, log_likelihood=log_likelihood, stop=stop, **change))
        if stop:
            return
