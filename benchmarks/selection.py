"""`select` beside R's Mclust, which Debian has as r-cran-mclust.

python -m benchmarks.selection
"""

import subprocess
from time import perf_counter

import numpy as np

import emviz


def wide():
    random = np.random.default_rng(0)
    return random.normal(0, 2, (3, 20))[np.arange(500) % 3] + random.normal(size=(500, 20))


# The data, k (by default 1 to 9), and how many runs to take the least of.
CASES = {
    "iris, k = 3": ("iris", 3, 5),
    "iris": ("iris", None, 5),
    "faithful": ("faithful", None, 5),
    "500 points in 20-D": (wide(), None, 1),
}


def mclust(points, k, runs):
    """Its least time, and its table of BIC, row by row."""
    call = f"fit <<- Mclust(x, {k or '1:9'}, verbose = FALSE)"
    timed = f"min(replicate({runs}, system.time({call})[3]))"
    script = f"suppressMessages(library(mclust)); x <- read.table('stdin'); cat({timed}, t(fit$BIC[, ]))"
    rows = "\n".join(" ".join(map(str, row)) for row in points.tolist())
    out = subprocess.run(["Rscript", "-e", script], input=rows, capture_output=True, text=True, check=True)
    seconds, *table = (float(word.replace("NA", "nan")) for word in out.stdout.split())
    return seconds, table


def timed_select(data, k):
    began = perf_counter()
    models = emviz.select(data, k).models
    return perf_counter() - began, models


if __name__ == "__main__":
    for name, (data, k, runs) in CASES.items():
        ours, models = min((timed_select(data, k) for _ in range(runs)), key=lambda pair: pair[0])
        theirs, table = mclust(emviz.load(data).points, k, runs)
        gains = [model.bic - other for model, other in zip(models, table, strict=True) if model.bic]
        higher, lower = sum(gain > 1 for gain in gains), sum(gain < -1 for gain in gains)
        print(f"{name:<22}{ours:6.2f} s, Mclust {theirs:5.2f} s: {ours / theirs:.1f} times as long")
        print(f"{'':<22}BIC higher by over 1 for {higher} models, lower for {lower}, of {len(models)}")
