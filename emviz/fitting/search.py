"""Before `grow` stops: a wider search for a better fit, of any k.

Adding one component at a time is greedy. On a ring or a grid, k = 2 can be worse than k = 1 while k = 7 is
far better. So the search makes fresh starts at every k, improves the best fit by one move at a time, and then
starts afresh with what that fit has shown of the clusters' shape.
"""

from collections.abc import Sequence

import numpy as np

from ..engine import FAMILIES, Family, Mixture, Settings, Snapshot, e_step
from ..engine.matching import matched
from ..engine.sequential import CLEARLY
from .checks import has_enough_points
from .moves import additions, mergers, removals, splits
from .multistart import Attempt, Multistart
from .seeding import Seeder, sample_of, seeders_for

SAMPLE = 3000  # points
FRESH = 2  # starts for each k, on standardised columns, and as many on sphered data
HEATS = ((5, 12), (15, 4), (30, 2))  # after so many more iterations, so many attempts go on
IN_REACH = 0.3  # of BIC for each point: a fit that is further behind the best is not worth improving
MOST_MOVES = 40


def search(now: Snapshot, max_k: int, settings: Settings) -> Mixture | None:
    """A mixture with a clearly higher BIC than this snapshot's and no spike, if one is found."""
    random, family = np.random.default_rng(0), FAMILIES[now.family]
    sample = sample_of(now.points, max_k, random, SAMPLE)
    m, d = sample.shape
    ks = [k for k in range(1, max_k + 1) if has_enough_points(m, d, k, family)]
    if len(ks) < 2:
        return None
    multistart = Multistart(sample, now.floor, settings)
    (kept,) = multistart.attempts([now.mixture], family)
    multistart.advance([kept], sum(iterations for iterations, _ in HEATS))

    best, fresh = kept, best_of(multistart, fresh_starts(seeders_for(sample), ks, random), family)
    for rival in multistart.leaders([kept, fresh] if fresh else [kept], 2):
        if multistart.bic(rival) > multistart.bic(best) - IN_REACH * m:
            improved = _improved(multistart, rival, ks[-1])
            best = improved if _beats(multistart, improved, best) else best
    while d > 1 and (fresh := _reshaped(multistart, best, ks, random)) and _beats(multistart, fresh, best):
        best = _improved(multistart, fresh, ks[-1])
    if best is kept:
        return None
    shared = e_step(sample, best.mixture).T @ e_step(sample, now.mixture)
    return best.mixture.reordered(np.argsort(matched(shared)))  # so that components keep their colours


def fresh_starts(
    seeders: Sequence[Seeder], ks: Sequence[int], random: np.random.Generator, count: int = FRESH
) -> list[Mixture]:
    """A few starts from each seeder for each k."""
    return [start for seeder in seeders for start in seeder.nested_starts(ks, count, random)]


def best_of(multistart: Multistart, starts: Sequence[Mixture], family: Family) -> Attempt | None:
    """The start that ends with the highest BIC and no spike. Those that lag are dropped early."""
    if not starts:
        return None
    attempts = multistart.attempts(starts, family)
    for iterations, count in HEATS:
        multistart.advance(attempts, iterations)
        attempts = multistart.leaders(attempts, count)
    return None if multistart.has_spike(attempts[0]) else attempts[0]


def _improved(multistart: Multistart, attempt: Attempt, max_k: int) -> Attempt:
    """The attempt after one move and another, for as long as a move raises BIC."""
    for _ in range(MOST_MOVES):
        points, mixture = multistart.points, attempt.mixture
        moves = [*removals(mixture), *mergers(points, mixture)]
        larger = [*splits(points, mixture), *additions(points, mixture)]
        if mixture.k < max_k:
            moves += larger
        elif grown := best_of(multistart, larger, attempt.family):  # one may come only if another goes
            moves += removals(grown.mixture)
        moved = best_of(multistart, moves, attempt.family)
        if not (moved and _beats(multistart, moved, attempt)):
            break
        attempt = moved
    return attempt


def _reshaped(
    multistart: Multistart, best: Attempt, ks: list[int], random: np.random.Generator
) -> Attempt | None:
    """The best of fresh starts that take clusters to be like a fit's tightest or middle component."""
    points, mixture = multistart.points, best.mixture
    if mixture.k == 1:  # whose shape is that of sphering; its halves may show more
        mixture = next(splits(points, mixture), mixture)
    sizeable = mixture.covariances[
        mixture.weights >= min(4 * (mixture.d + 1) / len(points), mixture.weights.max())
    ]
    order = np.argsort(np.linalg.slogdet(sizeable)[1])
    seeders = [
        Seeder.shaped_like(points, sizeable[j]) for j in dict.fromkeys([order[0], order[len(order) // 2]])
    ]
    return best_of(
        multistart, fresh_starts(seeders, ks[min(best.mixture.k, len(ks)) - 1 :], random, 1), best.family
    )


def _beats(multistart: Multistart, rival: Attempt, other: Attempt) -> bool:
    return multistart.bic(rival) > multistart.bic(other) + CLEARLY
