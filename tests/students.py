"""E-steps and M-steps as students write them: right, right with a weakness, and wrong."""

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal

import emviz
from emviz import Mixture


def logs(x, mixture, sigma=lambda s: s):
    parts = zip(mixture.means, mixture.covariances, strict=True)
    return (
        np.log(mixture.weights) + np.array([multivariate_normal(mu, sigma(s)).logpdf(x) for mu, s in parts]).T
    )


def e_by_hand(x, mixture, middle=np.linalg.inv, half=0.5, root=0.5, log=np.log):
    rows = [
        [
            np.log(w) - half * (p - mu) @ middle(s) @ (p - mu) - root * log(np.linalg.det(s))
            for w, mu, s in zip(*mixture.parts, strict=True)
        ]
        for p in x
    ]
    return softmax(rows, axis=1).tolist()


def m_with(covariance):
    def m_step(x, g):
        means = [np.average(x, axis=0, weights=share) for share in g.T]
        return g.mean(axis=0), means, [covariance(x, share, mu) for share, mu in zip(g.T, means, strict=True)]

    return m_step


def scatter(x, share, centre):
    return (share * (x - centre).T) @ (x - centre)


def in_place(x, g):
    right = right_m(x, g)
    x[:], g[:] = 0, 0
    return right


def naive(x, mixture):
    terms = np.exp(logs(x, mixture))
    return terms / terms.sum(axis=1, keepdims=True)


def log_phi(x, mixture):
    return logs(x, mixture) - np.log(mixture.weights)


def normalised(terms):
    return terms / terms.sum(axis=1, keepdims=True)


def plainly(x, mixture, exp=np.exp, guard=0, ridge=0, inverse=np.linalg.inv):
    """The textbook's formula, in loops."""
    g = np.zeros((len(x), mixture.k))
    for i, point in enumerate(x):
        for j, (w, mu, sigma) in enumerate(zip(*mixture.parts, strict=True)):
            sigma = sigma + ridge * np.eye(len(mu))
            scale = np.sqrt((2 * np.pi) ** len(mu) * np.linalg.det(sigma))
            g[i, j] = w * exp(-0.5 * (point - mu) @ inverse(sigma) @ (point - mu)) / scale
    return g / (g.sum(axis=1, keepdims=True) + guard)


def in_loops(x, g, product=np.outer, reset=True, divided_in_place=False):
    N, covariances = g.sum(axis=0), []
    means, total = g.T @ x / N[:, None], np.zeros((x.shape[1],) * 2)
    for j, mean in enumerate(means):
        total = 0 * total if reset else total
        for point, share in zip(x, g[:, j], strict=True):
            total = total + share * product(point - mean, point - mean)
        covariances.append(total / N[j])
        total = covariances[-1] if divided_in_place else total
    return Mixture(N / len(x), means, covariances)


def two_by_two(s):
    return np.array([[s[1, 1], -s[0, 1]], [-s[1, 0], s[0, 0]]]) / (s[0, 0] * s[1, 1] - s[0, 1] * s[1, 0])


right_m = in_loops
RIGHT = [
    {"e_step": lambda x, w, mu, sigma: softmax(logs(x, Mixture(w, mu, sigma)), axis=1)},
    {"e_step": lambda x, m: softmax(logs(x, m), axis=1)},
    {"e_step": e_by_hand, "m_step": m_with(lambda x, s, mu: np.cov(x.T, aweights=s, ddof=0))},
    {"m_step": m_with(lambda x, s, mu: (s * x.T) @ x / s.sum() - np.outer(mu, mu) + 1e-6 * np.eye(len(mu)))},
    {"m_step": in_place},
]
WRONG_E = [
    ("weights left out", lambda x, m: softmax(logs(x, m) - np.log(m.weights), axis=1)),
    ("Σ for its inverse", lambda x, m: e_by_hand(x, m, middle=lambda s: s)),
    ("½ left out", lambda x, m: e_by_hand(x, m, half=1)),
    ("determinant left out", lambda x, m: e_by_hand(x, m, root=0)),
    ("root left out", lambda x, m: e_by_hand(x, m, root=1)),
    ("tilt ignored", lambda x, m: softmax(logs(x, m, np.diag), axis=1)),
    ("g not normalised", lambda x, m: np.exp(logs(x, m))),
    ("g not normalised", lambda x, m: softmax(logs(x, m), axis=0)),
    ("logarithms returned", lambda x, m: np.log(emviz.e_step(x, m))),
    ("hard labels", lambda x, m: np.eye(m.k)[logs(x, m).argmax(axis=1)]),
    ("w * logpdf", lambda x, m: softmax(m.weights * log_phi(x, m), axis=1)),
    ("w * logpdf", lambda x, m: normalised(m.weights * log_phi(x, m))),
    ("w + logpdf", lambda x, m: softmax(m.weights + log_phi(x, m), axis=1)),
    ("exp left out", lambda x, m: normalised(logs(x, m))),
    ("exp left out", lambda x, m: plainly(x, m, exp=lambda exponent: exponent)),
    ("det for ln det", lambda x, m: e_by_hand(x, m, log=lambda det: det)),
    ("minus sign lost", lambda x, m: plainly(x, m, exp=lambda exponent: np.exp(-exponent))),
    ("minus sign lost", lambda x, m: e_by_hand(x, m, root=-0.5)),
    ("wrong shape", lambda x, m: logs(x, m).argmax(axis=1)),
    ("wrong shape", lambda x, m: None),
]
WRONG_M = [
    ("x @ x.T for the outer product", lambda x, g: in_loops(x, g, lambda a, b: a @ b.T)),
    ("x @ x.T for the outer product", lambda x, g: in_loops(x, g, lambda a, b: a * b.T)),
    ("np.cov without weights", m_with(lambda x, s, mu: np.cov(x.T))),
    ("sum not reset", lambda x, g: in_loops(x, g, reset=False)),
    ("sum not reset", lambda x, g: in_loops(x, g, reset=False, divided_in_place=True)),
    ("g² for g", m_with(lambda x, s, mu: scatter(x, s**2, mu) / s.sum())),
    ("N - 1", m_with(lambda x, s, mu: scatter(x, s, mu) / (s.sum() - 1))),
    ("N - 1", m_with(lambda x, s, mu: np.cov(x.T, aweights=s))),
    ("m for N", m_with(lambda x, s, mu: scatter(x, s, mu) / len(x))),
    ("division left out", m_with(scatter)),
    ("g left out", m_with(lambda x, s, mu: scatter(x, 1, mu) / len(x))),
    ("mean not subtracted", m_with(lambda x, s, mu: scatter(x, s, 0) / s.sum())),
    ("m for N", m_with(lambda x, s, mu: scatter(x, s, mu) / len(x) + 1e-3 * np.eye(len(mu)))),
    ("another mean in Σ", m_with(lambda x, s, mu: scatter(x, s, x.mean(axis=0)) / s.sum())),
    ("a constant on all of Σ", m_with(lambda x, s, mu: scatter(x, s, mu) / s.sum() + 1e-3)),
    (
        "points changed in place",
        m_with(lambda x, s, mu: scatter(np.subtract(x, mu, out=x), s, 0) / s.sum()),
    ),
    ("weights not normalised", lambda x, g: (g.sum(axis=0), *emviz.m_step(x, g).parts[1:])),
    (
        "weights not updated",
        lambda x, g: (np.full(g.shape[1], 1 / g.shape[1]), *emviz.m_step(x, g).parts[1:]),
    ),
    ("wrong shape", lambda x, g: right_m(x, g).parts[:2]),
    ("wrong shape", m_with(lambda x, s, mu: np.diag(scatter(x, s, mu)))),
    ("wrong shape", lambda x, g: Mixture(g.mean(axis=0), x.T @ g, [np.eye(2)] * 3)),
]
WEAK = [
    ("underflow", {"e_step": naive}),
    ("underflow", {"e_step": plainly}),
    ("underflow", {"e_step": lambda x, m: np.nan_to_num(naive(x, m))}),
    ("underflow", {"e_step": lambda x, m: plainly(x, m, guard=1e-6)}),
    ("underflow", {"e_step": lambda x, m: plainly(x, m, guard=1e-12)}),
    (
        "a ridge on Σ",
        {"e_step": lambda x, m: softmax(logs(x, m, lambda s: s + 1e-3 * np.eye(len(s))), axis=1)},
    ),
    (
        "a ridge on Σ",
        {"m_step": m_with(lambda x, s, mu: scatter(x, s, mu) / s.sum() + 1e-3 * np.eye(len(mu)))},
    ),
    ("only two dimensions", {"e_step": lambda x, m: e_by_hand(x, m, middle=two_by_two)}),
    (
        "only two dimensions",
        {"m_step": m_with(lambda x, s, mu: np.zeros((2, 2)) + scatter(x, s, mu) / s.sum())},
    ),
]
# Slips that no catalogue lists, and the complication that first shows each.
UNLISTED = [
    ("unequal weights", {"e_step": lambda x, m: softmax(logs(x, m) + np.log(m.weights), axis=1)}),
    ("a Σ that is not I", {"e_step": lambda x, m: softmax(logs(x, m, lambda s: s @ s), axis=1)}),
    (
        "a Σ of its own for each component",
        {"e_step": lambda x, m: softmax(logs(x, m, lambda s: m.covariances[0]), axis=1)},
    ),
    (
        "a tilted Σ",
        {"e_step": lambda x, m: e_by_hand(x, m, middle=lambda s: np.linalg.inv(s * (2 * np.eye(2) - 1)))},
    ),
    ("several points", {"e_step": lambda x, m: e_by_hand(x, m)[::-1]}),
    (
        "a third component",
        {"e_step": lambda x, m: (g := np.array(e_by_hand(x, m))) / g[:, :2].sum(axis=1, keepdims=True)},
    ),
    ("simplest case: copies of one point", {"e_step": lambda x, m: softmax(logs(x, m) * 2 / 3, axis=1)}),
    (
        "simplest case: one component",
        {"m_step": m_with(lambda x, s, mu: np.sqrt(np.abs(scatter(x, s, mu) / s.sum())))},
    ),
    ("tilted points", {"m_step": m_with(lambda x, s, mu: scatter(x, s, mu) / s.sum() * (2 * np.eye(2) - 1))}),
    (
        "a second component",
        {"m_step": lambda x, g: (*right_m(x, g).parts[:2], right_m(x, g).covariances * g.shape[1])},
    ),
    ("points that are shared", {"m_step": lambda x, g: right_m(x, np.eye(g.shape[1])[g.argmax(axis=1)])}),
    ("components of unequal size", {"m_step": lambda x, g: (g.mean(axis=0)[::-1], *right_m(x, g).parts[1:])}),
]
