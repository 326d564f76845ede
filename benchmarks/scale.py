"""The command line at both ends: its start-up, and a million points from a CSV file to a GIF.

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
        for m in (100_000, 1_000_000):
            cost("-c", MAKE, table, str(m))
            seconds, peak = cost(
                "-m", "emviz", "animate", table, "-k", "3", "-o", str(Path(folder, "em.gif"))
            )
            first = first or seconds
            print(f"{m:<10,}{seconds:6.1f} s   {seconds / first:.1f} times   {peak:.0f} MB")
