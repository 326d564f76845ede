"""Writing a page: what goes into it, what is refused, and the runtime beside it."""

import gzip
import json
import os
import pickle
import re
import shutil
import sys
import tarfile
from base64 import b64decode
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pages import local_runtime

import emviz
from emviz import cli
from emviz.explorer.opening import Opening
from emviz.explorer.state import State
from emviz.explorer.web import PYODIDE_VERSION
from emviz.explorer.web.worker.session import Session, packed
from emviz.explorer.web.writing import runtime
from emviz.explorer.web.writing.contents import published
from emviz.graphics.typesetter import Typesetter


def embedded(path, name):
    return gzip.decompress(
        b64decode(re.search(f'id="{name}" type="text/plain">([^<]*)', path.read_text("utf-8"))[1])
    )


def held(state):
    return b64decode(packed(published(state)))


@pytest.fixture
def clinic(tmp_path):
    (folder := tmp_path / "confidential").mkdir()
    rows = [
        f"{a},{b},Patient {n},{'ill' if a > 3 else 'healthy'}"
        for n, (a, b) in enumerate(emviz.load("faithful").points)
    ]
    (path := folder / "clinic.csv").write_text("\n".join(["dose,age,surname,diagnosis", *rows]))
    return path


def test_a_page_holds_the_fitted_columns_and_nothing_else_of_a_file(clinic):
    state = State(Opening.of(clinic, k=2, classes="diagnosis"), Typesetter())
    assert b"dose" in held(state)
    for private in ("confidential", "surname", "Patient", "healthy"):
        assert private.encode() not in held(state)
    assert published(state).values["data"].dataset.classes is None

    state.set("data", state.values["sources"][1])
    assert b"dose" not in held(state)

    shown = State(Opening.of(clinic, k=2, classes="diagnosis", panels=["data", "classes"]), Typesetter())
    assert set(published(shown).values["data"].dataset.classes) == {"ill", "healthy"}


def test_a_page_holds_only_the_labels_that_are_revealed(clinic):
    state = State(Opening.of(clinic, known="diagnosis"), Typesetter())
    for private in ("confidential", "diagnosis", "healthy"):
        assert private.encode() not in held(state)


@pytest.mark.parametrize("name", ["fifteen", "photo"])
def test_a_page_credits_what_it_ships(command, tmp_path, name):
    assert command(f"page {name} -k 1 --controls k -o lab.html")[0] == 0
    footer = unescape(
        (tmp_path / "lab.html").read_text("utf-8").partition("<footer")[2].partition("</footer>")[0]
    )
    assert (Path(emviz.__file__).parent.parent / "LICENSE").read_text("utf-8") in footer
    assert emviz.load("digits").source in footer
    assert (emviz.load("photo").source in footer) == (name == "photo")


def test_what_a_page_holds_needs_no_pandas():
    frame = pd.DataFrame(emviz.load("faithful").points, columns=["a", "b"])
    state = State(Opening.of(frame, start=frame.iloc[:2], dims=frame.columns[::-1]), Typesetter())
    assert b"pandas" not in held(state)
    opened = Session(pickle.loads(held(state)), len).lab.state
    assert (opened.run.log_likelihood, opened.subject.lead.dims) == (state.run.log_likelihood, (1, 0))


@pytest.mark.slow
def test_an_explorer_saves_the_settings_the_data_and_the_step_on_screen(explore, tmp_path):
    explorer = explore("fifteen", k=3, controls=["k", "pointer", "editor"])
    explorer.controls["k"].value = 2
    explorer.step = 1
    opened = Session(pickle.loads(b64decode(embedded(explorer.save("lab.html"), "opening"))), len).lab.state
    assert_array_equal(opened.run.mixture.means, explorer.run.mixture.means)
    assert (opened.step, opened.opening.wanted) == (1, ("k", "pointer", "editor"))

    explorer.controls["clear"].click()
    with pytest.raises(ValueError, match="too few to fit"):
        explorer.save("empty.html")
    assert [path.name for path in tmp_path.iterdir()] == ["lab.html"]


@pytest.mark.slow
def test_many_points_get_a_plainer_film_and_too_many_leave_the_old_file_whole(tmp_path, capsys):
    random, page = np.random.default_rng(0), tmp_path / "lab.html"
    np.save(
        points := tmp_path / "points.npy",
        random.normal(size=(50_000, 2)) + random.choice([0, 3], (50_000, 1)),
    )
    cli.main(["page", str(points), "-k", "2", "--start", "article", "-o", str(page)])
    before = page.read_bytes()
    assert len(before) < 3_000_000
    rooms = json.loads(re.search('id="recordings"[^>]*>([^<]*)', before.decode())[1])
    assert len(json.loads(gzip.decompress(b64decode(rooms[" wide"])).split(b"\n")[1])[""]["film"]) > 1

    np.save(points, random.normal(size=(150_000, 2)))
    with pytest.raises(SystemExit):
        cli.main(["page", str(points), "-k", "1", "-o", str(page)])
    assert "take a sample" in capsys.readouterr().err
    assert page.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o lab.png", ".html"),
        ("--controls R,volume", "unknown control 'volume'"),
        ("--R 3", "R must be"),
        ("--step 9999", "step must be"),
    ],
)
def test_bad_options_are_refused(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        cli.main(["page", *arguments.split()])
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_cdns_address_is_the_one_that_pyodide_itself_gives():
    folder = local_runtime()
    assert json.loads((folder / "package.json").read_text())["version"] == PYODIDE_VERSION
    (template,) = re.findall(r"`(https://[^`]*)`", (folder / "pyodide.mjs").read_text())
    assert re.sub(r"\$\{\w+\}", PYODIDE_VERSION, template) == runtime.CDN


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """A folder that is the whole PATH. pip finds the local copy's wheels, and no others."""
    (folder := tmp_path / "tools").mkdir()
    (tmp_path / "site").mkdir()
    for name, value in {"PATH": folder, "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": local_runtime()}.items():
        monkeypatch.setenv(name, str(value))
    return folder


def stand_in_for_npm(tools, code):
    (tools / "npm").write_text(f"#!{sys.executable}\nimport shutil, sys\n{code}")
    (tools / "npm").chmod(0o755)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script")
def test_the_runtime_is_fetched_whole_or_not_at_all(tools, tmp_path, monkeypatch):
    site = tmp_path / "site"
    with pytest.raises(FileNotFoundError, match="needs npm"):
        runtime.copy_into(site)
    stand_in_for_npm(tools, "sys.exit('npm error network is unreachable')")
    with pytest.raises(OSError, match=r"npm could not fetch.*unreachable"):
        runtime.copy_into(site)

    with tarfile.open(packed := tools / f"{runtime.FOLDER}.tgz", "w") as archive:
        archive.add(local_runtime(), "package")
    stand_in_for_npm(
        tools, f"assert 'pyodide@{PYODIDE_VERSION}' in sys.argv; shutil.copy({str(packed)!r}, '.')"
    )
    with monkeypatch.context() as without:
        without.setattr(runtime, "find_spec", lambda name: None)
        with pytest.raises(FileNotFoundError, match="needs pip"):
            runtime.copy_into(site)
    assert not list(site.iterdir())

    folder = runtime.copy_into(site)
    assert list(site.iterdir()) == [folder]
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        path.name: path.read_bytes() for path in local_runtime().iterdir()
    }
    assert "Mozilla Public License" in (folder / "LICENSE.txt").read_text("utf-8")
    (plain := site / "plain").mkdir()
    assert folder.stat().st_mode == plain.stat().st_mode
    shutil.rmtree(tools)
    assert runtime.copy_into(site) == folder  # a second page needs neither tool
    next(folder.glob("numpy*")).unlink()
    with pytest.raises(FileExistsError, match="not a whole copy"):
        runtime.copy_into(site)
