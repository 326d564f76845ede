"""The usual mistakes in an E-step, an M-step and log L, and how to tell each from its output."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..engine import Mixture, e_step, log_density
from ..engine.arrays import Array
from ..engine.densities.by_mean import ByMean
from .cases import LOG_L, Case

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


class Safeguard(NamedTuple):
    """What a step does on purpose against 0 / 0 or a singular Σ, and what is no part of EM."""

    name: str
    is_harmless: bool = True


@np.errstate(all="ignore")
def safeguard(
    quantity: str, theirs: Mapping[str, Array], right: Mapping[str, Array], case: Case
) -> Safeguard | None:
    """The safeguard, if there is one, but for which a result would be right."""
    found = theirs[quantity]
    if quantity not in ("g", LOG_L):
        is_ridged = quantity == "covariances" and has_ridge(_mixture(theirs, case), _mixture(right, case))
        return Safeguard("a ridge on Σ") if is_ridged else None

    def result(mixture: Mixture, guard: float = 0) -> Array:
        log_p = log_density(case.points, mixture)[:, None]
        guarded = np.logaddexp(log_p, np.log(guard))  # ln (p + guard)
        return e_step(case.points, mixture) * np.exp(log_p - guarded) if quantity == "g" else guarded.sum()

    if any(agree(found, result(case.mixture, guard)) for guard in GUARDS):
        sums = found.sum(axis=1) if quantity == "g" else np.ones(1)
        return Safeguard("underflow", is_harmless=bool(np.median(sums) > 0.5 and sums.min() > 1e-9))
    for size in RIDGES:
        ridged = replace(case.mixture, covariances=case.mixture.covariances + size * np.eye(case.mixture.d))
        if agree(found, result(ridged)):
            return Safeguard("a ridge on Σ")
    return None


def named(theirs: Mapping[str, Array], right: Mapping[str, Array], case: Case) -> list[str]:
    """The mistakes that would give a step's results; none if no known ones would."""
    if "means" in theirs:
        return in_m_step(_mixture(theirs, case), _mixture(right, case), case)
    if "g" in theirs and not agree(theirs["g"], right["g"]) and not safeguard("g", theirs, right, case):
        return in_e_step(theirs["g"], case.points, case.mixture)
    return in_log_likelihood(theirs[LOG_L], case) if LOG_L in theirs else []


def _mixture(parts: Mapping[str, Array], case: Case) -> Mixture:
    return Mixture(parts["weights"], parts["means"], parts.get("covariances"), case.mixture.density)


def has_ridge(theirs: Mixture, right: Mixture) -> bool:
    """Whether two mixtures agree but for a small multiple of I on each Σ."""
    sizes = (theirs.covariances - right.covariances)[:, :1, :1]
    without = theirs.weights, theirs.means, theirs.covariances - sizes * np.eye(right.d)
    small = (sizes > 1e-9).all() and (sizes <= MOST_RIDGE).all()
    return bool(small) and all(map(agree, without, right.parts))


@np.errstate(all="ignore")  # mistakes made on purpose divide by zero
def in_e_step(g: Array, points: Array, mixture: Mixture) -> list[str]:
    """The mistakes that would give this g, of shape (m, k); none if no known ones would."""
    for slips in _slips(mixture):
        for terms in _terms(points, mixture, slips):
            further = _in_bayes_rule(g, terms)
            if further is not None:
                return [*slips, *further]
    return []


@np.errstate(all="ignore")
def in_log_likelihood(found: Array, case: Case) -> list[str]:
    """The mistakes that would give this log L. One number tells little, so it must match closely."""
    for slips in _slips(case.mixture, most=1):
        whole, *others = _terms(case.points, case.mixture, slips)
        for name, values in _summed(whole, case.g).items():
            if np.isclose(found, values, rtol=STRICT, atol=0).any():
                return [*slips, name] if name else list(slips)
        if any(np.isclose(found, np.log(terms.sum(axis=1)).sum(), rtol=STRICT) for terms in others):
            return list(slips) or ["a constant left out"]
    return []


def _summed(terms: Array, g: Array) -> dict[str, list[Array]]:
    """log L from the terms wⱼ φ(xᵢ; θⱼ): rightly, under "", and with each of the usual slips."""
    p = terms.sum(axis=1)
    Q = np.sum(g * np.log(terms))
    return {
        "": [np.log(p).sum()],
        "the mean for the sum": [np.log(p).mean()],
        "the sum inside the logarithm": [np.log(p.sum()), np.log(p.mean()), np.log(terms.sum(axis=0)).sum()],
        "the logarithm inside the sum": [np.log(terms).sum()],
        "Q for log L": [Q, Q / len(g)],
        "logarithm left out": [p.sum(), p.prod()],
        "another base": [np.log2(p).sum(), np.log10(p).sum()],
        "−log L for log L": [-np.log(p).sum()],
    }


def _slips(mixture: Mixture, most: int = 2) -> Iterator[tuple[str, ...]]:
    """The slips that can be made in the terms: none, then each by itself, then each pair."""
    possible = IN_DENSITY if mixture.density.has_covariances else OF_ANY_DENSITY
    for count in range(most + 1):
        yield from combinations(possible, count)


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
def in_m_step(theirs: Mixture, right: Mixture, case: Case) -> list[str]:
    """The mistakes that would give this mixture."""
    points = case.points
    g = case.g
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
    candidates = _wrong_covariances(right, case)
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


def _wrong_covariances(right: Mixture, case: Case) -> dict[str, list[Array]]:
    """What the usual slips make of Σ, when the means are right."""
    points = case.points
    g = case.g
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
        "the old mean in Σ": [about(case.mixture.means)],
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
    if isinstance(mixture.density, ByMean):
        log_phi = mixture.density.log_phi(points, mixture.means, mixture.covariances)
        yield log_phi, np.zeros(mixture.k)
        yield log_phi, -mixture.density.log_h(points)[:, None]  # which cancels in g, and may be left out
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
        for power in (mixture.d, 0, 1, 2 * mixture.d):  # of √2π, which cancels in g
            yield exponent_sign * exponent, volume_sign * volume - power * np.log(2 * np.pi) / 2
