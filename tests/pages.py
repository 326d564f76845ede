"""The web page in a browser with no network, for the tests and the benchmarks."""

import os
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from emviz.explorer.web.writing import runtime

RUNTIME = Path(__file__).parent.parent / ".runtime" / runtime.FOLDER
ANY_SITE = {"Access-Control-Allow-Origin": "*"}  # as the CDN says
RIGHT_STEPS = """import numpy as np
from emviz import Mixture

def e_step(points, mixture):
    offsets = points[:, None] - mixture.means
    distances = np.einsum("ija,jab,ijb->ij", offsets, np.linalg.inv(mixture.covariances), offsets)
    logs = np.log(mixture.weights) - (distances + np.linalg.slogdet(mixture.covariances)[1]) / 2
    terms = np.exp(logs - logs.max(axis=1, keepdims=True))
    return terms / terms.sum(axis=1, keepdims=True)

def m_step(points, g):
    N = g.sum(axis=0)
    covariances = [np.cov(points.T, aweights=column, ddof=0) for column in g.T]
    return Mixture(N / len(points), g.T @ points / N[:, None], covariances)
"""


def local_runtime():
    """The copy that .ci/run fetches. Without one the test is skipped, but in CI it fails."""
    if not RUNTIME.is_dir():
        advice = "no runtime; run: mkdir .runtime && python -m emviz page --offline -o .runtime/lab.html"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return RUNTIME


@contextmanager
def visit(browser, address, *, cdn=lambda name: True, size=(1280, 720), **options):
    """A page. The CDN is answered from the local copy, for the files that `cdn` allows.

    `page.requests` has every address that it has asked of the web, and `page.errors` those of its scripts.
    """
    folder, requests, errors = local_runtime(), [], []

    def answer(route):
        requests.append(url := route.request.url)
        name = url.removeprefix(runtime.CDN)
        if url.startswith(runtime.CDN) and cdn(name):
            route.fulfill(path=folder / name, headers=ANY_SITE)
        else:
            route.abort()

    with browser.new_context(viewport={"width": size[0], "height": size[1]}, **options) as context:
        context.route(re.compile(r"^https?:(?!//127\.0\.0\.1)"), answer)
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.requests, page.errors = requests, errors
        page.goto(address)
        yield page


def wait_until_live(page):
    page.wait_for_selector("main[data-mode=live]")


@contextmanager
def static_host(folder, headers=()):
    """The address of a host on loopback that knows no type of file but HTML."""

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return "text/html" if str(path).endswith(".html") else "application/octet-stream"

        def end_headers(self):
            for header in dict(headers).items():
                self.send_header(*header)
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
