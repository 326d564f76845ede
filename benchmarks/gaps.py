"""Missing values: an iteration beside one on the complete data, and a wide table of ratings.

python -m benchmarks.gaps
"""

from functools import partial
from timeit import repeat

import numpy as np

import emviz


def seconds(call, runs):
    return min(repeat(call, number=1, repeat=runs))


def per_iteration(points, start, **options):
    """The difference between a long run and a short one leaves out what is done only once."""
    short, long = (
        seconds(partial(emviz.fit, points, start=start, max_iter=count, delta=0, **options), 5)
        for count in (5, 45)
    )
    return (long - short) / 40


if __name__ == "__main__":
    random = np.random.default_rng(0)
    for m, d, k in ((20_000, 5, 2), (20_000, 5, 4), (20_000, 5, 8), (300, 2, 3), (5000, 12, 4)):
        means = random.normal(0, 1, (k, d))
        points = means[random.integers(k, size=m)] + random.normal(size=(m, d))
        with_gaps = np.where(random.random((m, d)) < 0.2, np.nan, points)
        for family in ("VVV", "VVI"):
            complete = per_iteration(points, points[:k], family=family)
            ratio = per_iteration(with_gaps, points[:k], family=family, missing=True) / complete
            print(f"{m:>6} x {d:<2} k = {k} {family}: {1000 * complete:.2f} ms; with gaps {ratio:.1f} times")

    tastes = random.uniform(1.5, 4.5, (12, 1200))
    ratings = (tastes[random.integers(12, size=1200)] + random.normal(0, 1, (1200, 1200))).round().clip(1, 5)
    for share in (0, 0.25, 0.9):
        table = emviz.load(np.where(random.random(ratings.shape) < share, 0, ratings), na=0, missing=True)
        for family in ("spherical", "diag"):
            for start in ("random", "best"):
                took = seconds(partial(emviz.fit, table, 12, family=family, start=start), 1)
                print(
                    f"1,200 x 1,200 with {share:.0%} missing, {family}, start {start}: {took:.1f} s",
                    flush=True,
                )
