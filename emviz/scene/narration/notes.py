"""Small print: what a picture leaves out, and what is wrong with a mixture."""

import numpy as np

from ...engine import Snapshot
from ...graphics.numbers import short
from ...language.words import listed
from ..scene import Scene

MOST_NAMED = 3  # components; more are only counted


def left_out(scene: Scene, beyond: int, stretched: bool = False, collapsed: bool = False) -> str:
    """What the data panel leaves out, such as points `beyond` its edge, and where its shapes may mislead."""
    m, d = scene.run.data.points.shape
    say = scene.words.say
    lacking = np.isnan(scene.run.data.points[:, scene.dims]).any(axis=1).sum()
    truth = "note.truth" if scene.run.data.truth else "note.truth.classes"
    return listed(
        say(truth) if scene.look.truth and scene.beside and scene.draws_gaussians else "",
        say("note.lacking", n=lacking) if lacking and len(scene.dims) == 1 else "",
        say("note.expected") if lacking and len(scene.dims) > 1 and scene.beside else "",
        say("note.held_out") if len(scene.held_out) and scene.beside else "",
        say("note.sample", n=len(scene.points), m=m) if len(scene.points) < m and len(scene.dims) > 1 else "",
        say("note.marginal", n=len(scene.dims), d=d) if d > len(scene.dims) else "",
        say("note.regions") if d > len(scene.dims) and scene.view.shows_regions else "",
        say("note.repeats") if scene.repeats is not None and not scene.view.shows_doubt else "",
        say("note.stretched") if stretched else "",
        say("note.floor") if collapsed else "",
        say("note.beyond", n=beyond) if beyond else "",  # the last is the last to be dropped
    )


def troubles(scene: Scene, snapshot: Snapshot) -> str:
    """Which components have collapsed or are empty: by number, or how many if they are many."""
    say = scene.words.say
    total = float(snapshot.mixture.all_weights.sum())
    if abs(total - 1) > 1e-4:  # as a student's may
        return say("weights.sum", total=short(total, 5))
    collapsed = snapshot.collapsed.nonzero()[0]
    empty = snapshot.empty.nonzero()[0]
    if len(collapsed) and len(empty):
        return say("weights.both", collapsed=len(collapsed), empty=len(empty))
    kind, which = ("collapsed", collapsed) if len(collapsed) else ("empty", empty)
    if not len(which):
        return ""
    if len(which) > MOST_NAMED:
        return say(f"weights.{kind}.count", n=len(which), k=snapshot.k)
    return say(f"weights.{kind}", which=", ".join(str(scene.numbers[j] + 1) for j in which))
