"""Every formula that a frame can show, in mathtext. After a change here, run `python -m tools.typeset`."""

from itertools import product

from ..engine import FAMILIES, Family
from ..engine.families import IDENTITY, VARIABLE
from .notation import NOTATIONS

SUM = r"{\sum}"  # in braces, so that its index stands beside it
MIXTURE = rf"p(x) = {SUM}_j\, w_j\, \varphi(x;\, \mu_j, \mathbf{{\Sigma}}_j)"
DELTA_G = r"\Delta g = \mathrm{max}_{ij}\, |g_{ij} - g_{ij}^{\,\mathrm{old}}|"
BIC = r"\mathrm{BIC} = 2\, \log L - \nu\, \ln m"
DISTORTION = rf"J = {SUM}_{{ij}}\, g_{{ij}}\, |x_i - \mu_j|^2"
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
    "search": (BIC,),
    "converged": (DELTA_G,),
    "max_iter": (DELTA_G,),
    "bic": (BIC,),
    "opening": (r"X = \{\, x_1, \ldots, x_m \}",),
    "surface": (
        r"\varphi(x;\, \mu, \mathbf{\Sigma}) = "
        r"\exp\left(-(x - \mu)^\mathrm{T} \mathbf{\Sigma}^{-1} (x - \mu)\, /\, 2\right)"
        r"\ /\ \sqrt{(2\pi)^d\, \mathrm{det}\, \mathbf{\Sigma}}",
    ),
    "E.kmeans": (r"g_{ij} = 1\ \ \mathrm{for}\ \ j = \mathrm{argmin}_s\, |x_i - \mu_s|",),
    "M.kmeans": (rf"N_j = {SUM}_i\, g_{{ij}}", rf"\mu_j = {SUM}_i\, g_{{ij}}\, x_i\, /\, N_j"),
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
    "comparison": (rf"\log L = {SUM}_i\, \ln p(x_i)", MIXTURE),
    "result": (MIXTURE,),
    "classification": (r"c_i = \mathrm{argmax}_j\, g_{ij}",),
    "uncertainty": (r"u_i = 1 - \mathrm{max}_j\, g_{ij}",),
}
SYMBOLS = {  # in keys and on charts
    "threshold": r"p = R \cdot p_\mathrm{max}",
    "R": "R =",
    "delta": r"\delta",
    "m0": "m_0",
    "theta": r"\theta",
    "theta.new": r"\theta^{\,\mathrm{new}}",
    "log L": r"\log L",
    "F": r"F(g, \theta)",
    "j": "j",
    "w": "w",
    "phi": r"\varphi",
    "term": r"w \cdot \varphi",
    "g": "g",
    "distance": r"|x - \mu|^2",
}
SIGMA = r"\mathbf{\Sigma}"
IN_ONE_DIMENSION = {
    rf"{SIGMA}_j": r"\sigma_j^2",
    SIGMA: r"\sigma^2",
    r"(x_i - \mu_j)(x_i - \mu_j)^\mathrm{T}": r"(x_i - \mu_j)^2\,",
    r"v v^\mathrm{T}": "v^2",
    "{cov}": "{var}",
}


def formulas(beat: str, family: Family) -> tuple[str, ...]:
    """The formulas of a beat, as they are for a covariance family."""
    found = FORMULAS[beat]
    if beat == "M" and not family.unconstrained:
        found = (*found[1:-1], constraint(family))
    if family.one_dimensional:
        for general, plain in IN_ONE_DIMENSION.items():
            found = tuple(formula.replace(general, plain) for formula in found)
    return found


def constraint(family: Family) -> str:
    """What Σ is made of. A factor that all the components share has no j."""
    if family.one_dimensional:
        return rf"\sigma^2 = {SUM}_{{ij}}\, g_{{ij}}\, (x_i - \mu_j)^2 /\, m"
    volume, shape, tilt = (
        "_j" if part is VARIABLE else "" for part in (family.volume, family.shape, family.orientation)
    )
    matrix = "I" if family.spherical else f"A{shape}"
    if family.orientation is not IDENTITY:
        matrix = rf"D{tilt}\, {matrix}\, D{tilt}^\mathrm{{T}}"
    return rf"{SIGMA}_j = \lambda{volume}\, {matrix}"


def catalogue() -> list[str]:
    """All of the above, for every family and in every notation."""
    found = {*FORMULAS["surface"]}  # which needs two columns
    for beat, family in product(FORMULAS.keys() - {"surface"}, FAMILIES.values()):
        found.update(formulas(beat, family))
    found |= {*map(constraint, FAMILIES.values()), *SYMBOLS.values()}
    return sorted({notation.formula(source) for source in found for notation in NOTATIONS.values()})
