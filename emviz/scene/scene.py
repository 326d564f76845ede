"""A run, made ready to be shown: what holds for all its frames."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, groupby
from typing import Any

import numpy as np

from .. import options
from ..engine import Mixture, Run, Snapshot, e_step
from ..engine.arrays import Array, Indices
from .captions import ENGLISH
from .inks import FLAGGED, Inking
from .theme import INKS, Theme, rgb

MOST_COMPONENTS = len(INKS)
MOST_POINTS = 2000


@dataclass(frozen=True)
class Moment:
    """What one frame shows."""

    step: int
    t: float = 1.0  # how far the picture has moved from the step before to this one
    hurried: bool = False  # part of a fast-forward through many iterations
    closing: bool = False  # the frame that says why the run stopped
    result: bool = False  # at a flag, shows the fit itself instead of U


@dataclass(frozen=True)
class Stage:
    """The steps from one add or split up to the next."""

    steps: range
    fitted: int  # the step at which its EM ends
    k: int
    undone: bool


class Scene:
    """The columns, points, inks and words with which a run is shown."""

    def __init__(self, run: Run, dims: Any = None, *, future: bool = True) -> None:
        if not isinstance(run, Run):
            raise ValueError(
                f"expected a Run, not {type(run).__name__}; make one with emviz.fit or emviz.grow"
            )
        self.run = run
        self.future = future  # whether the charts show what is to come
        self.theme = Theme()
        self.captions = ENGLISH
        self.sequential = run.settings.rule is not None
        self.stages = _stages(run)
        self.most_k = max(stage.k for stage in self.stages)
        check_drawable(self.most_k, len(run.data.columns))
        self.dims = _telling_pair(run) if dims is None else chosen_dims(dims, run.data.columns)
        # More steps from unsure to sure than the eye tells apart, yet all fit in a GIF's palette.
        self.shades = 12 if self.most_k <= 8 else 6
        self.shown = _subsample(run)
        self.points = run.data.points[self.shown]
        self._inking = lru_cache(maxsize=8)(self._inking_at)

    def say(self, key: str, **values: object) -> str:
        """A caption from the catalogue."""
        return self.captions[key].format(**values)

    def axis_name(self, column: int) -> str:
        """A column's name, with its unit if known."""
        data = self.run.data
        return f"{data.columns[column]} ({data.unit})" if data.unit else data.columns[column]

    def moment(self, step: int) -> Moment:
        """The still picture of a step, counted from the end if negative."""
        steps = len(self.run)
        step = options.whole("step", step, -steps, steps - 1) % steps
        return Moment(step, closing=step == steps - 1)

    def inking(self, moment: Moment) -> Inking:
        """The ink of every point shown."""
        now = self._inking(moment.step, moment.result)
        return now if moment.t >= 1 else self._inking(moment.step - 1, False).towards(now, moment.t)

    def colours(self) -> Array:
        """Every flat colour that a frame can have, as (n, 3) from 0 to 1."""
        owners = [*range(self.most_k), *[FLAGGED] * self.sequential]
        strengths = np.linspace(0, 1, self.shades + 1)
        inking = Inking(np.repeat(owners, len(strengths)), np.tile(strengths, len(owners)))
        return np.vstack([[rgb(c) for c in self.theme.furniture()], inking.colours(self.theme, self.shades)])

    def ghost(self, moment: Moment) -> Mixture | None:
        """The mixture drawn dashed: the one before the last change of shape."""
        now = self.run[moment.step]
        if now.phase == "E":
            now = self.run[moment.step - 1]
        moved = now.phase in ("M", "split", "undo") and not (moment.hurried or moment.closing)
        return now.previous if moved else None

    def kept_before(self, snapshot: Snapshot) -> Snapshot:
        """The last fit that was kept before this snapshot's stage: the one that it has to beat."""
        kept = [stage for stage in self.stages[: snapshot.stage] if not stage.undone]
        return self.run[kept[-1].fitted if kept else 0]

    def stage_shown(self, step: int) -> int:
        """The stage whose mixture a step shows: its own, or after an undo the one that was kept."""
        now = self.run[step]
        return self.kept_before(now).stage if now.phase == "undo" else now.stage

    def _inking_at(self, step: int, result: bool) -> Inking:
        now = self.run[step]
        source = now.previous if now.phase in ("add", "split") else now.g_source
        inking = Inking.blank(len(self.points)) if source is None else Inking.of(e_step(self.points, source))
        U = now.low_density if now.phase in ("flag", "add") and not result else None
        return inking if U is None else inking.flagging(U[self.shown])


def check_drawable(k: int, d: int) -> None:
    """Refuse what no frame can show."""
    if k > MOST_COMPONENTS:
        raise ValueError(f"a picture can show {MOST_COMPONENTS} components, not {k}; lower k or max_k")
    if d < 2:
        raise ValueError("a picture needs at least two columns, and these data have one; add another")


def chosen_dims(dims: Any, columns: tuple[str, ...]) -> tuple[int, ...]:
    """The indices of the two columns that a user has named."""
    chosen = tuple(options.column(key, columns) for key in options.several(dims))
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise ValueError(f"dims must name two different columns of {', '.join(map(repr, columns))}")
    return chosen


def _stages(run: Run) -> list[Stage]:
    stages = []
    for _, group in groupby(range(len(run)), key=lambda step: run[step].stage):
        steps = list(group)
        ending = run[steps[-1]].phase
        fitted = steps[-2] if ending in ("flag", "undo") else steps[-1]
        stages.append(Stage(range(steps[0], steps[-1] + 1), fitted, run[fitted].k, ending == "undo"))
    return stages


def _telling_pair(run: Run) -> tuple[int, ...]:
    """The two columns in which the final components overlap least, by their Bhattacharyya coefficients."""
    mixture = run.mixture
    spread = np.sqrt(mixture.covariances.diagonal(axis1=1, axis2=2)).max(axis=0)
    means, covariances = mixture.means / spread, mixture.covariances / np.outer(spread, spread)
    a, b = np.triu_indices(mixture.k, 1)
    varied = np.ptp(run.data.points, axis=0) > 0

    def overlap(pair: tuple[int, int]) -> tuple[int, float]:
        mu, sigma = means[:, pair], covariances[:, pair][:, :, pair]
        pooled, gap = (sigma[a] + sigma[b]) / 2, mu[a] - mu[b]
        own = np.linalg.slogdet(sigma)[1]
        distance = np.einsum("ni,ni->n", gap, np.linalg.solve(pooled, gap[..., None])[..., 0]) / 8
        distance += np.linalg.slogdet(pooled)[1] / 2 - (own[a] + own[b]) / 4
        return -varied[list(pair)].sum(), np.sqrt(mixture.weights[a] * mixture.weights[b]) @ np.exp(-distance)

    return min(combinations(range(mixture.d), 2), key=overlap)


def _subsample(run: Run) -> Indices:
    """All the points, or a fixed sample of them that includes each column's extremes."""
    points = run.data.points
    if len(points) <= MOST_POINTS:
        return np.arange(len(points))
    drawn = np.random.default_rng(0).choice(len(points), MOST_POINTS, replace=False)
    preferred = dict.fromkeys([*points.argmin(axis=0), *points.argmax(axis=0), *drawn])
    return np.array(list(preferred)[:MOST_POINTS])
