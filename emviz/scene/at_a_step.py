"""What a step of a run has to show: which g, which U, and which earlier mixture."""

from dataclasses import replace

import numpy as np

from ..engine import Mixture, Snapshot
from ..engine.arrays import Array, Indices, Mask
from ..graphics.theme import ELLIPSE, THIN
from .moment import Moment
from .scene import Scene


def g_source(scene: Scene, step: int) -> Mixture | None:
    """The mixture whose responsibilities colour the points."""
    return scene.colouring_mixture(step) if scene.view.follows_steps else scene.run[step].mixture


def responsibilities(scene: Scene, step: int, rows: Indices) -> Array | None:
    """The g that colours some of the points."""
    if scene.view.follows_steps:
        return scene.colouring_shares(step, rows)
    return scene.e_step(rows, scene.run[step].mixture)


def at_rest(scene: Scene, moment: Moment) -> Moment:
    """A moment at which the points look the same. All through an M-step they look as at its end."""
    is_m_step = scene.view.follows_steps and scene.run[moment.step].phase == "M"
    return replace(moment, t=1.0) if is_m_step else moment


def points_made(scene: Scene, moment: Moment) -> int:
    """How many of the points are on show. The opening picture has them all."""
    return len(scene.run.data) if moment.opening else scene.points_made(moment)


def line_widths(scene: Scene, moment: Moment, usual: float) -> list[float]:
    """The width of each component's outline. One that is singled out is thick, and the others thin."""
    chosen = scene.singled_out(moment)
    if chosen is None:
        return [usual] * scene.most_k
    return [2 * ELLIPSE if j == chosen else THIN for j in range(scene.most_k)]


def known_components(scene: Scene, rows: Indices) -> Indices:
    """For some of the points, the component that is known; or -1."""
    known = scene.run.assumptions.known
    return np.full(len(rows), -1) if known is None else known[rows]


def flagged_mask(scene: Scene, step: int, result: bool) -> Mask | None:
    """Which points are in U, at a step that shows it; or else None."""
    now = scene.run[step]
    shows_U = now.phase in ("flag", "add") and scene.view.follows_steps and not result
    return now.low_density if shows_U else None


def is_flagging(scene: Scene, moment: Moment) -> bool:
    """Whether a moment is about U."""
    return scene.view.follows_steps and scene.run[moment.step].phase == "flag" and not moment.result


def ghost(scene: Scene, moment: Moment) -> Mixture | None:
    """The mixture drawn dashed: the one before the last change of shape."""
    now = scene.run[moment.step]
    if now.phase == "E":
        now = scene.run[moment.step - 1]
    moved = now.phase in ("M", "leap", "split", "undo", "search") and not (moment.hurried or moment.closing)
    return now.previous if moved and scene.view.follows_steps else None


def log_likelihood_falls(scene: Scene, step: int) -> bool:
    """Whether a student's steps have lowered log L here, which right ones never do."""
    if scene.method.trusted:
        return False
    now = scene.run[step]
    before = scene.run[step - 1].objective
    rounding = 1e-9 * (1 + abs(before))
    return now.phase == "M" and now.objective < before - rounding


def split_component(snapshot: Snapshot) -> int:
    """The index of the component that a split has cut in two."""
    assert snapshot.previous is not None
    return int(np.argmax(snapshot.previous.weights - snapshot.mixture.weights[:-1]))
