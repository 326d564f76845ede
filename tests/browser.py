"""Chromium, Firefox, WebKit and JupyterLab on loopback, for the tests and the benchmarks."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import nbformat
import pytest
import websocket
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)  # for the whole process

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
APP = "(window.jupyterapp ?? window.jupyterlab)"  # JupyterLab 4, or the 3 that ipywidgets 7.7 needs
PANEL = f"{APP}?.shell.currentWidget"
IDLE = f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"


@contextmanager
def chromium():
    """A browser. Without one the test is skipped, but in CI it fails."""
    path = _program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@contextmanager
def firefox(address, profile):
    """A function that waits until some JavaScript is true on a page, and gives its value.

    Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi. The proxy leads nowhere.
    """
    command = [_program("firefox-esr", "firefox"), "--headless", "--no-remote", "--remote-debugging-port=0"]
    with ExitStack() as stack:
        (deaf := stack.enter_context(socket.socket())).bind(("127.0.0.1", 0))
        proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
        for scheme in ("http", "ssl"):
            proxy |= {scheme: "127.0.0.1", f"{scheme}_port": deaf.getsockname()[1]}
        prefs = {f"network.proxy.{name}": value for name, value in proxy.items()} | {
            "network.dns.disabled": True
        }
        profile.mkdir()
        (profile / "user.js").write_text(
            "".join(f'user_pref("{name}", {json.dumps(v)});\n' for name, v in prefs.items())
        )
        process = stack.enter_context(
            subprocess.Popen([*command, "--profile", profile], env=os.environ | {"HOME": str(profile)})
        )
        stack.callback(process.terminate)
        while not ((found := profile / "WebDriverBiDiServer.json").exists() and found.stat().st_size):
            assert process.poll() is None
            time.sleep(0.1)
        url = f"ws://127.0.0.1:{json.loads(found.read_text())['ws_port']}/session"
        line = stack.enter_context(closing(websocket.create_connection(url, 120, suppress_origin=True)))

        def call(method, **params):
            line.send(json.dumps({"id": 1, "method": method, "params": params}))
            reply = json.loads(line.recv())
            assert "result" in reply, reply
            return reply["result"]

        def until(script):
            for _ in range(1200):
                result = call(
                    "script.evaluate", expression=script, target={"context": tab}, awaitPromise=True
                )
                if value := result["result"].get("value"):
                    return value
                time.sleep(0.1)
            raise TimeoutError(script)

        call("session.new", capabilities={})
        tab = call("browsingContext.create", type="tab")["context"]
        call("browsingContext.navigate", context=tab, url=address, wait="complete")
        yield until


@contextmanager
def webkit(address, profile):
    """As `firefox`, in Safari's engine. It speaks classic WebDriver, and needs a display of its own."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    profile.mkdir()
    command = [_program("xvfb-run"), "-a", _program("WebKitWebDriver"), f"--port={port}"]
    environment = {"HOME": str(profile), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}

    def call(path, **body):
        with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as line:
            line.request("POST", f"/session{path}", json.dumps(body))
            reply = line.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def until(script):
        for _ in range(1200):
            if value := call(f"/{session}/execute/sync", script=f"return {script}", args=[]):
                return value
            time.sleep(0.1)
        raise TimeoutError(script)

    with subprocess.Popen(command, env=os.environ | environment, start_new_session=True) as process:
        try:
            while not _is_listening(port):
                assert process.poll() is None
                time.sleep(0.1)
            session = call("", capabilities={})["sessionId"]
            call(f"/{session}/url", url=address)
            yield until
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"no {names[0]} on PATH; install it to run this"
        )
    return path


@contextmanager
def jupyterlab(folder, cells, *, python=sys.executable, viewport=(1280, 720), **options):
    """A page on which a notebook of these cells has been run."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "lesson.ipynb")
    with chromium() as browser, _server(folder, python) as address:
        page = browser.new_page(viewport=dict(zip(("width", "height"), viewport, strict=True)), **options)
        page.set_default_timeout(60_000)
        page.goto(address)
        page.wait_for_function(IDLE)
        run_all(page)
        yield page


def command(page, name):
    page.evaluate(f"name => {APP}.commands.execute(name).then(() => null)", name)


def run_all(page):
    command(page, "notebook:run-all-cells")
    page.wait_for_function(IDLE)


def ask(page, expression):
    """The value of an expression in the notebook's kernel, through JSON."""
    reply = page.evaluate(
        f"""async it => (await {PANEL}.sessionContext.session.kernel.requestExecute(
            {{code: '', silent: true, user_expressions: {{it}}}}).done).content.user_expressions.it""",
        f"__import__('json').dumps({expression}).encode().hex()",
    )
    assert reply["status"] == "ok", reply
    return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))


def handle(page, label):
    """The handle of the slider with this label, in ipywidgets 8 or 7."""
    slider = page.locator(".widget-slider:visible").filter(has=page.get_by_text(label, exact=True))
    return slider.locator(".noUi-handle, .ui-slider-handle")


@contextmanager
def _server(folder, python):
    home, token = folder / ".home", secrets.token_hex()
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    places = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")}
    lab = {"expose_app_in_browser": True, "open_browser": False}
    lab["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    (home / "config/jupyter_server_config.json").write_text(json.dumps({"LabApp": lab}))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    environment = os.environ | places | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(home / "ipython")}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [python, "-m", "jupyterlab", *options], cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        while not (found := [f for f in home.glob("runtime/jpserver-*.json") if f.stat().st_size]):
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.1)
        yield f"{json.loads(found[0].read_text())['url']}lab/tree/lesson.ipynb?token={token}"
    finally:
        server.terminate()  # which also ends its kernels
        server.wait()
