"""`select`: k and the covariance family, chosen by BIC as mclust does."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .. import limits, options
from ..datasets import Data
from ..engine import Family, Floor, Mixture, Model, Run, Selection, Settings, basic_em, bic
from ..engine.arrays import Array, whiteners
from ..engine.selection import Blank, ranked
from ..progress import track
from .checks import check_load, count_distinct, family_named, family_names, fittable, stopping
from .race import Runner, enter, race
from .starts import in_order, leaders, tries

HEATS = ((8, 4), (25, 2), (60, 1))  # after so many iterations, so many unfinished starts go on
NEAR = 5  # standard deviations: a component farther than this from the others describes outliers
NARROW = 5  # times


def select(
    data: Data,
    k: int | Iterable[int] = range(1, 10),
    *,
    families: Any = None,
    delta: float = 1e-3,
    max_iter: int = 500,
    seed: int = 0,
    progress: bool = False,
) -> Selection:
    """Fit every k in every family, and compare them by BIC. The result's `best` is a Run.

    data      a Dataset, a built-in name, a path, an array, a list or a DataFrame
    k         one number of components, or several
    families  one name or several; by default all 14, or E and V in one dimension
    delta, max_iter, seed, progress
              as in `fit`
    """
    settings, seed = stopping(delta, max_iter), options.whole("seed", seed, 0)
    ks = sorted({options.whole("k", n, 1, limits.K) for n in options.several(k, limits.K)})
    dataset = fittable(data)
    points, d = dataset.points, len(dataset.columns)
    names = family_names(d) if families is None else options.several(families)
    chosen = list(dict.fromkeys(family_named(name, d) for name in names))
    if not ks or not chosen:
        raise ValueError("there is nothing to compare; give at least one k and one family")

    check_load(len(points), ks[-1])
    floor = Floor.coarse(points)
    models: dict[tuple[int, str], Model] = {}
    starts: dict[tuple[int, str], Mixture] = {}
    for n in track(ks, "Comparing", "values of k", progress):
        distinct = count_distinct(points, n) == n
        reason: Blank = "too many parameters" if distinct else "too few distinct points"
        possible = [family for family in chosen if distinct and _has_enough_points(points, n, family)]
        winners = _winners(points, n, possible, floor, settings, np.random.default_rng(seed))
        for family in chosen:
            p = family.parameters(n, d)
            if family not in winners:
                models[n, family.name] = Model(n, family.name, p, blank=reason)
            elif has_spike((winner := winners[family]).mixture, floor):
                models[n, family.name] = Model(n, family.name, p, blank="spike")
            else:
                log_likelihood = float(winner.log_likelihood)
                score = bic(log_likelihood, winner.mixture, len(points), family.name)
                models[n, family.name] = Model(n, family.name, p, log_likelihood, score)
                starts[n, family.name] = in_order(winner, points)

    @lru_cache(maxsize=16)
    def run(k: int, family: str) -> Run:
        name = family_named(family, d).name
        if (k, name) not in starts:
            why = f"is blank ({models[k, name].blank})" if (k, name) in models else "was not tried"
            raise ValueError(f"{name} with k = {k} {why}; choose one from the table, or call emviz.fit")
        stops: dict[str, Any] = {"delta": settings.delta, "max_iter": settings.max_iter}
        return Run(
            tuple(basic_em(points, starts[k, name], floor=floor, family=name, **stops)), dataset, settings
        )

    if not starts:
        raise ValueError(
            f"every model has too many parameters for {len(points)} points, or ends in a spike; "
            "try a smaller k, fewer columns, or plainer families"
        )
    best = ranked(tuple(models.values()))[0]
    return Selection(tuple(models.values()), run(best.k, best.family), run)


def has_spike(mixture: Mixture, floor: Floor) -> bool:
    """Whether a component owes its place to a few points that happen to coincide or line up.

    That is one on the floor with under a tenth of the points, or a narrow one with under 2 (d + 1) of them,
    unless it lies far from the sound components.
    """
    m, d = floor.points.shape
    collapsed = floor.collapsed_directions(mixture) > 0
    few = mixture.weights * m < 2 * (d + 1)
    suspect = (few | (collapsed & (mixture.weights < 0.1))) & (mixture.weights > 0)
    if suspect.all():
        return bool(collapsed.any())
    whiten = whiteners(np.linalg.cholesky(mixture.covariances[~suspect]))
    for j in np.flatnonzero(suspect):
        offsets = whiten @ (mixture.means[j] - mixture.means[~suspect])[..., None]
        near = (offsets**2).sum(axis=(1, 2)) < NEAR**2 + 2 * d
        thinnest = np.linalg.eigvalsh(whiten @ mixture.covariances[j] @ whiten.swapaxes(1, 2))[:, 0]
        if (near & (collapsed[j] | (thinnest < NARROW**-2))).any():
            return True
    return False


def _has_enough_points(points: Array, k: int, family: Family) -> bool:
    """Two numbers of data for each parameter, and points enough to span every tilted Σ."""
    m, d = points.shape
    needed = {"V": k * (d + 1), "E": k + d}.get(family.name[2:], k)
    return 2 * family.parameters(k, d) <= m * d and m >= needed


def _winners(
    points: Array,
    k: int,
    families: Sequence[Family],
    floor: Floor,
    settings: Settings,
    random: np.random.Generator,
) -> dict[Family, Runner]:
    """Each family's best run. All begin from the same starts, and those that lag are dropped early."""
    if not families:
        return {}
    sample, starts = tries(points, k, random)
    teams = {family: enter(starts, family, floor) for family in families}

    def everyone() -> list[Runner]:
        return [runner for team in teams.values() for runner in team]

    def order(team: list[Runner], count: int) -> list[Runner]:
        return leaders(team, lambda mixture: has_spike(mixture, floor), count)

    for iterations, kept in HEATS:
        race(sample, everyone(), floor, settings, until=min(iterations, settings.max_iter))
        for family, team in teams.items():
            going_on = order([runner for runner in team if not runner.done], kept)
            teams[family] = [runner for runner in team if runner.done or runner in going_on]
    race(sample, everyone(), floor, settings)
    teams = {family: order(team, 1) for family, team in teams.items()}
    if sample is not points:
        teams = {family: enter([team[0].start], family, floor) for family, team in teams.items()}
        race(points, everyone(), floor, settings)
    return {family: team[0] for family, team in teams.items()}
