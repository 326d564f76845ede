"""From a user's data and options to a Plan. Whatever `fit`, `grow` or `select` refuses is refused here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from .. import limits, options
from ..datasets import Data
from ..datasets.assembly import TO_KEEP
from ..engine import METHODS, Assumptions, Family, Floor, Method, Mixture, Snapshot
from ..engine.arrays import Array
from ..engine.basic import one_gaussian
from ..engine.covariances import MOST_TILTED
from ..engine.densities import GAUSSIAN, takes_trials
from ..engine.families.catalogue import families_for, family_for
from ..engine.loop import begin
from ..engine.methods import EM, K_MEANS_FAMILY
from ..engine.sequential import default_m0
from ..homework.cases import Course
from ..homework.source import Step
from ..homework.student_steps import student_method
from ..results import Dataset, Run, Settings
from ..results.by_name import family_named, word_for
from .assuming import assumptions_for, density_for, known_components, notes_on_pairs, notes_on_zeros
from .data_checks import check_load, count_distinct, fittable, floor_for
from .held_out import run_of, split
from .options.conditions import Situation
from .options.given import has_own_start, reading_in
from .options.option_table import check_they_apply, checked, options_of
from .starts import check_parts, given_start, with_parts

USUAL_KS = range(1, 10)  # that `select` tries, unless its criterion calls for more


@dataclass(frozen=True, eq=False)
class Plan:
    """A fit that has been checked, and has not begun."""

    options: Mapping[str, Any]  # every row of the table, by name
    dataset: Dataset  # the points to fit
    unseen: Array | None  # the held-out points
    floor: Floor
    assumptions: Assumptions
    family: Family
    method: Method
    settings: Settings
    start: Mixture | None  # the user's own
    k: int  # the least that the result can have
    progress: bool

    def first_step(self, mixture: Mixture, floor: Floor) -> Snapshot:
        """The snapshot with which a run from this mixture begins."""
        first = begin(self.dataset.points, mixture, floor, self.family.name, self.method, self.assumptions)
        return replace(first, seed=self.options["seed"])

    def stand_in(self) -> Run:
        """A run of one step, with k equal components, that is like the result in all that needs no fit.

        Whatever a picture refuses of it, it would refuse of the result.
        """
        one = one_gaussian(self.dataset.points, diagonal=True)
        mixture = one.reordered([0] * self.k).reweighted(np.full(self.k, 1 / self.k))
        first = self.first_step(mixture, self.floor.holding(True))
        return run_of([first], self.dataset, self.unseen, self.settings)

    @property
    def most_steps(self) -> float:
        """How many steps the run can have at most."""
        settings = self.settings
        if settings.rule == "bic":  # whose search may add any number of stages
            return math.inf
        per_iteration = 3 if self.method.leaps else 2
        per_stage = 2 + per_iteration * settings.max_iter  # with a start, and a last leap or a flag
        return per_stage * (settings.max_k or 1)


def plan_fit(
    data: Data,
    *,
    e_step: Step | None = None,
    m_step: Step | None = None,
    progress: bool = False,
    **given: Any,
) -> Plan:
    """The plan of a call of `fit`."""
    chosen = checked("fit", given)
    plan = _plan("fit", data, chosen, _method(METHODS[chosen["method"]], e_step, m_step), progress)
    if e_step or m_step:
        _check_own_steps(plan, e_step, m_step)
        course = Course(plan.assumptions.density, plan.family, len(plan.dataset.columns))
        plan = replace(plan, method=student_method(e_step, m_step, course))
    if not plan.method.equal_spheres:
        _check_width(plan.dataset, plan.family)
    _check_room(plan.dataset, plan.k)
    most = limits.CELLS // (len(plan.dataset) * plan.k)
    if not plan.method.trusted and most < plan.settings.max_iter:
        raise ValueError(
            f"every g of your own steps is kept, so here max_iter may be {most} at most; lower it"
        )
    return plan


def plan_grow(data: Data, *, progress: bool = False, **given: Any) -> Plan:
    """The plan of a call of `grow`."""
    chosen = checked("grow", given)
    plan = _plan("grow", data, chosen | {"k": 1}, EM, progress)
    m = len(plan.dataset)
    _check_width(plan.dataset, plan.family)
    check_load(m, chosen["max_k"])
    if chosen["m0"] is None:
        m0 = default_m0(chosen["rule"], m)
    else:  # with m₀ = 0 and no BIC to stop it, the run would go on to put a component on an empty U
        m0 = options.whole("m0", chosen["m0"], 0 if chosen["rule"] == "bic" else 1, m)
    return replace(plan, settings=replace(plan.settings, m0=m0))


def plan_select(data: Data, *, progress: bool = False, **given: Any) -> Plan:
    """The plan of a call of `select`. In its options, `families` holds the Families to compare."""
    chosen = checked("select", given)
    if chosen["criterion"] == "held_out" and chosen["held_out"] is None:
        raise ValueError("the criterion held_out needs points to judge by; give held_out, such as 0.25")
    if () in (chosen["k"], chosen["families"]):
        raise ValueError("there is nothing to compare; give at least one k and one family")
    ks = chosen["k"] or USUAL_KS
    plan = _plan("select", data, chosen | {"k": min(ks)}, EM, progress)
    m, d = plan.dataset.points.shape
    density = plan.assumptions.density
    usual = [family.name for family in families_for(d)] if density.has_covariances else [density.name]
    families = list(dict.fromkeys(family_named(name, d, density) for name in chosen["families"] or usual))
    for family in families:
        _check_width(plan.dataset, family)
    check_load(m, max(ks))
    return replace(plan, options=chosen | {"families": families}, family=families[0])


def _plan(function: str, data: Data, chosen: dict[str, Any], method: Method, progress: bool) -> Plan:
    """What the three functions have in common."""
    start = chosen["start"]
    known = chosen["known"]
    k = chosen["k"]
    whole = fittable(data, **reading_in(chosen))
    usual = start.density if isinstance(start, Mixture) and start.density != GAUSSIAN else whole.density
    density = density_for(chosen["density"], chosen["trials"], None if method.equal_spheres else usual)

    labelled = None
    if known is not None and chosen["held_out"] is not None:
        labelled = known_components(known, whole, None) >= 0
    dataset, unseen, rows = split(whole, chosen["held_out"], density, labelled)
    family = family_named(chosen["family"], len(dataset.columns), density)
    floor = floor_for(dataset, fine=has_own_start(chosen) or start != "best")

    own_start = None
    if has_own_start(chosen):
        own_start, dataset = given_start(start, dataset, k, density)
        k = own_start.k
    labels = None
    if known is not None:
        labels = known_components(known, whole, k)
        k = k or int(labels.max()) + 1
    noise = chosen["noise"] or bool(own_start and own_start.noise)
    assumptions = assumptions_for(
        dataset, family.floor(floor), density, chosen["prior"], noise, labels, chosen["fixed"]
    )
    dataset = dataset.noting(*notes_on_zeros(dataset, density), *notes_on_pairs(dataset, density, family))
    if method.equal_spheres:
        dataset = _without_offer_of_gaps(dataset)
    situation = Situation(dataset, method, density, chosen)
    check_they_apply(chosen | _in_effect(family, method, assumptions, dataset), situation)
    if k is None:
        raise ValueError("fit needs k, the number of components; or let emviz.grow find it")
    check_parts(chosen, k, len(dataset.columns))
    if own_start:
        own_start = with_parts(own_start, chosen)

    names = options_of(function).keys() & {field.name for field in fields(Settings)}
    settings = Settings(**{name: chosen[name] for name in names})
    settings = replace(settings, method=method.name, family=word_for(chosen["family"]))
    return Plan(
        chosen, dataset, unseen, floor, assumptions.on(rows), family, method, settings, own_start, k, progress
    )


def _without_offer_of_gaps(data: Dataset) -> Dataset:
    """The data, with a report that does not offer k-means an option which it refuses."""
    instead = "k-means cannot keep such rows; the method em can, with the option missing"
    return replace(data, notes=tuple(instead if note == TO_KEEP else note for note in data.notes))


def _in_effect(family: Family, method: Method, assumptions: Assumptions, data: Dataset) -> dict[str, Any]:
    """What some options come to. One that asks only for what would be so anyway is at its default."""
    density = assumptions.density
    is_of_k_means = method.equal_spheres and family is family_for(K_MEANS_FAMILY, len(data.columns))
    is_free = family.unconstrained or is_of_k_means or not density.has_covariances
    return {
        "family": "VVV" if is_free else family.name,
        "density": None if density == GAUSSIAN else density.name,
        "trials": density.trials if takes_trials(density.name) else None,
        "noise": assumptions.noise is not None,
        "fixed": assumptions.fixed or None,
    } | ({"missing": True} if data.has_gaps else {})


def _method(named: Method, e_step: Step | None, m_step: Step | None) -> Method:
    if e_step is None and m_step is None:
        return named
    if not all(step is None or callable(step) for step in (e_step, m_step)):
        raise ValueError("e_step and m_step must be functions; pass them without calling them")
    if named is not EM:
        raise ValueError("your own steps take the place of a method; leave method out")
    return METHODS["student"]


def _check_own_steps(plan: Plan, e_step: Step | None, m_step: Step | None) -> None:
    if plan.dataset.has_gaps:
        raise ValueError("your own steps have no place for gaps; leave missing out")
    if plan.assumptions.noise:
        raise ValueError("your own steps have no place for noise; leave it out")
    if e_step and plan.assumptions.known is not None:
        raise ValueError("your e_step settles every g; leave known out")
    if m_step and plan.assumptions.fixed:
        raise ValueError("your m_step settles every parameter; leave fixed out")


def _check_width(dataset: Dataset, family: Family) -> None:
    d = len(dataset.columns)
    if d > MOST_TILTED and not family.is_diagonal:
        raise ValueError(
            f"there are {d:,} columns, and the limit for {family.name} is {MOST_TILTED}; "
            "choose the family diag or spherical, or a density such as bernoulli; "
            "or give one row for each point, and only the columns that matter"
        )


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
