"""A frame of the default GIF, set-up and encoding included, beside FuncAnimation with PillowWriter.

python -m benchmarks.frames
"""

import tempfile
import time
from pathlib import Path

import matplotlib
from matplotlib.animation import FuncAnimation, PillowWriter
from PIL import Image

import emviz

from . import peers

PEER_FRAMES = 30
ROUNDS = 8  # of the two in turn; on a shared machine, only the best of each is steady


def ours(run, path):
    emviz.animate(run).save(path)


def theirs(run, path):
    figure, axes = peers.new_figure()
    steps = range(0, len(run), len(run) // PEER_FRAMES)
    FuncAnimation(figure, lambda step: peers.redraw(axes, run, step), steps).save(path, PillowWriter(fps=10))


def per_frame(make, run, path):
    began = time.perf_counter()
    make(run, path)
    took = time.perf_counter() - began
    with Image.open(path) as gif:
        assert gif.size == (1280, 720)
        return 1000 * took / gif.n_frames


if __name__ == "__main__":
    matplotlib.use("agg")
    run = emviz.grow("article", rule="squared")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "em.gif")
        first, *later = ([per_frame(make, run, path) for make in (ours, theirs)] for _ in range(ROUNDS))
    best = [min(times) for times in zip(*later, strict=True)]
    for name, (mine, peer) in {"first": (first[0], best[1]), "later": best}.items():
        print(f"{name:<7} emviz {mine:5.1f} ms   FuncAnimation {peer:6.1f} ms   {peer / mine:4.1f}x")
