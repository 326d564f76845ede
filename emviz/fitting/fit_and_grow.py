"""`fit` and `grow`: from a user's data and options to a Run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..datasets import Data
from ..engine import Snapshot, sequential_em
from ..engine.loop import MAX_ITER, iterate
from ..engine.stopping import DELTA
from ..homework.source import Step
from ..homework.student_steps import until_error
from ..progress import track
from ..results import Run
from .data_checks import count_distinct
from .finishing import whole_stage
from .held_out import run_of
from .options.option_table import with_options_in_help
from .plan import Plan, plan_fit, plan_grow
from .search.any_k import is_better_beyond, search
from .search.best_start import best_attempt, run_of_attempt
from .starts import named_start, with_parts


@with_options_in_help
def fit(
    data: Data,
    k: int | None = None,
    *,
    start: Any = "best",
    weights: Any = None,
    variances: Any = None,
    delta: float = DELTA,
    tol: float | None = None,
    rtol: float | None = None,
    max_iter: int = MAX_ITER,
    family: str = "VVV",
    density: str | None = None,
    trials: int | None = None,
    prior: bool | tuple[float, float] = False,
    noise: bool = False,
    missing: bool = False,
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

    The start "best" comes from a search, and is run to a true maximum. `start` may also be a Mixture, a
    fitted GaussianMixture or m integer labels, and `known` may be a label for each point.

    data      A Dataset, a built-in name, a path, an array, a list or a DataFrame.
    e_step, m_step
              Your own, as `check` takes them. If one fails, the run ends there and `error` says why.
    progress  Show a bar on a terminal.
    """
    return carry_out(plan_fit(**locals()))  # which are all the arguments, by name


@with_options_in_help
def grow(
    data: Data,
    *,
    R: float = 0.6,
    m0: int | None = None,
    delta: float = DELTA,
    tol: float | None = None,
    rtol: float | None = None,
    rule: str = "bic",
    max_k: int = 20,
    max_iter: int = MAX_ITER,
    family: str = "VVV",
    density: str | None = None,
    trials: int | None = None,
    prior: bool | tuple[float, float] = False,
    noise: bool = False,
    missing: bool = False,
    held_out: Any = None,
    progress: bool = False,
) -> Run:
    """Fit a mixture by adding components one at a time, and keep every step.

    Held-out points have no say in k.

    data      A Dataset, a built-in name, a path, an array, a list or a DataFrame.
    progress  Show a bar on a terminal.
    """
    return carry_out(plan_grow(**locals()))  # which are all the arguments, by name


@np.errstate(under="ignore")  # as by default; a student's np.seterr may have changed it
def carry_out(plan: Plan, *, searches: bool = True) -> Run:
    """The run of a plan. Unless it `searches`, sequential EM stops before its wider search, which is slow."""
    snapshots = _sequential(plan, searches) if plan.settings.rule else _basic(plan)
    return run_of(snapshots, plan.dataset, plan.unseen, plan.settings)


def _basic(plan: Plan) -> Iterable[Snapshot]:
    points = plan.dataset.points
    settings = plan.settings
    name = plan.options["start"]
    random = np.random.default_rng(plan.options["seed"])
    watch = partial(_tracked, progress=plan.progress)
    if plan.start:
        first = plan.first_step(plan.start, plan.floor)
    elif name == "best":
        attempt = best_attempt(points, plan.k, plan.family, plan.floor, plan.method, plan.assumptions, random)
        if plan.method.trusted:
            return run_of_attempt(attempt, plan.first_step, plan.floor, settings, watch)
        first = plan.first_step(attempt.start, plan.floor.holding(attempt.held))
    else:
        start = named_start(name, points, plan.k, plan.assumptions, random)
        first = plan.first_step(with_parts(start, plan.options), plan.floor)
    snapshots = chain([first], iterate(first, plan.method, settings.tolerance, settings.max_iter))
    return watch(until_error(snapshots))


def _sequential(plan: Plan, searches: bool) -> Iterable[Snapshot]:
    max_k = plan.options["max_k"]
    most = count_distinct(plan.dataset.points, max_k)
    snapshots = sequential_em(
        plan.dataset.points,
        R=plan.options["R"],
        m0=plan.settings.m0,
        rule=plan.options["rule"],
        max_k=most,
        family=plan.family.name,
        floor=plan.floor.holding(False),
        assumptions=plan.assumptions,
        search=partial(search, max_k=most) if searches else None,
        fit_stage=partial(whole_stage, settings=plan.settings),
    )
    *steps, end = _tracked(snapshots, plan.progress)
    if searches and end.stop == "bic" and is_better_beyond(end, max_k):
        end = replace(end, stop="max_k")
    return [*steps, end]


def _tracked(snapshots: Iterator[Snapshot], progress: bool) -> Iterable[Snapshot]:
    return track(snapshots, "Fitting", "steps", progress, delay=0.5)
