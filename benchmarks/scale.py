"""The command line at both ends: its start-up, and large CSV files to a GIF.

python -m benchmarks.scale
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAKE = """import sys, numpy as np
m = int(sys.argv[2])
points = np.random.default_rng(0).normal(size=(m, 2)) + np.array([(0, 0), (4, 0), (2, 3)])[np.arange(m) % 3]
np.savetxt(sys.argv[1], points, "%.6f", ",", header="a,b", comments="")"""
MAKE_WIDE = """import sys, numpy as np
random = np.random.default_rng(0)
blots = np.kron(random.random((10, 7, 7)) < 0.3, np.ones((4, 4))).reshape(10, 784)
points = random.random((10_000, 784)) < 0.1 + 0.5 * blots[np.arange(10_000) % 10]
np.savetxt(sys.argv[1], points, "%d", ",")"""


def cost(*arguments):
    """Seconds and peak megabytes of one Python process, on Linux."""
    began = time.perf_counter()
    _, status, usage = os.wait4(
        subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL).pid, 0
    )
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1000


if __name__ == "__main__":
    starts = {
        "pyplot": ("-c", "import matplotlib.pyplot"),
        "import": ("-c", "import emviz"),
        "--help": ("-m", "emviz", "--help"),
    }
    times = {name: min(cost(*command)[0] for _ in range(7)) for name, command in starts.items()}
    for name, seconds in times.items():
        print(f"{name:<10}{seconds:6.2f} s   {seconds / times['pyplot']:.2f} of pyplot's")

    with tempfile.TemporaryDirectory() as folder:
        table, first = str(Path(folder, "points.csv")), None
        film = str(Path(folder, "em.gif"))
        for m in (100_000, 1_000_000):
            cost("-c", MAKE, table, str(m))
            seconds, peak = cost("-m", "emviz", "animate", table, "-k", "3", "-o", film)
            first = first or seconds
            print(f"{m:<10,}{seconds:6.1f} s   {seconds / first:.1f} times   {peak:.0f} MB")
        cost("-c", MAKE_WIDE, table)
        seconds, peak = cost(
            "-m", "emviz", "animate", table, "-k", "10", "--density", "bernoulli", "-o", film
        )
        print(f"10,000 x 784 {seconds:6.1f} s   {peak:.0f} MB")
