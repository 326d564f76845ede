"""What a frame says: its title, its formulas and its verdict."""

from dataclasses import dataclass

from ..engine import Snapshot
from .numbers import against, apart, fixed, short
from .scene import Moment, Scene
from .shapes import split_component

SUM = r"{\sum}"  # in braces, so that its index stands beside it
MIXTURE = rf"p(x) = {SUM}_j\, w_j\, \varphi(x;\, \mu_j, \mathbf{{\Sigma}}_j)"
DELTA_G = r"\Delta g = \mathrm{max}_{ij}\, |g_{ij} - g_{ij}^{\,\mathrm{old}}|"
BIC = r"\mathrm{BIC} = 2\, \log L - p\, \ln m"
FORMULAS = {
    "start": (MIXTURE,),
    "start.sequential": ("w = 1", r"\mu = \mathrm{mean}(X)", r"\mathbf{\Sigma} = \mathrm{cov}(X)"),
    "E": (rf"g_{{ij}} = w_j\, \varphi(x_i;\, \theta_j)\ /\ {SUM}_s\, w_s\, \varphi(x_i;\, \theta_s)",),
    "M": (
        rf"N_j = {SUM}_i\, g_{{ij}}",
        r"w_j = N_j\, /\, m",
        rf"\mu_j = {SUM}_i\, g_{{ij}}\, x_i\, /\, N_j",
        rf"\mathbf{{\Sigma}}_j = {SUM}_i\, g_{{ij}}\, (x_i - \mu_j)(x_i - \mu_j)^\mathrm{{T}} /\, N_j",
    ),
    "hurried": (DELTA_G,),
    "flag": (r"U = \{\, x : p(x) < R \cdot p_\mathrm{max} \}",),
    "add": (r"w = |U|\, /\, m", r"\mu = \mathrm{mean}(U)", r"\mathbf{\Sigma} = \mathrm{cov}(U)"),
    "split": (
        r"w \to w\, /\, 2",
        r"\mu \to \mu \pm v",
        r"\mathbf{\Sigma} \to \mathbf{\Sigma} - v v^\mathrm{T}",
    ),
    "undo": (BIC,),
    "converged": (DELTA_G,),
    "max_iter": (DELTA_G,),
    "bic": (BIC,),
}
THRESHOLD = r"p = R \cdot p_\mathrm{max}"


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
    """The words at the top of a frame."""
    now = scene.run[moment.step]
    j = split_component(now) + 1 if now.phase == "split" else None
    title = scene.say(f"title.{_beat(scene, moment)}", k=now.k + (now.phase == "undo"), j=j)
    if scene.sequential:
        return Heading(
            title, scene.run.data.name or scene.say("name.sequential"), scene.say("where.k", k=now.k)
        )
    where = scene.say("where.iteration", n=now.iteration) if now.iteration else scene.say("where.start")
    return Heading(title, scene.run.data.name or scene.say("name.basic"), where)


def band(scene: Scene, moment: Moment) -> Band:
    """The formulas at the foot of a frame, and what follows from them."""
    now, beat = scene.run[moment.step], _beat(scene, moment)
    if moment.result:
        return Band((MIXTURE,), _after_flag(scene, now))
    if now.phase == "flag":
        return Band((*FORMULAS["flag"], _threshold(scene, now)), _after_flag(scene, now))
    if now.phase == "undo":
        test = "BIC {} ≤ {}".format(*apart(scene.run[moment.step - 1].bic, now.bic))
        return Band(
            FORMULAS[beat], scene.say("verdict.keep" if now.stop else "verdict.back", test=test, k=now.k)
        )
    if beat == "M":
        return Band(FORMULAS[beat], "")
    if now.phase in ("E", "M"):
        return Band(FORMULAS[beat], _after_iteration(scene, now))
    return Band(FORMULAS[beat], f"log L = {fixed(now.log_likelihood)}")


def notes(scene: Scene, is_cut: bool) -> str:
    """What the data panel leaves out."""
    m, d = scene.run.data.points.shape
    said = [
        scene.say("note.sample", n=len(scene.points), m=m) * (len(scene.points) < m),
        scene.say("note.marginal", d=d) * (d > 2),
        scene.say("note.cut") * is_cut,
    ]
    return " · ".join(filter(None, said))


def key(scene: Scene, moment: Moment) -> tuple[tuple[str, str], ...]:
    """The entries of the key: which sample to draw, and its label."""
    now = scene.run[moment.step]
    if now.phase not in ("flag", "add") or moment.result:
        return tuple((kind, scene.say(f"key.{kind}")) for kind in ("ellipse", "ghost", "density", "ink"))
    flagged = scene.run[moment.step - (now.phase == "add")].flagged
    entries = [
        ("flagged", scene.say("key.flagged", n=flagged, m=len(now.points))),
        ("ellipse", scene.say("key.ellipse")),
    ]
    if now.phase == "add":
        entries.append(("density", scene.say("key.density")))
    elif now.mixture.d == len(scene.dims):
        entries.append(("threshold", THRESHOLD))
    return tuple(entries)


def troubles(scene: Scene, snapshot: Snapshot) -> str:
    """Which components have collapsed or are empty: by number, or how many if they are many."""
    empty = snapshot.mixture.weights == 0
    kinds = {"collapsed": snapshot.collapsed & ~empty, "empty": empty}
    numbers = {kind: (which.nonzero()[0] + 1).tolist() for kind, which in kinds.items() if which.any()}
    if len(numbers) != 1:
        return scene.say("weights.both", **{kind: len(js) for kind, js in numbers.items()}) if numbers else ""
    ((kind, js),) = numbers.items()
    if len(js) > 3:
        return scene.say(f"weights.{kind}.count", n=len(js), k=snapshot.k)
    return scene.say(f"weights.{kind}", which=", ".join(map(str, js)))


def _beat(scene: Scene, moment: Moment) -> str:
    now = scene.run[moment.step]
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
    if scene.run[scene.stages[now.stage + 1].steps[0]].phase == "split":
        return scene.say("verdict.try_split", test=size)
    test = f"{size} ≥ {settings.m0}" if settings.m0 else size
    return scene.say("verdict.try" if settings.rule == "bic" else "verdict.add", test=test, k=now.k + 1)


def _threshold(scene: Scene, now: Snapshot) -> str:
    first = scene.run.settings.R
    assert first is not None
    assert now.R is not None
    if first == now.R:
        return f"R = {_math(first, 6)}"
    return rf"R = {_math(first, 6, base=True)}^{{{2**now.stage}}} \approx {_math(now.R, 2)}"


def _math(value: float, digits: int, *, base: bool = False) -> str:
    mantissa, _, exponent = short(value, digits).replace("−", "-").partition("e")
    power = rf"{mantissa} \cdot 10^{{{exponent}}}"
    return mantissa if not exponent else f"({power})" if base else power
