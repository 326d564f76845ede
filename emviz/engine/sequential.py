"""EM with sequential addition of components, as in section 3 of Borisov's article.

Begin with one Gaussian. Flag the points of low density, put a new component on them, run basic EM, and
repeat. Three rules decide when to stop:

    "article"   when fewer than m₀ points are flagged
    "squared"   the same, but R is squared with each new component
    "bic"       R is squared too, and a trial is kept only if it raises BIC; the run ends when none does
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask, as_points, frozen
from .assumptions import PLAIN, Assumptions
from .basic import one_gaussian
from .covariances import eigenvalues, is_diagonal, longest_axis, outer, roots, times, whiteners
from .criteria import low_density, points_to_span
from .families.catalogue import family_called
from .families.floor import Floor
from .loop import DELTA, MAX_ITER, admitted, begin, iterate
from .methods import METHODS
from .mixture import Mixture
from .snapshot import Phase, Snapshot, Stop

Rule = Literal["bic", "squared", "article"]
Search = Callable[[Snapshot], Mixture | None]  # from the fit so far to a better one, if it finds one
# From a stage's first snapshot, and the fit that it has to beat if there is one, to all its snapshots.
StageFitter = Callable[[Snapshot, Snapshot | None], Iterable[Snapshot]]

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
    m, d = x.shape
    m0 = default_m0(rule, m) if m0 is None else m0
    em = METHODS["em"]

    def R_at(k: int) -> float:
        return R if rule == "article" else R ** (2.0 ** (k - 1))

    def basic(start: Snapshot, rival: Snapshot | None) -> Iterator[Snapshot]:
        yield start
        yield from iterate(start, em, delta, max_iter)

    def stage(
        kept: Snapshot, now: Snapshot, phase: Phase, new: Mixture
    ) -> Generator[Snapshot, None, Snapshot]:
        """Move to another mixture, and run basic EM from it."""
        mixture, log_likelihood = admitted(x, new, family_called(now.family), first.floor, now.assumptions)
        start = now.then(phase, stage=now.stage + 1, mixture=mixture, log_likelihood=log_likelihood)
        start = replace(start, floor=first.floor, R=R_at(start.k))
        for step in (fit_stage or basic)(start, kept if rule == "bic" else None):
            yield replace(step, R=now.R) if step.phase in ("add", "split") else step  # with the U before them
        return step

    def undo(now: Snapshot, kept: Snapshot) -> Snapshot:
        return now.then(
            "undo", mixture=kept.mixture, log_likelihood=kept.log_likelihood, floor=kept.floor, R=kept.R
        )

    def look_further(now: Snapshot) -> list[Snapshot]:
        """The steps of a stage that begins with what the search finds, or none unless that stage wins."""
        found = search(now) if search and rule == "bic" else None
        steps = list(stage(now, now, "search", found)) if found else []
        return steps if steps and beats(steps[-1], now, CLEARLY) else []

    whole = one_gaussian(x, diagonal=family_called(family).is_diagonal)
    first = now = replace(begin(x, whole, floor or Floor.coarse(x), family, em, assumptions), R=R)
    if assumptions.noise or assumptions.prior:  # then even one component has to be fitted
        for now in (fit_stage or basic)(first, None):
            yield now
    else:
        yield first
    searched = None  # what the last search came to
    while True:
        U = low_density(x, now.mixture, R_at(now.k))
        size = int(U.sum())
        now = kept = now.then("flag", flagged=size)
        if size < m0:
            yield replace(now, stop="m0")
            return

        trials: list[tuple[Phase, Mixture]] = []
        if now.k < max_k and (
            size >= points_to_span(d) or rule != "bic"
        ):  # fewer points have no covariance to speak of
            trials.append(("add", add_component(x, kept.mixture, U)))
        if now.k < max_k and rule == "bic":
            trials.append(("split", split_widest(x, kept.mixture)))

        for phase, mixture in trials:
            yield now
            now = yield from stage(kept, now, phase, mixture)
            if rule != "bic" or beats(now, kept):
                break
            now = undo(now, kept)
        else:  # no trial was kept
            steps = [] if kept.mixture is searched else look_further(now)
            stop: Stop = "bic" if trials else "max_k"
            yield now if steps else replace(now, stop=stop)
            if not steps:
                return
            yield from steps
            now = steps[-1]
            searched = steps[-1].mixture


def beats(trial: Snapshot, kept: Snapshot, margin: float = 0.0) -> bool:
    """Whether a trial is to be kept: it has a higher BIC, and not by a spike or an empty component."""
    return trial.bic > kept.bic + margin and trial.is_sound
