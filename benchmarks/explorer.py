"""From key press to new picture in JupyterLab: the explorer beside `interact` with pyplot.

python -m benchmarks.explorer
"""

import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from tests.browser import handle, jupyterlab

PRESSES = 15  # of R from 0.6: up to 0.75 a run has about 270 steps, and up to 0.9 about 700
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
# The clock runs from the key going down to the first frame after a new image has loaded, or after the canvas
# has been painted. Each painting begins by filling it.
CLOCK = """() => {
    addEventListener("keydown", () => { window.pressed = performance.now(); window.took = null }, true);
    const stop = () => requestAnimationFrame(() => { window.took ??= performance.now() - window.pressed });
    const loaded = ({target}) => target.checkVisibility() && target.decode().then(stop);
    document.addEventListener("load", loaded, true);
    const fill = CanvasRenderingContext2D.prototype.fillRect;
    window.paintings = [];
    CanvasRenderingContext2D.prototype.fillRect = function (...all) {
        queueMicrotask(() => paintings.push([performance.now(), this.canvas.dataset.step]));
        fill.apply(this, all);
        stop();
    };
}"""


def milliseconds(page, target, key, pause, presses=PRESSES):
    target.focus()
    times = []
    for _ in range(presses):
        time.sleep(pause)
        page.keyboard.press(key)
        times.append(page.wait_for_function("window.took", polling=10).json_value())
    time.sleep(3)  # for what the browser asks in a quiet moment
    return median(times)


def pictures_a_second(page):
    """While shapes move in the first 25 seconds of the film, pauses for a picture included."""
    page.get_by_role("button", name="Back to the start").click()
    page.evaluate("paintings = []")
    page.get_by_role("button", name="Play or pause").click()
    time.sleep(25)
    page.get_by_role("button", name="Play or pause").click()
    return 1000 / mean(gaps_in_glides(page.evaluate("paintings")))


def gaps_in_glides(paintings):
    """Within one step, nothing but a glide paints again."""
    return [b - a for (a, first), (b, second) in pairwise(paintings) if first == second]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder), [EXPLORER, PEER], viewport=(1440, 1000)) as page,
    ):
        page.evaluate(CLOCK)
        picture, R = page.locator(".emviz-stage canvas"), handle(page, "R")
        rows = {
            "interact: a redraw": milliseconds(page, handle(page, "peer"), "ArrowRight", 0.6),
            "step": milliseconds(page, picture, "ArrowLeft", 0.6),
            "step, no pause": milliseconds(page, picture, "ArrowLeft", 0),
        }
        rate = pictures_a_second(page)
        page.get_by_role("button", name="To the end", exact=True).click()
        rows["refit, R to 0.75"] = milliseconds(page, R, "ArrowRight", 0)
        rows["refit, R to 0.9"] = milliseconds(page, R, "ArrowRight", 0)
        rows["refit, R to 0.99"] = milliseconds(page, R, "ArrowRight", 0, presses=9)
    for name, took in rows.items():
        print(f"{name:<22}{took:6.0f} ms{rows['interact: a redraw'] / took:6.1f}x")
    print(f"pictures a second     {rate:6.0f}")
