"""The web page in a browser with no network, for the tests and the benchmarks."""

import os
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from emviz.explorer.web import runtime

RUNTIME = Path(__file__).parent.parent / ".runtime" / runtime.FOLDER
ANY_SITE = {"Access-Control-Allow-Origin": "*"}  # as the CDN says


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
    """Until Python has loaded, and has sent its first picture and form."""
    page.wait_for_selector("main[data-mode=live]")
    page.wait_for_function("!document.getElementById('status').textContent.includes('Python')")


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
