"""What a frame says: its title, its formulas and its verdict."""

from dataclasses import dataclass

from ..engine import FAMILIES, Snapshot
from .captions import CATALOGUES
from .contest import Contest
from .formulas import FORMULAS, THRESHOLD, formulas
from .histogram import FEW
from .look import one_line
from .numbers import against, apart, fixed, short
from .scene import OPENING, Moment, Scene
from .shapes import split_component

BY_LOG_L = ("start", "start.sequential", "add", "split")  # beats whose only verdict is their log L


@dataclass(frozen=True)
class Heading:
    title: str
    name: str  # may be the user's own text
    where: str


@dataclass(frozen=True)
class Band:
    formulas: tuple[str, ...]  # mathtext, without dollar signs
    verdict: str


def heading(scene: Scene, moment: Moment) -> Heading:
    """The words at the top of a frame. Beside a user's own title, the step is named in a word."""
    if scene.look.title is not None:
        return Heading(
            scene.look.title, "", "" if scene.look.bare else _with_family(scene, brief(scene, moment))
        )
    name = scene.named(scene.run.data.name) or scene.algorithm * (not isinstance(scene, Contest))
    if moment.opening:
        return Heading(_title(scene, moment), "", scene.named(scene.run.data.name))
    return Heading(_title(scene, moment), name, _with_family(scene, _where(scene, moment)))


def storyboard_heading(scene: Scene) -> Heading:
    """The words over several steps."""
    return Heading(
        scene.look.title or scene.algorithm, "", _with_family(scene, scene.named(scene.run.data.name))
    )


def name(scene: Scene) -> str:
    """What a whole document is called."""
    return scene.look.title or " · ".join(filter(None, (scene.algorithm, scene.named(scene.run.data.name))))


def brief(scene: Scene, moment: Moment, *, terse: bool = False) -> str:
    """A step in a few words."""
    phase = "opening" if moment.opening else "end" if moment.closing else scene.run[moment.step].phase
    word = scene.say(f"phase.{phase}")
    if phase == "opening" or (phase == "start" and not scene.sequential):
        return word
    if terse:
        now = scene.run[moment.step]
        return f"{word}, k={now.k}" if scene.sequential else f"{word} {now.iteration}"
    return _where(scene, moment) if moment.hurried else f"{word} · {_where(scene, moment)}"


def standing(scene: Scene, moment: Moment) -> list[str]:
    """How one of several runs stands, in pieces: what matters most comes first."""
    now = scene.run[moment.step]
    if moment.opening:
        return []
    ended = moment.step == len(scene.run) - 1 and not scene.sequential
    how = "contest.cut_short" if scene.run.cut_short or now.error else "contest.ended"
    where = scene.say(how, n=now.iteration) if ended else _where(scene, moment)
    return [*filter(None, [troubles(scene, now)]), f"log L {fixed(now.log_likelihood)}", where]


def speech(scene: Scene, moment: Moment) -> list[str]:
    """What happens in a beat, for a speaker or a screen reader, as short paragraphs."""
    now = scene.run[moment.step]
    beat = _beat(scene, moment) if scene.view == "data" or moment.opening else now.phase
    beat = "end" if moment.closing else "undo.spike" if _undoes_spike(scene, moment) else beat
    said = [_title(scene, moment), scene.say(_variant(scene, f"speech.{beat}"))]
    if moment.opening:
        return said
    if isinstance(scene, Contest):
        players = zip(scene.labels, scene.players(moment), strict=True)
        return said + [f"{label}: {', '.join(standing(*player))}." for label, player in players]
    numbers = scene.say("speech.step", step=moment.step, k=now.k, log_likelihood=fixed(now.log_likelihood, 2))
    verdict = "" if beat in BY_LOG_L else band(scene, moment).verdict
    return [*said, *filter(None, (numbers, verdict, troubles(scene, now)))]


def family_words(scene: Scene, family: str) -> str:
    """A family's name, and what it constrains."""
    return f"{family}: {scene.say(f'family.{family}')}"


def band(scene: Scene, moment: Moment) -> Band:
    """The formulas at the foot of a frame, and what follows from them."""
    now, beat = scene.run[moment.step], _beat(scene, moment)
    family, method = scene.family, scene.method
    if moment.opening:
        return Band(formulas(beat, family), "")
    if scene.view == "surface":
        return Band(formulas("surface" if now.k == 1 else "result", family), "")
    if scene.view != "data":
        return Band(formulas(beat, family), family_words(scene, now.family))
    if moment.closing and now.error:
        return Band((), one_line(now.error))
    if isinstance(scene, Contest):
        alike = len({(run.family, run.settings.method, not run.settings.rule) for run in scene.runs}) == 1
        told = alike and not method.hard and not (moment.closing or moment.hurried)
        return Band(formulas(beat if told else "contest", family), "")
    if "bound" in scene.panels and now.phase in ("E", "M") and not moment.closing:
        plain = method.plain and not moment.hurried
        plain &= now.phase == "M" or moment.t == 1
        return Band(
            formulas("bound", family),
            scene.say("verdict.touches" if now.phase == "E" else "verdict.top") * plain,
        )
    if method.hard and now.phase != "start":
        moved = "" if now.reassigned is None or beat == "M" else f"{short(100 * now.reassigned)}%"
        variant = f"{'M' if beat == 'M' else 'E'}.{now.method}"
        shown = formulas(variant, FAMILIES["VVV"]) if variant in FORMULAS else formulas(beat, family)
        return Band(shown, moved and scene.say("verdict.reassigned", share=moved))
    if beat == "M" and scene.falls(moment.step):
        return Band(formulas("contest", family)[:1], scene.say("verdict.fell"))
    if moment.result:
        return Band(formulas("result", family), _after_flag(scene, now))
    if now.phase == "flag":
        return Band((*formulas("flag", family), _threshold(scene, now)), _after_flag(scene, now))
    shown = formulas(beat, family)
    if now.phase == "undo":
        test = "BIC {} ≤ {}".format(*apart(scene.run[moment.step - 1].bic, now.bic))
        test = scene.say("verdict.spike") if _undoes_spike(scene, moment) else test
        return Band(shown, scene.say("verdict.keep" if now.stop else "verdict.back", test=test, k=now.k))
    if now.phase == "search" and now.bic > (before := scene.kept_before(now).bic):
        return Band(shown, "BIC {} > {}".format(*apart(now.bic, before)))
    if beat == "M":
        return Band(shown, "" if family.unconstrained else family_words(scene, now.family))
    if now.phase in ("E", "M"):
        return Band(shown, _after_iteration(scene, now))
    return Band(shown, f"log L = {fixed(now.log_likelihood)}")


def notes(scene: Scene, is_cut: bool) -> str:
    """What the data panel leaves out."""
    m, d = scene.run.data.points.shape
    said = [
        scene.say("note.sample", n=len(scene.points), m=m) * (len(scene.points) < m and len(scene.dims) > 1),
        scene.say("note.marginal", n=len(scene.dims), d=d) * (d > len(scene.dims)),
        scene.say("note.repeats") * (scene.repeats is not None and scene.view != "uncertainty"),
        scene.say("note.cut") * is_cut,
    ]
    return " · ".join(filter(None, said))


def key(scene: Scene, moment: Moment) -> tuple[tuple[str, str], ...]:
    """The entries of the key: which sample to draw, and its label."""
    now, flat = scene.run[moment.step], len(scene.dims) == 1
    if moment.opening:
        return ()
    bars = flat and len(now.points) > FEW
    kinds = ["mixture", "component"] if flat else ["ellipse"]
    flagged = None
    if scene.view == "classification":
        kinds += ["misclassified"] * (scene.run.data.classes is not None)
    elif scene.view == "uncertainty":
        kinds += ["size"] * (not bars) + ["doubt"] * (flat and now.mixture.d == 1)
    elif now.phase not in ("flag", "add") or moment.result:
        kinds += (
            ["ghost"] * (moment.step > 0 and not moment.closing)
            + ["density"] * (not flat)
            + ["ink"] * (not bars)
        )
    else:
        flagged = scene.run[moment.step - (now.phase == "add")].flagged
        kinds = ["flagged", *kinds] + ["density"] * (now.phase == "add" and not flat)
    entries = [(kind, scene.say(f"key.{kind}", n=flagged, m=len(now.points))) for kind in kinds]
    if scene.flagging(moment) and now.mixture.d == len(scene.dims) <= 2:
        entries.append(("level" if flat else "threshold", THRESHOLD))
    return tuple(entries)


def troubles(scene: Scene, snapshot: Snapshot) -> str:
    """Which components have collapsed or are empty: by number, or how many if they are many."""
    if abs((total := float(snapshot.mixture.weights.sum())) - 1) > 1e-4:  # as a student's may
        return scene.say("weights.sum", total=short(total, 5))
    empty = snapshot.mixture.weights == 0
    kinds = {"collapsed": snapshot.collapsed & ~empty, "empty": empty}
    numbers = {
        kind: [scene.numbers[j] + 1 for j in which.nonzero()[0]]
        for kind, which in kinds.items()
        if which.any()
    }
    if len(numbers) != 1:
        return scene.say("weights.both", **{kind: len(js) for kind, js in numbers.items()}) if numbers else ""
    ((kind, js),) = numbers.items()
    if len(js) > 3:
        return scene.say(f"weights.{kind}.count", n=len(js), k=snapshot.k)
    return scene.say(f"weights.{kind}", which=", ".join(map(str, js)))


def _title(scene: Scene, moment: Moment) -> str:
    now, beat, m = scene.run[moment.step], _beat(scene, moment), len(scene.run.data)
    if beat == "classification" and scene.run.data.classes is not None:
        return scene.say("title.misclassified", n=scene.against_classes(moment.step)[2].sum(), m=m)
    j = split_component(now) + 1 if now.phase == "split" else None
    if isinstance(scene, Contest) and moment.closing:
        return scene.say("title.contest")
    if beat == "undo" and _undoes_spike(scene, moment):
        return scene.say("title.undo.spike")
    if beat == "flag" and not now.flagged:
        return scene.say("title.flag.none")
    return scene.say(_variant(scene, f"title.{beat}"), k=now.k + (now.phase == "undo"), j=j, m=m)


def _undoes_spike(scene: Scene, moment: Moment) -> bool:
    """Whether a trial is undone although it raised BIC."""
    return (
        scene.run[moment.step].phase == "undo" and scene.run[moment.step - 1].bic > scene.run[moment.step].bic
    )


def _variant(scene: Scene, key: str) -> str:
    """The key of a caption, or of its wording for the method of the runs on show."""
    methods = {player.run.settings.method for player, _ in scene.players(OPENING)}
    variant = f"{key}.{methods.pop() if len(methods) == 1 else 'mixed'}"
    return variant if variant in CATALOGUES["en"] else key


def _where(scene: Scene, moment: Moment) -> str:
    now = scene.run[moment.step]
    if scene.sequential or (scene.view != "data" and moment.closing):
        return scene.say("where.k", k=now.k)
    return scene.say("where.iteration", n=now.iteration) if now.iteration else scene.say("where.start")


def _with_family(scene: Scene, words: str) -> str:
    plain = scene.family.unconstrained or scene.method.equal_spheres or isinstance(scene, Contest)
    return " · ".join(filter(None, ("" if plain else scene.family.name, words)))


def _beat(scene: Scene, moment: Moment) -> str:
    now = scene.run[moment.step]
    if moment.opening:
        return "opening"
    if scene.view != "data":
        return scene.view
    if moment.closing and now.stop:
        return now.stop
    if now.phase == "start" and scene.sequential:
        return "start.sequential"
    return "hurried" if moment.hurried else now.phase


def _after_iteration(scene: Scene, now: Snapshot) -> str:
    delta = scene.run.settings.delta
    if now.stop == "max_iter":
        return scene.say("verdict.max_iter", n=scene.run.settings.max_iter)
    if now.delta_g is None:
        return ""
    value = against(now.delta_g, delta)
    if now.delta_g > delta:
        return scene.say("verdict.go_on", test=f"Δg = {value} > δ")
    test = f"Δg = {value} ≤ δ"
    return scene.say("verdict.stop", test=test) if now.stop else test


def _after_flag(scene: Scene, now: Snapshot) -> str:
    settings, size = scene.run.settings, f"|U| = {now.flagged}"
    if now.stop == "m0":
        return scene.say("verdict.stop", test=f"{size} < {settings.m0}")
    if now.stop == "max_k":
        return scene.say("verdict.max_k" if now.k == settings.max_k else "verdict.distinct", k=now.k)
    following = scene.run[scene.stages[now.stage + 1].steps[0]].phase
    if following != "add":
        return scene.say(f"verdict.try_{following}", test=size, k=now.k)
    test = f"{size} ≥ {settings.m0}" if settings.m0 else size
    return scene.say("verdict.try" if settings.rule == "bic" else "verdict.add", test=test, k=now.k + 1)


def _threshold(scene: Scene, now: Snapshot) -> str:
    first = scene.run.settings.R
    assert first is not None
    assert now.R is not None
    if first == now.R:
        return f"R = {_math(first, 6)}"
    return rf"R = {_math(first, 6, base=True)}^{{{2 ** (now.k - 1)}}} \approx {_math(now.R, 2)}"


def _math(value: float, digits: int, *, base: bool = False) -> str:
    mantissa, _, exponent = short(value, digits).replace("−", "-").partition("e")
    power = rf"{mantissa} \cdot 10^{{{exponent}}}"
    return mantissa if not exponent else f"({power})" if base else power
