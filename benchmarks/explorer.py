"""From key press to new picture in JupyterLab: the explorer beside `interact` with pyplot.

python -m benchmarks.explorer
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.browser import IDLE, handle, jupyterlab

PRESSES = 15
EXPLORER = "import emviz\nemviz.explore()"
PEER = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})
import ipywidgets, matplotlib.pyplot as plt, peers
run = emviz.grow("article")

@ipywidgets.interact(peer=ipywidgets.IntSlider(200, max=len(run) - 1))
def show(peer):
    peers.redraw(peers.new_figure()[1], run, peer)
    plt.show()
"""
# The clock runs from the key going down to the first paint after a new image has loaded.
CLOCK = """() => {
    addEventListener("keydown", () => { window.pressed = performance.now(); window.took = null }, true);
    document.addEventListener("load", async ({target}) => {
        await target.decode();
        requestAnimationFrame(() => { window.took ??= performance.now() - window.pressed });
    }, true);
}"""


def milliseconds(page, label, key, pause):
    handle(page, label).focus()
    times = []
    for _ in range(PRESSES):
        time.sleep(pause)
        page.keyboard.press(key)
        times.append(page.wait_for_function("window.took", polling=50).json_value())
    page.wait_for_function(IDLE)
    return median(times)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder), [EXPLORER, PEER], viewport=(1440, 1000)) as page,
    ):
        page.evaluate(CLOCK)
        rows = {
            "interact: a redraw": milliseconds(page, "peer", "ArrowRight", 0.6),
            "refit: R": milliseconds(page, "R", "ArrowRight", 0.6),
            "refit: R, no pause": milliseconds(page, "R", "ArrowRight", 0),
            "refit: m₀": milliseconds(page, "m₀", "ArrowRight", 0.6),
            "step": milliseconds(page, "step", "ArrowLeft", 0.6),
            "step, no pause": milliseconds(page, "step", "ArrowLeft", 0),
        }
    for name, took in rows.items():
        print(f"{name:<22}{took:6.0f} ms{rows['interact: a redraw'] / took:6.1f}x")
