"""Small print: what a picture leaves out, and what is wrong with a mixture."""

from ...engine import Snapshot
from ...graphics.numbers import short
from ...language.words import listed
from ..scene import Scene


def left_out(scene: Scene, is_cut: bool, stretched: bool, collapsed: bool = False) -> str:
    """What the data panel leaves out, whether its spheres are `stretched`, and what holds a collapse."""
    (m, d) = scene.run.data.points.shape
    say = scene.words.say
    return listed(
        say("note.held_out") if len(scene.held_out) and scene.beside else "",
        say("note.sample", n=len(scene.points), m=m) if len(scene.points) < m and len(scene.dims) > 1 else "",
        say("note.marginal", n=len(scene.dims), d=d) if d > len(scene.dims) else "",
        say("note.regions") if d > len(scene.dims) and scene.view.shows_regions else "",
        say("note.repeats") if scene.repeats is not None and not scene.view.shows_doubt else "",
        say("note.cut") if is_cut else "",
        say("note.stretched") if stretched else "",
        say("note.floor") if collapsed else "",  # the last is the last to be dropped
    )


def troubles(scene: Scene, snapshot: Snapshot) -> str:
    """Which components have collapsed or are empty: by number, or how many if they are many."""
    say = scene.words.say
    if abs((total := float(snapshot.mixture.all_weights.sum())) - 1) > 1e-4:  # as a student's may
        return say("weights.sum", total=short(total, 5))
    kinds = {"collapsed": snapshot.collapsed, "empty": snapshot.empty}
    numbers = {
        kind: [scene.numbers[j] + 1 for j in which.nonzero()[0]]
        for kind, which in kinds.items()
        if which.any()
    }
    if len(numbers) != 1:
        return say("weights.both", **{kind: len(js) for kind, js in numbers.items()}) if numbers else ""
    ((kind, js),) = numbers.items()
    if len(js) > 3:
        return say(f"weights.{kind}.count", n=len(js), k=snapshot.k)
    return say(f"weights.{kind}", which=", ".join(map(str, js)))
