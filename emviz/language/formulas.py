"""Every formula that a frame can show, in mathtext. After a change here, run `python -m tools.typeset`."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Self

from ..engine import DENSITIES, FAMILIES, Family
from ..engine.assumptions import PARTS
from ..engine.densities.binomial import Beta
from ..engine.families.catalogue import IDENTITY, VARIABLE, Part
from ..results import Run

SUM = r"{\sum}"  # in braces, so that its index stands beside it
MIXTURE = rf"p(x) = {SUM}_j\, w_j\, \varphi(x;\, \mu_j, \mathbf{{\Sigma}}_j)"
DELTA_G = r"\Delta g = \mathrm{max}_{ij}\, |g_{ij} - g_{ij}^{\,\mathrm{old}}|"
GAIN = r"\Delta\, \log L = \log L - \log L^{\,\mathrm{old}}"
GAIN_UNDER_A_PRIOR = r"\Delta (\log L + \ln p(\theta))"
LOG_L = rf"\log L = {SUM}_i\, \ln p(x_i)"
BIC = r"\mathrm{BIC} = 2\, \log L - \nu\, \ln m"
DISTORTION = rf"J = {SUM}_{{ij}}\, g_{{ij}}\, |x_i - \mu_j|^2"
SIGMA = r"\mathbf{\Sigma}"
COUNT = rf"N_j = {SUM}_i\, g_{{ij}}"
TOTAL = rf"{SUM}_i\, g_{{ij}}\, x_i"
SCATTER = rf"{SUM}_i\, g_{{ij}}\, (x_i - \mu_j)(x_i - \mu_j)^\mathrm{{T}}"
UPDATES = {  # of the M-step: as a rule, and for a density or under a prior where that differs
    "weights": r"w_j = N_j\, /\, m",
    "means": rf"\mu_j = {TOTAL}\, /\, N_j",
    "means.gaussian.prior": rf"\mu_j = ({TOTAL} + \kappa \mu_0)\, /\, (N_j + \kappa)",
    "means.binomial": rf"\theta_j = {TOTAL}\, /\, (t\, N_j)",
    "means.binomial.prior": rf"\theta_j = ({TOTAL} + 1)\, /\, (t\, N_j + 2)",
    "means.binomial.beta": rf"\theta_j = ({TOTAL} + \alpha - 1)\, /\, (t\, N_j + \alpha + \beta - 2)",
    "means.bernoulli.beta": rf"\mu_j = ({TOTAL} + \alpha - 1)\, /\, (N_j + \alpha + \beta - 2)",
    "means.poisson": rf"\lambda_j = {TOTAL}\, /\, N_j",
    "means.bernoulli.prior": rf"\mu_j = ({TOTAL} + 1)\, /\, (N_j + 2)",
    "covariances": rf"{SIGMA}_j = {SCATTER} /\, N_j",
    "covariances.gaussian.prior": rf"{SIGMA}_j = (N_j\, S_j + \Lambda_j)\, /\, (N_j + 2d + 4)",
}
PHI = {  # shown at the start
    "binomial": r"\varphi(x;\, \theta) = C(t, x)\, \theta^{\,x} (1 - \theta)^{t - x}",
    "poisson": r"\varphi(x;\, \lambda) = \lambda^x e^{-\lambda} /\, x!",
    "bernoulli": r"\varphi(x;\, \mu) = {\prod}_a\, \mu_a^{\,x_a} (1 - \mu_a)^{1 - x_a}",
    "exponential": r"\varphi(x;\, \mu) = e^{-x / \mu} /\, \mu",
}
LETTERS = {"binomial": "θ", "poisson": "λ"}  # of the parameter in PHI, as text; otherwise it is μ
BAYES = rf"g_{{ij}} = w_j\, \varphi(x_i;\, \theta_j)\ /\ {SUM}_s\, w_s\, \varphi(x_i;\, \theta_s)"
WITH_KNOWN = (
    rf"\log L = {SUM}_{{i \in A}}\, \ln w_j\, \varphi(x_i;\, \theta_j) + {SUM}_{{i \notin A}}\, \ln p(x_i)"
)
EXPECTED = rf"\hat{{x}}_u = \mu_u + {SIGMA}_{{uo}} {SIGMA}_{{oo}}^{{-1}} (x_o - \mu_o)"
EXPECTED_ALONE = r"\hat{x}_u = \mu_u"  # where the columns are independent
EXPECTED_COUNT = {"binomial": r"\hat{x}_u = t\, \theta_u", "poisson": r"\hat{x}_u = \lambda_u"}
DOUBT = rf"C_{{uu}} = {SIGMA}_{{uu}} - {SIGMA}_{{uo}} {SIGMA}_{{oo}}^{{-1}} {SIGMA}_{{ou}}"
DOUBT_ALONE = rf"C_{{uu}} = {SIGMA}_{{uu}}"
X_HAT = r"\hat{x}_{ij}"
WITH_GAPS = {  # in the M-step
    SCATTER: rf"{SUM}_i\, g_{{ij}}\, (({X_HAT} - \mu_j)({X_HAT} - \mu_j)^\mathrm{{T}} + C_{{ij}})",
    TOTAL: rf"{SUM}_i\, g_{{ij}}\, {X_HAT}",
}
CHANGE_WITH_GAPS = (
    r"\Delta g = \mathrm{max}(|g - g^{\,\mathrm{old}}|,\ "
    r"\mathrm{min}(1,\ |\theta - \theta^{\,\mathrm{old}}|\, /\, \sigma))"
)
FORMULAS = {
    "start": (MIXTURE,),
    "start.sequential": ("w = 1", r"\mu = \mathrm{mean}(X)", r"\mathbf{\Sigma} = \mathrm{cov}(X)"),
    "E": (BAYES,),
    "E.known": (
        r"i \notin A:\ g_{ij} = w_j\, \varphi(x_i;\, \theta_j)\ /\ p(x_i)",
        r"i \in A:\ g_{ij} \in \{0, 1\}",
    ),
    "E.noise": (r"g_{ij} = w_j\, \varphi(x_i;\, \theta_j)\ /\ p(x_i)", r"g_{i0} = w_0\ /\ V\ /\ p(x_i)"),
    "E.gaps": (r"g_{ij} = w_j\, \varphi(x_{io};\, \theta_j)\ /\ p(x_{io})",),
    "hurried": (DELTA_G,),
    "leap": (LOG_L,),
    "leap.known": (WITH_KNOWN,),
    "flag": (r"U = \{\, x : p(x) < R \cdot p_\mathrm{max} \}",),
    "add": (r"w = |U|\, /\, m", r"\mu = \mathrm{mean}(U)", r"\mathbf{\Sigma} = \mathrm{cov}(U)"),
    "split": (
        r"w \to w\, /\, 2",
        r"\mu \to \mu \pm v",
        r"\mathbf{\Sigma} \to \mathbf{\Sigma} - v v^\mathrm{T}",
    ),
    "undo": (BIC,),
    "search": (BIC,),
    "converged": (DELTA_G,),
    "max_iter": (DELTA_G,),
    "short": (DELTA_G,),
    "bic": (BIC,),
    "beyond": (BIC,),
    "opening": (r"X = \{\, x_1, \ldots, x_m \}",),
    "surface": (
        r"\varphi(x;\, \mu, \mathbf{\Sigma}) = "
        r"\exp\left(-(x - \mu)^\mathrm{T} \mathbf{\Sigma}^{-1} (x - \mu)\, /\, 2\right)"
        r"\ /\ \sqrt{(2\pi)^d\, \mathrm{det}\, \mathbf{\Sigma}}",
    ),
    "E.kmeans": (r"g_{ij} = 1\ \ \mathrm{for}\ \ j = \mathrm{argmin}_s\, |x_i - \mu_s|",),
    "M.kmeans": (COUNT, UPDATES["means"]),
    "E.stochastic": (r"P(g_{ij} = 1) = w_j\, \varphi(x_i;\, \theta_j)\ /\ p(x_i)",),
    "start.kmeans": (DISTORTION,),
    "hurried.kmeans": (DISTORTION,),
    "converged.kmeans": (DISTORTION,),
    "max_iter.kmeans": (DISTORTION,),
    "comparison.kmeans": (DISTORTION,),
    "model": (MIXTURE,),
    "pick": (r"P(z_i = j) = w_j",),
    "draw": (r"P(z_i = j) = w_j", r"x_i \sim \varphi(x;\, \mu_j, \mathbf{\Sigma}_j)"),
    "forget": (r"z_i = \,?",),
    "problem": (r"X = \{\, x_1, \ldots, x_m \}", r"w_j,\ \mu_j,\ \mathbf{\Sigma}_j = \,?"),
    "regions": (r"c(x) = \mathrm{argmax}_j\, w_j\, \varphi(x;\, \theta_j)",),
    "aic": (r"\mathrm{AIC} = 2\, \log L - 2\, \nu",),
    "held_out": (rf"{SUM}_i\, \ln p(x_i)\ /\ m",),
    "bound": (r"\log L(\theta) = F(g, \theta) + \mathrm{KL}(g\, \|\, g^{\,\theta})",),
    "bound.prior": (r"\log L(\theta) + \ln p(\theta) = F(g, \theta) + \mathrm{KL}(g\, \|\, g^{\,\theta})",),
    "start.known": (WITH_KNOWN,),
    "comparison.known": (WITH_KNOWN,),
    "comparison": (LOG_L, MIXTURE),
    "result": (MIXTURE,),
    "classification": (r"c_i = \mathrm{argmax}_j\, g_{ij}",),
    "uncertainty": (r"u_i = 1 - \mathrm{max}_j\, g_{ij}",),
}
SYMBOLS = {  # in keys and on charts
    "threshold": r"p = R \cdot p_\mathrm{max}",
    "R": "R =",
    "delta": r"\delta",
    "epsilon": r"\varepsilon",
    "m0": "m_0",
    "log L": r"\log L",
    "log posterior": r"\log L + \ln p(\theta)",
    "F": r"F(g, \theta)",
    "i": "i",
    "x": "x",
    "j": "j",
    "N": "N_j",
    "p": "p(x)",
    "w": "w",
    "phi": r"\varphi",
    "term": r"w \cdot \varphi",
    "g": "g",
    "expected": r"\hat{x}",
    "distance": r"|x - \mu|^2",
}
IN_ONE_DIMENSION = {
    rf"{SIGMA}_j": r"\sigma_j^2",
    SIGMA: r"\sigma^2",
    r"(x_i - \mu_j)(x_i - \mu_j)^\mathrm{T}": r"(x_i - \mu_j)^2\,",
    r"(\mu_j - \mu_0)(\mu_j - \mu_0)^\mathrm{T}": r"(\mu_j - \mu_0)^2",
    r"v v^\mathrm{T}": "v^2",
    "{cov}": "{var}",
}


@dataclass(frozen=True)
class Variant:
    """What a run's formulas depend on, besides its family."""

    density: str = "gaussian"
    noise: bool = False
    prior: bool = False
    known: bool = False
    fixed: frozenset[str] = frozenset()
    own_beta: bool = False  # whether the prior is a Beta that the user has chosen
    stops_on_gain: bool = False
    gaps: bool = False

    @classmethod
    def of(cls, run: Run) -> Self:
        """The variant of a run."""
        assumed = run.assumptions
        return cls(
            assumed.density.name,
            noise=bool(assumed.noise),
            prior=bool(assumed.prior),
            known=assumed.known is not None,
            fixed=assumed.fixed,
            own_beta=isinstance(assumed.prior, Beta) and not assumed.prior.is_usual,
            stops_on_gain=run.settings.tolerance.is_on_gain,
            gaps=run.data.has_gaps,
        )


USUAL = Variant()


@cache
def formulas(beat: str, family: Family, variant: Variant = USUAL) -> tuple[str, ...]:
    """The formulas of a beat, as they are for a covariance family and a variant of EM."""
    found = _updates(family, variant) if beat == "M" else FORMULAS[_key(beat, variant)]
    if variant.stops_on_gain and found == (DELTA_G,):
        found = (GAIN_UNDER_A_PRIOR if variant.prior else GAIN,)
    if variant.gaps:
        found = _for_gaps(found, beat, family, variant)
    if variant.noise:
        found = tuple(f"{one} + w_0\\, /\\, V" if one == MIXTURE else one for one in found)
    if not DENSITIES[variant.density].has_covariances:
        if beat in ("start", "model") and variant.density in PHI:
            found += (PHI[variant.density],)
        found = _without_sigma(found)
    if family.one_dimensional:
        found = tuple(map(in_one_dimension, found))
    return found


def _for_gaps(found: tuple[str, ...], beat: str, family: Family, variant: Variant) -> tuple[str, ...]:
    """A beat's formulas for points with gaps, of which the columns o are observed and the columns u not."""
    if found == (DELTA_G,):
        return (CHANGE_WITH_GAPS,)
    if beat == "E" and len(found) == 1:  # or else there is no room
        is_tilted = DENSITIES[variant.density].has_covariances and not family.is_diagonal
        return (*found, EXPECTED if is_tilted else expected_alone(variant.density))
    if beat == "M":
        is_crowded = any(SCATTER in one for one in found)
        return tuple(with_gaps(one) for one in found if not (is_crowded and one == COUNT))
    return found


def expected_alone(density: str) -> str:
    """What is expected in a gap where the columns are independent, in the density's own letter."""
    return EXPECTED_COUNT.get(density, EXPECTED_ALONE)


def with_gaps(formula: str) -> str:
    """A formula of the M-step, with each point's expectation in its place."""
    for plain, expected in WITH_GAPS.items():
        formula = formula.replace(plain, expected)
    return formula


def in_one_dimension(formula: str) -> str:
    """A formula with σ² for Σ, and squares for outer products."""
    for general, plain in IN_ONE_DIMENSION.items():
        formula = formula.replace(general, plain)
    return formula


def _key(beat: str, variant: Variant) -> str:
    """A beat's key in FORMULAS: that for an option which is on, if it has formulas of its own."""
    for option in ("known", "noise", "prior", "gaps"):
        if getattr(variant, option) and f"{beat}.{option}" in FORMULAS:
            return f"{beat}.{option}"
    return beat


def _without_sigma(found: tuple[str, ...]) -> tuple[str, ...]:
    """Formulas for a density with no covariances: θ stands for "μ, Σ", and any about Σ alone are dropped."""
    generic = (re.sub(r"\\mu_j,\\? \\mathbf\{\\Sigma\}_j", r"\\theta_j", one) for one in found)
    return tuple(one for one in generic if SIGMA not in one)


def _updates(family: Family, variant: Variant) -> tuple[str, ...]:
    """The M-step's formulas for the parts that are not fixed, after that for Nⱼ if there is room."""
    suffix = f".{variant.density}"
    if variant.prior:
        suffix += ".beta" if variant.own_beta else ".prior"
    found = {part: UPDATES.get(part + suffix, UPDATES[part]) for part in PARTS if part not in variant.fixed}
    if "covariances" in found and not family.unconstrained:
        if family.one_dimensional and (variant.noise or variant.prior):  # its usual formula would be wrong
            found["covariances"] = r"\sigma_j^2 = \sigma^2"
        else:
            found["covariances"] = constraint(family)
    has_room = "covariances" not in found or (family.unconstrained and suffix != ".gaussian.prior")
    return (COUNT, *found.values()) if has_room else tuple(found.values())


def constraint(family: Family) -> str:
    """The formula of what a family's Σ is made of. A factor that all the components share has no j."""
    if family.one_dimensional:
        return rf"\sigma^2 = {SUM}_{{ij}}\, g_{{ij}}\, (x_i - \mu_j)^2 /\, m"
    volume = _index(family.volume)
    shape = _index(family.shape)
    tilt = _index(family.orientation)
    matrix = "I" if family.spherical else f"A{shape}"
    if family.orientation is not IDENTITY:
        matrix = rf"D{tilt}\, {matrix}\, D{tilt}^\mathrm{{T}}"
    return rf"{SIGMA}_j = \lambda{volume}\, {matrix}"


def _index(part: Part) -> str:
    return "_j" if part is VARIABLE else ""


def catalogue() -> list[str]:
    """Every formula and symbol, for every family and variant."""
    found = {GAIN, GAIN_UNDER_A_PRIOR, *FORMULAS["surface"]}  # of which the last needs two columns
    beats = {"M", *FORMULAS} - {"surface"}
    variants = [
        Variant(density, noise, prior, known, own_beta=beta, gaps=gaps)
        for density in DENSITIES
        for noise, prior, known, beta, gaps in product((False, True), repeat=5)
    ]
    for beat, family, variant in product(beats, FAMILIES.values(), variants):
        found.update(formulas.__wrapped__(beat, family, variant))  # past the cache, which need not hold them
    found |= {*map(constraint, FAMILIES.values()), *SYMBOLS.values()}
    return sorted(found)
