"""Before `grow` stops: a wider search for a better fit, of any k.

Adding one component at a time is greedy. On a ring or a grid, k = 2 can be worse than k = 1 while k = 7 is
far better. So the search makes fresh starts at every k, improves the best fit by one move at a time, and then
starts afresh with what that fit has shown of the clusters' shape.
"""

from collections.abc import Sequence

import numpy as np

from ... import limits
from ...engine import Family, Mixture, Snapshot, e_step
from ...engine.arrays import Array
from ...engine.covariances import invert, is_diagonal
from ...engine.criteria import points_to_span
from ...engine.families.catalogue import family_called
from ...engine.sequential import CLEARLY
from ...results.matching import matched
from ..data_checks import count_distinct, has_enough_points, is_worth_trying
from .attempts import Attempt
from .moves import Fit, larger, shaken, smaller
from .multistart import Multistart
from .seeding import Seeder, sample_of, seeders_for

SAMPLE = 3000  # points
FRESH = 2  # starts for each k, on standardised columns, and as many on sphered data
HEATS = ((5, 12), (5, 8), (10, 4), (30, 2))  # after so many more iterations, so many attempts go on
IN_REACH = 0.3  # of BIC for each point: a fit that is further behind the best is not worth improving
MOST_MOVES = 40
LADDER = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 80, 100)  # the k of a look past the limit
GLANCE = 4  # iterations at each of them
CLOSE = 0.6  # of what BIC charges for more components; by chance alone they gain less


def search(now: Snapshot, max_k: int) -> Mixture | None:
    """A mixture with a clearly higher BIC than this snapshot's that is sound, if one is found."""
    random = np.random.default_rng(0)
    family = family_called(now.family)
    sample = sample_of(now.points, max_k, random, SAMPLE)
    m, d = sample.shape
    ks = [k for k in range(1, max_k + 1) if is_worth_trying(m, d, k, family, now.assumptions)]
    if len(ks) < 2:
        return None
    multistart = Multistart(sample, now.floor, now.assumptions)
    (kept,) = multistart.attempts([(now.mixture, family)])
    multistart.advance([kept], sum(iterations for iterations, _ in HEATS))

    seeders = seeders_for(multistart.stand_in, now.assumptions)
    best = kept
    fresh = best_of(multistart, fresh_starts(seeders, ks, random), family)
    for rival in multistart.highest_bic([kept, fresh] if fresh else [kept], 2):
        if multistart.bic(rival) > multistart.bic(best) - IN_REACH * m:
            improved = _improved(multistart, rival, ks)
            if multistart.bic(improved) > multistart.bic(best) + CLEARLY:
                best = improved
    best = reshaped(multistart, best, ks, random)
    if best is kept:
        return None
    return _numbered_like(best.mixture, now.mixture, sample)


def _numbered_like(new: Mixture, old: Mixture, points: Array) -> Mixture:
    """A mixture in the order that lets its components keep the colours of those that had their points."""
    new_g = e_step(points, new)[:, : new.k]
    old_g = e_step(points, old)[:, : old.k]
    return new.reordered(np.argsort(matched(new_g.T @ old_g)))


def is_better_beyond(now: Snapshot, max_k: int) -> bool:
    """Whether a quick look at some k past the limit finds a sound fit with a clearly higher BIC.

    If BIC rises again out there, or comes close, the look is closer: at every k near by, and with a few
    moves.
    """
    random = np.random.default_rng(0)
    family = family_called(now.family)
    sample = sample_of(now.points, max_k, random, SAMPLE)
    m, d = sample.shape
    beyond = range(max_k + 1, count_distinct(sample, limits.K) + 1)
    ks = [k for k in beyond if has_enough_points(m, d, k, family, now.assumptions)]
    if not ks:
        return False
    multistart = Multistart(sample, now.floor, now.assumptions)
    (kept,) = multistart.attempts([(now.mixture, family)])
    multistart.advance([kept], 1)
    bar = multistart.bic(kept) + CLEARLY

    def is_close(attempt: Attempt) -> bool:
        gain = 2 * (attempt.log_likelihood - kept.log_likelihood)
        price = gain - (multistart.bic(attempt) - bar)
        return gain > CLOSE * price

    seeders = seeders_for(multistart.stand_in, now.assumptions)[:1]
    rungs = [k for k in ks if k == ks[0] or k in LADDER]
    attempts = multistart.attempts((start, family) for start in fresh_starts(seeders, rungs, random, 1))
    multistart.advance(attempts, GLANCE)
    top = max(attempts, key=multistart.bic)
    if top.mixture.k == ks[0] and not is_close(top):
        return False
    if multistart.bic(top) > bar and top.sound:
        return True
    near = [k for k in ks if abs(k - top.mixture.k) <= top.mixture.k / 3]
    found = best_of(multistart, fresh_starts(seeders, near, random), family)
    if found and multistart.bic(found) <= bar and is_close(found):
        found = _improved(multistart, found, ks, most_moves=3)
    return bool(found and multistart.bic(found) > bar)


def fresh_starts(
    seeders: Sequence[Seeder], ks: Sequence[int], random: np.random.Generator, count: int = FRESH
) -> list[Mixture]:
    """A few starts from each seeder for each k."""
    return [start for seeder in seeders for start in seeder.nested_starts(ks, count, random)]


def best_of(
    multistart: Multistart,
    starts: Sequence[Mixture],
    family: Family,
    to_beat: Attempt | None = None,
) -> Attempt | None:
    """The sound attempt that ends with the highest BIC; none unless it clearly beats the fit `to_beat`.

    Those that lag are dropped early, and so are those that are too slow to catch up with that fit.
    """
    bar = multistart.bic(to_beat) + CLEARLY if to_beat else -np.inf
    attempts = multistart.attempts((start, family) for start in starts)
    attempts = multistart.highest_bic(multistart.race_by_bic(attempts, HEATS, bar))
    if attempts and attempts[0].sound and multistart.bic(attempts[0]) > bar:
        return attempts[0]
    return None


def reshaped(
    multistart: Multistart, best: Attempt, ks: Sequence[int], random: np.random.Generator, count: int = 1
) -> Attempt:
    """A fit, or a better one from fresh starts that take clusters to be shaped like its components."""
    while best.mixture.d > 1 and best.mixture.density.has_covariances:
        near_or_larger = [k for k in ks if k >= best.mixture.k - 1] or ks[-1:]
        starts = fresh_starts(_seeders_like(multistart, best.mixture), near_or_larger, random, count)
        fresh = best_of(multistart, starts, best.family, to_beat=best)
        if not fresh:
            break
        best = _improved(multistart, fresh, ks)
    return best


def _seeders_like(multistart: Multistart, mixture: Mixture) -> list[Seeder]:
    """Seeders that measure by a mixture's tightest and middle components."""
    points = multistart.stand_in
    if mixture.k == 1:  # whose shape is that of sphering; its halves may show more
        (starts,) = larger([Fit.of(points, mixture)])
        mixture = starts[0]
    floor = multistart.floor.upright if is_diagonal(mixture.sigma) else multistart.floor
    least = min(4 * points_to_span(mixture.d) / len(points), mixture.weights.max())
    sizeable = floor.clip(mixture.sigma[mixture.weights >= least])  # a half may be flat
    _, log_dets = invert(sizeable)
    order = np.argsort(log_dets).tolist()
    tightest_and_middle = dict.fromkeys([order[0], order[len(order) // 2]])
    return [Seeder.shaped_like(points, sizeable[j]) for j in tightest_and_middle]


def _improved(
    multistart: Multistart, attempt: Attempt, ks: Sequence[int], most_moves: int = MOST_MOVES
) -> Attempt:
    """The attempt after one move and another among these k, for as long as a move raises BIC."""
    for _ in range(most_moves):
        fit = Fit.of(multistart.points, attempt.mixture)
        (more,) = larger([fit])
        moves = [*smaller(fit), *more, *shaken(fit)]
        if attempt.k + 1 not in ks:  # then one may come only if another goes
            grown = best_of(multistart, more, attempt.family)
            moves += smaller(Fit.of(multistart.points, grown.mixture)) if grown else []
        moved = best_of(multistart, [move for move in moves if move.k in ks], attempt.family, to_beat=attempt)
        if not moved:
            break
        attempt = moved
    return attempt
