"""EM from many starts at once, keeping only where each ends.

On small data an iteration costs little more than numpy's overhead for each call. So the components of all
the runners go through the engine's formulas together, as if they were one mixture.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..engine import Family, Floor, Mixture, Settings, m_step
from ..engine.arrays import Array
from ..engine.basic import hold_empty, log_terms

MOST_NUMBERS = 400_000  # responsibilities at a time


@dataclass(eq=False)
class Runner:
    """One run of basic EM: where it began, and where it has got to."""

    family: Family
    start: Mixture
    mixture: Mixture
    log_likelihood: float = -np.inf
    iteration: int = 0
    done: bool = False
    g_before: Array | None = None  # while it waits for the next heat


def enter(starts: Sequence[Mixture], family: Family, floor: Floor) -> list[Runner]:
    """A runner for each start."""
    w, S = (np.array([getattr(start, part) for start in starts]) for part in ("weights", "covariances"))
    projected = zip(starts, family.covariances(S, w, floor), strict=True)
    return [Runner(family, start, Mixture(start.weights, start.means, sigma)) for start, sigma in projected]


def race(
    points: Array, runners: Sequence[Runner], floor: Floor, settings: Settings, *, until: int = 0
) -> None:
    """Take runners, all with one k and at one iteration, to their ends, or else to iteration `until`."""
    running = [runner for runner in runners if not runner.done]
    size = max(1, MOST_NUMBERS // (len(points) * runners[0].start.k))
    for first in range(0, len(running), size):
        _heat(points, running[first : first + size], floor, settings, until or settings.max_iter)


def _heat(points: Array, runners: list[Runner], floor: Floor, settings: Settings, until: int) -> None:
    k, d = runners[0].start.means.shape
    field = Mixture(*map(np.concatenate, zip(*(vars(r.mixture).values() for r in runners), strict=True)))
    g, _ = _bayes_rule(points, field, k)
    g_before = np.array([runner.g_before for runner in runners]) if runners[0].iteration else None
    for iteration in range(runners[0].iteration + 1, until + 1):
        done = np.full(len(runners), iteration == settings.max_iter)
        if g_before is not None:
            done |= np.abs(g - g_before).max(axis=(1, 2)) <= settings.delta

        new = hold_empty(m_step(points, g.reshape(-1, len(points)).T), field)
        w, means = new.weights.reshape(-1, k), new.means.reshape(-1, k, d)
        S, old = new.covariances.reshape(-1, k, d, d), field.covariances.reshape(-1, k, d, d)
        sigma = np.concatenate(
            [family.covariances(S[n], w[n], floor, old[n]) for family, n in _teams(runners)]
        )
        field = Mixture(new.weights, new.means, sigma.reshape(-1, d, d))
        g_before, (g, log_likelihoods) = g, _bayes_rule(points, field, k)

        leaving = done | (iteration == until)
        if leaving.any():
            for n in np.flatnonzero(leaving):
                runner = runners[n]
                runner.mixture, runner.log_likelihood = Mixture(w[n], means[n], sigma[n]), log_likelihoods[n]
                runner.iteration, runner.done = iteration, done[n]
                runner.g_before = None if done[n] else g_before[n]
            stay = ~leaving
            runners = [runner for runner, stays in zip(runners, stay, strict=True) if stays]
            if not runners:
                return
            field = Mixture(w[stay].ravel(), means[stay].reshape(-1, d), sigma[stay].reshape(-1, d, d))
            g, g_before = g[stay], g_before[stay]


def _bayes_rule(points: Array, field: Mixture, k: int) -> tuple[Array, Array]:
    """g as (runners, k, m), and each runner's log L."""
    g = log_terms(points, field).T.reshape(-1, k, len(points))
    largest = g.max(axis=1, keepdims=True)
    g -= largest
    np.exp(np.maximum(g, -200, out=g), out=g)  # numbers near underflow are many times slower to work with
    p = g.sum(axis=1, keepdims=True)
    g /= p
    return g, (largest + np.log(p)).sum(axis=(1, 2))


def _teams(runners: Sequence[Runner]) -> Iterator[tuple[Family, slice]]:
    first = 0
    for family, team in groupby(runner.family for runner in runners):
        last = first + len(list(team))
        yield family, slice(first, last)
        first = last
