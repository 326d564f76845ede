"""Named examples of where EM fails, each with its remedy beside it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import options
from .engine import Dataset, Mixture, Run
from .fitting import fit

Runs = dict[str, Run]  # by their labels; the remedy comes last


class Example(NamedTuple):
    title: str
    make: Callable[[], Runs]
    chart: str = "log_likelihood"


def _slow() -> Runs:
    points = np.random.RandomState(1).standard_normal((500, 2)) + np.repeat([(0, 0), (1.9, 0.9)], 250, axis=0)
    data, start = Dataset(points, ("x", "y")), [(0, 2), (1, -1)]
    return {
        "plain EM": fit(data, start=start),
        "remedy: leaps": fit(data, start=start, method="accelerated"),
    }


def _start() -> Runs:
    return {
        "one start": fit("article", 3, start="random", seed=8),
        "another": fit("article", 3, start="random", seed=1),
        "remedy: best of twenty": fit("article", 3),
    }


def _local_optimum() -> Runs:
    return {
        "an unlucky start": fit("article", 4, start="article", seed=9),
        "remedy: best of twenty": fit("article", 4),
    }


def _collapse() -> Runs:
    start = Mixture([1, 3], [-67, 15], [20, 1200])
    return {
        "any variances": fit("fifteen", start=start),
        "remedy: one variance (E)": fit("fifteen", start=start, family="E"),
        "remedy: a prior": fit("fifteen", start=start, prior=True),
    }


def _plateau() -> Runs:
    start = Mixture([1, 1], [-0.03, 0.03], [8, 8])
    return {
        "δ = 0.001": fit("draws", start=start),
        "remedy: δ = 0.00001": fit("draws", start=start, delta=1e-5),
    }


def _wrong_k() -> Runs:
    return {"k = 2": fit("article", 2), "k = 8": fit("article", 8), "remedy: highest BIC": fit("article", 4)}


def _kmeans() -> Runs:
    classes = np.repeat([1, 2], 150)
    points = np.random.RandomState(0).standard_normal((300, 2)) @ np.array([[2.2, 1.9], [0, 0.42]])
    data, start = Dataset(points + np.outer(classes - 1, (2.6, 0)), ("x", "y"), classes), [(-1, 1), (3.5, -1)]
    return {"k-means": fit(data, start=start, method="kmeans"), "remedy: EM": fit(data, start=start)}


def _outliers() -> Runs:
    return {"three Gaussians": fit("outliers", 3), "remedy: and noise": fit("outliers", 3, noise=True)}


EXAMPLES = {
    "slow": Example("Where clusters overlap, EM is slow", _slow),
    "start": Example("The result depends on the start", _start),
    "local-optimum": Example("Converged, but not on the highest hill", _local_optimum),
    "collapse": Example("A component collapses onto one point", _collapse),
    "plateau": Example("On a plateau, δ stops the run too soon", _plateau),
    "wrong-k": Example("EM fits whatever k it is given", _wrong_k, "bic"),
    "kmeans": Example("k-means cuts across tilted clusters", _kmeans),
    "outliers": Example("A few outliers take a whole component", _outliers),
}


def example(name: str) -> Runs:
    """Runs that show one of EM's weaknesses, and then its remedy, for `plot`, `animate` or `explore`.

    name  "slow", "start", "local-optimum", "collapse", "plateau", "wrong-k", "kmeans" or "outliers"
    """
    return EXAMPLES[options.choice("example", name, EXAMPLES)].make()
