"""How often each rule finds the true k. Run as `python -m benchmarks.true_k` in the checkout."""

import emviz
from tests.problems import separated_clusters

PROBLEMS = 100

if __name__ == "__main__":
    problems = [separated_clusters(seed) for seed in range(PROBLEMS)]
    for rule in ("bic", "squared", "article"):
        # A run that passes 6 components is already wrong.
        found = sum(emviz.grow(points, rule=rule, max_k=7).mixture.k == k for points, k in problems)
        print(f"{rule:<8} {found} of {PROBLEMS}")
