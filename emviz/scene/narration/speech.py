"""What happens in a beat, for a speaker or a screen reader."""

from ...engine import METHODS, Snapshot
from ...graphics.numbers import SUPERSCRIPTS, fixed, short, significant
from ..at_a_step import is_flagging
from ..moment import Moment
from ..scene import Scene
from .headings import beat_of, fault_of_trial, for_method, position
from .notes import troubles

BY_LOG_L = ("start", "add", "split")  # phases whose only verdict is their log L
LAST_DIGIT = 0.1  # of log L, as it is shown beside other runs


def explanation(scene: Scene, moment: Moment, method: str) -> str:
    """A sentence or two on what a step does."""
    fault = fault_of_trial(scene, moment)
    if moment.closing:
        beat = "end"
    elif fault:
        beat = f"undo.{fault}"
    elif scene.view.follows_steps or moment.opening:
        beat = beat_of(scene, moment)
    else:
        beat = scene.phase(moment.step)
    return scene.words.say(for_method(f"speech.{beat}", method, scene))


def figures(scene: Scene, moment: Moment, verdict: str) -> list[str]:
    """A step's numbers, and what follows from them."""
    now = scene.run[moment.step]
    log_likelihood = fixed(now.log_likelihood, 2)
    place = position(scene, moment).replace(" · ", ", ")
    said = [
        scene.words.say(
            "speech.step", position=place[0].upper() + place[1:], k=now.k, log_likelihood=log_likelihood
        ),
        "" if now.phase in BY_LOG_L and not moment.closing else verdict,
        troubles(scene, now),
    ]
    return [] if moment.opening else list(filter(None, said))


def standing(scene: Scene, moment: Moment, *, with_k: bool, with_value: bool = True) -> list[str]:
    """How one of several runs stands, in pieces: what matters most comes first."""
    now = scene.run[moment.step]
    say = scene.words.say
    place = position(scene, moment)
    if moment.step == len(scene.run) - 1:
        place = say(_how_it_ended(scene), n=now.iteration)
    elif moment.hurried:
        place = scene.progress(moment.step)
    if is_flagging(scene, moment):
        value = say("key.flagged", n=now.flagged, m=len(now.points))
        place = _R_in_use(scene, now)
    elif not scene.is_comparable:
        value = ""
    elif all(run[0].held_out_points is not None for run in scene.beside):
        value = f"{say('key.training')} {fixed(now.log_likelihood / len(now.points), 3)}"
    elif all(METHODS[run.settings.method].equal_spheres for run in scene.beside):
        value = f"J {significant(now.distortion)}"
    else:
        value = f"log L {fixed(now.log_likelihood)}"
    k = say("where.k", k=now.k) if with_k else ""
    parts = [troubles(scene, now), k, value if with_value else "", place]
    return [] if moment.opening else list(filter(None, parts))


def _how_it_ended(scene: Scene) -> str:
    """The key of the words under a run that has ended."""
    if scene.run.cut_short or scene.run.error:
        return "comparison.cut_short"
    is_short = scene.run.stop == "converged" and scene.run.left_to_gain >= LAST_DIGIT
    return "comparison.short" if is_short else "comparison.ended"


def _R_in_use(scene: Scene, now: Snapshot) -> str:
    """The value of R once it has been squared; before that, nothing."""
    power = str(2 ** (now.k - 1)).translate(SUPERSCRIPTS)
    return "" if now.R is None or now.R == scene.run.settings.R else f"R{power} ≈ {short(now.R)}"
