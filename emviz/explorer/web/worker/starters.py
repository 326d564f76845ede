"""The text with which the editor begins, for each density."""

from ....engine import Density

GAUSSIAN = """import numpy as np
from emviz import Mixture


def e_step(points, mixture):
    # points (m, d) → g (m, k)
    m, d = points.shape
    g = np.zeros((m, mixture.k))
    for j in range(mixture.k):
        w = mixture.weights[j]
        mu = mixture.means[j]  # (d,)
        sigma = mixture.covariances[j]  # (d, d)
        # g[i, j] = w φ(xᵢ; μ, Σ)
        g[:, j] = ...
    # Σⱼ g[i, j] = 1
    g = ...
    return g


def m_step(points, g):
    # points (m, d), g (m, k) → Mixture
    N = g.sum(axis=0)  # (k,)
    weights = ...  # (k,)
    means = ...  # (k, d)
    covariances = []
    for j in range(len(N)):
        sigma = ...  # (d, d)
        covariances.append(sigma)
    return Mixture(weights, means, covariances)
"""
BY_MEAN = """import numpy as np


def e_step(points, mixture):
    # points (m, d) → g (m, k)
    m, d = points.shape
    g = np.zeros((m, mixture.k))
    for j in range(mixture.k):
        w = mixture.weights[j]
        mu = mixture.means[j]  # (d,)
        # g[i, j] = w Πₐ φ(xᵢₐ; μₐ)
        # {phi}
        g[:, j] = ...
    # Σⱼ g[i, j] = 1
    g = ...
    return g


def m_step(points, g):
    # points (m, d), g (m, k) → w, μ
    N = g.sum(axis=0)  # (k,)
    weights = ...  # (k,)
    means = ...  # (k, d)
    return weights, means
"""
PHI = {
    "binomial": "φ ∝ θˣ (1 − θ)ᵗ⁻ˣ,  t = {trials},  θ = μ / t",
    "bernoulli": "φ = μˣ (1 − μ)¹⁻ˣ",
    "poisson": "φ ∝ μˣ exp(−μ)",
    "exponential": "φ = exp(−x / μ) / μ",
}


def starter_for(density: Density) -> str:
    """The two steps, with gaps."""
    if density.has_covariances:
        return GAUSSIAN
    return BY_MEAN.format(phi=PHI.get(density.name, f"φ: {density.name}").format(trials=density.trials))
