"""Several runs on the same data, played in step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine import Run, e_step
from ..engine.arrays import Array
from ..engine.matching import matched
from .look import Look, one_line
from .panels import contest_panels
from .scene import Moment, Scene

MOST_RUNS, MOST_PATHS = 6, 50


def are_runs(given: Any) -> bool:
    """Whether this is a Run, or a list or dict of them."""
    several = (
        given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else ()
    )
    return isinstance(given, Run) or isinstance(next(iter(several), None), Run)


def scene_of(given: Any, look: Look) -> Scene:
    """The scene of a Run, of a list of runs, or of a dict of them by their labels."""
    if isinstance(given, Run) or not are_runs(given):
        return Scene(given, look)
    if isinstance(given, Mapping):
        return Contest(list(given.values()), look, [one_line(str(label)) for label in given])
    return Contest(given, look)


class Contest(Scene):
    """As a Scene it is that of the longest run, which sets the pace. `entries` has each run's own."""

    def __init__(self, runs: Sequence[Run], look: Look, labels: Sequence[str] | None = None) -> None:
        if not all(
            isinstance(run, Run) and np.array_equal(run.data.points, runs[0].data.points) for run in runs
        ):
            raise ValueError("side by side needs Runs on the same data; plot others one at a time")
        panels = contest_panels(look.panels, runs)
        most = MOST_PATHS if panels == ["landscape"] else MOST_RUNS
        if len(runs) > most:
            raise ValueError(
                f"{MOST_RUNS} runs can stand side by side, and {MOST_PATHS} on a landscape; not {len(runs)}"
            )
        own = replace(
            look, panels=[name for name in panels[:1] if name in ("data", "classification")] or "data"
        )
        first = Scene(runs[0], own)
        if len(first.dims) > 2:
            raise ValueError("side by side shows one column or a pair; name at most two in dims")
        self.runs = list(runs)
        super().__init__(max(runs, key=lambda run: (run[-1].stage, len(run))), replace(own, dims=first.dims))
        self.look, self.panels = replace(look, dims=look.dims and first.dims), panels
        self.entries = [first, *map(first.of, runs[1:])]
        self.most_k = max(entry.most_k for entry in self.entries)
        self.labels = labels or _labels(self)
        for entry in self.entries:
            entry.renumber(_matched(entry, first), shaped=self.most_k >= self.theme.shapes_from)
            entry.has_strip = all(other.method.trusted for other in self.entries)
        self.check_panels(self.runs)

    def players(self, moment: Moment) -> list[tuple[Scene, Moment]]:
        return [(entry, self.follow(entry, moment)) for entry in self.entries]

    def follow(self, entry: Scene, moment: Moment) -> Moment:
        """Where one run is at a moment. Sequential runs keep step by stage, and one that has ended waits."""
        if moment.opening or moment.closing:
            return moment if moment.opening else replace(entry.moment(-1), result=entry.sequential)
        step, now = moment.step, self.run[moment.step]
        if self.sequential and entry.sequential:
            step = len(entry.run)
            if now.stage < len(entry.stages):
                own, leading = entry.stages[now.stage], self.stages[now.stage]
                step = min(own.steps[0] + moment.step - leading.steps[0], own.fitted)
                step = (
                    own.steps[-1]
                    if moment.step > leading.fitted
                    else own.fitted
                    if moment.step == leading.fitted
                    else step
                )
        if step >= len(entry.run):
            return self.follow(entry, self.moment(-1))
        return replace(moment, step=step, t=moment.t if entry.run[step].phase == now.phase and step else 1.0)

    def colours(self) -> Array:
        return np.vstack([entry.colours() for entry in self.entries])


def _matched(scene: Scene, first: Scene) -> list[int]:
    """For each component, the number of the first run's that it shares most with; else one left over."""
    shared = e_step(first.points, scene.run.mixture).T @ e_step(first.points, first.run.mixture)
    numbers = matched(shared)
    return numbers + [n for n in range(len(scene.theme.inks)) if n not in numbers]


def _labels(contest: Contest) -> list[str]:
    """What sets each run apart."""

    def traits(entry: Scene) -> dict[str, str]:
        run, settings = entry.run, entry.run.settings
        return {
            "method": entry.algorithm,
            "family": "" if entry.method.equal_spheres else run.family,
            "k": f"k = {run.mixture.k}" * (not settings.rule),
            "rule": settings.rule or "",
            "R": f"R = {settings.R}" * bool(settings.rule),
            "m0": f"m₀ = {settings.m0}" * bool(settings.rule),
            "delta": f"δ = {settings.delta:g}",
        }

    described = [traits(entry) for entry in contest.entries]
    telling: list[str] = []
    for name in described[0]:  # a trait is told only if it parts runs that those before it do not
        if len({tuple(one[n] for n in (*telling, name)) for one in described}) > len(
            {tuple(one[n] for n in telling) for one in described}
        ):
            telling.append(name)
    labels = [", ".join(filter(None, (one[name] for name in telling))) for one in described]
    return [label or contest.say("contest.start", n=n) for n, label in enumerate(labels, 1)]
