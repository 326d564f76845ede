"""`fit` and `grow`: from a user's data and options to a Run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, get_args

import numpy as np

from .. import limits, options
from ..datasets import Data, reading_in
from ..engine import (
    METHODS,
    Assumptions,
    Dataset,
    Family,
    Floor,
    Method,
    Mixture,
    Run,
    Snapshot,
    sequential_em,
)
from ..engine.families import family_named
from ..engine.loop import DELTA, MAX_ITER, begin, iterate
from ..engine.sequential import Rule, default_m0
from ..homework.calling import Step
from ..homework.student_steps import student_method, until_error
from ..progress import track
from .assuming import assumptions_for, density_for, known_components
from .best import best_attempt, run_of_attempt
from .checks import check_load, count_distinct, fittable, floor_for, stopping
from .finishing import whole_stage
from .held_out import run_of, split
from .search import is_better_beyond, search
from .starts import STARTS, given_start, named_start

RULES: tuple[Rule, ...] = get_args(Rule)
METHOD_NAMES = tuple(name for name, method in METHODS.items() if method.trusted)  # that a user can choose


def fit(
    data: Data,
    k: int | None = None,
    *,
    start: Any = "best",
    delta: float = DELTA,
    max_iter: int = MAX_ITER,
    family: str = "VVV",
    density: str | None = None,
    trials: int | None = None,
    prior: bool = False,
    noise: bool = False,
    known: Any = None,
    fixed: Any = None,
    method: str = "em",
    seed: int = 0,
    held_out: Any = None,
    e_step: Step | None = None,
    m_step: Step | None = None,
    progress: bool = False,
) -> Run:
    """Fit k components with basic EM, and keep every step.

    data      a Dataset, a built-in name, a path, an array, a list or a DataFrame
    k         the number of components; may be left out when `start` shows it
    start     "best" (of a search, and run to a true maximum), "article", "random", a Mixture (or a
              fitted GaussianMixture), k means or m integer labels
    delta     stop once no responsibility changes by more than this
    max_iter  stop after this many iterations, converged or not
    family    what the covariances have in common: one of mclust's names, or of scikit-learn's
    density   "gaussian", "binomial", "poisson" or "bernoulli"; by default Gaussian, unless the start, a
              sample or a built-in set has its own
    trials    the number of tosses behind each binomial count
    prior     find the most probable parameters under a prior: mclust's, or for coins and 0/1 data a Beta
    noise     add a component that is uniform over the data's box; its points have the label -1
    known     a label for each point, with -1 or a missing one for unknown; or the name of such a column;
              or a share of the data's classes to reveal
    fixed     "weights", "means" or "covariances", or a list of them, to hold at the start's
    method    "em"; "accelerated", which leaps where EM crawls; "kmeans"; or "stochastic", which draws
              labels from g for `max_iter` iterations
    seed      for the random choices of a named start, and of stochastic EM
    held_out  points that are not fitted, or a share of the data to set aside; each step is judged on them
    e_step, m_step
              your own, with the engine's signatures; if one fails, the run ends there and `error` says why
    progress  show a bar on a terminal
    """
    steps = _method(method, e_step, m_step)
    settings = replace(stopping(delta, max_iter), method=steps.name)
    random = np.random.default_rng(seed := options.whole("seed", seed, 0))
    k = None if k is None else options.whole("k", k, 1, limits.K)
    name = options.choice("start", start, STARTS) if isinstance(start, str) else None
    whole = fittable(data, **reading_in({"known": known}))
    usual = start.density if isinstance(start, Mixture) and start.density.discrete else whole.density
    phi = density_for(density, trials, None if steps.equal_spheres else usual)
    labelled = None if known is None or held_out is None else known_components(known, whole, None) >= 0
    dataset, unseen, rows = split(whole, held_out, phi, labelled)
    points, kind = dataset.points, family_named(family, len(dataset.columns), phi)
    floor = floor_for(dataset, fine=name != "best")
    given, dataset = (None, dataset) if name else given_start(start, dataset, k, phi)
    k = given.k if given else k
    labels = None if known is None else known_components(known, whole, k)
    k = k or (None if labels is None else int(labels.max()) + 1)
    noise = noise or bool(given and given.noise)
    assumptions = assumptions_for(dataset, floor, phi, prior, noise, labels, fixed).on(rows)
    _check_combination(kind, steps, assumptions, e_step, m_step)
    if k is None:
        raise ValueError("fit needs k, the number of components; or let emviz.grow find it")
    _check_room(dataset, k)

    if not steps.trusted and (most := limits.CELLS // (len(points) * k)) < settings.max_iter:
        raise ValueError(
            f"every g of your own steps is kept, so here max_iter may be {most} at most; lower it"
        )

    def first_step(mixture: Mixture, floor: Floor) -> Snapshot:
        return replace(begin(points, mixture, floor, kind.name, steps, assumptions), seed=seed)

    watch = partial(_tracked, progress=progress)
    if name == "best":
        attempt = best_attempt(points, k, kind, floor, steps, assumptions, random)
        if steps.trusted:
            return run_of(
                run_of_attempt(attempt, first_step, floor, settings, watch), dataset, unseen, settings
            )
        first = first_step(attempt.start, floor.holding(attempt.held))
    else:
        first = first_step(given or named_start(str(name), points, k, assumptions, random), floor)
    snapshots = chain([first], iterate(first, steps, settings.delta, settings.max_iter))
    return run_of(watch(until_error(snapshots)), dataset, unseen, settings)


def grow(
    data: Data,
    *,
    R: float = 0.6,
    m0: int | None = None,
    delta: float = DELTA,
    rule: str = "bic",
    max_k: int = 20,
    max_iter: int = MAX_ITER,
    family: str = "VVV",
    density: str | None = None,
    trials: int | None = None,
    prior: bool = False,
    noise: bool = False,
    held_out: Any = None,
    progress: bool = False,
) -> Run:
    """Fit a mixture by adding components one at a time, and keep every step.

    data      a Dataset, a built-in name, a path, an array, a list or a DataFrame
    R         a point is flagged, and joins U, where its density is below R times the highest
    m0        stop once U has fewer points than this; by default 0 under "bic", else a third of the points
    delta     end a stage once no responsibility changes by more than this
    rule      "article" is the rule as printed; "squared" squares R with each new component; "bic" does so
              too, keeps a component only if it raises BIC, and searches more widely before it stops
    max_k     stop at this many components
    max_iter  end a stage after this many iterations, converged or not
    family, density, trials, prior, noise
              as in `fit`
    held_out  points or a share, as in `fit`; they have no say in k
    progress  show a bar on a terminal
    """
    return _grow(
        data,
        R,
        m0,
        delta,
        rule,
        max_k,
        max_iter,
        family,
        density,
        trials,
        prior,
        noise,
        held_out,
        progress,
        searches=True,
    )


def grow_without_search(data: Data, **given: Any) -> Run:
    """What `grow` comes to before its wider search, which takes most of its time."""
    return _grow(data, **((grow.__kwdefaults__ or {}) | given), searches=False)


def _grow(
    data: Data,
    R: float,
    m0: int | None,
    delta: float,
    rule: str,
    max_k: int,
    max_iter: int,
    family: str,
    density: str | None,
    trials: int | None,
    prior: bool,
    noise: bool,
    held_out: Any,
    progress: bool,
    *,
    searches: bool,
) -> Run:
    stops = stopping(delta, max_iter)
    R = options.number("R", R, "above 0 and below 1, such as 0.6", 0, 1)
    known: Rule = options.choice("rule", rule, RULES)
    max_k = options.whole("max_k", max_k, 1, limits.K)
    phi = density_for(density, trials, (whole := fittable(data)).density)
    dataset, unseen, _ = split(whole, held_out, phi)
    assumptions = assumptions_for(dataset, floor := floor_for(dataset), phi, prior, noise)
    m = len(dataset)
    check_load(m, max_k)
    # With m₀ = 0 and no BIC to stop it, the run would go on to put a component on an empty U.
    m0 = default_m0(known, m) if m0 is None else options.whole("m0", m0, 0 if known == "bic" else 1, m)

    most = count_distinct(dataset.points, max_k)
    settings = replace(stops, rule=known, R=R, m0=m0, max_k=max_k)
    snapshots = sequential_em(
        dataset.points,
        R=R,
        m0=m0,
        rule=known,
        max_k=most,
        family=family_named(family, len(dataset.columns), phi).name,
        floor=floor.holding(False),
        assumptions=assumptions,
        search=partial(search, max_k=most) if searches else None,
        fit_stage=partial(whole_stage, settings=settings),
    )
    *steps, end = _tracked(snapshots, progress)
    if searches and end.stop == "bic" and is_better_beyond(end, max_k):
        end = replace(end, stop="max_k")
    return run_of([*steps, end], dataset, unseen, settings)


def _method(name: Any, e_step: Step | None, m_step: Step | None) -> Method:
    method = METHODS[options.choice("method", name, METHOD_NAMES)]
    if e_step is None and m_step is None:
        return method
    if not all(step is None or callable(step) for step in (e_step, m_step)):
        raise ValueError("e_step and m_step must be functions; pass them without calling them")
    if method is not METHODS["em"]:
        raise ValueError("your own steps take the place of a method; leave method out")
    return student_method(e_step, m_step)


def _check_combination(
    family: Family, method: Method, assumptions: Assumptions, e_step: Step | None, m_step: Step | None
) -> None:
    if method.equal_spheres and not assumptions.plain:
        raise ValueError("k-means takes no density, prior, noise, known or fixed; use the method em")
    if (e_step or m_step) and assumptions.noise:
        raise ValueError("your own steps have no place for noise; leave it out")
    if e_step and assumptions.known is not None:
        raise ValueError("your e_step settles every g; leave known out")
    if m_step and assumptions.fixed:
        raise ValueError("your m_step settles every parameter; leave fixed out")
    if m_step and not family.unconstrained:
        raise ValueError("your m_step settles the covariances; leave family out")
    if method.equal_spheres and not (family.unconstrained or family.name in ("EII", "E")):
        raise ValueError("k-means settles the covariances; leave family out")


def _check_room(dataset: Dataset, k: int) -> None:
    check_load(len(dataset), options.whole("k", k, 1, limits.K))
    distinct = count_distinct(dataset.points, k)
    if distinct < k:
        there_are = (
            "there is only 1 distinct point"
            if distinct == 1
            else f"there are only {distinct} distinct points"
        )
        raise ValueError(f"k is {k} but {there_are}; choose k of at most {distinct}")


def _tracked(snapshots: Iterator[Snapshot], progress: bool) -> Iterable[Snapshot]:
    return track(snapshots, "Fitting", "steps", progress, delay=0.5)
