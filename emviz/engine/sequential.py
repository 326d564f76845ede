"""EM with sequential addition of components, as in section 3 of Borisov's article.

Begin with one Gaussian. Flag the points that the mixture explains badly, put a new component on them, run
basic EM, and repeat. Three rules decide when to stop:

    "article"   when fewer than m₀ points are flagged
    "squared"   the same, but R is squared after each addition
    "bic"       also when neither an addition nor a split raises BIC
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask, as_points, frozen
from .basic import begin, iterate, log_density, m_step
from .families import FAMILIES
from .floor import Floor
from .mixture import Mixture
from .snapshot import Phase, Snapshot, Stop

Rule = Literal["bic", "squared", "article"]

SPLIT = 0.8  # how far the halves of a split move, in standard deviations
WILD = 10  # a value this many 10%-to-90% ranges from the median is wild


def one_gaussian(points: Array) -> Mixture:
    """w = 1, μ = mean(X), Σ = cov(X): an M-step in which one component has every point."""
    return m_step(points, np.ones((len(points), 1)))


def low_density(points: ArrayLike, mixture: Mixture, R: float) -> Mask:
    """Which points are in U, as (m,).

    p_max = maxᵢ p(xᵢ)
    U = {x : p(x) < R · p_max}
    """
    log_p = log_density(points, mixture)
    with np.errstate(divide="ignore"):  # squared often enough, R becomes 0 and U is empty
        return log_p < np.log(R) + log_p.max()


def add_component(points: Array, mixture: Mixture, U: Mask) -> Mixture:
    """The mixture with one more component, which sits on U.

    w = |U| / m,   μ = mean(U),   Σ = cov(U),   and every other wⱼ becomes wⱼ (1 − w)
    """
    w = U.sum() / len(points)
    new = one_gaussian(points[U])
    weights = np.append(mixture.weights * (1 - w), w)
    means = np.concatenate([mixture.means, new.means])
    covariances = np.concatenate([mixture.covariances, new.covariances])
    return Mixture(weights, means, covariances)


def split_widest(points: Array, mixture: Mixture) -> Mixture:
    """The mixture with its widest component cut in two, keeping its mean and covariance.

    w / 2,   μ ± v,   Σ − v vᵀ,   with v = 0.8 standard deviations along the long axis

    Widths are compared in standardised columns, so that units do not matter.
    """
    spread = np.array([typical_spread(column) for column in points.T])  # (d,)
    per_spread = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)  # 0 if constant
    variances, axes = np.linalg.eigh(mixture.covariances * np.outer(per_spread, per_spread))  # ascending
    j = int(np.argmax(variances[:, -1] * (mixture.weights > 0)))
    axis = axes[j, :, -1] * np.sign(axes[j, :, -1] @ np.arange(1, mixture.d + 1))  # pointing one fixed way
    v = SPLIT * np.sqrt(variances[j, -1]) * axis * spread  # back in the data's units

    order = [*range(mixture.k), j]  # one half keeps its place, the other comes last
    weights, means, covariances = mixture.weights[order], mixture.means[order], mixture.covariances[order]
    weights[[j, -1]] /= 2
    means[[j, -1]] += [-v, v]
    covariances[[j, -1]] -= np.outer(v, v)
    return Mixture(weights, means, covariances)


def typical_spread(column: Array) -> float:
    """A column's standard deviation without its wild values, one of which would hide every cluster."""
    low, middle, high = np.percentile(column, [10, 50, 90])
    tame = np.abs(column - middle) <= WILD * (high - low) if high > low else slice(None)
    return float((column - middle)[tame].std())


def bic(log_likelihood: float, mixture: Mixture, m: int, family: str = "VVV") -> float:
    """BIC = 2 log L − p ln m, with p the number of free parameters. Higher is better."""
    p = FAMILIES[family].parameters(mixture.k, mixture.d)
    return 2 * log_likelihood - p * float(np.log(m))


def default_m0(rule: Rule, m: int) -> int:
    """A third of the points, unless BIC decides."""
    return 0 if rule == "bic" else max(1, m // 3)


def sequential_em(
    points: ArrayLike,
    *,
    R: float = 0.5,
    m0: int | None = None,
    delta: float = 1e-3,
    rule: Rule = "bic",
    max_k: int = 20,
    max_iter: int = 500,
    family: str = "VVV",
) -> Iterator[Snapshot]:
    """Grow a mixture from one component, yielding every step. `max_iter` limits each stage."""
    x = frozen(as_points(points))
    m, d = x.shape
    m0 = default_m0(rule, m) if m0 is None else m0

    def stage(now: Snapshot, phase: Phase, mixture: Mixture) -> Generator[Snapshot, None, Snapshot]:
        """Move to a mixture with one more component, and run basic EM from it."""
        mixture = FAMILIES[family].constrain(mixture, now.floor)
        log_likelihood = float(log_density(x, mixture).sum())
        now = now.then(phase, stage=now.stage + 1, mixture=mixture, log_likelihood=log_likelihood)
        yield now
        return (yield from iterate(replace(now, R=R), delta, max_iter))

    def undo(now: Snapshot, kept: Snapshot, stop: Stop | None = None) -> Snapshot:
        return now.then("undo", mixture=kept.mixture, log_likelihood=kept.log_likelihood, stop=stop)

    now = begin(x, one_gaussian(x), Floor.coarse(x), family, R)
    yield now
    while True:
        U = low_density(x, now.mixture, R)
        size = int(U.sum())
        stop: Stop | None = "m0" if size < m0 else "max_k" if now.k >= max_k else None
        now = kept = now.then("flag", flagged=size, stop=stop)
        yield now
        if stop:
            return

        if rule != "bic":
            R = R**2 if rule == "squared" else R
            now = yield from stage(now, "add", add_component(x, kept.mixture, U))
            continue

        if size > d:  # fewer points have no covariance to speak of
            now = yield from stage(now, "add", add_component(x, kept.mixture, U))
            if now.bic > kept.bic:
                continue
            now = undo(now, kept)
            yield now

        now = yield from stage(now, "split", split_widest(x, kept.mixture))
        if now.bic <= kept.bic:
            yield undo(now, kept, "bic")
            return
