"""An iteration of `fit`, snapshots included, beside scikit-learn's from the same start.

python -m benchmarks.iteration

Each runs for n and for 2n iterations, and the difference is divided by n, which leaves out both set-ups.
"""

import warnings
from functools import partial
from timeit import repeat

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

import emviz

SHAPES = {(600, 2, 4): 200, (10_000, 2, 4): 40, (300_000, 2, 5): 5, (20_000, 10, 8): 10}  # (m, d, k): n


def ours(points, start, iterations):
    return emviz.fit(points, start=start, delta=0, max_iter=iterations).mixture.means


def theirs(points, start, iterations):
    given = {"weights_init": start.weights, "means_init": start.means}
    given["precisions_init"] = np.linalg.inv(start.covariances)
    model = GaussianMixture(start.k, tol=0, reg_covar=0, max_iter=iterations, init_params="random", **given)
    return model.fit(points).means_


def per_iteration(fit, n):
    short, long = (min(repeat(partial(fit, count), number=1, repeat=7)) for count in (n, 2 * n))
    return 1000 * (long - short) / n


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    for (m, d, k), n in SHAPES.items():
        random = np.random.default_rng(0)
        points = random.normal(size=(m, d)) + random.normal(0, 2 / d**0.5, (k, d))[np.arange(m) % k]
        start = emviz.Mixture(np.full(k, 1 / k), points[:k], [np.eye(d)] * k)
        np.testing.assert_allclose(ours(points, start, n), theirs(points, start, n), atol=1e-7)
        mine, peer = (per_iteration(partial(fit, points, start), n) for fit in (ours, theirs))
        print(f"{(m, d, k)!s:<18} emviz {mine:7.3f} ms   scikit-learn {peer:7.3f} ms   {peer / mine:4.1f}x")
