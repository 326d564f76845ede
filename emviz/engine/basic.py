"""The formulas of EM for a mixture, as in section 2 of Borisov's article.

    p(x) = Σⱼ wⱼ φ(x; θⱼ),    Σⱼ wⱼ = 1,    θⱼ = (μⱼ, Σⱼ)

There are m points xᵢ in d dimensions, and k components j. Shapes are noted on the right.
Densities are kept as logarithms: forty standard deviations from its mean, φ is too small for a float.
φ itself is in `densities/gaussian.py` and its neighbours. `loop.py` repeats the two steps, in the quicker
form that `e_pass.py` and `refit.py` give them. For points with missing values, see `gaps/observed.py`.
"""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, in_blocks
from .covariances import is_diagonal
from .densities import GAUSSIAN, Density, density_called
from .gaps.filling import expected, stand_in
from .gaps.observed import Observed, has_gaps, observed
from .mixture import Mixture

EMPTY = 1e-30  # a component with less than this much of a point has lost them all


def log_terms(points: Array, mixture: Mixture) -> Array:
    """ln wⱼ φ(xᵢ; θⱼ): the terms of the sum p(xᵢ)."""
    with np.errstate(divide="ignore"):  # an empty component has ln 0 = −∞, which is right
        return np.log(mixture.all_weights) + log_phis(points, mixture)  # (m, k)


def log_phis(points: Array, mixture: Mixture) -> Array:
    """ln φ(xᵢ; θⱼ). Noise, if there is any, is one more column."""
    if has_gaps(points):
        logs = _observed(points, mixture).log_phis(mixture.means, mixture.sigma).T
    else:
        logs = mixture.density.log_phi(points, mixture.means, mixture.sigma)  # (m, k)
    if not mixture.noise:
        return logs
    return np.vstack([logs.T, mixture.noise.log_phis(points)]).T


def _observed(points: Array, mixture: Mixture) -> Observed:
    return observed(points, mixture.density, diagonal=is_diagonal(mixture.sigma))


@in_blocks
def bayes_rule(points: Array, mixture: Mixture) -> tuple[Array, Array]:
    """The responsibilities g, and the logarithm of their denominator p.

    p(xᵢ) = Σₛ wₛ φ(xᵢ; θₛ)
    gᵢⱼ = wⱼ φ(xᵢ; θⱼ) / p(xᵢ)
    """
    logs = log_terms(points, mixture)  # (m, k)
    largest = logs.max(axis=1, keepdims=True)  # (m, 1)
    terms = np.exp(logs - largest)  # each row over its largest term, which cancels in g
    p = terms.sum(axis=1, keepdims=True)  # at least 1, so never 0 / 0
    g = terms / p  # (m, k)
    log_p = (largest + np.log(p))[:, 0]  # (m,)
    return g, log_p


def log_density(points: ArrayLike, mixture: Mixture) -> Array:
    """ln p(xᵢ) as (m,). Its sum is the log-likelihood, log L."""
    _, log_p = bayes_rule(as_points(points), Mixture.of(mixture))
    return log_p


def e_step(points: ArrayLike, mixture: Mixture) -> Array:
    """The E-step: gᵢⱼ as (m, k), the probability that point i came from component j."""
    g, _ = bayes_rule(as_points(points), Mixture.of(mixture))
    return g


def imputed(points: Array, mixture: Mixture) -> Array:
    """The points, with what the mixture expects in each gap; the same array if they have none."""
    return expected(points, mixture, e_step(points, mixture)).points if has_gaps(points) else points


def m_step(
    points: ArrayLike,
    responsibilities: ArrayLike,
    density: str | Density = GAUSSIAN,
    trials: int | None = None,
    *,
    diagonal: bool = False,
    before: Mixture | None = None,
) -> Mixture:
    """The M-step: the mixture that best fits the points when each is shared out by g.

    Nⱼ = Σᵢ gᵢⱼ
    wⱼ = Nⱼ / m
    θⱼ = the best fit of φ to the points, each weighted by gᵢⱼ / Nⱼ

    Where Nⱼ = 0 these say nothing of θⱼ; it is then that of all the points, with wⱼ = 0.
    With `diagonal`, each Σ has variances but no correlations. Points with gaps need the mixture `before`
    the step, which says what to expect in them.
    """
    density = density_called(density, trials)
    x = as_points(points)  # (m, d)
    g = np.asarray(responsibilities, dtype=np.float64)  # (m, k)
    m = len(x)
    N = g.sum(axis=0)  # (k,)
    weights = N / m  # (k,)
    shares = g / np.maximum(N, EMPTY)  # gᵢⱼ / Nⱼ   (m, k)
    if N.min() < EMPTY:
        weights[N < EMPTY] = 0
        shares[:, N < EMPTY] = 1 / m
    if before and has_gaps(x):
        formulas = _observed(x, before)
        sums = formulas.sums(shares.T, before.means, before.sigma)
        means, sigma = formulas.parameters(sums, shares.sum(axis=0), before.means)
    else:
        means, sigma = density.fit(x, shares, diagonal=diagonal)  # (k, d) and (k, d, d)
    return Mixture(weights, means, sigma, density)


def expected_log_likelihood(points: ArrayLike, responsibilities: ArrayLike, mixture: Mixture) -> float:
    """What log L would be if each point's component were known, averaged over g. The M-step maximises it.

    Q(g, θ) = Σᵢ Σⱼ gᵢⱼ ln wⱼ φ(xᵢ; θⱼ)
    """
    g = np.asarray(responsibilities, dtype=np.float64)
    logs = log_terms(as_points(points), Mixture.of(mixture))
    some = g > EMPTY  # 0 ln 0 = 0
    return float(np.sum(g[some] * logs[some]))


def entropy(responsibilities: ArrayLike) -> float:
    """How unsure the shares are.

    H(g) = −Σᵢ Σⱼ gᵢⱼ ln gᵢⱼ
    """
    g = np.asarray(responsibilities, dtype=np.float64)
    some = g[g > EMPTY]
    return float(np.sum(some * -np.log(some)))


def lower_bound(points: ArrayLike, responsibilities: ArrayLike, mixture: Mixture) -> float:
    """The bound on log L that the E-step makes tight and the M-step raises. It is also called the ELBO.

    F(g, θ) = Q(g, θ) + H(g)
    """
    return expected_log_likelihood(points, responsibilities, mixture) + entropy(responsibilities)


def one_gaussian(points: Array, *, diagonal: bool = False) -> Mixture:
    """w = 1, μ = mean(X), Σ = cov(X): an M-step in which one component has every point. Gaps are guessed."""
    return m_step(stand_in(points), np.ones((len(points), 1)), diagonal=diagonal)


def shares_of(weights: Array) -> Array:
    """The components' weights (…, k), scaled to sum to 1. If noise has taken them all, they are equal."""
    weights = weights + EMPTY
    return weights / weights.sum(axis=-1, keepdims=True)
