"""Which moments an animation shows, and for how long.

Every stage starts at a leisurely pace. While the whole is too long, the stage that matters least moves to
a quicker one, so 5 iterations and 5000 both make a film that a class will sit through.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from .. import limits
from .beats import GLANCE, Pace, StageBeats
from .moment import OPENING, Moment
from .scene import Scene
from .timing import Beat

SHORTEST = 6.5  # seconds of a whole film, at speed 1
LONGEST = 44.0
MOST_FRAMES = 200
READING = 2.5  # seconds on a formula when it first appears
END = 3.5  # seconds on the last frame

PACES = (
    Pace(7, 36, 1.0),
    Pace(3, 22, 1.0),
    Pace(2, 20, 0.9),
    Pace(1, 18, 0.85),
    Pace(0, 12, 0.8),
    Pace(0, 6, 0.6, glides=False),
    Pace(0, 2, 0.35, glides=False),
    Pace(0, 1, 0.6, glides=False, explains=False),
    Pace(0, 0, 0.0, glides=False, explains=False),
)
LAST_TELLING = 3  # the quickest pace that has E and M beats
UNDONE = 5  # the pace of a trial that is undone: it gets a moment


class Frame(NamedTuple):
    """A moment of a film, and how long it is on the screen."""

    moment: Moment
    seconds: float


def timeline(
    scene: Scene,
    speed: float = 1.0,
    most_frames: int = MOST_FRAMES,
    *,
    opening: bool = False,
    rate: float = 0,
) -> list[Frame]:
    """The frames of a run's animation. `most_frames` counts them at speed 1.

    With a `rate`, whatever moves does so at that many frames a second.
    """
    beats = scene.scripted_beats(most_frames) or _plan(scene, most_frames, opening)
    stretch = max(1.0, SHORTEST / sum(beat.seconds for beat in beats)) / speed
    return _frames(beats, speed, stretch, rate)


def paged_timeline(scene: Scene, moments: Sequence[Moment], speed: float, rate: float) -> list[Frame]:
    """A film that gives each of some pages its beat. If they are few, each glides in."""
    beats = []
    for moment in moments:
        move, hold, _ = scene.timing(moment.step)
        glides = len(moments) <= MOST_FRAMES / 2 and not moment.closing
        beats.append(Beat(moment, hold, move) if glides else Beat(moment, move + hold))
    return _frames(beats, speed, 1 / speed, rate)


def _frames(beats: list[Beat], speed: float, stretch: float, rate: float) -> list[Frame]:
    """The frames of some beats, with every time multiplied by `stretch`."""
    frames = []
    for beat in beats:
        n = (replace(beat, fps=rate) if rate else beat).in_betweens(speed)
        # At its own few frames a second, a beat spends none of them on the picture that it starts from.
        times = np.arange(n) / n if rate else np.arange(1, n + 1) / (n + 1)
        for t in times:
            eased = float(t * t * (3 - 2 * t))
            frames.append(Frame(replace(beat.moment, t=eased), stretch * beat.move / n))
        frames.append(Frame(beat.moment, stretch * (beat.hold if n else beat.seconds)))
    return frames


def pages(scene: Scene, *, opening: bool = False, every_step: bool = False) -> list[Moment]:
    """The moments of a document: the beats that matter, or every step."""
    run = scene.run
    if every_step and len(run) > limits.PAGES:
        raise ValueError(
            f"this run has {len(run)} steps, and a document may have {limits.PAGES} pages; "
            "leave every_step out, or raise delta"
        )
    scripted = scene.scripted_pages(every_step)
    if scripted:
        return scripted
    moments = [Moment(step) for step in range(len(run))] if every_step else _beats_that_matter(scene)
    # A last flag or undo is the closing page itself.
    if moments and moments[-1].step == len(run) - 1 and (every_step or scene.sequential):
        moments.pop()
    first = [OPENING] if opening else []
    return with_skips(scene, [*first, *moments, _closing(scene)])


def with_skips(scene: Scene, moments: Sequence[Moment]) -> list[Moment]:
    """The same pages, where each hurried one knows how many iterations have gone by since the last."""
    counted = list(moments[:1])
    for before, moment in pairwise(moments):
        gone_by = scene.run[moment.step].iteration - scene.run[before.step].iteration
        counted.append(replace(moment, skipped=gone_by) if moment.hurried else moment)
    return counted


def _beats_that_matter(scene: Scene) -> list[Moment]:
    """A few iterations of basic EM. Of a sequential run, a few of its first trial; of the others two."""
    moments = []
    for n, stage in enumerate(scene.stages):
        if not scene.sequential:
            pace = Pace(3, 3, 1)
        elif n == 1:
            pace = Pace(2, 2, 1)
        else:
            pace = Pace(0, 2, 1)
        moments += [beat.moment for beat in StageBeats(scene, stage).at(pace)]
    if not scene.sequential:  # a page that skips a single iteration joins the next, if that skips too
        pairs = pairwise([*with_skips(scene, moments), None])
        return [now for now, following in pairs if now and not _joins(now, following)]
    return moments


def _joins(page: Moment, following: Moment | None) -> bool:
    return page.skipped == 1 and following is not None and following.hurried


def _closing(scene: Scene) -> Moment:
    # At the limit of k, U is not why the run ends, and its colour would hide what the run has found.
    return replace(scene.moment(-1), result=scene.run.stop == "max_k")


def _plan(scene: Scene, most_frames: int, opening: bool) -> list[Beat]:
    """The beats of a fit's film. One stage after another is quickened, until the film is short enough."""
    stages = [StageBeats(scene, stage) for stage in scene.stages]
    told = _told_stage(scene, stages)
    allowed = [_paces(scene, n, is_told=n == told) for n in range(len(stages))]
    favour = [_favour(scene, n) for n in range(len(stages))]
    plans = [stage.at(PACES[paces[0]]) for stage, paces in zip(stages, allowed, strict=True)]
    first = [Beat(OPENING, 2.0)] if opening else []
    closing = Beat(_closing(scene), END)
    while True:
        beats = [*first, *_with_time_to_read(scene, _joined(scene, plans)), closing]
        seconds = sum(beat.seconds for beat in beats)
        frames = sum(1 + beat.in_betweens() for beat in beats)
        can_quicken = [n for n, paces in enumerate(allowed) if len(paces) > 1]
        if not can_quicken or (seconds <= LONGEST and frames <= most_frames):
            return beats
        n = min(reversed(can_quicken), key=lambda n: allowed[n][0] + favour[n])
        allowed[n].pop(0)
        plans[n] = stages[n].at(PACES[allowed[n][0]])


def _told_stage(scene: Scene, stages: list[StageBeats]) -> int | None:
    """The stage of a sequential run that keeps its E and M beats: the first with any, and kept if one is."""
    telling = [n for n, stage in enumerate(stages) if scene.sequential and stage.has_lively_iteration]
    return min(telling, key=lambda n: scene.stages[n].undone, default=None)


def _paces(scene: Scene, n: int, *, is_told: bool) -> list[int]:
    """The paces that a stage may have, slowest first."""
    undone = scene.stages[n].undone
    if is_told:
        return list(range(LAST_TELLING if undone else 1, LAST_TELLING + 1))
    paces = range(_slowest_pace(scene, n), len(PACES))
    if scene.sequential and n < 2:  # the first flag and what it announces are always seen
        return [pace for pace in paces if PACES[pace].explains]
    # A trial is seen with its undo, or not at all.
    return [pace for pace in paces if not undone or PACES[pace].explains or not PACES[pace].hurried]


def _slowest_pace(scene: Scene, n: int) -> int:
    """The pace at which a stage starts out. Of a sequential run's stages, the first two get the most time."""
    if not scene.sequential:
        return 0
    if scene.stages[n].undone:
        return UNDONE
    return 1 if n < 2 else 2


def _joined(scene: Scene, plans: list[list[Beat]]) -> list[Beat]:
    """The stages' beats, without a flag that announces a skipped stage, or says again that U is empty."""
    beats = []
    empty_flags = 0
    for plan, following in pairwise(plans):
        flagged = scene.run[plan[-1].moment.step].flagged if plan else None
        if flagged == 0 and following:
            empty_flags += 1
        announces_nothing = flagged is not None and not following
        repeats = flagged == 0 and empty_flags > 1
        beats += plan[:-1] if announces_nothing or repeats else plan
    return beats + plans[-1]


def _favour(scene: Scene, n: int) -> float:
    """By how many paces a stage is spared. The first ones teach the algorithm, and later ones repeat it."""
    stage = scene.stages[n]
    if scene.run[stage.steps[0]].phase == "search":
        return 3.5
    if stage.undone:
        return -1.5
    if n < 2:
        return 1.5
    return 0.5 if n in (2, len(scene.stages) - 1) else 0


def _with_time_to_read(scene: Scene, beats: list[Beat]) -> list[Beat]:
    """The same beats, with a glance at every fast-forward, and time to read each phase's formula once."""
    seen = set()
    held = []
    for hurried, group in groupby(beats, key=lambda beat: beat.moment.hurried):
        stretch = list(group)
        lacking = max(0.0, GLANCE - sum(beat.seconds for beat in stretch)) / len(stretch)
        for beat in stretch:
            phase = None if hurried else scene.run[beat.moment.step].phase
            least = READING - beat.move if phase and phase not in seen else 0.0
            held.append(replace(beat, hold=max(beat.hold + lacking, least)))
            seen.add(phase)
    return held
