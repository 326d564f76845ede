"""`select`: k and the covariance family, chosen by BIC as mclust does."""

from collections.abc import Iterable
from typing import Any

from .. import limits, options
from ..datasets import Data
from ..engine import Selection
from ..engine.families import families_in, family_named
from ..engine.loop import DELTA, MAX_ITER
from ..engine.selection import CRITERIA
from .assuming import assumptions_for, density_for
from .checks import check_load, fittable, floor_for, stopping
from .comparison import Comparison
from .held_out import split
from .multistart import Multistart

USUAL = 9  # the largest k that is tried, unless BIC calls for more
FURTHER = 3  # values of k at a time, after that
SCOUTED = range(11, 21, 3)  # the k at which a quick look is taken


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
    delta: float = DELTA,
    max_iter: int = MAX_ITER,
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

    everything = Multistart(dataset.points, floor, assumptions.within(*chosen))
    families = list(dict.fromkeys(chosen))
    comparison = Comparison(dataset, unseen, families, everything, settings, seed, progress)
    comparison.add(ks)
    if k is not None:
        comparison.offer(comparison.rival(ks, []))
        return comparison.selection(criterion)

    most = min(limits.K, limits.CELLS // m)
    rival = comparison.rival(range(1, min(SCOUTED[-1], most) + 1), SCOUTED)
    edge = USUAL
    while edge < most:
        best = max(rival.k if rival else 0, comparison.best(criterion).k)
        if best < edge:
            break
        further = min(max(best + 1, edge + FURTHER), most)
        comparison.add(range(edge + 1, further + 1))
        edge = further
    comparison.offer(rival)
    return comparison.selection(criterion)
