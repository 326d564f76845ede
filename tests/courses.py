"""Conventions, as courses have them. Each turns a step with emviz's signature into one with the course's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from emviz import Mixture


class Gmm(NamedTuple):
    mu: np.ndarray
    var: np.ndarray
    p: np.ndarray


@dataclass(frozen=True, slots=True)
class Theta:
    first: np.ndarray
    second: np.ndarray
    third: np.ndarray


def parts(result):
    return [np.array(part) for part in getattr(result, "parts", result)]


def last(stack):
    return np.moveaxis(stack, 0, -1)


def first(stack):
    return np.moveaxis(stack, -1, 0)


def sized(array, *shape):
    assert np.shape(array)[: len(shape)] == shape
    return array


def annotated(e):
    def estep(X, mixture: Gmm):
        mu, var, p = mixture
        return e(X, Mixture(p, mu, var))

    return estep


def listed(e):
    def gm_e_step(data, Mu, Sigma, Pi):
        assert isinstance(Sigma, list)
        return e(data, Mixture(Pi[:, 0], Mu.T, Sigma))

    return gm_e_step


def unpacked(e):
    def expectation(theta, data):
        sigmas, pis, mus = theta
        return e(data, Mixture(pis, mus, sigmas))

    return expectation


def with_record(e):
    def e_step(x, theta: Theta):
        return e(x, Mixture(theta.third, theta.first, theta.second))

    return e_step


def with_keys(e):
    def e_step(x, params):
        return e(x, Mixture(params["pi"], params["mu"], params["cov"]))

    return e_step


def with_blank(e):
    def e_step(x, w, phi, mu, sigma):
        w[:] = e(x, Mixture(phi, mu, sigma))
        return w

    return e_step


E_STEPS = {
    "weights last": lambda e: (
        lambda X, means, covariances, weights: e(X, Mixture(weights, means, covariances))
    ),
    "components first": lambda e: lambda X, pi, m, S: np.transpose(e(X, Mixture(pi, m, S))),
    "nameless, with k": lambda e: lambda a, b, q1, q2, q3: e(a, Mixture(sized(q3, b), q2, first(q1))),
    "sizes": lambda e: lambda n, K, dim, x, mu, cov, w: e(sized(x, n, dim), Mixture(sized(w, K), mu, cov)),
    "k with a default": lambda e: lambda x, w, mu, cov, *, k=3: e(x, Mixture(sized(w, k), mu, cov)),
    "points in columns": lambda e: lambda X, pi, mu, sigma: e(X.T, Mixture(pi, mu.T, first(sigma))),
    "a NamedTuple": annotated,
    "a dataclass": with_record,
    "a dict": with_keys,
    "a tuple": unpacked,
    "lists and columns": listed,
    "a blank g": with_blank,
}


def returning(arrange, g_first=False):
    def convention(m):
        if g_first:
            return lambda resp, data: arrange(*parts(m(data, resp)))
        return lambda X, gamma: arrange(*parts(m(X, gamma)))

    return convention


M_STEPS = {
    "weights last": returning(lambda w, mu, sigma: (mu, sigma, w)),
    "g first": returning(lambda w, mu, sigma: [sigma, w, mu], g_first=True),
    "components first": lambda m: lambda X, g: m(X, g.T),
    "nameless, with k": lambda m: lambda a, b, q1: m(q1, sized(a, b).T),
    "the old parameters": lambda m: lambda x, r, pi, mu, sigma, d: m(sized(x, len(r), d), r),
    "components last": returning(lambda w, mu, sigma: (w[:, None], mu.T, last(sigma))),
    "lists": returning(lambda w, mu, sigma: (w.tolist(), list(mu), list(sigma))),
    "a NamedTuple": returning(lambda w, mu, sigma: Gmm(mu, sigma, w)),
    "a dataclass, and more": returning(lambda w, mu, sigma: (Theta(mu, sigma, w), 41 * w, "done")),
    "a dict": returning(lambda w, mu, sigma: {"cov": sigma, "pi": w, "mu": mu}),
}
