"""Which moments an animation shows, and for how long.

Every stage starts at a leisurely pace. While the whole is too long, the stage that matters least moves to
a quicker one, so 5 iterations and 5000 both make a film that a class will sit through.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .. import limits
from ..engine import Snapshot
from .scene import OPENING, Moment, Scene, Stage

SHORTEST, LONGEST = 6.5, 44.0  # seconds, at speed 1
MOST_FRAMES = 200
STILL = 0.05  # once Δg is below this, separate E and M beats would show nothing
END = 3.5  # seconds on the last frame
TICK, LEAST_TICKS = 10, 2  # a GIF counts in hundredths of a second, and browsers slow down a single one

# For each phase: seconds of movement, seconds held, and frames a second while it moves.
BEATS = {
    "start": (0.0, 2.0, 0),
    "E": (0.4, 1.0, 12),
    "M": (0.7, 0.7, 20),
    "flag": (0.0, 2.0, 0),
    "add": (0.4, 1.4, 20),
    "split": (0.6, 1.2, 20),
    "undo": (0.4, 1.4, 20),
}


class Pace(NamedTuple):
    iterations: int  # shown as separate E and M beats
    tail: int  # frames for all the later ones
    tempo: float  # multiplies every time
    glides: bool = True  # has in-between frames
    explains: bool = True  # shows its flag, add, split and undo


PACES = (
    Pace(8, 36, 1.0),
    Pace(2, 20, 1.0),
    Pace(1, 16, 0.85),
    Pace(0, 12, 0.8),
    Pace(0, 6, 0.6, glides=False),
    Pace(0, 2, 0.35, glides=False),
    Pace(0, 1, 0.6, glides=False, explains=False),
    Pace(0, 0, 0.0, glides=False, explains=False),
)


class Frame(NamedTuple):
    moment: Moment
    milliseconds: int


@dataclass(frozen=True)
class Beat:
    moment: Moment
    hold: float
    move: float = 0.0
    fps: int = 0

    def in_betweens(self, speed: float = 1.0) -> int:
        return round(self.move * self.fps / speed)


def timeline(
    scene: Scene, speed: float = 1.0, most_frames: int = MOST_FRAMES, *, opening: bool = False, rate: int = 0
) -> list[Frame]:
    """The frames of a run's animation. `most_frames` counts them at speed 1.

    With a `rate`, whatever moves does so at that many frames a second.
    """
    beats = _plan(scene, most_frames, opening)
    if rate:
        beats = [replace(beat, fps=rate) for beat in beats]
    stretch = max(1.0, SHORTEST / sum(beat.move + beat.hold for beat in beats)) / speed
    timed: list[tuple[Moment, float]] = []
    for beat in beats:
        n = beat.in_betweens(speed)
        for t in np.arange(1, n + 1) / (n + 1):
            timed.append((replace(beat.moment, t=float(t * t * (3 - 2 * t))), beat.move / n))  # eased
        timed.append((beat.moment, beat.hold + beat.move * (n == 0)))

    # Rounding the running total keeps the length true. A frame too brief to show gives its time to the next.
    frames, elapsed, shown = [], 0.0, 0
    for moment, seconds in timed:
        elapsed += seconds * stretch * 1000 / TICK
        if round(elapsed) - shown >= LEAST_TICKS:
            frames.append(Frame(moment, (round(elapsed) - shown) * TICK))
            shown = round(elapsed)
    return frames


def pages(scene: Scene, *, opening: bool = False, every_step: bool = False) -> list[Moment]:
    """The moments of a document: the beats that matter, or every step."""
    run = scene.run
    if every_step and len(run) > limits.PAGES:
        raise ValueError(
            f"this run has {len(run)} steps, and a document may have {limits.PAGES} pages; "
            "leave every_step out, or raise delta"
        )
    moments = [Moment(step) for step in range(len(run))] if every_step else []
    for n, stage in enumerate(() if every_step else scene.stages):
        pace = Pace(3, 3, 1) if not scene.sequential else Pace(2, 2, 1) if n == 1 else Pace(0, 1, 1)
        moments += [beat.moment for beat in _beats(scene, stage, pace)]
    # A last flag or undo is the closing page itself, as is the end of a fast-forward.
    moments = [
        m for m in moments if m.step < len(run) - 1 or not (every_step or m.hurried or scene.sequential)
    ]
    return [*[OPENING] * opening, *moments, _closing(scene)]


def seconds_on_page(scene: Scene, moment: Moment) -> float:
    """How long a page stays when a document plays by itself."""
    return sum(BEATS[scene.run[moment.step].phase][:2])


def _closing(scene: Scene) -> Moment:
    # At the limit of k, U is not why the run ends, and its yellow would hide what the run has found.
    return replace(scene.moment(-1), result=scene.run.stop == "max_k")


def _plan(scene: Scene, most_frames: int, opening: bool) -> list[Beat]:
    stages = scene.stages
    # The opening, and the first EM of a run, teach the algorithm; later stages repeat it.
    paces = [
        0 if not scene.sequential else 1 if n < 2 else 2 + stage.undone for n, stage in enumerate(stages)
    ]
    favour = [2.5 if n < 2 else 1.5 if n == 2 else 0.5 * (n == len(stages) - 1) for n in range(len(stages))]
    plans = [_beats(scene, stage, PACES[pace]) for stage, pace in zip(stages, paces, strict=True)]
    first, closing = [Beat(OPENING, 2.0)] * opening, Beat(_closing(scene), END)
    while True:
        beats = [*first, *(beat for plan in plans for beat in plan), closing]
        seconds = sum(beat.move + beat.hold for beat in beats)
        can_quicken = [n for n, pace in enumerate(paces) if pace < len(PACES) - 1]
        if not can_quicken or (seconds <= LONGEST and sum(1 + b.in_betweens() for b in beats) <= most_frames):
            return beats
        n = min(reversed(can_quicken), key=lambda n: paces[n] + favour[n] - stages[n].undone)
        paces[n] += 1
        plans[n] = _beats(scene, stages[n], PACES[paces[n]])


def _beats(scene: Scene, stage: Stage, pace: Pace) -> list[Beat]:
    run = scene.run

    def beat(step: int, tempo: float) -> Beat:
        move, hold, fps = BEATS[run[step].phase]
        return Beat(Moment(step), hold * tempo, move * tempo, fps * pace.glides)

    first, last = stage.steps[0], stage.steps[-1]
    refits = [step for step in stage.steps if run[step].phase == "M"]
    lively = next((n for n, step in enumerate(refits) if n >= 2 and _change(run[step]) < STILL), len(refits))
    told, rest = refits[: min(lively, pace.iterations)], refits[min(lively, pace.iterations) :]
    beats = [beat(first, pace.tempo)] if pace.explains else [beat(0, 0.5)] if first == 0 else []
    for n, step in enumerate(told):
        tempo = pace.tempo * max(0.35, min(1.0, 0.7 ** (n - 2)))  # three slow iterations, then ever quicker
        beats += [beat(step - 1, tempo), beat(step, tempo)]
    if rest and pace.tail:
        hurried = _spread_out(scene, rest, pace.tail)
        each = float(np.clip(0.09 * pace.tail / len(hurried), 0.09, 0.4))
        beats += [Beat(Moment(step, hurried=True), each) for step in hurried[:-1]]
        beats.append(Beat(Moment(hurried[-1], hurried=True), 0.7 * pace.tempo))
    if pace.explains and last > stage.fitted:
        beats.append(beat(last, pace.tempo))
    return beats


def _change(snapshot: Snapshot) -> float:
    """How much the picture changes. One point in a hundred changing hands looks like a Δg of 0.05."""
    return (snapshot.delta_g or 0.0) if snapshot.reassigned is None else 5 * snapshot.reassigned


def _spread_out(scene: Scene, steps: list[int], count: int) -> list[int]:
    """At most `count` of the steps, ending with the last: more of them where the picture moves more."""
    if len(steps) <= count:
        return steps
    changes = np.array([_change(scene.run[step]) for step in steps]) + 1e-12
    travelled = np.cumsum(0.7 * changes / changes.sum() + 0.3 / len(steps))
    picks = np.searchsorted(travelled, np.arange(1, count) / count)
    return sorted({*(steps[pick] for pick in picks), steps[-1]})
