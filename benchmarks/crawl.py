"""Accelerated EM beside scikit-learn's EM, where EM crawls. Run as `python -m benchmarks.crawl`.

Both begin at the same start. The peer runs until it is within 0.01 in log L of the top.
"""

import warnings
from time import perf_counter

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import emviz


def overlapping(m, apart):
    random = np.random.default_rng(4)
    return np.concatenate([random.normal(0, 1, 2 * m // 3), random.normal(apart, 1, m // 3)]), [-1.0, 1.0]


def slow_example():
    run = emviz.example("slow")["plain EM"]
    return run.data, run[0].mixture


CASES = {
    "example slow": slow_example,
    "3,000 draws, 1.8 σ apart": lambda: overlapping(3000, 1.8),
    "30,000 draws, 1.5 σ apart": lambda: overlapping(30_000, 1.5),
}


def timed(work, *arguments, **options):
    began = perf_counter()
    result = work(*arguments, **options)
    return perf_counter() - began, result


def peer(points, start, iterations):
    weights, means, covariances = start.parts
    first = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covariances)}
    return GaussianMixture(start.k, reg_covar=0, tol=0, max_iter=iterations, **first).fit(points)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn's, on fits that have not converged
    threadpool_limits(1)
    for name, make in CASES.items():
        data, start = make()
        ours, run = timed(emviz.fit, data, start=start, method="accelerated")
        plain = emviz.fit(data, start=start, delta=1e-7, max_iter=50_000)
        needed = next(now.iteration for now in plain if now.log_likelihood > run.log_likelihood - 0.01)
        theirs, _ = timed(peer, run.data.points, run[0].mixture, needed)
        print(
            f"{name:<28}accelerated {run[-1].iteration:3} iterations, {ours:5.2f} s   "
            f"scikit-learn {needed:5} iterations, {theirs:6.2f} s   {theirs / ours:4.0f}x"
        )
