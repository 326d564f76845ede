"""The words at the top of a frame."""

from dataclasses import dataclass

from ...engine.snapshot import CLIMBING
from ...language import CATALOGUES
from ...language.words import listed
from ..at_a_step import split_component
from ..moment import Moment
from ..scene import Scene


@dataclass(frozen=True)
class Heading:
    """The title of a frame, and beside it what is shown and where in the run it is."""

    title: str
    name: str  # may be the user's text, and is left out if there is no room
    where: str


def heading(scene: Scene, moment: Moment, title: str, *, name: str, family: str) -> Heading:
    """A step's title, and where in the run it is. Beside a user's title, the step is named in a word."""
    if scene.look.title is not None:
        return Heading(scene.look.title, "", "" if scene.look.bare else listed(family, brief(scene, moment)))
    if moment.opening:
        return Heading(title, scene.words.data_name, "")
    return Heading(title, name, listed(family, where(scene, moment)))


def step_title(scene: Scene, moment: Moment, method: str) -> str:
    """The title of a moment: what its step does, in the wording for a method."""
    now = scene.run[moment.step]
    beat = beat_of(scene, moment)
    m = len(scene.run.data)
    say = scene.words.say
    if beat == "classification" and scene.run.data.classes is not None:
        return say("title.misclassified", n=scene.class_counts(moment.step)[2].sum(), m=m)
    if beat == "undo" and (fault := fault_of_trial(scene, moment)):
        return say(f"title.undo.{fault}")
    if beat == "hurried" and moment.skipped:
        return say("title.skipped", iterations=skipped(scene, moment))
    if beat == "flag" and not now.flagged:
        return say("title.flag.none")
    j = split_component(now) + 1 if now.phase == "split" else None
    k = now.k + 1 if now.phase == "undo" else now.k  # an undo names the component that it takes back
    return say(for_method(f"title.{beat}", method, scene), k=k, j=j, m=m)


def algorithm(scene: Scene) -> str:
    """The name of what made the run."""
    return scene.words.say(f"name.{scene.maker}")


def family_name(scene: Scene) -> str:
    """The covariance family, if it is worth naming."""
    return (
        ""
        if scene.family.unconstrained or scene.method.equal_spheres
        else family_as_asked(scene, scene.family.name)
    )


def family_as_asked(scene: Scene, family: str) -> str:
    """A family's name. If the run's was asked for in a word, such as "spherical", it is called that."""
    asked = scene.run.settings.family
    return scene.words.say(f"family.{asked}") if asked and family == scene.run.family else family


def document_name(scene: Scene) -> str:
    """What a whole film or deck is called."""
    return scene.look.title or listed(algorithm(scene), scene.words.data_name)


def brief(scene: Scene, moment: Moment, *, terse: bool = False) -> str:
    """A step in a few words."""
    now = scene.run[moment.step]
    if moment.opening:
        return scene.words.say("phase.opening")
    phase = "end" if moment.closing and now.stop else scene.phase(moment.step)
    word = scene.words.say(f"phase.{phase}")
    if phase == "start" and not scene.sequential:
        return word
    if terse:
        k = scene.words.lettered(f"k={now.k}")
        if scene.sequential and now.phase not in CLIMBING:
            return f"{word}, {k}"
        return f"{word} {scene.count(moment.step)}"
    if moment.skipped:
        return scene.words.say("title.skipped", iterations=skipped(scene, moment))
    return where(scene, moment) if moment.hurried else listed(word, where(scene, moment))


def skipped(scene: Scene, moment: Moment) -> str:
    """The iterations that a hurried page stands for."""
    last = scene.run[moment.step].iteration
    if moment.skipped == 1:
        return scene.progress(moment.step)
    return scene.words.say("where.iterations", first=last - moment.skipped + 1, last=last)


def position(scene: Scene, moment: Moment) -> str:
    """A moment's iteration and phase, as a player names it."""
    if moment.opening:
        return scene.words.say("phase.opening")
    parts = [scene.progress(moment.step), scene.words.say(f"phase.{scene.phase(moment.step)}")]
    return listed(*dict.fromkeys(parts))  # the start is both


def where(scene: Scene, moment: Moment) -> str:
    """Where in the run a moment is: its k, or how far it has come; and within a stage's EM, both."""
    now = scene.run[moment.step]
    k = scene.words.say("where.k", k=now.k)
    if scene.sequential:
        return listed(k, scene.progress(moment.step) if now.phase in CLIMBING else "")
    return k if moment.closing and not scene.view.follows_steps else scene.progress(moment.step)


def beat_of(scene: Scene, moment: Moment) -> str:
    """The key under which a moment's title and formulas are found."""
    now = scene.run[moment.step]
    if moment.opening:
        return "opening"
    if not scene.view.follows_steps:
        return scene.view.name
    if moment.closing and now.stop:
        return ending(scene)
    if now.phase == "start" and scene.sequential and not (now.mixture.noise or scene.run.data.has_gaps):
        return "start.sequential"
    return "hurried" if moment.hurried else scene.phase(moment.step)


def ending(scene: Scene) -> str:
    """The key of a run's last frame: its stop, unless there is more to say of that."""
    run = scene.run
    if run.stop == "converged" and run.left_to_gain:
        return "short"
    if run.stop == "max_k" and run[-1].phase == "undo":  # below the limit, but a look past it found better
        return "beyond"
    return run.stop or ""


def fault_of_trial(scene: Scene, moment: Moment) -> str:
    """Why a trial is undone although it raised BIC: "spike" or "empty". At any other step, nothing."""
    now = scene.run[moment.step]
    trial = scene.run[moment.step - 1]
    if now.phase != "undo" or trial.bic <= now.bic:
        return ""
    return "spike" if trial.has_spike else "empty"


def for_method(key: str, method: str, scene: Scene) -> str:
    """The key of a caption; or of its wording for a method, a density or any other variant."""
    assumed = scene.run.assumptions
    variants = [method, "pixels" if scene.shows_own_colours else assumed.density.name]
    if scene.run.settings.tolerance.is_on_gain:
        variants.append("gain")
    if all(run.data.has_gaps for run in (scene.run, *scene.beside)):
        variants.append("gaps")
    if assumed.fixed or not scene.draws_gaussians:
        variants.append("other")
    for variant in variants:
        if f"{key}.{variant}" in CATALOGUES["en"]:
            return f"{key}.{variant}"
    return key
