"""Pyodide, which runs Python in the page: where it comes from, and a copy for an offline page."""

import hashlib
import json
import secrets
import shutil
import subprocess
import sys
import tarfile
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import CDN_HOST, PYODIDE_VERSION

CDN = f"https://{CDN_HOST}/pyodide/v{PYODIDE_VERSION}/full/"
FOLDER = f"pyodide-{PYODIDE_VERSION}"
LOCK = "pyodide-lock.json"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "package.json", LOCK)
# The CDN's own builds of these are not on npm or PyPI, so a copy takes those that their makers publish.
WHEELS = {"numpy": "2.6.0", "contourpy": "1.4.0"}
PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary", ":all:")


def copy_into(parent: Path) -> Path:
    """Fetch the runtime, unless it is there. Its folder appears whole or not at all."""
    folder = parent / FOLDER
    if folder.exists():
        if not _is_whole(folder):
            raise FileExistsError(
                f"{str(folder)!r} is not a whole copy of the runtime; delete it, and try again"
            )
        _add_licence(folder)  # an earlier emviz has left it out
        return folder
    npm = shutil.which("npm")
    if not npm:
        raise FileNotFoundError(
            "an offline page needs npm to fetch its runtime; install Node.js, which has it"
        )
    if not find_spec("pip"):
        raise FileNotFoundError("an offline page needs pip to fetch numpy; run: python -m ensurepip")
    # Not in a TemporaryDirectory, whose private permissions it would keep on Windows.
    draft = parent.resolve() / f".emviz-{secrets.token_hex(6)}.part"
    draft.mkdir()
    try:
        _fill(draft, npm)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def _fill(folder: Path, npm: str) -> None:
    """Put Pyodide, the wheels and the licence into an empty folder."""
    with TemporaryDirectory() as scratch:
        _fetch("npm", [npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--ignore-scripts"], scratch)
        with tarfile.open(Path(scratch, f"{FOLDER}.tgz")) as archive:
            for name in CORE:
                member = archive.extractfile(f"package/{name}")
                assert member
                (folder / name).write_bytes(member.read())
        wheels = [f"{name}=={version}" for name, version in WHEELS.items()]
        download = [sys.executable, "-m", "pip", "download", "--no-deps", *PLATFORM, "-d", str(folder)]
        _fetch("pip", [*download, *wheels], scratch)
    _list_wheels(folder)
    _add_licence(folder)


def _add_licence(folder: Path) -> None:
    path = folder / "LICENSE.txt"
    if not path.exists():
        path.write_bytes((files("emviz.explorer.web") / "static" / "runtime-licence.txt").read_bytes())


def _fetch(tool: str, command: list[str], folder: str) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL
    )
    if done.returncode:
        lines = done.stderr.splitlines()
        said = [line for line in lines if "error" in line.lower()] or lines
        raise OSError(
            f"{tool} could not fetch the runtime; is this machine online? It said: {' '.join(said[:3])}"
        )


def _list_wheels(folder: Path) -> None:
    """Make Pyodide's list of packages name just the wheels that are here."""
    lock = json.loads((folder / LOCK).read_text("utf-8"))
    packages = {}
    for name, version in WHEELS.items():
        wheel = next(folder.glob(f"{name}-*.whl"))
        here = {
            "version": version,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        }
        packages[name] = lock["packages"][name] | here
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}), "utf-8")


def _is_whole(folder: Path) -> bool:
    return all(any(folder.glob(name)) for name in (*CORE, *(f"{name}-*.whl" for name in WHEELS)))
