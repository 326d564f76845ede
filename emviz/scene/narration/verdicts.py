"""The formulas at the foot of a frame, and the verdict that follows from them."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isclose

from ...engine import FAMILIES, Snapshot
from ...engine.assumptions import PARTS
from ...graphics.numbers import SUPERSCRIPTS, against, apart, fixed, short, significant
from ...language.formulas import FORMULAS, SYMBOLS
from ...language.words import one_line
from ..at_a_step import log_likelihood_falls
from ..moment import Moment
from ..scene import Scene
from .headings import beat_of, ending, family_as_asked, fault_of_trial


@dataclass(frozen=True)
class Band:
    """What the foot of a frame says."""

    formulas: tuple[str, ...]  # of the catalogue
    verdict: str = ""
    value: str = ""  # plain text that completes the last formula


def band_of_no_step(scene: Scene, moment: Moment) -> Band | None:
    """The band of a frame that is not about a step of EM: the opening, another view, or an error."""
    now = scene.run[moment.step]
    if moment.opening:
        return Band(scene.formulas("opening"))
    if scene.view.is_surface:
        return Band(scene.formulas("surface" if now.k == 1 else "result"))
    if scene.view.follows_steps:
        return Band((), one_line(now.error)) if moment.closing and now.error else None
    if scene.method.equal_spheres:  # whose regions are those of the nearest mean
        return Band(scene.formulas("E.kmeans" if scene.view.shows_regions else scene.view.name))
    return Band(scene.formulas(scene.view.name), family_words(scene, now.family))


def band_of_step(scene: Scene, moment: Moment) -> Band:
    """The formulas of a step, with the test that decides what comes next."""
    now = scene.run[moment.step]
    if scene.method.equal_spheres and now.phase == "start":
        return Band(scene.formulas("start.kmeans"), f"J = {significant(now.distortion)}")
    if scene.method.hard and now.phase != "start":
        return _hard_step(scene, moment)
    if moment.closing and ending(scene) == "beyond":
        return Band(scene.formulas("beyond"), scene.words.say("verdict.beyond", k=scene.run.settings.max_k))
    if moment.result:
        return Band(scene.formulas("result"), _after_flag(scene, now))
    return BY_PHASE.get(now.phase, _beginning)(scene, moment)


def family_words(scene: Scene, family: str) -> str:
    """A family's name, and what it constrains."""
    return (
        f"{family_as_asked(scene, family)}: {scene.words.say(f'family.{family}')}"
        if family in FAMILIES
        else ""
    )


def _formulas(scene: Scene, moment: Moment) -> tuple[str, ...]:
    return scene.formulas(beat_of(scene, moment))


def _beginning(scene: Scene, moment: Moment) -> Band:
    """The band of a step that begins a stage. Its only verdict is log L."""
    return Band(_formulas(scene, moment), f"log L = {fixed(scene.run[moment.step].log_likelihood)}")


def _e_step(scene: Scene, moment: Moment) -> Band:
    return Band(_formulas(scene, moment), _after_e_step(scene, moment.step))


def _after_e_step(scene: Scene, step: int) -> str:
    """The test of whether EM has settled, and what follows from it."""
    now = scene.run[step]
    say = scene.words.say
    if now.stop == "max_iter":
        return say("verdict.max_iter", n=scene.run.settings.max_iter)
    tested = _tested(scene, step)
    if tested is None:
        return ""
    name, value, limit, limit_name = tested
    if value > limit:
        return say("verdict.go_on", test=f"{name} = {against(value, limit)} > {limit_name}")
    test = f"{name} = {against(value, limit)} ≤ {limit_name}"
    is_last = step == len(scene.run) - 1
    end_of_iteration = now if now.phase == "M" or is_last else scene.run[step + 1]
    if not end_of_iteration.stop:
        return say("verdict.crawls", test=test)
    if not now.stop:
        return test
    if is_last and ending(scene) == "short":
        return say("verdict.short", test=f"{name} ≤ {limit_name}", gain=short(scene.run.left_to_gain))
    return say("verdict.stop" if is_last else "verdict.stage", test=test, k=now.k)


def _tested(scene: Scene, step: int) -> tuple[str, float, float, str] | None:
    """The name and the value of what the stopping rule last measured, and its limit's value and name."""
    run = scene.run
    tolerance = run.settings.tolerance
    if not tolerance.is_on_gain:
        delta_g = run[step].delta_g
        return None if delta_g is None else (scene.words.lettered("Δg"), delta_g, tolerance.delta, "δ")
    m_step = step - 1 if run[step].phase == "E" else step
    if run[m_step].phase != "M":
        return None
    gain, limit = tolerance.weighed(run.gain(m_step), run[m_step].objective)
    name = scene.words.say("verdict.gain")
    return f"{name} / |log L|" if tolerance.is_relative else name, gain, limit, short(limit, 3)


def _leap(scene: Scene, moment: Moment) -> Band:
    gain = scene.run.gain(moment.step)
    key = "verdict.rose.prior" if scene.run.assumptions.prior else "verdict.rose"
    return Band(scene.formulas("leap"), scene.words.say(key, gain=short(gain)))


def _m_step(scene: Scene, moment: Moment) -> Band:
    if beat_of(scene, moment) != "M":  # in a fast-forward or at the end, the iteration is told as a whole
        return _e_step(scene, moment)
    if log_likelihood_falls(scene, moment.step):
        return Band(
            scene.formulas("comparison")[:1],
            scene.words.say("verdict.fell.prior" if scene.run.assumptions.prior else "verdict.fell"),
        )
    verdict = "" if scene.family.unconstrained else family_words(scene, scene.run[moment.step].family)
    held = ", ".join(scene.words.say(f"part.{part}") for part in PARTS if part in scene.run.assumptions.fixed)
    return Band(_formulas(scene, moment), scene.words.say("verdict.fixed", parts=held) if held else verdict)


def _hard_step(scene: Scene, moment: Moment) -> Band:
    """The band of a method that gives each point wholly to one component. It may have its own formulas."""
    now = scene.run[moment.step]
    beat = beat_of(scene, moment)
    is_m = beat == "M"
    keys = (f"{beat}.{scene.method.name}", f"{'M' if is_m else 'E'}.{scene.method.name}")
    shown = scene.formulas(next((key for key in keys if key in FORMULAS), beat))
    if now.reassigned is None or is_m:
        return Band(shown)
    return Band(shown, scene.words.say("verdict.reassigned", share=f"{short(100 * now.reassigned)}%"))


def _flag(scene: Scene, moment: Moment) -> Band:
    now = scene.run[moment.step]
    return Band((*scene.formulas("flag"), SYMBOLS["R"]), _after_flag(scene, now), _value_of_R(scene, now))


def _undo(scene: Scene, moment: Moment) -> Band:
    now = scene.run[moment.step]
    say = scene.words.say
    trial, kept = apart(scene.run[moment.step - 1].bic, now.bic)
    test = say("verdict.lower", trial=trial, kept=kept)
    if fault := fault_of_trial(scene, moment):
        test = say(f"verdict.{fault}")
    verdict = say("verdict.keep" if now.stop else "verdict.back", test=test, k=now.k)
    return Band(_formulas(scene, moment), verdict, say("verdict.better"))


def _search(scene: Scene, moment: Moment) -> Band:
    now = scene.run[moment.step]
    before = scene.run[scene.stages.kept_before(now.stage).fitted].bic
    if now.bic <= before:
        return _beginning(scene, moment)
    trial, kept = apart(now.bic, before)
    say = scene.words.say
    return Band(
        _formulas(scene, moment), say("verdict.higher", trial=trial, kept=kept), say("verdict.better")
    )


def _after_flag(scene: Scene, now: Snapshot) -> str:
    """The size of U, and what follows from it."""
    settings = scene.run.settings
    size = f"|U| = {now.flagged}"
    say = scene.words.say
    if now.stop == "m0":
        return say("verdict.stop", test=f"{size} < {settings.m0}")
    if now.stop == "max_k":
        return say("verdict.max_k" if now.k == settings.max_k else "verdict.distinct", k=now.k)
    following = scene.run[scene.stages[now.stage + 1].steps[0]].phase
    if following != "add":
        return say(f"verdict.try_{following}", test=size, k=now.k)
    test = f"{size} ≥ {settings.m0}" if settings.m0 else size
    return say("verdict.try" if settings.rule == "bic" else "verdict.add", test=test, k=now.k + 1)


def _value_of_R(scene: Scene, now: Snapshot) -> str:
    """R, and after it has been squared, the power that it is."""
    first = scene.run.settings.R
    assert first is not None
    assert now.R is not None
    base = short(first, 6)
    if first == now.R:
        return base
    power = (f"({base})" if "e" in base else base) + str(2 ** (now.k - 1)).translate(SUPERSCRIPTS)
    exact = now.R > 0 and isclose(float(f"{now.R:.2g}"), now.R, rel_tol=1e-12)
    squared = scene.words.say("verdict.squared.once" if now.k == 2 else "verdict.squared.often", n=now.k - 1)
    return f"{power} {'=' if exact else '≈'} {short(now.R)}, {squared}"


BY_PHASE: dict[str, Callable[[Scene, Moment], Band]] = {
    "E": _e_step,
    "M": _m_step,
    "leap": _leap,
    "flag": _flag,
    "undo": _undo,
    "search": _search,
}
