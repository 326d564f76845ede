"""`fit` and `grow`: from a user's data and options to a Run."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np

from .. import limits, options
from ..datasets import Data
from ..engine import METHODS, Dataset, Family, Floor, Method, Run, Settings, Snapshot, basic_em, sequential_em
from ..engine.sequential import Rule, default_m0
from ..homework.student_steps import Step, student_method, until_error
from ..progress import track
from .checks import check_load, count_distinct, family_named, fittable, stopping
from .held_out import judged_on, split
from .search import search
from .starts import STARTS, best_start, given_start, named_start

RULES: tuple[Rule, ...] = get_args(Rule)
METHOD_NAMES = tuple(name for name, method in METHODS.items() if method.trusted)  # that a user can choose


def fit(
    data: Data,
    k: int | None = None,
    *,
    start: Any = "best",
    delta: float = 1e-3,
    max_iter: int = 500,
    family: str = "VVV",
    method: str = "em",
    seed: int = 0,
    held_out: Any = None,
    e_step: Step | None = None,
    m_step: Step | None = None,
    progress: bool = False,
) -> Run:
    """Fit k Gaussians with basic EM, and keep every step.

    data      a Dataset, a built-in name, a path, an array, a list or a DataFrame
    k         the number of components; may be left out when `start` shows it
    start     "best" (of 20 k-means++ starts), "article", "random", a Mixture (or a fitted
              GaussianMixture), k means or m integer labels
    delta     stop once no responsibility changes by more than this
    max_iter  stop after this many iterations, converged or not
    family    what the covariances have in common: one of mclust's names, or of scikit-learn's
    method    "em"; "kmeans"; or "stochastic", which draws labels from g for `max_iter` iterations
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
    dataset, unseen = split(fittable(data), held_out)
    points, kind = dataset.points, family_named(family, len(dataset.columns))
    _check_family(kind, steps, m_step)
    floor = Floor.coarse(points) if name == "best" else Floor.fine(points)

    if name is None:
        mixture = given_start(start, points, k)
        _check_room(dataset, mixture.k)
    elif k is None:
        raise ValueError("fit needs k, the number of components; or let emviz.grow find it")
    else:
        _check_room(dataset, k)
        if name == "best":
            mixture = best_start(points, k, kind, floor, settings, random)
        else:
            mixture = named_start(name, points, k, random)

    if not steps.trusted and (most := limits.CELLS // (len(points) * mixture.k)) < settings.max_iter:
        raise ValueError(
            f"every g of your own steps is kept, so here max_iter may be {most} at most; lower it"
        )
    snapshots = basic_em(
        points,
        mixture,
        delta=settings.delta,
        max_iter=settings.max_iter,
        floor=floor,
        family=kind.name,
        method=steps,
        seed=seed,
    )
    return _collect(judged_on(unseen, until_error(snapshots)), dataset, settings, progress)


def grow(
    data: Data,
    *,
    R: float = 0.6,
    m0: int | None = None,
    delta: float = 1e-3,
    rule: str = "bic",
    max_k: int = 20,
    max_iter: int = 500,
    family: str = "VVV",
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
    family    what the covariances have in common, as in `fit`
    held_out  points or a share, as in `fit`; they have no say in k
    progress  show a bar on a terminal
    """
    return _grow(data, R, m0, delta, rule, max_k, max_iter, family, held_out, progress, searches=True)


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
    held_out: Any,
    progress: bool,
    *,
    searches: bool,
) -> Run:
    stops = stopping(delta, max_iter)
    R = options.number("R", R, "above 0 and below 1, such as 0.6", 0, 1)
    known: Rule = options.choice("rule", rule, RULES)
    max_k = options.whole("max_k", max_k, 1, limits.K)
    dataset, unseen = split(fittable(data), held_out)
    m = len(dataset)
    check_load(m, max_k)
    # With m₀ = 0 and no BIC to stop it, the run would go on to put a component on an empty U.
    m0 = default_m0(known, m) if m0 is None else options.whole("m0", m0, 0 if known == "bic" else 1, m)

    most = count_distinct(dataset.points, max_k)
    snapshots = sequential_em(
        dataset.points,
        R=R,
        m0=m0,
        delta=stops.delta,
        rule=known,
        max_k=most,
        max_iter=stops.max_iter,
        family=family_named(family, len(dataset.columns)).name,
        search=partial(search, max_k=most, settings=stops) if searches else None,
    )
    settings = replace(stops, rule=known, R=R, m0=m0, max_k=max_k)
    return _collect(judged_on(unseen, snapshots), dataset, settings, progress)


def _method(name: Any, e_step: Step | None, m_step: Step | None) -> Method:
    method = METHODS[options.choice("method", name, METHOD_NAMES)]
    if e_step is None and m_step is None:
        return method
    if not all(step is None or callable(step) for step in (e_step, m_step)):
        raise ValueError("e_step and m_step must be functions; pass them without calling them")
    if not method.plain:
        raise ValueError("your own steps take the place of a method; leave method out")
    return student_method(e_step, m_step)


def _check_family(family: Family, method: Method, m_step: Step | None) -> None:
    if m_step and not family.unconstrained:
        raise ValueError("your m_step settles the covariances; leave family out")
    if method.equal_spheres and not (family.unconstrained or family.name in ("EII", "E")):
        raise ValueError("k-means settles the covariances; leave family out")


def _check_room(dataset: Dataset, k: int) -> None:
    check_load(len(dataset), k)
    distinct = count_distinct(dataset.points, k)
    if distinct < k:
        there_are = (
            "there is only 1 distinct point"
            if distinct == 1
            else f"there are only {distinct} distinct points"
        )
        raise ValueError(f"k is {k} but {there_are}; choose k of at most {distinct}")


def _collect(snapshots: Iterator[Snapshot], dataset: Dataset, settings: Settings, progress: bool) -> Run:
    return Run(tuple(track(snapshots, "Fitting", "steps", progress, delay=0.5)), dataset, settings)
