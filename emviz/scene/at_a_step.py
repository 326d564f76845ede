"""What a step of a run has to show: which g, which U, and which earlier mixture."""

import numpy as np

from ..engine import Mixture, Snapshot
from ..engine.arrays import Array, Indices, Mask
from ..graphics.theme import ELLIPSE, THIN
from .moment import Moment
from .scene import Scene


def g_source(scene: Scene, step: int) -> Mixture | None:
    """The mixture whose responsibilities colour the points."""
    now = scene.run[step]
    if not scene.view.follows_steps:
        return now.mixture
    if now.phase in ("forget", "problem"):
        return None
    return now.previous if now.phase in ("add", "split") else now.g_source


def responsibilities(scene: Scene, step: int, rows: Indices) -> Array | None:
    """The g that colours some of the points."""
    now = scene.run[step]
    source = g_source(scene, step)
    if scene.view.follows_steps and scene.tells_story:
        return None if source is None else np.eye(len(now.mixture.all_weights))[scene.origins[rows]]
    if scene.view.follows_steps and not scene.method.plain:
        g = now.responsibilities
        return None if g is None else np.clip(g[rows], 0, 1)  # a student's may be anything
    return None if source is None else now.assumptions.on(rows).e_step(now.points[rows], source)[0]


def points_made(scene: Scene, moment: Moment) -> int:
    """How many of the points exist yet: all, unless a story is still making them."""
    if moment.opening or not scene.tells_story:
        return len(scene.run.data)
    return scene.run[moment.step if moment.t == 1 else moment.step - 1].iteration


def picked(scene: Scene, moment: Moment) -> int | None:
    """The component that is making a point, while a story's points come one at a time; noise is -1."""
    now = scene.run[moment.step]
    if now.phase == "pick":
        return int(scene.origins[now.iteration])
    singly = now.phase == "draw" and now.iteration == scene.run[moment.step - 1].iteration + 1
    return int(scene.origins[now.iteration - 1]) if singly else None


def line_widths(scene: Scene, moment: Moment, usual: float) -> list[float]:
    """Of each component's outline. One that has been picked stands out."""
    j = picked(scene, moment) if moment.t == 1 or scene.run[moment.step].phase == "draw" else None
    return [usual if j is None else 2 * ELLIPSE if n == j else THIN for n in range(scene.most_k)]


def known_components(scene: Scene, rows: Indices) -> Indices:
    """For some of the points, the component that is known; or -1."""
    known = scene.run.assumptions.known
    return np.full(len(rows), -1) if known is None else known[rows]


def flagged_mask(scene: Scene, step: int, result: bool) -> Mask | None:
    """U, for all the points, at a step that shows it."""
    now = scene.run[step]
    return (
        now.low_density if now.phase in ("flag", "add") and scene.view.follows_steps and not result else None
    )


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
    lower = now.objective < before - 1e-9 * (1 + abs(before))
    return now.phase == "M" and lower


def split_component(snapshot: Snapshot) -> int:
    """The index of the component that a split has cut in two."""
    assert snapshot.previous is not None
    return int(np.argmax(snapshot.previous.weights - snapshot.mixture.weights[:-1]))
