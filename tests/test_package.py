"""The package as a whole: what it loads, its wheel and its docs."""

import inspect
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

import emviz

ROOT = Path(__file__).parent.parent


def python(code, **more):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, **more
    ).stdout


def test_the_explorers_pictures_are_made_with_nothing_compiled_but_numpy_and_contourpy():
    loaded = python(
        "import sys; from emviz.explorer import opening; from emviz.explorer.web.worker import session;"
        "session.Session(opening.Opening.of('faithful'), len).answer({'hello': True});"
        "print(*(name for name, module in sys.modules.items() if 'site-packages' in str(module)))"
    )
    assert {name.split(".")[0] for name in loaded.split() if name[0] != "_"} == {"numpy", "contourpy"}


def test_fitting_loads_no_drawing_library_and_drawing_no_pyplot():
    fitted, drawn = python(
        "import sys, emviz.cli; run = emviz.fit([(0, 1), (2, 3), (4, 4)], 1); print(*sys.modules);"
        "emviz.plot(run)._repr_png_(); print(*sys.modules)"
    ).splitlines()
    assert not {"matplotlib", "ipywidgets", "PIL", "chardet"} & set(fitted.split())
    assert "matplotlib.pyplot" not in drawn.split()


def is_documented(thing):
    """Without a docstring, a dataclass or a NamedTuple gets its signature as one."""
    text = thing.__doc__ if inspect.isclass(thing) or inspect.isroutine(thing) else "a constant"
    return bool(text) and not text.startswith(f"{getattr(thing, '__name__', '')}(")


def test_every_public_name_exists_and_is_documented():
    @dataclass
    class Bare:
        x: int

    assert not is_documented(Bare)
    for module in (emviz, emviz.engine):
        assert [name for name in module.__all__ if not is_documented(getattr(module, name))] == []


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, capture_output=True, check=True)  # the wheel is built from the sdist
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = "import emviz.cli; print(emviz.__file__); emviz.cli.main(['plot', 'iris', '-k', '3'])"
    code += "; emviz.cli.main(['animate', 'fifteen', '-k', '1', '-o', 'em.html'])"
    code += "; emviz.cli.main(['page', 'fifteen', '-k', '1']); emviz.cli.main(['lessons'])"
    code += "; emviz.cli.main(['worksheet', 'coins', '-o', 'sheet.html'])"
    out = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert out.startswith(str(tmp_path / "site"))
    assert (tmp_path / "em.png").stat().st_size > 10_000
    assert (tmp_path / "emviz-lessons" / "02-basic-em.ipynb").exists()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, tmp_path):
    text = page.read_text("utf-8")
    prose = re.sub(r"\n\n {4}.*", "", text)  # without indented examples
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], anchor
    python(
        "\n".join(re.findall(r"```python\n(.*?)```", text, re.S)),
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg"},
    )
