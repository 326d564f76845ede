"""The article's formulas once more, plainly, on scipy. They share no code with the engine."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax, xlogy
from scipy.stats import multivariate_normal, norm


@np.errstate(divide="ignore")
def log_terms(points, mixture):
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    return np.column_stack(
        [np.log(w) + multivariate_normal(mu, sigma).logpdf(points) for w, mu, sigma in parts]
    )


def log_density(points, mixture):
    return logsumexp(log_terms(points, mixture), axis=1)


def responsibilities(points, mixture):
    return softmax(log_terms(points, mixture), axis=1)


def lower_bound(points, g, mixture):
    return (g * log_terms(points, mixture) - xlogy(g, g)).sum()


def low_density(points, mixture, R):
    p = np.exp(log_density(points, mixture))
    return p < R * p.max()


def top_of_one_column(points, mixture):
    """The highest log L that a general optimiser reaches from a mixture of Gaussians in one column."""
    k = mixture.k

    def loss(v):
        terms = log_softmax(v[:k]) + norm.logpdf(points[:, None], v[k : 2 * k], np.exp(v[2 * k :]))
        return -logsumexp(terms, axis=1).mean()

    weights, means, variances = map(np.ravel, mixture.parts)
    start = np.concatenate([np.log(weights), means, np.log(variances) / 2])
    return -len(points) * minimize(loss, start, method="BFGS", options={"gtol": 1e-8}).fun


def same_partition(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))
