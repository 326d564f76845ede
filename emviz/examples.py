"""Named examples of where EM fails, each with its remedy beside it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from . import options
from .datasets import load
from .engine import Mixture
from .fitting.fit_and_grow import carry_out
from .fitting.plan import Plan, plan_fit
from .results import Dataset, Run

Plans = dict[str, Plan]  # by their labels; the remedy comes last


class Example(NamedTuple):
    title: str
    plans: Callable[[], Plans]
    chart: str | None = "log_likelihood"
    truth: bool = False

    @property
    def look(self) -> dict[str, Any]:
        """The drawing options with which it is shown best."""
        panels = ["data", self.chart] if self.chart else ["data"]
        return {"panels": panels, "truth": True} if self.truth else {"panels": panels}

    def make(self) -> dict[str, Run]:
        """Its runs, by their labels."""
        return {label: carry_out(plan) for label, plan in self.plans().items()}


def _slow() -> Plans:
    points = np.random.RandomState(1).standard_normal((500, 2)) + np.repeat([(0, 0), (1.9, 0.9)], 250, axis=0)
    data = Dataset(points, ("x", "y"))
    start = [(0, 2), (1, -1)]
    return {
        "plain EM": plan_fit(data, start=start),
        "remedy: leaps": plan_fit(data, start=start, method="accelerated"),
    }


def _start() -> Plans:
    return {
        "one start": plan_fit("article", k=3, start="random", seed=8),
        "another": plan_fit("article", k=3, start="random", seed=1),
        "remedy: best of twenty": plan_fit("article", k=3),
    }


def _local_optimum() -> Plans:
    return {
        "an unlucky start": plan_fit("article", k=4, start="article", seed=9),
        "remedy: best of twenty": plan_fit("article", k=4),
    }


def _collapse() -> Plans:
    start = Mixture([1, 3], [-67, 15], [20, 1200])
    return {
        "any variances": plan_fit("fifteen", start=start),
        "remedy: one variance (E)": plan_fit("fifteen", start=start, family="E"),
        "remedy: a prior": plan_fit("fifteen", start=start, prior=True),
    }


def _plateau() -> Plans:
    start = Mixture([1, 1], [-0.03, 0.03], [8, 8])
    return {
        "δ = 0.001": plan_fit("draws", start=start),
        "remedy: δ = 0.00001": plan_fit("draws", start=start, delta=1e-5),
    }


def _wrong_k() -> Plans:
    return {
        "k = 2": plan_fit("article", k=2),
        "k = 8": plan_fit("article", k=8),
        "remedy: highest BIC": plan_fit("article", k=4),
    }


def _kmeans() -> Plans:
    classes = np.repeat([1, 2], 150)
    points = np.random.RandomState(0).standard_normal((300, 2)) @ np.array([[2.2, 1.9], [0, 0.42]])
    data = Dataset(points + np.outer(classes - 1, (2.6, 0)), ("x", "y"), classes)
    start = [(-1, 1), (3.5, -1)]
    return {
        "k-means": plan_fit(data, start=start, method="kmeans"),
        "remedy: EM": plan_fit(data, start=start),
    }


def _outliers() -> Plans:
    return {
        "three Gaussians": plan_fit("outliers", k=3),
        "remedy: and noise": plan_fit("outliers", k=3, noise=True),
    }


def _missing() -> Plans:
    whole = load("gaps", missing=True)
    by_means = np.where(np.isnan(whole.points), np.nanmean(whole.points, axis=0), whole.points)
    start = [(1, 4), (7, 2)]
    return {
        "drop the rows": plan_fit("gaps", start=start),
        "fill in the mean": plan_fit(replace(whole, points=by_means, notes=()), start=start),
        "remedy: EM": plan_fit(whole, start=start),
    }


EXAMPLES = {
    "slow": Example("Where clusters overlap, EM is slow", _slow),
    "start": Example("The result depends on the start", _start),
    "local-optimum": Example("Converged, but not on the highest hill", _local_optimum),
    "collapse": Example("A component collapses onto one point", _collapse),
    "plateau": Example("On a plateau, δ stops the run too soon", _plateau),
    "wrong-k": Example("EM fits whatever k it is given", _wrong_k, "bic"),
    "kmeans": Example("k-means cuts across tilted clusters", _kmeans),
    "outliers": Example("A few outliers take a whole component", _outliers),
    "missing": Example("Where x is large, y is missing", _missing, chart=None, truth=True),
}


def example(name: str) -> dict[str, Run]:
    """Runs that show one of EM's weaknesses, and then its remedy, for `plot`, `animate` or `explore`.

    name  "slow", "start", "local-optimum", "collapse", "plateau", "wrong-k", "kmeans", "outliers" or
          "missing"
    """
    return EXAMPLES[options.choice("example", name, EXAMPLES)].make()
