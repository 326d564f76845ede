"""The best start for one k and one family, and the run that shows where it leads."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ...engine import FAMILIES, METHODS, Assumptions, Family, Floor, Method, Mixture, Snapshot, basic_em
from ...engine.arrays import Array
from ...engine.methods import K_MEANS_FAMILY
from ...results import Settings
from ..data_checks import count_distinct
from ..finishing import Watch, whole_run
from ..starts import TRIES, seeded_starts
from .any_k import reshaped
from .attempts import Attempt, Key
from .contest import Contest
from .multistart import Multistart
from .seeding import sample_rows

HEATS = ((40, 12), (100, 4))  # after so many more iterations, so many unfinished starts go on
SAME_END = 0.02  # in log L


def best_attempt(
    points: Array,
    k: int,
    family: Family,
    floor: Floor,
    method: Method,
    assumptions: Assumptions,
    random: np.random.Generator,
) -> Attempt:
    """The first attempt that ends as high as any, with its components in order."""
    rows = sample_rows(points, k, random)
    if assumptions.known is not None:
        rows = np.union1d(rows, np.flatnonzero(assumptions.known >= 0)[: len(rows)])
    sample = points[rows]
    assumptions = assumptions.on(rows).within(FAMILIES[K_MEANS_FAMILY] if method.equal_spheres else family)
    multistart = Multistart(sample, floor, assumptions, chooses_k=False)
    starts = seeded_starts(multistart.stand_in, k, assumptions, random)
    if method.equal_spheres:
        attempts = [_k_means(multistart, start, family, method) for start in starts]
        return in_order(multistart.leaders(attempts)[k, family], sample)

    # A move would number the components anew, and change what is fixed.
    may_move = k > 1 and assumptions.known is None and not assumptions.fixed
    contest = Contest(multistart)
    contest.admit(with_neighbours([(k, family)], sample) if may_move else [(k, family)])
    multistart.finish(contest.race([(start, family) for start in starts], HEATS))
    if may_move:
        _improve(contest, multistart, (k, family), random)

    def is_sound(attempt: Attempt) -> bool:
        return attempt.sound and not _is_sliver(attempt.mixture, multistart.snapshot(attempt).floor)

    winner = contest.winners([(k, family)], is_sound)[k, family]
    return in_order(winner, sample) if assumptions.known is None else winner  # or the labels settle the order


def _improve(contest: Contest, multistart: Multistart, model: Key, random: np.random.Generator) -> None:
    """Try starts shaped like a model's leader, and its moves, for as long as they give a new leader."""
    k, family = model
    tried = None
    leader = contest.leaders()[model]
    while leader is not tried:
        rival = reshaped(multistart, leader, [k], random, TRIES // 2)
        contest.race([] if rival is leader else [(rival.start, family)], HEATS)
        contest.improve()
        tried = leader
        leader = contest.leaders()[model]


def with_neighbours(models: Iterable[Key], points: Array) -> list[Key]:
    """Some models, and those with one component more or fewer, by way of which their fits may improve."""
    wider = dict.fromkeys((k + change, family) for k, family in models for change in (0, -1, 1))
    most = count_distinct(points, max(k for k, _ in wider))
    return [(k, family) for k, family in wider if 1 <= k <= most]


def in_order(attempt: Attempt, points: Array) -> Attempt:
    """An attempt, numbered by where its means end, along the first column that is not constant."""
    column = np.argmax(np.fmax.reduce(points) > np.fmin.reduce(points))
    order = np.argsort(attempt.mixture.means[:, column], kind="stable")
    held = np.broadcast_to(attempt.held, len(order))[order]
    start = attempt.start.reordered(order)
    mixture = attempt.mixture.reordered(order)
    return replace(attempt, start=start, mixture=mixture, held=held)


def run_of_attempt(
    attempt: Attempt,
    first_step: Callable[[Mixture, Floor], Snapshot],
    floor: Floor,
    settings: Settings,
    watch: Watch = iter,
) -> list[Snapshot]:
    """The run from an attempt's start; or from where the attempt ended, if the start leads elsewhere.

    It can, since the search holds every component at the floor, leaps early, and may see only a sample.
    """
    steps = whole_run(first_step(attempt.start, floor.holding(False)), settings, watch)
    if not (settings.are_patient and METHODS[settings.method].plain):
        return steps
    known = first_step(attempt.mixture, floor.holding(attempt.held))
    if _ends_there(steps[-1], known, attempt):
        return steps
    return whole_run(known, settings, watch)


def _ends_there(end: Snapshot, known: Snapshot, attempt: Attempt) -> bool:
    """Whether a run has ended where an attempt is `known` to end, or in a place that is as good."""
    newly_collapsed = end.collapsed & ~np.asarray(attempt.held)
    if newly_collapsed.any() or (known.is_sound and not end.is_sound):
        return False
    gain = end.objective - known.objective
    saw_all_points = abs(known.log_likelihood - attempt.log_likelihood) < SAME_END
    if saw_all_points:  # then what is higher may be a few points that happen to crowd
        return abs(gain) < SAME_END
    return gain > -SAME_END


def _k_means(multistart: Multistart, start: Mixture, family: Family, method: Method) -> Attempt:
    *_, end = basic_em(multistart.points, start, floor=multistart.floor.holding(False), method=method)
    # What k-means maximises, on the scale of log L.
    score = -multistart.points.size / 2 * np.log(end.mixture.variances[0, 0])
    return Attempt(family, start, end.mixture, score=score)


def _is_sliver(mixture: Mixture, floor: Floor) -> bool:
    """Whether a component has collapsed in some directions but not all, on points that happen to line up."""
    if not mixture.density.can_collapse:
        return False
    collapsed = floor.collapsed_directions(mixture.sigma)
    return bool(((collapsed > 0) & (collapsed < floor.directions)).any())
