"""EM with sequential addition of components, as in section 3 of Borisov's article.

Begin with one Gaussian. Flag the points of low density, put a new component on them, run basic EM, and
repeat. Three rules decide when to stop:

    "article"   when fewer than m₀ points are flagged
    "squared"   the same, but R is squared with each new component
    "bic"       R is squared too, and a trial is kept only if it raises BIC; the run ends when none does
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask, as_points, frozen
from .assumptions import PLAIN, Assumptions
from .basic import imputed, one_gaussian
from .covariances import eigenvalues, is_diagonal, longest_axis, outer, roots, times, whiteners
from .criteria import low_density, points_to_span
from .families.catalogue import family_called
from .families.floor import Floor
from .gaps.observed import has_gaps
from .loop import MAX_ITER, admitted, begin, iterate
from .methods import EM
from .mixture import Mixture
from .snapshot import Phase, Snapshot
from .stopping import DELTA, Tolerance

Rule = Literal["bic", "squared", "article"]
Search = Callable[[Snapshot], Mixture | None]  # from the fit so far to a better one, if it finds one
# From a stage's first snapshot, and the fit that it has to beat if there is one, to all its snapshots.
StageFitter = Callable[[Snapshot, Snapshot | None], Iterable[Snapshot]]
Trial = tuple[Phase, Mixture]  # "add" or "split", and the start that it gives

SPLIT = 0.8  # how far the halves of a split move, in standard deviations
WILD = 10  # a value this many 10%-to-90% ranges from the median is wild
CLEARLY = 1.0  # a search must raise BIC by this much; less may be the same fit, only run for longer


def add_component(points: Array, mixture: Mixture, U: Mask) -> Mixture:
    """The mixture with one more component, which sits on U.

    w = |U| / m,   μ = mean(U),   Σ = cov(U),   and every other wⱼ becomes wⱼ (1 − w)
    """
    w = U.sum() / len(points)
    new = one_gaussian(points[U], diagonal=is_diagonal(mixture.sigma))
    weights = np.append(mixture.weights * (1 - w), w)
    means = np.concatenate([mixture.means, new.means])
    sigma = np.concatenate([mixture.sigma, new.sigma])
    return Mixture(weights, means, sigma)


def split_widest(points: Array, mixture: Mixture) -> Mixture:
    """The mixture with its widest component cut in two, keeping its mean and covariance.

    w / 2,   μ ± v,   Σ − v vᵀ,   with v = 0.8 standard deviations along the long axis

    Widths are compared in standardised columns, so that units do not matter.
    """
    spread = typical_spreads(points)  # (d,)
    per_spread = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)  # 0 if constant
    diagonal = is_diagonal(mixture.sigma)
    standardised = mixture.sigma * outer(per_spread, diagonal=diagonal)
    longest = eigenvalues(standardised)[:, -1]  # (k,)
    j = int(np.argmax(longest * (mixture.weights > 0)))
    axis = longest_axis(standardised[j])
    axis = axis * np.sign(axis @ np.arange(1, mixture.d + 1))  # pointing one fixed way
    v = SPLIT * np.sqrt(longest[j]) * axis * spread  # back in the data's units
    if not diagonal:  # beside wild values, rounding can make v too long for Σ − v vᵀ
        length = np.linalg.norm(times(whiteners(roots(mixture.sigma[j])), v))
        v *= SPLIT / max(float(length), SPLIT)

    order = [*range(mixture.k), j]  # one half keeps its place, the other comes last
    weights = mixture.weights[order]
    means = mixture.means[order]
    sigma = mixture.sigma[order]
    weights[[j, -1]] /= 2
    means[[j, -1]] += [-v, v]
    sigma[[j, -1]] -= outer(v, diagonal=diagonal)
    return Mixture(weights, means, sigma)


def tame(points: Array) -> Mask:
    """Which values are not wild, as (m, d). In a standard deviation, one would hide every cluster."""
    low, middle, high = np.percentile(points, [10, 50, 90], axis=0)
    return (np.abs(points - middle) <= WILD * (high - low)) | (high == low)


def typical_spreads(points: Array) -> Array:
    """Each column's standard deviation without its wild values, as (d,)."""
    return np.array([(column - np.median(column))[tame(column)].std() for column in points.T])


def default_m0(rule: Rule, m: int) -> int:
    """A third of the points, unless BIC decides."""
    return 0 if rule == "bic" else max(1, m // 3)


def sequential_em(
    points: ArrayLike,
    *,
    R: float = 0.6,
    m0: int | None = None,
    delta: float = DELTA,
    rule: Rule = "bic",
    max_k: int = 20,
    max_iter: int = MAX_ITER,
    family: str = "VVV",
    search: Search | None = None,
    fit_stage: StageFitter | None = None,
    floor: Floor | None = None,
    assumptions: Assumptions = PLAIN,
) -> Iterator[Snapshot]:
    """Grow a mixture from one component, yielding every step. `max_iter` limits each stage.

    Before the rule "bic" stops, it asks `search` for a better fit. `emviz.grow` passes one, and
    also a `fit_stage`, which does more than basic EM: it lets down the floor, and finishes a crawl.
    """
    x = frozen(as_points(points))
    whole = one_gaussian(x, diagonal=family_called(family).is_diagonal)
    first = replace(begin(x, whole, floor or Floor.coarse(x), family, EM, assumptions), R=R)

    def basic_stage(start: Snapshot, rival: Snapshot | None) -> Iterator[Snapshot]:
        yield start
        yield from iterate(start, EM, Tolerance(delta), max_iter)

    m0 = default_m0(rule, len(x)) if m0 is None else m0
    return Growth(first, R, m0, rule, max_k, fit_stage or basic_stage, search).steps()


@dataclass(frozen=True)
class Growth:
    """The rules of one sequential run, which begins with the snapshot `first`."""

    first: Snapshot
    R: float
    m0: int
    rule: Rule
    max_k: int
    fit_stage: StageFitter
    search: Search | None

    def steps(self) -> Iterator[Snapshot]:
        """Flag U, try one more component, and again, until a rule says stop."""
        now = yield from self._first_stage()
        searched = None  # the mixture that the last search came to
        while True:
            U = low_density(now.points, now.mixture, self._R_at(now.k))
            kept = now.then("flag", flagged=int(U.sum()))
            if U.sum() < self.m0:
                yield replace(kept, stop="m0")
                return

            trials = self._trials(kept, U)
            now, has_grown = yield from self._try_each(trials, kept)
            if has_grown:
                continue

            further = [] if kept.mixture is searched else self._look_further(now)
            if not further:
                yield replace(now, stop="bic" if trials else "max_k")
                return
            yield now
            yield from further
            now = further[-1]
            searched = now.mixture

    def _R_at(self, k: int) -> float:
        """The R that flags the points of a mixture with k components."""
        return self.R if self.rule == "article" else self.R ** (2.0 ** (k - 1))

    def _first_stage(self) -> Generator[Snapshot, None, Snapshot]:
        """One Gaussian needs no EM, unless there is noise, a prior or a gap. Returns the last snapshot."""
        assumptions = self.first.assumptions
        needs_em = assumptions.noise or assumptions.prior or has_gaps(self.first.points)
        steps = self.fit_stage(self.first, None) if needs_em else [self.first]
        for step in steps:
            yield step
        return step

    def _trials(self, kept: Snapshot, U: Mask) -> list[Trial]:
        """The ways to one more component, in the order in which they are tried."""
        if kept.k >= self.max_k:
            return []
        points = imputed(kept.points, kept.mixture)
        if self.rule != "bic":
            return [("add", add_component(points, kept.mixture, U))]
        split: Trial = ("split", split_widest(points, kept.mixture))
        if U.sum() < points_to_span(kept.mixture.d):  # so few points have no covariance to speak of
            return [split]
        return [("add", add_component(points, kept.mixture, U)), split]

    def _try_each(
        self, trials: list[Trial], kept: Snapshot
    ) -> Generator[Snapshot, None, tuple[Snapshot, bool]]:
        """Run trials until one is kept. Returns where that leaves the run, and whether one was."""
        now = kept
        for phase, mixture in trials:
            yield now
            now = yield from self._stage(now, phase, mixture, rival=kept)
            if self.rule != "bic" or beats(now, kept):
                return now, True
            now = now.then(
                "undo", mixture=kept.mixture, log_likelihood=kept.log_likelihood, floor=kept.floor, R=kept.R
            )
        return now, False

    def _look_further(self, now: Snapshot) -> list[Snapshot]:
        """The steps of a stage that begins with what the search finds; none unless that stage wins."""
        found = self.search(now) if self.search and self.rule == "bic" else None
        if found is None:
            return []
        steps = list(self._stage(now, "search", found, rival=now))
        return steps if beats(steps[-1], now, CLEARLY) else []

    def _stage(
        self, now: Snapshot, phase: Phase, new: Mixture, rival: Snapshot
    ) -> Generator[Snapshot, None, Snapshot]:
        """Move to another mixture, and run basic EM from it. Returns the last snapshot."""
        floor = self.first.floor
        mixture, log_likelihood = admitted(now.points, new, family_called(now.family), floor, now.assumptions)
        start = now.then(phase, stage=now.stage + 1, mixture=mixture, log_likelihood=log_likelihood)
        start = replace(start, floor=floor, R=self._R_at(start.k))
        for step in self.fit_stage(start, rival if self.rule == "bic" else None):
            shows_old_U = step.phase in ("add", "split")
            yield replace(step, R=now.R) if shows_old_U else step
        return step


def beats(trial: Snapshot, kept: Snapshot, margin: float = 0.0) -> bool:
    """Whether a trial is to be kept: it has a higher BIC, and not by a spike or an empty component."""
    return trial.bic > kept.bic + margin and trial.is_sound
