"""The usual mistakes in an E-step and an M-step, and how to tell each from its output."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..engine import Mixture, e_step, log_density
from ..engine.arrays import Array

ADVICE = {
    "weights left out": "multiply each density by its weight wⱼ before dividing by the sum",
    "Σ for its inverse": "the exponent is −½ (x − μ)ᵀ Σ⁻¹ (x − μ), with the inverse of Σ",
    "½ left out": "the exponent has a factor of −½",
    "determinant left out": "divide each density by √det Σⱼ, which differs between components",
    "root left out": "divide by the square root of det Σⱼ",
    "det for ln det": "among logarithms the determinant is one too: −½ ln det Σⱼ",
    "minus sign lost": "the exponent is −½ (x − μ)ᵀ Σ⁻¹ (x − μ), and φ is divided by √det Σ; so in ln φ "
    "both terms have a minus",
    "σ and σ² confused": "covariances holds the variances σ², and scipy's norm takes their roots",
    "exp left out": "φ is e to the power of the exponent; take exp before dividing by the sum",
    "w * logpdf": "the logarithm of w φ is ln w + ln φ",
    "w + logpdf": "take the logarithm of the weight too: ln w + ln φ",
    "tilt ignored": "use the whole of Σ, and not only its diagonal",
    "g not normalised": "divide each row by its sum over the components (axis=1), so that it sums to 1",
    "g transposed": "return a row for each point and a column for each component",
    "logarithms returned": "return g itself, and not ln g",
    "hard labels": "share each point out, and do not give it wholly to one component",
    "underflow": "far from every mean each density is 0 as a float; work with logarithms, and subtract "
    "each row's largest before exp",
    "wrong shape": "g is (m, k); a Mixture has weights (k,), means (k, d) and covariances (k, d, d)",
    "weights not normalised": "wⱼ = Nⱼ / m, so that they sum to 1",
    "weights not updated": "they are fitted too: wⱼ = Nⱼ / m",
    "g² for g": "weigh each point by g once; scaling both factors of the product squares it",
    "N - 1": "maximum likelihood divides by Nⱼ; numpy.cov needs ddof=0",
    "m for N": "divide by the component's own Nⱼ = Σᵢ gᵢⱼ, and not by m",
    "division left out": "divide the sum by Nⱼ = Σᵢ gᵢⱼ",
    "g left out": "weigh each point by its responsibility gᵢⱼ",
    "mean not subtracted": "Σ is made of xᵢ − μⱼ, and not of xᵢ",
    "x @ x.T for the outer product": "on a flat array .T does nothing, so that is one number; use "
    "np.outer(x, x), or for rows of offsets X.T @ X",
    "np.cov without weights": "each point counts by its responsibility: give aweights=g[:, j] and ddof=0",
    "sum not reset": "each sum still holds the ones before it; set it to 0 inside the loop",
    "θ for the mean": "a binomial component's mean is its expected count, trials × θ",
    "emviz's own step": "write the formulas yourself",
    "a ridge on Σ": "a small constant on the diagonal guards against a singular Σ, but is no part of EM",
    "only two dimensions": "take d from the points' shape, and use no formula for 2 by 2 matrices",
    "lost digits": "far from the origin, subtract the mean before you multiply, and keep to float64",
    "division by d left out": "a spherical variance is the mean of the diagonal of Σ, and not its sum",
    "a constant on all of Σ": "a ridge goes on the diagonal alone: multiply it by np.eye(d)",
    "points changed in place": "`x -= mean` changes the points for the next component; write x = x - mean",
    "another mean in Σ": "centre each Σⱼ on that component's own mean μⱼ",
    "the old mean in Σ": "Σ is centred on some other point; work out the new μⱼ first, and use that",
}
IN_DENSITY = (
    "weights left out",
    "Σ for its inverse",
    "½ left out",
    "determinant left out",
    "root left out",
    "tilt ignored",
    "det for ln det",
    "minus sign lost",
    "exp left out",
    "w * logpdf",
    "w + logpdf",
    "σ and σ² confused",
)
OF_ANY_DENSITY = ("weights left out", "exp left out", "w * logpdf", "w + logpdf")
TOLERANCE = 2e-4
STRICT = 1e-5
MOST_RIDGE = 0.0101  # a ridge of 0.01, and its rounding
GUARDS = 0.1 ** np.arange(5, 11)  # that students add to a sum, against 0 / 0
RIDGES = 0.1 ** np.arange(2, 6)  # that they add to the diagonal of Σ


def agree(theirs: Array, ours: Array, tolerance: float = TOLERANCE) -> bool:
    """Whether two arrays are equal, but for rounding and a tiny constant added for safety."""
    return bool(np.allclose(theirs, ours, rtol=tolerance, atol=tolerance))


@np.errstate(all="ignore")
def safeguard_in_e_step(g: Array, points: Array, mixture: Mixture) -> str:
    """The advice for a g that is right but for a guard against 0 / 0 or a ridge; or "" if it is not."""
    p = np.exp(log_density(points, mixture))[:, None]
    right = e_step(points, mixture)
    if any(agree(g, right * p / (p + guard)) for guard in GUARDS):
        return "underflow"
    for size in RIDGES:
        ridged = replace(mixture, covariances=mixture.covariances + size * np.eye(mixture.d))
        if agree(g, e_step(points, ridged)):
            return "a ridge on Σ"
    return ""


def has_ridge(theirs: Mixture, right: Mixture) -> bool:
    """Whether two mixtures agree but for a small multiple of I on each Σ."""
    sizes = (theirs.covariances - right.covariances)[:, :1, :1]
    without = theirs.weights, theirs.means, theirs.covariances - sizes * np.eye(right.d)
    small = (sizes > 1e-9).all() and (sizes <= MOST_RIDGE).all()
    return bool(small) and all(map(agree, without, right.parts))


@np.errstate(all="ignore")  # mistakes made on purpose divide by zero
def in_e_step(g: Array, points: Array, mixture: Mixture) -> list[str]:
    """The mistakes that would give this g, of shape (m, k); none if no known ones would."""
    possible = IN_DENSITY if mixture.density.has_covariances else OF_ANY_DENSITY
    for count in (0, 1, 2):  # the fewest slips that explain it
        for slips in combinations(possible, count):
            for terms in _terms(points, mixture, slips):
                further = _in_bayes_rule(g, terms)
                if further is not None:
                    return [*slips, *further]
    return []


def _in_bayes_rule(g: Array, terms: Array) -> list[str] | None:
    """The mistakes, if any, on the way from these terms to this g. None if no known way leads there."""
    sums = terms.sum(axis=1, keepdims=True)
    shares = terms / sums
    if agree(g, shares):
        return []
    if agree(g / g.sum(axis=1, keepdims=True), shares):
        return ["g not normalised"]
    if agree(np.exp(g), shares):
        return ["logarithms returned"]
    if agree(g, terms / terms.sum(axis=0)) or agree(g, shares / shares.sum(axis=0)):  # the wrong axis
        return ["g not normalised"]
    if agree(g, np.eye(g.shape[1])[shares.argmax(axis=1)]):
        return ["hard labels"]
    if agree(g, terms / sums.cumsum(axis=0)):
        return ["sum not reset"]
    return None


@np.errstate(all="ignore")
def in_m_step(theirs: Mixture, right: Mixture, points: Array, g: Array) -> list[str]:
    """The mistakes that would give this mixture."""
    m = len(points)
    N = g.sum(axis=0)
    found = []
    if not agree(theirs.weights, right.weights):
        found += _matching(
            theirs.weights,
            {
                "weights not normalised": [N],
                "weights not updated": [np.full_like(N, 1 / len(N))],
                "g² for g": [(g**2).mean(axis=0)],
                "sum not reset": [N.cumsum() / m],
            },
        )

    if not agree(theirs.means, right.means):
        candidates = _wrong_averages(g, g.T @ points, (g**2).T @ points, np.ones_like(g).T @ points)
        candidates["θ for the mean"] = [right.means / (right.density.trials or 1)]
        return found + _matching(theirs.means, candidates)
    sigma = theirs.covariances
    if agree(sigma, right.covariances) or has_ridge(replace(theirs, weights=right.weights), right):
        return found
    candidates = _wrong_covariances(right, points, g)
    for ridge in (0, 1e-3, 1e-2):
        names = _matching(sigma - ridge * np.eye(right.d), candidates)
        if names:
            return found + names
    if right.d > 1 and np.ptp(sigma - right.covariances) < STRICT:
        return [*found, "a constant on all of Σ"]
    if _off_centre(theirs, right):
        return [*found, "the old mean in Σ"]
    return found


def _wrong_averages(g: Array, sums: Array, squared: Array, plain: Array) -> dict[str, list[Array]]:
    """What the usual slips make of Σᵢ gᵢⱼ tᵢⱼ / Nⱼ, given the sums of g t, g² t and t."""
    m = len(g)
    shape = (-1, 1) if sums.ndim == 2 else (-1, 1, 1)  # to divide means, or covariances
    n = g.sum(axis=0).reshape(shape)
    n2 = (g**2).sum(axis=0).reshape(shape)
    return {
        "N - 1": [sums / (n - 1), sums / (n - n2 / n)],
        "g² for g": [squared / n, squared / n2],
        "m for N": [sums / m],
        "division left out": [sums],
        "g left out": [plain / m, plain / n],
        "sum not reset": [
            sums.cumsum(axis=0) / n,
            sums.cumsum(axis=0) / n.cumsum(axis=0),
            sums / n.cumsum(axis=0),
            _carried(sums, n),
        ],
    }


def _wrong_covariances(right: Mixture, points: Array, g: Array) -> dict[str, list[Array]]:
    """What the usual slips make of Σ, when the means are right."""
    sigma = right.covariances
    means = right.means
    identity = np.eye(right.d)
    offsets = points[:, None] - means
    products = offsets[..., :, None] * offsets[..., None, :]
    variances = sigma.diagonal(0, 1, 2)[:, None]  # x * x.T gives these in every row
    total = variances.sum(axis=2, keepdims=True)
    members = [points[g.argmax(axis=1) == j] for j in range(right.k)]

    def about(centres: Array) -> Array:
        """Σ as it is when centred on these points, and not on the means."""
        return sigma + (means - centres)[:, :, None] * (means - centres)[:, None]

    def summed(weights: Array) -> Array:
        return np.einsum("ij,ijab->jab", weights, products)

    return _wrong_averages(g, summed(g), summed(g**2), summed(np.ones_like(g))) | {
        "tilt ignored": [sigma * identity],
        "σ and σ² confused": [np.sqrt(sigma)],
        "mean not subtracted": [about(0 * means)],
        "another mean in Σ": [about(means[0]), about(means[-1]), about(points.mean(axis=0))],
        "points changed in place": [about(means.cumsum(axis=0))],
        "division by d left out": [total * identity] if agree(sigma, total * identity / right.d) else [],
        "x @ x.T for the outer product": [variances, total, total * identity],
        "np.cov without weights": [
            np.array([np.atleast_2d(np.cov(rows.T, ddof=ddof)) for rows in groups])
            for groups in ([points], members)
            for ddof in (0, 1)
            if min(map(len, groups)) > 1
        ],
    }


def _carried(sums: Array, n: Array) -> Array:
    """The quotients if each sum is begun from the last quotient, as when `S /= N` is done in place."""
    quotients = np.zeros_like(sums)
    for j in range(len(sums)):
        quotients[j] = (quotients[j - 1] + sums[j]) / n[j]
    return quotients


def _off_centre(theirs: Mixture, right: Mixture) -> bool:
    """Whether each Σ is centred on some μ + v. It is then too large by v vᵀ, a matrix of rank one."""
    if right.d == 1:
        return False
    excess = np.linalg.eigvalsh(np.nan_to_num(theirs.covariances) - right.covariances)
    largest = float(excess.max())
    return largest > 0 and bool(np.abs(excess[:, :-1]).max() < 1e-5 * max(1, largest))


def _matching(theirs: Array, candidates: dict[str, list[Array]]) -> list[str]:
    """The first mistake that has the student's values among its outcomes, in a list; or an empty list."""
    for name, outcomes in candidates.items():
        if any(agree(theirs, one) for one in outcomes):
            return [name]
    return []


def _terms(points: Array, mixture: Mixture, slips: Collection[str]) -> Iterator[Array]:
    """wⱼ φ(xᵢ; θⱼ) with some mistakes made on purpose, in each of the ways that they can be made."""
    w = np.ones(mixture.k) if "weights left out" in slips else mixture.weights
    for exponent, log_scale in _log_phis(points, mixture, slips):
        log_phi = exponent + log_scale
        if "w * logpdf" in slips:
            logs = w * log_phi
        elif "w + logpdf" in slips:
            logs = w + log_phi
        else:
            logs = np.log(w) + log_phi

        if "exp left out" in slips:
            yield logs
            yield w * exponent * np.exp(log_scale)
        else:
            yield np.exp(logs)
            if "w * logpdf" in slips or "w + logpdf" in slips:  # logpdf may have been taken for pdf
                yield logs


def _log_phis(points: Array, mixture: Mixture, slips: Collection[str]) -> Iterator[tuple[Array, Array]]:
    """ln φ with some mistakes made on purpose, as its exponent and the logarithm of the factor before it."""
    if not mixture.density.has_covariances:
        yield mixture.density.log_phi(points, mixture.means, mixture.covariances), np.zeros(mixture.k)
        return
    sigma = mixture.covariances
    if "tilt ignored" in slips:
        sigma = sigma * np.eye(mixture.d)
    if "σ and σ² confused" in slips and mixture.d == 1:
        sigma = sigma**2

    offsets = points[:, None] - mixture.means
    middle = sigma if "Σ for its inverse" in slips else np.linalg.inv(sigma)
    distances = np.einsum("ija,jab,ijb->ij", offsets, middle, offsets)
    exponent = -distances if "½ left out" in slips else -distances / 2

    determinant = np.linalg.det(sigma)
    log_determinant = determinant if "det for ln det" in slips else np.log(determinant)
    if "determinant left out" in slips:
        volume = np.zeros(mixture.k)
    elif "root left out" in slips:
        volume = -log_determinant
    else:
        volume = -log_determinant / 2

    signs = [(-1, 1), (1, -1), (-1, -1)] if "minus sign lost" in slips else [(1, 1)]
    for exponent_sign, volume_sign in signs:
        for constant in (-mixture.d / 2 * np.log(2 * np.pi), 0):  # which cancels in g, and may be left out
            yield exponent_sign * exponent, volume_sign * volume + constant
