"""A whole run of EM: its snapshots, and what it came to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any, cast, overload

import numpy as np

from ..engine.arrays import Array, Indices, Mask
from ..engine.assumptions import Assumptions
from ..engine.leaps.top import NEAR, leap_to_top
from ..engine.loop import MAX_ITER
from ..engine.methods import METHODS
from ..engine.sequential import Rule
from ..engine.snapshot import Phase, Snapshot, Stop
from ..engine.stopping import Tolerance
from .class_counts import cross_counts
from .component_tables import spreads
from .dataset import Dataset
from .public_mixture import Mixture
from .table import Table, components_in, show


@dataclass(frozen=True)
class Settings:
    """The limits that a run was held to. From `rule` to `max_k` they are None in basic EM."""

    delta: float
    max_iter: int
    rule: Rule | None = None
    R: float | None = None
    m0: int | None = None
    max_k: int | None = None
    method: str = "em"  # a name in METHODS
    family: str | None = None  # the word, such as "spherical", if the family was asked for by one
    tol: float | None = None  # either of these takes the place of δ
    rtol: float | None = None

    @property
    def tolerance(self) -> Tolerance:
        return Tolerance(self.delta, self.tol, self.rtol)

    @property
    def are_patient(self) -> bool:
        """Whether the tolerance and `max_iter` ask for at least as much as the usual ones."""
        return self.tolerance.is_patient and self.max_iter >= MAX_ITER


@dataclass(frozen=True, eq=False)
class Run(Sequence[Snapshot]):
    """The snapshots of one run, in order. A snapshot's index is its step."""

    snapshots: tuple[Snapshot, ...]
    data: Dataset
    settings: Settings

    @overload
    def __getitem__(self, step: int) -> Snapshot: ...
    @overload
    def __getitem__(self, step: slice) -> tuple[Snapshot, ...]: ...
    def __getitem__(self, step: int | slice) -> Snapshot | tuple[Snapshot, ...]:
        return self.snapshots[step]

    def __len__(self) -> int:
        return len(self.snapshots)

    @property
    def mixture(self) -> Mixture:
        """The final mixture."""
        return cast(Mixture, self[-1].mixture)

    @property
    def family(self) -> str:
        """mclust's name for the constraint on the covariances; under another density, that one's name."""
        return self[-1].family

    @property
    def family_as_asked(self) -> str:
        """The family's name, after the word by which it was asked for: "spherical (VII)"."""
        return f"{self.settings.family} ({self.family})" if self.settings.family else self.family

    @property
    def assumptions(self) -> Assumptions:
        """Its density, and any noise, prior, known labels and fixed parameters."""
        return self[-1].assumptions

    @property
    def labels(self) -> Indices:
        """For each point, the index (from 0) of its likeliest final component; noise is -1."""
        return self.mixture.labels(self._final_g())

    @property
    def uncertainty(self) -> Array:
        """For each point, the probability that its label is wrong: 1 − maxⱼ gᵢⱼ."""
        return 1 - self._final_g().max(axis=1)

    @property
    def misclassified(self) -> Mask:
        """Which points are not of the class that is commonest in their component."""
        _, _, wrong = self._class_counts()
        return wrong

    def confusion(self) -> Table:
        """How many points of each class (a row) are in each component (a column, numbered from 1)."""
        names, counts, _ = self._class_counts()
        headings = [*map(str, range(1, self.mixture.k + 1)), "noise"]
        return Table(
            {"class": name} | dict(zip(headings, row, strict=False))
            for name, row in zip(names, counts.tolist(), strict=True)
        )

    def _final_g(self) -> Array:
        g, _ = self.assumptions.e_step(self.data.points, self.mixture)
        return g

    def _class_counts(self) -> tuple[list[Any], Indices, Mask]:
        if self.data.classes is None:
            raise ValueError("these data have no classes; give them with emviz.load(data, classes=…)")
        return cross_counts(self.data.classes, self.labels, len(self.mixture.all_weights))

    @property
    def log_likelihood(self) -> float:
        """log L of the final mixture, summed over the points."""
        return self[-1].log_likelihood

    @property
    def objective(self) -> float:
        """What EM has raised: log L, and with a prior the log posterior."""
        return self[-1].objective

    @property
    def bic(self) -> float:
        """2 log L − ν ln m of the final mixture. Higher is better."""
        return self[-1].bic

    @property
    def aic(self) -> float:
        """2 log L − 2 ν of the final mixture. Higher is better."""
        return self[-1].aic

    @property
    def held_out(self) -> float | None:
        """The final mixture's mean log density on the held-out points; None if there are none."""
        return self[-1].held_out

    @property
    def stop(self) -> Stop | None:
        """Why the run ended: "converged", "max_iter", "m0", "bic", "max_k" or "error"."""
        return self[-1].stop

    @property
    def error(self) -> str | None:
        """What went wrong, if a student's own step ended the run."""
        return self[-1].error

    @property
    def cut_short(self) -> bool:
        """Whether the final mixture comes from basic EM that reached `max_iter` before it had settled."""
        if METHODS[self.settings.method].random:  # it never settles, and is not meant to
            return False
        return any(s.stop == "max_iter" and s.mixture is self.mixture for s in self.snapshots)

    @cached_property
    def left_to_gain(self) -> float:
        """By how much the objective would still rise if EM went on; 0 if that is no more than 0.01.

        It is 0 for k-means, stochastic EM and a student's steps, which head for no top of it.
        """
        if not METHODS[self.settings.method].plain:
            return 0.0
        gain = leap_to_top(self[-1]).objective - self.objective
        return gain if gain > NEAR else 0.0

    def _troubles(self) -> list[str]:
        """A sentence for the final components that have collapsed, and one for those that are empty."""
        kinds = {
            "collapsed, with the variance held at the floor": self[-1].collapsed,
            "empty": self[-1].empty,
        }
        return [f"{kind}: {components_in(which)}" for kind, which in kinds.items() if which.any()]

    def find(
        self,
        *,
        k: int | None = None,
        phase: Phase | None = None,
        iteration: int | None = None,
        stage: int | None = None,
    ) -> int:
        """The first step that matches all that is given."""
        given = {"k": k, "phase": phase, "iteration": iteration, "stage": stage}
        wanted = {name: value for name, value in given.items() if value is not None}
        for step, snapshot in enumerate(self.snapshots):
            if all(getattr(snapshot, name) == value for name, value in wanted.items()):
                return step
        described = ", ".join(f"{name}={value!r}" for name, value in wanted.items())
        raise ValueError(f"no step of this run has {described}; run.table() lists the steps")

    def gain(self, step: int) -> float:
        """By how much a step has raised log L, or under a prior the log posterior."""
        return self[step].objective - self[step - 1].objective if step % len(self) else 0.0

    def stage(self, stage: int) -> "Run":
        """One stage of a sequential run as a run of basic EM, from its first step to its last M."""
        kept = [s for s in self.snapshots if s.stage == stage and s.phase not in ("start", "flag", "undo")]
        if not self.settings.rule or not kept:
            raise ValueError(
                f"this run has no EM in a stage {stage}; run.table() lists a sequential run's stages"
            )
        before = kept[0].iteration
        kept[0] = replace(kept[0], phase="start", previous=None)
        snapshots = (replace(s, iteration=s.iteration - before, stage=0, R=None) for s in kept)
        settings = replace(self.settings, rule=None, R=None, m0=None, max_k=None)
        return Run(tuple(snapshots), self.data, settings)

    def table(self) -> Table:
        """A row for each step. `flagged` is |U|, and only a sequential run has it and `stage`."""
        return Table(self._row(step) for step in range(len(self)))

    def _row(self, step: int) -> dict[str, Any]:
        now = self[step]
        method = METHODS[self.settings.method]
        row: dict[str, Any] = {"step": step, "phase": now.phase, "iteration": now.iteration}
        if self.settings.rule:
            row["stage"] = now.stage
        row |= {"k": now.k, "log_likelihood": now.log_likelihood}
        if now.assumptions.prior:
            row["log_posterior"] = now.log_posterior
        if now.held_out_points is not None:
            row["held_out"] = now.held_out
        if method.equal_spheres:
            row["distortion"] = now.distortion
        if self.settings.tolerance.is_on_gain:
            row["gain"] = self.gain(step) if now.phase == "M" else None
        else:
            row["delta_g"] = now.delta_g
        if method.hard:
            row["reassigned"] = now.reassigned
        if self.settings.rule:
            row["flagged"] = now.flagged
        return row | {"weights": now.mixture.weights, "means": now.mixture.means} | spreads(now.mixture)

    def __repr__(self) -> str:
        error = f", error={self.error!r}" if self.error else ""
        short = f", left_to_gain={self.left_to_gain:.3g}" if self._stops_short else ""
        return (
            f"Run({len(self)} steps, k={self.mixture.k}, log_likelihood={show(self.log_likelihood)}, "
            f"stop={self.stop!r}{error}{short})"
        )

    @property
    def _stops_short(self) -> bool:
        return self.stop == "converged" and self.left_to_gain > 0

    def _repr_html_(self) -> str:
        short = f", but {self.left_to_gain:.3g} below the top" if self._stops_short else ""
        caption = (
            f"Run of {len(self)} steps: k = {self.mixture.k}, {self.family_as_asked}, "
            f"log L = {show(self.log_likelihood)}, BIC = {show(self.bic)}, "
            f"stop: {self.error or self.stop}{short}"
        )
        small_print = "; ".join([*self._troubles(), self.data.report()])
        return f"{self.mixture.table(self.data.columns).html(caption)}<p>{escape(small_print)}</p>"


def have_same_points(runs: Sequence[Run]) -> bool:
    """Whether some runs have all fitted the same rows. Only then can their log L, BIC or J be compared."""
    return _are_equal([run.data.points for run in runs])


def have_same_held_out(runs: Sequence[Run]) -> bool:
    """Whether some runs are all judged on the same held-out points."""
    unseen = [points for run in runs if (points := run[0].held_out_points) is not None]
    return len(unseen) == len(runs) and _are_equal(unseen)


def _are_equal(arrays: Sequence[Array]) -> bool:
    first = arrays[0]
    return all(one is first or np.array_equal(one, first, equal_nan=True) for one in arrays[1:])
