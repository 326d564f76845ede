"""The table behind `select`: the best fit of every model, and its scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ... import limits
from ...engine import FAMILIES, Family, Floor, Mixture, Snapshot
from ...engine.arrays import Array
from ...engine.loop import begin
from ...engine.methods import EM
from ...progress import track
from ...results import Dataset, Model, Run, Selection, Settings
from ...results.by_name import family_named
from ...results.selection import CRITERIA, Blank, ranked
from ..data_checks import count_distinct, is_worth_trying
from ..finishing import whole_run
from ..held_out import run_of
from ..starts import TRIES, seeded_starts
from . import best_start
from .any_k import best_of, fresh_starts, reshaped
from .attempts import Attempt, Key
from .contest import Contest
from .multistart import Multistart
from .seeding import Seeder, sample_of, seeders_for

FEW = 20  # models: so many all get the starts and the heats of `fit`
QUICK_TRIES = 2
HEATS = ((5, 2), (7, 1))  # for more: after so many more iterations, so many unfinished starts go on
RESCUE_HEATS = ((8, 8), (12, 4), (30, 2))


class ModelTable:
    """The models of a selection so far, and the attempt that won each. They are sought on a sample."""

    def __init__(
        self,
        dataset: Dataset,
        unseen: Array | None,
        families: list[Family],
        whole: Multistart,
        settings: Settings,
        seed: int,
        progress: bool,
    ) -> None:
        self._dataset = dataset
        self._unseen = unseen
        self._families = families
        self._settings = settings
        self._seed = seed
        self._progress = progress
        self._whole = whole
        self._assumptions = whole.assumptions
        self._distinct = count_distinct(whole.points, limits.K)
        sample = sample_of(whole.points, self._distinct, self._random())
        self._sample = whole if sample is whole.points else Multistart(sample, whole.floor, whole.assumptions)
        self._contest = Contest(self._sample)
        self._models: dict[Key, Model] = {}
        self._leaders: dict[Key, Attempt] = {}  # on the sample
        self._winners: dict[Key, Attempt] = {}  # the same on all the points, if they are sound

    def add(self, ks: Sequence[int]) -> None:
        """Fit these values of k in every family."""
        keys = [(k, family) for k in ks for family in self._families]
        for k, family in keys:
            why: Blank = "too many parameters" if k <= self._distinct else "too few distinct points"
            nu = self._assumptions.parameters(k, len(self._dataset.columns), family)
            self._models[k, family] = Model(k, family.name, nu, blank=why)
        possible = [key for key in keys if self._is_possible(*key)]
        if not possible:
            return
        are_few = len(possible) <= FEW
        if are_few:
            self._contest.admit(best_start.with_neighbours(possible, self._sample.points))
        else:
            self._contest.admit(possible)
        rounds = [self._race_as_fit_does if are_few else self._race_quickly, self._race_blanks]
        for race in track(rounds, "Comparing", "rounds", self._progress):
            race(possible)

    def offer(self, start: Mixture | None) -> None:
        """Try one more start in every family, and keep what it improves."""
        if start is not None:
            self._contest.race([(start, family) for family in self._families], HEATS)
            self._improve()

    def best(self, criterion: str = "bic") -> Model:
        """The model that is highest by a criterion."""
        if not self._winners:
            raise ValueError(
                f"every model has too many parameters for {len(self._dataset)} points, or ends in a spike "
                "or an empty component; try a smaller k, fewer columns, or plainer families"
            )
        return ranked(self._models.values(), criterion)[0]

    def rival(self, ks: Sequence[int], untried: Sequence[int]) -> Mixture | None:
        """A fit at one of `ks` that beats the best model, if a few more starts in its family find one.

        They are fresh ones at the `untried` k, since on a grid or a ring BIC can fall before it rises far
        higher. Then come those shaped like the best fit's components, which find thin parallel clusters.
        """
        model = self.best()
        random = self._random()
        multistart = self._sample
        leader = self._leaders[self._key(model.k, model.family)]
        found = leader
        ks = [k for k in ks if self._is_possible(k, leader.family)]
        untried = [k for k in untried if k in ks]
        if untried:
            starts = fresh_starts(seeders_for(multistart.stand_in, self._assumptions), untried, random)
            if fresh := best_of(multistart, starts, leader.family):
                (found,) = multistart.highest_bic([leader, fresh])
        found = reshaped(multistart, found, ks, random, max(1, TRIES // 2 // len(ks)))
        return None if found is leader else found.start

    def selection(self, criterion: str) -> Selection:
        """The Selection, with the run of the model that is highest by a criterion."""
        model = self.best(criterion)
        run = lru_cache(maxsize=16)(self._run)
        shown = run(model.k, model.family)
        self._models[self._key(model.k, model.family)] = _scored(model, shown[-1])
        return Selection(tuple(self._models.values()), shown, run, criterion)

    def _race_as_fit_does(self, keys: list[Key]) -> None:
        self._sample.finish(self._contest.race(self._starts_of_fit(keys), best_start.HEATS))
        self._improve()

    def _starts_of_fit(self, keys: list[Key]) -> list[tuple[Mixture, Family]]:
        points = self._sample.stand_in
        ks = {k for k, _ in keys}
        starts = {k: seeded_starts(points, k, self._assumptions, self._random()) for k in ks}
        return [(start, family) for k, family in keys for start in starts[k]]

    def _race_quickly(self, keys: list[Key]) -> None:
        """Race many models. Those of one k share a few starts, of which one is drawn on sphered data."""
        ks = sorted({k for k, _ in keys})
        seeder = seeders_for(self._sample.stand_in, self._assumptions)[0]
        starts = {k: seeder.starts(k, QUICK_TRIES, self._random()) for k in ks}
        for k, start in self._sphered_starts(ks).items():
            starts[k].append(start)
        self._contest.race([(start, family) for k, family in keys for start in starts[k]], HEATS)
        self._improve()

    def _race_blanks(self, keys: list[Key]) -> None:
        """Models that have ended in spikes get the starts of `fit`."""
        if spiked := self._spiked(keys):
            self._contest.race(self._starts_of_fit(spiked), RESCUE_HEATS)
            self._record()

    def _spiked(self, keys: list[Key]) -> list[Key]:
        return [key for key in keys if self._models[key].blank == "spike"]

    def _sphered_starts(self, ks: list[int]) -> dict[int, Mixture]:
        """For each k, the best start on sphered data, judged in two families that care as little for axes."""
        multistart = self._sample
        ks = [k for k in ks if k > 1]
        if not ks or self._assumptions.diagonal:
            return {}
        starts = Seeder.sphered(multistart.stand_in).nested_starts(ks, TRIES, self._random())
        attempts = multistart.attempts((start, FAMILIES[name]) for name in ("EEE", "VVV") for start in starts)
        multistart.advance(attempts, HEATS[0][0])
        return {k: multistart.highest_bic([one for one in attempts if one.k == k])[0].start for k in ks}

    def _improve(self) -> None:
        self._contest.improve()
        self._record()

    def _record(self) -> None:
        """Enter in the table the leaders that are new."""
        leaders = self._contest.winners({key for key in self._models if self._is_possible(*key)})
        new = [leader for key, leader in leaders.items() if leader is not self._leaders.get(key)]
        self._leaders |= {leader.model: leader for leader in new}
        for attempt in self._on_all_points(new):
            key = attempt.model
            model = self._models[attempt.model]
            if attempt.sound:
                end = self._whole.snapshot(attempt)
                self._winners[key] = attempt
                self._models[key] = _scored(model, replace(end, held_out_points=self._unseen))
            elif key not in self._winners:
                self._models[key] = replace(model, blank=self._why_blank(attempt))

    def _why_blank(self, attempt: Attempt) -> Blank:
        if not self._whole.has_grounds(attempt):
            return "too many parameters"
        return "spike" if self._whole.snapshot(attempt).has_spike else "empty component"

    def _on_all_points(self, leaders: list[Attempt]) -> list[Attempt]:
        """The leaders at their tops on all the points; or under impatient limits, where plain EM stops."""
        whole = self._whole
        if not self._settings.are_patient:
            attempts = [self._where_it_stops(leader) for leader in leaders]
            whole.judge(attempts)
            return attempts
        if self._sample is whole:
            return leaders
        attempts = [Attempt(one.family, one.start, one.mixture) for one in leaders]
        whole.finish(attempts)
        return attempts

    def _where_it_stops(self, leader: Attempt) -> Attempt:
        first = self._first_step(leader.family, leader.start, self._whole.floor.holding(False))
        end = whole_run(first, self._settings)[-1]
        mixture = self._assumptions.start_from(end.mixture)
        return Attempt(leader.family, leader.start, mixture, end.log_likelihood, held=end.floor.held)

    def _run(self, k: int, name: str) -> Run:
        """The run behind an entry of the table."""
        key = self._key(k, name)
        _, family = key
        if key not in self._winners:
            why = f"is blank ({self._models[key].blank})" if key in self._models else "was not tried"
            raise ValueError(
                f"{family.name} with k = {k} {why}; choose one from the table, or call emviz.fit"
            )
        attempt = best_start.in_order(self._winners[key], self._whole.points)
        first_step = partial(self._first_step, family)
        snapshots = best_start.run_of_attempt(attempt, first_step, self._whole.floor, self._settings)
        return run_of(snapshots, self._dataset, self._unseen, self._settings)

    def _first_step(self, family: Family, mixture: Mixture, floor: Floor) -> Snapshot:
        return begin(self._whole.points, mixture, floor, family.name, EM, self._assumptions)

    def _key(self, k: int, name: str) -> Key:
        return k, family_named(name, len(self._dataset.columns), self._assumptions.density)

    def _is_possible(self, k: int, family: Family) -> bool:
        m, d = self._dataset.points.shape
        return k <= self._distinct and is_worth_trying(m, d, k, family, self._assumptions)

    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)


def _scored(model: Model, end: Snapshot) -> Model:
    scores = {name: getattr(end, name) for name in ("log_likelihood", *CRITERIA)}
    return replace(model, **scores, blank=None)
