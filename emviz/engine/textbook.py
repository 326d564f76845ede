"""All of basic EM, in plain numpy. Copy this file, change it, and run it: it needs nothing of emviz.

There are m points x in d dimensions, and k components with weights w, means mu and covariances sigma.
Their shapes are (m, d), (k,), (k, d) and (k, d, d), also when d is 1. To begin, take equal weights, k of the
points as means, and the identity as every sigma.

The engine gives the same numbers. It adds speed, snapshots, and a floor under a component that collapses.
"""

import numpy as np
from numpy import ndarray


def log_gaussian(x: ndarray, mu: ndarray, sigma: ndarray) -> ndarray:
    """ln φ(xᵢ; μ, Σ) for one component, as (m,)."""
    offsets = x - mu  # (m, d)
    inverse = np.linalg.inv(sigma)  # (d, d)
    distances = np.sum(offsets @ inverse * offsets, axis=1)  # (x − μ)ᵀ Σ⁻¹ (x − μ)
    _, log_det = np.linalg.slogdet(2 * np.pi * sigma)  # ln (2π)ᵈ det Σ
    return -0.5 * (distances + log_det)


def e_step(x: ndarray, w: ndarray, mu: ndarray, sigma: ndarray) -> ndarray:
    """gᵢⱼ = wⱼ φ(xᵢ; θⱼ) / p(xᵢ). Logarithms keep a far point from giving 0 / 0."""
    log_phi = [log_gaussian(x, mu[j], sigma[j]) for j in range(len(w))]
    logs = np.log(w) + np.column_stack(log_phi)  # (m, k)
    log_p = np.logaddexp.reduce(logs, axis=1, keepdims=True)  # ln p(xᵢ); sums to log L
    return np.exp(logs - log_p)  # (m, k)


def m_step(x: ndarray, g: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Each component takes the weight, mean and covariance of its share of the points."""
    N = g.sum(axis=0)  # (k,)
    w = N / len(x)  # (k,)
    mu = g.T @ x / N[:, None]  # (k, d)
    sigma = [(g[:, j] * (x - mu[j]).T) @ (x - mu[j]) / N[j] for j in range(len(N))]
    return w, mu, np.array(sigma)  # sigma is (k, d, d)


def em(
    x: ndarray,
    w: ndarray,
    mu: ndarray,
    sigma: ndarray,
    delta: float = 1e-3,
    max_iter: int = 500,
) -> tuple[ndarray, ndarray, ndarray]:
    """E, M, and again, until no responsibility changes by more than δ."""
    g_before = None
    for _ in range(max_iter):
        g = e_step(x, w, mu, sigma)
        w, mu, sigma = m_step(x, g)
        if g_before is not None and np.abs(g - g_before).max() <= delta:
            break
        g_before = g
    return w, mu, sigma
