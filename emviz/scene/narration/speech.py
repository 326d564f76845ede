"""What happens in a beat, for a speaker or a screen reader."""

from ..moment import Moment
from ..numbers import fixed
from ..scene import Scene
from .headings import beat_of, for_method, undoes_spike, where
from .notes import troubles

BY_LOG_L = ("start", "add", "split")  # phases whose only verdict is their log L


def explanation(scene: Scene, moment: Moment, method: str) -> str:
    """A sentence or two on what a step does."""
    beat = beat_of(scene, moment) if scene.view == "data" or moment.opening else scene.run[moment.step].phase
    beat = "end" if moment.closing else "undo.spike" if undoes_spike(scene, moment) else beat
    return scene.words.say(for_method(f"speech.{beat}", method))


def figures(scene: Scene, moment: Moment, verdict: str) -> list[str]:
    """A step's numbers, and what follows from them."""
    now = scene.run[moment.step]
    log_likelihood = fixed(now.log_likelihood, 2)
    said = [
        scene.words.say("speech.step", step=moment.step, k=now.k, log_likelihood=log_likelihood),
        "" if now.phase in BY_LOG_L and not moment.closing else verdict,
        troubles(scene, now),
    ]
    return [] if moment.opening else list(filter(None, said))


def standing(scene: Scene, moment: Moment) -> list[str]:
    """How one of several runs stands, in pieces: what matters most comes first."""
    now = scene.run[moment.step]
    ended = moment.step == len(scene.run) - 1 and not scene.sequential
    how = "comparison.cut_short" if scene.run.cut_short or now.error else "comparison.ended"
    place = scene.words.say(how, n=now.iteration) if ended else where(scene, moment)
    said = [troubles(scene, now), f"log L {fixed(now.log_likelihood)}", place]
    return [] if moment.opening else list(filter(None, said))
