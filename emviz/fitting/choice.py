"""`select`: k and the covariance family, chosen by BIC as mclust does."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from .. import limits, options
from ..datasets import Data
from ..engine import (
    FAMILIES,
    Dataset,
    Family,
    Mixture,
    Model,
    Run,
    Selection,
    Snapshot,
    basic_em,
)
from ..engine.arrays import Array
from ..engine.basic import log_density
from ..engine.families import families_in, family_named
from ..engine.selection import CRITERIA, Blank, ranked
from ..progress import track
from .assuming import assumptions_for, density_for
from .checks import check_load, count_distinct, fittable, floor_for, has_enough_points, stopping
from .held_out import run_of, split
from .multistart import Attempt, Multistart
from .search import best_of, fresh_starts, reshaped
from .seeding import Seeder, sample_of, seeders_for
from .starts import TRIES, in_order

USUAL = 9  # the largest k that is tried, unless BIC calls for more
FURTHER = 3  # values of k at a time, after that
SCOUTED = 20  # the largest k at which a quick look is taken
HEATS = ((8, 4), (17, 2), (35, 1))  # after so many more iterations, so many unfinished starts go on
SAME_END = 0.05  # in BIC


def select(
    data: Data,
    k: int | Iterable[int] | None = None,
    *,
    families: Any = None,
    density: str | None = None,
    trials: int | None = None,
    prior: bool = False,
    noise: bool = False,
    criterion: str = "bic",
    held_out: Any = None,
    delta: float = 1e-3,
    max_iter: int = 500,
    seed: int = 0,
    progress: bool = False,
) -> Selection:
    """Fit every k in every family, and compare them. The result's `best` is a Run.

    data      a Dataset, a built-in name, a path, an array, a list or a DataFrame
    k         one number of components, or several; by default 1 to 9, and more while the last is best
    families  one name or several; by default all 14, or E and V in one dimension
    criterion "bic"; "aic"; or "held_out", the mean log density of the held-out points. Higher is better
    density, trials, prior, noise, held_out, delta, max_iter, seed, progress
              as in `fit`
    """
    settings, seed = stopping(delta, max_iter), options.whole("seed", seed, 0)
    asked = range(1, USUAL + 1) if k is None else options.several(k, limits.K)
    ks = sorted({options.whole("k", n, 1, limits.K) for n in asked})
    criterion = options.choice("criterion", criterion, CRITERIA)
    if criterion == "held_out" and held_out is None:
        raise ValueError("the criterion held_out needs points to judge by; give held_out, such as 0.25")
    phi = density_for(density, trials, (whole := fittable(data)).density)
    dataset, unseen, _ = split(whole, held_out, phi)
    floor = floor_for(dataset)
    assumptions = assumptions_for(dataset, floor, phi, prior, noise)
    m, d = dataset.points.shape
    usual = [family.name for family in families_in(d)] if phi.has_covariances else phi.name
    chosen = [family_named(name, d, phi) for name in options.several(usual if families is None else families)]
    if not ks or not chosen:
        raise ValueError("there is nothing to compare; give at least one k and one family")
    check_load(m, ks[-1])

    everything = Multistart(dataset.points, floor, settings, assumptions)
    comparison = Comparison(dataset, unseen, list(dict.fromkeys(chosen)), everything, seed, progress)
    comparison.add(ks)
    if k is not None:
        comparison.offer(comparison.rival(ks, []))
    else:
        most = min(limits.K, limits.CELLS // m)
        reach = range(1, min(SCOUTED, most) + 1)
        rival = comparison.rival(reach, reach[USUAL:][::-FURTHER][::-1])
        wanted = rival.k if rival else 0
        while (edge := ks[-1]) < most and (best := max(wanted, comparison.best(criterion).k)) >= edge:
            comparison.add(ks := list(range(edge + 1, min(max(best + 1, edge + FURTHER), most) + 1)))
        comparison.offer(rival)
    return comparison.selection(criterion)


class Comparison:
    """The models of a selection so far, and the attempt that won each."""

    def __init__(
        self,
        dataset: Dataset,
        unseen: Array | None,
        families: list[Family],
        whole: Multistart,
        seed: int,
        progress: bool,
    ) -> None:
        self._dataset, self._families, self._seed, self._progress = dataset, families, seed, progress
        self._unseen, self._whole, self._assumptions = unseen, whole, whole.assumptions
        self._models: dict[tuple[int, str], Model] = {}
        self._winners: dict[tuple[int, str], Attempt] = {}

    def add(self, ks: Sequence[int]) -> None:
        """Fit these values of k in every family."""
        m, d = self._dataset.points.shape
        distinct = count_distinct(self._dataset.points, ks[-1])
        possible = [
            (k, f)
            for k in ks
            for f in self._families
            if k <= distinct and has_enough_points(m, d, k, f, self._assumptions)
        ]
        for k in ks:
            for family in self._families:
                why: Blank = "too many parameters" if k <= distinct else "too few distinct points"
                self._models[k, family.name] = Model(
                    k, family.name, self._assumptions.parameters(k, d, family), blank=why
                )
        for attempt in self._fitted(possible) if possible else ():
            self._record(attempt)

    def offer(self, start: Mixture | None) -> None:
        """Try one more start in every family, and keep what it improves."""
        if start is None:
            return
        m, d = self._dataset.points.shape
        families = [
            family for family in self._families if has_enough_points(m, d, start.k, family, self._assumptions)
        ]
        attempts = [one for family in families for one in self._whole.attempts([start], family)]
        self._whole.advance(attempts)
        for attempt in attempts:
            self._record(attempt)

    def _record(self, attempt: Attempt) -> None:
        """Enter an attempt as its model's fit, unless that has a better one."""
        key = attempt.start.k, attempt.family.name
        model, known = self._models[key], self._winners.get(key)
        if self._whole.has_spike(attempt):
            self._models[key] = model if known else replace(model, blank="spike")
        elif not known or attempt.log_likelihood > known.log_likelihood + SAME_END:
            points, floor = self._whole.points, self._whole.floor
            attempt.log_likelihood = float(log_density(points, attempt.mixture).sum())
            end = Snapshot("M", attempt.mixture, attempt.log_likelihood, points, floor, model.family)
            self._models[key] = _scored(
                model, replace(end, held_out_points=self._unseen, assumptions=self._assumptions)
            )
            self._winners[key] = attempt

    def best(self, criterion: str = "bic") -> Model:
        """The model that is highest by a criterion."""
        if not self._winners:
            raise ValueError(
                f"every model has too many parameters for {len(self._dataset)} points, or ends in a spike; "
                "try a smaller k, fewer columns, or plainer families"
            )
        return ranked(self._models.values(), criterion)[0]

    def rival(self, ks: Sequence[int], untried: Sequence[int]) -> Mixture | None:
        """A fit at one of `ks` that beats the best model, if a few more starts in its family find one.

        They are fresh ones at the `untried` k, since on a grid or a ring BIC can fall before it rises far
        higher. Then come those shaped like the best fit's components, which find thin parallel clusters.
        """
        model, random = self.best(), np.random.default_rng(self._seed)
        winner, points = self._winners[model.k, model.family], self._dataset.points
        (m, d), distinct = points.shape, count_distinct(points, ks[-1])
        ks = [k for k in ks if k <= distinct and has_enough_points(m, d, k, winner.family, self._assumptions)]
        multistart, best = self._on_sample(ks[-1]), Attempt(winner.family, winner.start, winner.mixture)
        multistart.advance([best], 1)
        if untried := [k for k in untried if k in ks]:
            starts = fresh_starts(seeders_for(multistart.points, self._assumptions), untried, random)
            fresh = best_of(multistart, starts, best.family)
            (best,) = multistart.leaders([best, fresh] if fresh else [best], 1)
        found = reshaped(multistart, best, ks, random, max(1, TRIES // 2 // len(ks)))
        if found.start is winner.start:
            return None
        (found,) = self._on_all_points([found], multistart)
        return found.mixture if self._whole.bic(found) > self._whole.bic(winner) else None

    def selection(self, criterion: str) -> Selection:
        """The result."""
        best, run = self.best(criterion), lru_cache(maxsize=16)(self._run)
        shown = run(best.k, best.family)
        self._models[best.k, best.family] = _scored(best, shown[-1])
        return Selection(tuple(self._models.values()), shown, run, criterion)

    def _run(self, k: int, family: str) -> Run:
        """A model's run: from its start, or from where its attempt ended if the start leads elsewhere."""
        whole, name = (
            self._whole,
            family_named(family, len(self._dataset.columns), self._assumptions.density).name,
        )
        if (k, name) not in self._winners:
            why = (
                f"is blank ({self._models[k, name].blank})" if (k, name) in self._models else "was not tried"
            )
            raise ValueError(f"{name} with k = {k} {why}; choose one from the table, or call emviz.fit")
        winner = self._winners[k, name]
        stops: dict[str, Any] = {"delta": whole.settings.delta, "max_iter": whole.settings.max_iter}
        stops["assumptions"] = whole.assumptions
        for start in (winner.start, winner.mixture):
            ordered = in_order(start, winner.mixture, whole.points)
            snapshots = tuple(basic_em(whole.points, ordered, floor=whole.floor, family=name, **stops))
            if abs(snapshots[-1].bic - whole.bic(winner)) < SAME_END:
                break
        return run_of(snapshots, self._dataset, self._unseen, whole.settings)

    def _fitted(self, models: list[tuple[int, Family]]) -> list[Attempt]:
        """Each model's best attempt. All of one k have the same starts, and those that lag are dropped."""
        ks = sorted({k for k, _ in models})
        multistart = self._on_sample(ks[-1])
        seeder = seeders_for(multistart.points, self._assumptions)[0]
        starts = [start for k in ks for start in seeder.starts(k, TRIES, np.random.default_rng(self._seed))]
        sphered = self._sphered_starts(multistart, ks)
        groups: dict[tuple[int, Family], list[Attempt]] = {model: [] for model in models}
        for family in dict.fromkeys(family for _, family in models):
            for attempt in multistart.attempts(
                [s for s in starts + sphered if (s.k, family) in groups], family
            ):
                groups[attempt.start.k, family].append(attempt)

        for iterations, count in track((*HEATS, (None, 0)), "Comparing", "rounds", self._progress):
            multistart.advance([attempt for group in groups.values() for attempt in group], iterations)
            for group in groups.values():
                # The sphered start takes no other's place, and goes on only while it leads.
                running = [one for one in group if not one.done and one.start not in sphered]
                going_on = multistart.leaders(running, count) + multistart.leaders(group, 1)
                group[:] = [one for one in group if one.done or one in going_on]
        return self._on_all_points([multistart.leaders(group, 1)[0] for group in groups.values()], multistart)

    def _sphered_starts(self, multistart: Multistart, ks: list[int]) -> list[Mixture]:
        """For each k, the best start on sphered data, judged in two families that care as little for axes."""
        ks = [k for k in ks if k > 1 and multistart.points.shape[1] > 1]
        if not ks or not self._assumptions.density.has_covariances:
            return []
        starts = Seeder.sphered(multistart.points).nested_starts(ks, TRIES, np.random.default_rng(self._seed))
        attempts = [one for name in ("EEE", "VVV") for one in multistart.attempts(starts, FAMILIES[name])]
        multistart.advance(attempts, HEATS[0][0])
        return [multistart.leaders([one for one in attempts if one.start.k == k], 1)[0].start for k in ks]

    def _on_sample(self, k: int) -> Multistart:
        whole = self._whole
        sample = sample_of(whole.points, k, np.random.default_rng(self._seed))
        return (
            whole
            if sample is whole.points
            else Multistart(sample, whole.floor, whole.settings, whole.assumptions)
        )

    def _on_all_points(self, attempts: list[Attempt], multistart: Multistart) -> list[Attempt]:
        if multistart is not self._whole:
            attempts = [Attempt(one.family, one.start, one.mixture) for one in attempts]
            self._whole.advance(attempts)
        return attempts


def _scored(model: Model, end: Snapshot) -> Model:
    scores = {name: getattr(end, name) for name in ("log_likelihood", *CRITERIA)}
    return replace(model, **scores, blank=None)
