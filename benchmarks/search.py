"""Default `grow` beside scikit-learn's sweep of BIC. Run as `python -m benchmarks.search` in the checkout.

A result is right if its BIC is within 10 of EM's from the true labels, or higher.
"""

import warnings
from time import perf_counter

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import emviz
from tests.problems import CLEAR, circle, clusters

SEEDS = 5
LARGE = {"ring of 8, 40,000 points": lambda random: clusters(random, circle(8, 25), 5000)}


def sweep(points):
    """The highest BIC for k = 1 to 20, with emviz's sign."""
    fits = (GaussianMixture(k, n_init=5, random_state=0).fit(points) for k in range(1, 21))
    return max(-fit.bic(points) for fit in fits)


def trial(search, points, truth):
    began = perf_counter()
    right = search(points) > truth - 10
    return perf_counter() - began, right


def report(name, results):
    (ours, ours_right), (theirs, theirs_right) = np.mean(results, axis=0)
    print(
        f"{name:<26}grow {ours:5.2f} s, {ours_right:4.0%} right   "
        f"scikit-learn {theirs:5.2f} s, {theirs_right:4.0%} right   {theirs / ours:4.1f}x"
    )


def compare(make, seed):
    points, labels = make(np.random.default_rng(seed))
    truth = emviz.fit(points, start=labels).bic
    return [trial(search, points, truth) for search in (lambda x: emviz.grow(x).bic, sweep)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn's, on fits that have not converged
    threadpool_limits(1)  # on data this small, more threads only slow scikit-learn down
    everything = []
    for name, make in CLEAR.items():
        report(name, results := [compare(make, seed) for seed in range(SEEDS)])
        everything += results
    report("all of those", everything)
    for name, make in LARGE.items():
        report(name, [compare(make, 0)])
