"""`select` beside R's Mclust, which Debian has as r-cran-mclust.

python -m benchmarks.selection
"""

import subprocess
from functools import partial
from timeit import repeat

import emviz

CASES = {
    "iris, k = 3": ("iris", 3, "Mclust(iris[, 1:4], 3, verbose = FALSE)"),
    "iris, k = 1 to 9": ("iris", range(1, 10), "Mclust(iris[, 1:4], verbose = FALSE)"),
    "faithful, k = 1 to 9": ("faithful", range(1, 10), "Mclust(faithful, verbose = FALSE)"),
}


def mclust(call):
    """Its least time in three, and its table of BIC, row by row."""
    timed = f"min(replicate(3, system.time({call})[3]))"
    script = f"suppressMessages(library(mclust)); cat({timed}, t({call}$BIC[, ]))"
    out = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True).stdout
    seconds, *table = (float(word.replace("NA", "nan")) for word in out.split())
    return seconds, table


if __name__ == "__main__":
    for name, (data, k, call) in CASES.items():
        ours = min(repeat(partial(emviz.select, data, k), number=1, repeat=3))
        theirs, table = mclust(call)
        models = emviz.select(data, k).models
        gains = [model.bic - other for model, other in zip(models, table, strict=True) if model.bic]
        higher, lower = sum(gain > 1 for gain in gains), sum(gain < -1 for gain in gains)
        print(f"{name:<22}{ours:6.2f} s, Mclust {theirs:5.2f} s: {ours / theirs:.1f} times as long")
        print(f"{'':<22}BIC higher by over 1 for {higher} models, lower for {lower}, of {len(models)}")
