"""The web page beside the notebook, both in Chromium. It needs the copy of the runtime that .ci/run fetches.

python -m benchmarks.page
"""

import tempfile
import time
from pathlib import Path
from statistics import mean

import emviz
from tests.browser import chromium, handle, jupyterlab
from tests.pages import visit, wait_until_live

from .explorer import CLOCK, EXPLORER, gaps_in_glides, milliseconds

FIRST_PICTURE = "document.querySelector('canvas')?.ariaLabel && performance.now()"
# As a glide begins, R goes to a value that takes long to fit. The paintings count until its run arrives.
REFIT_IN_A_GLIDE = """async R => {
    const [slider, steps] = ["#control-R", ".emviz-player input"].map(name => document.querySelector(name));
    const frame = () => new Promise(requestAnimationFrame);
    paintings = [];
    while (paintings.length < 4 || paintings.at(-1)[1] !== paintings.at(-3)[1]) await frame();
    const before = steps.max;
    paintings = [];
    slider.value = R;
    slider.dispatchEvent(new Event("input"));
    while (steps.max === before) await frame();
    return paintings.slice(0, -1);
}"""


def refits(page, slider):
    page.evaluate(CLOCK)
    return [milliseconds(page, slider, "ArrowRight", 0) for _ in range(2)]


def pictures_a_second_in_refits(page):
    gaps = []
    for R in (0.92, 0.94, 0.96, 0.98):
        page.get_by_role("slider", name="R", exact=True).fill("0.6")
        time.sleep(1)
        page.get_by_role("button", name="Back to the start").click()
        page.get_by_role("button", name="Play or pause").click()
        gaps += gaps_in_glides(page.evaluate(REFIT_IN_A_GLIDE, R))
    return 1000 / mean(gaps), len(gaps)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with jupyterlab(Path(folder), [EXPLORER]) as page:
            page.wait_for_function(FIRST_PICTURE)
            notebook = refits(page, handle(page, "R"))
        lab = emviz.explore().save(Path(folder, "lab.html"))
        with chromium() as browser, visit(browser, lab.as_uri()) as page:
            first = page.wait_for_function(FIRST_PICTURE).json_value()
            wait_until_live(page)
            live = page.evaluate("performance.now()")
            ours = refits(page, page.get_by_role("slider", name="R", exact=True))
            rate, pictures = pictures_a_second_in_refits(page)
        print(f"the file              {lab.stat().st_size / 1e6:6.2f} MB")
    print(f"first picture         {first:6.0f} ms\nlive                  {live:6.0f} ms")
    for name, took, peer in zip(("refit, R to 0.75", "refit, R to 0.9"), ours, notebook, strict=True):
        print(f"{name:<22}{took:6.0f} ms   notebook {peer:4.0f} ms{took / peer:6.1f} times as long")
    print(f"pictures a second     {rate:6.0f}      of {pictures} while refits ran")
