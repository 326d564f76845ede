"""`select`: k and the covariance family, chosen by BIC as mclust does."""

from collections.abc import Iterable
from typing import Any

from .. import limits
from ..datasets import Data
from ..engine.loop import MAX_ITER
from ..engine.stopping import DELTA
from ..results import Model, Selection
from ..results.selection import CRITERIA
from .options.option_table import with_options_in_help
from .plan import USUAL_KS, Plan, plan_select
from .search.model_table import ModelTable
from .search.multistart import Multistart

FURTHER = 3  # values of k at a time, after the usual ones
SCOUTED = range(11, 21, 3)  # the k at which a quick look is taken


@with_options_in_help
def select(
    data: Data,
    k: int | Iterable[int] | None = None,
    *,
    families: Any = None,
    density: str | None = None,
    trials: int | None = None,
    prior: bool | tuple[float, float] = False,
    noise: bool = False,
    missing: bool = False,
    criterion: str = "bic",
    held_out: Any = None,
    delta: float = DELTA,
    tol: float | None = None,
    rtol: float | None = None,
    max_iter: int = MAX_ITER,
    seed: int = 0,
    progress: bool = False,
) -> Selection:
    """Fit every k in every family, and compare them. The result's `best` is a Run.

    The criterion "held_out" is the mean log density of the held-out points.

    data      A Dataset, a built-in name, a path, an array, a list or a DataFrame.
    progress  Show a bar on a terminal.
    """
    return compare(plan_select(**locals()))  # which are all the arguments, by name


def compare(plan: Plan) -> Selection:
    """The selection of a plan."""
    k = plan.options["k"]
    criterion = plan.options["criterion"]
    families = plan.options["families"]
    seed = plan.options["seed"]
    ks = sorted(set(k or USUAL_KS))
    everything = Multistart(plan.dataset.points, plan.floor, plan.assumptions.within(*families))
    table = ModelTable(plan.dataset, plan.unseen, families, everything, plan.settings, seed, plan.progress)
    table.add(ks)
    if k is not None:
        table.offer(table.rival(ks, []))
        return table.selection(criterion)

    most = min(limits.K, limits.CELLS // len(plan.dataset))
    rival = table.rival(range(1, min(SCOUTED[-1], most) + 1), SCOUTED)
    edge = USUAL_KS[-1]
    while edge < most:
        best = max(rival.k if rival else 0, table.best(criterion).k)
        if best < edge:
            break
        further = min(max(best + 1, edge + FURTHER), most)
        table.add(range(edge + 1, further + 1))
        edge = further
    table.offer(rival)
    return table.selection(criterion)


def stand_in_selection(plan: Plan) -> Selection:
    """A selection whose only model is the plan's stand-in."""
    run = plan.stand_in()
    scores = {name: getattr(run, name) for name in ("log_likelihood", *CRITERIA)}
    model = Model(plan.k, plan.family.name, 0, **scores)
    return Selection((model,), run, lambda _k, _family: run, plan.options["criterion"])
