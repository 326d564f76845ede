"""`select` and `grow` with noise, a prior or both, beside the same call without; and a photograph.

python -m benchmarks.options
"""

from functools import partial
from timeit import repeat

import numpy as np

import emviz

VARIANTS = {"noise": {"noise": True}, "prior": {"prior": True}, "both": {"noise": True, "prior": True}}


def seconds(function, data, runs, **options):
    return min(repeat(partial(function, data, **options), number=1, repeat=runs))


if __name__ == "__main__":
    for function, runs in ((emviz.select, 2), (emviz.grow, 5)):
        for name in ("faithful", "iris", "article", "outliers"):
            plain = seconds(function, name, runs)
            ratios = (
                f"{label} {seconds(function, name, runs, **more) / plain:.2f}"
                for label, more in VARIANTS.items()
            )
            print(f"{function.__name__:<7}{name:<10}{plain:6.2f} s; times as long with", ", ".join(ratios))
    pixels = emviz.load("photo").points
    some = pixels[np.random.default_rng(0).choice(len(pixels), 5000, replace=False)]
    whole, part = seconds(emviz.select, "photo", 1), seconds(emviz.select, some, 1)
    print(f"select photo {whole:.0f} s, of 5,000 pixels {part:.0f} s: {whole / part:.1f} times as long")
